//! A whole game's rules.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Op;
use crate::schema::Setting;

/// What a node gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A whole number, or the bits of a number with a fraction.
    Int,
    Bool,
    /// Numbers from 0 up, in ascending order and without repeats: sites or players.
    Set,
    /// Numbers in any order, with repeats.
    List,
    /// One move, with its actions.
    Move,
    /// Moves that have been listed.
    Listing,
    /// Actions that have been recorded.
    Actions,
    /// No value: it adds moves to the list that is being made.
    Moves,
    /// No value: it adds actions to those that are being recorded, or changes the position or a local.
    Effect,
}

impl Type {
    /// The type of its items, if it can be looped over.
    pub fn item(self) -> Option<Self> {
        match self {
            Self::Set | Self::List => Some(Self::Int),
            Self::Listing => Some(Self::Move),
            _ => None,
        }
    }
}

/// A variable. It has its value while the node that binds it runs, in the functions that are called from there too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    pub index: u32,
    pub ty: Type,
    /// Empty unless it is ambient.
    pub name: &'static str,
}

impl Local {
    /// Ambient locals are numbered below this.
    pub const AMBIENT: u32 = 32;

    /// Whether it may be read and set where nothing binds it. It then starts as -1, false or empty, and keeps its
    /// value from move to move.
    pub fn is_ambient(self) -> bool {
        self.index < Self::AMBIENT
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// A front end's number for the place in its source that a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    /// Each comes before this node in the arena.
    pub args: SmallVec<[NodeId; 4]>,
}

/// A rule that is called by its number, and so may lead back to itself. It takes its arguments in ambient locals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: String,
    pub body: NodeId,
    /// As the consequence of one of several simultaneous moves, it waits until they are all made.
    pub waits: bool,
}

/// The rules of one game.
#[derive(Clone, Debug)]
pub struct Program {
    pub schema: Arc<Setting>,
    pub nodes: Vec<Node>,
    /// By node. `None` for what no text stands for, such as the passing of the turn.
    pub origins: Vec<Option<Origin>>,
    pub functions: Vec<Function>,
    /// How many locals there are.
    pub locals: u32,
    /// The effect that sets up the first position.
    pub start: NodeId,
    /// The legal moves. Where players move at once, they are those of the player in [`Self::CHOOSER`].
    pub moves: NodeId,
    /// One of those, drawn evenly.
    pub draw: NodeId,
    /// The effect that plays the move in [`Self::MOVE`], through to the next player's turn.
    pub play: NodeId,
}

impl Program {
    pub const MOVE: Local = Local {
        index: Local::AMBIENT - 1,
        ty: Type::Move,
        name: "move",
    };
    pub const CHOOSER: Local = Local {
        index: Local::AMBIENT - 2,
        ty: Type::Int,
        name: "chooser",
    };
    /// The site that moves are asked to reach. Only passes bind it.
    pub const TARGET: Local = Local {
        index: Local::AMBIENT - 3,
        ty: Type::Int,
        name: "target",
    };

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }

    pub fn origin(&self, id: NodeId) -> Option<Origin> {
        self.origins[id.0 as usize]
    }

    /// The entry points and the functions, by name.
    pub fn roots(&self) -> impl Iterator<Item = (&str, NodeId)> {
        let functions = self
            .functions
            .iter()
            .map(|function| (function.name.as_str(), function.body));
        [
            ("start", self.start),
            ("moves", self.moves),
            ("draw", self.draw),
            ("play", self.play),
        ]
        .into_iter()
        .chain(functions)
    }

    fn code(&self) -> (&[Node], &[Function], [NodeId; 4]) {
        (
            &self.nodes,
            &self.functions,
            [self.start, self.moves, self.draw, self.play],
        )
    }
}

/// Programs are equal if they have the same code, wherever it was written. The schemas are not compared.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl Eq for Program {}

impl std::hash::Hash for Program {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.code().hash(state);
    }
}
