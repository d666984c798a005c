//! What the searches for groups and connections share.

use super::Adjacency;
use crate::board::Site;
use crate::ir::{Cond, Features, Headings, Int, Machine, Reads, Role, Var};
use crate::ludemes::{Lowerer, PlayerOrRole};
use crate::optimise::Sieve;
use crate::source::Span;
use crate::state::{Layer, Plane, Players, SiteSet};

/// Those of `sites` for which `test` holds while `var` is the site.
#[inline]
pub(crate) fn passing(m: &mut Machine, var: Var, test: &Cond, mut sites: SiteSet) -> SiteSet {
    m.keeping([var], |m| {
        if !goes_by_piece(m, var, test) {
            sites.retain(|site| {
                m.vars[var] = site;
                test.eval(m)
            });
            return sites;
        }
        // One site answers for all that hold the same kind of piece, or nothing.
        let layer = m.setting.layout.default_layer();
        let mut untested = sites.clone();
        while let Some(site) = untested.pop_first() {
            m.vars[var] = site;
            let (holds, top) = (test.eval(m), m.top(layer, site));
            let mut alike = untested.clone();
            match top.what {
                0 if top.count == 0 && layer.on_board(site) => {
                    alike.intersect_with(SiteSet::first(layer.count()).words());
                    alike.subtract(m.state.plane(Plane::OCCUPIED));
                }
                0 => alike = SiteSet::new(),
                what => alike.intersect_with(m.state.plane(Plane::piece(what.into()))),
            }
            untested.subtract(alike.words());
            if !holds {
                sites.remove(site);
                sites.subtract(alike.words());
            }
        }
        sites
    })
}

/// Whether all that `test` asks of the site in `var` is which piece is on it.
#[inline]
fn goes_by_piece(m: &Machine, var: Var, test: &Cond) -> bool {
    let reads = test.reads();
    reads.contains(Reads::piece_at(var))
        && !reads.intersects(Reads::var(var) | Reads::IMPURE)
        && !m.setting.has(Features::LOOSE_SITES)
}

/// The board sites of a layer that hold this kind of piece, or for 0 no piece.
#[inline]
pub(super) fn holding(m: &Machine, layer: Layer, what: u16) -> SiteSet {
    if what != 0 {
        return m.state.board_sites(Plane::piece(what.into()), layer);
    }
    let mut sites = SiteSet::first(layer.count());
    sites.subtract(held_by(m, layer, Role::All.owners(m)).words());
    sites
}

/// The board sites of a layer whose top piece belongs to any of these.
#[inline]
pub(super) fn held_by(m: &Machine, layer: Layer, owners: Players) -> SiteSet {
    let mut sites = SiteSet::new();
    for owner in owners.iter().take_while(|&owner| owner <= m.setting.everybody()) {
        sites.union_with(m.state.board_sites(Plane::owner(owner), layer).words());
    }
    sites
}

/// A player, or a role that may be several.
pub(crate) enum Owners {
    One(Int),
    Role(Role),
}

impl Owners {
    pub(crate) fn new(cx: &mut Lowerer, who: PlayerOrRole) -> Self {
        match who {
            PlayerOrRole::Player(number) => Self::One(number.0),
            PlayerOrRole::Role(role) => {
                cx.reads_role(role);
                Self::Role(role)
            }
        }
    }

    pub(crate) fn eval(&self, m: &mut Machine) -> Players {
        match self {
            Self::One(number) => Players::only(number.eval(m)),
            Self::Role(role) => role.owners(m),
        }
    }
}

/// The steps by which a group of sites hangs together.
pub(super) struct Links {
    pub(super) layer: Layer,
    span: Span,
    directions: Headings,
    /// If the directions are the same everywhere.
    pub(super) table: Option<Adjacency>,
    /// The test on `(to)` that sites must pass to be entered, if it can be put to all of them at once.
    members: Option<Sieve>,
}

impl Links {
    pub(super) fn new(cx: &Lowerer, layer: Layer, directions: Headings) -> Self {
        let table =
            if let Headings::Fixed(fixed) = &directions { Some(Adjacency::of(cx.sites(layer), fixed)) } else { None };
        Self { layer, span: cx.span(), directions, table, members: None }
    }

    /// The same links, knowing which test [`Self::members`] and [`Self::flood_passing`] will be given.
    pub(super) fn testing(self, cx: &Lowerer, test: Option<&Cond>) -> Self {
        let members = test.map(|test| cx.sieve(self.layer, test.clone(), [Var::To; 2]));
        Self { members: members.filter(Sieve::is_setwise), ..self }
    }

    /// The sites of the board that pass the test, if they can all be found at once.
    #[inline]
    pub(super) fn members(&self, m: &mut Machine) -> Option<SiteSet> {
        let (sieve, words) = (self.members.as_ref()?, 0..self.layer.words().len() as u32);
        Some(SiteSet::from_words(words.map(|word| sieve.pass(m, word, self.layer.board_bits(word)))))
    }

    #[inline]
    pub(super) fn each_step(&self, m: &mut Machine, from: i32, mut visit: impl FnMut(&mut Machine, i32)) {
        if let Some(table) = &self.table {
            return table.beside(from).iter().for_each(|&to| visit(m, to as i32));
        }
        let sites = m.setting.sites(self.layer);
        for direction in self.directions.at(m, self.layer, from as Site) {
            sites.steps(from as Site, direction).iter().for_each(|&to| visit(m, to as i32));
        }
    }

    /// Every site one step from any of these, which are on the board.
    #[inline]
    pub(super) fn around(&self, m: &mut Machine, sites: &SiteSet) -> SiteSet {
        if let Some(table) = &self.table {
            return table.around(sites);
        }
        let mut all = SiteSet::new();
        sites.iter().for_each(|from| self.each_step(m, from, |_, to| _ = all.insert(to)));
        all
    }

    /// A site of the board, and all that can be reached from it through `within`.
    #[inline]
    pub(super) fn flood(&self, m: &mut Machine, start: i32, within: &[u64]) -> SiteSet {
        match &self.table {
            Some(table) => table.flood(start as Site, within),
            None => self.flood_where(m, start, |_, site| {
                within.get(site as usize / 64).is_some_and(|word| word >> (site % 64) & 1 != 0)
            }),
        }
    }

    /// Like [`Self::flood`], through the sites that `enters` accepts. It is asked about each at most once.
    pub(super) fn flood_where(
        &self,
        m: &mut Machine,
        start: i32,
        mut enters: impl FnMut(&mut Machine, i32) -> bool,
    ) -> SiteSet {
        let mut reached = SiteSet::from_iter([start]);
        let (mut seen, mut pending) = (reached.clone(), reached.clone());
        while let Some(site) = pending.pop_first().filter(|_| m.spend(1, self.span)) {
            self.each_step(m, site, |m, next| {
                if seen.insert(next) && enters(m, next) {
                    reached.insert(next);
                    pending.insert(next);
                }
            });
        }
        reached
    }

    /// Like [`Self::flood`], through the sites for which `test` holds as `(to)`.
    pub(super) fn flood_passing(&self, m: &mut Machine, start: i32, test: &Cond) -> SiteSet {
        match self.members(m) {
            Some(members) => self.flood(m, start, members.words()),
            None => self.flood_where(m, start, |m, site| m.with(Var::To, site, |m| test.eval(m))),
        }
    }
}
