//! The sites of one type, and what rules ask about them.

use gdc_ir::schema::{Layer, Piece};
use gdc_ir::terms::{Body, Bool, Int, List, Numbers, Sequence, Set, Typed};
use gdc_ir::{Field, Geometry, Op, Plane, node};

use crate::board::{Absolute, Area, Site, SiteType, Sites};
use crate::ludemes::Lowerer;

/// A number that is no site reads as an empty one, with no neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    pub(super) on: SiteType,
    pub(super) layer: Layer,
}

/// The sites of one type, by default of the type played on.
pub(super) fn grid(cx: &mut Lowerer, on: Option<SiteType>) -> Grid {
    let layer = cx.layer(on);
    Grid {
        on: layer.on,
        layer,
    }
}

/// The sites of one type, for their geometry alone. Unlike [`grid`], it makes no room for pieces on them.
pub(super) fn geometry(cx: &Lowerer, on: Option<SiteType>) -> Grid {
    let on = on.unwrap_or(cx.setting().board.default_type);
    Grid {
        on,
        layer: cx.setting().layout.layer(on),
    }
}

pub(super) fn set_of(sites: &[Site]) -> Set {
    Set::fixed(sites.iter().map(|&site| site as i32))
}

/// Something about a kind of piece, with `otherwise` for a number that is no kind's. Kind 0 stands for no piece.
pub(super) fn of_piece(
    cx: &Lowerer,
    what: &Int,
    name: &str,
    fact: impl Fn(&Piece) -> i32,
    otherwise: i32,
) -> Int {
    what.look_up(name, cx.setting().pieces.iter().map(fact), otherwise)
}

/// The way that a kind of piece faces, by default north.
pub(super) fn facing_of(cx: &Lowerer, what: &Int) -> Int {
    of_piece(
        cx,
        what,
        "facing",
        |piece| piece.facing.unwrap_or(Absolute::N) as i32,
        Absolute::N as i32,
    )
}

impl Grid {
    /// How many sites the board has.
    pub(super) fn size(self) -> i32 {
        self.layer.count() as i32
    }

    pub(super) fn board(self) -> Set {
        Set::fixed(0..self.size())
    }

    pub(super) fn on_board(self, site: impl Into<Int>) -> Bool {
        site.into().within(0, self.size() - 1)
    }

    /// Whether a number is a site, on the board or in a hand.
    pub(super) fn has(self, site: impl Into<Int>) -> Bool {
        let [first, hands] = self.layer.numbers();
        let in_hand = |site: &Int| {
            if hands.end <= first.end {
                false.into()
            } else {
                site.within(hands.start, hands.end - 1)
            }
        };
        site.into()
            .bind(|site| site.within(0, first.end - 1) | in_hand(site))
    }

    /// Where a site's registers are, among those that are kept for each place. There is one more, for no site.
    pub(super) fn place(self, cx: &Lowerer, site: &Int) -> Int {
        let [first, hands] = self.layer.numbers();
        let places = (0..first.end.max(hands.end)).map(|site| self.layer.place(site).into());
        site.look_up("place", places, cx.setting().layout.places() as i32)
    }

    /// A fact about the top piece.
    pub(super) fn top(self, field: Field, site: impl Into<Int>) -> Int {
        node!(Op::Cell(field, self.on), site.into())
    }

    pub(super) fn at_level(self, field: Field, site: impl Into<Int>, level: impl Into<Int>) -> Int {
        node!(Op::CellAt(field, self.on), site.into(), level.into())
    }

    pub(super) fn what(self, site: impl Into<Int>) -> Int {
        self.top(Field::What, site)
    }

    pub(super) fn who(self, site: impl Into<Int>) -> Int {
        self.top(Field::Who, site)
    }

    pub(super) fn count(self, site: impl Into<Int>) -> Int {
        self.top(Field::Count, site)
    }

    pub(super) fn height(self, site: impl Into<Int>) -> Int {
        self.top(Field::Height, site)
    }

    /// The levels of a site, from the bottom up.
    pub(super) fn levels(self, site: &Int) -> List {
        List::upto(self.height(site))
    }

    /// A fact about each piece of a site, from the bottom up.
    pub(super) fn stack(self, field: Field, site: &Int) -> List {
        self.levels(site)
            .map(|level| self.at_level(field, site, level))
    }

    /// The sites of the board with nothing on them.
    pub(super) fn vacant(self) -> Set {
        self.board().subtract(&self.occupied())
    }

    /// The sites of the board whose top piece has one of these owners.
    pub(super) fn held_by(self, owners: &Set) -> Set {
        owners.image(|owner| self.plane(Plane::Owner, owner))
    }

