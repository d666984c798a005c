//! Finding out where pieces can go: by watching random games, and by trying each piece alone on every site.

use std::collections::{BTreeMap, BTreeSet};

use gdc_engine::board::{Point, Relation, Site};
use gdc_engine::schema::{Setting, Tally};
use gdc_engine::state::{Slot, State};
use gdc_engine::{Action, Kind, ListedMove, Position, Sandbox, StateView};

use super::reach::Movers;

const GAMES: usize = 12;
const PLIES_PER_GAME: usize = 300;
/// The [`work`] that watching games and trying lone pieces may take, whatever the game.
const WATCHING: u64 = 25_000;
const PROBING: u64 = 300_000;
/// How many phases each player's pieces are tried in.
const PHASES: usize = 3;
/// How often the dice are rolled in one position.
const ROLLS: usize = 40;

/// By site, where its piece may go.
type Reached = BTreeMap<i32, BTreeSet<i32>>;

#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The most sites that one such piece could reach in one position.
    pub(super) most: usize,
    /// The pairs of sites that it moves between, each with the lower first.
    pub(super) pairs: BTreeSet<[Site; 2]>,
    /// One that was seen in play, with whatever state and value it had.
    specimen: Option<Slot>,
}

pub(super) struct Survey {
    /// By kind of piece.
    pub(super) kinds: Vec<Findings>,
    /// It would have taken too long to try each piece on every site.
    pub(super) sampled: bool,
}

/// How many steps of the rules' loops count as much as one listed move.
const STEPS_OF_A_MOVE: u64 = 512;

/// The cost of listing so many moves, or of what the rules have done since they were last asked if that is more. Unlike
/// time, it is the same on every run.
fn work(sandbox: &mut Sandbox, listed: usize) -> u64 {
    1 + (listed as u64).max(sandbox.take_effort() / STEPS_OF_A_MOVE)
}

impl Survey {
    /// Plays the game that `position` is in, and shows `observe` every position that is reached.
    pub(super) fn take(
        position: &Position,
        movers: &Movers,
        seed: u64,
        mut observe: impl FnMut(StateView),
    ) -> Self {
        let setting = position.schema();
        let (mut survey, mut spent) = (
            Self {
                kinds: vec![Findings::default(); setting.pieces.len()],
                sampled: false,
            },
            0,
        );
        // A position for each player and phase.
        let mut stages: BTreeMap<(i32, i32), State> = BTreeMap::new();
        for game in 0..GAMES {
            let mut sandbox = position.sandbox_at_start(seed.wrapping_add(game as u64));
            for ply in 0..=PLIES_PER_GAME {
                observe(sandbox.view());
                let (has_begun, state) = (
                    game > 0 || ply > setting.players as usize,
                    sandbox.view().state,
                );
                if state.turn.over || ply == PLIES_PER_GAME || (has_begun && spent > WATCHING) {
                    break;
                }
                let mover = state.turn.mover;
                if state.turn.prev != mover {
                    stages
                        .entry((mover, state.tally(Tally::Phase, mover)))
                        .or_insert_with(|| state.clone());
                }
                let Some(legal) = sandbox.list() else { break };
                let mut reached = survey.watch(&mut sandbox, &legal);
                spent += survey.roll_again(position, sandbox.view().state, &mut reached, has_begun);
                spent += work(&mut sandbox, legal.len());
                if !sandbox.play_one_of(&legal) {
                    break;
                }
            }
        }
        if !movers.is_empty() {
            survey.probe_all(position, stages);
        }
        survey
    }

    /// Lists the moves under other rolls too, since a piece may go wherever any roll allows. Gives the work that it took.
    fn roll_again(
        &mut self,
        position: &Position,
        state: &State,
        reached: &mut Reached,
        has_begun: bool,
    ) -> u64 {
        if has_begun && state.turn.plies % 16 != 0 || position.schema().dice.is_empty() {
            return 0;
        }
        let (mut sandbox, mut spent) = (position.sandbox_at(state.clone()), 0);
        for _ in 0..ROLLS {
            let legal = sandbox.supposing(Sandbox::list).unwrap_or_default();
            spent += work(&mut sandbox, legal.len());
            for (from, targets) in self.watch(&mut sandbox, &legal) {
                let all = reached.entry(from).or_default();
                all.extend(targets);
                let findings = &mut self.kinds[usize::from(state.site(from).what)];
                findings.most = findings.most.max(all.len());
            }
        }
        spent
    }

    /// Notes where the legal moves would take each piece.
    fn watch(&mut self, sandbox: &mut Sandbox, legal: &[ListedMove]) -> Reached {
        let setting = sandbox.schema();
        let layer = setting.layout.default_layer();
        let mut reached = Reached::new();
        for &listed in legal.iter().filter(|listed| listed.label.kind != Kind::Add) {
            let performed = sandbox.performed_by(listed).into_iter();
            let moving = performed
                .filter(|action| !matches!(action, Action::Select { .. } | Action::Copy { .. }));
            let mut entered = BTreeSet::new();
            for [from, to] in moving
                .filter_map(Action::ends)
                .map(|ends| ends.map(|(place, _)| i32::from(place)))
            {
                // Once something has arrived on a site, what leaves it may not be what was there.
                if from != to
                    && layer.on_board(from)
                    && layer.on_board(to)
                    && !entered.contains(&from)
                {
                    reached.entry(from).or_default().insert(to);
                }
                entered.extend((from != to).then_some(to));
            }
        }
        for (&from, targets) in &reached {
            let top = sandbox.view().state.top(layer.place(from));
            let findings = &mut self.kinds[usize::from(top.what)];
            findings.most = findings.most.max(targets.len());
            findings.specimen.get_or_insert(top);
            let moves: Vec<ListedMove> = legal
                .iter()
                .copied()
                .filter(|one| one.sites[0] == from)
                .collect();
            findings.note(setting, &moves);
        }
        reached
    }

