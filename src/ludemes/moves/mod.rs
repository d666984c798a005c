//! The ludemes that give moves.
//!
//! Most have two spellings: `(move Step …)` is a player's decision, and `(step …)` the same thing as an effect.

mod add;
mod captures;
mod clauses;
mod dice;
mod enclose;
mod from_to;
mod headings;
mod hop;
mod logic;
mod loops;
mod pieces;
mod prelude;
mod questions;
mod rearrange;
mod remove;
mod requirements;
mod select;
mod set;
mod slide;
mod sow;
mod step;
mod turn;

use std::sync::Arc;

pub(crate) use clauses::{Apply, Origin, Target, Then};
pub(crate) use dice::{Dealable, deck, hands};
pub(crate) use set::{HiddenSites, Hiding};

use super::Lowerer;
use crate::board::Track;
use crate::ir::{
    self, Action, Cond, CondForm, Features, Gist, Int, Kind, Machine, Move, Moves, MovesForm, Outline, Reads, Recipe,
    RecipeId, RuleId, Run, Sink, Var,
};
use crate::optimise::Sieve;
use crate::source::Code;
use crate::state::{Layer, count_bits};

crate::check::topics! {
    clauses, add, remove, step, slide, hop, from_to, select, sow, captures, enclose, rearrange, set, turn, dice, pieces, loops, headings,
    logic, requirements, questions,
}

impl Lowerer {
    /// A move of this kind on this layer, which is a decision if the ludeme was written with `move`.
    fn template(&self, kind: Kind, layer: Layer) -> Move {
        Move { on: [layer.on; 2], ..self.siteless(kind) }
    }

    fn siteless(&self, kind: Kind) -> Move {
        Move::of(kind, self.head().starts_with("move ") || self.head() == "move")
    }

    /// A rule that sets the variables `binds` for its arguments, apart from those which read `outer`.
    fn rule(&self, outer: Reads, binds: &[Var], run: impl Run<()>) -> Moves {
        Moves::new(Reads::POSITION | outer | self.reads().binding(binds), run)
    }

    /// A rule that gives one move of one action, or none.
    fn effect(&self, action: impl Run<Option<Action>>) -> Moves {
        single_action(Reads::POSITION | self.reads(), move |m| action(m).map(|action| (Move::EFFECT, action)))
    }

    /// Registers a way to build moves. `unbound` is what it reads, apart from the variables that it sets itself.
    /// It `can_act` if it looks at the position only before its first action.
    fn recipe(
        &mut self,
        template: Move,
        unbound: Reads,
        can_act: bool,
        build: impl Fn(&mut Machine, Sink, i32, i32, i32) + Send + Sync + 'static,
    ) -> Recipe {
        let id = u16::try_from(self.game.rules.recipes.len()).unwrap_or_else(|_| {
            self.error(Code::Limit, "the game has too many rules that make moves");
            0
        });
        let can_wait = !unbound.intersects(Reads::VARS | Reads::IMPURE);
        let can_act = can_act && self.optimises() && !unbound.contains(Reads::THEN_VARS);
        let recipe = Recipe {
            id: RecipeId(id),
            template,
            can_wait,
            can_act,
            is_constant: unbound.is_empty(),
            gist: Gist::Other,
            proviso: None,
            then: Box::new([]),
            build: ir::Shared::new(Arc::new(build)),
        };
        self.game.rules.recipes.push(recipe.clone());
        recipe
    }

    /// Registers a changed recipe in place of the one that it was made from.
    fn revised(&mut self, recipe: Recipe) -> Recipe {
        self.game.rules.recipes[usize::from(recipe.id.0)] = recipe.clone();
        recipe
    }

    /// `known` are the variables that the test sees on the two ends of the move.
    fn screen(&mut self, test: Sieve, recipe: Recipe, known: &[Var]) -> Screen {
        let proviso = test.proviso(known).filter(|_| recipe.can_wait);
        let guess =
            proviso.and_then(|proviso| self.game.rules.add_recipe(Recipe { proviso: Some(proviso), ..recipe.clone() }));
        Screen { test, recipe, guess }
    }

    fn consequence(&mut self, rule: Moves) -> RuleId {
        self.game.rules.consequences.push(rule);
        RuleId(self.game.rules.consequences.len() as u32 - 1)
    }

