//! Regions that depend on what is on the sites.

use smallvec::SmallVec;

use crate::board::{Absolute, Area, SiteType};
use crate::check::{Lowered, OneOrMany, choice, keywords, ludemes};
use crate::ir::{Aspect, ContainerKind, Features, Int, Machine, Reads, Region, Role, Setting};
use crate::ludemes::topology::Adjacency;
use crate::ludemes::{Lowerer, PlayerOrRole};
use crate::optimise::Stock;
use crate::source::Code;
use crate::state::{Layer, List, Plane, Players, SiteSet, bits};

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
    fn number(self, cx: &mut Lowerer, owner: Option<Int>) -> Lowered<Int> {
        let containers = &cx.setting().containers;
        match (self, owner) {
            (Self::Number(number), _) => Ok(number),
            (Self::Name(name), Some(owner)) if name.contains("Hand") => {
                let fits = |of| containers.iter().position(|hand| hand.owner == of && hand.name.contains(&name));
                let hands: Vec<_> = (0..=cx.setting().everybody()).map(fits).collect();
                let hand = move |m: &mut Machine| hands.get(owner.eval(m) as usize).copied().flatten();
                Ok(cx.int(Reads::empty(), move |m| hand(m).map_or(i32::MAX, |index| index as i32)))
            }
            (Self::Name(name), _) => match containers.iter().position(|container| container.name == name) {
                Some(index) => Ok(Int::Const(index as i32)),
                None => {
                    let known: Vec<String> = containers.iter().map(|container| container.name.clone()).collect();
                    Err(cx.unknown_name(cx.span(), Code::UnknownName, "container", &name, known))
                }
            },
        }
    }
}

/// The question that `(sites Occupied …)` asks.
struct Occupied {
    layer: Layer,
    role: Option<Role>,
    player: Int,
    /// -1 for the board, and on cells the hands too.
    container: Int,
    /// The sites to look at for each container, from -1.
    scopes: Vec<SiteSet>,
    kinds: Kinds,
    /// Only the tops of the sites matter.
    flat: bool,
    must_own_top: bool,
}

enum Kinds {
    Any,
    One(Int),
    Listed(Vec<i32>),
}

/// One asking of an [`Occupied`].
struct Search<'a> {
    owners: Players,
    kinds: Option<SmallVec<[i32; 8]>>,
    scope: &'a SiteSet,
    on_board: bool,
}

impl Occupied {
    /// The answer as planes that are known in advance, if it is that simple.
    fn stock(&self, cx: &Lowerer) -> Option<Stock> {
        let scope = self.scopes.get(self.container.constant()?.wrapping_add(1) as usize)?;
        let kinds: Option<Vec<Int>> = match &self.kinds {
            Kinds::Any => None,
            Kinds::One(what) => Some(vec![what.clone()]),
            Kinds::Listed(kinds) => Some(kinds.iter().copied().map(Int::Const).collect()),
        };
        if !cx.optimises() || !self.layer.is_default() || (self.must_own_top && !self.flat) {
            return None;
        }
        Stock::new((cx.setting(), &cx.game.rules), (self.role, &self.player), kinds.as_deref(), scope, !self.flat)
    }

