//! A fixed number for each move that a game may offer.
//!
//! 1. [`offers`] finds the sites that moves may have, and how many different moves may share them.
//! 2. Each such key gets so many numbers in a row, in the order of its sites.
//! 3. A move that this has not allowed for takes the highest number that is free in its position.
//!
//! Invariant: reads only the program as it was lowered, so no pass or back end changes a number.

mod bound;
mod offers;
mod values;

use std::collections::HashSet;
use std::ops::Range;

use gdc_codegen::Listing;
use gdc_ir::schema::{Features, Place, Setting, Tally};
use gdc_ir::{Kind, Label, Op, Program};
use gdc_runtime::Action;

use self::offers::{Analysis, Key, Offers, SITELESS, generators};
use crate::position::place_name;
use crate::{Game, ListedMove, PlayError, Position};

/// The most numbers that a game may have.
const MAX_ACTIONS: usize = 1 << 24;

/// The most numbers that one pair of sites gets for itself.
const MAX_WIDTH: usize = 64;

/// How many numbers are kept for moves that could not be counted before play.
const SPARE: usize = 64;

/// The fewest numbers that a game with such moves has, since a few sites may hold a great many pieces to choose among.
const FEWEST_IF_OPEN: usize = 1024;

/// The numbers of a game's moves. They follow the sites that a move goes from and to, and then come the pass and the
/// other moves without sites. Moves that share their sites have neighbouring numbers.
///
/// ```
/// let game = gdc::Game::bundled("tic-tac-toe").expect("it is bundled");
/// let actions = game.actions()?;
/// assert_eq!((actions.count(), actions.name(4), actions.name(9)), (10, Some("B2".into()), Some("pass".into())));
/// # Ok::<(), gdc::PlayError>(())
/// ```
#[derive(Debug)]
pub struct ActionSpace {
    /// For the game, or for each game of a match.
    stages: Vec<Numbering>,
    count: usize,
    outcomes: usize,
}

#[derive(Debug)]
struct Numbering {
    schema: std::sync::Arc<Setting>,
    /// By the place that moves go from: where its keys begin.
    rows: Vec<u32>,
    /// The place that each key goes to, and its first number. One more ends the last.
    keys: Vec<(Place, u32)>,
    count: usize,
}

/// A legal move by its two names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Numbered {
    /// Its number in the game's [`ActionSpace`].
    pub action: u32,
    /// Its index among the position's [moves](Position::moves).
    pub index: u32,
}

impl Game {
    /// The numbers of its moves, worked out when first asked for. Fails if there would be over 16 million.
    pub fn actions(&self) -> Result<&ActionSpace, PlayError> {
        let space = self.0.actions.get_or_init(|| ActionSpace::of(self));
        space.as_ref().ok_or_else(|| {
            PlayError::misuse(format!(
                "{} has too many different moves to number: over {MAX_ACTIONS}",
                self.name()
            ))
        })
    }
}

impl ActionSpace {
    /// Goes up when a release numbers the moves of any game differently.
    pub const VERSION: u32 = 1;

    fn of(game: &Game) -> Option<Self> {
        let stages: Vec<_> = game.programs().map(Numbering::of).collect::<Option<_>>()?;
        let count = stages.iter().map(|stage| stage.count).max()?;
        let outcomes = game.programs().map(|program| widest_draw(program, count));
        Some(Self {
            stages,
            count,
            outcomes: outcomes.max()?,
        })
    }

    /// Every number is below this.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The most ways that one draw of chance can fall. Where the rules set no bound, it is the number of sites, of
    /// kinds of piece or of actions, whichever is greatest.
    pub fn chance_outcomes(&self) -> usize {
        self.outcomes
    }

    /// The number of the moves that begin and end at a site, if they have just one.
    pub(crate) fn only_one_at(&self, label: Label, site: i32) -> Option<u32> {
        let own = self.stages[0].of_sites(label, [site; 2]);
        (own.len() == 1).then_some(own.start)
    }

    /// What a number stands for in any position, such as `E2-E4`, `E8 #2` or `spare 3`. Of a match it is that of the
    /// first game.
    pub fn name(&self, action: usize) -> Option<String> {
        let Numbering {
            schema, rows, keys, ..
        } = &self.stages[0];
        if let Some(logic) = &schema.logic {
            return logic.moves.get(action).cloned();
        }
        let key = keys.partition_point(|&(_, first)| first as usize <= action);
        let (key, (to, first)) = (key.checked_sub(1)?, keys[key.checked_sub(1)?]);
        if key + 1 == keys.len() {
            return (action < self.count).then(|| format!("spare {}", self.count - action));
        }
        let from = (rows.partition_point(|&start| start as usize <= key) - 1) as Place;
        let name = |place| place_name(schema, place);
        let sites = match usize::from(from) > schema.layout.places() {
            true => format!("{:?}", SITELESS[usize::from(to)]).to_lowercase(),
            false if from == to => name(to),
            false => format!("{}-{}", name(from), name(to)),
        };
        Some(match action - first as usize {
            0 => sites,
            nth => format!("{sites} #{}", nth + 1),
        })
    }
}

