//! Bounds on numbers, conditions, sets and lists, with nothing known of the position.

use gdc_board::Absolute;
use gdc_ir::schema::{Features, Register};
use gdc_ir::{Arith, Field, Geometry, Local, Node, NodeId, Op, Plane, TurnField, Type};
use gdc_runtime::primitives::board;

use super::bound::{Bound, Numbers};
use super::offers::Analysis;

/// A table of the board is looked up for at most so many arguments at once.
const MAX_LOOKUPS: usize = 1 << 14;

/// A sum of more unknown numbers than this may be any.
const MAX_TERMS: usize = 8;

impl<'p> Analysis<'p> {
    pub(super) fn number(&mut self, id: NodeId) -> Numbers {
        self.value(id).numbers()
    }

    pub(super) fn value(&mut self, id: NodeId) -> Bound {
        if !self.spend(1) {
            return Bound::ANY;
        }
        let node = self.program.node(id);
        let args = &node.args[..];
        match node.op {
            Op::Int(number) => Bound::one(number),
            Op::Bool(holds) => Bound::one(holds.into()),
            Op::Direction(direction) => Bound::one(direction as i32),
            Op::Local(local) => self.local(local),
            Op::Let(local) => {
                let value = self.value(args[0]);
                let identity = self.identity(args[0], &value);
                self.with(local, value, identity, |this| this.value(args[1]))
            }
            Op::If => match self.value(args[0]).known() {
                Some(holds) => self.value(args[if holds != 0 { 1 } else { 2 }]),
                None => self.value(args[1]).or(self.value(args[2])),
            },
            Op::Switch => {
                let cases = self.cases(args).into_iter().map(|case| self.value(case));
                cases.reduce(Bound::or).unwrap_or(Bound::ANY)
            }
            Op::Call(function) => self.call(function, Self::value).unwrap_or(Bound::ANY),
            Op::Fail(_) if node.ty == Type::Int => Bound::Number([].into_iter().collect()),
            // Looking ahead could only narrow a condition, and costs the most.
            Op::Suppose | Op::Do if node.ty == Type::Bool => Bound::ANY,
            Op::Suppose => self.suppose(|this| this.value(args[0])),
            Op::Do => {
                self.forget(args[0]);
                self.value(args[1])
            }
            Op::Listed => Bound::Moves(self.listed(args[0]).into()),
            Op::Filter(_) | Op::Nth if matches!(node.ty, Type::Listing | Type::Move) => {
                self.value(args[0])
            }
            _ if node.ty == Type::Bool => self.condition(node),
            Op::Board(ref geometry, on) => self.table(node, geometry, on),
            _ if node.ty == Type::Int => Bound::Number(self.scalar(node)),
            _ => {
                let sequence = self.sequence(node);
                self.spend(sequence.items().map_or(0, <[_]>::len) / 8);
                match sequence {
                    _ if node.ty != Type::Set || matches!(node.op, Op::Numbers(_)) => sequence,
                    Bound::Exactly(_) => {
                        let members = sequence.numbers().retain(|member| member >= 0);
                        Bound::Exactly(members.each().unwrap_or_default().into())
                    }
                    Bound::Within(Numbers::Among(ref members), most) => {
                        Bound::Within(sequence.numbers(), most.min(members.len()))
                    }
                    _ => sequence,
                }
            }
        }
    }

    /// The cases of a switch that it may take.
    pub(super) fn cases(&mut self, args: &[NodeId]) -> Vec<NodeId> {
        let (index, cases) = (self.number(args[0]), &args[1..]);
        let case = |&index: &i32| cases[(index as usize).min(cases.len() - 1)];
        let mut taken = index
            .each()
            .map_or(cases.to_vec(), |each| each.iter().map(case).collect());
        taken.dedup();
        taken
    }

    fn condition(&mut self, node: &Node) -> Bound {
        let args = &node.args[..];
        match node.op {
            Op::Not => match self.value(args[0]).known() {
                Some(holds) => Bound::one(1 - holds),
                None => Bound::ANY,
            },
            Op::All | Op::Any => {
                let (decisive, mut is_known) = (i32::from(node.op == Op::Any), true);
                for &part in args {
                    match self.value(part).known() {
                        Some(holds) if holds == decisive => return Bound::one(decisive),
                        known => is_known &= known.is_some(),
                    }
                }
                match is_known {
                    true => Bound::one(1 - decisive),
                    false => Bound::ANY,
                }
            }
            Op::Compare(comparison) => {
                let (a, b) = (self.number(args[0]), self.number(args[1]));
                let may = |wanted: bool| match (a.each(), b.each()) {
                    (Some(a), Some(b)) => a
                        .iter()
                        .any(|&a| b.iter().any(|&b| comparison.holds(a, b) == wanted)),
                    _ => true,
                };
                Bound::truth(may(true), may(false))
            }
            Op::Member => match (self.value(args[0]), self.value(args[1]).known()) {
                (Bound::Exactly(items), Some(item)) => Bound::one(items.contains(&item).into()),
                (Bound::Within(items, _), Some(item)) => Bound::truth(items.may_be(item), true),
                _ => Bound::ANY,
            },
            _ => Bound::ANY,
        }
    }