    #[inline]
    fn search(&self, m: &mut Machine) -> Option<Search<'_>> {
        let owners = match self.role {
            Some(role) => role.owners(m),
            None => Players::only(self.player.eval(m)),
        };
        let owners = Players(owners.0 & (Players::first(m.setting.everybody()).0 | 1));
        let container = self.container.eval(m);
        let setting = m.setting;
        let owned = |what: &i32| setting.piece(*what).is_some_and(|piece| owners.contains(piece.owner));
        let kinds = match &self.kinds {
            Kinds::Any => None,
            Kinds::One(what) => Some(Some(what.eval(m)).into_iter().filter(owned).collect()),
            Kinds::Listed(kinds) => Some(kinds.iter().copied().filter(owned).collect()),
        };
        let scope = self.scopes.get(container.wrapping_add(1) as usize)?;
        Some(Search { owners, kinds, scope, on_board: container == 0 })
    }

    fn holds_at(&self, m: &Machine, search: &Search, site: i32) -> bool {
        let place = self.layer.place(site);
        let fits = |slot: crate::state::Slot| match &search.kinds {
            Some(kinds) => kinds.contains(&slot.what.into()),
            None => slot.what != 0 && search.owners.contains(slot.who.into()),
        };
        let top = m.state.top(place);
        if self.flat {
            return fits(top);
        }
        (!self.must_own_top || search.owners.contains(top.who.into())) && m.state.stack(place).any(fits)
    }

    /// The same sites, on another layer than the one played on. Only those that are asked about are looked at.
    fn sitewise(self: std::sync::Arc<Self>, cx: &Lowerer) -> Region {
        let end = self.scopes.iter().filter_map(|scope| scope.iter().last()).max().map_or(0, |last| last as usize + 1);
        Region::wordwise(cx.reads() | Reads::SITES, end, move |m, word, candidates| {
            let Some(search) = self.search(m) else { return 0 };
            bits(candidates & search.scope.word(word as usize))
                .filter(|bit| self.holds_at(m, &search, 64 * word as i32 + bit))
                .fold(0, |found, bit| found | 1 << bit)
        })
    }

    /// The same sites, straight from the planes.
    fn wordwise(self: std::sync::Arc<Self>, cx: &Lowerer) -> Region {
        let (reads, setting) = (cx.reads() | Reads::SITES, cx.setting());
        let scope = self.container.constant().and_then(|container| self.scopes.get(container.wrapping_add(1) as usize));
        let sites =
            scope.map_or(setting.layout.numbered(), |scope| scope.iter().last().map_or(0, |last| last as usize + 1));
        Region::wordwise(reads, sites, move |m, word, candidates| {
            let Some(search) = self.search(m) else { return 0 };
            let add = |sites, plane| sites | m.state.plane_word(plane, word as usize);
            let found = match &search.kinds {
                Some(kinds) => kinds.iter().map(|&what| Plane::piece(what)).fold(0, add),
                None => search.owners.iter().map(Plane::owner).fold(0, add),
            };
            candidates & found & search.scope.word(word as usize)
        })
    }

    fn sites(&self, m: &mut Machine) -> SiteSet {
        let Some(search) = self.search(m) else { return SiteSet::new() };
        let mut sites = SiteSet::new();
        match &search.kinds {
            _ if !self.layer.is_default() => {
                sites.extend(search.scope.iter().filter(|&site| self.holds_at(m, &search, site)))
            }
            _ if !self.flat => {
                let occupied = crate::state::Members::of(m.state.plane(Plane::OCCUPIED));
                sites.extend(occupied.filter(|&site| self.holds_at(m, &search, site)));
            }
            Some(kinds) => kinds.iter().for_each(|&what| sites.union_with(m.state.plane(Plane::piece(what)))),
            None => search.owners.iter().for_each(|who| sites.union_with(m.state.plane(Plane::owner(who)))),
        }
        sites.intersect_with(search.scope.words());
        // Ludii oddity: the sites under a large piece count only when the board is named as the container.
        if search.on_board && m.setting.has(Features::LARGE_PIECES) {
            sites.clone().iter().for_each(|anchor| sites.extend(covered(m, self.layer, anchor)));
        }
        sites
    }
}

/// The sites that the piece anchored at a site lies on.
fn covered(m: &Machine, layer: Layer, site: i32) -> SmallVec<[i32; 8]> {
    let top = m.top(layer, site);
    match m.setting.piece(top.what.into()).filter(|_| layer.on_board(site)) {
        None => SmallVec::new(),
        Some(piece) if piece.walks.is_empty() => SmallVec::from_slice(&[site]),
        Some(piece) => piece.footprint(m.setting.sites(layer), site, top.state),
    }
}

fn container_sites(setting: &Setting, layer: Layer) -> impl Iterator<Item = SiteSet> {
    setting.containers.iter().map(move |container| match container.kind {
        ContainerKind::Board => SiteSet::first(layer.count()),
        _ => container.sites.clone().collect(),
    })
}

/// The empty sites beside occupied ones, or the centre for a first move.
fn frontier(cx: &mut Lowerer) -> Region {
    let layer = cx.layer(None);
    let (sites, boardless) = (cx.sites(layer), cx.setting().board.boardless);
    let (adjacency, centre) = (Adjacency::of(sites, &[Absolute::Adjacent]), sites.area(Area::Centre));
    let centre = SiteSet::from(&centre[..if boardless { centre.len().min(1) } else { centre.len() }]);
    cx.region(Reads::SITES | Reads::STATE, move |m| {
        if boardless && m.setting.has(Features::LINE_OF_PLAY) && m.state.turn.plies > 0 {
            return m.state.list(List::LINE_OF_PLAY).iter().copied().collect();
        }
        if !boardless && m.state.turn.plies == 0 {
            return centre.clone();
        }
        let occupied = m.state.board_sites(Plane::OCCUPIED, layer);
        let mut beside = adjacency.around(&occupied);
        if boardless {
            beside.union_with(centre.words());
        }
        beside.subtract(occupied.words());
        beside
    })
}

