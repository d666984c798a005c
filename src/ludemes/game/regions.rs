//! The regions that the equipment names.

use gdc_ir::schema::Home;

use crate::ludemes::prelude::*;
use crate::ludemes::regions::{PresetRegion, preset};

choice!(
    enum Members {
        Sites(Vec<i32>),
        Regions(OneOrMany<Region>),
        Presets(OneOrMany<PresetRegion>),
    }
);

/// A `(regions …)` of the equipment. It is lowered on first use, since one may name another that is written later.
pub(crate) struct NamedRegion {
    pub(in crate::ludemes) name: String,
    /// A player's or team's number, or 0.
    pub(in crate::ludemes) owner: i32,
    span: gdc_source::Span,
    parts: Parts,
    /// If it is made of families of regions: for each part, once lowered, its family and which member it is.
    pub(in crate::ludemes) presets: Vec<(PresetRegion, usize)>,
    before_play: Option<Vec<i32>>,
}

enum Parts {
    Waiting(Later<Members>),
    UnderWay,
    Done(Lowered<Vec<Set>>),
}

impl NamedRegion {
    pub(super) fn new(name: String, owner: i32, members: Later<Members>) -> Self {
        Self {
            name,
            owner,
            span: members.checked.span,
            parts: Parts::Waiting(members),
            presets: Vec::new(),
            before_play: None,
        }
    }
}

impl Members {
    fn parts(self, cx: &mut Lowerer, index: usize) -> Vec<Set> {
        match self {
            Self::Sites(sites) => vec![Set::fixed(sites)],
            Self::Regions(regions) => regions.0,
            Self::Presets(families) => {
                let members = |family| {
                    let sets = preset(cx, family);
                    let presets = &mut cx.game.regions[index].presets;
                    presets.extend((0..sets.len()).map(|nth| (family, nth)));
                    sets
                };
                families.into_iter().flat_map(members).collect()
            }
        }
    }
}

impl Lowerer {
    /// The separate sets of sites that make up `self.game.regions[index]`.
    pub(in crate::ludemes) fn region_parts(&mut self, index: usize) -> Lowered<Vec<Set>> {
        let parts = match std::mem::replace(&mut self.game.regions[index].parts, Parts::UnderWay) {
            Parts::Waiting(members) => members
                .lower(self)
                .map(|members| members.parts(self, index)),
            Parts::Done(parts) => parts,
            Parts::UnderWay => {
                let name = &self.game.regions[index].name;
                return Err(self.error(
                    Code::InvalidArgument,
                    format!("the region \"{name}\" is defined by itself"),
                ));
            }
        };
        self.game.regions[index].parts = Parts::Done(parts.clone());
        parts
    }

    /// The sites of `self.game.regions[index]` on an empty board. Any chance in them is drawn only once.
    pub(in crate::ludemes) fn region_before_play(&mut self, index: usize) -> Lowered<Vec<i32>> {
        if let Some(sites) = &self.game.regions[index].before_play {
            return Ok(sites.clone());
        }
        let whole = Set::join(self.region_parts(index)?);
        let sites = sites_before_play(self, &whole, index as u64);
        let reads_pieces = |op: &Op| matches!(op, Op::Plane(..) | Op::Cell(..) | Op::CellAt(..));
        if whole.term().has(&reads_pieces) && !whole.term().has(&|op| matches!(op, Op::Draw)) {
            let NamedRegion { name, span, .. } = &self.game.regions[index];
            let message = format!(
                "the region \"{name}\" is worked out once, on an empty board, and never changes"
            );
            let hint = "write it as a define, to have it follow the pieces";
            self.at(*span, |cx| cx.warn(Code::FixedRegion, message, hint));
        }
        Ok(self.game.regions[index].before_play.insert(sites).clone())
    }

    /// The players' regions that never change.
    pub(super) fn homes(&self) -> Vec<Home> {
        let home = |region: &NamedRegion| {
            let Parts::Done(Ok(parts)) = &region.parts else {
                return None;
            };
            let sets: Vec<_> = parts
                .iter()
                .map(|part| fixed_numbers(self, part))
                .collect::<Option<_>>()?;
            Some(Home {
                owner: region.owner,
                name: region.name.clone(),
                sites: sets.concat(),
            })
        };
        let owned = self
            .game
            .regions
            .iter()
            .filter(|region| (1..=self.setting().players).contains(&region.owner));
        owned.filter_map(home).collect()
    }
}