    fn scalar(&mut self, node: &Node) -> Numbers {
        let (args, schema) = (&node.args[..], &*self.program.schema);
        match node.op {
            Op::Arith(op) => {
                let (a, b) = (self.number(args[0]), self.number(args[1]));
                self.combine(&a, &b, op)
            }
            Op::Lookup(ref table) => match self.number(args[0]) {
                Numbers::One(key) => Numbers::One(table.get(key)),
                Numbers::Among(keys) => keys.iter().map(|&key| table.get(key)).collect(),
                Numbers::Any => table
                    .values
                    .iter()
                    .copied()
                    .chain([table.otherwise])
                    .collect(),
            },
            Op::Clamp([least, greatest]) => match self.number(args[0]) {
                Numbers::One(number) if (least..=greatest).contains(&number) => {
                    Numbers::One(number)
                }
                _ => Numbers::range(least, greatest),
            },
            Op::Draw => {
                let limits = self.number(args[0]).limits();
                limits.map_or(Numbers::Any, |(_, most)| Numbers::range(0, most.max(1) - 1))
            }
            Op::Turn(TurnField::Mover) => self.mover.clone(),
            Op::Turn(TurnField::Next | TurnField::Prev) => Numbers::range(0, schema.everybody()),
            Op::Register(first) => match self.number(args[0]).each() {
                Some(offsets) => Numbers::union(
                    (offsets.iter()).map(|&offset| self.pips(first.plus(offset as usize))),
                ),
                None => Numbers::Any,
            },
            Op::Cell(field, on) | Op::CellAt(field, on) => match field {
                Field::What => {
                    let site = self.value(args[0]).known();
                    let place = site.map(|site| schema.layout.layer(on).place(site));
                    match self.piece {
                        Some((holder, what)) if place == Some(holder) => Numbers::One(what),
                        _ => self.kinds.clone(),
                    }
                }
                Field::Who => Numbers::range(0, schema.everybody()),
                Field::Height if !schema.has(Features::STACKING) => Numbers::range(0, 1),
                _ => Numbers::Any,
            },
            Op::Len => match self.value(args[0]) {
                Bound::Exactly(items) => Numbers::One(items.len() as i32),
                sequence => Numbers::range(0, sequence.most().try_into().unwrap_or(i32::MAX)),
            },
            Op::Nth => match (self.value(args[0]), self.number(args[1]).each()) {
                (Bound::Exactly(items), Some(indices)) => {
                    let item = |&index: &i32| items.get(index as usize).copied();
                    let found = indices.iter().filter_map(item).collect();
                    match indices.iter().all(|index| item(index).is_some()) {
                        true => found,
                        false => found.or(self.number(args[2])),
                    }
                }
                (sequence, _) => sequence.numbers().or(self.number(args[2])),
            },
            Op::IndexOf => match (self.value(args[0]), self.number(args[1]).each()) {
                (Bound::Exactly(items), Some(wanted)) => {
                    self.spend(items.len() * wanted.len() / 16);
                    let index = |wanted| items.iter().position(|item| item == wanted);
                    let index = |wanted| index(wanted).map_or(-1, |index| index as i32);
                    wanted.iter().map(index).collect()
                }
                (sequence, _) => Numbers::range(-1, sequence.most().try_into().unwrap_or(i32::MAX)),
            },
            Op::Reduce(op) => match (self.value(args[0]), self.number(args[1])) {
                (Bound::Exactly(items), first) => items.iter().fold(first, |so_far, &item| {
                    self.combine(&so_far, &Numbers::One(item), op)
                }),
                (Bound::Within(items, most @ ..=MAX_TERMS), first) => (0..most)
                    .fold(first, |so_far, _| {
                        self.combine(&so_far, &items, op).or(so_far)
                    }),
                _ => Numbers::Any,
            },
            _ => Numbers::Any,
        }
    }