    pub(super) fn sites(self, cx: &Lowerer) -> &Sites {
        cx.setting().board.board.sites(self.on)
    }

    pub(super) fn area(self, cx: &Lowerer, area: Area) -> Set {
        set_of(self.sites(cx).area(area))
    }

    /// A fixed fact about a site; -1 for a number that is no site of the board.
    pub(super) fn fact(
        self,
        cx: &Lowerer,
        site: &Int,
        name: &str,
        fact: impl Fn(&Sites, Site) -> u32,
    ) -> Int {
        let sites = self.sites(cx);
        site.look_up(
            name,
            (0..sites.count() as Site).map(|site| fact(sites, site) as i32),
            -1,
        )
    }

    /// The sites of another type that touch a site.
    pub(super) fn incident(self, site: &Int, other: SiteType) -> List {
        self.table(Geometry::Incident(other), [site])
    }

    /// The sites so many steps away in a straight line.
    pub(super) fn at_distance(self, site: &Int, direction: &Int, steps: &Int) -> List {
        match steps.literal() {
            Some(1) => self.along(site, direction, |ray| ray.slice(0, 1)),
            _ => self.along(site, direction, |ray| {
                steps.at_least(0).choose(
                    List::join([List::of([site.clone()]), ray.clone()]).slice(steps, 1),
                    List::empty(),
                )
            }),
        }
    }

    /// What `part` gives for each straight line that leaves a site.
    pub(super) fn along<T: Numbers>(
        self,
        site: &Int,
        direction: &Int,
        part: impl FnOnce(&List) -> T,
    ) -> T {
        self.rays(site, direction)
            .image(|number| self.ray(site, direction, number).bind(part))
    }

    /// The state, rotation and value of the top piece.
    pub(super) fn marks(self, site: &Int) -> [Int; 3] {
        [Field::State, Field::Rotation, Field::Value].map(|field| self.top(field, site))
    }

    pub(super) fn plane(self, plane: Plane, number: impl Into<Int>) -> Set {
        node!(Op::Plane(plane, self.on), number.into())
    }

    pub(super) fn occupied(self) -> Set {
        self.plane(Plane::Occupied, 0)
    }

    /// A table of the board, whose arguments are all numbers.
    pub(super) fn table<T: Typed, const N: usize>(self, geometry: Geometry, args: [&Int; N]) -> T {
        T::node(Op::Board(geometry, self.on), args.map(Into::into).into())
    }

    pub(super) fn steps(self, site: &Int, direction: &Int) -> List {
        self.table(Geometry::Steps, [site, direction])
    }

    /// The sites one step away in any of some directions, without repeats.
    pub(super) fn neighbours(self, site: &Int, directions: &List) -> List {
        directions
            .image(|direction| self.steps(site, direction))
            .distinct()
    }

    /// The numbers of the straight lines that leave a site.
    pub(super) fn rays(self, site: &Int, direction: &Int) -> List {
        List::upto(self.table::<Int, 2>(Geometry::RayCount, [site, direction]))
    }

    /// The sites of one of those, without the site itself. There is at least one.
    pub(super) fn ray(self, site: &Int, direction: &Int, number: &Int) -> List {
        self.table(Geometry::Ray, [site, direction, number])
    }

    pub(super) fn each_ray<T: Body>(
        self,
        site: &Int,
        direction: &Int,
        body: impl FnOnce(&List) -> T,
    ) -> T {
        self.rays(site, direction)
            .each(|number| self.ray(site, direction, number).bind(body))
    }

    /// The numbers of the straight lines through a site, a ray and its opposite being one.
    pub(super) fn axes(self, site: &Int, direction: &Int) -> List {
        List::upto(self.table::<Int, 2>(Geometry::AxisCount, [site, direction]))
    }

    /// The two halves of one of those, without the site itself. The second may be empty.
    pub(super) fn halves(self, site: &Int, direction: &Int, axis: &Int) -> [List; 2] {
        [false, true]
            .map(|opposite| self.table(Geometry::Axis { opposite }, [site, direction, axis]))
    }

    pub(super) fn any_axis(
        self,
        site: &Int,
        direction: &Int,
        test: impl FnOnce([List; 2]) -> Bool,
    ) -> Bool {
        self.axes(site, direction)
            .any(|axis| test(self.halves(site, direction, axis)))
    }

    /// The cells that a large piece covers, beginning with the site; none if it would leave the board.
    pub(super) fn footprint(self, site: &Int, what: &Int, state: &Int) -> List {
        self.table(Geometry::Footprint, [site, what, state])
    }
}
