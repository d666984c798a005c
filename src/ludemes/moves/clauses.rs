//! The parts that moves ludemes share: `from`, `to`, `between`, `piece`, `apply` and `then`.

use crate::board::SiteType;
use crate::check::{Lowered, OneOrMany, Spanned, choice, kind, ludemes};
use crate::ir::{Array, Cond, Int, Machine, Moves, Range, Reads, RuleId, Var};
use crate::ludemes::{Lowerer, SiteOrRegion};
use crate::source::Code;
use crate::state::{Layer, Players};

#[derive(Clone)]
pub(crate) struct Origin {
    pub(super) on: Option<SiteType>,
    pub(super) sites: SiteOrRegion,
    pub(super) level: Option<Int>,
    pub(super) cond: Option<Cond>,
}

#[derive(Clone)]
pub(crate) struct Target {
    pub(super) on: Option<SiteType>,
    pub(super) sites: SiteOrRegion,
    pub(super) level: Option<Int>,
    pub(super) rotations: Option<Array>,
    pub(crate) cond: Option<Cond>,
    pub(super) apply: Apply,
}

#[derive(Default)]
pub(crate) struct Between {
    pub(super) before: Option<Int>,
    pub(super) range: Option<Range>,
    pub(super) after: Option<Int>,
    pub(super) cond: Option<Cond>,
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

kind!(Origin, "a `(from …)` clause");
kind!(Target, "a `(to …)` clause");
kind!(Between, "a `(between …)` clause");
kind!(Apply, "an `(apply …)` clause");
kind!(Pieces, "a `(piece …)` clause");
// A consequence is evaluated after the move, when none of the enclosing variables is set any more.
kind!(
    RuleId,
    "a `(then …)` clause",
    around = |cx, rule| {
        cx.reads = if cx.reads.intersects(Reads::VARS | Reads::THEN_VARS) {
            Reads::THEN | Reads::THEN_VARS
        } else {
            Reads::THEN
        };
        rule
    }
);

pub(crate) type Then = Option<RuleId>;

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
        Ok(Origin { on, sites: sites.unwrap_or(SiteOrRegion::Site(Int::Var(Var::From))), level, cond: if_ })
    }

    /// Where a move ends, and what happens there.
    #[ludeme("to", example = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))")]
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
        let sites = sites.unwrap_or(SiteOrRegion::Site(Int::Var(Var::To)));
        Ok(Target { on, sites, level, rotations, cond: if_, apply: apply.unwrap_or_default() })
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
        Ok(Between { before, range, after, cond: if_, trail, apply: apply.unwrap_or_default() })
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
    ) -> RuleId {
        let rule = cx.consequence(effect);
        cx.game.rules.after_all_moves.extend(apply_after_all_moves.then_some(rule));
        Ok(rule)
    }
);

impl Origin {
    pub(super) fn at(site: Int) -> Self {
        Self { on: None, sites: SiteOrRegion::Site(site), level: None, cond: None }
    }

    pub(super) fn iterated() -> Self {
        Self::at(Int::Var(Var::From))
    }

    pub(super) fn last_target() -> Self {
        Self::at(last_target())
    }

    /// The one site, for a ludeme that cannot start from a region.
    pub(super) fn site(&self, cx: &mut Lowerer) -> Lowered<Int> {
        match &self.sites {
            SiteOrRegion::Site(site) => Ok(site.clone()),
            SiteOrRegion::Region(_) => {
                let message =
                    format!("`({} ...)` starts from one site, not a region; use `(forEach Site ...)`", cx.head());
                Err(cx.error(Code::InvalidArgument, message))
            }
        }
    }
}

pub(super) fn last_target() -> Int {
    Int::LastTo
}

impl Default for Target {
    fn default() -> Self {
        let sites = SiteOrRegion::Site(Int::Var(Var::To));
        Self { on: None, sites, level: None, rotations: None, cond: None, apply: Apply::default() }
    }
}

impl SiteOrRegion {
    pub(super) fn reads(&self) -> Reads {
        match self {
            Self::Site(site) => site.reads(),
            Self::Region(region) => region.reads(),
        }
    }

    /// Calls `visit` with each site in order, until the list has enough moves.
    #[inline]
    pub(super) fn each(&self, m: &mut Machine, mut visit: impl FnMut(&mut Machine, i32)) {
        match self {
            Self::Site(site) => {
                let site = site.eval(m);
                if site >= 0 {
                    visit(m, site);
                }
            }
            Self::Region(region) => {
                region.all(m, |m, site| {
                    visit(m, site);
                    !m.has_enough()
                });
            }
        }
    }
}

impl Apply {
    /// The effect, where the condition holds.
    pub(super) fn rule(self) -> Option<Moves> {
        let effect = self.effect?;
        Some(match self.cond {
            Some(cond) => Moves::when(cond, effect, Moves::nothing()),
            None => effect,
        })
    }

    pub(crate) fn into_moves(self) -> Moves {
        self.rule().unwrap_or_else(Moves::nothing)
    }
}

impl Pieces {
    /// The numbers of the pieces; -1, with a warning, for a name that no piece has.
    pub(super) fn numbers(self, cx: &mut Lowerer) -> Vec<Int> {
        match self.kinds {
            PieceKinds::Numbered(numbers) => numbers.0,
            PieceKinds::Named(names) => names.iter().map(|name| Int::Const(cx.piece_or_warning(name))).collect(),
        }
    }
}

/// Whether the site that a variable names holds a piece of the mover's side, or else of another player.
pub(super) fn holds_piece(cx: &Lowerer, layer: Layer, var: Var, friendly: bool) -> Cond {
    let at = if layer.is_default() { Reads::piece_at(var) } else { Reads::var(var) | Reads::SITES };
    let teams = Reads::of_teams(cx.setting());
    Cond::new(at | Reads::MOVER | teams, move |m| {
        let (who, side) = (m.top(layer, m.vars[var]).who.into(), m.side_of(m.mover()));
        if friendly {
            side.contains(who)
        } else {
            Players::first(m.setting.players).contains(who) && !side.contains(who)
        }
    })
}
