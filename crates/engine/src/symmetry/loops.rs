//! Loops, and the other ops whose parts the two runs may take in different orders.

use gdc_ir::{Local, Node, NodeId, Op, Type};

use super::operations::collect;
use super::proof::{Effects, Prover};
use super::relation::{Pair, Relation};

/// Among more things than this, one is tried only with its image and with the one at its own index.
const FEW: usize = 16;

/// One turn of a loop in each run.
struct Round {
    item: Relation,
    body: Relation,
}

impl Prover<'_> {
    /// Gives each of so many things a counterpart of its own, by index, with what `attempt` made of the two.
    fn pair_off(
        &mut self,
        count: usize,
        likeliest: impl Fn(usize) -> usize,
        mut attempt: impl FnMut(&mut Self, [usize; 2]) -> Option<Relation>,
    ) -> Option<Vec<(usize, Relation)>> {
        let (mut is_taken, mut found) = (vec![false; count], Vec::new());
        for own in 0..count {
            let first = likeliest(own);
            let others = if count <= FEW { 0..count } else { own..own + 1 };
            let (other, value) = std::iter::once(first)
                .chain(others.filter(|&other| other != first))
                .filter(|&other| !is_taken[other])
                .find_map(|other| Some((other, attempt(self, [own, other])?)))?;
            is_taken[other] = true;
            found.push((other, value));
        }
        Some(found)
    }

    /// Fails unless the parts of a node, related since then, may be taken in any order.
    fn reorder(&mut self, ty: Type, before: Effects) -> Option<()> {
        self.effects.shuffles += u64::from(ty == Type::Moves);
        let is_sequenced = ty == Type::Effect && self.effects.actions != before.actions;
        (self.is_pure_since(before) && !is_sequenced).then_some(())
    }

    /// For an op that is associative and commutative, so that the rule for going east may answer that for going west.
    pub(super) fn commute(&mut self, ids: [NodeId; 2]) -> Option<Relation> {
        let [own, other] = ids.map(|id| self.operands(id));
        let (before, count) = (self.effects, own.len());
        (count == other.len()).then_some(())?;
        let attempt = |this: &mut Self, at: [usize; 2]| {
            let value = this.relate([own[at[0]], other[at[1]]]);
            value.filter(Relation::is_equal)
        };
        let found = self.pair_off(count, |at| at, attempt)?;
        if !is_in_order(&found) {
            self.reorder(self.program.node(ids[0]).ty, before)?;
        }
        Some(Relation::Equal)
    }

    fn operands(&self, id: NodeId) -> Vec<NodeId> {
        let (op, mut pending, mut found) = (&self.program.node(id).op, vec![id], Vec::new());
        while let Some(id) = pending.pop() {
            match self.program.node(id) {
                // Shared nodes could make the whole tree far larger than the program.
                node if node.op == *op && found.len() <= FEW => {
                    pending.extend(node.args.iter().rev());
                }
                _ => found.push(id),
            }
        }
        found
    }

    pub(super) fn over_items(&mut self, nodes: [&Node; 2], locals: [Local; 2]) -> Option<Relation> {
        let (node, sequences) = (nodes[0], self.argument(nodes, 0)?);
        let body = nodes.map(|node| node.args[1]);
        if let Op::Flood(_) = node.op {
            return self.flood(node.ty, locals, &sequences, body);
        } else if let Some(pairs) = sequences.pairs() {
            let each = pairs.iter();
            let values = each.map(|pair| self.over_known(node, locals, pair, body));
            let values = values.collect::<Option<_>>()?;
            return self.symmetry.union(node.ty, values);
        }
        let (items, is_in_order) = self.symmetry.items(&sequences)?;
        let is_in_order = is_in_order && locals[0].ty != Type::Move;
        let (before, mut rounds) = (self.effects, Vec::new());
        for item in cases(items) {
            let body = self.with(locals, item.clone(), body)?;
            rounds.push(Round { item, body });
        }
        self.conclude(node, rounds, is_in_order, before)
    }

    fn over_known(
        &mut self,
        node: &Node,
        locals: [Local; 2],
        sequences: &Pair,
        body: [NodeId; 2],
    ) -> Option<Relation> {
        let ([own, other], symmetry, before) = (sequences, self.symmetry, self.effects);
        (own.len() == other.len()).then_some(())?;
        let are_sites = symmetry.carries(sequences);
        let likeliest = |at: usize| {
            let is_image = |&each: &usize| are_sites && other[each] == symmetry.image(own[at]);
            let mut images = std::iter::once(at).chain(0..other.len());
            images.find(is_image).unwrap_or(at)
        };
        let item = |at: [usize; 2]| Relation::numbers([[own[at[0]], other[at[1]]]]);
        let attempt = |this: &mut Self, at| this.with(locals, item(at), body);
        let found = self.pair_off(own.len(), likeliest, attempt)?;
        if self.is_pure_since(before)
            && let Some(value) = gather(node, sequences, &found)
        {
            return Some(value);
        }
        let is_in_order = is_in_order(&found);
        let rounds = found.into_iter().enumerate();
        let rounds = rounds.map(|(at, (other, body))| Round {
            item: item([at, other]),
            body,
        });
        self.conclude(node, rounds.collect(), is_in_order, before)
    }

    /// What a loop comes to, if each of its turns is like one of these.
    fn conclude(
        &mut self,
        node: &Node,
        mut rounds: Vec<Round>,
        is_in_order: bool,
        before: Effects,
    ) -> Option<Relation> {
        if !is_in_order {
            self.reorder(node.ty, before)?;
        }
        let (symmetry, ty) = (self.symmetry, node.ty);
        let (items, is_in_order) = match node.op {
            Op::TakeWhile(_) | Op::FirstGiving(_) if !is_in_order => return None,
            Op::Filter(_) | Op::TakeWhile(_) if ty != Type::Listing => {
                rounds.retain(|round| !round.body.is_surely(false));
                let items = rounds.into_iter().map(|round| round.item).collect();
                (symmetry.union(Type::Int, items)?, is_in_order)
            }
            Op::Map(_) => {
                let bodies = rounds.into_iter().map(|round| round.body).collect();
                (symmetry.union(Type::Int, bodies)?, is_in_order)
            }
            Op::Image(_) => {
                let bodies = Vec::from_iter(rounds.into_iter().map(|round| round.body));
                let (items, each_in_order) = symmetry.all_items(&bodies)?;
                (ty != Type::Set || items.is_one_to_one()).then_some(())?;
                (items, is_in_order && each_in_order && ty != Type::Set)
            }
            _ => return Some(Relation::Equal),
        };
        Some(Relation::matched(ty, items, is_in_order))
    }

    fn flood(
        &mut self,
        ty: Type,
        locals: [Local; 2],
        seeds: &Relation,
        next: [NodeId; 2],
    ) -> Option<Relation> {
        let (before, symmetry) = (self.effects, self.symmetry);
        let (mut reached, mut done) = (symmetry.items(seeds)?.0.pairs()?.to_vec(), 0);
        while let Some(here) = reached.get(done) {
            let beyond = self.with(locals, Relation::one_of([here.clone()]), next)?;
            for pair in symmetry.items(&beyond)?.0.pairs()? {
                self.spend(reached.len() / 32)?;
                if !reached.contains(pair) {
                    reached.push(pair.clone());
                }
            }
            done += 1;
        }
        self.reorder(ty, before)?;
        let items = Some(Relation::one_of(reached)).filter(Relation::is_one_to_one)?;
        Some(Relation::matched(ty, items, false))
    }
}

