//! Marks rules so that `gdc check --play` can tell which of them ever come into play.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Lowerer, Pass};
use crate::check::Node;
use crate::ir::{Cond, EndRule, Moves, Probe, Reads};

impl Lowerer {
    /// If the pass calls for it, has a lowered decision note when it gives a move, and an end rule when it holds.
    pub(crate) fn probe(&mut self, node: &Node, lowered: &mut dyn Any) {
        if self.game.pass != Pass::Probed {
            return;
        }
        let fired = Arc::new(AtomicBool::new(false));
        let probe = Probe { span: node.span, is_end: lowered.is::<EndRule>(), fired: Arc::clone(&fired) };
        let note = move |fires: bool| {
            if fires {
                fired.store(true, Ordering::Relaxed);
            }
            fires
        };
        if let Some(EndRule::When { test, .. } | EndRule::ForEach { test, .. }) = lowered.downcast_mut() {
            let inner = test.clone();
            *test = Cond::new(inner.reads() | Reads::IMPURE, move |m| note(inner.eval(m)));
        } else if let Some(moves) =
            lowered.downcast_mut::<Moves>().filter(|_| node.head.split(' ').next() == Some("move"))
        {
            let inner = moves.clone();
            *moves = Moves::new(inner.reads(), move |m| {
                let before = m.moves.len();
                inner.generate(m);
                note(m.moves.len() > before);
            });
        } else {
            return;
        }
        self.game.rules.probes.push(probe);
    }
}
