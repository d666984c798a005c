//! Finding out where pieces can go: by watching random games, and by trying each piece alone on every site.

use std::collections::{BTreeMap, BTreeSet};

use super::reach::Movers;
use crate::board::{Point, Relation, Site};
use crate::ir::{Action, Chance, Kind, Machine, Move, Rules, Setting};
use crate::state::{Slot, State, Tally};

const GAMES: usize = 12;
const PLIES_PER_GAME: usize = 300;
/// The [`work`] that watching games and trying lone pieces may take, whatever the game.
const WATCHING: u64 = 25_000;
const PROBING: u64 = 300_000;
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
    /// It would have taken too long to try each piece on every site.
    pub(super) sampled: bool,
}

/// The cost of listing so many moves, and of what the machine has done since it was last asked. Unlike time, it is the
/// same on every run.
fn work(m: &mut Machine, listed: usize) -> u64 {
    1 + listed as u64 + std::mem::take(&mut m.effort) / 4
}

impl Survey {
    /// Shows `observe` every position that is reached in play.
    pub(super) fn take(
        setting: &Setting,
        rules: &Rules,
        movers: &Movers,
        seed: u64,
        mut observe: impl FnMut(&Machine),
    ) -> Self {
        let (mut survey, mut spent) =
            (Self { kinds: vec![Findings::default(); setting.pieces.len()], sampled: false }, 0);
        // A position for each player and phase.
        let mut stages: BTreeMap<(i32, i32), State> = BTreeMap::new();
        for game in 0..GAMES {
            let mut m = Machine::new(setting, rules, Chance::seeded(seed.wrapping_add(game as u64)));
            m.start();
            observe(&m);
            for ply in 0..PLIES_PER_GAME {
                let has_begun = game > 0 || ply > setting.players as usize;
                if m.state.turn.over || m.take_fault().is_err() || (has_begun && spent > WATCHING) {
                    break;
                }
                if m.state.turn.prev != m.mover() {
                    stages
                        .entry((m.mover(), m.state.tally(Tally::Phase, m.mover())))
                        .or_insert_with(|| m.state.clone());
                }
                m.clear_stacks();
                let legal = m.list_legal();
                spent += work(&mut m, legal.len());
                survey.watch(&mut m, legal.clone());
                let drawn = m.moves[legal.start + m.chance.uniform(legal.len())];
                m.play(drawn, 0);
                observe(&m);
            }
        }
        if !movers.is_empty() {
            survey.probe_all(setting, rules, stages);
        }
        survey
    }

    /// Notes where the legal moves would take each piece.
    fn watch(&mut self, m: &mut Machine, legal: std::ops::Range<usize>) {
        let layer = m.setting.layout.default_layer();
        let mut reached: BTreeMap<i32, BTreeSet<i32>> = BTreeMap::new();
        for index in legal.clone() {
            let listed = m.moves[index];
            if listed.kind == Kind::Add {
                continue;
            }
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
        let rounds: usize = setting.each_piece().map(|(_, piece)| stages_of(movers(piece.owner)).count()).sum();
        // Pieces are freest in the middle, so that is tried first.
        let (sites, mut order) = (setting.sites(layer), Vec::from_iter(0..layer.count() as Site));
        let middle = Point::mean(order.iter().map(|&site| sites.position(site)));
        order.sort_by_key(|&site| (1000.0 * (sites.position(site) - middle).length()) as u64);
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
                let mut spent = 0;
                for &site in &order {
                    if spent > PROBING / rounds as u64 {
                        self.sampled = true;
                        break;
                    }
                    spent +=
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
    /// Gives the work that it took.
    fn probe(&mut self, m: &mut Machine, site: Site, piece: Slot, rival: Option<Slot>) -> u64 {
        let mut spent = 0;
        let layer = m.setting.layout.default_layer();
        let beside = |relation| m.setting.sites(layer).neighbours(site, relation);
        let crowds = [&[][..], beside(Relation::Diagonal), beside(Relation::Orthogonal)];
        for crowd in crowds.into_iter().take(if rival.is_some() { 3 } else { 1 }) {
            let mut moves: Vec<Move> = m.trying(|m| {
                m.state.set_top(layer.place(site as i32), piece);
                crowd
                    .iter()
                    .zip(rival.iter().cycle())
                    .for_each(|(&at, &rival)| m.state.set_top(layer.place(at as i32), rival));
                let rule = m.play_rule(m.mover());
                m.list(rule, |m, listed| m.moves[listed].to_vec())
            });
            let is_sound = m.take_fault().is_ok();
            spent += work(m, moves.len());
            moves.retain(|one| one.from as Site == site);
            if is_sound {
                self.note(m, &moves);
                // A free move may be allowed only because the piece is the last one, in a game that would be over by then.
                let bound = moves.iter().filter(|one| one.kind != Kind::FromTo && is_shift(m, one));
                self.most = self.most.max(bound.map(|one| one.to).collect::<BTreeSet<_>>().len());
            }
        }
        spent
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
