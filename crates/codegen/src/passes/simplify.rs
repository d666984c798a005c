//! Takes out the branches, loops and conditions that a constant has made needless, and flattens what nests for no reason.

use gdc_ir::{Comparison, NodeId, Op, Program};

use crate::rewrite::{Args, Rewriter, bottom_up};

/// A part with more parts than this is not spliced in. One that is shared would otherwise double at every level.
const MAX_SPLICED: usize = 32;

pub(crate) fn simplify(program: &Program) -> Program {
    bottom_up(program, |rewriter, old, args| {
        let first = args.first().map(|&first| rewriter.new.node(first).clone());
        match (&rewriter.old.node(old).op, first.as_ref().map(|first| (&first.op, &first.args))) {
            (Op::If, Some((&Op::Bool(holds), _))) => args[if holds { 1 } else { 2 }],
            (Op::Switch, Some((&Op::Int(index), _))) => args[1..][(index as usize).min(args.len() - 2)],
            (Op::Not, Some((&Op::Bool(holds), _))) => rewriter.replace(old, Op::Bool(!holds), Args::new()),
            (Op::Not, Some((Op::Not, inner))) => inner[0],
            (Op::Not, Some((&Op::Compare(comparison), sides))) => {
                rewriter.replace(old, Op::Compare(opposite(comparison)), sides.clone())
            }
            (Op::ForEach(_), Some((Op::Numbers(items), _))) if items.is_empty() => {
                rewriter.replace(old, Op::Seq, Args::new())
            }
            (&Op::ForEach(local), Some((Op::ListOf, items))) if items.len() == 1 => {
                rewriter.replace(old, Op::Let(local), [items[0], args[1]].into_iter().collect())
            }
            (Op::Do, Some((Op::Seq, effects))) if effects.is_empty() => args[1],
            (Op::All, _) => connective(rewriter, old, &args, false),
            (Op::Any, _) => connective(rewriter, old, &args, true),
            (Op::Seq, _) => joined(rewriter, old, spliced(rewriter, old, &args)),
            _ => rewriter.copy(old, args),
        }
    })
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtLeast => Comparison::Less,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtMost => Comparison::Greater,
    }
}

/// The parts, with those of the same op as the whole replaced by their own.
fn spliced(rewriter: &Rewriter, old: NodeId, parts: &[NodeId]) -> Args {
    let own_parts = |part: &NodeId| {
        let node = rewriter.new.node(*part);
        let is_alike = node.op == rewriter.old.node(old).op && node.args.len() <= MAX_SPLICED;
        if is_alike { node.args.clone() } else { Args::from_slice(&[*part]) }
    };
    parts.iter().flat_map(own_parts).collect()
}

fn joined(rewriter: &mut Rewriter, old: NodeId, parts: Args) -> NodeId {
    if let [only] = parts[..] { only } else { rewriter.copy(old, parts) }
}

/// A condition that comes out as `decisive` settles the whole.
fn connective(rewriter: &mut Rewriter, old: NodeId, parts: &[NodeId], decisive: bool) -> NodeId {
    let mut parts = spliced(rewriter, old, parts);
    parts.retain(|part| *rewriter.op(*part) != Op::Bool(!decisive));
    if let Some(last) = parts.iter().position(|&part| *rewriter.op(part) == Op::Bool(decisive)) {
        parts.truncate(last + 1);
    }
    if parts.is_empty() { rewriter.replace(old, Op::Bool(!decisive), parts) } else { joined(rewriter, old, parts) }
}
