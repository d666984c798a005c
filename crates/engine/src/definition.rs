//! What a front end hands to the engine.

use std::sync::Arc;

use gdc_ir::schema::Register;
use gdc_ir::{NodeId, Origin, Program};
use gdc_source::{Diagnostic, Sources, Span};

use super::{Concepts, Outline};

/// A game or a match, lowered and ready for [`Game::new`](super::Game::new).
pub struct Definition {
    /// What its author calls it.
    pub name: String,
    /// What the front end found doubtful, in the sources of `main`.
    pub warnings: Vec<Diagnostic>,
    /// How long the programs let a game go on.
    pub limit: LengthLimit,
    /// The rules of the game, or those of a match, which has only players and end rules.
    pub main: Lowered,
    /// The games of a match, and otherwise none.
    pub stages: Vec<Stage>,
}

/// A program, and the text that it came from.
pub struct Lowered {
    /// It must be [well formed](Program::verify).
    pub program: Program,
    /// What the program's origins refer to.
    pub description: Arc<dyn Description>,
}

/// One game of a match. Its formulas are written in the match's file, but have the origins of the game's description.
pub struct Stage<G = Lowered> {
    /// Its rules.
    pub game: G,
    /// The index of the stage that follows; without it, the next in order.
    pub next: Option<Formula>,
    /// What its winners add to their scores in the match.
    pub result: Option<Formula>,
}

/// A number that is asked of a game's positions from outside its rules.
pub struct Formula {
    /// A program of its own, over the game's schema.
    pub program: Program,
    /// The node that gives the number.
    pub value: NodeId,
}

/// Where a program draws a game for its length. The program enforces it; the engine only reports it.
#[derive(Clone, Copy, Debug)]
pub struct LengthLimit {
    /// Turns for each player.
    pub turns_each: i32,
    /// Moves in all.
    pub moves: i32,
}

/// A fault that a front end has planted in a rule, to learn whether the rule ever comes into play.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    /// The fault is raised only while this register is not 0.
    pub armed: Register,
    /// The words of the fault.
    pub message: &'a str,
}

/// The text of one game, as only its front end can read it.
pub trait Description: Send + Sync {
    /// The files that its spans refer to.
    fn sources(&self) -> &Arc<Sources>;

    /// Where the text is that an origin stands for; [`Span::NONE`] if there is none.
    fn span(&self, origin: Option<Origin>) -> Span;

    /// The same for the same rules, however they are laid out. Saved models hold it, so it must never change.
    fn fingerprint(&self) -> u64;

    /// The rules as they were written, once any macros are expanded.
    fn outline(&self) -> &Outline;

    /// The concepts that the text shows by itself, without its board or any position.
    fn concepts(&self) -> Concepts;

    /// How its author wants it to look, if the text says.
    fn graphics(&self) -> Option<&crate::graphics::Graphics> {
        None
    }

    /// For rules that are logic: why a goal such as `terminal` holds or not, as it does, where these facts hold.
    fn why(&self, _goal: &str, _holds: bool, _facts: &[&str]) -> Vec<(Span, String)> {
        Vec::new()
    }

    /// The boards and pieces of rules that declare none.
    fn anatomy(&self) -> Option<&gdc_ir::logic::Anatomy> {
        None
    }
}
