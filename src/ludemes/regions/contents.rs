//! Regions that depend on what is on the sites.

use gdc_ir::Aspect;
use gdc_ir::schema::ContainerKind;

use crate::board::Area;
use crate::ludemes::prelude::*;

choice!(
    enum Holder {
        Number(Int),
        Name(String),
    }
);
choice!(enum Component { Number("component": Int), Name("component": String), Names("components": OneOrMany<String>) });
keywords!(enum HiddenFact "something that can be hidden" { What, Who, State, Count, Rotation, Value });

impl Holder {
    /// The container's number. A name with "Hand" in it means the hand of `owner`, if there is one.
    pub(super) fn number(self, cx: &mut Lowerer, owner: Option<Int>) -> Lowered<Int> {
        Ok(match (self, owner) {
            (Self::Number(number), _) => number,
            (Self::Name(name), Some(owner)) if name.contains("Hand") => {
                let containers = &cx.setting().containers;
                let hand = |of| {
                    containers
                        .iter()
                        .position(|hand| hand.owner == of && hand.name.contains(&name))
                };
                let hands = (0..=cx.setting().everybody())
                    .map(|of| hand(of).map_or(i32::MAX, |index| index as i32));
                owner.look_up(&name, hands, i32::MAX)
            }
            (Self::Name(name), _) => cx.container_named(&name)?.into(),
        })
    }
}

fn container_sites(cx: &Lowerer, grid: Grid, number: &Int) -> Set {
    let sites = cx
        .setting()
        .containers
        .iter()
        .map(|container| match container.kind {
            ContainerKind::Board => 0..grid.size(),
            _ => container.sites.clone(),
        });
    Set::row(number, sites)
}

/// The sites that the piece anchored at a site lies on.
fn covered(cx: &Lowerer, grid: Grid, site: &Int) -> Set {
    let (what, state) = (grid.what(site), grid.top(Field::State, site));
    let is_large = of_piece(
        cx,
        &what,
        "is large",
        |piece| (!piece.walks.is_empty()).into(),
        0,
    )
    .is(1);
    let sites = is_large.choose(
        grid.footprint(site, &what, &state).to_set(),
        Set::single(site),
    );
    (what.is_not(0) & grid.on_board(site)).choose(sites, Set::empty())
}

/// The empty sites beside occupied ones, or the centre for a first move.
fn frontier(cx: &mut Lowerer) -> Region {
    let (grid, is_first) = (grid(cx, None), turn(TurnField::Plies).is(0));
    let centre = grid.sites(cx).area(Area::Centre);
    let beside = grid
        .occupied()
        .image(|site| grid.steps(site, &Absolute::Adjacent.into()))
        .to_set();
    if !cx.setting().board.boardless {
        return is_first.choose(set_of(centre), beside.subtract(&grid.occupied()));
    }
    let free =
        Set::join([beside, set_of(&centre[..centre.len().min(1)])]).subtract(&grid.occupied());
    (Bool::from(cx.has(Features::LINE_OF_PLAY)) & !is_first)
        .choose(stored(Stored::LINE_OF_PLAY).to_set(), free)
}

