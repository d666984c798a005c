//! The nodes that give a value of any type.

use gdc_ir::{Local, Op, Type};
use smallvec::SmallVec;

use super::operands::Operand;
use super::{Compiler, code};
use crate::graph::Id;

impl Compiler<'_> {
    /// `None` for any other node.
    pub(super) fn control<T: Operand>(&mut self, id: Id) -> Option<T> {
        let node = self.graph.node(id);
        let args = &node.args[..];
        Some(T::coded(match node.op {
            Op::Let(local) => {
                return Some(self.bind(
                    local,
                    args[0],
                    args[1],
                    matches!(node.ty, Type::List | Type::Set),
                ));
            }
            Op::If => {
                let test = self.test(args[0]);
                let yes = T::compile(self, args[1]);
                let no = T::compile(self, args[2]);
                code(move |m| if test.holds(m) { yes.get(m) } else { no.get(m) })
            }
            Op::Switch => {
                let index = self.int(args[0]);
                let cases: Box<[T]> = args[1..]
                    .iter()
                    .map(|&case| T::compile(self, case))
                    .collect();
                code(move |m| cases[(index.get(m) as usize).min(cases.len() - 1)].get(m))
            }
            Op::Do => {
                let (effect, value) = (self.body(args[0]), T::compile(self, args[1]));
                code(move |m| {
                    effect.run(m);
                    value.get(m)
                })
            }
            Op::Suppose | Op::Attempt => {
                let is_attempt = node.op == Op::Attempt;
                let body = T::compile(self, args[0]);
                let set = self
                    .graph
                    .footprint(args[0])
                    .sets
                    .indices()
                    .take_while(|&index| index < Local::AMBIENT);
                let set: Box<[u8]> = set.map(|index| index as u8).collect();
                code(move |m| {
                    let mut outer = SmallVec::<[u64; 4]>::new();
                    set.iter()
                        .for_each(|&slot| outer.push(m.frame[usize::from(slot)]));
                    let checkpoint = m.state.checkpoint();
                    let is_tracing = std::mem::take(&mut m.is_tracing);
                    let ends = m.ends;
                    let value = body.get(m);
                    m.is_tracing = is_tracing;
                    if is_attempt && value != T::NONE {
                        m.state.commit();
                        return value;
                    }
                    m.state.rollback(&checkpoint);
                    m.ends = ends;
                    set.iter()
                        .zip(&outer)
                        .for_each(|(&slot, &word)| m.frame[usize::from(slot)] = word);
                    value
                })
            }
            Op::Fail(ref message) => {
                let message = message.clone();
                let numbers = self.scalars(args);
                let origin = self.origin(id);
                code(move |m| {
                    let fill = |text: String, number: &super::Int| {
                        text.replacen("{}", &number.get(m).to_string(), 1)
                    };
                    let message = numbers.iter().fold(message.to_string(), fill);
                    m.fail(origin, message);
                    T::NONE
                })
            }
            _ => return None,
        }))
    }
}
