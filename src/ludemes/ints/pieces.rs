//! Finding and counting pieces.

use crate::ludemes::prelude::*;

choice!(
    /// `Mover`, or `of:2`.
    enum Owners {
        Role(Role),
        Player("of": Int),
    }
);

/// The first piece of an owner whose name contains `name`, or -1.
pub(super) fn owned_kind(cx: &Lowerer, name: &str, owner: Int) -> Int {
    owner.look_up(name, cx.setting().pieces_by_owner(name), -1)
}

/// Which pieces a count or a test is about.
pub(in crate::ludemes) struct Census {
    grid: Grid,
    owners: Set,
    /// `None` for every kind.
    kinds: Option<Set>,
    /// The occupied sites to look at: the board's, and the hands' unless a type of site was named.
    sites: Set,
}

impl Census {
    pub(in crate::ludemes) fn new(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owners: Option<Owners>,
        name: Option<&str>,
        within: Option<Region>,
    ) -> Self {
        let (grid, setting) = (grid(cx, on), cx.setting());
        let owners = match owners.unwrap_or(Owners::Role(Role::All)) {
            Owners::Role(role) => owners_of(cx, role),
            Owners::Player(number) => Set::single(number),
        };
        let named = |name| {
            Set::fixed(
                setting
                    .each_piece()
                    .filter(|(_, piece)| piece.name.contains(name))
                    .map(|it| it.0),
            )
        };
        let hands = Set::fixed(setting.layout.hand_sites().filter(|_| on.is_none()));
        let sites = Set::join([grid.occupied(), hands]).filter(|site| grid.what(site).is_not(0));
        let sites = within.map_or(sites.clone(), |within| sites.intersect(&within));
        Self {
            grid,
            owners,
            kinds: name.map(named),
            sites,
        }
    }

    fn includes(&self, owners: &Set, site: &Int, level: &Int) -> Bool {
        let read = |field| self.grid.at_level(field, site, level);
        owners.contains(read(Field::Who))
            & all(self
                .kinds
                .iter()
                .map(|kinds| kinds.contains(read(Field::What))))
    }

    pub(in crate::ludemes) fn is_empty(&self) -> Bool {
        let has_any = |owners: &Set, site: &Int| {
            self.grid
                .levels(site)
                .any(|level| self.includes(owners, site, level))
        };
        !self
            .owners
            .bind(|owners| self.sites.any(|site| has_any(owners, site)))
    }

    fn count(&self, cx: &Lowerer, test: Cond) -> Int {
        let grid = self.grid;
        let at_site = |owners: &Set, site: &Int| {
            if !cx.has(Features::STACKING) {
                return (self.includes(owners, site, &0.into()) & SITE.with(site, test))
                    .pick(grid.count(site), 0);
            }
            let counted = grid
                .levels(site)
                .filter_as(LEVEL, self.includes(owners, site, &LEVEL.get()) & test);
            // Ludii oddity: a stack is counted once for each of the owners asked about who has a piece in it.
            SITE.with(site, counted.len()) * owners.intersect(&grid.stack(Field::Who, site)).len()
        };
        self.owners
            .bind(|owners| self.sites.map(|site| at_site(owners, site)).sum())
    }
}

/// Whether the piece at a level is of a kind, and in a state unless that is -1.
pub(super) fn is_piece(grid: Grid, site: &Int, level: &Int, what: &Int, state: &Int) -> Bool {
    grid.at_level(Field::What, site, level).is(what)
        & (state.is(-1) | grid.at_level(Field::State, site, level).is(state))
}

fn site_of(grid: Grid, what: Int, state: Int) -> Int {
    state.bind(|state| {
        what.bind(|what| {
            let fits = |site: &Int| {
                state.is(-1)
                    | grid
                        .levels(site)
                        .any(|level| is_piece(grid, site, level, what, state))
            };
            grid.plane(Plane::Holding, what)
                .filter(|site| grid.on_board(site) & fits(site))
                .nth(0, -1)
        })
    })
}

ludemes!(
    /// How many pieces there are, by default of every owner and kind, on the board and in hands.
    #[ludeme(
        "count Pieces",
        example = "(count Pieces Mover \"Disc\" in:(sites Board))"
    )]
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
            return Ok(stored(Stored::BONEYARD).len());
        }
        Ok(Census::new(cx, on, owners, name.as_deref(), in_).count(cx, all(if_)))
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
        Ok(site_of(
            grid(cx, on),
            owned_kind(cx, &name, owner.number(cx)),
            state,
        ))
    }

    /// The first site of the board that holds a kind of piece; -1 if there is none.
    #[ludeme("where", example = "(where (id \"Disc1\"))")]
    fn where_kind(cx: &mut Lowerer, what: Int, on: Option<SiteType>) -> Int {
        Ok(site_of(grid(cx, on), what, (-1).into()))
    }
);