ludemes!(
    /// The empty sites of the board, or of the container with this number.
    #[ludeme("sites Empty", example = "(sites Empty)")]
    fn empty(cx: &mut Lowerer, on: Option<SiteType>, #[default("0")] container: Int) -> Region {
        let grid = grid(cx, on);
        Ok(match container.literal() {
            Some(0) => grid.vacant(),
            _ => container_sites(cx, grid, &container).filter(|site| grid.count(site).is(0)),
        })
    }

    /// The sites that hold some players' pieces. In a game played on cells, that includes their hands.
    #[ludeme("sites Occupied", example = "(sites Occupied by:Mover)")]
    fn occupied(
        cx: &mut Lowerer,
        #[named] by: PlayerOrRole,
        /// Looks only at the board or at one hand.
        #[named]
        container: Option<Holder>,
        /// Counts only these kinds of piece.
        component: Option<Component>,
        /// A stack counts only if its top piece is theirs.
        #[named]
        #[default("True")]
        top: bool,
        #[named] on: Option<SiteType>,
    ) -> Region {
        let grid = grid(cx, on);
        let player = matches!(by, PlayerOrRole::Role(_)).then(|| by.clone().number(cx));
        let container = container.map_or(Ok((-1).into()), |holder| holder.number(cx, player))?;
        let setting = cx.setting();
        let of_families = |families: &[String]| {
            Set::fixed(
                setting
                    .each_piece()
                    .filter(|(_, piece)| families.contains(&piece.family))
                    .map(|it| it.0),
            )
        };
        let kinds = component.map(|component| match component {
            Component::Number(what) => Set::single(what),
            Component::Name(family) => of_families(&[family]),
            Component::Names(families) => of_families(&families),
        });
        let holding = |owners: &Set, sites: Set| {
            let is_owned = |who: Int| owners.contains(who);
            let on_top = |site: &Int| grid.what(site).is_not(0) & is_owned(grid.who(site));
            let Some(kinds) = kinds else {
                let anywhere = |site: &Int| {
                    grid.stack(Field::Who, site)
                        .any(|who| is_owned(who.clone()))
                };
                return sites.filter(|site| {
                    if top || !cx.has(Features::STACKING) {
                        on_top(site)
                    } else {
                        anywhere(site)
                    }
                });
            };
            let owned =
                kinds.filter(|what| is_owned(of_piece(cx, what, "owner", |piece| piece.owner, -1)));
            let must_own_top = Bool::from(top && cx.has(Features::STACKING));
            let found = owned.image(|what| grid.plane(Plane::Holding, what));
            sites
                .intersect(&found)
                .filter(|site| !must_own_top | on_top(site))
        };
        let hands = Set::fixed(
            setting
                .layout
                .hand_sites()
                .filter(|_| grid.on == SiteType::Cell),
        );
        Ok(by.owners(cx).bind(|owners| {
            container.bind(|container| {
                let sites = container.is(-1).choose(
                    Set::join([grid.occupied(), hands]),
                    container_sites(cx, grid, container),
                );
                // Ludii oddity: the sites under a large piece count only when the board is named as the container.
                let spreads = Bool::from(cx.has(Features::LARGE_PIECES)) & container.is(0);
                let anchors = holding(owners, sites);
                spreads.choose(
                    anchors.image(|site| Set::join([Set::single(site), covered(cx, grid, site)])),
                    anchors,
                )
            })
        }))
    }

    /// The sites of the board whose state is this number.
    #[ludeme("sites State", example = "(sites State 1)")]
    fn with_state(cx: &mut Lowerer, on: Option<SiteType>, state: Int) -> Region {
        cx.require(Features::STATE_PLANES);
        let grid = grid(cx, on);
        Ok(state.bind(|state| {
            grid.board()
                .filter(|site| grid.top(Field::State, site).is(state))
        }))
    }

    /// The sites that the piece anchored at a site lies on.
    #[ludeme("sites LargePiece", example = "(sites LargePiece at:(last To))")]
    fn large_piece(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Region {
        let grid = grid(cx, on);
        Ok(at.bind(|site| covered(cx, grid, site)))
    }

    /// The empty sites beside pieces already played, or the centre for the first.
    #[ludeme("sites Playable", example = "(sites Playable)")]
    fn playable(cx: &mut Lowerer, _on: Option<SiteType>) -> Region {
        Ok(frontier(cx))
    }

    /// The sites where the next domino may lie.
    #[ludeme("sites LineOfPlay", example = "(sites LineOfPlay)")]
    fn line_of_play(cx: &mut Lowerer, _on: Option<SiteType>) -> Region {
        cx.require(Features::LINE_OF_PLAY);
        Ok(frontier(cx))
    }

    /// The sites where a piece, or one fact about it, is hidden from any of some players.
    #[ludeme("sites Hidden", example = "(sites Hidden What to:Mover)", implies = [HiddenInformation])]
    fn hidden(
        cx: &mut Lowerer,
        fact: Option<HiddenFact>,
        on: Option<SiteType>,
        #[named] to: PlayerOrRole,
    ) -> Region {
        cx.require(Features::HIDDEN);
        let grid = grid(cx, on);
        let aspect = Aspect::ALL[fact.map_or(0, |fact| fact as usize + 1)];
        Ok(to.owners(cx).bind(|viewers| {
            grid.board().filter(|site| {
                viewers.any(|viewer| node!(Op::Hidden(aspect, grid.on), site, 0, viewer))
            })
        }))
    }

    /// Some sites of a region, drawn at random.
    #[ludeme("sites Random", example = "(sites Random (sites Empty) num:2)", implies = [Stochastic])]
    fn random(
        cx: &mut Lowerer,
        #[default("(sites Empty)")] among: Region,
        #[named]
        #[default("1")]
        num: Int,
    ) -> Region {
        cx.require(Features::CHANCE);
        let drawn = |left: Var<List>| {
            List::upto(num.min(left.get().len())).map(|_| draw_from(left, Int::clone))
        };
        Ok(among.to_list().variable(drawn).to_set())
    }
);
