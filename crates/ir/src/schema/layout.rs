//! Where the contents of each site are kept.
//!
//! Rules name a site by a number and a type. The state keeps one array of *places*: first the sites of the type played
//! on, then the hands (so that for these, place and site are the same number), then any other types that the game uses.

use gdc_board::SiteType;

/// An index into the state's array of site contents.
pub type Place = u16;

/// The most places that a game may have, so that a site's number always fits an `i16`.
pub const MAX_PLACES: usize = 32_000;

/// Turns the numbers of one type of site into places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    pub on: SiteType,
    /// The place of site 0: a multiple of 64, so that sets of places and of sites share their words.
    base: u16,
    /// How many of this type the board has.
    on_board: u16,
    /// Numbers below this are at `base` and up.
    contiguous: u16,
    hands: (u16, u16),
    void: Place,
}

impl Layer {
    /// The place of a site. A number that is no site gives a place that is always empty and ignores writes.
    #[inline]
    pub fn place(self, site: i32) -> Place {
        if (site as u32) < self.contiguous.into() {
            self.base + site as u16
        } else if (self.hands.0.into()..self.hands.1.into()).contains(&site) {
            site as Place
        } else {
            self.void
        }
    }

    /// Whether this number is a site, on the board or in a hand.
    #[inline]
    pub fn has(self, site: i32) -> bool {
        self.place(site) != self.void
    }

    /// The numbers that are sites: those from 0, and those in hands.
    pub fn numbers(self) -> [std::ops::Range<i32>; 2] {
        [
            0..self.contiguous.into(),
            self.hands.0.into()..self.hands.1.into(),
        ]
    }

    /// Whether this number is a site of the board.
    #[inline]
    pub fn on_board(self, site: i32) -> bool {
        (site as u32) < self.on_board.into()
    }

    /// How many sites of this type the board has.
    #[inline]
    pub fn count(self) -> usize {
        self.on_board.into()
    }

    /// Whether this is the type that the game is played on.
    #[inline]
    pub fn is_default(self) -> bool {
        self.base == 0
    }

    /// The bits of word number `word` that are sites of the board.
    #[inline]
    pub fn board_bits(self, word: u32) -> u64 {
        below(self.on_board.into(), word)
    }

    /// The words of a plane that hold this layer's board sites. The last may also hold hands.
    #[inline]
    pub fn words(self) -> std::ops::Range<usize> {
        let first = usize::from(self.base) / 64;
        first..first + self.count().min(self.contiguous.into()).div_ceil(64)
    }
}

/// The bits of word number `word` that stand for numbers below `limit`.
#[inline]
pub fn below(limit: u32, word: u32) -> u64 {
    u64::MAX
        .checked_shr((word + 1).saturating_mul(64).saturating_sub(limit))
        .unwrap_or(0)
}

/// The layers of a game.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    layers: [Layer; 3],
    default: SiteType,
    places: usize,
}

impl Layout {
    /// `counts` and `used` are by [`SiteType`]. Gives `None` if there would be more than [`MAX_PLACES`].
    pub fn new(
        default: SiteType,
        counts: [usize; 3],
        used: [bool; 3],
        hand_sites: usize,
    ) -> Option<Self> {
        // Hands are numbered after the cells even when the game is played on fewer vertices or edges.
        let first_hand = counts[default as usize].max(counts[SiteType::Cell as usize]);
        let numbered = if hand_sites == 0 {
            counts[default as usize]
        } else {
            first_hand + hand_sites
        };
        let mut places = numbered;
        let spans = SiteType::VALUES.map(|on| match on {
            _ if on == default => (0, numbered),
            _ if used[on as usize] => {
                let base = places.max(1).next_multiple_of(64);
                places = base + counts[on as usize];
                (base, counts[on as usize])
            }
            _ => (64, 0),
        });
        if places.max(first_hand) > MAX_PLACES {
            return None;
        }
        let layers = SiteType::VALUES.map(|on| Layer {
            on,
            base: spans[on as usize].0 as u16,
            on_board: counts[on as usize].min(MAX_PLACES) as u16,
            contiguous: spans[on as usize].1 as u16,
            hands: (first_hand as u16, (first_hand + hand_sites) as u16),
            void: places as Place,
        });
        Some(Self {
            layers,
            default,
            places,
        })
    }

    #[inline]
    pub fn layer(&self, on: SiteType) -> Layer {
        self.layers[on as usize]
    }

    /// The layer of the type played on.
    #[inline]
    pub fn default_layer(&self) -> Layer {
        self.layer(self.default)
    }

    pub fn places(&self) -> usize {
        self.places
    }

    /// How many places have the number of their site.
    pub fn numbered(&self) -> usize {
        self.default_layer().contiguous.into()
    }

    /// The numbers of the sites in hands, dice and decks included.
    #[inline]
    pub fn hand_sites(&self) -> std::ops::Range<i32> {
        self.layers[0].hands.0.into()..self.layers[0].hands.1.into()
    }

    /// The type and number of the site at a place; -1 for the place of no site. A site in a hand is a cell.
    #[inline]
    pub fn site_at(&self, place: Place) -> (SiteType, i32) {
        if self.default_layer().on_board(place.into()) {
            return (self.default, place.into());
        }
        if self.hand_sites().contains(&place.into()) {
            return (SiteType::Cell, place.into());
        }
        let holder = self
            .layers
            .iter()
            .find(|layer| (layer.base..layer.base + layer.contiguous).contains(&place));
        holder.map_or((self.default, -1), |layer| {
            (layer.on, (place - layer.base).into())
        })
    }
}
