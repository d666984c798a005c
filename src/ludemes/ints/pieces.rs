//! Finding and counting pieces.

use crate::board::SiteType;
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Features, Int, Machine, Reads, Region, Role, Var, code};
use crate::ludemes::{IntOrRole, Lowerer};
use crate::optimise::Stock;
use crate::state::{Layer, List, Members, Place, Plane, Players, SiteSet, Slot};

choice!(
    /// `Mover`, or `of:2`.
    enum Owners {
        Role(Role),
        Player("of": Int),
    }
);

/// The first piece of an owner whose name contains `name`, or -1.
pub(super) fn owned_kind(cx: &Lowerer, name: &str, owner: Int) -> Int {
    let kinds = cx.setting().pieces_by_owner(name);
    let kind = Int::new(owner.reads(), move |m| kinds.get(owner.eval(m) as usize).copied().unwrap_or(-1));
    crate::optimise::fold::int(cx.setting(), &cx.game.rules, kind)
}

/// Which pieces a count or a test is about.
pub(in crate::ludemes) struct Census {
    layer: Layer,
    owners: Owners,
    /// `None` for every kind.
    kinds: Option<Vec<u16>>,
    within: Option<Region>,
    /// The sites that count: the board's, and the hands' unless a type of site was named.
    scope: SiteSet,
    stacking: bool,
}

impl Census {
    pub(in crate::ludemes) fn new(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owners: Option<Owners>,
        name: Option<&str>,
        within: Option<Region>,
    ) -> Self {
        let (layer, owners) = (cx.layer(on), owners.unwrap_or(Owners::Role(Role::All)));
        if let Owners::Role(role) = owners {
            cx.reads_role(role);
        }
        let setting = cx.setting();
        let named = |name| setting.each_piece().filter(move |(_, piece)| piece.name.contains(name));
        let kinds = name.map(|name| named(name).map(|(what, _)| what as u16).collect());
        let mut scope = SiteSet::first(layer.count());
        if on.is_none() {
            scope.extend(setting.layout.hand_sites());
        }
        Self { layer, owners, kinds, within, scope, stacking: cx.has(Features::STACKING) }
    }

    fn reads(&self, cx: &Lowerer) -> Reads {
        let owners = match &self.owners {
            Owners::Role(role) => role.reads(cx.setting()),
            Owners::Player(number) => number.reads(),
        };
        owners | Reads::SITES | self.within.iter().map(Region::reads).collect()
    }

    #[inline]
    fn owners(&self, m: &mut Machine) -> Players {
        let owners = match &self.owners {
            Owners::Role(role) => role.owners(m),
            Owners::Player(number) => Players::only(number.eval(m)),
        };
        Players(owners.0 & (Players::first(m.setting.everybody()).0 | 1))
    }

    /// One word of the set of sites to look at. Without stacks these are exactly the sites of the pieces.
    #[inline]
    fn word(&self, m: &Machine, owners: Players, index: usize) -> u64 {
        let word = |plane| m.state.plane(plane).get(self.layer.words().start + index).copied().unwrap_or(0);
        if self.stacking {
            return word(Plane::OCCUPIED) & self.scope.word(index);
        }
        let owned = owners.iter().fold(0, |sites, owner| sites | word(Plane::owner(owner)));
        let of_kind = |kinds: &Vec<u16>| kinds.iter().fold(0, |sites, &what| sites | word(Plane::piece(what.into())));
        owned & self.kinds.as_ref().map_or(u64::MAX, of_kind) & self.scope.word(index)
    }

    fn sites(&self, m: &mut Machine, owners: Players) -> SiteSet {
        let mut sites = SiteSet::from_words((0..self.scope.words().len()).map(|index| self.word(m, owners, index)));
        if let Some(within) = &self.within {
            sites.intersect_with(within.eval(m).words());
        }
        sites
    }

