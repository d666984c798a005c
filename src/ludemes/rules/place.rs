//! The start rules that place pieces.

use super::start::StartRule;
use crate::board::SiteType;
use crate::check::{Lowered, Spanned, choice, kind, ludemes};
use crate::ir::{Action, Array, Container, Features, Int, Machine, Marks, Region, Role};
use crate::ludemes::Lowerer;
use crate::source::{Code, Diagnostic, Span};
use crate::state::{Layer, SiteSet};

type Name = Spanned<String>;

pub(crate) struct Stock(Name, Int);

kind!(Stock, "a `(count …)` clause");
choice!(enum OneSite { Number(Spanned<Int>), Label("coord": Name) });
choice!(
    enum Sites {
        Numbers(Vec<Spanned<Int>>),
        Region(Region),
        Labels(Vec<Name>),
    }
);
choice!(
    enum Location {
        One(OneSite),
        Many(Sites),
    }
);
choice!(enum Layers { One(Name), Several("items": Vec<Name>) });
choice!(enum Heights { Same("count": Int), BySite("counts": Vec<Int>) });

ludemes!(
    /// Puts a piece, or a pile, on one site or into a container.
    #[ludeme("place", example = "(place \"Disc1\" coord:\"A1\")")]
    fn place(
        cx: &mut Lowerer,
        piece: Name,
        /// With `"Hand"` and a name that has no number, each player's piece goes into their own hand.
        container: Option<Name>,
        on: Option<SiteType>,
        site: Option<OneSite>,
        #[named]
        #[default("1")]
        count: Int,
        #[named]
        #[default("-1")]
        state: Int,
        #[named]
        #[default("-1")]
        rotation: Int,
        #[named]
        #[default("-1")]
        value: Int,
    ) -> StartRule {
        let placing = Placing::new(cx, on, count, [state, rotation, value]);
        let is_shared = cx
            .setting()
            .piece_named(&piece)
            .is_some_and(|what| cx.setting().pieces[what as usize].owner == cx.setting().everybody());
        let container = match container {
            Some(hand) if hand.value == "Hand" && !is_shared && !piece.contains(|c: char| c.is_ascii_digit()) => {
                let own = |name: &Name, player| Spanned { value: format!("{}{player}", name.value), span: name.span };
                let each = (1..=cx.setting().players).map(|player| {
                    Ok((cx.piece_named(&own(&piece, player))?, container_named(cx, &own(&hand, player))?.1))
                });
                let each: Vec<_> = each.collect::<Lowered<_>>()?;
                return Ok(StartRule::new(move |m| {
                    each.iter().for_each(|(what, hand)| placing.on_first_free(m, *what, hand))
                }));
            }
            Some(name) => Some(container_named(cx, &name)?),
            None => None,
        };
        let (what, site) = (
            cx.piece_named(&piece)?,
            site.map(|site| site.number(cx, placing.layer, container.is_none())).transpose()?,
        );
        Ok(match (container, site) {
            (Some((_, dice)), _) if !cx.setting().pieces[usize::from(what)].faces.is_empty() => {
                StartRule::new(move |m| placing.on_first_free(m, what, &dice))
            }
            (Some((index, hand)), _) if hand.name.contains("Hand") => {
                // Ludii oddity: a named hand gets the piece whose number is the hand's, whichever was asked for.
                let what = if index < cx.setting().pieces.len() { index as u16 } else { what };
                placing.on_each(what, Array::of(vec![Int::Const(hand.sites.start)]))
            }
            (Some((_, holder)), site) => placing.on_each(what, within(&holder, site.unwrap_or(Int::Const(0)))),
            (None, site) => placing.on_each(what, Array::of(site.into_iter().collect())),
        })
    }

    /// Puts a piece, or a pile, on each of several sites.
    #[ludeme("place", example = "(place \"Disc1\" (sites Bottom))")]
    fn place_on_many(
        cx: &mut Lowerer,
        piece: Name,
        on: Option<SiteType>,
        sites: Option<Sites>,
        /// As in Ludii, every pile has the first of these sizes.
        #[named]
        counts: Option<Vec<Int>>,
        #[named]
        #[default("-1")]
        state: Int,
        #[named]
        #[default("-1")]
        rotation: Int,
        #[named]
        #[default("-1")]
        value: Int,
    ) -> StartRule {
        let count = counts.into_iter().flatten().next().unwrap_or(Int::Const(1));
        let placing = Placing::new(cx, on, count, [state, rotation, value]);
        let sites = sites.unwrap_or(Sites::Numbers(Vec::new())).numbers(cx, placing.layer)?;
        Ok(placing.on_each(cx.piece_named(&piece)?, sites))
    }

    /// Puts pieces on top of each other, from the bottom up.
    #[ludeme("place Stack", example = "(place Stack items:{\"Disc1\" \"Disc2\"} 0)")]
    fn place_stack(
        cx: &mut Lowerer,
        pieces: Layers,
        container: Option<Name>,
        on: Option<SiteType>,
        sites: Option<Location>,
        /// How many of each piece. In a container, always one.
        heights: Option<Heights>,
        #[named]
        #[default("-1")]
        state: Int,
        #[named]
        #[default("-1")]
        rotation: Int,
        #[named]
        #[default("-1")]
        value: Int,
    ) -> StartRule {
        cx.require(Features::STACKING);
        let (placing, span) = (Placing::new(cx, on, Int::Const(1), [state, rotation, value]), cx.span());
        let pieces = match pieces {
            Layers::One(name) => vec![cx.piece_named(&name)?],
            Layers::Several(names) => names.iter().map(|name| cx.piece_named(name)).collect::<Lowered<_>>()?,
        };
        let container = container.map(|name| container_named(cx, &name)).transpose()?.map(|(_, holder)| holder);
        let heights = heights.filter(|_| container.is_none()).unwrap_or(Heights::Same(Int::Const(1)));
        let sites = match (container, sites) {
            (Some(holder), Some(Location::One(OneSite::Number(site)))) => within(&holder, site.value),
            (Some(holder), _) => Array::of(holder.sites.map(Int::Const).collect()),
            (None, Some(Location::One(site))) => Array::of(vec![site.number(cx, placing.layer, true)?]),
            (None, Some(Location::Many(sites))) => sites.numbers(cx, placing.layer)?,
            (None, None) => return Err(cx.error(Code::MissingArgument, "this stack needs a site to stand on")),
        };
        Ok(StartRule::new(move |m| {
            for (index, site) in sites.eval(m).into_iter().enumerate() {
                let height = match &heights {
                    Heights::Same(height) => height.eval(m),
                    Heights::BySite(heights) if index < heights.len() => heights[index].eval(m),
                    Heights::BySite(_) => return m.fail(span, "there are more sites than `counts:`"),
                };
                pieces.iter().for_each(|&what| placing.stack(m, what, site, height));
            }
        }))
    }

    /// Puts pieces on empty sites drawn at random.
    #[ludeme("place Random", example = "(place Random (sites Top) {\"Disc1\"} count:2)", implies = [InitialRandomPlacement])]
    fn place_at_random(
        cx: &mut Lowerer,
        /// By default the board.
        sites: Option<Region>,
        pieces: Vec<Name>,
        /// How many of each.
        #[named]
        #[default("1")]
        count: Int,
        #[named]
        #[default("-1")]
        state: Int,
        #[named]
        #[default("-1")]
        value: Int,
        on: Option<SiteType>,
    ) -> StartRule {
        cx.require(Features::CHANCE);
        let placing = Placing::new(cx, on, Int::Const(1), [state, Int::Const(-1), value]);
        let sites = sites.unwrap_or_else(|| Region::fixed(SiteSet::first(placing.layer.count())));
        let pieces: Vec<u16> = pieces.iter().map(|name| cx.piece_named(name)).collect::<Lowered<_>>()?;
        Ok(StartRule::new(move |m| {
            for &what in &pieces {
                let mut free: Vec<i32> =
                    sites.eval(m).iter().filter(|&site| m.top(placing.layer, site).what == 0).collect();
                for _ in 0..count.eval(m).min(free.len() as i32) {
                    let site = free.remove(m.chance.choose(free.len()));
                    placing.put(m, what, site);
                }
            }
        }))
    }

    /// Stacks pieces on a site in a random order.
    #[ludeme("place Random", example = "(place Random {\"Disc1\" \"Disc2\"} count:{2 3} 0)", implies = [InitialRandomPlacement])]
    fn place_shuffled(
        cx: &mut Lowerer,
        pieces: Vec<Name>,
        /// How many of each; by default one.
        #[named]
        count: Option<Vec<Int>>,
        #[named]
        #[default("-1")]
        state: Int,
        #[named]
        #[default("-1")]
        value: Int,
        site: Int,
        on: Option<SiteType>,
    ) -> StartRule {
        cx.require(Features::CHANCE | Features::STACKING);
        let placing = Placing::new(cx, on, Int::Const(1), [state, Int::Const(-1), value]);
        let counts = count.into_iter().flatten().chain(std::iter::repeat(Int::Const(1)));
        let stock: Vec<(i32, Int)> = pieces.iter().map(|name| cx.piece_or_warning(name)).zip(counts).collect();
        Ok(StartRule::new(move |m| {
            let (site, mut left) = (site.eval(m), Vec::new());
            for (what, count) in stock.iter().filter(|(what, _)| *what > 0) {
                let count = count.eval(m);
                if m.spend(i64::from(count) * 2000, placing.span) {
                    left.extend((0..count).map(|_| *what as u16));
                }
            }
            while !left.is_empty() {
                let what = left.remove(m.chance.choose(left.len()));
                placing.put(m, what, site);
            }
        }))
    }

    /// Stacks so many of each piece on a site, in a random order.
    #[ludeme("place Random", example = "(place Random {(count \"Disc1\" 2) (count \"Disc2\" 3)} 0)", implies = [InitialRandomPlacement])]
    fn place_stock(cx: &mut Lowerer, stock: Vec<Stock>, site: Int, on: Option<SiteType>) -> StartRule {
        let (pieces, counts) = stock.into_iter().map(|Stock(name, count)| (name, count)).unzip();
        place_shuffled(cx, pieces, Some(counts), Int::Const(-1), Int::Const(-1), site, on)
    }

    /// So many of a piece.
    #[ludeme("count", example = "(count \"Disc1\" 4)")]
    fn count(_: &mut Lowerer, piece: Name, count: Int) -> Stock {
        Ok(Stock(piece, count))
    }

    /// Gives sites to a player, by putting the piece whose number is theirs on each.
    #[ludeme("set", example = "(set P1 (sites Bottom))")]
    fn set_owner(cx: &mut Lowerer, owner: Role, on: Option<SiteType>, sites: Option<Location>) -> StartRule {
        let placing = Placing::new(cx, on, Int::Const(1), [-1; 3].map(Int::Const));
        let sites = match sites.unwrap_or(Location::Many(Sites::Numbers(Vec::new()))) {
            Location::One(site) => Array::of(vec![site.number(cx, placing.layer, true)?]),
            Location::Many(sites) => sites.numbers(cx, placing.layer)?,
        };
        let (number, is_player) = (cx.role(owner), !matches!(owner, Role::Neutral | Role::Shared | Role::All));
        Ok(StartRule::new(move |m| {
            let number = number.eval(m);
            let owned = m.setting.each_piece().find(|(_, piece)| !is_player && piece.owner == number);
            let what = owned.map_or(number, |(what, _)| what);
            if m.setting.piece(what).is_some() {
                sites.eval(m).into_iter().for_each(|site| placing.put(m, what as u16, site));
            }
        }))
    }
);

