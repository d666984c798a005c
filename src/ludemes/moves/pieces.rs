//! The moves of each piece.

use gdc_ir::{Field, Plane};

use super::prelude::*;

choice!(enum Container { Number("container": Int), Name(String) });

ludemes!(
    /// Gives the moves of each of a player's pieces, with `(from)` and `(level)` on it.
    #[ludeme("forEach Piece", example = "(forEach Piece)")]
    fn for_each_piece(
        cx: &mut Lowerer,
        #[named] on: Option<SiteType>,
        /// Only pieces of these names, without their owner's number.
        names: Option<OneOrMany<String>>,
        /// By default the board.
        container: Option<Container>,
        /// By default the moves that each piece was declared with.
        moves: Option<Moves>,
        /// By default the mover.
        owner: Option<PlayerOrRole>,
        /// Only the top piece of each stack.
        #[named]
        top: Option<Cond>,
        then: Then,
    ) -> Moves {
        if top.is_some() {
            cx.require(Features::STACKING);
        }
        let everyone = matches!(owner, Some(PlayerOrRole::Role(Role::All | Role::Each)));
        let asked = grid(cx, on);
        let owner = owner.map_or_else(mover, |owner| owner.number(cx));
        let others = SiteType::VALUES.into_iter().filter(|&other| {
            on.is_none() && other != asked.on && cx.has(Features::site_type(other))
        });
        let others: Vec<Grid> = others
            .map(|on| Grid {
                on,
                layer: cx.setting().layout.layer(on),
            })
            .collect();
        let container = container.map_or(Ok(0.into()), |container| container.number(cx))?;
        let declared = cx
            .program
            .piece_rules
            .iter()
            .map(|rule| rule.map_or_else(nothing, Moves::call))
            .collect();
        let each = EachPiece {
            moves,
            declared,
            only_top: top.unwrap_or(false.into()),
        };

        let setting = cx.setting();
        let is_named = |family: &String| {
            names
                .as_ref()
                .is_none_or(|names| names.is_empty() || names.contains(family))
        };
        let kinds = (0..=setting.everybody()).map(|owner| {
            let owned = setting.each_piece().filter(move |(_, piece)| {
                (everyone || piece.owner == owner) && is_named(&piece.family)
            });
            owned.map(|(what, _)| what)
        });
        let of_owner = |owner: &Int| {
            let kinds = List::row(owner, kinds);
            container.bind(|container| {
                // Pieces on sites of another type count as if they stood on the site of that number.
                let on_board = seq([asked].into_iter().chain(others).map(|grid| {
                    match cx.has(Features::STACKING) {
                        true => each.in_stacks(
                            grid,
                            &kinds,
                            &Set::fixed(0..grid.size().min(asked.size())),
                        ),
                        false => each.on_board(grid, &kinds, asked),
                    }
                }));
                let hand = Set::row(
                    container,
                    setting.containers.iter().map(|hand| hand.sites.clone()),
                );
                container
                    .is(0)
                    .choose(on_board, each.in_stacks(asked, &kinds, &hand))
                    .only_if(!turn_is(TurnField::IsOver))
            })
        };
        let is_mover = *owner.term().op() == Op::Turn(TurnField::Mover);
        Ok(if is_mover {
            of_owner(&owner)
        } else {
            owner.bind(|owner| as_player(cx, owner, of_owner(owner)))
        }
        .then(then))
    }
);

impl Container {
    fn number(self, cx: &mut Lowerer) -> Lowered<Int> {
        let name = match self {
            Self::Number(number) => return Ok(number),
            Self::Name(name) => name,
        };
        let names: Vec<String> = cx
            .setting()
            .containers
            .iter()
            .map(|container| container.name.clone())
            .collect();
        let index = names.iter().position(|known| known.contains(&name));
        Ok((index.ok_or_else(|| {
            cx.unknown_name(cx.span(), Code::UnknownName, "container", &name, &names)
        })? as i32)
            .into())
    }
}

/// Another player's pieces move as if it were their turn, though the moves are the mover's.
fn as_player(cx: &Lowerer, owner: &Int, moves: Moves) -> Moves {
    let take_turn = seq([
        store_turn(TurnField::Prev, mover()),
        store_turn(TurnField::Next, mover()),
        store_turn(TurnField::Mover, owner),
    ]);
    let theirs = take_turn
        .before(moves.clone())
        .supposed()
        .credited_to(Some(mover()));
    (owner.is_not(mover()) & is_player(cx, owner)).choose(theirs, moves)
}

struct EachPiece {
    moves: Option<Moves>,
    /// By kind.
    declared: Vec<Moves>,
    only_top: Cond,
}

impl EachPiece {
    fn rule(&self, what: &Int) -> Moves {
        self.moves
            .clone()
            .unwrap_or_else(|| what.switch(self.declared.clone(), nothing()))
    }

    fn on_board(&self, grid: Grid, kinds: &List, asked: Grid) -> Moves {
        let sites = |what: &Int| {
            grid.plane(Plane::Piece, what)
                .filter(|site| Bool::from(grid == asked) | site.below(asked.size()))
        };
        LEVEL.with(
            0,
            kinds.each(|what| sites(what).each_as(FROM, self.rule(what))),
        )
    }

    fn in_stacks(&self, grid: Grid, kinds: &List, sites: &Set) -> Moves {
        self.only_top.bind(|only_top| {
            kinds.each(|what| {
                let top = grid.height(FROM) - 1;
                let levels = List::range(only_top.pick(&top, 0), &top)
                    .filter(|level| grid.at_level(Field::What, FROM, level).is(what));
                grid.plane(Plane::Holding, what)
                    .intersect(sites)
                    .each_as(FROM, levels.each_as(LEVEL, self.rule(what)))
            })
        })
    }
}
