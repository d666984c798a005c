//! What a ludeme's body can give.

use gdc_ir::schema::{Card, Clue, TilePath};
use gdc_ir::terms::{Int, Moves};

use super::board::{Dim, Drawing, PuzzleValues, Size};
use super::directions::Headings;
use super::floats::{Float, Measure};
use super::game::{Equipment, Flips, Games, Item, Pair, Root, Seat, Seats, Subgame};
use super::kinds::{Array, Cond, Range, Region};
use super::moves::{Apply, Between, Consequence, Origin, Pieces, Target};
use super::roles::PlayerNumber;
use super::rules::{
    End, EndRule, Exit, FinalScore, Meta, MetaRule, Mode, Payoff, Play, RuleBook, Stage, Start,
    StartRule, Stock, Verdict,
};
use super::topology::Stride;
use crate::board::{BoardSpec, Polygon, TrackPlan};

macro_rules! products {
    ($($kind:ident),* $(,)?) => {
        /// A value of any type that is declared with `kind!`. Each is boxed, which keeps the frames of deep rules small.
        pub(crate) enum Product {
            $($kind(Box<$kind>)),*
        }

        $(
            impl From<$kind> for Product {
                fn from(value: $kind) -> Self {
                    Self::$kind(Box::new(value))
                }
            }

            impl TryFrom<Product> for $kind {
                type Error = ();

                fn try_from(product: Product) -> Result<Self, ()> {
                    if let Product::$kind(value) = product { Ok(*value) } else { Err(()) }
                }
            }
        )*
    };
}

products! {
    // The game and its equipment.
    Root, Seats, Seat, Games, Subgame, Equipment, Item, Flips, TilePath, Card, Pair, Clue,
    // Boards.
    BoardSpec, Drawing, Polygon, TrackPlan, PuzzleValues, Dim, Size, Measure,
    // The course of play.
    RuleBook, Mode, Meta, MetaRule, Start, StartRule, Stock, Play, Stage, Exit, End, EndRule, Verdict, FinalScore, Payoff,
    // Moves and their clauses.
    Moves, Origin, Target, Between, Apply, Pieces, Consequence, Stride,
    // Expressions.
    Int, Float, Cond, Region, Array, Range, Headings, PlayerNumber,
}