    fn combine(&mut self, a: &Numbers, b: &Numbers, op: Arith) -> Numbers {
        let combined = a.combine(b, |a, b| op.apply(a, b));
        if let (Some(a), Some(b), Some(_)) = (a.each(), b.each(), combined.each()) {
            self.spend(a.len() * b.len() / 4);
        }
        combined
    }

    /// What a register may hold, which is known only of dice.
    fn pips(&self, register: Register) -> Numbers {
        let schema = &self.program.schema;
        let faces = || {
            let faces = schema.pieces.iter().flat_map(|piece| &piece.faces);
            faces.copied().chain([0]).collect::<Numbers>()
        };
        for dice in &schema.dice {
            if (0..dice.sites.len()).any(|die| dice.values.plus(die) == register) {
                return faces();
            } else if dice.sum == register {
                let add = |sum: Numbers, _| sum.combine(&faces(), i32::checked_add);
                return dice.sites.clone().fold(Numbers::One(0), add);
            }
        }
        Numbers::Any
    }

    fn sequence(&mut self, node: &Node) -> Bound {
        let (args, schema) = (&node.args[..], &*self.program.schema);
        match node.op {
            Op::Numbers(ref numbers) => Bound::Exactly(numbers.clone()),
            Op::Row(ref rows) => {
                let row = |key: i32| {
                    Bound::Exactly(rows.get(key as usize).map_or(&[][..], |row| row).into())
                };
                let keys = match self.number(args[0]) {
                    Numbers::Any => Numbers::range(-1, rows.len() as i32),
                    keys => keys,
                };
                let rows = keys.each().into_iter().flatten().copied().map(row);
                either(rows.collect())
            }
            Op::Players(_) => Bound::subset(Numbers::range(1, schema.players)),
            Op::Plane(plane, on) => {
                let [board, hands] = self.sites[on as usize].clone();
                Bound::subset(if plane == Plane::Holding {
                    hands
                } else {
                    board
                })
            }
            Op::ListOf => {
                let items = args.iter().map(|&arg| Bound::Number(self.number(arg)));
                Bound::join(&items.collect::<Vec<_>>())
            }
            Op::Join => Bound::join(&args.iter().map(|&arg| self.value(arg)).collect::<Vec<_>>()),
            Op::Range => {
                let (first, last) = (self.number(args[0]), self.number(args[1]));
                let Some(((least, _), (_, greatest))) = first.limits().zip(last.limits()) else {
                    return Bound::ANY;
                };
                let widest = Numbers::range(least, greatest);
                match (first, last, widest.each()) {
                    (Numbers::One(_), Numbers::One(_), Some(items)) => Bound::Exactly(items.into()),
                    _ => Bound::subset(widest),
                }
            }
            Op::Convert => self.value(args[0]),
            Op::Intersect | Op::Subtract => {
                let (own, other) = (self.value(args[0]), self.value(args[1]));
                let (others, wanted) = (other.numbers(), node.op == Op::Intersect);
                let keep = |item: i32| others.may_be(item) == wanted;
                match (own, other) {
                    (Bound::Exactly(items), Bound::Exactly(_)) => {
                        Bound::Exactly(items.iter().copied().filter(|&item| keep(item)).collect())
                    }
                    (own, Bound::Within(..)) if !wanted => own.thinned(),
                    (own, _) if wanted && own.items().is_none() => {
                        Bound::Within(others, own.most())
                    }
                    (own, _) => Bound::Within(own.numbers().retain(keep), own.most()),
                }
            }
            Op::Slice => {
                let list = self.value(args[0]);
                let [(first, last), (fewest, most)] = [args[1], args[2]].map(|arg| {
                    let (least, greatest) = self.number(arg).limits().unwrap_or((0, i32::MAX));
                    (least.max(0) as usize, greatest.max(0) as usize)
                });
                let Bound::Exactly(items) = list else {
                    return Bound::Within(list.numbers(), list.most().min(most));
                };
                let reached = items.iter().copied().take(last + most).skip(first);
                match (first, fewest) == (last, most) {
                    true => Bound::Exactly(reached.collect()),
                    false => Bound::Within(reached.collect(), most.min(items.len())),
                }
            }
            Op::Reverse | Op::Distinct | Op::Sort => match self.value(args[0]) {
                Bound::Exactly(items) => {
                    let mut items = items.to_vec();
                    let mut seen = std::collections::HashSet::new();
                    match node.op {
                        Op::Reverse => items.reverse(),
                        Op::Sort => items.sort_unstable(),
                        _ => items.retain(|&item| seen.insert(item)),
                    }
                    Bound::Exactly(items.into())
                }
                list => list,
            },
            Op::Filter(local) | Op::TakeWhile(local) | Op::Map(local) | Op::Image(local) => {
                self.over_items(node, local)
            }
            _ => Bound::ANY,
        }
    }

