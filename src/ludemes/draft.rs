//! The game while it is being lowered, and the names that its parts go by.

use std::rc::Rc;

use super::Lowerer;
use crate::board::{BoardSpec, Compass, SiteType, Sites};
use crate::check::{Checked, Lowered};
use crate::ir::{Chance, Cond, ContainerKind, Features, Home, Machine, Reads, Region, Rules, Setting, Var};
use crate::optimise::Sieve;
use crate::source::Code;
use crate::state::{Layer, List, Register, SiteSet};

/// What some ludemes do depends on features used anywhere in the game, so a game is lowered twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Only finds the features.
    #[default]
    Survey,
    /// Gives rules that run as they are written: the oracle for the optimiser.
    Plain,
    /// Like `Plain`, and rules note when they come into play.
    Probed,
    Optimised,
}

/// What the ludemes lowered so far have declared.
#[derive(Default)]
pub(crate) struct GameDraft {
    pub(crate) pass: Pass,
    pub(crate) setting: Setting,
    pub(crate) rules: Rules,
    /// The features that this pass has met. Those in the setting come from the pass before.
    pub(crate) required: Features,
    /// The board, if an earlier pass has built it.
    pub(crate) board: Option<BoardSpec>,
    /// What the moves that pieces are declared with read.
    pub(crate) piece_reads: Reads,
    /// The players whom the start rules put in teams, each with the team's number.
    pub(crate) teams: Vec<(i32, i32)>,
    /// The way that each player faces, from player 0.
    pub(crate) facings: Vec<Option<Compass>>,
    /// How many expressions are worked out only once in a loop.
    pub(crate) loop_invariants: usize,
    /// How many questions about the board have their answers kept.
    pub(crate) answers: usize,
    pub(crate) regions: Vec<NamedRegion>,
    pub(crate) maps: Vec<NamedMap>,
    pub(crate) variables: Vec<(String, Register)>,
    pub(crate) memories: Vec<String>,
    /// The moves that each kind of piece from 1 is declared with.
    pub(crate) written_piece_rules: Vec<Option<Checked>>,
    /// The containers that start with pieces in them, each with its first site and those kinds.
    pub(crate) stocks: Vec<(ContainerKind, i32, std::ops::Range<u16>)>,
}

pub(crate) type LowerParts = Rc<dyn Fn(&mut Lowerer) -> Lowered<Vec<Region>>>;

/// A `(regions …)` of the equipment. It is lowered on first use, since one may name another that is written later.
pub(crate) struct NamedRegion {
    pub(crate) name: String,
    /// A player's or team's number, or 0.
    pub(crate) owner: i32,
    pub(crate) written: Checked,
    pub(super) parts: Parts,
    pub(super) before_play: Option<SiteSet>,
}

#[derive(Clone)]
pub(super) enum Parts {
    Waiting(LowerParts),
    UnderWay,
    Done(Lowered<Vec<Region>>),
}

/// A `(map …)` of the equipment. No key occurs twice.
pub(crate) struct NamedMap {
    pub(crate) name: String,
    pub(crate) entries: Vec<(i32, i32)>,
}

impl GameDraft {
    /// The players' regions that never change.
    pub(crate) fn homes(&self) -> Vec<Home> {
        let home = |region: &NamedRegion| {
            let Parts::Done(Ok(parts)) = &region.parts else { return None };
            let sets: Vec<_> = parts.iter().map(Region::constant).collect::<Option<_>>()?;
            let sites = sets.iter().flat_map(|set| set.iter()).collect();
            Some(Home { owner: region.owner, name: region.name.clone(), sites })
        };
        self.regions
            .iter()
            .filter(|region| (1..=self.setting.players).contains(&region.owner))
            .filter_map(home)
            .collect()
    }
}

impl Lowerer {
    /// The players, board and equipment. They are complete before any rule is lowered.
    pub(crate) fn setting(&self) -> &Setting {
        &self.game.setting
    }

    /// Notes that the game uses these features.
    pub(crate) fn require(&mut self, features: Features) {
        self.game.required |= features;
    }

    /// Whether the game uses any of these features, anywhere. Always false in the survey.
    pub(crate) fn has(&self, features: Features) -> bool {
        self.game.setting.has(features)
    }

    pub(crate) fn optimises(&self) -> bool {
        self.game.pass == Pass::Optimised
    }

    /// A test of the site that these variables name.
    pub(crate) fn sieve(&self, layer: Layer, cond: Cond, vars: [Var; 2]) -> Sieve {
        if self.optimises() {
            Sieve::new(self.setting(), &self.game.rules, layer, cond, vars)
        } else {
            Sieve::plain(self.setting(), cond, vars)
        }
    }

    /// The sites of one type, by default of the type played on.
    pub(crate) fn layer(&mut self, on: Option<SiteType>) -> Layer {
        let on = on.unwrap_or(self.setting().board.default_type);
        self.require(Features::site_type(on));
        self.setting().layout.layer(on)
    }

    /// The geometry of a layer.
    pub(crate) fn sites(&self, layer: Layer) -> &Sites {
        self.setting().sites(layer)
    }

    /// The register of a variable, which starts at -1.
    pub(crate) fn variable(&mut self, name: Option<&str>) -> Register {
        let Some(name) = name else { return Register::UNNAMED };
        if let Some((_, register)) = self.game.variables.iter().find(|(known, _)| known == name) {
            return *register;
        }
        let register = self.game.setting.add_registers(1, -1);
        self.game.variables.push((name.to_owned(), register));
        register
    }

    /// The list of the values remembered under a name.
    pub(crate) fn memory(&mut self, name: Option<&str>) -> List {
        let offset = name.map_or(0, |name| 1 + intern(&mut self.game.memories, name));
        List(List::REMEMBERED.0.saturating_add(offset as u16))
    }

    /// The number of something that players propose or vote on.
    pub(crate) fn proposition(&mut self, name: &str) -> i32 {
        intern(&mut self.game.setting.propositions, name) as i32
    }

    /// The separate sets of sites that make up `self.game.regions[index]`.
    pub(crate) fn region_parts(&mut self, index: usize) -> Lowered<Vec<Region>> {
        let parts = match std::mem::replace(&mut self.game.regions[index].parts, Parts::UnderWay) {
            Parts::Waiting(lower) => lower(self),
            Parts::Done(parts) => parts,
            Parts::UnderWay => {
                let name = &self.game.regions[index].name;
                return Err(self.error(Code::InvalidArgument, format!("the region \"{name}\" is defined by itself")));
            }
        };
        self.game.regions[index].parts = Parts::Done(parts.clone());
        self.also_reads(parts.iter().flatten().map(Region::reads).collect());
        parts
    }

    /// The sites of `self.game.regions[index]` on an empty board. Any chance in them is drawn only once.
    pub(crate) fn region_before_play(&mut self, index: usize) -> Lowered<SiteSet> {
        if let Some(sites) = &self.game.regions[index].before_play {
            return Ok(sites.clone());
        }
        let whole = Region::union(self.region_parts(index)?);
        let sites = whole.eval(&mut Machine::new(self.setting(), &self.game.rules, Chance::seeded(index as u64)));
        Ok(self.game.regions[index].before_play.insert(sites).clone())
    }
}

fn intern(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.to_owned());
        names.len() - 1
    })
}
