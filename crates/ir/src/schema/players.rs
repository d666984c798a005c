//! Sets of players.

/// A set of players, in which player `p` is bit `p`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Players(pub u32);

impl Players {
    /// Players 1 to `count`.
    pub fn first(count: i32) -> Self {
        Self((1 << (count + 1)) - 2)
    }

    /// One player, or nobody if the number is no player's.
    #[inline]
    pub fn only(player: i32) -> Self {
        Self(1u32.checked_shl(player as u32).unwrap_or(0))
    }

    #[inline]
    pub fn contains(self, player: i32) -> bool {
        self.0 & Self::only(player).0 != 0
    }

    #[inline]
    pub fn set(&mut self, player: i32, member: bool) {
        let bit = Self::only(player).0;
        self.0 = if member { self.0 | bit } else { self.0 & !bit };
    }

    #[inline]
    pub fn len(self) -> i32 {
        super::bit_count(self.0.into()) as i32
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = i32> + Clone {
        super::bits(self.0.into())
    }

    /// The first member after `player`, going round the table.
    #[inline]
    pub fn after(self, player: i32) -> i32 {
        let later = self.0 & (u32::MAX << 1 << (player & 31));
        (if later != 0 { later } else { self.0 }).trailing_zeros() as i32 & 31
    }
}

impl FromIterator<i32> for Players {
    fn from_iter<I: IntoIterator<Item = i32>>(players: I) -> Self {
        Self(
            players
                .into_iter()
                .fold(0, |bits, player| bits | Self::only(player).0),
        )
    }
}
