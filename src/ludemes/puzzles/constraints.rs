//! The constraints of puzzles.

use gdc_ir::schema::Clue;

use super::super::prelude::*;
use super::super::regions::PresetRegion;
use super::play::kinds_or_error;
use super::value_of;

keywords!(enum PuzzleElement "a part of a puzzle" { Cell, Edge, Vertex, Hint });
choice!(enum Exceptions { One("except": Int), Many("excepts": Vec<Int>) });

/// One set of sites of a `(regions …)`.
struct Part {
    sites: Set,
    /// The family that it is of, and which member.
    preset: Option<(PresetRegion, usize)>,
}

ludemes!(
    /// Holds when a constraint does for every site, as `(from)`, or for every clue. A clue's number is `(hint)`, and its
    /// first two sites are `(from)` and `(to)`.
    #[ludeme("forAll", example = "(forAll Cell (is Even (from)))")]
    fn for_all(cx: &mut Lowerer, over: PuzzleElement, constraint: Cond) -> Cond {
        cx.game.puzzle.covers_board = true;
        let on = match over {
            PuzzleElement::Cell => SiteType::Cell,
            PuzzleElement::Edge => SiteType::Edge,
            PuzzleElement::Vertex => SiteType::Vertex,
            PuzzleElement::Hint => return Ok(for_each_clue(cx, constraint)),
        };
        let count = cx.setting().board.board.sites(on).count();
        Ok(List::upto(count as i32).all_as(FROM, constraint))
    }

    /// Holds when no two sites of a region have the same value; by default, of each region of the equipment.
    #[ludeme("all Different", example = "(all Different (sites Top))")]
    fn all_different(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        region: Option<Region>,
        /// Values that may repeat.
        except: Option<Exceptions>,
    ) -> Cond {
        let (grid, kinds) = (grid(cx, on), kinds_or_error(cx)?);
        let excepted = List::of(match except {
            Some(Exceptions::One(value)) => vec![value],
            Some(Exceptions::Many(values)) => values,
            None => Vec::new(),
        });
        let kinds = List::fixed(kinds.iter().map(|it| it.1));
        let (parts, mut tests) = (parts(cx, region, "")?, Vec::new());
        let kinds = kinds.filter(|what| !excepted.contains(value_of(cx, what.clone())));
        for Part { sites, preset } in parts {
            let is_once = |what: &Int| {
                sites
                    .filter(|site| grid.what(site).is(what))
                    .len()
                    .at_most(1)
            };
            tests.push(match preset {
                // These are the lines through one site, and bind only while that has a value other than 0.
                Some((PresetRegion::AllDirections, centre)) => {
                    value_of(cx, grid.what(centre as i32)).is(0) | kinds.all(is_once)
                }
                _ => kinds.all(is_once),
            });
        }
        Ok(all(tests))
    }

    /// Holds when no two full regions of one family, such as two rows, have the same values in the same order.
    #[ludeme("is Unique", example = "(is Unique)")]
    fn is_unique(cx: &mut Lowerer, on: Option<SiteType>) -> Cond {
        let (grid, parts) = (grid(cx, on), parts(cx, None, "")?);
        let family = |part: &Part| part.preset.map(|it| it.0);
        let families = parts.chunk_by(|a, b| family(a) == family(b));
        let each = families
            .filter(|parts| family(&parts[0]).is_some())
            .map(|parts| {
                let rows: Vec<Vec<i32>> = parts
                    .iter()
                    .filter_map(|part| fixed_numbers(cx, &part.sites))
                    .collect();
                let differ = |a: &List, b: &List| {
                    a.len().is_not(b.len())
                        | List::upto(a.len()).any(|nth| {
                            let [first, second] = [a, b].map(|row| row.nth(nth, -1));
                            grid.count(&first).is(0) | grid.what(&first).is_not(grid.what(second))
                        })
                };
                let row = |nth: &Int| List::row(nth, rows.clone());
                List::upto(rows.len() as i32)
                    .all(|a| List::upto(a).all(|b| row(a).bind(|a| row(b).bind(|b| differ(a, b)))))
            });
        Ok(all(each))
    }

    /// Holds when a value occurs so many times in a region, or the region's values have this sum, or may yet.
    #[ludeme("is Count" | "is Sum", example = "(is Sum (sites Top) 6)")]
    fn is_total(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// By default each region of the equipment. In `HintRegions`, `(hint)` is that region's number.
        region: Option<Region>,
        /// The value that is counted; by default 1.
        #[named]
        of: Option<Int>,
        /// Only the regions of the equipment whose names contain this.
        name: Option<String>,
        total: Int,
    ) -> Cond {
        let (grid, kinds) = (grid(cx, on), kinds_or_error(cx)?);
        let (is_count, of) = (cx.head() == "is Count", of.unwrap_or(1.into()));
        let only_grows = is_count || kinds.iter().all(|it| it.0 >= 0);
        let parts = parts(cx, region, &name.unwrap_or_default())?;
        let value = |site: &Int| value_of(cx, grid.what(site));
        let holds = |sites: &Set| {
            let reached = match is_count {
                true => sites
                    .filter(|site| grid.count(site).above(0) & value(site).is(&of))
                    .len(),
                false => sites.map(value).sum(),
            };
            let is_full = sites.all(|site| grid.count(site).above(0));
            reached.bind(|reached| {
                is_full.choose(
                    reached.is(&total),
                    Bool::from(!only_grows) | reached.at_most(&total),
                )
            })
        };
        Ok(all(parts.iter().map(|part| match part.preset {
            Some((PresetRegion::HintRegions, nth)) => {
                HINT.with(cx.clues()[nth].number.unwrap_or(0), part.sites.bind(holds))
            }
            _ => part.sites.bind(holds),
        })))
    }

    /// The number of the clue that begins on a site; -1 if there is none.
    #[ludeme("hint", example = "(hint Cell at:0)")]
    fn hint_at(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Int {
        let on = on.unwrap_or(cx.setting().board.default_type);
        let mut numbers = vec![-1; cx.setting().board.board.sites(on).count()];
        for clue in cx.setting().clues.iter().rev().filter(|clue| clue.on == on) {
            if let Some(number) = clue
                .sites
                .first()
                .and_then(|&it| numbers.get_mut(it as usize))
            {
                *number = clue.number.unwrap_or(0);
            }
        }
        Ok(at.look_up("hint", numbers, -1))
    }

    /// The sites of the clue that `(forAll Hint …)` has reached.
    #[ludeme("sites Hint", example = "(sites Hint)")]
    fn sites_hint(_: &mut Lowerer, _on: Option<SiteType>) -> Region {
        Ok(GROUP.get())
    }
);

fn for_each_clue(cx: &Lowerer, constraint: Cond) -> Cond {
    let clues = cx.clues();
    List::upto(clues.len() as i32).all(|nth| {
        let fact = |name, read: &dyn Fn(&Clue) -> Option<i32>| {
            nth.look_up(name, clues.iter().map(|clue| read(clue).unwrap_or(-1)), -1)
        };
        let [from, to] = [0, 1].map(|end| fact("site", &|clue| clue.sites.get(end).copied()));
        let number = fact("hint", &|clue| clue.number.or(Some(0)));
        let sites = Set::row(nth, clues.iter().map(|clue| clue.sites.clone()));
        FROM.with(
            from,
            TO.with(to, HINT.with(number, GROUP.with(sites, constraint))),
        )
    })
}

/// A region, or else the parts of the equipment's regions whose names contain `name`. Their sites are to be filled.
fn parts(cx: &mut Lowerer, region: Option<Region>, name: &str) -> Lowered<Vec<Part>> {
    let mut parts = Vec::from_iter(region.map(|sites| Part {
        sites,
        preset: None,
    }));
    for index in 0..if parts.is_empty() {
        cx.game.regions.len()
    } else {
        0
    } {
        if cx.game.regions[index].name.contains(name) {
            let sets = cx.region_parts(index)?;
            let mut presets = cx.game.regions[index].presets.clone().into_iter();
            parts.extend(sets.into_iter().map(|sites| Part {
                sites,
                preset: presets.next(),
            }));
        }
    }
    for part in &parts {
        match fixed_numbers(cx, &part.sites) {
            Some(sites) => cx.game.puzzle.named.extend(sites),
            None => cx.game.puzzle.covers_board = true,
        }
    }
    Ok(parts)
}

impl Lowerer {
    /// Those of the sites played on, or if there are none, all.
    pub(in crate::ludemes) fn clues(&self) -> Vec<&Clue> {
        let (all, on) = (&self.setting().clues, self.setting().board.default_type);
        let has_own = all.iter().any(|clue| clue.on == on);
        all.iter()
            .filter(|clue| clue.on == on || !has_own)
            .collect()
    }
}
