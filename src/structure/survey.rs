//! Finding out where pieces can go: by watching random games, and by trying each piece alone on every site.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Relation, Site};
use crate::ir::{Action, Chance, Kind, Machine, Move, Rules, Setting};
use crate::state::{Slot, State, Tally};

const GAMES: usize = 12;
const PLIES_PER_GAME: usize = 300;
/// How many moves are tried to see what they shift, and how many lone pieces are tried, whatever the game's size.
const MOVES_TRIED: usize = 30_000;
const PROBES: usize = 40_000;
/// How many phases each player's pieces are tried in.
const PHASES: usize = 3;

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
    /// The board is too large to try each piece on every site.
    pub(super) sampled: bool,
    moves_tried: usize,
}

impl Survey {
    /// Shows `observe` every position that is reached in play.
    pub(super) fn take(setting: &Setting, rules: &Rules, seed: u64, mut observe: impl FnMut(&Machine)) -> Self {
        let mut survey =
            Self { kinds: vec![Findings::default(); setting.pieces.len()], sampled: false, moves_tried: 0 };
        // A position for each player and phase.
        let mut stages: BTreeMap<(i32, i32), State> = BTreeMap::new();
        for game in 0..GAMES {
            let mut m = Machine::new(setting, rules, Chance::seeded(seed.wrapping_add(game as u64)));
            m.start();
            observe(&m);
            for _ in 0..PLIES_PER_GAME {
                if m.state.turn.over || m.take_fault().is_err() || (game > 0 && survey.moves_tried > MOVES_TRIED) {
                    break;
                }
                if m.state.turn.prev != m.mover() {
                    stages
                        .entry((m.mover(), m.state.tally(Tally::Phase, m.mover())))
                        .or_insert_with(|| m.state.clone());
                }
                m.clear_stacks();
                let legal = m.list_legal();
                survey.watch(&mut m, legal.clone());
                let drawn = m.moves[legal.start + m.chance.uniform(legal.len())];
                m.play(drawn, 0);
                observe(&m);
            }
        }
        survey.probe_all(setting, rules, stages);
        survey
    }

    /// Notes where the legal moves would take each piece.
    fn watch(&mut self, m: &mut Machine, legal: std::ops::Range<usize>) {
        let layer = m.setting.layout.default_layer();
        let mut reached: BTreeMap<i32, BTreeSet<i32>> = BTreeMap::new();
        for index in legal.clone() {
            let listed = m.moves[index];
            if self.moves_tried > MOVES_TRIED || listed.kind == Kind::Add {
                continue;
            }
            self.moves_tried += 1;
            let shifts = |_: &mut Machine, performed: &[Action]| {
                let moving =
                    performed.iter().filter(|action| !matches!(action, Action::Select { .. } | Action::Copy { .. }));
                moving
                    .filter_map(|action| action.ends())
                    .map(|ends| ends.map(|(place, _)| i32::from(place)))
                    .collect::<Vec<_>>()
            };
            let mut entered = BTreeSet::new();
            for [from, to] in m.trying(|m| m.tracing(|m| m.apply(listed, 0), shifts)) {
                // Once something has arrived on a site, what leaves it may not be what was there.
                if from != to && layer.on_board(from) && layer.on_board(to) && !entered.contains(&from) {
                    reached.entry(from).or_default().insert(to);
                }
                entered.extend((from != to).then_some(to));
            }
        }
        for (from, targets) in reached {
            let top = m.top(layer, from);
            let findings = &mut self.kinds[usize::from(top.what)];
            findings.most = findings.most.max(targets.len());
            findings.specimen.get_or_insert(top);
            let moves: Vec<Move> =
                m.moves[legal.clone()].iter().copied().filter(|one| i32::from(one.from) == from).collect();
            findings.note(m, &moves);
        }
    }

