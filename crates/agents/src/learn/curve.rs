//! How good a model was after each round.

use serde::{Deserialize, Serialize};

use super::Plan;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Point {
    /// Learnt from so far.
    pub games: u64,
    /// From 0 to 1, by [`Plan::measure`].
    pub value: f32,
    /// At 95%.
    pub interval: [f32; 2],
}

impl Plan {
    /// What the learning curve shows.
    pub fn measure(&self) -> String {
        if self.method.is_supervised() {
            "cross-validated accuracy".to_owned()
        } else {
            format!(
                "score against plain minimax, both at depth {}",
                self.practice_depth
            )
        }
    }
}
