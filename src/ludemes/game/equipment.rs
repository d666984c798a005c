//! The equipment, and how it becomes the setting.

use gdc_ir::Aspect;
use gdc_ir::schema::{Clue, Features, Layout, MAX_PLACES};
use gdc_ir::terms::Moves;
use gdc_source::{Code, Span};

use super::components::Component;
use super::containers::Holder;
use super::regions::NamedRegion;
use super::tables::MapPlan;
use crate::board::{BoardSpec, SiteType};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Later, Lowered, choice, kind, ludemes};
use crate::ludemes::roles::Role;

/// Beyond this many registers, a position is too large to copy or try moves on.
const MAX_REGISTERS: usize = 1 << 22;

pub(crate) enum Item {
    Components(Vec<Component>),
    Holder(Holder),
    Regions(NamedRegion),
    Map(MapPlan),
    Clues(Vec<Clue>),
}

choice!(
    enum Entry {
        Item(Item),
        Board(Later<BoardSpec>),
    }
);

pub(crate) struct Equipment(Vec<Entry>, Span);

kind!(Item, "an item of equipment");
kind!(Equipment, "an `(equipment …)` clause");

ludemes!(
    /// The board, the pieces, and any hands, dice, regions and maps.
    #[ludeme(
        "equipment",
        example = "(equipment {(board (square 3)) (piece \"Disc\" Each)})"
    )]
    fn equipment(cx: &mut Lowerer, items: Vec<Entry>) -> Equipment {
        Ok(Equipment(items, cx.span()))
    }
);

/// The parts of the equipment that are rules, which can be lowered once the setting is complete.
pub(super) struct Equipped {
    /// For each kind of piece from 1.
    moves: Vec<Option<Later<Moves>>>,
}

impl Equipment {
    pub(super) fn set_out(self, cx: &mut Lowerer) -> Lowered<Equipped> {
        let mut boards = Vec::new();
        let mut components = Vec::new();
        let mut holders = Vec::new();
        let mut maps = Vec::new();
        let mut clues = Vec::new();
        for entry in self.0 {
            match entry {
                Entry::Board(board) => boards.push(board),
                Entry::Item(Item::Components(more)) => components.extend(more),
                Entry::Item(Item::Holder(holder)) => holders.push(holder),
                Entry::Item(Item::Regions(region)) => cx.game.regions.push(region),
                Entry::Item(Item::Map(map)) => maps.push(map),
                Entry::Item(Item::Clues(more)) => clues.extend(more),
            }
        }
        cx.at(self.1, |cx| {
            lay_board(cx, &boards)?;
            if let Some(values) = crate::ludemes::puzzles::values(cx) {
                components.splice(0..0, values.map(Component::numeral));
                cx.setting_mut().clues = clues;
            }
            if components.is_empty() && !holders.iter().any(Holder::has_pieces) {
                let players = 1..=cx.setting().players as u8;
                components.extend(players.map(|player| {
                    Component::named(format!("Ball{player}"), Role::Numbered(player))
                }));
            }
            let mut all = super::containers::set_out(cx, holders)?;
            all.append(&mut components);
            let moves = super::components::set_out(cx, all)?;
            make_room(cx)?;
            let maps: Vec<_> = maps.into_iter().map(|map| map.lower(cx)).collect();
            maps.into_iter()
                .collect::<Lowered<()>>()
                .map(|()| Equipped { moves })
        })
    }
}

impl Equipped {
    /// Lowers the named regions, and makes a function of each rule that pieces are declared with.
    pub(super) fn lower_rules(self, cx: &mut Lowerer) -> Lowered<()> {
        let node = |index: usize| {
            self.moves[index]
                .as_ref()?
                .checked
                .node()
                .map(std::ptr::from_ref)
        };
        let (mut functions, mut bodies) = (vec![None], Vec::new());
        for (index, written) in self.moves.iter().enumerate() {
            functions.push(match written {
                // The copies of a piece that each player gets share one rule.
                Some(_) if index > 0 && node(index).is_some() && node(index) == node(index - 1) => {
                    functions[index]
                }
                Some(written) => {
                    let name = cx.setting().pieces[index + 1].family.clone();
                    let function = cx.program.builder.declare::<Moves>(name);
                    bodies.push((function, written));
                    Some(function)
                }
                None => None,
            });
        }
        cx.program.piece_rules = functions;
        let mut outcome = Ok(());
        for index in 0..cx.game.regions.len() {
            outcome = outcome.and(cx.region_parts(index).map(drop));
        }
        if cx.game.survey.is_some() {
            cx.setting_mut().homes = cx.homes();
        }
        for (function, written) in bodies {
            outcome = outcome.and(
                written
                    .lower(cx)
                    .map(|body| cx.program.builder.define(function, body)),
            );
        }
        outcome
    }
}