    fn includes(&self, owners: Players, piece: Slot) -> bool {
        owners.contains(piece.who.into()) && self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&piece.what))
    }

    /// Whether there is no such piece.
    #[inline(never)]
    fn is_empty(&self, m: &mut Machine) -> bool {
        let owners = self.owners(m);
        if !self.stacking && self.within.is_none() {
            return (0..self.scope.words().len()).all(|index| self.word(m, owners, index) == 0);
        }
        let sites = self.sites(m, owners);
        !sites.iter().any(|site| m.state.stack(self.layer.place(site)).any(|piece| self.includes(owners, piece)))
    }

    /// The count where no site holds more than one piece.
    /// Whether there is none of these pieces, as a condition.
    pub(in crate::ludemes) fn absence(self, cx: &Lowerer) -> Cond {
        match (self.stock(cx), self.within.clone()) {
            (None, _) => cx.cond(Reads::SITES, move |m| self.is_empty(m)),
            (Some(stock), None) => cx.cond(Reads::SITES, move |m| stock.is_empty(m)),
            (Some(stock), Some(_)) => {
                let sites = self.region(cx, stock);
                cx.cond(Reads::SITES, move |m| sites.all(m, |m, site| m.state.site(site).count == 0))
            }
        }
    }

    /// The sites with any of the pieces at any level, if the planes tell.
    fn stock(&self, cx: &Lowerer) -> Option<Stock> {
        if !cx.optimises() || !self.layer.is_default() || self.reads(cx).contains(Reads::IMPURE) {
            return None;
        }
        let (role, player) = match &self.owners {
            Owners::Role(role) => (Some(*role), role.number(cx.setting())),
            Owners::Player(number) => (None, number.clone()),
        };
        let kinds: Option<Vec<Int>> =
            self.kinds.as_ref().map(|kinds| kinds.iter().map(|&what| Int::Const(what.into())).collect());
        Stock::new((cx.setting(), &cx.game.rules), (role, &player), kinds.as_deref(), &self.scope, true)
    }

    fn region(&self, cx: &Lowerer, stock: Stock) -> Region {
        Region::intersection(self.within.iter().cloned().chain([stock.region(self.reads(cx))]).collect())
    }

    /// How many of the pieces there are.
    fn total(self, cx: &Lowerer, reads: Reads) -> Int {
        let are_single = !cx.has(Features::STACKING | Features::COUNT | Features::LOOSE_SITES);
        let Some(stock) = self.stock(cx) else {
            return Int::new(reads, move |m| if are_single { self.count_singles(m) } else { self.count_if(m, None) });
        };
        let sites = self.region(cx, stock.clone());
        if are_single && self.within.is_some() {
            return Int::new(reads, move |m| sites.len(m) as i32);
        } else if are_single {
            return Int::new(reads, move |m| stock.len(m) as i32);
        }
        let (same, piles) = (sites.clone(), !self.stacking);
        let count = if piles {
            code(move |m| sites.sum(m, |m, site| m.state.site(site).count))
        } else {
            code(move |m| {
                let owners = stock.owners(m);
                sites.sum(m, |m, site| self.count_plainly(m, owners, site))
            })
        };
        super::at_least_one_a_site(reads, same, count)
    }

    /// Like [`Self::count_in_stack`] with no test, for a site that has at least one of the pieces.
    #[inline]
    fn count_plainly(&self, m: &Machine, owners: Players, site: i32) -> i32 {
        if m.state.site(site).count == 1 {
            return 1;
        }
        let (count, present) = m.state.stack(site as Place).fold((0, 0), |(count, present), piece| {
            (count + i32::from(self.includes(owners, piece)), present | Players::only(piece.who.into()).0)
        });
        count * Players(present & owners.0).len()
    }

    fn count_singles(&self, m: &mut Machine) -> i32 {
        let owners = self.owners(m);
        if self.within.is_some() {
            return self.sites(m, owners).len() as i32;
        }
        (0..self.scope.words().len()).map(|index| crate::state::bit_count(self.word(m, owners, index)) as i32).sum()
    }

    fn count_if(&self, m: &mut Machine, test: Option<&Cond>) -> i32 {
        let owners = self.owners(m);
        let sites = self.sites(m, owners);
        m.keeping([Var::Site, Var::Level], |m| {
            sites.iter().fold(0i32, |count, site| {
                m.vars[Var::Site] = site;
                count.wrapping_add(if self.stacking {
                    self.count_in_stack(m, owners, site, test)
                } else if test.is_none_or(|test| test.eval(m)) {
                    m.top(self.layer, site).count
                } else {
                    0
                })
            })
        })
    }

    fn count_in_stack(&self, m: &mut Machine, owners: Players, site: i32, test: Option<&Cond>) -> i32 {
        let (place, mut present, mut count) = (self.layer.place(site), Players::default(), 0);
        for level in 0..m.state.height(place) {
            let piece = m.state.at_level(place, level);
            present.set(piece.who.into(), true);
            m.vars[Var::Level] = level;
            count += i32::from(self.includes(owners, piece) && test.is_none_or(|test| test.eval(m)));
        }
        // Ludii oddity: a stack is counted once for each of the owners asked about who has a piece in it.
        count * Players(present.0 & owners.0).len()
    }
}

