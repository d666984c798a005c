//! Marks rules so that `gdc check --play` can tell which of them ever come into play.
//!
//! A probe is a fault that its rule raises while the probe's register is set. Unlike a write to the position, a fault is
//! not taken back with the look-ahead that it happens in, and every back end must raise it.

use gdc_source::Span;

use super::Product;
use super::prelude::*;

/// Whether the rules of a game get probes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Probing {
    #[default]
    Off,
    On,
}

/// Tells that a decision has given a move, or that an end rule has held.
pub(crate) struct Probe {
    pub(crate) span: Span,
    pub(crate) is_end: bool,
    /// It starts at 0, and the probe fires only while it is not.
    pub(crate) armed: Register,
    /// That of its fault.
    pub(crate) message: String,
}

impl Lowerer {
    /// What the ludeme being lowered gave, with a probe if it is a decision and the game is probed.
    pub(crate) fn probe_decision(&mut self, product: Product) -> Product {
        match product {
            Product::Moves(moves)
                if self.game.probing == Probing::On
                    && self.head().split(' ').next() == Some("move") =>
            {
                let (is_armed, fire) = self.add_probe(false);
                fire.only_if(is_armed & moves.any_move().supposed())
                    .before(*moves)
                    .into()
            }
            other => other,
        }
    }

    /// The condition of the end rule being lowered, with a probe if the game is probed.
    pub(super) fn probe_end(&mut self, test: Cond) -> Cond {
        if self.game.probing == Probing::Off {
            return test;
        }
        let (is_armed, fire) = self.add_probe(true);
        test & fire.only_if(is_armed).before(Bool::from(true))
    }

    fn add_probe(&mut self, is_end: bool) -> (Bool, Effect) {
        let (armed, span) = (self.setting_mut().add_registers(1, 0), self.span());
        let message = format!("probe {} has fired", self.game.probes.len());
        let fire = Effect::fail(&message, []);
        self.game.probes.push(Probe {
            span,
            is_end,
            armed,
            message,
        });
        (register(armed).is_not(0), fire)
    }
}