fn lay_board(cx: &mut Lowerer, boards: &[Later<BoardSpec>]) -> Lowered<()> {
    let board = match (cx.game.board.clone(), boards) {
        (Some(built), _) => built,
        (None, [board]) => board.lower(cx)?,
        (None, []) => return Err(cx.error(Code::MissingPart, "the equipment has no board")),
        (None, [_, second, ..]) => {
            return Err(cx.error_at(
                second.checked.span,
                Code::InvalidBoard,
                "a game has only one board",
            ));
        }
    };
    cx.require(Features::site_type(board.default_type));
    if board.large_stack {
        cx.require(Features::STACKING);
    }
    if board.tracks.iter().any(|track| track.internal_loop) {
        cx.require(Features::TRACK_PROGRESS);
    }
    cx.setting_mut().board = if cx.has(Features::LAYERS) {
        board.by_ground_plan()
    } else {
        board.clone()
    };
    cx.game.board = Some(board);
    Ok(())
}

/// Gives each site a place, and adds the registers that are kept by place or by stop of a track.
fn make_room(cx: &mut Lowerer) -> Lowered<()> {
    let (surveying, setting) = (cx.game.survey.is_none(), cx.setting_mut());
    let counts = SiteType::VALUES.map(|on| setting.board.board.sites(on).count());
    let in_hands = setting.containers[1..]
        .iter()
        .map(|hand| hand.sites.len())
        .sum();
    let used = SiteType::VALUES.map(|on| setting.has(Features::site_type(on)));
    let layout = |used| Layout::new(setting.board.default_type, counts, used, in_hands);
    let Some(layout) = surveying
        .then(|| layout([true; 3]))
        .flatten()
        .or_else(|| layout(used))
    else {
        return Err(cx.error(
            Code::Limit,
            format!("the board and hands have more than {MAX_PLACES} sites"),
        ));
    };
    let places = layout.places();
    setting.layout = layout;
    if setting.has(Features::HIDDEN) {
        setting.hidden = setting.add_registers(places * Aspect::COUNT, 0);
    }
    setting.costs = setting
        .has(Features::COSTS)
        .then(|| setting.add_registers(places + 1, 0));
    setting.site_phases = setting
        .has(Features::SITE_PHASES)
        .then(|| setting.add_registers(places + 1, -1));
    if setting.has(Features::TRACK_PROGRESS) {
        let sizes: Vec<usize> = setting
            .board
            .tracks
            .iter()
            .map(|track| track.stops.len() * setting.pieces.len())
            .collect();
        if sizes.iter().sum::<usize>() > MAX_REGISTERS {
            return Err(cx.error(
                Code::Limit,
                "the tracks are too long for so many kinds of piece".to_owned(),
            ));
        }
        setting.track_progress = sizes
            .into_iter()
            .map(|size| setting.add_registers(size, 0))
            .collect();
        let stops_by_place = |track: &crate::board::Track| {
            let mut by_site = std::collections::HashMap::<i32, Vec<u32>>::new();
            (0..)
                .zip(&track.stops)
                .for_each(|(index, stop)| by_site.entry(stop.site).or_default().push(index));
            (0..=places as u16)
                .map(|place| {
                    by_site
                        .get(&setting.layout.site_at(place).1)
                        .cloned()
                        .unwrap_or_default()
                })
                .collect()
        };
        setting.track_stops = setting.board.tracks.iter().map(stops_by_place).collect();
    }
    Ok(())
}
