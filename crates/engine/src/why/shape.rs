//! What can be told of a program's rules without running them.

use gdc_ir::{Kernel, Kind, Local, NodeId, Op, Program, Type};

/// Whether an op gives a result.
pub(super) fn is_result(op: &Op) -> bool {
    use Kernel::{CallOff, Decide, DecideForTeam, RankBy};
    matches!(
        op,
        Op::Kernel(Decide(_) | DecideForTeam(_) | RankBy { .. } | CallOff(_))
    )
}

/// Whether a node of this type is part of making moves, and not of asking about them.
pub(super) fn makes_moves(ty: Type) -> bool {
    matches!(
        ty,
        Type::Moves | Type::Effect | Type::Actions | Type::Listing
    )
}

pub(super) fn is_forced_pass(kind: Kind) -> bool {
    matches!(kind, Kind::ForcedPass | Kind::BlockedPass)
}

/// The nodes that a root leads to through those that `enters` admits, and through calls.
pub(super) fn reached(
    program: &Program,
    root: NodeId,
    enters: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let (mut seen, mut pending) = (vec![false; program.nodes.len()], vec![root]);
    let mut found = Vec::new();
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut seen[id.0 as usize], true) || !enters(id) {
            continue;
        }
        let node = program.node(id);
        if let Op::Call(function) | Op::Then(function) | Op::Follow(function) = node.op {
            pending.push(program.function(function).body);
        }
        pending.extend(node.args.iter().rev());
        found.push(id);
    }
    found
}

pub(super) struct Shape {
    /// By local: whether it may become the site that a move leaves, and the one that it reaches.
    ends: Vec<[bool; 2]>,
    /// By node: whether it may give a result that stands.
    decides: Vec<bool>,
    /// The locals that some node sets.
    pub(super) variables: Vec<Local>,
}

impl Shape {
    pub(super) fn of(program: &Program) -> Self {
        let read = |id: NodeId| match program.node(id).op {
            Op::Local(local) => Some(local.index as usize),
            _ => None,
        };
        let mut ends = vec![[false; 2]; program.locals as usize];
        let (mut copies, mut variables) = (Vec::new(), Vec::new());
        for node in &program.nodes {
            match node.op {
                Op::Emit(label) if label.is_decision => (0..2)
                    .filter_map(|end| Some((read(node.args[end])?, end)))
                    .for_each(|(local, end)| ends[local][end] = true),
                Op::Let(local) if node.ty == Type::Moves => {
                    copies.extend(read(node.args[0]).map(|from| (from, local.index as usize)));
                }
                Op::SetLocal(local) if !variables.contains(&local) => variables.push(local),
                _ => {}
            }
        }
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for &(from, to) in &copies {
                let both = [0, 1].map(|end| ends[from][end] || ends[to][end]);
                grew |= std::mem::replace(&mut ends[from], both) != both;
            }
        }
        Self {
            ends,
            decides: deciding(program),
            variables,
        }
    }

    pub(super) fn ends(&self, local: Local) -> [bool; 2] {
        self.ends[local.index as usize]
    }

    pub(super) fn decides(&self, id: NodeId) -> bool {
        self.decides[id.0 as usize]
    }
}

fn deciding(program: &Program) -> Vec<bool> {
    let (mut decides, mut grew) = (vec![false; program.nodes.len()], true);
    while std::mem::take(&mut grew) {
        for (index, node) in program.nodes.iter().enumerate() {
            let does = match &node.op {
                Op::Suppose => false,
                &Op::Call(function) => decides[program.function(function).body.0 as usize],
                op => is_result(op) || node.args.iter().any(|arg| decides[arg.0 as usize]),
            };
            grew |= std::mem::replace(&mut decides[index], does) != does;
        }
    }
    decides
}

/// Whether a rule plainly gives no move.
pub(super) fn is_idle(program: &Program, id: NodeId) -> bool {
    let node = program.node(id);
    match node.op {
        Op::Seq => node.args.is_empty(),
        Op::Do => is_idle(program, node.args[1]),
        _ => false,
    }
}