    fn over_items(&mut self, node: &Node, local: Local) -> Bound {
        let (sequence, body) = (self.value(node.args[0]), node.args[1]);
        let is_exact = matches!(sequence, Bound::Exactly(_));
        let mut given = |item: Bound| {
            let identity = item.known().unwrap_or(0) as u64;
            self.with(local, item, identity, |this| this.value(body))
        };
        let mut parts = Vec::new();
        match (sequence.items(), &node.op) {
            (None, Op::Filter(_) | Op::TakeWhile(_)) => return sequence,
            (None, _) => return Bound::Within(given(Bound::ANY).numbers(), usize::MAX),
            (Some(items), Op::Map(_)) => parts.extend(
                (items.iter()).map(|&item| Bound::Number(given(Bound::one(item)).numbers())),
            ),
            (Some(items), Op::Image(_)) => {
                parts.extend(items.iter().map(|&item| given(Bound::one(item))))
            }
            (Some(items), op) => {
                let mut is_certain = is_exact;
                let mut kept = Vec::new();
                for &item in items {
                    match given(Bound::one(item)).known() {
                        Some(0) if is_exact && matches!(op, Op::TakeWhile(_)) => break,
                        Some(0) => continue,
                        holds => is_certain &= holds.is_some(),
                    }
                    kept.push(item);
                }
                let most = if is_exact {
                    kept.len()
                } else {
                    sequence.most()
                };
                return match is_certain {
                    true => Bound::Exactly(kept.into()),
                    false => Bound::Within(kept.into_iter().collect(), most),
                };
            }
        }
        let (joined, longest) = (Bound::join(&parts), parts.iter().map(Bound::most).max());
        match is_exact {
            true => joined,
            false => Bound::Within(
                joined.numbers(),
                sequence.most().saturating_mul(longest.unwrap_or(0)),
            ),
        }
    }

    /// A table of the board, for every way that its arguments may be.
    fn table(&mut self, node: &Node, geometry: &Geometry, on: gdc_board::SiteType) -> Bound {
        let ways = || Numbers::range(0, Absolute::VALUES.len() as i32 - 1);
        let mut keys = vec![Vec::new()];
        for (index, &arg) in node.args.iter().enumerate() {
            let choices = match (self.number(arg), geometry) {
                (known @ Numbers::One(_), _) => known,
                (_, Geometry::WaysBetween) => return Bound::subset(ways()),
                (_, Geometry::HeadingBetween { .. }) => return Bound::Within(ways(), 1),
                (_, Geometry::Footprint | Geometry::Distances(_) | Geometry::Bearing) => {
                    return Bound::ANY;
                }
                (Numbers::Any, _) if index == 0 => self.sites[on as usize][0].clone(),
                // No site has more rays, nor a piece more rotations, than there are directions.
                (Numbers::Any, _) => ways(),
                (some, _) => some,
            };
            let choices = choices.each().unwrap_or_default();
            if keys.len() * choices.len() > MAX_LOOKUPS {
                return Bound::ANY;
            }
            let longer = |key: &Vec<i32>, &choice: &i32| [key, &[choice][..]].concat();
            let longer = |key| choices.iter().map(move |choice| longer(key, choice));
            keys = keys.iter().flat_map(longer).collect();
        }
        self.spend(4 * keys.len());
        let entry = |key: &Vec<i32>| {
            let mut found = Vec::new();
            board(&self.program.schema, on, geometry, key, &mut found);
            match node.ty {
                Type::Int => Bound::one(found.first().copied().unwrap_or(0)),
                _ => Bound::Exactly(found.into()),
            }
        };
        let entries: Vec<Bound> = keys.iter().map(entry).collect();
        match node.ty {
            Type::Int => Bound::Number(Numbers::union(entries.iter().map(Bound::numbers))),
            _ => either(entries),
        }
    }
}

/// One of some sequences that are each known in full.
fn either(mut sequences: Vec<Bound>) -> Bound {
    if sequences
        .windows(2)
        .all(|pair| pair[0].items() == pair[1].items())
    {
        return sequences.pop().unwrap_or(Bound::Exactly([].into()));
    }
    let items = sequences.iter().flat_map(Bound::items).flatten().copied();
    let most = sequences.iter().map(Bound::most).max().unwrap_or(0);
    Bound::Within(items.collect(), most)
}
