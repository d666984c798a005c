//! The ops that read the position, the board or chance.

use gdc_ir::{Node, Op};

use super::{Evaluator, Tracer};
use crate::Value;
use crate::fault::Outcome;
use crate::kernels::{self, Context};
use crate::primitives::{board, is_hidden, plane, players, read, turn_field};

impl<'p, T: Tracer> Evaluator<'p, T> {
    pub(super) fn of_position(&mut self, node: &'p Node) -> Outcome {
        let mut args = smallvec::SmallVec::<[Value; 4]>::new();
        for &arg in &node.args {
            args.push(self.eval(arg)?);
        }
        let schema = &*self.program.schema;
        let state = &self.state;
        let int = |index: usize| args[index].int();
        Ok(match &node.op {
            Op::Draw => Value::Int(self.chance.choose(int(0).max(0) as usize) as i32),
            Op::Uniform => Value::Int(self.chance.uniform(int(0).max(0) as usize) as i32),
            Op::DrawWeighted => {
                let weights: Vec<f64> = args[0]
                    .numbers()
                    .iter()
                    .map(|&bits| f32::from_bits(bits as u32).into())
                    .collect();
                Value::Int(
                    self.chance
                        .choose_weighted(&weights)
                        .map_or(-1, |drawn| drawn as i32),
                )
            }
            Op::Roll => {
                Value::Int(self.chance.roll(int(0) as usize, int(1).max(0) as usize) as i32)
            }
            &Op::Turn(field) => Value::Int(turn_field(&state.turn, field, schema.players)),
            &Op::Players(standing) => Value::list(players(&mut self.state.turn, standing).iter()),
            Op::Register(register) => Value::Int(state.register(register.plus(int(0) as usize))),
            &Op::Tally(tally) => Value::Int(state.tally(tally, int(0))),
            &Op::Stored(list) => Value::Numbers(state.list(list).into()),
            &Op::Cell(field, on) => {
                let place = schema.layout.layer(on).place(int(0));
                Value::Int(read(state.top(place), field, state.height(place)))
            }
            &Op::CellAt(field, on) => {
                let place = schema.layout.layer(on).place(int(0));
                Value::Int(read(
                    state.at_level(place, int(1)),
                    field,
                    state.height(place),
                ))
            }
            &Op::Hidden(aspect, on) => Value::Bool(is_hidden(
                schema,
                state,
                schema.layout.layer(on).place(int(0)),
                int(1),
                int(2),
                aspect,
            )),
            &Op::Plane(which, on) => {
                let mut found = Vec::new();
                plane(
                    schema,
                    state,
                    schema.layout.layer(on),
                    which,
                    int(0),
                    &mut found,
                );
                Value::list(found)
            }
            Op::Board(geometry, on) => {
                let numbers: smallvec::SmallVec<[i32; 3]> =
                    args.iter().map(Value::scalar).collect();
                let mut found = Vec::new();
                board(schema, *on, geometry, &numbers, &mut found);
                if node.ty == gdc_ir::Type::Int {
                    Value::Int(found.first().copied().unwrap_or(0))
                } else {
                    Value::list(found)
                }
            }
            Op::Kernel(kernel) => {
                let mut context = Context {
                    schema,
                    state: &mut self.state,
                    standing: self.standing.as_ref(),
                    steps: 0,
                };
                let value = kernels::run(&mut context, kernel, &args);
                let steps = context.steps;
                self.spend(steps).map(|()| value)?
            }
            op => unreachable!("{op:?} does not read the position"),
        })
    }
}
