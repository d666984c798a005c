//! Who knows what: whose pieces are hidden from whom, as play shows it.

use gdc_engine::Position;
use gdc_engine::schema::Place;

use super::board::Snapshot;
use super::summary::Trials;
use crate::distance::bag::Bag;

bitflags::bitflags! {
    /// What is true of a position.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(in crate::distance) struct Secrets: u8 {
        const FROM_RIVALS = 1;
        const FROM_HOLDER = 1 << 1;
        const UNHELD = 1 << 2;
        const EMPTY_SITES = 1 << 3;
        const ONE_SIDED = 1 << 4;
    }
}

#[rustfmt::skip]
const NAMES: [(Secrets, &str); 5] = [
    (Secrets::FROM_RIVALS, "hides what a player holds from the others"),
    (Secrets::FROM_HOLDER, "hides what a player holds from that player"),
    (Secrets::UNHELD, "hides pieces that nobody holds"),
    (Secrets::EMPTY_SITES, "hides whether a site is empty"),
    (Secrets::ONE_SIDED, "only some players have secrets"),
];

/// The secrets of a position, whose pieces are `snapshot`.
pub(super) fn secrets(position: &Position, snapshot: &Snapshot) -> Secrets {
    let mut found = Secrets::empty();
    if !position.game().hides_information() {
        return found;
    }
    let (setting, state) = (position.schema(), position.state_view());
    let (layer, players) = (setting.layout.default_layer(), 1..=setting.players);
    // For each player, whether they hold a piece, and whether they hold one in secret.
    let mut holdings = vec![[false; 2]; setting.players as usize + 1];
    let mut look = |place: Place, keeper: i32| {
        let pile = snapshot.at(place);
        let holder = [keeper, pile.owner.into()]
            .into_iter()
            .find(|holder| players.contains(holder) && pile.size > 0);
        if let Some(holder) = holder {
            holdings[holder as usize][0] = true;
        }
        for viewer in (players.clone()).filter(|&viewer| state.has_secret(place, viewer)) {
            found |= match holder {
                None if pile.size > 0 => Secrets::UNHELD,
                None => Secrets::EMPTY_SITES.when(snapshot.board.contains(&place)),
                Some(holder) if holder == viewer => Secrets::FROM_HOLDER,
                Some(holder) => {
                    holdings[holder as usize][1] = true;
                    Secrets::FROM_RIVALS
                }
            };
        }
    };
    snapshot.board.iter().for_each(|&place| look(place, 0));
    for site in setting.layout.hand_sites() {
        let hand = (setting.containers.iter()).find(|hand| hand.sites.contains(&site));
        look(layer.place(site), hand.map_or(0, |hand| hand.owner));
    }
    found
        | Secrets::ONE_SIDED
            .when(holdings.contains(&[true; 2]) && holdings.contains(&[true, false]))
}

impl Secrets {
    fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::empty() }
    }
}

/// Each kind of secret, by the share of positions that have it.
pub(super) fn knowledge(trials: Trials) -> Bag {
    let events = || super::summary::events(trials);
    let Some(game) = trials.first().map(|trial| trial.end.game()) else {
        return Bag::default();
    };
    let total = events().count().max(1) as f32;
    let kinds = NAMES.map(|(kind, name)| {
        let count = events().filter(|event| event.secrets.contains(kind));
        (name, (count.count() as f32 / total).sqrt())
    });
    // A game of logic keeps its secrets in facts, and not on a board.
    let hides_facts = game.logic().is_some() && game.hides_information();
    let facts = [
        ("tells a player only some facts", hides_facts),
        ("the players choose at once", game.is_simultaneous()),
    ];
    (kinds.into_iter())
        .chain(facts.map(|(name, holds)| (name, holds.into())))
        .collect()
}
