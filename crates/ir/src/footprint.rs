//! What each node reads and writes.

use smallvec::SmallVec;

use crate::{Local, Node, NodeId, Op, Program, Type};

bitflags::bitflags! {
    /// The things outside its locals that a node can depend on or change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Parts: u8 {
        const SITES = 1;
        /// Whose turn it is, the last move, and who has won or lost.
        const TURN = 1 << 1;
        /// Registers, and the numbers that each player has.
        const NUMBERS = 1 << 2;
        const LISTS = 1 << 3;
        /// The earlier positions.
        const HISTORY = 1 << 4;
        /// The random stream, which a supposition does not wind back.
        const CHANCE = 1 << 5;
        /// What the moves that are being generated are wanted for.
        const QUESTION = 1 << 6;

        const POSITION = Self::SITES.bits() | Self::TURN.bits() | Self::NUMBERS.bits() | Self::LISTS.bits()
            | Self::HISTORY.bits();
    }
}

/// All that evaluating a node may depend on or leave changed, through the functions that it calls too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub reads: Parts,
    pub writes: Parts,
    /// The locals that it reads but does not bind, by index.
    pub free: SmallVec<[Local; 2]>,
    /// Those that it sets but does not bind.
    pub sets: SmallVec<[Local; 2]>,
}

impl Footprint {
    /// Whether it leaves nothing changed, so that it need not be evaluated if its value is not wanted.
    pub fn is_pure(&self) -> bool {
        self.writes.is_empty() && self.sets.is_empty()
    }

    /// Whether its value is known before play.
    pub fn is_fixed(&self) -> bool {
        self.is_pure() && self.reads.is_empty() && self.free.is_empty()
    }

    fn add(&mut self, other: &Self, bound: Option<Local>) {
        (self.reads, self.writes) = (self.reads | other.reads, self.writes | other.writes);
        for (own, more) in [(&mut self.free, &other.free), (&mut self.sets, &other.sets)] {
            for &local in more.iter().filter(|&&local| Some(local) != bound) {
                if let Err(at) = own.binary_search_by_key(&local.index, |known| known.index) {
                    own.insert(at, local);
                }
            }
        }
    }
}

/// The footprint of every node of a program.
pub struct Footprints(Vec<Footprint>);

impl Footprints {
    pub fn of(program: &Program) -> Self {
        let consequence = |node: &Node| if let Op::Then(id) = node.op { Some(program.function(id).body) } else { None };
        let consequences: Vec<NodeId> = program.nodes.iter().filter_map(consequence).collect();
        let mut known = Self(vec![Footprint::default(); program.nodes.len()]);
        // Functions may call each other, so this goes round until nothing more is learnt.
        loop {
            // Any consequence may be among the actions that are performed.
            let mut performed = Footprint::default();
            consequences.iter().for_each(|&body| performed.add(&known[body], None));
            let mut has_grown = false;
            for id in (0..program.nodes.len() as u32).map(NodeId) {
                let footprint = known.work_out(program, id, &performed);
                has_grown |= std::mem::replace(&mut known.0[id.0 as usize], footprint) != known[id];
            }
            if !has_grown || program.functions.is_empty() {
                return known;
            }
        }
    }

    fn work_out(&self, program: &Program, id: NodeId, performed: &Footprint) -> Footprint {
        let node = program.node(id);
        let given: SmallVec<[Type; 8]> = node.args.iter().map(|&arg| program.node(arg).ty).collect();
        let signature = node.op.signature(node.ty, &given);
        let mut whole = Footprint { reads: signature.reads, writes: signature.writes, ..Footprint::default() };
        for (index, &arg) in node.args.iter().enumerate() {
            whole.add(&self[arg], node.op.binds().filter(|_| index + 1 == node.args.len()));
        }
        match node.op {
            Op::Local(local) => whole.free.push(local),
            Op::SetLocal(local) => whole.add(&Footprint { sets: [local].into_iter().collect(), ..whole.clone() }, None),
            Op::Call(function) => whole.add(&self[program.function(function).body], None),
            Op::Perform => whole.add(performed, None),
            Op::Suppose => {
                whole.writes -= Parts::POSITION;
                whole.sets.retain(|local| !local.is_ambient());
            }
            // These ask a question of their own.
            Op::Listed | Op::AnyMove | Op::Reaches | Op::Apply => whole.reads -= Parts::QUESTION,
            _ => {}
        }
        whole
    }
}

impl std::ops::Index<NodeId> for Footprints {
    type Output = Footprint;

    fn index(&self, id: NodeId) -> &Footprint {
        &self.0[id.0 as usize]
    }
}