    /// The same rule, for the body of a loop. While a move is being drawn, each part of it that gives at most one is
    /// listed as a prospect, and worked out only if it is drawn.
    pub(super) fn deferring(&mut self, rule: Moves) -> Moves {
        if !self.optimises() || rule.has_bulk() {
            return rule;
        }
        let lazy = match rule.outline() {
            _ if matches!(rule.form(), MovesForm::Nothing) => return rule,
            _ if self.can_be_prospect(&rule) && !is_gated(&rule) => {
                let (id, same) = (self.consequence(rule.clone()), rule.clone());
                return rule.with_outline(Outline::Opaque).listed_by(move |m| {
                    if !m.offer_prospect(id) {
                        same.generate(m);
                    }
                });
            }
            _ if rule.reads().contains(Reads::IMPURE) => return rule,
            Outline::All(parts) => Moves::all(parts.iter().map(|part| self.deferring(part.clone())).collect()),
            Outline::Followed(inner, then) => self.deferring(inner.clone()).followed_by(Some(*then)),
            Outline::Either(cond, yes, no) => {
                Moves::when(cond.clone(), self.deferring(yes.clone()), self.deferring(no.clone()))
            }
            _ => return rule,
        };
        lazy.also_reading(rule.reads())
    }

    fn can_be_prospect(&self, rule: &Moves) -> bool {
        let can_wait = !rule.reads().difference(Reads::PROSPECT).intersects(Reads::VARS | Reads::IMPURE);
        self.optimises() && rule.is_single() && can_wait && !self.has(Features::SIMULTANEOUS)
    }

    /// Whether at least one piece at a time can go to sets of bits.
    fn travels_by_tables(&self, layer: Layer) -> bool {
        self.optimises() && layer.is_default() && !self.has(Features::CROSSED)
    }

    /// Whether pieces on this layer can be moved as sets of bits.
    fn moves_in_bulk(&self, layer: Layer) -> bool {
        self.optimises() && self.obstacle_on(layer).is_none()
    }
}

/// Whether a quick test may show that a rule has no move, which spares drawing it in vain.
fn is_gated(rule: &Moves) -> bool {
    fn is_quick(cond: &Cond) -> bool {
        let is_at_hand = |number: &Int| matches!(number, Int::Top(..)) || !number.reads().contains(Reads::SITES);
        match cond.form() {
            _ if !cond.reads().contains(Reads::SITES) => true,
            CondForm::Not(inner) => is_quick(inner),
            CondForm::All(parts) | CondForm::Any(parts) => parts.iter().all(is_quick),
            CondForm::Compare(_, a, b) => is_at_hand(a) && is_at_hand(b),
            _ => false,
        }
    }
    match rule.outline() {
        Outline::Followed(inner, _) => is_gated(inner),
        Outline::Either(cond, yes, no) => is_quick(cond) && (is_gated(yes) || is_gated(no)),
        _ => matches!(rule.form(), MovesForm::Nothing),
    }
}

/// A rule that gives at most one move, of one action.
fn single_action(reads: Reads, action: impl Run<Option<(Move, Action)>>) -> Moves {
    let action = Arc::new(action);
    let (listed, pushed) = (Arc::clone(&action), Arc::clone(&action));
    let rule = Moves::new(reads, move |m| {
        if let Some((template, action)) = listed(m) {
            m.offer(template, action);
        }
    });
    rule.single(true)
        .with_pushing(move |m| pushed(m).map(|(_, action)| m.actions.push(action)).is_some())
        .with_in_place(move |m| action(m).map(|(_, action)| m.perform(action)).is_some())
}

/// A test of a move's target, part of which may be left until a move is drawn.
struct Screen {
    test: Sieve,
    recipe: Recipe,
    /// The same recipe, with that part as its proviso.
    guess: Option<Recipe>,
}

impl Screen {
    /// Lists the moves to those of some sites of a word that pass.
    #[inline(always)]
    fn offer(&self, m: &mut Machine, origin: ir::Origin, word: u32, sites: u64, data: i16) {
        /// Drawing again costs as much as testing a few sites.
        const FEW: usize = 3;
        let (recipe, targets) = match &self.guess {
            Some(guess) if m.may_guess() && count_bits(sites) > FEW => (guess, self.test.likely(&m.state, word, sites)),
            _ => (&self.recipe, self.test.pass(m, word, sites)),
        };
        m.offer_batch(recipe, origin, word, targets, data);
    }
}

fn reads_of(effect: &Option<Moves>) -> Reads {
    effect.as_ref().map_or(Reads::empty(), Moves::reads)
}

/// Notes the sites that a move goes over, in a game that asks.
#[inline]
fn push_crossings(m: &mut Machine, sites: &[u32]) {
    if m.setting.has(Features::CROSSED) {
        m.actions.extend(sites.iter().map(|&site| Action::Cross(site as i32)));
    }
}

/// The track that a ludeme means: the first, the one of this name, or the owner's whose name contains it.
fn track_named<'a>(tracks: &'a [Track], name: Option<&str>, owner: i32) -> Option<(usize, &'a Track)> {
    tracks.iter().enumerate().find(|(_, track)| match name {
        None => true,
        Some(name) if owner == -1 => track.name == name,
        Some(name) => track.owner as i32 == owner && track.name.contains(name),
    })
}
