//! The concepts that are measured in random games.

use std::collections::HashSet;

use gdc_engine::board::Relation;
use gdc_engine::schema::Place;
use gdc_engine::{Concepts, EndCause, Game, Move, PlayError, Position, mix, stream};

use super::series::{STATISTICS, statistics, variance};
use super::{Cell, mean};

/// No further game is begun once so many plies have been played, or so many steps of the rules taken.
const PLIES: usize = 20_000;
const STEPS: u64 = 200_000_000;
/// Who leads is judged in so many of the games, at so many moments of each, by so many playouts of at most this length.
const JUDGED: u32 = 8;
const MOMENTS: usize = 8;
const PLAYOUTS: u64 = 24;
const PLAYOUT_PLIES: usize = 600;
/// A player leads whose expected utility is this far from an even share, which is two standard errors.
const LEAD: f64 = 0.2;

const SERIES: [&str; 6] = [
    "BoardSitesOccupied",
    "BranchingFactor",
    "DecisionFactor",
    "MoveDistance",
    "PieceNumber",
    "ScoreDifference",
];

/// What one random game showed.
#[derive(Default)]
struct Trial {
    /// Of each move.
    moves: Vec<Concepts>,
    ending: Concepts,
    turns: usize,
    /// In the order of [`SERIES`].
    series: [Vec<f64>; 6],
    /// How many pieces begin on the board, and beside it.
    start: [f64; 2],
    /// The share of the sites played on that ever held a piece.
    coverage: f64,
    /// The share of the moves after which the position had occurred before.
    repetition: f64,
    /// By seat.
    utilities: Vec<f64>,
    is_drawn: bool,
    is_timeout: bool,
    /// How often the lead changed, and how far the winner was behind at each moment.
    lead: Option<(f64, Vec<f64>)>,
    steps: u64,
}

/// How many pieces are on the board and beside it, dice apart.
fn pieces(position: &Position) -> [f64; 2] {
    let (schema, mut counts) = (position.schema(), [0.0; 2]);
    for place in 0..schema.layout.places() as Place {
        let ((on, site), top) = (schema.layout.site_at(place), position.state().top(place));
        let is_beside = !schema.layout.layer(on).on_board(site);
        if top.what != 0 && !(is_beside && schema.die_register(site).is_some()) {
            counts[usize::from(is_beside)] += f64::from(top.count);
        }
    }
    counts
}

/// The steps between the sites of a move on the board.
fn distance(position: &Position, made: Move) -> Option<f64> {
    let sites = position.schema().board.board.sites(made.on[0]);
    let on_board = |site: Option<usize>| sites.checked(site? as i32);
    let (from, to) = (on_board(made.from())?, on_board(made.to())?);
    (made.on[0] == made.on[1])
        .then(|| sites.distances_from(from, Relation::Adjacent)[to as usize].into())
}

/// By seat, the mean utility of some random games from a position. One that is cut short is even.
fn prospects(position: &Position, seed: u64) -> Result<Vec<f64>, PlayError> {
    let (mut scratch, mut sums) = (position.clone(), vec![0.0; position.game().players()]);
    for number in 0..PLAYOUTS {
        scratch.resample(position, stream(seed, number));
        scratch.roll_out(PLAYOUT_PLIES)?;
        for (seat, sum) in (1..).zip(&mut sums) {
            *sum += if scratch.is_over() {
                scratch.utility(scratch.player_in(seat))
            } else {
                0.5
            };
        }
    }
    Ok(sums.into_iter().map(|sum| sum / PLAYOUTS as f64).collect())
}

impl Trial {
    fn play(game: &Game, seed: u64, is_judged: bool) -> Result<Self, PlayError> {
        let mut position = game.start(seed)?;
        position.stop_tracking();
        let (mut trial, mut moments) = (Self::default(), Vec::new());
        let (mut covered, mut seen) = (HashSet::new(), HashSet::new());
        let (sites, mut before, mut mover) = (game.site_count().max(1) as f64, position.clone(), 0);
        trial.start = pieces(&position);
        while let count @ 1.. = position.move_count()? {
            let index = (mix(seed, position.plies() as u64) % count as u64) as usize;
            let (occupied, made) = (position.occupied(), Move::of(position.listed_move(index)));
            let scores = || (1..=game.players()).map(|player| f64::from(position.score(player)));
            let values = [
                Some(occupied.iter().count() as f64 / sites),
                Some(count as f64),
                (count > 1).then_some(count as f64),
                distance(&position, made),
                Some(pieces(&position).iter().sum()),
                Some(scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min)),
            ];
            (trial.series.iter_mut().zip(values)).for_each(|(series, value)| series.extend(value));
            trial.turns += usize::from(std::mem::replace(&mut mover, position.mover()) != mover);

            // The length is not yet known, so the moments thin out as the game goes on.
            let spacing = (position.plies() / MOMENTS + 1).next_power_of_two();
            moments.retain(|it: &Position| it.plies().is_multiple_of(spacing));
            moments.extend(
                (is_judged && position.plies().is_multiple_of(spacing)).then(|| position.clone()),
            );

            before.clone_from(&position);
            trial.moves.push(position.play_watched(index)?);
            covered.extend(occupied.iter().chain(position.occupied().iter()));
            trial.repetition += f64::from(!seen.insert(position.state().contents_key()));
            if position.is_over() {
                trial.ending = before.ending_concepts(index)?;
            }
        }
        trial.repetition /= trial.moves.len().max(1) as f64;
        trial.coverage = covered.len() as f64 / sites;
        let seats = 1..=game.players();
        trial.utilities = seats
            .map(|seat| position.utility(position.player_in(seat)))
            .collect();
        trial.is_drawn = game.players() > 1 && position.winners().next().is_none();
        trial.is_timeout = position.end_cause() == Some(EndCause::Limit);
        trial.steps = position.effort();
        if is_judged && trial.steps < STEPS / 1000 {
            let prospects = moments
                .iter()
                .map(|it| prospects(it, mix(seed, it.plies() as u64)));
            trial.judge(&prospects.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(trial)
    }

    fn judge(&mut self, prospects: &[Vec<f64>]) {
        let best =
            |values: &[f64]| (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]));
        let leader = |now: &Vec<f64>| best(now).filter(|&seat| now[seat] >= 0.5 + LEAD);
        let leaders: Vec<usize> = prospects.iter().filter_map(leader).collect();
        let changes = leaders.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let winner = best(&self.utilities).filter(|_| !self.is_drawn);
        let behind = |now: &Vec<f64>| Some(now[best(now)?] - now[winner?]);
        self.lead = Some((
            changes as f64,
            prospects.iter().filter_map(behind).collect(),
        ));
    }
}

