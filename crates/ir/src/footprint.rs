//! What each node reads and writes.

use smallvec::SmallVec;

use crate::{Arith, Kernel, Local, Node, NodeId, Op, Program, TurnField, Verb};

bitflags::bitflags! {
    /// The things outside its locals that a node can depend on or change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Parts: u8 {
        const SITES = 1;
        /// Whose turn it is. No action changes that.
        const MOVER = 1 << 1;
        /// Who is next, the last move, and who has won or lost.
        const TURN = 1 << 2;
        /// Registers, and the numbers that each player has.
        const NUMBERS = 1 << 3;
        const LISTS = 1 << 4;
        /// The earlier positions.
        const HISTORY = 1 << 5;
        /// The random stream, which a supposition does not wind back.
        const CHANCE = 1 << 6;
        /// What the moves that are being generated are wanted for.
        const QUESTION = 1 << 7;

        const POSITION = Self::SITES.bits() | Self::MOVER.bits() | Self::TURN.bits() | Self::NUMBERS.bits()
            | Self::LISTS.bits() | Self::HISTORY.bits();
    }
}

/// A set of locals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locals {
    ambient: u32,
    /// Ascending.
    lexical: SmallVec<[u32; 4]>,
}

impl Locals {
    pub fn is_empty(&self) -> bool {
        self.ambient == 0 && self.lexical.is_empty()
    }

    pub fn contains(&self, local: Local) -> bool {
        if local.is_ambient() {
            self.ambient >> local.index & 1 != 0
        } else {
            self.lexical.contains(&local.index)
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.ambient & other.ambient != 0
            || self
                .lexical
                .iter()
                .any(|index| other.lexical.contains(index))
    }

    /// The indices of all, ascending.
    pub fn indices(&self) -> impl Iterator<Item = u32> + Clone {
        crate::schema::bits(self.ambient.into())
            .map(|index| index as u32)
            .chain(self.lexical.iter().copied())
    }

    /// The indices of those that are not ambient.
    pub fn lexical(&self) -> &[u32] {
        &self.lexical
    }

    pub fn insert(&mut self, local: Local) {
        if local.is_ambient() {
            self.ambient |= 1 << local.index
        } else {
            self.insert_lexical(local.index)
        }
    }

    fn insert_lexical(&mut self, index: u32) {
        if let Err(at) = self.lexical.binary_search(&index) {
            self.lexical.insert(at, index);
        }
    }

    #[inline]
    fn add(&mut self, other: &Self, but: Option<Local>) {
        let but = but.map_or(u32::MAX, |local| local.index);
        self.ambient |= other.ambient & !1u32.unbounded_shl(but);
        other
            .lexical
            .iter()
            .filter(|&&index| index != but)
            .for_each(|&index| self.insert_lexical(index));
    }
}

/// All that evaluating a node may depend on or leave changed, through the functions that it calls too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub reads: Parts,
    pub writes: Parts,
    /// What it writes, even if only for the length of a supposition.
    pub disturbs: Parts,
    /// The locals that it reads but does not bind.
    pub free: Locals,
    /// Those that it leaves set.
    pub sets: Locals,
    /// The ambient ones that it sets within a supposition, and those that the functions it calls read or set, by bit.
    supposed: u32,
    in_calls: u32,
    /// It may stop the game, other than by taking too long.
    pub may_fail: bool,
    /// What the actions that it adds to those being recorded would change. Each counts as changing the history, so that
    /// this is empty only if it records none, and a consequence as drawing on chance.
    pub records: Parts,
}

/// What the footprints of a node's arguments do not tell.
pub struct Callees<'a> {
    /// By function.
    pub functions: &'a [Footprint],
    /// That of any consequence.
    pub consequences: &'a Footprint,
}

impl Footprint {
    /// Whether it leaves nothing changed.
    pub fn is_pure(&self) -> bool {
        self.writes.is_empty() && self.sets.is_empty()
    }

    /// Whether it need not be evaluated if its value is not wanted, and may be evaluated twice.
    pub fn is_idle(&self) -> bool {
        self.is_pure() && !self.may_fail && self.records.is_empty()
    }

    /// Whether its value is known before play.
    pub fn is_fixed(&self) -> bool {
        self.is_pure() && self.reads.is_empty() && self.free.is_empty()
    }

    /// Whether it sets a local at any time.
    pub fn assigns(&self, local: Local) -> bool {
        self.sets.contains(local) || self.supposed & 1u32.unbounded_shl(local.index) != 0
    }

    /// Whether a local must be ambient for it to mean what it does: a function uses it, or a supposition restores it.
    pub fn needs_ambient(&self, local: Local) -> bool {
        (self.supposed | self.in_calls) & 1u32.unbounded_shl(local.index) != 0
    }