    fn probe_all(&mut self, setting: &Setting, rules: &Rules, stages: BTreeMap<(i32, i32), State>) {
        let layer = setting.layout.default_layer();
        let movers = |owner: i32| if (1..=setting.players).contains(&owner) { owner } else { 1 };
        let stages_of = |mover: i32| stages.range((mover, 0)..(mover + 1, 0)).take(PHASES).map(|(_, state)| state);
        let probes: usize =
            setting.each_piece().map(|(_, piece)| stages_of(movers(piece.owner)).count() * layer.count()).sum();
        let stride = probes.div_ceil(PROBES).max(1);
        self.sampled = stride > 1;
        for (what, piece) in setting.each_piece().filter(|(_, piece)| piece.faces.is_empty()) {
            let mover = movers(piece.owner);
            let rival =
                setting.each_piece().find(|(_, other)| other.owner != mover && movers(other.owner) == other.owner);
            let plain = |what: i32, owner: i32| Slot { what: what as u16, who: owner as u8, count: 1, ..Slot::EMPTY };
            let findings = &mut self.kinds[what as usize];
            let specimen = Slot { count: 1, ..findings.specimen.unwrap_or(plain(what, piece.owner)) };
            for stage in stages_of(mover) {
                let mut m = Machine::with_state(setting, rules, stage.clone(), Chance::seeded(0));
                clear_board(&mut m);
                for site in (0..layer.count() as Site).skip(layer.count() / 2 % stride).step_by(stride) {
                    findings.probe(&mut m, site, specimen, rival.map(|(what, other)| plain(what, other.owner)));
                }
            }
        }
    }
}

fn clear_board(m: &mut Machine) {
    let layer = m.setting.layout.default_layer();
    for place in (0..layer.count() as i32).map(|site| layer.place(site)) {
        while m.state.height(place) > 1 {
            m.state.extract(place, 0);
        }
        m.state.set_top(place, Slot::EMPTY);
    }
}

impl Findings {
    /// Tries a piece on a cleared board: alone, and then with rivals on its diagonal or its orthogonal neighbours.
    fn probe(&mut self, m: &mut Machine, site: Site, piece: Slot, rival: Option<Slot>) {
        let layer = m.setting.layout.default_layer();
        let beside = |relation| m.setting.sites(layer).neighbours(site, relation);
        let crowds = [&[][..], beside(Relation::Diagonal), beside(Relation::Orthogonal)];
        for crowd in crowds.into_iter().take(if rival.is_some() { 3 } else { 1 }) {
            let moves: Vec<Move> = m.trying(|m| {
                m.state.set_top(layer.place(site as i32), piece);
                crowd
                    .iter()
                    .zip(rival.iter().cycle())
                    .for_each(|(&at, &rival)| m.state.set_top(layer.place(at as i32), rival));
                let rule = m.play_rule(m.mover());
                m.list(rule, |m, listed| {
                    m.moves[listed].iter().copied().filter(|one| one.from as Site == site).collect()
                })
            });
            if m.take_fault().is_ok() {
                self.note(m, &moves);
                // A free move may be allowed only because the piece is the last one, in a game that would be over by then.
                let bound = moves.iter().filter(|one| one.kind != Kind::FromTo && is_shift(m, one));
                self.most = self.most.max(bound.map(|one| one.to).collect::<BTreeSet<_>>().len());
            }
        }
    }

    /// Takes the moves of one piece in one position. Those that follow a track or go anywhere at all relate no sites.
    fn note(&mut self, m: &Machine, moves: &[Move]) {
        let free = moves.iter().filter(|one| one.kind == Kind::FromTo).count();
        let has_tracks = !m.setting.board.tracks.is_empty();
        let is_local = |kind: Kind| match kind {
            Kind::FromTo => !has_tracks && 2 * free < m.setting.layout.default_layer().count().min(64),
            Kind::Slide => !has_tracks,
            _ => true,
        };
        let shifts = moves.iter().filter(|one| is_shift(m, one) && is_local(one.kind));
        self.pairs.extend(shifts.map(|one| [one.from.min(one.to) as Site, one.from.max(one.to) as Site]));
    }
}

/// Whether a move takes a piece from one site of the board to another.
fn is_shift(m: &Machine, one: &Move) -> bool {
    let layer = m.setting.layout.default_layer();
    matches!(one.kind, Kind::Step | Kind::Slide | Kind::Hop | Kind::Leap | Kind::FromTo)
        && one.from != one.to
        && one.on == [layer.on; 2]
        && layer.on_board(one.from.into())
        && layer.on_board(one.to.into())
}