pub(super) fn cells(game: &Game, most: u32, seed: u64) -> Result<Vec<Cell>, PlayError> {
    let (mut trials, mut plies, mut steps) = (Vec::new(), 0, 0);
    for number in 0..most {
        let trial = Trial::play(
            game,
            stream(seed, number.into()),
            number < JUDGED && game.players() > 1,
        )?;
        (plies, steps) = (plies + trial.moves.len(), steps + trial.steps);
        trials.push(trial);
        if plies >= PLIES.max(200 * most as usize) || steps >= STEPS {
            break;
        }
    }
    let over = |of: &dyn Fn(&Trial) -> Option<f64>| mean(trials.iter().filter_map(of));
    let share = |holds: &dyn Fn(&Trial) -> bool| over(&|trial| Some(u8::from(holds(trial)).into()));
    let turns: Vec<f64> = trials.iter().map(|trial| trial.turns as f64).collect();
    let seats = (0..game.players()).filter_map(|seat| over(&|trial| Some(trial.utilities[seat])));
    let seats: Vec<f64> = seats.collect();
    let spread =
        seats.iter().copied().fold(0.0, f64::max) - seats.iter().copied().fold(1.0, f64::min);
    let per_player = |count: f64| Some(count / game.players() as f64);
    let figures = [
        ("Trials", Some(trials.len() as f64)),
        ("NumStartComponentsBoard", over(&|it| Some(it.start[0]))),
        ("NumStartComponentsHand", over(&|it| Some(it.start[1]))),
        (
            "NumStartComponents",
            over(&|it| Some(it.start[0] + it.start[1])),
        ),
        (
            "NumStartComponentsBoardPerPlayer",
            over(&|it| per_player(it.start[0])),
        ),
        (
            "NumStartComponentsHandPerPlayer",
            over(&|it| per_player(it.start[1])),
        ),
        (
            "NumStartComponentsPerPlayer",
            over(&|it| per_player(it.start[0] + it.start[1])),
        ),
        ("DurationMoves", over(&|it| Some(it.moves.len() as f64))),
        ("DurationTurns", mean(turns.iter().copied())),
        ("DurationTurnsStdDev", variance(&turns).map(f64::sqrt)),
        (
            "DurationTurnsNotTimeouts",
            over(&|it| (!it.is_timeout).then_some(it.turns as f64)),
        ),
        (
            "DecisionMoves",
            over(&|it| {
                mean(
                    it.series[1]
                        .iter()
                        .map(|&count| u8::from(count > 1.0).into()),
                )
            }),
        ),
        (
            "GameTreeComplexity",
            over(&|it| Some(it.series[1].iter().map(|count| count.log10()).sum())),
        ),
        ("PositionalRepetition", over(&|it| Some(it.repetition))),
        ("BoardCoverageDefault", over(&|it| Some(it.coverage))),
        ("AdvantageP1", seats.first().copied()),
        ("Balance", (game.players() > 1).then_some(1.0 - spread)),
        ("Completion", share(&|it| !it.is_drawn && !it.is_timeout)),
        ("Drawishness", share(&|it| it.is_drawn && !it.is_timeout)),
        ("Timeouts", share(&|it| it.is_timeout)),
        ("LeadChange", over(&|it| Some(it.lead.as_ref()?.0))),
        (
            "DramaAverage",
            over(&|it| mean(it.lead.as_ref()?.1.iter().copied())),
        ),
        (
            "DramaMaximum",
            over(&|it| it.lead.as_ref()?.1.iter().copied().reduce(f64::max)),
        ),
    ];
    let mut row: Vec<Cell> = figures
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect();

    for (index, series) in SERIES.into_iter().enumerate() {
        let each: Vec<_> = trials
            .iter()
            .map(|trial| statistics(&trial.series[index]))
            .collect();
        row.extend(STATISTICS.into_iter().enumerate().map(|(at, statistic)| {
            (
                format!("{series}{statistic}"),
                mean(each.iter().filter_map(|it| it[at])),
            )
        }));
    }
    let name = |concept: &str| format!("{concept}Frequency");
    row.extend(Concepts::of_moves().names().map(|concept| {
        let wanted = Concepts::named([concept]);
        let shares = |it: &Trial| {
            mean(
                it.moves
                    .iter()
                    .map(|shown| u8::from(shown.meets(wanted)).into()),
            )
        };
        (name(concept), over(&shares))
    }));
    let endings = Concepts::branch("End") - Concepts::named(["End", "Draw", "Misere"]);
    row.extend(
        endings
            .names()
            .map(|concept| (name(concept), share(&|it| it.ending.contains(concept)))),
    );
    row.push((name("Draw"), share(&|it| it.is_drawn)));
    Ok(row)
}