    /// Whether nothing that it does, at any time, can change the value of another node.
    pub fn leaves_alone(&self, other: &Self) -> bool {
        !self.disturbs.intersects(other.reads)
            && !self.sets.meets(&other.free)
            && self.supposed & other.free.ambient == 0
    }

    #[inline]
    fn add(&mut self, other: &Self, bound: Option<Local>) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.disturbs |= other.disturbs;
        self.may_fail |= other.may_fail;
        self.records |= other.records;
        self.free.add(&other.free, bound);
        self.sets.add(&other.sets, bound);
        let unbound = !bound.map_or(0, |local| 1u32.unbounded_shl(local.index));
        self.supposed |= other.supposed & unbound;
        self.in_calls |= other.in_calls & unbound;
    }

    fn add_call(&mut self, callee: &Self) {
        self.add(callee, None);
        self.in_calls |= callee.free.ambient | callee.sets.ambient;
    }

    /// That of a node, given those of its arguments.
    pub fn of<'a>(node: &Node, of_arg: impl Fn(NodeId) -> &'a Self, callees: &Callees) -> Self {
        let (reads, writes) = node.op.access();
        // What is written counts as read too, since few writes replace all of a part.
        let mut whole = Self {
            reads: reads | writes,
            writes,
            disturbs: writes,
            ..Self::default()
        };
        for (index, &arg) in node.args.iter().enumerate() {
            let recorded_before = whole.records;
            whole.add(of_arg(arg), if index == 1 { node.op.binds() } else { None });
            if node.op.collects_actions(index) {
                whole.records = recorded_before;
            }
        }
        match node.op {
            Op::Local(local) => whole.free.insert(local),
            Op::SetLocal(local) => whole.sets.insert(local),
            Op::Call(function) => whole.add_call(&callees.functions[function.0 as usize]),
            Op::Perform => {
                let changes = of_arg(node.args[0]).records;
                if changes.contains(Parts::CHANCE) {
                    whole.add_call(&Self {
                        records: Parts::empty(),
                        ..callees.consequences.clone()
                    });
                }
                let changes = changes & Parts::POSITION;
                whole.add(
                    &Self {
                        reads: changes,
                        writes: changes,
                        disturbs: changes,
                        ..Self::default()
                    },
                    None,
                );
            }
            Op::Suppose => {
                whole.writes -= Parts::POSITION;
                whole.supposed |= std::mem::take(&mut whole.sets.ambient);
            }
            Op::Arith(Arith::Div | Arith::Rem) | Op::Reduce(Arith::Div | Arith::Rem) => {
                whole.may_fail = true
            }
            Op::Fail(_) | Op::RealArith(_) | Op::While => whole.may_fail = true,
            Op::Act(verb, _) => whole.records |= verb.changes() | Parts::HISTORY,
            Op::Replay | Op::Follow(_) | Op::Apply => {
                whole.records = (Parts::POSITION | Parts::CHANCE) - Parts::MOVER
            }
            _ => {}
        }
        // These ask a question of their own.
        if matches!(node.op, Op::Listed | Op::AnyMove | Op::Reaches | Op::Apply) {
            whole.reads -= Parts::QUESTION;
        }
        whole
    }
}

impl Op {
    /// Whether it keeps the actions that this argument records to itself.
    fn collects_actions(&self, arg: usize) -> bool {
        matches!(
            (self, arg),
            (Self::Emit(_), 4)
                | (Self::Reissue, 2)
                | (
                    Self::Before | Self::After | Self::Recorded | Self::Perform,
                    0
                )
        )
    }

    /// What it reads or writes by itself.
    pub fn touches(&self) -> Parts {
        self.access().0 | self.access().1
    }

    /// What it reads and writes by itself.
    fn access(&self) -> (Parts, Parts) {
        let read = |parts| (parts, Parts::empty());
        let write = |parts| (Parts::empty(), parts);
        match self {
            Self::Draw | Self::DrawWeighted | Self::Roll | Self::Uniform | Self::Pick(_) => {
                write(Parts::CHANCE)
            }
            Self::Turn(TurnField::Mover) | Self::Emit(_) => read(Parts::MOVER),
            Self::Turn(
                TurnField::AllPassed | TurnField::OriginOfTurn | TurnField::MoverOfLastTurn,
            ) => read(Parts::MOVER | Parts::TURN),
            Self::Turn(_) | Self::Players(_) => read(Parts::TURN),
            Self::Register(_) | Self::Tally(_) => read(Parts::NUMBERS),
            Self::Stored(_) => read(Parts::LISTS),
            Self::Cell(..) | Self::CellAt(..) | Self::Plane(..) => read(Parts::SITES),
            Self::Hidden(..) => read(Parts::NUMBERS | Parts::LISTS),
            Self::Asked(_) => read(Parts::QUESTION),
            Self::StoreTurn(TurnField::Mover) => write(Parts::MOVER),
            Self::StoreTurn(_) | Self::StorePlayer(_) => write(Parts::TURN),
            Self::StoreRegister(_) | Self::StoreTally(_) => write(Parts::NUMBERS),
            Self::StoreList(_) => write(Parts::LISTS),
            Self::Kernel(kernel) => kernel.access(),
            _ => read(Parts::empty()),
        }
    }
}

