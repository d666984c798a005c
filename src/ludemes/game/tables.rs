//! Named regions and maps.

use gdc_ir::terms::Int;
use gdc_source::Code;

use super::equipment::Item;
use super::regions::{Members, NamedRegion};
use crate::board::Area;
use crate::ludemes::Lowerer;
use crate::ludemes::before_play::int_before_play;
use crate::ludemes::declare::{Later, Lowered, Spanned, choice, keywords, kind, ludemes};
use crate::ludemes::draft::NamedMap;
use crate::ludemes::roles::{Role, number_of};

pub(crate) struct MapPlan {
    name: String,
    entries: Entries,
}

enum Entries {
    Pairs(Later<Vec<Pair>>),
    Lists(Later<Vec<Int>>, Later<Vec<Int>>),
}

pub(crate) struct Pair(i32, i32);

kind!(Pair, "a `(pair …)` clause");
keywords!(enum Landmark "a landmark" { CentreSite, LeftSite, RightSite, Topsite, BottomSite, FirstSite, LastSite });
choice!(
    enum Key {
        Number(Int),
        Role(Role),
        Name(Spanned<String>),
    }
);
choice!(
    enum Mapped {
        Key(Key),
        Landmark(Landmark),
    }
);

ludemes!(
    /// Gives some sites, or several sets of them, a name or an owner.
    #[ludeme("regions", example = "(regions \"Home\" P1 (sites Bottom))", implies = [Region])]
    fn regions(
        _: &mut Lowerer,
        name: Option<String>,
        owner: Option<Role>,
        members: Later<Members>,
        /// Only deduction puzzles use this.
        _hint: Option<String>,
    ) -> Item {
        let name = name.unwrap_or_else(|| match owner {
            None => "RegionP1".to_owned(),
            Some(Role::Numbered(player)) => format!("RegionP{player}"),
            Some(Role::Team(team)) => format!("RegionTeam{team}"),
            Some(role) => format!("Region{role:?}"),
        });
        Ok(Item::Regions(NamedRegion::new(
            name,
            owner.map_or(0, Role::fixed_number),
            members,
        )))
    }

    /// A table that `(mapEntry …)` looks numbers up in.
    #[ludeme(
        "map",
        example = "(map \"Store\" {(pair P1 FirstSite) (pair P2 LastSite)})"
    )]
    fn map_of_pairs(
        _: &mut Lowerer,
        #[default("\"Map\"")] name: String,
        pairs: Later<Vec<Pair>>,
    ) -> Item {
        Ok(Item::Map(MapPlan {
            name,
            entries: Entries::Pairs(pairs),
        }))
    }

    /// A table that `(mapEntry …)` looks numbers up in, as a list of keys and a list of their values.
    #[ludeme("map", example = "(map \"Throw\" {0 1 2} {5 1 2})")]
    fn map_of_lists(
        _: &mut Lowerer,
        #[default("\"Map\"")] name: String,
        keys: Later<Vec<Int>>,
        values: Later<Vec<Int>>,
    ) -> Item {
        Ok(Item::Map(MapPlan {
            name,
            entries: Entries::Lists(keys, values),
        }))
    }

    /// A key and its value. A string is a site's label or a piece's name.
    #[ludeme("pair", example = "(pair P1 \"A1\")")]
    fn pair(cx: &mut Lowerer, key: Key, value: Mapped) -> Pair {
        let value = match value {
            Mapped::Key(value) => value.number(cx),
            Mapped::Landmark(landmark) => landmark.site(cx),
        };
        Ok(Pair(key.number(cx), value))
    }
);

impl Key {
    fn number(self, cx: &mut Lowerer) -> i32 {
        match self {
            Self::Number(number) => int_before_play(cx, &number),
            Self::Role(role) => int_before_play(cx, &number_of(cx, role)),
            Self::Name(name) => {
                let layer = cx.layer(None);
                let site = cx.sites(layer).find(&name).map(|site| site as i32);
                site.unwrap_or_else(|| cx.piece_or_warning(&name))
            }
        }
    }
}

impl Landmark {
    fn site(self, cx: &mut Lowerer) -> i32 {
        let layer = cx.layer(None);
        let area = match self {
            Self::FirstSite => return 0,
            Self::LastSite => return layer.count() as i32 - 1,
            Self::CentreSite => Area::Centre,
            Self::LeftSite => Area::Left,
            Self::RightSite => Area::Right,
            Self::Topsite => Area::Top,
            Self::BottomSite => Area::Bottom,
        };
        cx.sites(layer)
            .area(area)
            .first()
            .map_or(-1, |&site| site as i32)
    }
}

impl MapPlan {
    pub(super) fn lower(self, cx: &mut Lowerer) -> Lowered<()> {
        let pairs = match self.entries {
            Entries::Pairs(pairs) => pairs.lower(cx)?,
            Entries::Lists(keys, values) => {
                let span = values.checked.span;
                let keys = keys.lower(cx)?;
                let values = values.lower(cx)?;
                if keys.len() != values.len() {
                    let message = format!(
                        "the map has {} keys but {} values",
                        keys.len(),
                        values.len()
                    );
                    return Err(cx.error_at(span, Code::InvalidArgument, message));
                }
                keys.iter()
                    .zip(&values)
                    .map(|(key, value)| Pair(int_before_play(cx, key), int_before_play(cx, value)))
                    .collect()
            }
        };
        let known = pairs
            .into_iter()
            .filter(|&Pair(key, value)| key != -1 && value != -1);
        let entries: std::collections::BTreeMap<i32, i32> =
            known.map(|Pair(key, value)| (key, value)).collect();
        cx.game.maps.push(NamedMap {
            name: self.name,
            entries: entries.into_iter().collect(),
        });
        Ok(())
    }
}