impl Numbering {
    fn of(program: &Program) -> Option<Self> {
        if let Some(logic) = &program.schema.logic {
            let (schema, count) = (program.schema.clone(), logic.moves.len().max(1));
            return Some(Self {
                schema,
                rows: Vec::new(),
                keys: Vec::new(),
                count,
            });
        }
        let offers = (Analysis::new(program).offers()).or_else(|| every_key(program))?;
        let places = program.schema.layout.places();
        let (mut rows, mut keys, mut count) = (Vec::new(), Vec::new(), 0);
        let mut is_open = offers.is_open;
        for (key, wanted) in offers.keys {
            let width = match usize::from(key.from) > places {
                true => wanted,
                false => wanted.min(MAX_WIDTH),
            };
            rows.resize(usize::from(key.from) + 1, keys.len() as u32);
            keys.push((key.to, count as u32));
            count += width;
            is_open |= width < wanted;
        }
        rows.resize(places + 3, keys.len() as u32);
        keys.push((0, count as u32));
        if is_open {
            count = FEWEST_IF_OPEN.max(count + SPARE);
        }
        (count <= MAX_ACTIONS).then(|| Self {
            schema: program.schema.clone(),
            rows,
            keys,
            count,
        })
    }

    /// The numbers that are kept for moves of these sites.
    #[inline]
    fn own(&self, listed: &ListedMove) -> Range<u32> {
        match listed.label.kind {
            Kind::Named => listed.levels[0] as u32..listed.levels[0] as u32 + 1,
            _ => self.of_sites(listed.label, listed.sites),
        }
    }

    #[inline]
    fn of_sites(&self, label: Label, sites: [i32; 2]) -> Range<u32> {
        let key = Key::of(&self.schema, label, sites);
        let from = usize::from(key.from);
        let (start, end) = (self.rows[from] as usize, self.rows[from + 1] as usize);
        match self.keys[start..end].binary_search_by_key(&key.to, |&(to, _)| to) {
            Ok(nth) => self.keys[start + nth].1..self.keys[start + nth + 1].1,
            Err(_) => 0..0,
        }
    }

    /// Tells moves of the same sites apart by what is chosen, so that a choice keeps its number when others are illegal.
    fn choice(&self, listing: &Listing, listed: &ListedMove) -> u32 {
        let schema = &*self.schema;
        // What a move does may depend on secrets.
        if schema.has(Features::HIDDEN) {
            return 0;
        }
        let among_owners = |what: u16| {
            let (earlier, rest) = schema.pieces.split_at(what.into());
            let is_alike = |piece: &&gdc_ir::schema::Piece| piece.owner == rest[0].owner;
            earlier.iter().skip(1).filter(is_alike).count() as i32
        };
        let chosen = |action: &Action| match (*action, listed.label.kind) {
            (Action::Add { marks, .. } | Action::Move { marks, .. }, _) if marks.state >= 0 => {
                Some(marks.state.into())
            }
            (Action::Mark { marks, .. }, _) if marks.rotation >= 0 => Some(marks.rotation.into()),
            (Action::Add { what, .. }, Kind::Add)
            | (Action::Promote { what, .. }, Kind::Promote) => Some(among_owners(what)),
            (Action::MoveMany { count, .. }, _) => Some(count.saturating_sub(1)),
            (Action::SetTally(Tally::Amount, _, number), Kind::Bet)
            | (Action::Vote(number), Kind::Vote)
            | (Action::Remember(_, number), Kind::Propose)
            | (Action::SetNext(number), Kind::ChooseNext)
            | (Action::Set(_, number), Kind::ChooseTrumps) => Some(number),
            _ => None,
        };
        let choice = listing.actions(listed).iter().rev().find_map(chosen);
        choice.unwrap_or(0) as u32
    }

    /// Tells whether there are numbers enough.
    #[inline]
    fn number(
        &self,
        listing: &Listing,
        moves: &[ListedMove],
        count: u32,
        legal: &mut Vec<Numbered>,
    ) -> bool {
        legal.clear();
        legal.extend((0..).zip(moves).map(|(index, listed)| {
            let own = self.own(listed);
            let action = match own.end - own.start {
                0 => count,
                1 => own.start,
                width => own.start + self.choice(listing, listed) % width,
            };
            Numbered { action, index }
        }));
        let is_settled = |legal: &[Numbered]| {
            legal.is_sorted_by(|a, b| a.action < b.action)
                && legal.last().is_none_or(|last| last.action < count)
        };
        if is_settled(legal) {
            return true;
        }
        legal.sort_unstable();
        is_settled(legal) || self.separate(listing, moves, count, legal)
    }

