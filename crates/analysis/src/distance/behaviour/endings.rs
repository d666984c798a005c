//! How trials end, and what sets the winner apart.

use super::board::Snapshot;
use super::events::Event;
use super::standing::{MARGINS, standing};
use super::summary::{Trials, tally};
use super::those;
use crate::distance::bag::Bag;
use crate::distance::trials::Trial;

pub(super) const WINNER_HAS_NONE: &str = "the winner has no pieces left";
pub(super) const LOSER_HAS_NONE: &str = "the loser has no pieces left";

/// One or two finished trials are little to go by, so this share of all trials is added to their number.
const DOUBT: f32 = 0.05;

/// The share of the finished trials that end in each way, and the winner's margins.
pub(super) fn endings(trials: Trials, start: &Snapshot) -> Bag {
    let finished = || trials.iter().filter(|trial| trial.end.is_over());
    let total = finished().count() as f32 + DOUBT * trials.len() as f32;
    let facts = tally(finished().flat_map(|trial| ending(trial, start)));
    facts
        .into_iter()
        .map(|(fact, count)| (fact, count / total))
        .chain(margins(trials))
        .collect()
}

/// What is true of a finished trial.
fn ending(trial: &Trial<Event>, start: &Snapshot) -> Vec<String> {
    let (position, last) = (&trial.end, trial.plies.last().cloned().unwrap_or_default());
    let (end, winners) = (
        Snapshot::of(position),
        position.winners().collect::<Vec<_>>(),
    );
    let Some(&winner) = winners.first() else {
        return vec!["ends in a draw".to_owned()];
    };
    let loser = (1..=position.game().players())
        .find(|player| !winners.contains(player))
        .unwrap_or(winner);
    let is_cleared = |player: usize| end.on_board(player) == 0.0 && start.on_board(player) > 0.0;
    let kinds = |snapshot: &Snapshot| {
        tally(
            snapshot
                .among(&snapshot.board)
                .filter(|pile| usize::from(pile.owner) == loser)
                .map(|pile| pile.what),
        )
    };
    let is_lone = last
        .victim
        .is_some_and(|what| kinds(start).get(&what) == Some(&1.0) && kinds(start).len() > 1);
    let [winner_has_some, loser_has_some] =
        [winner, loser].map(|player| position.piece_count(player) > 0);
    let facts = [
        ("the last mover wins", winners.contains(&last.mover)),
        ("the last mover loses", !winners.contains(&last.mover)),
        ("is won by a capture", last.takes),
        (
            "is won by taking a piece that is one of a kind",
            is_lone && !kinds(&end).is_empty(),
        ),
        (
            "is won on the far side",
            winners.contains(&last.mover) && last.is_far && !last.takes,
        ),
        ("ends with a full board", end.occupancy() > 0.9),
        ("the winner has left the board", is_cleared(winner)),
        (WINNER_HAS_NONE, !winner_has_some && loser_has_some),
        (LOSER_HAS_NONE, winner_has_some && !loser_has_some),
        (
            "both sides have pieces left",
            winner_has_some && loser_has_some,
        ),
        ("the loser is wiped out", is_cleared(loser)),
        (
            "the loser cannot move",
            position.state().turn.stalemated.contains(loser as i32) && !is_cleared(loser),
        ),
    ];
    those(facts)
        .map(|fact| fact.0)
        .chain([format!("ends as a player {}", last.deed)])
        .collect()
}

/// How steadily the winner leads or trails in each measure. Squaring leaves little of a lead that is only chance.
fn margins(trials: Trials) -> impl Iterator<Item = (String, f32)> {
    let (mut leads, mut decided) = ([0.0f32; MARGINS.len()], DOUBT * trials.len() as f32);
    for Trial { end, .. } in trials {
        let winners: Vec<usize> = end.winners().collect();
        let loser = (1..=end.game().players()).find(|player| !winners.contains(player));
        let Some((&winner, loser)) = winners.first().zip(loser) else {
            continue;
        };
        let snapshot = Snapshot::of(end);
        let [won, lost] = [winner, loser].map(|player| standing(end, &snapshot, player));
        for (lead, gap) in leads
            .iter_mut()
            .zip(won.iter().zip(lost).map(|(won, lost)| won - lost))
        {
            *lead += f32::from(gap > 1e-6) - f32::from(gap < -1e-6);
        }
        decided += 1.0;
    }
    let name = |[more, less]: [&str; 2], lead: f32| if lead > 0.0 { more } else { less }.to_owned();
    MARGINS
        .into_iter()
        .zip(leads)
        .map(move |(names, lead)| (name(names, lead), (lead / decided).powi(2)))
}