fn is_in_order(found: &[(usize, Relation)]) -> bool {
    (0..).zip(found).all(|(own, &(other, _))| own == other)
}

/// Each pair by itself, so that all uses of a local agree on which it is.
pub(super) fn cases(relation: Relation) -> Vec<Relation> {
    match relation.pairs() {
        Some(pairs) => Vec::from_iter(pairs.iter().map(|pair| Relation::one_of([pair.clone()]))),
        None => vec![relation],
    }
}

/// The two sequences that a loop gives, if every turn has a known value.
fn gather(node: &Node, sequences: &Pair, found: &[(usize, Relation)]) -> Option<Relation> {
    let mut bodies = [(); 2].map(|()| vec![&[][..]; found.len()]);
    for (own, (other, body)) in found.iter().enumerate() {
        let pair = body.known()?;
        (bodies[0][own], bodies[1][*other]) = (&pair[0][..], &pair[1][..]);
    }
    let [own, other] = [0, 1].map(|side| {
        let rounds = sequences[side].iter().zip(&bodies[side]);
        let holds = |(_, body): &(&i32, &&[i32])| body[0] != 0;
        Some(match node.op {
            Op::Filter(_) => rounds.filter(holds).map(|it| *it.0).collect(),
            Op::TakeWhile(_) => rounds.take_while(holds).map(|it| *it.0).collect(),
            Op::Map(_) | Op::Image(_) => collect(node.ty, bodies[side].concat().into_iter()),
            _ => return None,
        })
    });
    Some(Relation::one_of([[own?, other?]]))
}
