//! The start rules that place pieces.

use gdc_ir::Verb;
use gdc_ir::schema::Container;
use gdc_source::Diagnostic;

use super::super::moves::site_act;
use super::super::prelude::*;
use super::super::protocol::set_up;
use super::start::StartRule;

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
        let setting = cx.setting();
        let is_shared = setting
            .piece_named(&piece)
            .is_some_and(|what| setting.pieces[what as usize].owner == setting.everybody());
        let container = match container {
            Some(hand)
                if hand.value == "Hand"
                    && !is_shared
                    && !piece.contains(|c: char| c.is_ascii_digit()) =>
            {
                let own = |name: &Name, player| Spanned {
                    value: format!("{}{player}", name.value),
                    span: name.span,
                };
                let each = (1..=cx.setting().players).map(|player| {
                    let what = cx.piece_named(&own(&piece, player))?;
                    Ok(placing.on_first_free(what, &container_named(cx, &own(&hand, player))?.1))
                });
                return Ok(StartRule(seq(each.collect::<Lowered<Vec<_>>>()?)));
            }
            Some(name) => Some(container_named(cx, &name)?),
            None => None,
        };
        let what = cx.piece_named(&piece)?;
        if let Some((index, _)) = container.as_ref().filter(|it| it.1.name.contains("Hand"))
            && let Some(other) = cx
                .setting()
                .piece(*index as i32)
                .filter(|_| *index != usize::from(what))
            && cx.setting().pieces[usize::from(what)].faces.is_empty()
        {
            let message = format!(
                "as in Ludii, this puts {} in the hand, and not {}",
                other.name, piece.value
            );
            cx.warn(
                Code::WrongHand,
                message,
                "name the site with `(handSite ...)`",
            );
        }
        let site = site
            .map(|site| site.number(cx, placing.grid, container.is_none()))
            .transpose()?;
        Ok(StartRule(match (container, site) {
            (Some((_, dice)), _) if !cx.setting().pieces[usize::from(what)].faces.is_empty() => {
                placing.on_first_free(what, &dice)
            }
            // Ludii oddity: a named hand gets the piece whose number is the hand's, whichever was asked for.
            (Some((index, hand)), _) if hand.name.contains("Hand") => placing.put(
                if index < cx.setting().pieces.len() {
                    index as i32
                } else {
                    what.into()
                },
                hand.sites.start,
            ),
            (Some((_, holder)), site) => placing.put(
                i32::from(what),
                site.unwrap_or(0.into()) + holder.sites.start,
            ),
            (None, site) => site.map_or_else(nothing, |site| placing.put(i32::from(what), site)),
        }))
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
        let count = counts.into_iter().flatten().next().unwrap_or(1.into());
        let placing = Placing::new(cx, on, count, [state, rotation, value]);
        let sites = sites
            .unwrap_or(Sites::Numbers(Vec::new()))
            .numbers(cx, placing.grid)?;
        let what = i32::from(cx.piece_named(&piece)?);
        Ok(StartRule(sites.each(|site| placing.put(what, site))))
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
        let placing = Placing::new(cx, on, 1.into(), [state, rotation, value]);
        let pieces: Vec<u16> = match pieces {
            Layers::One(name) => vec![cx.piece_named(&name)?],
            Layers::Several(names) => names
                .iter()
                .map(|name| cx.piece_named(name))
                .collect::<Lowered<_>>()?,
        };
        let container = container
            .map(|name| container_named(cx, &name))
            .transpose()?
            .map(|(_, holder)| holder);
        let heights = heights
            .filter(|_| container.is_none())
            .unwrap_or(Heights::Same(1.into()));
        let sites = match (container, sites) {
            (Some(holder), Some(Location::One(OneSite::Number(site)))) => {
                List::of([site.value + holder.sites.start])
            }
            (Some(holder), _) => List::fixed(holder.sites),
            (None, Some(sites)) => sites.numbers(cx, placing.grid)?,
            (None, None) => {
                return Err(cx.error(Code::MissingArgument, "this stack needs a site to stand on"));
            }
        };
        let pieces = List::fixed(pieces.into_iter().map(i32::from));
        Ok(StartRule(sites.bind(|sites| {
            List::upto(sites.len()).each(|index| {
                let height = match heights {
                    Heights::Same(height) => height,
                    Heights::BySite(heights) => index.switch(
                        heights,
                        Int::fail("there are more sites than `counts:`", []),
                    ),
                };
                height.bind(|height| {
                    pieces.each(|what| {
                        List::upto(height).each(|_| placing.put(what, sites.nth(index, -1)))
                    })
                })
            })
        })))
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
        let placing = Placing::new(cx, on, 1.into(), [state, (-1).into(), value]);
        let free = sites
            .unwrap_or_else(|| placing.grid.board())
            .filter(|site| placing.grid.what(site).is(0))
            .to_list();
        let pieces: Vec<i32> = pieces
            .iter()
            .map(|name| cx.piece_named(name).map(i32::from))
            .collect::<Lowered<_>>()?;
        Ok(StartRule(List::fixed(pieces).each(|what| {
            free.variable(|free| {
                List::upto(count.min(free.get().len()))
                    .each(|_| draw_from(free, |site| placing.put(what, site)))
            })
        })))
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
        let placing = Placing::new(cx, on, 1.into(), [state, (-1).into(), value]);
        let counts = count
            .into_iter()
            .flatten()
            .chain(std::iter::repeat(1.into()));
        let stock = pieces
            .iter()
            .map(|name| cx.piece_or_warning(name))
            .zip(counts)
            .filter(|(what, _)| *what > 0);
        let stock = List::join(
            stock
                .map(|(what, count)| List::upto(count).map(|_| what.into()))
                .collect::<Vec<_>>(),
        );
        Ok(StartRule(site.bind(|site| {
            stock.variable(|left| {
                draw_from(left, |what| placing.put(what, site)).repeat_while(!left.get().is_empty())
            })
        })))
    }

    /// Stacks so many of each piece on a site, in a random order.
    #[ludeme("place Random", example = "(place Random {(count \"Disc1\" 2) (count \"Disc2\" 3)} 0)", implies = [InitialRandomPlacement])]
    fn place_stock(
        cx: &mut Lowerer,
        stock: Vec<Stock>,
        site: Int,
        on: Option<SiteType>,
    ) -> StartRule {
        let (pieces, counts) = stock
            .into_iter()
            .map(|Stock(name, count)| (name, count))
            .unzip();
        place_shuffled(cx, pieces, Some(counts), (-1).into(), (-1).into(), site, on)
    }

    /// So many of a piece.
    #[ludeme("count", example = "(count \"Disc1\" 4)")]
    fn count(_: &mut Lowerer, piece: Name, count: Int) -> Stock {
        Ok(Stock(piece, count))
    }

    /// Gives sites to a player, by putting the piece whose number is theirs on each.
    #[ludeme("set", example = "(set P1 (sites Bottom))")]
    fn set_owner(
        cx: &mut Lowerer,
        owner: Role,
        on: Option<SiteType>,
        sites: Option<Location>,
    ) -> StartRule {
        let placing = Placing::new(cx, on, 1.into(), [-1; 3].map(Int::from));
        let sites = sites.map_or(Ok(List::empty()), |sites| sites.numbers(cx, placing.grid))?;
        let number = number_of(cx, owner);
        let is_theirs = |owner: i32| {
            cx.setting()
                .each_piece()
                .find(|(_, piece)| piece.owner == owner)
                .map(|(what, _)| what)
        };
        let owned = number
            .literal()
            .filter(|_| matches!(owner, Role::Neutral | Role::Shared | Role::All))
            .and_then(is_theirs);
        let kinds = cx.setting().pieces.len() as i32;
        Ok(StartRule(owned.map_or(number, Int::from).bind(|what| {
            sites
                .each(|site| placing.put(what, site))
                .only_if(what.within(1, kinds - 1))
        })))
    }
);

