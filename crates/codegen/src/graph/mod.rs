//! A program while the passes work on it.
//!
//! Nodes are only ever added, and equal nodes are one node. So a pass builds what it wants and moves the roots, and the
//! [`Facts`] of a node are worked out once.

mod binding;
mod build;
mod facts;
mod fold;
mod fold_sequences;
mod roots;

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

pub(crate) use facts::{Bounds, Facts, Interval};
use gdc_ir::schema::Setting;
use gdc_ir::{
    Arith, Footprint, Footprints, Function, FunctionId, Local, Node, Op, Origin, Program, Type,
};
use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::passes::Remark;
use crate::placing::Placing;

pub(crate) type Id = gdc_ir::NodeId;
pub(crate) type Args = SmallVec<[Id; 4]>;
pub(crate) type Map<K, V> = foldhash::HashMap<K, V>;

pub(crate) struct Graph {
    pub(crate) program: Program,
    facts: Vec<Facts>,
    index: HashTable<(u64, Id)>,
    /// By function. They are those of the program as it was lowered, which no pass adds to.
    callees: Vec<Footprint>,
    consequences: Footprint,
    /// By local.
    bounds: Vec<Bounds>,
    /// By function, whether it runs so seldom that the passes leave it alone.
    pub(crate) is_cold: Vec<bool>,
    /// That of the nodes that are being added.
    pub(crate) origin: Option<Origin>,
    /// How many more nodes the present pass may ask for. One that runs out is abandoned.
    pub(crate) allowance: i64,
    pub(crate) remarks: Vec<Remark>,
    /// The effect that draws a move and plays it, once a pass has written that.
    pub(crate) ply: Option<FunctionId>,
    pub(crate) placing: Option<Placing>,
    /// The nodes that have been worked out before play, or found to take too long.
    constants: Map<Id, Id>,
}

impl Graph {
    pub(crate) fn new(lowered: &Program) -> Self {
        let Footprints {
            functions: callees,
            consequences,
            ..
        } = Footprints::of(lowered);
        let room = 8 * lowered.nodes.len();
        let mut graph = Self {
            program: Program {
                functions: lowered.functions.clone(),
                ..roots::without_code(lowered)
            },
            facts: Vec::with_capacity(room),
            index: HashTable::with_capacity(room),
            callees,
            consequences,
            bounds: vec![Bounds::ANY; lowered.locals as usize],
            is_cold: vec![false; lowered.functions.len()],
            origin: None,
            allowance: i64::MAX,
            remarks: Vec::new(),
            ply: None,
            placing: None,
            constants: Map::default(),
        };
        let mut copies: Vec<Id> = Vec::with_capacity(lowered.nodes.len());
        for (node, &origin) in lowered.nodes.iter().zip(&lowered.origins) {
            let op = match node.op {
                Op::Direction(direction) => Op::Int(direction as i32),
                Op::Real(bits) => Op::Int(bits as i32),
                ref op => op.clone(),
            };
            graph.origin = origin;
            let args: Args = node.args.iter().map(|arg| copies[arg.0 as usize]).collect();
            copies.push(graph.add(op, node.ty, &args));
        }
        roots::all_mut(&mut graph.program).for_each(|root| *root = copies[root.0 as usize]);
        graph
    }

    pub(crate) fn schema(&self) -> &Setting {
        &self.program.schema
    }

    pub(crate) fn node(&self, id: Id) -> &Node {
        self.program.node(id)
    }

    pub(crate) fn op(&self, id: Id) -> &Op {
        &self.node(id).op
    }

    pub(crate) fn ty(&self, id: Id) -> Type {
        self.node(id).ty
    }

    pub(crate) fn args(&self, id: Id) -> Args {
        Args::from_slice(&self.node(id).args)
    }

    pub(crate) fn arg(&self, id: Id, index: usize) -> Id {
        self.node(id).args[index]
    }

    pub(crate) fn facts(&self, id: Id) -> &Facts {
        &self.facts[id.0 as usize]
    }

    pub(crate) fn footprint(&self, id: Id) -> &Footprint {
        &self.facts(id).footprint
    }

    pub(crate) fn range(&self, id: Id) -> Interval {
        self.facts(id).bounds.range
    }

    pub(crate) fn most(&self, id: Id) -> u32 {
        self.facts(id).bounds.most
    }

    pub(crate) fn size(&self, id: Id) -> u32 {
        self.facts(id).size
    }

    pub(crate) fn is_idle(&self, id: Id) -> bool {
        self.footprint(id).is_idle()
    }

    /// Whether its value depends on its free locals alone.
    pub(crate) fn is_static(&self, id: Id) -> bool {
        self.is_idle(id) && self.footprint(id).reads.is_empty() && !self.facts(id).nests
    }

    pub(crate) fn reads(&self, id: Id, local: Local) -> bool {
        self.footprint(id).free.contains(local)
    }

    pub(crate) fn as_int(&self, id: Id) -> Option<i32> {
        if let Op::Int(number) = *self.op(id) {
            Some(number)
        } else {
            None
        }
    }

    pub(crate) fn as_bool(&self, id: Id) -> Option<bool> {
        if let Op::Bool(holds) = *self.op(id) {
            Some(holds)
        } else {
            None
        }
    }

    pub(crate) fn as_numbers(&self, id: Id) -> Option<Arc<[i32]>> {
        if let Op::Numbers(numbers) = self.op(id) {
            Some(Arc::clone(numbers))
        } else {
            None
        }
    }