ludemes!(
    /// The empty sites of the board, or of the container with this number.
    #[ludeme("sites Empty", example = "(sites Empty)")]
    fn empty(cx: &mut Lowerer, on: Option<SiteType>, #[default("0")] container: Int) -> Region {
        let layer = cx.layer(on);
        if container.constant() == Some(0) {
            return Ok(Region::empty_sites(layer));
        }
        let scopes: Vec<SiteSet> = container_sites(cx.setting(), layer).collect();
        Ok(cx.region(Reads::SITES, move |m| {
            let scope = scopes.get(container.eval(m) as usize).into_iter().flat_map(SiteSet::iter);
            scope.filter(|&site| m.top(layer, site).count == 0).collect()
        }))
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
        let layer = cx.layer(on);
        let role = if let PlayerOrRole::Role(role) = by { Some(role) } else { None };
        role.into_iter().for_each(|role| cx.reads_role(role));
        let player = by.number(cx);
        let container =
            container.map_or(Ok(Int::Const(-1)), |holder| holder.number(cx, role.map(|_| player.clone())))?;

        let setting = cx.setting();
        let of_families = |families: &[String]| {
            Kinds::Listed(
                setting
                    .each_piece()
                    .filter(|(_, piece)| families.contains(&piece.family))
                    .map(|(what, _)| what)
                    .collect(),
            )
        };
        let kinds = match component {
            None => Kinds::Any,
            Some(Component::Number(what)) => Kinds::One(what),
            Some(Component::Name(family)) => of_families(&[family]),
            Some(Component::Names(families)) => of_families(&families),
        };
        let mut anywhere = SiteSet::first(layer.count());
        anywhere.extend(setting.layout.hand_sites().filter(|_| layer.on == SiteType::Cell));
        let scopes = [anywhere].into_iter().chain(container_sites(setting, layer)).collect();
        let flat = !cx.has(Features::STACKING) || (top && matches!(kinds, Kinds::Any));

        let question =
            std::sync::Arc::new(Occupied { layer, role, player, container, scopes, kinds, flat, must_own_top: top });
        let same = question.clone();
        if let Some(stock) = question.stock(cx) {
            return Ok(stock.region(cx.reads() | Reads::SITES));
        } else if cx.has(Features::LARGE_PIECES) {
            return Ok(cx.region(Reads::SITES, move |m| question.sites(m)));
        } else if cx.optimises() && flat && layer.is_default() && !cx.reads().contains(Reads::IMPURE) {
            return Ok(question.wordwise(cx));
        } else if cx.optimises() && !layer.is_default() && !cx.reads().contains(Reads::IMPURE) {
            return Ok(question.sitewise(cx));
        }
        Ok(Region::with_test(
            cx.reads() | Reads::SITES,
            move |m| question.sites(m),
            move |m, site| {
                same.search(m).is_some_and(|search| search.scope.contains(site) && same.holds_at(m, &search, site))
            },
        ))
    }

    /// The sites of the board whose state is this number.
    #[ludeme("sites State", example = "(sites State 1)")]
    fn with_state(cx: &mut Lowerer, on: Option<SiteType>, state: Int) -> Region {
        let (layer, same) = (cx.layer(on), state.clone());
        cx.require(Features::STATE_PLANES);
        if cx.optimises() && layer.is_default() && !cx.reads().contains(Reads::IMPURE) {
            return Ok(Region::wordwise(cx.reads() | Reads::SITES, layer.count(), move |m, word, candidates| {
                let (state, candidates) = (state.eval(m), candidates & layer.board_bits(word));
                let has_state = |bit: &i32| m.state.site(64 * word as i32 + bit).state == state;
                match m.state.state_plane(state) {
                    Some(plane) => candidates & m.state.plane_word(plane, word as usize),
                    None => bits(candidates).filter(has_state).fold(0, |found, bit| found | 1 << bit),
                }
            }));
        }
        Ok(Region::with_test(
            cx.reads() | Reads::SITES,
            move |m| {
                let state = state.eval(m);
                (0..layer.count() as i32).filter(|&site| m.top(layer, site).state == state).collect()
            },
            move |m, site| layer.on_board(site) && same.eval(m) == m.top(layer, site).state,
        ))
    }

    /// The sites that the piece anchored at a site lies on.
    #[ludeme("sites LargePiece", example = "(sites LargePiece at:(last To))")]
    fn large_piece(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Region {
        let layer = cx.layer(on);
        Ok(cx.region(Reads::SITES, move |m| {
            let site = at.eval(m);
            covered(m, layer, site).into_iter().collect()
        }))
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
    fn hidden(cx: &mut Lowerer, fact: Option<HiddenFact>, on: Option<SiteType>, #[named] to: PlayerOrRole) -> Region {
        cx.require(Features::HIDDEN);
        let aspect = fact.map_or(Aspect::Presence, |fact| {
            [Aspect::What, Aspect::Who, Aspect::State, Aspect::Count, Aspect::Rotation, Aspect::Value][fact as usize]
        });
        let (layer, viewers) = (cx.layer(on), crate::ludemes::topology::Owners::new(cx, to));
        Ok(cx.region(Reads::SITES | Reads::STATE, move |m| {
            let viewers = viewers.eval(m);
            let is_hidden =
                |&site: &i32| viewers.iter().any(|viewer| m.is_hidden(layer.place(site), 0, viewer, aspect));
            (0..layer.count() as i32).filter(is_hidden).collect()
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
        Ok(cx.region(Reads::IMPURE, move |m| {
            let (mut left, mut drawn) = (among.eval(m), SiteSet::new());
            for _ in 0..num.eval(m).min(left.len() as i32) {
                let Some(site) = left.iter().nth(m.chance.choose(left.len())) else { break };
                left.remove(site);
                drawn.insert(site);
            }
            drawn
        }))
    }
);

/// A container that `(expand …)` may name.
pub(super) fn is_board(cx: &mut Lowerer, holder: Option<Holder>) -> Lowered<bool> {
    holder.map_or(Ok(true), |holder| Ok(holder.number(cx, None)?.constant() == Some(0)))
}
