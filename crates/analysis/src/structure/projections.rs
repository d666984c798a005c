//! The state as relations, and the projections of them that never change.
//!
//! Each type of site in use is one relation, with a row for each piece and a blank row for each empty site. No action
//! makes or destroys a site, so the attributes that locate one are invariant by construction. On an open table an empty
//! site is no row at all, and so nothing is.

use std::collections::HashSet;

use gdc_engine::board::{Site, SiteType};
use gdc_engine::schema::{Features, Layer, Setting};
use gdc_engine::state::Slot;
use gdc_engine::{Form, Outline, StateView};
use serde::Serialize;

use super::views::verb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// No rule can write these attributes.
    Proven,
    /// They kept their values throughout some random games.
    Observed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Projection {
    pub relation: String,
    pub attributes: Vec<String>,
    /// How many distinct rows it has.
    pub sites: usize,
    pub evidence: Evidence,
    #[serde(skip)]
    pub is_board: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attribute {
    Column,
    Row,
    Layer,
    /// The site's number, where coordinates do not tell sites apart.
    Index,
    Level,
    Contents,
    Count,
}

impl Attribute {
    fn name(self) -> &'static str {
        [
            "column", "row", "layer", "index", "level", "contents", "count",
        ][self as usize]
    }

    fn locates(self) -> bool {
        (self as u8) < Self::Level as u8
    }
}

/// A value for each [`Attribute`].
type Row = [i32; 7];

struct Candidate {
    attributes: Vec<Attribute>,
    evidence: Evidence,
    /// Its rows in the first position seen.
    rows: Option<HashSet<Row>>,
}

struct Relation {
    name: &'static str,
    layer: Layer,
    sites: std::ops::Range<i32>,
    attributes: Vec<Attribute>,
    candidates: Vec<Candidate>,
}

/// The projections that have not been seen to change.
pub(super) struct Candidates(Vec<Relation>);

/// Whether any rule of play can change what is on a site.
fn writes_contents(description: &Outline) -> bool {
    const WRITERS: [&str; 20] = [
        "add",
        "claim",
        "remove",
        "promote",
        "step",
        "slide",
        "hop",
        "leap",
        "shoot",
        "move",
        "fromto",
        "sow",
        "push",
        "attract",
        "pieces",
        "take",
        "deal",
        "count",
        "domino",
        "directional",
    ];
    let plays = description
        .forms()
        .filter(|node| matches!(node.head, "play" | "piece" | "tile" | "die" | "card"));
    let mut rules = plays.flat_map(Form::values).flat_map(Outline::forms);
    rules.any(|node| node.kind == "Moves" && WRITERS.contains(&verb(node).as_str()))
}

impl Relation {
    fn new(
        setting: &Setting,
        name: &'static str,
        layer: Layer,
        sites: std::ops::Range<i32>,
        written: bool,
    ) -> Self {
        let mut relation = Self {
            name,
            layer,
            sites,
            attributes: Vec::new(),
            candidates: Vec::new(),
        };
        let places: Vec<Row> = relation
            .sites
            .clone()
            .map(|site| relation.row(setting, site, 0, Slot::EMPTY))
            .collect();
        let distinct = places
            .iter()
            .map(|row| &row[..3])
            .collect::<HashSet<_>>()
            .len()
            == places.len();
        let on_board = layer.on_board(relation.sites.start);
        let present = [
            (Attribute::Column, on_board),
            (Attribute::Row, on_board),
            (
                Attribute::Layer,
                places.iter().any(|row| row[Attribute::Layer as usize] > 0),
            ),
            (Attribute::Index, !distinct || !on_board),
            (Attribute::Level, setting.has(Features::STACKING)),
            (Attribute::Contents, true),
            (
                Attribute::Count,
                setting.has(Features::COUNT) && !setting.has(Features::STACKING),
            ),
        ];
        relation.attributes = present
            .into_iter()
            .filter_map(|(attribute, has)| has.then_some(attribute))
            .collect();
        let open = setting.board.boardless && on_board;
        for subset in 1..1u32 << relation.attributes.len() {
            let chosen = (0..)
                .zip(&relation.attributes)
                .filter(|(bit, _)| subset >> bit & 1 != 0);
            let attributes: Vec<Attribute> = chosen.map(|(_, &attribute)| attribute).collect();
            let proven =
                !written || (!open && attributes.iter().all(|attribute| attribute.locates()));
            let evidence = if proven {
                Evidence::Proven
            } else {
                Evidence::Observed
            };
            relation.candidates.push(Candidate {
                attributes,
                evidence,
                rows: None,
            });
        }
        relation
    }