fn container_named(cx: &mut Lowerer, name: &Name) -> Lowered<(usize, Container)> {
    let containers = &cx.setting().containers;
    if let Some(index) = containers.iter().rposition(|container| container.name == name.value) {
        return Ok((index, containers[index].clone()));
    }
    let known: Vec<String> = containers.iter().map(|container| container.name.clone()).collect();
    Err(cx.unknown_name(name.span, Code::UnknownName, "container", name, known))
}

/// The site so far into a container.
fn within(container: &Container, offset: Int) -> Array {
    let first = container.sites.start;
    Array::new(offset.reads(), move |m| [first.wrapping_add(offset.eval(m))].into_iter().collect())
}

impl OneSite {
    fn number(self, cx: &mut Lowerer, layer: Layer, is_absolute: bool) -> Lowered<Int> {
        match self {
            Self::Number(site) if is_absolute => Ok(checked_site(cx, layer, site)),
            Self::Number(offset) => Ok(offset.value),
            Self::Label(label) => cx.site_labelled(layer, &label, true).map(Int::Const),
        }
    }
}

impl Sites {
    fn numbers(self, cx: &mut Lowerer, layer: Layer) -> Lowered<Array> {
        Ok(match self {
            Self::Numbers(sites) => Array::of(sites.into_iter().map(|site| checked_site(cx, layer, site)).collect()),
            Self::Region(region) => {
                if let Some(stray) = region.constant().and_then(|sites| sites.iter().find(|&site| !layer.has(site))) {
                    checked_site(cx, layer, Spanned { value: Int::Const(stray), span: cx.span() });
                }
                Array::new(region.reads(), move |m| region.eval(m).iter().collect())
            }
            Self::Labels(labels) => Array::of(
                labels
                    .iter()
                    .map(|label| cx.site_labelled(layer, label, false).map(Int::Const))
                    .collect::<Lowered<_>>()?,
            ),
        })
    }
}