/// The first site of the board with a kind of piece, in a state unless that is -1.
fn site_of(cx: &Lowerer, layer: Layer, what: Int, state: Int) -> Int {
    let stacking = cx.has(Features::STACKING);
    if cx.optimises() && layer.is_default() && state.constant() == Some(-1) {
        let board: Box<[u64]> = SiteSet::first(layer.count()).words().into();
        let first_with = move |m: &mut Machine, what: i32| {
            let words = board.iter().enumerate().filter(|_| m.setting.piece(what).is_some());
            let mut found = words.map(|(word, board)| (word, board & m.state.holding(what as u16, word)));
            found
                .find(|&(_, sites)| sites != 0)
                .map_or(-1, |(word, sites)| 64 * word as i32 + sites.trailing_zeros() as i32)
        };
        return Int::Computed(cx.reads() | Reads::SITES, what.then(first_with));
    }
    if !stacking && state.constant() == Some(-1) {
        return cx.int(Reads::SITES, move |m| {
            let what = what.eval(m);
            m.setting.piece(what).and_then(|_| m.state.first_site(Plane::piece(what), layer)).unwrap_or(-1)
        });
    }
    cx.int(Reads::SITES, move |m| {
        let (state, what) = (state.eval(m), what.eval(m));
        if m.setting.piece(what).is_none() {
            return -1;
        }
        let plane = m.state.plane(if stacking { Plane::OCCUPIED } else { Plane::piece(what) });
        let matches = |piece: Slot| i32::from(piece.what) == what && (state == -1 || piece.state == state);
        let mut sites = Members::of(plane.get(layer.words()).unwrap_or(&[])).take_while(|&site| layer.on_board(site));
        sites.find(|&site| m.state.stack(layer.place(site)).any(matches)).unwrap_or(-1)
    })
}

ludemes!(
    /// How many pieces there are, by default of every owner and kind, on the board and in hands.
    #[ludeme("count Pieces", example = "(count Pieces Mover \"Disc\" in:(sites Board))")]
    fn count_pieces(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owners: Option<Owners>,
        /// Part of the name of the pieces. `"Bag"` counts the dominoes not yet drawn.
        name: Option<String>,
        #[named] in_: Option<Region>,
        /// A test of each piece, with `(site)` and `(level)` set.
        #[named]
        if_: Option<Cond>,
    ) -> Int {
        if name.as_deref() == Some("Bag") {
            return Ok(cx.int(Reads::STATE, |m| m.state.list(List::BONEYARD).len() as i32));
        }
        let census = Census::new(cx, on, owners, name.as_deref(), in_);
        let bound: &[Var] = if census.stacking { &[Var::Site, Var::Level] } else { &[Var::Site] };
        let reads = census.reads(cx) | if_.iter().map(|test| test.reads().binding(bound)).collect();
        let count = match if_ {
            None => census.total(cx, reads),
            Some(test) => Int::new(reads, move |m| census.count_if(m, Some(&test))),
        };
        Ok(cx.slow_int(count))
    }

    /// The first site of the board that holds a player's piece with this name; -1 if there is none.
    #[ludeme("where", example = "(where \"Disc\" Mover)")]
    fn where_named(
        cx: &mut Lowerer,
        name: String,
        owner: IntOrRole,
        #[named]
        #[default("-1")]
        state: Int,
        on: Option<SiteType>,
    ) -> Int {
        let (layer, owner) = (cx.layer(on), owner.number(cx));
        Ok(site_of(cx, layer, owned_kind(cx, &name, owner), state))
    }

    /// The first site of the board that holds a kind of piece; -1 if there is none.
    #[ludeme("where", example = "(where (id \"Disc1\"))")]
    fn where_kind(cx: &mut Lowerer, what: Int, on: Option<SiteType>) -> Int {
        let layer = cx.layer(on);
        Ok(site_of(cx, layer, what, Int::Const(-1)))
    }
);
