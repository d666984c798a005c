//! Moves between any two sites.

use gdc_ir::{Field, Label};

use super::prelude::*;

ludemes!(
    /// Moves a piece from one site to any other.
    #[ludeme("move" | "fromTo", example = "(move (from (sites Occupied by:Mover)) (to (sites Empty)))")]
    fn from_to(
        cx: &mut Lowerer,
        from: Origin,
        to: Target,
        /// How many pieces of the pile or stack move.
        #[named]
        count: Option<Int>,
        /// Leave the piece where it is too.
        #[named]
        #[default("False")]
        copy: Cond,
        /// Move the whole stack.
        #[named]
        #[default("False")]
        stack: bool,
        /// Whose move it is, when players move at once.
        mover: Option<Role>,
        then: Then,
    ) -> Moves {
        if stack || from.level.is_some() {
            cx.require(Features::STACKING);
        }
        if to.rotations.is_some() {
            cx.require(Features::ROTATION);
        }
        let grids = [grid(cx, from.on), grid(cx, to.on)];
        let shape = match (from.level, to.level.clone(), count) {
            (from, Some(to), _) => Shape::Levels(from.filter(|_| !stack), Some(to)),
            (Some(from), None, _) => Shape::Levels(Some(from), None),
            (None, None, Some(count)) => Shape::Many(count),
            (None, None, None) => Shape::Top(copy),
        };
        let label = Label {
            on: grids.map(|grid| grid.on),
            ..siteless_label(cx, Kind::FromTo)
        };
        let moving = Moving {
            grids,
            label,
            to,
            stack,
            mover: mover.map(|role| number_of(cx, role)),
        };
        let moves = FROM.get().bind(|outer| {
            from.sites.each(|site| {
                let what = grids[0].what(site);
                let moves = shape.bind(|shape| {
                    is_large(cx, &what)
                        .choose(moving.large(cx, site), moving.small(cx, shape, site, outer))
                });
                FROM.with(site, moves.only_if(or_true(from.cond)))
                    .only_if(what.is_not(0))
            })
        });
        Ok(moves.then(then))
    }
);

/// Which pieces of a site move.
enum Shape {
    /// The top one or the whole stack, or where the condition holds a copy of the top one.
    Top(Cond),
    Many(Int),
    Levels(Option<Int>, Option<Int>),
}

impl Shape {
    /// Evaluates what is the same for every target.
    fn bind(&self, body: impl FnOnce(&Shape) -> Moves) -> Moves {
        match self {
            Self::Top(copy) => copy.bind(|copy| body(&Self::Top(copy.clone()))),
            Self::Many(count) => count.bind(|count| body(&Self::Many(count.clone()))),
            Self::Levels(..) => body(self),
        }
    }
}

struct Moving {
    grids: [Grid; 2],
    label: Label,
    to: Target,
    stack: bool,
    mover: Option<Int>,
}