    /// Drops the repeats among moves that want the same number, and finds the others a free one.
    fn separate(
        &self,
        listing: &Listing,
        moves: &[ListedMove],
        count: u32,
        legal: &mut Vec<Numbered>,
    ) -> bool {
        let is_same = |a: u32, b: u32| is_same(listing, &moves[a as usize], &moves[b as usize]);
        let (mut placed, mut displaced) = (Vec::with_capacity(legal.len()), Vec::new());
        for rivals in legal.chunk_by(|a, b| a.action == b.action) {
            let first = displaced.len();
            for &Numbered { index, .. } in rivals {
                if !displaced[first..].iter().any(|&kept| is_same(kept, index)) {
                    displaced.push(index);
                }
            }
            if rivals[0].action < count {
                placed.push(rivals[0]);
                displaced.remove(first);
            }
        }
        *legal = placed;
        if displaced.is_empty() {
            return true;
        }
        let mut taken: HashSet<u32> = legal.iter().map(|each| each.action).collect();
        displaced.retain(|&index| {
            let action = (self.own(&moves[index as usize])).find(|&action| taken.insert(action));
            legal.extend(action.map(|action| Numbered { action, index }));
            action.is_none()
        });
        let wanted = legal.len() + displaced.len();
        let free = (0..count).rev().filter(|action| !taken.contains(action));
        legal.extend(
            free.zip(displaced)
                .map(|(action, index)| Numbered { action, index }),
        );
        legal.sort_unstable();
        legal.len() == wanted
    }
}

/// Rules may list one move twice.
fn is_same(listing: &Listing, a: &ListedMove, b: &ListedMove) -> bool {
    (a.label, a.mover, a.sites, a.levels) == (b.label, b.mover, b.sites, b.levels)
        && listing.actions(a) == listing.actions(b)
        && listing.consequences(a) == listing.consequences(b)
}

/// For rules that are too much to analyse: every site, or every pair of sites.
fn every_key(program: &Program) -> Option<Offers> {
    let places = program.schema.layout.places() as Place;
    let has_pairs = generators(program).into_iter().any(|id| {
        let node = program.node(id);
        matches!(node.op, Op::Emit(_)) && program.node(node.args[0]) != program.node(node.args[1])
    });
    if has_pairs && usize::from(places).pow(2) > MAX_ACTIONS {
        return None;
    }
    let targets = |from| if has_pairs { 0..places } else { from..from + 1 };
    let pairs = (0..places).flat_map(|from| targets(from).map(move |to| (from, to)));
    let siteless = (0..SITELESS.len() as Place).map(|kind| (places + 1, kind));
    let keys = pairs
        .chain(siteless)
        .map(|(from, to)| (Key { from, to }, 1));
    Some(Offers {
        keys: keys.collect(),
        is_open: true,
    })
}

fn widest_draw(program: &Program, actions: usize) -> usize {
    if let Some(logic) = &program.schema.logic {
        return logic
            .roles
            .iter()
            .find(|role| role.player.is_none())
            .map_or(0, |role| role.offers.len());
    }
    let (schema, mut analysis) = (&program.schema, Analysis::new(program));
    let otherwise = actions.max(schema.layout.places()).max(schema.pieces.len());
    let ways = |node: &gdc_ir::Node| {
        let most = match node.op {
            Op::Draw => {
                (analysis.number(node.args[0]).limits()).map(|(_, most)| most.max(0) as usize)
            }
            Op::DrawWeighted => Some(analysis.value(node.args[0]).most()),
            Op::Roll => schema.pieces.iter().map(|piece| piece.faces.len()).max(),
            _ => Some(0),
        };
        most.filter(|&most| most < usize::MAX).unwrap_or(otherwise)
    };
    program.nodes.iter().map(ways).max().unwrap_or(0)
}

impl Position {
    /// The number of the legal move with this index.
    pub fn action_of(&mut self, index: usize) -> Result<u32, PlayError> {
        let mut legal = Vec::new();
        self.number_moves(&mut legal)?;
        let listed = self.list()?;
        let (listing, count) = (&self.machine.listing, listed.len());
        let moves = &listing.moves[listed];
        let is_it = |it: &&Numbered| is_same(listing, &moves[it.index as usize], &moves[index]);
        let found = legal.iter().filter(|_| index < count).find(is_it);
        (found.map(|it| it.action)).ok_or_else(|| PlayError::no_such_move(index, count))
    }

    /// Fills `legal` with the legal moves, ascending by number. Of moves that do just the same, only the first is given.
    #[inline]
    pub fn number_moves(&mut self, legal: &mut Vec<Numbered>) -> Result<(), PlayError> {
        let listed = self.list()?;
        let (space, listing) = (self.game.actions()?, &self.machine.listing);
        let (numbering, moves) = (&space.stages[self.stage()], &listing.moves[listed]);
        if numbering.number(listing, moves, space.count as u32, legal) {
            return Ok(());
        }
        Err(self.refusal(format!(
            "there are more different legal moves than the game's {} action numbers",
            space.count
        )))
    }
}
