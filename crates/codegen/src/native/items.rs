//! The items of a sequence where they lie, and loops over them.

use cranelift_codegen::ir::Block;
use gdc_ir::{Local, Op, Parts, Type};
use gdc_runtime::MAX_ITEMS;
use gdc_runtime::state::State;
use smallvec::smallvec;

use super::assembler::Values;
use super::control::{Binding, Goal, Translator};
use super::memory::{Memory, Region, in_state};
use super::value::{Value, Var};
use crate::graph::Id;
use crate::machine::LONG_LIST;

#[derive(Clone)]
pub(super) enum Items<'t> {
    /// Numbers that stay where they are, and how many.
    Table(Memory<'t>, Value<'t>),
    /// A start and a length in the stack of numbers.
    Stack(Value<'t>, Value<'t>),
    /// The first, the length and the step. Moves and actions are ranges of their indices.
    Range(Value<'t>, Value<'t>, i32),
    Bits(Values<'t>),
}

/// The length that the stack of numbers had before some items were put there, if any were.
pub(super) type Mark<'t> = Option<Value<'t>>;

/// Where the body of a loop may leave for.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub(super) next: Block,
    pub(super) done: Block,
}

impl<'t> Items<'t> {
    pub(super) fn length(&self) -> Value<'t> {
        match self {
            Self::Table(_, length) | Self::Stack(_, length) | Self::Range(_, length, _) => *length,
            Self::Bits(words) => words[1..]
                .iter()
                .fold(words[0].count_bits(), |count, word| {
                    count + word.count_bits()
                }),
        }
    }

    /// The index must be that of an item.
    pub(super) fn item(&self, index: Value<'t>) -> Value<'t> {
        match *self {
            Self::Table(first, _) => first.index(index, 4).int(),
            Self::Stack(start, _) => index.asm.numbers().item(start + index).int(),
            Self::Range(first, _, step) => first + index * step,
            Self::Bits(ref words) => super::sets::select(words, index),
        }
    }

    /// Some of a list.
    fn part(&self, first: Value<'t>, length: Value<'t>) -> Self {
        match *self {
            Self::Table(start, _) => Self::Table(start.index(first, 4), length),
            Self::Stack(start, _) => Self::Stack(start + first, length),
            Self::Range(start, _, step) => Self::Range(start + first * step, length, step),
            Self::Bits(_) => unreachable!("a list is not bits"),
        }
    }

    /// A loop. The body goes on to the next item when it ends.
    pub(super) fn walk(&self, body: &dyn Fn(Value<'t>, Exits)) {
        let asm = match self {
            Self::Bits(words) => words[0].asm,
            _ => self.length().asm,
        };
        let exits = Exits {
            next: asm.block(),
            done: asm.block(),
        };
        let turn = |item| {
            body(item, exits);
            asm.jump(exits.next);
            asm.enter(exits.next);
        };
        match *self {
            Self::Bits(ref words) if words.len() <= 2 => {
                let vars: Vec<Var> = words.iter().copied().map(Var::new).collect();
                let any = || {
                    vars[1..]
                        .iter()
                        .fold(vars[0].get(), |any, word| any | word.get())
                };
                asm.require(any(), exits.done);
                asm.repeat(exits.done, |blocks| {
                    let low = vars[0].get();
                    vars[0].set(low & (low - 1));
                    turn(vars.get(1).map_or_else(
                        || low.lowest_bit(),
                        |&var| {
                            let high = var.get();
                            var.set(low.pick(high, high & (high - 1)));
                            low.pick(low.lowest_bit(), high.lowest_bit() + 64)
                        },
                    ));
                    asm.branch(any(), blocks);
                });
            }
            Self::Bits(ref words) => {
                let room = asm.room(8 * words.len());
                let word = Var::new(words[0]);
                let index = Var::new(asm.int(0));
                words
                    .iter()
                    .enumerate()
                    .for_each(|(index, &word)| room.at(8 * index).set(word));
                asm.repeat(exits.done, |[again, done]| {
                    let (bits, spent) = (word.get(), asm.block());
                    asm.require(bits, spent);
                    word.set(bits & (bits - 1));
                    turn(bits.lowest_bit() + index.get() * 64);
                    asm.jump(again);
                    asm.enter(spent);
                    index.set(index.get() + 1);
                    asm.require(index.get().below(words.len()), done);
                    word.set(room.index(index.get(), 8).word());
                    asm.jump(again);
                });
            }
            _ => {
                let (length, index) = (self.length(), Var::new(asm.int(0)));
                asm.require(length, exits.done);
                asm.repeat(exits.done, |blocks| {
                    let at = index.get();
                    turn(self.item(at));
                    index.set(at + 1);
                    asm.branch((at + 1).below(length), blocks);
                });
            }
        }
    }
}

impl<'t> Translator<'t> {
    /// They last while `user` is evaluated.
    pub(super) fn items(&self, id: Id, user: Id) -> (Items<'t>, Mark<'t>) {
        let (asm, graph, node) = (self.asm, self.graph, self.graph.node(id));
        let args = &node.args[..];
        let items = match node.op {
            Op::Local(local) if let Some(items) = self.items_of_local(local) => items,
            _ if matches!(node.ty, Type::Listing | Type::Actions) => {
                let span = self.translate(id, Goal::Span);
                Items::Range(span[0], span[1], 1)
            }
            Op::Numbers(ref numbers) => Items::Table(
                asm.address(numbers.as_ptr()).memory(Region::Fixed),
                asm.int(numbers.len() as i32),
            ),
            Op::Row(ref rows) if node.ty == Type::List || self.width(id).is_none() => {
                self.row(rows, args[0])
            }
            _ if let Some(width) = self.width(id) => Items::Bits(self.words(id, width)),
            Op::Stored(list) if !graph.footprint(user).disturbs.contains(Parts::LISTS) => {
                self.stored(list)
            }
            Op::ListOf if args.len() == 1 => Items::Range(self.int(args[0]), asm.int(1), 1),
            Op::Range => self.range(id),
            Op::Reverse if *graph.op(args[0]) == Op::Range => {
                let range = self.range(args[0]);
                Items::Range(range.item(range.length() - 1), range.length(), -1)
            }
            Op::Slice => {
                let (list, mark) = self.list(args[0], user);
                let [first, count] = [1, 2].map(|index| self.int(args[index]));
                let first = first.max(0).min(list.length());
                return (
                    list.part(first, count.max(0).min(list.length() - first)),
                    mark,
                );
            }
            Op::TakeWhile(item) if let Some(run) = self.run_within(id, item) => run,
            Op::TakeWhile(_) => {
                let ((list, mark), taken) = (self.list(args[0], user), Var::new(asm.int(0)));
                self.each_of(id, &list, Goal::Effect, &|item, exits, _| {
                    self.require(|goal| self.with_int(id, item, goal), exits.done);
                    taken.set(taken.get() + 1);
                });
                return (list.part(asm.int(0), taken.get()), mark);
            }
            Op::Let(local)
                if !local.is_ambient()
                    && !graph.footprint(args[1]).assigns(local)
                    && !graph.releases(id) =>
            {
                let (binding, outer) = if matches!(local.ty, Type::Int | Type::Bool | Type::Move) {
                    (Binding::Int(self.int(args[0])), None)
                } else {
                    let (items, mark) = self.items(args[0], user);
                    (Binding::Items(items), mark)
                };
                let (items, inner) = self.within(local, binding, || self.items(args[1], user));
                return (items, outer.or(inner));
            }
            Op::If | Op::Switch if self.is_view(id) => {
                let view = self.translate(id, Goal::View);
                Items::Table(view[0].memory(Region::Fixed), view[1])
            }
            _ => return self.stacked(id),
        };
        (items, None)
    }

    /// The first sites of a straight ray that are in a set, found without a loop.
    fn run_within(&self, id: Id, item: Local) -> Option<Items<'t>> {
        let (graph, [ray, test]) = (self.graph, [0, 1].map(|index| self.graph.arg(id, index)));
        let (Op::Row(rows), Op::Member, &[set, site]) =
            (graph.op(ray), graph.op(test), &graph.node(test).args[..])
        else {
            return None;
        };
        let is_plain =
            *graph.op(site) == Op::Local(item) && !graph.reads(set, item) && graph.is_idle(id);
        (is_plain
            && graph.is_straight(ray)
            && !graph.facts(id).nests
            && !graph.facts(test).loops
            && graph.toll(id) == 0)
            .then_some(())?;
        let entry = |row: &[i32]| [super::sets::words_of(row, 1)[0], u64::from(row.is_sorted())];
        let entries = || rows.iter().map(|row| entry(row)).chain([[0; 2]]).collect();
        let key = self.key(graph.arg(ray, 0), rows.len());
        let entry = self
            .table(rows.as_ptr(), usize::MAX, entries)
            .index(key, 16);
        let stops = entry.word().without(self.words(set, 1)[0]);
        let below_lowest = (stops - 1).without(stops);
        let up_to_highest = stops.pick(self.asm.word(!0) >> stops.leading_zeros(), 0);
        let open = entry.at(8).word().pick(below_lowest, up_to_highest ^ !0u64);
        let length = (entry.word() & open).count_bits();
        Some(
            self.row(rows, graph.arg(ray, 0))
                .part(self.asm.int(0), length),
        )
    }

    /// The same, but never as bits.
    fn list(&self, id: Id, user: Id) -> (Items<'t>, Mark<'t>) {
        if self.graph.ty(id) == Type::Set {
            self.stacked(id)
        } else {
            self.items(id, user)
        }
    }

    pub(super) fn stacked(&self, id: Id) -> (Items<'t>, Mark<'t>) {
        let start = self.appended(id);
        (
            Items::Stack(start, self.asm.numbers().length() - start),
            Some(start),
        )
    }

    /// `None` for one of the machine's variables.
    pub(super) fn items_of_local(&self, local: Local) -> Option<Items<'t>> {
        Some(match self.binding(local) {
            Binding::Items(items) => items,
            Binding::Vars(words) => Items::Bits(words.iter().map(|word| word.get()).collect()),
            Binding::Frame => {
                let span = self.slot(local.index).word();
                let (start, length) = (span.int(), (span >> 32).int() - span.int());
                if local.ty.item() == Some(Type::Int) {
                    Items::Stack(start, length)
                } else {
                    Items::Range(start, length, 1)
                }
            }
            Binding::Int(_) | Binding::Variable(_) => return None,
        })
    }

    pub(super) fn row(&self, rows: &[Box<[i32]>], key: Id) -> Items<'t> {
        let entry = |row: &[i32]| [row.as_ptr().expose_provenance(), row.len()];
        let entries = self.table(rows.as_ptr(), 0, || {
            rows.iter()
                .map(|row| entry(row))
                .chain([entry(&[])])
                .collect()
        });
        let entry = entries.index(self.key(key, rows.len()), 16);
        Items::Table(entry.word().memory(Region::Fixed), entry.at(8).int())
    }

    pub(super) fn stored(&self, list: gdc_ir::schema::List) -> Items<'t> {
        static EMPTY: Vec<i32> = Vec::new();
        let lists = self
            .asm
            .field(Region::Other, in_state(State::OFFSETS.lists));
        let index = usize::from(list.0);
        let own = lists
            .items(Region::Other)
            .at(index * size_of::<Vec<i32>>())
            .address();
        let vector = lists
            .length()
            .greater(index)
            .pick(own, self.asm.address(&EMPTY))
            .memory(Region::Other);
        Items::Table(vector.items(Region::Other), vector.length())
    }

    fn range(&self, id: Id) -> Items<'t> {
        let [first, last] = [0, 1].map(|index| self.int(self.graph.arg(id, index)));
        let origin = self.origin(id);
        let length = Var::new(last.less(first).pick(self.asm.int(0), last - first + 1));
        if self.graph.most(id) as usize > MAX_ITEMS {
            self.asm.rarely(
                last.greater(first) & (last - first).below(MAX_ITEMS).equals(0),
                || {
                    let checked = move |m: &mut crate::Machine, [first, last]: [i32; 2]| {
                        m.length_of_range(first, last, origin) as i32
                    };
                    length.set(self.asm.rust([first, last], checked));
                },
            );
        }
        Items::Range(first, length.get(), 1)
    }

    fn is_view(&self, id: Id) -> bool {
        let node = self.graph.node(id);
        match node.op {
            Op::Numbers(_) | Op::Row(_) => node.ty == Type::List,
            Op::Slice | Op::TakeWhile(_) => self.is_view(node.args[0]),
            Op::If | Op::Switch => node.args[1..].iter().all(|&case| self.is_view(case)),
            _ => false,
        }
    }

    pub(super) fn view(&self, id: Id) -> Values<'t> {
        let (Items::Table(first, length), _) = self.items(id, id) else {
            unreachable!("it is a view")
        };
        smallvec![first.address(), length]
    }

    /// Takes some items off the stack of numbers after `body`. What that appends stays.
    pub(super) fn releasing(
        &self,
        mark: Mark<'t>,
        goal: Goal<'t>,
        body: impl FnOnce(Goal<'t>) -> Values<'t>,
    ) -> Values<'t> {
        let (Some(mark), numbers) = (mark, self.asm.numbers()) else {
            return body(goal);
        };
        let top = numbers.length();
        self.finally(goal, body, || match goal {
            Goal::Append => {
                _ = self.asm.rust([mark, top], |m, [mark, top]| {
                    drop(m.numbers.drain(mark as usize..top as usize))
                })
            }
            _ => numbers.cut(mark),
        })
    }

    /// A loop over the items of a node, which is no loop of the program's own.
    pub(super) fn walk(&self, id: Id, items: &Items<'t>, body: &dyn Fn(Value<'t>, Exits)) {
        let (asm, origin, done) = (self.asm, self.origin(id), self.asm.block());
        if self.graph.most(id) > 1024 && !matches!(items, Items::Bits(_)) {
            let pay = || {
                asm.rust([items.length()], move |m, [length]| {
                    m.spend_on_list(length as usize, origin)
                })
            };
            asm.rarely(items.length().greater(LONG_LIST), || {
                asm.require(pay(), done)
            });
        }
        items.walk(body);
        asm.jump(done);
        asm.enter(done);
    }

    /// The loop of a binder over some items. For a branch, the body leaves for the first block if it holds.
    fn each_of(
        &self,
        id: Id,
        items: &Items<'t>,
        goal: Goal<'t>,
        body: &dyn Fn(Value<'t>, Exits, Goal<'t>),
    ) {
        self.keeping(id, goal, |goal| {
            items.walk(&|item, exits| {
                self.spend(self.graph.toll(id), self.origin(id), exits.done);
                body(item, exits, goal);
            });
            self.exhausted(goal)
        });
    }

    fn exhausted(&self, goal: Goal<'t>) -> Values<'t> {
        if let Goal::Branch([_, no]) = goal {
            self.asm.jump(no);
        }
        Values::new()
    }

    /// The same, over its own first argument. The goal tells whether the body appends, or else branches.
    pub(super) fn each(&self, id: Id, goal: Goal<'t>, body: &dyn Fn(Value<'t>, Exits, Goal<'t>)) {
        let (asm, graph, source) = (self.asm, self.graph, self.graph.arg(id, 0));
        match *graph.op(source) {
            Op::Listed if graph.most(source) <= 1 => {
                let (index, found) = self.one_move(graph.arg(source, 0));
                let (next, done) = (asm.block(), asm.block());
                self.keeping(id, goal, |goal| {
                    asm.require(found, done);
                    self.spend(graph.toll(id), self.origin(id), done);
                    body(index, Exits { next, done }, goal);
                    asm.jump(next);
                    asm.enter(next);
                    asm.jump(done);
                    asm.enter(done);
                    self.exhausted(goal)
                });
            }
            // Each item is tested as it is reached, if nothing could tell.
            Op::TakeWhile(local)
                if graph.toll(source) == 0
                    && !local.is_ambient()
                    && graph.is_steady_in(source, graph.arg(id, 1))
                    && graph.op(id).binds().is_some_and(|own| !own.is_ambient()) =>
            {
                let (items, mark) = self.list(graph.arg(source, 0), id);
                self.releasing(mark, goal, |goal| {
                    items.walk(&|item, exits| {
                        self.require(|goal| self.with_int(source, item, goal), exits.done);
                        self.spend(graph.toll(id), self.origin(id), exits.done);
                        body(item, exits, goal);
                    });
                    self.exhausted(goal)
                });
            }
            _ => {
                let (items, mark) = self.items(source, id);
                self.releasing(mark, goal, |goal| {
                    self.each_of(id, &items, goal, body);
                    Values::new()
                });
            }
        }
    }
}