    fn probe_all(&mut self, position: &Position, stages: BTreeMap<(i32, i32), State>) {
        let setting = position.schema();
        let layer = setting.layout.default_layer();
        let movers = |owner: i32| {
            if (1..=setting.players).contains(&owner) {
                owner
            } else {
                1
            }
        };
        let stages_of = |mover: i32| {
            stages
                .range((mover, 0)..(mover + 1, 0))
                .take(PHASES)
                .map(|(_, state)| state)
        };
        let rounds: usize = setting
            .each_piece()
            .map(|(_, piece)| stages_of(movers(piece.owner)).count())
            .sum();
        // Pieces are freest in the middle, so that is tried first.
        let (sites, mut order) = (
            setting.sites(layer),
            Vec::from_iter(0..layer.count() as Site),
        );
        let middle = Point::mean(order.iter().map(|&site| sites.position(site)));
        order.sort_by_key(|&site| (1000.0 * (sites.position(site) - middle).length()) as u64);
        for (what, piece) in setting
            .each_piece()
            .filter(|(_, piece)| piece.faces.is_empty())
        {
            let mover = movers(piece.owner);
            let rival = setting
                .each_piece()
                .find(|(_, other)| other.owner != mover && movers(other.owner) == other.owner);
            let plain = |what: i32, owner: i32| Slot {
                what: what as u16,
                who: owner as u8,
                count: 1,
                ..Slot::EMPTY
            };
            let findings = &mut self.kinds[what as usize];
            let specimen = Slot {
                count: 1,
                ..findings.specimen.unwrap_or(plain(what, piece.owner))
            };
            for stage in stages_of(mover) {
                let mut sandbox = position.sandbox_at(stage.clone());
                clear_board(setting, sandbox.state_mut());
                let mut spent = 0;
                for &site in &order {
                    if spent > PROBING / rounds as u64 {
                        self.sampled = true;
                        break;
                    }
                    spent += findings.probe(
                        &mut sandbox,
                        site,
                        specimen,
                        rival.map(|(what, other)| plain(what, other.owner)),
                    );
                }
            }
        }
    }
}

fn clear_board(setting: &Setting, state: &mut State) {
    let layer = setting.layout.default_layer();
    for place in (0..layer.count() as i32).map(|site| layer.place(site)) {
        while state.height(place) > 1 {
            state.extract(place, 0);
        }
        state.set_top(place, Slot::EMPTY);
    }
}

impl Findings {
    /// Tries a piece on a cleared board: alone, and then with rivals on its diagonal or its orthogonal neighbours.
    /// Gives the work that it took.
    fn probe(
        &mut self,
        sandbox: &mut Sandbox,
        site: Site,
        piece: Slot,
        rival: Option<Slot>,
    ) -> u64 {
        let (setting, mut spent) = (sandbox.schema(), 0);
        let layer = setting.layout.default_layer();
        let beside = |relation| setting.sites(layer).neighbours(site, relation);
        let crowds = [
            &[][..],
            beside(Relation::Diagonal),
            beside(Relation::Orthogonal),
        ];
        for crowd in crowds.into_iter().take(if rival.is_some() { 3 } else { 1 }) {
            let listed = sandbox.supposing(|sandbox| {
                sandbox.state_mut().set_top(layer.place(site as i32), piece);
                for (&at, &rival) in crowd.iter().zip(rival.iter().cycle()) {
                    sandbox.state_mut().set_top(layer.place(at as i32), rival);
                }
                sandbox.list()
            });
            let mut moves = listed.unwrap_or_default();
            spent += work(sandbox, moves.len());
            moves.retain(|one| one.sites[0] as Site == site);
            self.note(setting, &moves);
            // A free move may be allowed only because the piece is the last one, in a game that would be over by then.
            let bound = moves
                .iter()
                .filter(|one| one.label.kind != Kind::FromTo && is_shift(setting, one));
            self.most = self
                .most
                .max(bound.map(|one| one.sites[1]).collect::<BTreeSet<_>>().len());
        }
        spent
    }

    /// Takes the moves of one piece in one position. Those that follow a track or go anywhere at all relate no sites.
    fn note(&mut self, setting: &Setting, moves: &[ListedMove]) {
        let free = moves
            .iter()
            .filter(|one| one.label.kind == Kind::FromTo)
            .count();
        let has_tracks = !setting.board.tracks.is_empty();
        let is_local = |kind: Kind| match kind {
            Kind::FromTo => {
                !has_tracks && 2 * free < setting.layout.default_layer().count().min(64)
            }
            Kind::Slide => !has_tracks,
            _ => true,
        };
        let shifts = moves
            .iter()
            .filter(|one| is_shift(setting, one) && is_local(one.label.kind));
        self.pairs.extend(shifts.map(|one| {
            [
                one.sites[0].min(one.sites[1]) as Site,
                one.sites[0].max(one.sites[1]) as Site,
            ]
        }));
    }
}

/// Whether a move takes a piece from one site of the board to another.
fn is_shift(setting: &Setting, one: &ListedMove) -> bool {
    let layer = setting.layout.default_layer();
    matches!(
        one.label.kind,
        Kind::Step | Kind::Slide | Kind::Hop | Kind::Leap | Kind::FromTo
    ) && one.sites[0] != one.sites[1]
        && one.label.on == [layer.on; 2]
        && layer.on_board(one.sites[0])
        && layer.on_board(one.sites[1])
}