fn container_named(cx: &mut Lowerer, name: &Name) -> Lowered<(usize, Container)> {
    let containers = &cx.setting().containers;
    if let Some(index) = containers
        .iter()
        .rposition(|container| container.name == name.value)
    {
        return Ok((index, containers[index].clone()));
    }
    let known: Vec<String> = containers
        .iter()
        .map(|container| container.name.clone())
        .collect();
    Err(cx.unknown_name(name.span, Code::UnknownName, "container", name, known))
}

impl OneSite {
    fn number(self, cx: &mut Lowerer, grid: Grid, is_absolute: bool) -> Lowered<Int> {
        match self {
            Self::Number(site) if is_absolute => Ok(checked_site(cx, grid, site)),
            Self::Number(offset) => Ok(offset.value),
            Self::Label(label) => cx.site_labelled(grid.layer, &label, true).map(Int::from),
        }
    }
}

impl Sites {
    fn numbers(self, cx: &mut Lowerer, grid: Grid) -> Lowered<List> {
        Ok(match self {
            Self::Numbers(sites) => {
                List::of(sites.into_iter().map(|site| checked_site(cx, grid, site)))
            }
            Self::Region(region) => {
                if let Some(stray) = fixed_numbers(cx, &region)
                    .into_iter()
                    .flatten()
                    .find(|&site| !grid.layer.has(site))
                {
                    checked_site(
                        cx,
                        grid,
                        Spanned {
                            value: stray.into(),
                            span: cx.span(),
                        },
                    );
                }
                region.to_list()
            }
            Self::Labels(labels) => List::fixed(
                labels
                    .iter()
                    .map(|label| cx.site_labelled(grid.layer, label, false))
                    .collect::<Lowered<Vec<_>>>()?,
            ),
        })
    }
}

