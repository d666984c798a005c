//! Checking that a program is well formed, which the evaluator takes for granted.

use crate::{Footprints, NodeId, Op, Program, Type};

impl Program {
    /// Says what is wrong with the first node that breaks a rule of the IR. That is a bug in gdc, not in a game.
    pub fn verify(&self) -> Result<(), String> {
        for (id, node) in (0..).map(NodeId).zip(&self.nodes) {
            let wrong = |what: String| Err(format!("node {}, {:?}, {what}", id.0, node.op));
            if node.args.iter().any(|&arg| arg >= id) {
                return wrong("comes before one of its arguments".to_owned());
            }
            let given: Vec<Type> = node.args.iter().map(|&arg| self.node(arg).ty).collect();
            let wanted = node.op.signature(node.ty, &given);
            if (&given[..], node.ty) != (&wanted.args[..], wanted.result) {
                return wrong(format!(
                    "is {given:?} -> {:?}, not {:?} -> {:?}",
                    node.ty, wanted.args, wanted.result
                ));
            }
            let (function, ty) = match node.op {
                Op::Call(function) => (function, node.ty),
                Op::Then(function) | Op::Follow(function) => (function, Type::Effect),
                _ => continue,
            };
            if self
                .functions
                .get(function.0 as usize)
                .is_none_or(|function| self.node(function.body).ty != ty)
            {
                return wrong(format!("needs a function that gives {ty:?}"));
            }
        }
        if [self.start, self.moves, self.draw, self.play].map(|id| self.node(id).ty)
            != [Type::Effect, Type::Moves, Type::Moves, Type::Effect]
        {
            return Err("an entry point has the wrong type".to_owned());
        }
        let footprints = Footprints::of(self);
        for (name, body) in self.roots() {
            if let Some(local) = footprints[body]
                .free
                .lexical()
                .iter()
                .chain(footprints[body].sets.lexical())
                .next()
            {
                return Err(format!(
                    "`{name}` uses local {local}, which nothing in it binds"
                ));
            }
        }
        Ok(())
    }
}