fn checked_site(cx: &mut Lowerer, layer: Layer, site: Spanned<Int>) -> Int {
    if let Some(number) = site.constant().filter(|&number| !layer.has(number)) {
        let warning = Diagnostic::warning(
            Code::UnknownSite,
            site.span,
            format!("there is no site {number}, so nothing is placed"),
        );
        cx.report(warning.hint(format!("the board's sites go from 0 to {}", layer.count().saturating_sub(1))));
    }
    site.value
}

/// How a start rule puts its pieces down.
struct Placing {
    layer: Layer,
    count: Int,
    /// State, rotation and value.
    marks: [Int; 3],
    span: Span,
}

impl Placing {
    fn new(cx: &mut Lowerer, on: Option<SiteType>, count: Int, marks: [Int; 3]) -> Self {
        if cx.value_before_play(&count) > 1 {
            cx.require(Features::COUNT);
        }
        if cx.value_before_play(&marks[1]) != -1 {
            cx.require(Features::ROTATION);
        }
        Self { layer: cx.layer(on), count, marks, span: cx.span() }
    }

    fn put(&self, m: &mut Machine, what: u16, site: i32) {
        let (count, [state, rotation, value]) =
            (self.count.eval(m).max(0), self.marks.each_ref().map(|mark| mark.eval(m)));
        if self.layer.has(site) {
            m.set_up(Action::Add {
                at: self.layer.place(site),
                what,
                count,
                marks: Marks::new(state, rotation, value),
            });
        }
    }

    fn stack(&self, m: &mut Machine, what: u16, site: i32, height: i32) {
        if m.spend(i64::from(height) * 50, self.span) {
            (0..height).for_each(|_| self.put(m, what, site));
        }
    }

    fn on_first_free(&self, m: &mut Machine, what: u16, container: &Container) {
        match container.sites.clone().find(|&site| m.top(self.layer, site).count == 0) {
            Some(site) => self.put(m, what, site),
            None => m.fail(self.span, format!("\"{}\" has no empty site left", container.name)),
        }
    }

    fn on_each(self, what: u16, sites: Array) -> StartRule {
        StartRule::new(move |m| sites.eval(m).into_iter().for_each(|site| self.put(m, what, site)))
    }
}
