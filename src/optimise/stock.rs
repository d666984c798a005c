//! Where some owners' pieces are, with the planes to read looked up in advance.

use crate::ir::{Features, Int, Machine, Reads, Region, Role, Rules, Setting, Var};
use crate::state::{Plane, Players, SiteSet, State, count_bits};

/// The sites, of the layer played on, that have pieces of certain owners and kinds.
#[derive(Clone)]
pub(crate) struct Stock {
    /// The player whom the owners depend on.
    key: Int,
    /// By that player, and then one for any other number.
    rows: Box<[Row]>,
    scope: Box<[u64]>,
}

#[derive(Clone)]
struct Row {
    owners: Players,
    /// The offsets of the planes. Two are always read, since few rows have more.
    first: [u32; 2],
    others: Box<[u32]>,
}

impl Row {
    #[inline(always)]
    fn word(&self, state: &State, word: u32) -> u64 {
        let first = state.word_at(self.first[0] + word) | state.word_at(self.first[1] + word);
        if self.others.is_empty() { first } else { first | self.other_planes(state, word) }
    }

    #[inline(never)]
    fn other_planes(&self, state: &State, word: u32) -> u64 {
        self.others.iter().fold(0, |sites, offset| sites | state.word_at(offset + word))
    }
}

impl Stock {
    /// The pieces of a role, or else of a `player`. Pieces under the top count if it is `deep`. `None` if the planes
    /// cannot tell.
    pub(crate) fn new(
        (setting, rules): (&Setting, &Rules),
        (role, player): (Option<Role>, &Int),
        kinds: Option<&[Int]>,
        scope: &SiteSet,
        deep: bool,
    ) -> Option<Self> {
        let key = match role {
            None | Some(Role::Next | Role::Prev | Role::Player) => player.clone(),
            Some(role) if Reads::MOVER.contains(role.reads(setting)) => Int::Mover,
            Some(_) => return None,
        };
        let is_keyed = |kind: &Int| {
            kind.constant().is_some() || (kind.reads() == key.reads() && matches!(key, Int::Mover | Int::Next))
        };
        if !kinds.into_iter().flatten().all(is_keyed) {
            return None;
        }
        let is_loose = setting.has(Features::LOOSE_SITES);
        if key.reads().contains(Reads::IMPURE) || setting.has(Features::LARGE_PIECES) || (is_loose && kinds.is_some()) {
            return None;
        }
        let (mut m, dimensions) = (Machine::bare(setting, rules), setting.dimensions());
        let row = |number: i32| {
            let turn = &mut m.state.turn;
            [turn.mover, turn.next, turn.prev, m.vars[Var::Player]] = [number; 4];
            let owners = role.map_or(Players::only(number), |role| role.owners(&m));
            let owners = Players(owners.0 & (Players::first(setting.everybody()).0 | 1));
            let owns_any = |&owner: &i32| is_loose || setting.each_piece().any(|(_, piece)| piece.owner == owner);
            let is_owned = |&what: &i32| setting.piece(what).is_some_and(|piece| owners.contains(piece.owner));
            let mut planes: Vec<Plane> = match kinds {
                Some(kinds) => kinds.iter().map(|kind| kind.eval(&mut m)).filter(is_owned).map(Plane::piece).collect(),
                None => owners.iter().filter(owns_any).map(Plane::owner).collect(),
            };
            if deep && dimensions.stacking {
                planes.extend(planes.clone().into_iter().map(|plane| plane.buried(dimensions)));
            }
            let first = [planes.pop(), planes.pop()].map(|plane| plane.unwrap_or(Plane::NONE).offset(dimensions));
            Row { owners, first, others: planes.into_iter().map(|plane| plane.offset(dimensions)).collect() }
        };
        let rows = (0..=setting.everybody() + 1).map(row).collect();
        m.take_fault().is_ok().then(|| Self { key, rows, scope: scope.words().into() })
    }

    #[inline(always)]
    fn row(&self, m: &mut Machine) -> &Row {
        let key = match self.key {
            Int::Mover => m.mover(),
            Int::Next => m.state.turn.next,
            _ => self.key.eval(m),
        };
        &self.rows[(key as u32 as usize).min(self.rows.len() - 1)]
    }

    #[inline(always)]
    pub(crate) fn owners(&self, m: &mut Machine) -> Players {
        self.row(m).owners
    }

    /// Folds its words, with no loop for a board of one.
    #[inline(always)]
    fn fold<T>(&self, m: &mut Machine, first: T, add: impl Fn(T, u64) -> T) -> T {
        let (row, state) = (self.row(m), &m.state);
        if let [scope] = *self.scope {
            return add(first, row.word(state, 0) & scope);
        }
        (0..).zip(&self.scope).fold(first, |all, (word, scope)| add(all, row.word(state, word) & scope))
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self, m: &mut Machine) -> bool {
        self.fold(m, 0, |all, sites| all | sites) == 0
    }

    #[inline(always)]
    pub(crate) fn len(&self, m: &mut Machine) -> usize {
        self.fold(m, 0, |count, sites| count + count_bits(sites))
    }

    pub(crate) fn region(self, reads: Reads) -> Region {
        Region::wordwise(reads, 64 * self.scope.len(), move |m, word, sites| {
            sites & self.row(m).word(&m.state, word) & self.scope[word as usize]
        })
    }
}
