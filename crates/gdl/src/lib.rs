//! The front end for the Game Description Language, with the `random` and `sees` of GDL-II.
//!
//! 1. `read` makes rules of [`Tree`]s, and `validate` holds them to the language's restrictions.
//! 2. `ground` finds the facts and moves that play may reach, and `simplify` makes a small net of the rules.
//! 3. `turns` proves, where it can, that the players take turns, and `merlin` finds the board and the pieces.
//! 4. `lower` writes the [`Program`] that plays the net.
//!
//! Invariant: does no I/O, and knows no game and no back end.

mod circuit;
mod dependencies;
mod ground;
mod lower;
mod merlin;
mod propnet;
mod read;
mod rules;
mod samples;
mod simplify;
mod terms;
mod turns;
mod validate;

use std::sync::Arc;

use gdc_ir::logic::{Anatomy, Logic};
use gdc_ir::{Origin, Program};
use gdc_source::{Diagnostic, Span};
pub use merlin::Goal;

use self::dependencies::Dependencies;
use self::ground::Grounder;
use self::merlin::Equipment;
use self::propnet::Propnet;
use self::read::Sheet;
use self::rules::Keyword;
use self::terms::Term;
use self::turns::Turns;

/// A game is called off after so many joint moves, and pays no goals.
pub const MAX_STEPS: i32 = 10_000;

/// A piece of KIF, with where it was written.
#[derive(Clone, Debug)]
pub enum Tree {
    Word(String, Span),
    List(Vec<Tree>, Span),
}

impl Tree {
    pub fn span(&self) -> Span {
        match self {
            Self::Word(_, span) | Self::List(_, span) => *span,
        }
    }
}

/// What is known of a game's rules beside its program.
pub struct RuleSheet {
    sheet: Sheet,
    dependencies: Dependencies,
    logic: Arc<Logic>,
    /// Grounding again gives the same numbers to these terms.
    facts: Vec<Term>,
    moves: Vec<Term>,
    roles: Vec<Term>,
    equipment: Option<Equipment>,
}

/// Adds its errors and warnings to `found`, and gives nothing if there is an error.
pub fn compile(trees: &[Tree], found: &mut Vec<Diagnostic>) -> Option<(Program, RuleSheet)> {
    let is_sound = |found: &[Diagnostic]| (!found.iter().any(Diagnostic::is_error)).then_some(());
    let sheet = read::read(trees, found);
    is_sound(found)?;
    let dependencies = Dependencies::of(&sheet);
    validate::validate(&sheet, &dependencies, found);
    is_sound(found)?;
    let grounded = Grounder::new(&sheet, &dependencies)
        .and_then(|mut grounder| Ok((Propnet::new(&sheet, &mut grounder)?, grounder.terms)));
    let (propnet, terms) = grounded.map_err(|error| error.add_to(found)).ok()?;
    let (turns, equipment) = (
        Turns::prove(&terms, &propnet),
        Equipment::find(&terms, &propnet),
    );
    let Propnet {
        logic,
        facts,
        moves,
        roles,
    } = propnet;
    let program = lower::lower(logic, turns, equipment.as_ref());
    let logic = program.schema.logic.clone()?;
    Some((
        program,
        RuleSheet {
            sheet,
            dependencies,
            logic,
            facts,
            moves,
            roles,
            equipment,
        },
    ))
}

impl RuleSheet {
    /// The text that an origin of the program stands for.
    pub fn span(&self, Origin(role): Origin) -> Span {
        self.sheet
            .place_of(Keyword::Legal, self.roles.get(role as usize).copied())
    }

    /// The first rule that gives a goal to the role with this index.
    pub fn goal_span(&self, role: usize) -> Span {
        self.sheet
            .place_of(Keyword::Goal, self.roles.get(role).copied())
    }

    /// The first rule that ends the game.
    pub fn terminal_span(&self) -> Span {
        self.sheet.place_of(Keyword::Terminal, None)
    }

    /// The dependency graph, in Graphviz's DOT language.
    pub fn dependency_graph(&self) -> String {
        self.dependencies.to_dot(&self.sheet.terms)
    }

    /// Merlin's findings. It grounds the rules again, since keeping their atoms would take more memory than the game.
    pub fn anatomy(&self) -> Anatomy {
        let terms = [&self.facts[..], &self.moves];
        let anatomy = |mut grounder| {
            merlin::anatomy(
                &self.sheet,
                &mut grounder,
                &self.logic,
                terms,
                self.equipment.as_ref(),
            )
        };
        Grounder::new(&self.sheet, &self.dependencies)
            .map(anatomy)
            .unwrap_or_default()
    }

    /// The usual ways in which its games are decided, as far as the board shows.
    pub fn goals(&self) -> Vec<Goal> {
        self.equipment
            .as_ref()
            .map_or(Vec::new(), |equipment| equipment.goals(&self.logic))
    }
}