impl Moving {
    /// Ludii oddity: the levels, the rotations and the effect's condition see the `outer` `(from)`, not the move's.
    fn small(&self, cx: &Lowerer, shape: &Shape, from: &Int, outer: &Int) -> Moves {
        let ([source, target], on) = (self.grids, self.label.on);
        let is_stacking = Bool::from(cx.has(Features::STACKING));
        let top = source.height(from) - 1;
        self.to.sites.each(|to| {
            let ends = |more: Option<Int>| [from.clone(), to.clone()].into_iter().chain(more);
            let offer = |levels: [Int; 2], action: Effect| {
                let moves = match &self.to.rotations {
                    Some(rotations) => FROM.with(outer, rotations.clone()).each(|rotation| {
                        let turn =
                            marking(target, to, -1, [(-1).into(), rotation.clone(), (-1).into()]);
                        emit(self.label, [from, to], levels, seq([action, turn]))
                    }),
                    None => {
                        let applies = or_true(
                            self.to
                                .apply
                                .cond
                                .clone()
                                .map(|cond| FROM.with(outer, cond)),
                        );
                        emit(
                            self.label,
                            [from, to],
                            levels,
                            seq([actions_of(&self.to.apply.effect).only_if(applies), action]),
                        )
                    }
                };
                TO.with(
                    to,
                    moves
                        .credited_to(self.mover.clone())
                        .only_if(target.has(to) & or_true(self.to.cond.clone())),
                )
            };
            match shape {
                Shape::Top(copy) => {
                    // Ludii oddity: a top piece that moves among stacks loses its marks. On edges it takes those that an
                    // earlier piece left there, which games rely on being its own, so here it keeps them.
                    let level = (&is_stacking & (on == [SiteType::Edge; 2])).pick(&top, -1);
                    let piece = moving(on, [from, to], [level, (-1).into()], in_state(-1));
                    let whole = if self.stack {
                        act(Verb::MoveStack, on, ends(Some((-1).into())))
                    } else {
                        piece
                    };
                    offer(
                        [(is_stacking & !self.stack).pick(top, 0), 0.into()],
                        copy.choose(act(Verb::Copy, on, ends(None)), whole),
                    )
                }
                Shape::Many(count) => {
                    let levels = [source.height(from) - count, target.height(to)]
                        .map(|level| is_stacking.pick(level, 0));
                    offer(levels, act(Verb::MoveMany, on, ends(Some(count.clone()))))
                }
                Shape::Levels(from_level, to_level) => {
                    let named = |level: &Option<Int>| {
                        level
                            .as_ref()
                            .map_or((-1).into(), |level| FROM.with(outer, level.max(-1)))
                    };
                    named(from_level).bind(|lower| {
                        named(to_level).bind(|upper| {
                            let action = match self.stack && to_level.is_some() {
                                true => act(Verb::MoveStack, on, ends(Some(upper.clone()))),
                                false => moving(
                                    on,
                                    [from, to],
                                    [lower.clone(), upper.clone()],
                                    in_state(-1),
                                ),
                            };
                            offer([lower.below(0).pick(top, lower), upper.max(0)], action)
                        })
                    })
                }
            }
        })
    }

    /// Each way in which a large piece fits on the targets and the cells that it leaves.
    fn large(&self, cx: &Lowerer, from: &Int) -> Moves {
        let [source, target] = self.grids;
        let (what, lie) = (source.what(from), source.top(Field::State, from));
        let is_domino = of_piece(
            cx,
            &what,
            "is a domino",
            |piece| piece.domino.is_some().into(),
            0,
        )
        .is(1);
        // Ludii oddity: unless a rule asks for the line of play, a domino may lie anywhere, even over another.
        let line_of_play = (Bool::from(!cx.has(Features::LINE_OF_PLAY))
            | turn(TurnField::Plies).is(0))
        .choose(target.board(), stored(Stored::LINE_OF_PLAY).to_set());
        let lay = |to: &Int, state: &Int, room: &Set| {
            let fits = target
                .footprint(to, &what, state)
                .bind(|cells| !cells.is_empty() & cells.subtract(room).is_empty());
            let action = moving(
                self.label.on,
                [from, to],
                [-1, -1].map(Int::from),
                in_state(state),
            );
            let moves = between_sites(
                self.label,
                from,
                to,
                seq([TO.with(to, actions_of(&self.to.apply.effect)), action]),
            );
            moves.only_if(fits & (to.is_not(from) | state.is_not(&lie)))
        };
        self.to.sites.clone().region().bind(|targets| {
            target.footprint(from, &what, &lie).skip(1).bind(|under| {
                let room = is_domino.choose(
                    line_of_play,
                    Set::join([targets.clone(), under.to_set(), Set::single(from)]),
                );
                let anchors = List::join([targets.to_list(), under.clone()]);
                room.bind(|room| {
                    anchors.each(|to| {
                        List::upto(states_of(cx, &what)).each(|state| lay(to, state, room))
                    })
                })
            })
        })
    }
}
