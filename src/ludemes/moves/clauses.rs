//! The parts that moves ludemes share: `from`, `to`, `between`, `piece`, `apply` and `then`.

use gdc_ir::FunctionId;

use super::super::prelude::*;

#[derive(Clone)]
pub(crate) struct Origin {
    pub(in crate::ludemes) on: Option<SiteType>,
    pub(in crate::ludemes) sites: SiteOrRegion,
    pub(in crate::ludemes) level: Option<Int>,
    pub(in crate::ludemes) cond: Option<Cond>,
}

#[derive(Clone)]
pub(crate) struct Target {
    pub(in crate::ludemes) on: Option<SiteType>,
    pub(in crate::ludemes) sites: SiteOrRegion,
    pub(super) level: Option<Int>,
    pub(super) rotations: Option<Array>,
    pub(in crate::ludemes) cond: Option<Cond>,
    pub(super) apply: Apply,
}

#[derive(Default)]
pub(crate) struct Between {
    pub(super) before: Option<Int>,
    pub(in crate::ludemes) range: Option<Range>,
    pub(super) after: Option<Int>,
    pub(in crate::ludemes) cond: Option<Cond>,
    pub(super) trail: Option<Int>,
    pub(super) apply: Apply,
}

#[derive(Clone, Default)]
pub(crate) struct Apply {
    pub(super) cond: Option<Cond>,
    pub(super) effect: Option<Moves>,
}

pub(crate) struct Pieces {
    pub(super) kinds: PieceKinds,
    pub(super) state: Option<Int>,
}

/// A function that records what follows a move. It runs when none of the enclosing variables is set any more.
#[derive(Clone, Copy)]
pub(crate) struct Consequence(pub(super) FunctionId);

pub(in crate::ludemes) type Then = Option<Consequence>;

kind!(Origin, "a `(from …)` clause");
kind!(Target, "a `(to …)` clause");
kind!(Between, "a `(between …)` clause");
kind!(Apply, "an `(apply …)` clause");
kind!(Pieces, "a `(piece …)` clause");
kind!(Consequence, "a `(then …)` clause");

choice!(
    enum PieceKinds {
        Named(OneOrMany<Spanned<String>>),
        Numbered(OneOrMany<Int>),
    }
);

ludemes!(
    /// Where a move starts.
    #[ludeme("from", example = "(from (sites Occupied by:Mover) if:(< (from) 9))")]
    fn from(
        _: &mut Lowerer,
        on: Option<SiteType>,
        /// By default the site that an enclosing ludeme has reached.
        sites: Option<SiteOrRegion>,
        #[named] level: Option<Int>,
        #[named] if_: Option<Cond>,
    ) -> Origin {
        Ok(Origin {
            on,
            sites: sites.unwrap_or(SiteOrRegion::Site(FROM.get())),
            level,
            cond: if_,
        })
    }

    /// Where a move ends, and what happens there.
    #[ludeme(
        "to",
        example = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))"
    )]
    fn to(
        _: &mut Lowerer,
        on: Option<SiteType>,
        sites: Option<SiteOrRegion>,
        #[named] level: Option<Int>,
        /// The piece may arrive turned in any of these ways.
        rotations: Option<Array>,
        #[named] if_: Option<Cond>,
        apply: Option<Apply>,
    ) -> Target {
        let sites = sites.unwrap_or(SiteOrRegion::Site(TO.get()));
        Ok(Target {
            on,
            sites,
            level,
            rotations,
            cond: if_,
            apply: apply.unwrap_or_default(),
        })
    }

    /// What a move passes over.
    #[ludeme("between", example = "(between (max 3) if:(is Empty (between)))")]
    fn between(
        _: &mut Lowerer,
        /// How many sites a hop may cross before its hurdle.
        #[named]
        before: Option<Int>,
        /// The length of a slide, or of what is hopped over or captured.
        range: Option<Range>,
        /// How many sites a hop may cross after its hurdle.
        #[named]
        after: Option<Int>,
        #[named] if_: Option<Cond>,
        /// The piece that a slide leaves on each site behind it.
        #[named]
        trail: Option<Int>,
        apply: Option<Apply>,
    ) -> Between {
        Ok(Between {
            before,
            range,
            after,
            cond: if_,
            trail,
            apply: apply.unwrap_or_default(),
        })
    }

    /// An effect that is part of a move, worked out in the position before it.
    #[ludeme("apply", example = "(apply (remove (to)))")]
    fn apply(_: &mut Lowerer, #[named] if_: Option<Cond>, effect: Option<Moves>) -> Apply {
        Ok(Apply { cond: if_, effect })
    }

    /// The kind of piece to use, or several to choose from.
    #[ludeme("piece", example = "(piece (mover) state:1)")]
    fn piece(_: &mut Lowerer, kinds: PieceKinds, #[named] state: Option<Int>) -> Pieces {
        Ok(Pieces { kinds, state })
    }

    /// What follows a move, worked out in the position after it.
    #[ludeme("then", example = "(then (moveAgain))")]
    fn then(
        cx: &mut Lowerer,
        effect: Moves,
        /// With simultaneous moves, wait until everyone's is made.
        #[named]
        #[default("False")]
        apply_after_all_moves: bool,
    ) -> Consequence {
        let body = located(cx, effect.applied());
        let builder = &mut cx.program.builder;
        let function = builder.function("then", body);
        if apply_after_all_moves {
            builder.make_wait(function);
        }
        Ok(Consequence(function))
    }
);

impl From<Consequence> for FunctionId {
    fn from(consequence: Consequence) -> Self {
        consequence.0
    }
}

impl Origin {
    fn at(site: Int) -> Self {
        Self {
            on: None,
            sites: SiteOrRegion::Site(site),
            level: None,
            cond: None,
        }
    }

    pub(super) fn iterated() -> Self {
        Self::at(FROM.get())
    }

    pub(super) fn last_target() -> Self {
        Self::at(last_to())
    }

    /// The one site, for a ludeme that cannot start from a region.
    pub(super) fn site(&self, cx: &mut Lowerer) -> Lowered<Int> {
        match &self.sites {
            SiteOrRegion::Site(site) => Ok(site.clone()),
            SiteOrRegion::Region(_) => {
                let message = format!(
                    "`({} ...)` starts from one site, not a region; use `(forEach Site ...)`",
                    cx.head()
                );
                Err(cx.error(Code::InvalidArgument, message))
            }
        }
    }
}

impl Default for Target {
    fn default() -> Self {
        let sites = SiteOrRegion::Site(TO.get());
        Self {
            on: None,
            sites,
            level: None,
            rotations: None,
            cond: None,
            apply: Apply::default(),
        }
    }
}

impl Apply {
    /// The effect, where the condition holds.
    pub(super) fn rule(self) -> Option<Moves> {
        Some(self.effect?.only_if(or_true(self.cond)))
    }

    pub(in crate::ludemes) fn into_moves(self) -> Moves {
        self.rule().unwrap_or_else(nothing)
    }
}

impl Pieces {
    /// The numbers of the pieces; -1, with a warning, for a name that no piece has.
    pub(in crate::ludemes) fn numbers(self, cx: &mut Lowerer) -> Vec<Int> {
        match self.kinds {
            PieceKinds::Numbered(numbers) => numbers.0,
            PieceKinds::Named(names) => names
                .iter()
                .map(|name| cx.piece_or_warning(name).into())
                .collect(),
        }
    }
}

pub(super) fn or_true(condition: Option<Cond>) -> Cond {
    condition.unwrap_or(true.into())
}