impl Verb {
    fn changes(self) -> Parts {
        match self {
            Self::Technique(_) | Self::Cross | Self::Select => Parts::empty(),
            Self::SetNext | Self::SetCounter | Self::Trigger => Parts::TURN,
            Self::Doom | Self::SetPending | Self::Remember(_) | Self::Forget(_) => Parts::LISTS,
            Self::Set(_) | Self::SetTally(_) | Self::AddScore | Self::UseDie => Parts::NUMBERS,
            Self::Vote | Self::FinishRoll => Parts::TURN | Parts::NUMBERS | Parts::LISTS,
            _ => Parts::SITES | Parts::NUMBERS | Parts::LISTS,
        }
    }
}

impl Kernel {
    /// Declared, since a kernel cannot be looked into.
    fn access(&self) -> (Parts, Parts) {
        let none = Parts::empty();
        match self {
            Self::NoteMove | Self::NoteEnds { .. } | Self::Void(_) => (none, Parts::TURN),
            Self::SetUp => (none, Parts::POSITION - Parts::MOVER),
            Self::PlayerAfter => (Parts::TURN, none),
            Self::Decide(_)
            | Self::DecideForTeam(_)
            | Self::RankBy { .. }
            | Self::Crown
            | Self::CallOff(_) => (none, Parts::TURN | Parts::NUMBERS),
            Self::NotePosition { .. } => (Parts::POSITION, Parts::HISTORY),
            Self::ClearHistory(_) => (none, Parts::HISTORY),
            Self::IsRepeated { .. } | Self::HasHash => (Parts::POSITION, none),
            Self::IsCycling => (Parts::HISTORY, none),
            Self::LineOfLevels(_) => (Parts::SITES, none),
            Self::Substitute(_) => (none, Parts::SITES),
            Self::MatchScore | Self::GamesPlayed => (Parts::NUMBERS, none),
            Self::Holds(_) | Self::Legal(_) => (Parts::NUMBERS, none),
            Self::Advance => (none, Parts::SITES | Parts::NUMBERS),
            Self::StopAfter => (none, none),
            Self::IsForest
            | Self::IsSpanningTree
            | Self::IsCaterpillar
            | Self::IsTreeCentre
            | Self::HasPath(_) => (none, none),
        }
    }
}

/// The footprint of every node and function of a program.
pub struct Footprints {
    nodes: Vec<Footprint>,
    pub functions: Vec<Footprint>,
    /// Any consequence may be among the actions that are performed.
    pub consequences: Footprint,
}

impl Footprints {
    pub fn of(program: &Program) -> Self {
        let mut is_consequence = vec![false; program.functions.len()];
        for node in &program.nodes {
            if let Op::Then(function) | Op::Follow(function) = node.op {
                is_consequence[function.0 as usize] = true;
            }
        }
        let mut known = Self {
            nodes: Vec::with_capacity(program.nodes.len()),
            functions: vec![Footprint::default(); program.functions.len()],
            consequences: Footprint::default(),
        };
        let mut calls: Vec<bool> = Vec::with_capacity(program.nodes.len());
        for node in &program.nodes {
            calls.push(
                matches!(node.op, Op::Call(_) | Op::Perform)
                    || node.args.iter().any(|arg| calls[arg.0 as usize]),
            );
            known.nodes.push(known.work_out(node));
        }
        // Functions may call each other, so this goes round until nothing more is learnt.
        loop {
            let functions: Vec<Footprint> = program
                .functions
                .iter()
                .map(|function| known[function.body].clone())
                .collect();
            if functions == known.functions {
                return known;
            }
            for (footprint, _) in functions.iter().zip(&is_consequence).filter(|each| *each.1) {
                known.consequences.add(footprint, None);
            }
            known.functions = functions;
            for (index, node) in program
                .nodes
                .iter()
                .enumerate()
                .filter(|&(index, _)| calls[index])
            {
                known.nodes[index] = known.work_out(node);
            }
        }
    }

    fn work_out(&self, node: &Node) -> Footprint {
        Footprint::of(
            node,
            |arg| &self[arg],
            &Callees {
                functions: &self.functions,
                consequences: &self.consequences,
            },
        )
    }
}

impl std::ops::Index<NodeId> for Footprints {
    type Output = Footprint;

    fn index(&self, id: NodeId) -> &Footprint {
        &self.nodes[id.0 as usize]
    }
}
