//! Making and combining arrays.

use crate::ludemes::prelude::*;

choice!(
    enum Removed {
        Every(Array),
        First(Int),
    }
);

/// The sixteen winds, in the order that numbers their rotations.
const WINDS: [Absolute; 16] = {
    use Absolute::*;
    [
        N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW,
    ]
};

fn with_new(values: Array, more: Array) -> Array {
    values.bind(|values| List::join([values.clone(), more.distinct().subtract(values)]))
}

ludemes!(
    /// The sites of a region, in ascending order.
    #[ludeme("array", example = "(array (sites Empty))")]
    fn of_region(_: &mut Lowerer, region: Region) -> Array {
        Ok(region.to_list())
    }

    /// The listed numbers.
    #[ludeme("array", example = "(array {1 2 (mover)})")]
    fn of_numbers(_: &mut Lowerer, numbers: Vec<Int>) -> Array {
        Ok(List::of(numbers))
    }

    /// The numbers that `(remember Value …)` has kept under a name, or under none, oldest first.
    #[ludeme("values Remembered", example = "(values Remembered \"Throws\")")]
    fn remembered(cx: &mut Lowerer, name: Option<String>) -> Array {
        Ok(stored(cx.memory(name.as_deref())))
    }

    /// A number for each pair of a `(from)` and a `(to)`. The second sites may depend on the first.
    #[ludeme(
        "results",
        example = "(results from:(last To) to:(sites Top) (- (to) (from)))"
    )]
    fn results(
        _: &mut Lowerer,
        #[named] from: SiteOrRegion,
        #[named] to: SiteOrRegion,
        result: Int,
    ) -> Array {
        Ok(from.region().image_as(FROM, to.region().map_as(TO, result)))
    }

    /// One array if a condition holds, and another, by default empty, if not.
    #[ludeme("if", example = "(if (is Mover P1) (array {1 2}) (array {3}))", implies = [ConditionalStatement])]
    fn if_else(_: &mut Lowerer, test: Cond, then: Array, otherwise: Option<Array>) -> Array {
        Ok(test.choose(then, otherwise.unwrap_or_else(List::empty)))
    }

    /// The first array, and then the numbers of the second that it lacks.
    #[ludeme("union", example = "(union (values Remembered) (array {1}))", implies = [Union])]
    fn union(_: &mut Lowerer, a: Array, b: Array) -> Array {
        Ok(with_new(a, b))
    }

    /// The first array, and then the numbers of the others that it lacks.
    #[ludeme("union", example = "(union {(values Remembered) (array {1}) (array {2})})", implies = [Union])]
    fn union_all(_: &mut Lowerer, arrays: Vec<Array>) -> Array {
        Ok(arrays
            .into_iter()
            .reduce(with_new)
            .unwrap_or_else(List::empty))
    }

    /// The numbers of the second array that are in the first too.
    #[ludeme("intersection", example = "(intersection (values Remembered) (array {1 2}))", implies = [Intersection])]
    fn intersection(_: &mut Lowerer, a: Array, b: Array) -> Array {
        Ok(b.intersect(&a))
    }

    /// The numbers of the first array that are in all the others too.
    #[ludeme("intersection", example = "(intersection {(values Remembered) (array {1 2})})", implies = [Intersection])]
    fn intersection_all(_: &mut Lowerer, arrays: Vec<Array>) -> Array {
        Ok(arrays
            .into_iter()
            .reduce(|kept, other| kept.intersect(&other))
            .unwrap_or_else(List::empty))
    }

    /// An array without any of the numbers of another, or without the first occurrence of one number.
    #[ludeme("difference", example = "(difference (values Remembered) 6)", implies = [Complement])]
    fn difference(_: &mut Lowerer, source: Array, removed: Removed) -> Array {
        Ok(match removed {
            Removed::Every(other) => source.subtract(&other),
            Removed::First(number) => source.bind(|values| {
                values
                    .index_of(number)
                    .bind(|index| List::join([values.slice(0, index), values.skip(index + 1)]))
            }),
        })
    }

    /// The rotations that make a piece face these directions, on a board whose cells all have as many sides.
    #[ludeme("rotations", example = "(rotations Orthogonal)", implies = [PieceRotation])]
    fn rotations(cx: &mut Lowerer, directions: OneOrMany<Absolute>) -> Array {
        cx.require(Features::ROTATION);
        let sites = geometry(cx, None).sites(cx);
        let cells = geometry(cx, Some(SiteType::Cell)).sites(cx);
        let sides = cells
            .checked(0)
            .map_or(0, |cell| cells.incident(cell, SiteType::Edge).len());
        let Some(ratio) = sites
            .directions(Relation::All)
            .len()
            .checked_div(sides)
            .filter(|&ratio| ratio > 0)
        else {
            return Err(cx.error(
                Code::InvalidArgument,
                "rotations need a board of cells that all have as many sides",
            ));
        };
        let headings = directions.iter().flat_map(|direction| {
            direction
                .relation()
                .map_or(std::slice::from_ref(direction), |family| {
                    sites.directions(family)
                })
        });
        let winds = headings.filter_map(|heading| WINDS.iter().position(|wind| wind == heading));
        Ok(List::fixed(winds.map(|wind| (wind / ratio) as i32)).distinct())
    }
);
