//! What a game is played for, found by taking pieces off its last positions for as long as the result stands.

use gdc_board::Site;
use gdc_ir::logic::{Logic, Stage};

use super::Equipment;
use crate::samples::{Facts, Sample, signals};

/// The gates that taking pieces off may evaluate.
const MAX_WORK: usize = 200_000_000;

/// A way in which games are decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The winner has pieces in a row.
    Line,
    /// The loser has.
    AvoidLine,
    /// One of the winner's pieces has got to a place.
    Reach,
    /// The loser has lost a piece that was one of a kind.
    Target,
    /// The loser has no piece left.
    WipeOut,
    /// The loser has no move.
    Block,
    /// The winner has more pieces.
    Majority,
}

/// A game that one player has won.
struct Ending<'a> {
    game: &'a Sample,
    last: &'a Facts,
    /// The indices of two roles.
    sides: [usize; 2],
}

/// The goal of each role in one lane.
fn results(logic: &Logic, signals: &[u64], lane: usize) -> Option<Vec<Option<i32>>> {
    let holds = |wire: gdc_ir::logic::Wire| wire.read(signals) >> lane & 1 != 0;
    let each = logic.roles.iter().map(|role| {
        role.goals
            .iter()
            .find(|goal| holds(goal.1))
            .map(|goal| goal.0)
    });
    holds(logic.terminal).then(|| each.collect())
}

/// Those that decide a fifth of the games or more.
pub(super) fn goals(logic: &Logic, equipment: &Equipment, samples: &[Sample]) -> Vec<Goal> {
    let lasts: Vec<&Facts> = samples
        .iter()
        .filter_map(|game| game.states.last())
        .collect();
    let at_end = signals(logic, lasts.iter().copied(), Stage::Goals);
    let ending = |(lane, (game, last)): (usize, (_, _))| {
        let goals = results(logic, &at_end, lane)?;
        let paid = || (0..goals.len()).filter(|&role| goals[role].is_some());
        let sides = [
            paid().max_by_key(|&role| goals[role])?,
            paid().min_by_key(|&role| goals[role])?,
        ];
        (goals[sides[0]] > goals[sides[1]]).then_some(Ending { game, last, sides })
    };
    let endings: Vec<Ending> = samples
        .iter()
        .zip(lasts)
        .enumerate()
        .filter_map(ending)
        .collect();
    let (board, pieces) = (&equipment.board, &equipment.pieces);
    let army = |state: &Facts, role: usize| {
        let own = pieces
            .standing(state)
            .filter(|&(.., kind)| Some(pieces.owner(kind)) == logic.roles[role].player);
        own.map(|(.., kind)| kind).collect::<Vec<u16>>()
    };
    let [of_winners, of_losers] = [0, 1].map(|side| needed(logic, equipment, &endings, side));
    let at_end = signals(
        logic,
        endings.iter().map(|ending| ending.last),
        Stage::Legal,
    );
    let is_line = |sites: &[Site]| (3..=8).contains(&sites.len()) && board.are_in_line(sites);
    let decided_by = |(
        lane,
        &Ending {
            game,
            last,
            sides: [winner, loser],
        },
    ): (usize, &Ending)| {
        let ([had, has], before) = (
            [&game.states[0], last].map(|state| army(state, loser)),
            &game.states[game.states.len().saturating_sub(2)],
        );
        let is_lost = |kind: &u16| {
            had.iter().filter(|&other| other == kind).count() == 1 && !has.contains(kind)
        };
        let arrived = |site: Site| pieces.gained(before, last).any(|(other, _)| other == site);
        Some(match &of_winners[lane][..] {
            _ if has.is_empty() && !had.is_empty() => Goal::WipeOut,
            sites if is_line(sites) => Goal::Line,
            _ if is_line(&of_losers[lane]) => Goal::AvoidLine,
            &[site] if arrived(site) => Goal::Reach,
            [] if army(before, loser).iter().any(is_lost) => Goal::Target,
            _ if logic.roles[loser]
                .offers
                .iter()
                .all(|offer| offer.legal.read(&at_end) >> lane & 1 == 0) =>
            {
                Goal::Block
            }
            _ if army(last, winner).len() > has.len() => Goal::Majority,
            _ => return None,
        })
    };
    let found: Vec<Option<Goal>> = endings.iter().enumerate().map(decided_by).collect();
    let count = |goal| found.iter().filter(|&&each| each == Some(goal)).count();
    use Goal::*;
    let mut usual = vec![Line, AvoidLine, Reach, Target, WipeOut, Block];
    usual.retain(|&goal| count(goal) > 0 && 5 * count(goal) >= found.len());
    // Half of all winners have more pieces by chance.
    usual.extend(
        (count(Majority) > 0 && 10 * count(Majority) >= 9 * found.len()).then_some(Majority),
    );
    usual
}

/// For each ending, the sites of those pieces of its winner (0) or loser (1) without which it would be otherwise.
fn needed(logic: &Logic, equipment: &Equipment, endings: &[Ending], side: usize) -> Vec<Vec<Site>> {
    let (pieces, blanks) = (&equipment.pieces, equipment.pieces.facts_of(0));
    let own = |ending: &Ending| {
        let own = pieces.standing(ending.last).filter(|&(.., kind)| {
            Some(pieces.owner(kind)) == logic.roles[ending.sides[side]].player
        });
        own.map(|(fact, site, _)| (fact, site)).collect()
    };
    let mut untried: Vec<Vec<(usize, Site)>> = endings.iter().map(own).collect();
    let (mut states, mut kept): (Vec<Facts>, _) = (
        endings.iter().map(|ending| ending.last.clone()).collect(),
        vec![Vec::new(); endings.len()],
    );
    let (whole, rounds) = (
        signals(logic, &states, Stage::Goals),
        untried.iter().map(Vec::len).max().unwrap_or(0),
    );
    for _ in (0..rounds).filter(|_| rounds * logic.net.size() < MAX_WORK) {
        let lifted: Vec<Option<(usize, Site)>> = untried.iter_mut().map(Vec::pop).collect();
        let without = |(state, lifted): (&Facts, &Option<(usize, Site)>)| {
            let others = state
                .iter()
                .copied()
                .filter(|&fact| lifted.is_none_or(|lifted| lifted.0 != fact));
            others
                .chain(lifted.and_then(|(_, site)| blanks[site as usize]))
                .collect()
        };
        let tried: Vec<Facts> = states.iter().zip(&lifted).map(without).collect();
        let now = signals(logic, &tried, Stage::Goals);
        for (lane, (state, lifted)) in tried.into_iter().zip(lifted).enumerate() {
            match results(logic, &now, lane) == results(logic, &whole, lane) {
                true => states[lane] = state,
                false => kept[lane].extend(lifted.map(|(_, site)| site)),
            }
        }
    }
    kept.iter_mut().for_each(|sites| sites.sort_unstable());
    kept
}
