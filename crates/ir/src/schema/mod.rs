//! What a position of a game holds, and all that is fixed before any rule runs.

mod bit_ops;
mod layout;
mod players;
mod setting;
mod site_set;
mod storage;

pub use bit_ops::{accelerated, bit_count, bits, count_bits, nth_bit};
pub use layout::{Layer, Layout, MAX_PLACES, Place, below};
pub use players::Players;
pub use setting::{
    Card, Clue, Container, ContainerKind, Dice, Features, Home, MAX_PLAYERS, Piece, Setting, Teams,
    Tile, TilePath,
};
pub use site_set::{Members, SiteSet};
pub use storage::{Dimensions, List, Register, Scope, TALLIES, Tally};
