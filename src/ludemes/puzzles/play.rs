//! The values and clues of a puzzle, its moves and its end.

use std::sync::Arc;

use gdc_ir::schema::Clue;
use gdc_ir::{Kind, Label};
use gdc_puzzle::Puzzle;

use super::super::board::PuzzleValues;
use super::super::game::Item;
use super::super::moves::add_piece;
use super::super::prelude::*;
use super::super::protocol::set_up;
use super::super::rules::StartRule;
use super::{kinds, variables};

/// The most values that a site may choose among.
const MAX_VALUES: i32 = 256;

kind!(Clue, "a `(hint …)` clause");

ludemes!(
    /// The numbers that a deduction puzzle may write on sites of one type.
    #[ludeme("values", example = "(values Cell (range 1 9))")]
    fn values(cx: &mut Lowerer, on: SiteType, range: Range) -> PuzzleValues {
        let [least, greatest] = [range.min, range.max].map(|end| int_before_play(cx, &end));
        if !(0..MAX_VALUES).contains(&greatest.saturating_sub(least)) {
            let message = format!("a puzzle has from 1 to {MAX_VALUES} values, the least first");
            return Err(cx.error(Code::InvalidArgument, message));
        }
        cx.game.puzzle.ranges[on as usize] = Some(least..=greatest);
        Ok(PuzzleValues)
    }

    /// The clues of a deduction puzzle. They do not affect any other game.
    #[ludeme("hints", example = "(hints {(hint 0 3)})")]
    fn hints(
        _: &mut Lowerer,
        _name: Option<String>,
        hints: Vec<Clue>,
        on: Option<SiteType>,
    ) -> Item {
        let on = on.unwrap_or(SiteType::Cell);
        Ok(Item::Clues(
            hints.into_iter().map(|it| Clue { on, ..it }).collect(),
        ))
    }

    /// A clue for some sites.
    #[ludeme("hint", example = "(hint {0 1} 3)")]
    fn hint(_: &mut Lowerer, sites: OneOrMany<i32>, clue: Option<i32>) -> Clue {
        Ok(Clue {
            on: SiteType::Cell,
            sites: sites.0,
            number: clue,
        })
    }

    /// Writes the values that a puzzle gives, each as a site and its value.
    #[ludeme("set", example = "(set {{0 1} {5 3}})")]
    fn give(cx: &mut Lowerer, on: Option<SiteType>, pairs: Vec<Spanned<Vec<i32>>>) -> StartRule {
        let (grid, kinds) = (grid(cx, on), kinds_or_error(cx)?);
        let mut write = |pair: Spanned<Vec<i32>>| {
            let (code, why) = match pair.value[..] {
                [site, _] if !(0..grid.size()).contains(&site) => {
                    (Code::UnknownSite, format!("the board has no site {site}"))
                }
                [site, value] => match kinds.iter().find(|it| it.0 == value) {
                    Some(&(_, what)) => {
                        return Ok(set_up(add_piece(grid, &site.into(), &what.into())));
                    }
                    None => (
                        Code::InvalidArgument,
                        format!("{value} is not among the puzzle's values"),
                    ),
                },
                _ => (
                    Code::InvalidArgument,
                    "expected a site and its value".to_owned(),
                ),
            };
            Err(cx.error_at(pair.span, code, why))
        };
        let writes = pairs
            .into_iter()
            .map(&mut write)
            .collect::<Lowered<Vec<_>>>()?;
        Ok(StartRule(seq(writes)))
    }

    /// Writes a value on an empty site of a puzzle, if that breaks none of the constraints.
    #[ludeme("satisfy")]
    fn satisfy(cx: &mut Lowerer, constraints: OneOrMany<Cond>) -> Moves {
        let (grid, kinds) = (grid(cx, None), kinds_or_error(cx)?);
        let holds = cx
            .program
            .builder
            .function("constraints", all(constraints.0));
        cx.game.puzzle.constraints = Some(holds);
        let label = Label {
            kind: Kind::Add,
            is_decision: true,
            on: [grid.on; 2],
        };
        let write = |site: &Int, what: &Int| {
            let add = add_piece(grid, site, what);
            let fits = add.performed().before(Bool::call(holds)).supposed();
            emit(label, [site; 2], [0.into(), 0.into()], add).only_if(fits)
        };
        let kinds = List::fixed(kinds.iter().map(|it| it.1));
        Ok(unfilled(cx, grid).each(|site| kinds.each(|what| write(site, what))))
    }

    /// Holds when every site has a value and every constraint is met. Where 0 is a value, an empty site counts as that.
    #[ludeme("is Solved", example = "(is Solved)")]
    fn is_solved(cx: &mut Lowerer) -> Cond {
        let (grid, kinds) = (grid(cx, None), kinds_or_error(cx)?);
        let Some(holds) = cx.game.puzzle.constraints.map(Bool::call) else {
            return Err(cx.error(
                Code::MissingPart,
                "only a game whose play is `(satisfy …)` can be solved",
            ));
        };
        let empty = unfilled(cx, grid);
        Ok(match kinds.iter().find(|it| it.0 == 0) {
            Some(&(_, zero)) => {
                let fill: Effect = empty.each(|site| add_piece(grid, site, &zero.into()));
                fill.performed().before(holds).supposed()
            }
            None => empty.is_empty() & holds,
        })
    }
);

fn unfilled(cx: &Lowerer, grid: Grid) -> Set {
    Set::fixed(variables(cx)).subtract(&grid.occupied())
}

pub(super) fn kinds_or_error(cx: &mut Lowerer) -> Lowered<Vec<(i32, i32)>> {
    let (kinds, on) = (kinds(cx), cx.setting().board.default_type);
    if kinds.is_empty() {
        let message =
            format!("a puzzle's board needs its values, as in `(values {on:?} (range 1 9))`");
        return Err(cx.error(Code::MissingPart, message));
    }
    Ok(kinds)
}

/// What a solver needs, if the game is a puzzle.
pub(in crate::ludemes) fn laid_out(cx: &Lowerer) -> Option<Puzzle> {
    let (holds, layer) = (
        Bool::call(cx.game.puzzle.constraints?),
        geometry(cx, None).layer,
    );
    let (program, constraint) =
        (cx.program.builder).fragment(Arc::clone(&cx.game.setting), holds.term());
    Some(Puzzle {
        program,
        constraint,
        places: variables(cx)
            .into_iter()
            .map(|site| layer.place(site))
            .collect(),
        kinds: kinds(cx).into_iter().map(|it| it.1 as u16).collect(),
    })
}
