//! The game while it is being lowered, and the names that its parts go by.

use std::sync::Arc;

use gdc_ir::schema::{ContainerKind, Features, Layer, List, Register, Setting};

use super::conds::Repetition;
use super::game::NamedRegion;
use super::puzzles::PuzzleDraft;
use super::{Lowerer, PhaseOutline, Probe, Probing};
use crate::board::{BoardSpec, Compass, SiteType, Sites};

/// What a first lowering finds, for the ludemes that depend on what is written after them.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub(super) phases: usize,
    pub(super) has_payoffs: bool,
}

/// What the ludemes lowered so far have declared.
#[derive(Default)]
pub(super) struct GameDraft {
    /// `None` during the survey itself.
    pub(super) survey: Option<Survey>,
    pub(super) probing: Probing,
    /// Shared only with the fragments that are evaluated before play, so that those need no copy.
    pub(super) setting: Arc<Setting>,
    pub(super) is_match: bool,
    /// It names a version of Ludii before 1.3.13.
    pub(super) is_old: bool,
    /// The features that this lowering has met. Those in the setting come from the survey.
    pub(super) required: Features,
    pub(super) has_payoffs: bool,
    /// The board, if the survey has built it.
    pub(super) board: Option<BoardSpec>,
    /// The way that each player faces, from player 0.
    pub(super) facings: Vec<Option<Compass>>,
    pub(super) regions: Vec<NamedRegion>,
    pub(super) maps: Vec<NamedMap>,
    pub(super) variables: Vec<(String, Register)>,
    /// The names that values are remembered under, with all those that the survey met.
    pub(super) memories: Vec<String>,
    /// The containers that start with pieces in them, each with its first site and those kinds.
    pub(super) stocks: Vec<(ContainerKind, i32, std::ops::Range<u16>)>,
    /// Moves that repeat a position in this way are illegal.
    pub(super) no_repeat: Option<Repetition>,
    /// No ball may be moved on to one that would fall into its place.
    pub(super) no_stack_on_fallen: bool,
    /// Where the meta rules are that refuse or add moves, by the feature that each stands for.
    pub(super) meta_rules: Vec<(Features, gdc_source::Span)>,
    /// Where play is to start, and the file that says so.
    pub(super) position: Option<(gdc_source::FileId, crate::expand::Passage)>,
    pub(super) puzzle: PuzzleDraft,
    pub(super) phases: Vec<PhaseOutline>,
    pub(super) probes: Vec<Probe>,
}

/// A `(map …)` of the equipment. No key occurs twice.
pub(super) struct NamedMap {
    pub(super) name: String,
    pub(super) entries: Vec<(i32, i32)>,
}

impl GameDraft {
    /// An empty draft that knows what this one has found.
    pub(super) fn after_survey(self, probing: Probing) -> Self {
        Self {
            survey: Some(Survey {
                phases: self.phases.len(),
                has_payoffs: self.has_payoffs,
            }),
            probing,
            setting: Arc::new(Setting {
                features: self.required,
                ..Setting::default()
            }),
            board: self.board,
            memories: self.memories,
            puzzle: self.puzzle.after_survey(),
            ..Self::default()
        }
    }
}

impl Lowerer {
    /// The players, board and equipment. They are complete before any rule is lowered.
    pub(super) fn setting(&self) -> &Setting {
        &self.game.setting
    }

    pub(super) fn setting_mut(&mut self) -> &mut Setting {
        Arc::make_mut(&mut self.game.setting)
    }

    /// Notes that the game uses these features.
    pub(super) fn require(&mut self, features: Features) {
        self.game.required |= features;
    }

    /// Whether the game uses any of these features, anywhere. Always false in the survey.
    pub(super) fn has(&self, features: Features) -> bool {
        self.game.setting.has(features)
    }

    /// The sites of one type, by default of the type played on.
    pub(super) fn layer(&mut self, on: Option<SiteType>) -> Layer {
        let on = on.unwrap_or(self.setting().board.default_type);
        self.require(Features::site_type(on));
        self.setting().layout.layer(on)
    }

    /// The geometry of a layer.
    pub(super) fn sites(&self, layer: Layer) -> &Sites {
        self.setting().sites(layer)
    }

    /// The register of a variable, which starts at -1.
    pub(super) fn variable(&mut self, name: Option<&str>) -> Register {
        let Some(name) = name else {
            return Register::UNNAMED;
        };
        if let Some((_, register)) = self.game.variables.iter().find(|(known, _)| known == name) {
            return *register;
        }
        let register = self.setting_mut().add_registers(1, -1);
        self.game.variables.push((name.to_owned(), register));
        register
    }

    /// The list of the values remembered under a name.
    pub(super) fn memory(&mut self, name: Option<&str>) -> List {
        let offset = name.map_or(0, |name| 1 + intern(&mut self.game.memories, name));
        List(List::REMEMBERED.0.saturating_add(offset as u16))
    }

    /// The number of something that players propose or vote on.
    pub(super) fn proposition(&mut self, name: &str) -> i32 {
        intern(&mut self.setting_mut().propositions, name) as i32
    }
}

fn intern(names: &mut Vec<String>, name: &str) -> usize {
    names
        .iter()
        .position(|known| known == name)
        .unwrap_or_else(|| {
            names.push(name.to_owned());
            names.len() - 1
        })
}