impl Location {
    fn numbers(self, cx: &mut Lowerer, grid: Grid) -> Lowered<List> {
        match self {
            Self::One(site) => Ok(List::of([site.number(cx, grid, true)?])),
            Self::Many(sites) => sites.numbers(cx, grid),
        }
    }
}

fn checked_site(cx: &mut Lowerer, grid: Grid, site: Spanned<Int>) -> Int {
    if let Some(number) = fixed_int(cx, &site).filter(|&number| !grid.layer.has(number)) {
        let warning = Diagnostic::warning(
            Code::UnknownSite,
            site.span,
            format!("there is no site {number}, so nothing is placed"),
        );
        cx.report(warning.hint(format!(
            "the board's sites go from 0 to {}",
            (grid.size() - 1).max(0)
        )));
    }
    site.value
}

/// How a start rule puts its pieces down.
struct Placing {
    grid: Grid,
    count: Int,
    /// State, rotation and value.
    marks: [Int; 3],
}

impl Placing {
    fn new(cx: &mut Lowerer, on: Option<SiteType>, count: Int, marks: [Int; 3]) -> Self {
        if int_before_play(cx, &count) > 1 {
            cx.require(Features::COUNT);
        }
        if int_before_play(cx, &marks[1]) != -1 {
            cx.require(Features::ROTATION);
        }
        Self {
            grid: grid(cx, on),
            count,
            marks,
        }
    }

    fn put(&self, what: impl Into<Int>, site: impl Into<Int>) -> Effect {
        site.into().bind(|site| {
            let numbers = [site.clone(), what.into(), self.count.max(0)]
                .into_iter()
                .chain(self.marks.clone());
            set_up(site_act(Verb::Add, self.grid, numbers)).only_if(self.grid.has(site))
        })
    }

    fn on_first_free(&self, what: u16, container: &Container) -> Effect {
        let free = List::fixed(container.sites.clone()).filter(|site| self.grid.count(site).is(0));
        let is_full = Int::fail(
            &format!(
                "\"{}\" has no empty site left",
                container.name.replace("{}", "{ }")
            ),
            [],
        );
        self.put(i32::from(what), free.nth(0, is_full))
    }
}
