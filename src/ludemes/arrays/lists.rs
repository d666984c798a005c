//! Making and combining arrays.

use crate::board::{Absolute, Relation, SiteType};
use crate::check::{OneOrMany, choice, ludemes};
use crate::ir::{Array, Cond, Features, Int, Ints, Reads, Region, RegionForm, Var};
use crate::ludemes::{Lowerer, SiteOrRegion};
use crate::source::Code;
use crate::state::SiteSet;

choice!(
    enum Removed {
        Every(Array),
        First(Int),
    }
);

/// The sixteen winds, in the order that numbers their rotations.
const WINDS: [Absolute; 16] = {
    use Absolute::*;
    [N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW]
};

fn append_new(values: &mut Ints, more: impl IntoIterator<Item = i32>) {
    for value in more {
        if !values.contains(&value) {
            values.push(value);
        }
    }
}

/// Starts from the first array, and has `merge` bring in each of the others.
fn merged(cx: &Lowerer, arrays: Vec<Array>, merge: fn(&mut Ints, Ints)) -> Array {
    cx.array(Reads::empty(), move |m| {
        let Some((first, others)) = arrays.split_first() else { return Ints::new() };
        let mut values = first.eval(m);
        for other in others {
            merge(&mut values, other.eval(m));
        }
        values
    })
}

fn keep_common(values: &mut Ints, other: Ints) {
    values.retain(|value| other.contains(value));
}

ludemes!(
    /// The sites of a region, in ascending order.
    #[ludeme("array", example = "(array (sites Empty))")]
    fn of_region(cx: &mut Lowerer, region: Region) -> Array {
        Ok(cx.array(Reads::empty(), move |m| region.eval(m).iter().collect()))
    }

    /// The listed numbers.
    #[ludeme("array", example = "(array {1 2 (mover)})")]
    fn of_numbers(_: &mut Lowerer, numbers: Vec<Int>) -> Array {
        Ok(Array::of(numbers))
    }

    /// The numbers that `(remember Value …)` has kept under a name, or under none, oldest first.
    #[ludeme("values Remembered", example = "(values Remembered \"Throws\")")]
    fn remembered(cx: &mut Lowerer, name: Option<String>) -> Array {
        Ok(Array::kept(cx.memory(name.as_deref())))
    }

    /// A number for each pair of a `(from)` and a `(to)`. The second sites may depend on the first.
    #[ludeme("results", example = "(results from:(last To) to:(sites Top) (- (to) (from)))")]
    fn results(cx: &mut Lowerer, #[named] from: SiteOrRegion, #[named] to: SiteOrRegion, result: Int) -> Array {
        let (origins, targets, span) = (from.region(), to.region(), cx.span());
        // `to:` sees the `(to)` of the pair before, or at first the outer one.
        let inner = targets.reads().binding(&[Var::From]) | result.reads().binding(&[Var::From, Var::To]);
        Ok(Array::new(origins.reads() | inner, move |m| {
            let (origins, mut results) = (origins.eval(m), Ints::new());
            m.looping(inner.is_steady(), |m| {
                m.keeping([Var::From, Var::To], |m| {
                    for origin in origins.iter() {
                        m.vars[Var::From] = origin;
                        if let RegionForm::Single(target) = targets.form() {
                            let target = target.eval(m);
                            if SiteSet::can_hold(target) && m.spend(1, span) {
                                m.vars[Var::To] = target;
                                results.push(result.eval(m));
                            }
                            continue;
                        }
                        let targets = targets.eval(m);
                        if !m.spend(targets.len() as i64, span) {
                            break;
                        }
                        for target in targets.iter() {
                            m.vars[Var::To] = target;
                            results.push(result.eval(m));
                        }
                    }
                })
            });
            results
        }))
    }

    /// One array if a condition holds, and another, by default empty, if not.
    #[ludeme("if", example = "(if (is Mover P1) (array {1 2}) (array {3}))", implies = [ConditionalStatement])]
    fn if_else(cx: &mut Lowerer, test: Cond, then: Array, otherwise: Option<Array>) -> Array {
        let otherwise = otherwise.unwrap_or_else(|| Array::of(Vec::new()));
        Ok(cx.array(Reads::empty(), move |m| if test.eval(m) { then.eval(m) } else { otherwise.eval(m) }))
    }

    /// The first array, and then the numbers of the second that it lacks.
    #[ludeme("union", example = "(union (values Remembered) (array {1}))", implies = [Union])]
    fn union(cx: &mut Lowerer, a: Array, b: Array) -> Array {
        Ok(merged(cx, vec![a, b], append_new))
    }

    /// The first array, and then the numbers of the others that it lacks.
    #[ludeme("union", example = "(union {(values Remembered) (array {1}) (array {2})})", implies = [Union])]
    fn union_all(cx: &mut Lowerer, arrays: Vec<Array>) -> Array {
        Ok(merged(cx, arrays, append_new))
    }

    /// The numbers of the second array that are in the first too.
    #[ludeme("intersection", example = "(intersection (values Remembered) (array {1 2}))", implies = [Intersection])]
    fn intersection(cx: &mut Lowerer, a: Array, b: Array) -> Array {
        Ok(merged(cx, vec![b, a], keep_common))
    }

    /// The numbers of the first array that are in all the others too.
    #[ludeme("intersection", example = "(intersection {(values Remembered) (array {1 2})})", implies = [Intersection])]
    fn intersection_all(cx: &mut Lowerer, arrays: Vec<Array>) -> Array {
        Ok(merged(cx, arrays, keep_common))
    }

    /// An array without any of the numbers of another, or without the first occurrence of one number.
    #[ludeme("difference", example = "(difference (values Remembered) 6)", implies = [Complement])]
    fn difference(cx: &mut Lowerer, source: Array, removed: Removed) -> Array {
        Ok(match removed {
            Removed::Every(other) => {
                merged(cx, vec![source, other], |values, other| values.retain(|value| !other.contains(value)))
            }
            Removed::First(number) => cx.array(Reads::empty(), move |m| {
                let (mut values, number) = (source.eval(m), number.eval(m));
                if let Some(index) = values.iter().position(|&value| value == number) {
                    values.remove(index);
                }
                values
            }),
        })
    }

    /// The rotations that make a piece face these directions, on a board whose cells all have as many sides.
    #[ludeme("rotations", example = "(rotations Orthogonal)", implies = [PieceRotation])]
    fn rotations(cx: &mut Lowerer, directions: OneOrMany<Absolute>) -> Array {
        cx.require(Features::ROTATION);
        let board = &cx.setting().board;
        let (sites, cells) = (board.board.sites(board.default_type), board.board.sites(SiteType::Cell));
        let sides = cells.checked(0).map_or(0, |cell| cells.incident(cell, SiteType::Edge).len());
        let Some(ratio) = sites.directions(Relation::All).len().checked_div(sides).filter(|&ratio| ratio > 0) else {
            return Err(cx.error(Code::InvalidArgument, "rotations need a board of cells that all have as many sides"));
        };
        let mut rotations = Ints::new();
        for direction in directions.iter() {
            let headings =
                direction.relation().map_or(std::slice::from_ref(direction), |family| sites.directions(family));
            let winds = headings.iter().filter_map(|heading| WINDS.iter().position(|wind| wind == heading));
            append_new(&mut rotations, winds.map(|wind| (wind / ratio) as i32));
        }
        Ok(cx.array(Reads::empty(), move |_| rotations.clone()))
    }
);