    /// Whether it is the emptiest value of its type: no moves, no effect, no numbers, or false.
    pub(crate) fn is_nothing(&self, id: Id) -> bool {
        match self.op(id) {
            Op::Seq => self.node(id).args.is_empty(),
            Op::Numbers(numbers) => numbers.is_empty(),
            op => *op == Op::Bool(false),
        }
    }

    /// Whether its arguments make moves or actions, which are of no more use once it has been evaluated.
    pub(crate) fn releases(&self, id: Id) -> bool {
        let is_made = |&arg: &Id| {
            matches!(self.ty(arg), Type::Listing | Type::Actions)
                && !matches!(
                    self.op(arg),
                    Op::Local(_) | Op::ActionsOf(gdc_ir::MovePart::Own)
                )
        };
        let is_replay =
            *self.op(id) == Op::Replay && matches!(self.op(self.arg(id, 0)), Op::ActionsOf(_));
        !matches!(self.ty(id), Type::Move | Type::Listing | Type::Actions)
            && !is_replay
            && self.node(id).args.iter().any(is_made)
    }

    /// The node just as it is given. [`Self::make`] simplifies it first.
    pub(crate) fn add(&mut self, op: Op, ty: Type, args: &[Id]) -> Id {
        self.allowance -= 1;
        // Two rules that can fail stay apart, so that the right one is blamed.
        let is_blamed = matches!(
            op,
            Op::Arith(Arith::Div | Arith::Rem) | Op::Reduce(_) | Op::RealArith(_) | Op::Fail(_)
        ) || matches!(op, Op::While | Op::Call(_) | Op::Range | Op::Act(..));
        let (hash, program) = (hash(&op, ty, args), &self.program);
        let is_same = |&(_, id): &(u64, Id)| {
            let node = program.node(id);
            node.ty == ty
                && node.args[..] == *args
                && node.op == op
                && !(is_blamed && program.origin(id) != self.origin)
        };
        if let Some(&(_, id)) = self.index.find(hash, is_same) {
            return id;
        }
        let node = Node {
            op,
            ty,
            args: Args::from_slice(args),
        };
        let id = gdc_ir::NodeId(self.facts.len() as u32);
        self.facts.push(self.work_out(&node));
        self.program.nodes.push(node);
        self.program.origins.push(self.origin);
        self.index.insert_unique(hash, (hash, id), |entry| entry.0);
        id
    }

    /// Has the nodes that are added from now on come from where this one does.
    pub(crate) fn stand_for(&mut self, id: Id) {
        self.origin = self.program.origin(id);
    }

    /// A node with other arguments, simplified.
    pub(crate) fn remake(&mut self, id: Id, args: &[Id]) -> Id {
        self.stand_for(id);
        self.make(self.op(id).clone(), self.ty(id), args)
    }

    /// A node with each argument rewritten, and simplified if any has changed.
    pub(crate) fn map_args(&mut self, id: Id, mut rewrite: impl FnMut(&mut Self, Id) -> Id) -> Id {
        let args: Args = self
            .args(id)
            .into_iter()
            .map(|arg| rewrite(self, arg))
            .collect();
        if args == self.node(id).args {
            id
        } else {
            self.remake(id, &args)
        }
    }

    pub(crate) fn fresh(&mut self, ty: Type, bounds: Bounds) -> Local {
        self.bounds.push(bounds);
        self.program.locals += 1;
        Local {
            index: self.program.locals - 1,
            ty,
            name: "",
        }
    }

    /// A local for each item of a set or a list.
    pub(crate) fn fresh_item(&mut self, items: Id) -> Local {
        self.fresh(
            self.ty(items).item().unwrap_or(Type::Int),
            Bounds {
                range: self.range(items),
                most: 1,
            },
        )
    }

    pub(crate) fn bounds_of_local(&self, local: Local) -> Bounds {
        self.bounds[local.index as usize]
    }

    /// A function that does no more than another, but may read these locals too. Its body is still to be written.
    pub(crate) fn variant(&mut self, of: FunctionId, suffix: &str, reads: &[Local]) -> FunctionId {
        let function = self.program.function(of);
        let mut footprint = self.callees[of.0 as usize].clone();
        reads.iter().for_each(|&local| footprint.free.insert(local));
        self.declare(
            Function {
                name: format!("{}.{suffix}", function.name),
                ..*function
            },
            footprint,
        )
    }

    pub(crate) fn declare(&mut self, function: Function, footprint: Footprint) -> FunctionId {
        self.program.functions.push(function);
        self.callees.push(footprint);
        self.is_cold.push(false);
        FunctionId(self.callees.len() as u32 - 1)
    }
}

/// A table is hashed by its length and one entry, since it is seldom the only difference between two nodes.
fn hash(op: &Op, ty: Type, args: &[Id]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    match op {
        Op::Lookup(table) => {
            (table.values.len(), table.values.get(table.values.len() / 2)).hash(&mut hasher)
        }
        Op::Row(rows) => (rows.len(), rows.get(rows.len() / 2)).hash(&mut hasher),
        Op::Local(local) => local.index.hash(&mut hasher),
        op => match op.binds() {
            Some(local) => local.index.hash(&mut hasher),
            None => op.hash(&mut hasher),
        },
    }
    (ty, args).hash(&mut hasher);
    hasher.finish()
}