    fn row(&self, setting: &Setting, site: i32, level: usize, slot: Slot) -> Row {
        let sites = setting.sites(self.layer);
        let place = |site: Site| {
            [sites.column(site), sites.row(site), sites.layer(site)].map(|number| number as i32)
        };
        let [column, row, layer] = sites.checked(site).map_or([0; 3], place);
        [
            column,
            row,
            layer,
            site,
            level as i32,
            slot.what.into(),
            slot.count,
        ]
    }

    fn rows(&self, m: StateView) -> Vec<Row> {
        let mut rows = Vec::new();
        for site in self.sites.clone() {
            let before = rows.len();
            let pieces = m.state.stack(self.layer.place(site)).enumerate();
            rows.extend(pieces.map(|(level, slot)| self.row(m.schema, site, level, slot)));
            if rows.len() == before && !(m.schema.board.boardless && self.layer.on_board(site)) {
                rows.push(self.row(m.schema, site, 0, Slot::EMPTY));
            }
        }
        rows
    }
}

impl Candidates {
    pub(super) fn new(setting: &Setting, description: &Outline) -> Self {
        let (written, played_on) = (writes_contents(description), setting.board.default_type);
        let others = SiteType::VALUES
            .into_iter()
            .filter(|&on| on != played_on && setting.layout.layer(on).has(0));
        let on_board = [played_on].into_iter().chain(others).map(|on| {
            let layer = setting.layout.layer(on);
            Relation::new(
                setting,
                ["cell", "vertex", "edge"][on as usize],
                layer,
                0..layer.count() as i32,
                written,
            )
        });
        let hands = Relation::new(
            setting,
            "hand",
            setting.layout.default_layer(),
            setting.layout.hand_sites(),
            written,
        );
        Self(
            on_board
                .chain([hands])
                .filter(|relation| !relation.sites.is_empty())
                .collect(),
        )
    }

    /// Drops the candidates that this position refutes.
    pub(super) fn observe(&mut self, m: StateView) {
        let is_open = |candidate: &Candidate| {
            candidate.evidence == Evidence::Observed || candidate.rows.is_none()
        };
        for relation in self
            .0
            .iter_mut()
            .filter(|relation| relation.candidates.iter().any(is_open))
        {
            let rows = relation.rows(m);
            relation.candidates.retain_mut(|candidate| {
                if !is_open(candidate) {
                    return true;
                }
                let project = |row: &Row| {
                    let mut kept = Row::default();
                    candidate
                        .attributes
                        .iter()
                        .for_each(|&attribute| kept[attribute as usize] = row[attribute as usize]);
                    kept
                };
                let now: HashSet<Row> = rows.iter().map(project).collect();
                *candidate.rows.get_or_insert_with(|| now.clone()) == now
            });
        }
    }

    /// The attributes of the sites played on that are outside every proven invariant.
    pub(super) fn piece_attributes(&self) -> Vec<String> {
        let Some(relation) = self.0.first() else {
            return Vec::new();
        };
        let proven = || {
            relation
                .candidates
                .iter()
                .filter(|candidate| candidate.evidence == Evidence::Proven)
        };
        let changing = relation
            .attributes
            .iter()
            .filter(|attribute| !proven().any(|kept| kept.attributes.contains(attribute)));
        changing
            .map(|attribute| attribute.name().to_owned())
            .collect()
    }

    /// Only the maximal ones, since every part of an invariant projection is invariant too.
    pub(super) fn into_invariants(self) -> Vec<Projection> {
        let mut invariants = Vec::new();
        for (index, relation) in self.0.iter().enumerate() {
            // A type of site that rules only refer to, and never put anything on, is no part of the state.
            let stays_blank = |candidate: &Candidate| {
                candidate.attributes == [Attribute::Contents]
                    && candidate
                        .rows
                        .iter()
                        .flatten()
                        .all(|row| *row == Row::default())
            };
            if index > 0 && relation.candidates.iter().any(stays_blank) {
                continue;
            }
            for candidate in &relation.candidates {
                let includes = |other: &Candidate| {
                    other.attributes.len() > candidate.attributes.len()
                        && (other.evidence == Evidence::Proven
                            || candidate.evidence == Evidence::Observed)
                        && candidate
                            .attributes
                            .iter()
                            .all(|attribute| other.attributes.contains(attribute))
                };
                if !relation.candidates.iter().any(includes) {
                    invariants.push(Projection {
                        relation: relation.name.to_owned(),
                        attributes: candidate
                            .attributes
                            .iter()
                            .map(|attribute| attribute.name().to_owned())
                            .collect(),
                        sites: candidate.rows.as_ref().map_or(0, HashSet::len),
                        evidence: candidate.evidence,
                        is_board: candidate.evidence == Evidence::Proven && relation.name != "hand",
                    });
                }
            }
        }
        invariants
    }
}
