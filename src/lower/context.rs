//! What is known while the rules of one game are lowered.

use std::sync::Arc;

use gdc_ir::schema::Setting;
use gdc_ir::terms::{Bool, Effect, Int, Moves, Numbers, Set, Term, Typed};
use gdc_ir::{Builder, Footprints, FunctionId, Origin};
use gdc_runtime::{Chance, Evaluator, Value};

use crate::check::{Arg, Lowered, OneOrMany, choice};
use crate::ludemes::{Lowerer, PresetRegion, preset};
use crate::source::{Code, Span};

pub(crate) struct Scope {
    pub(super) schema: Arc<Setting>,
    pub(super) is_match: bool,
    pub(super) builder: Builder,
    /// By origin.
    pub(super) spans: Vec<Span>,
    pub(super) routines: Routines,
    /// The rule that each kind of piece is declared with, from kind 0.
    pub(super) piece_rules: Vec<Option<FunctionId>>,
    /// The parts of each named region, once they are lowered. `None` while that is under way.
    regions: Vec<(usize, Option<Vec<Set>>)>,
    /// The last region to be lowered that has its own test for one site, and where it is written.
    pub(super) membership: Option<(Span, Membership)>,
}

pub(super) type Membership = Box<dyn Fn(&Int) -> Bool>;

/// The functions of the turn protocol that rules may call. Those about a move find it in [`Move::CURRENT`].
///
/// [`Move::CURRENT`]: gdc_ir::terms::Move::CURRENT
#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// The moves of the mover's phase.
    pub(super) phase_moves: FunctionId,
    /// Those that the meta rules allow, or else a pass.
    pub(super) legal_moves: FunctionId,
    /// Whether a move neither repeats a position nor loses at once, where the meta rules forbid those.
    pub(super) is_allowed: FunctionId,
    /// Carries out a move and its consequences, as the last move.
    pub(super) apply: FunctionId,
    /// That, and all that follows until the next player's turn.
    pub(super) play: FunctionId,
    /// Whether the mover has a move.
    pub(super) can_move: FunctionId,
    /// The measure of the longest turn that begins with a move which is not its first.
    pub(super) rest_of_turn: FunctionId,
}

impl Scope {
    pub(super) fn new(schema: Arc<Setting>, is_match: bool) -> Self {
        let mut builder = Builder::default();
        let routines = Routines {
            phase_moves: builder.declare::<Moves>("phase-moves"),
            legal_moves: builder.declare::<Moves>("legal-moves"),
            is_allowed: builder.declare::<Bool>("is-allowed"),
            apply: builder.declare::<Effect>("apply"),
            play: builder.declare::<Effect>("play"),
            can_move: builder.declare::<Bool>("can-move"),
            rest_of_turn: builder.declare::<Int>("rest-of-turn"),
        };
        Self {
            schema,
            is_match,
            builder,
            spans: Vec::new(),
            routines,
            piece_rules: Vec::new(),
            regions: Vec::new(),
            membership: None,
        }
    }
}

pub(super) fn scope(cx: &mut Lowerer) -> &mut Scope {
    cx.ir.as_mut().expect("a twin is run only while a program is lowered")
}

pub(super) fn routines(cx: &mut Lowerer) -> Routines {
    scope(cx).routines
}

/// Has a term come from the ludeme that is being lowered.
pub(super) fn located<T: Typed>(cx: &mut Lowerer, term: T) -> T {
    let (span, spans) = (cx.span(), &mut scope(cx).spans);
    spans.push(span);
    term.at(Origin(spans.len() as u32 - 1))
}

/// Has `(is In …)` put this test to a site, where its region is the ludeme that is being lowered.
pub(super) fn tested_by(cx: &mut Lowerer, test: impl Fn(&Int) -> Bool + 'static) {
    scope(cx).membership = Some((cx.span(), Box::new(test)));
}

/// The number of the container with this name.
pub(super) fn container_named(cx: &mut Lowerer, name: &str) -> Lowered<i32> {
    let known: Vec<String> = cx.setting().containers.iter().map(|container| container.name.clone()).collect();
    match known.iter().position(|known| known == name) {
        Some(index) => Ok(index as i32),
        None => Err(cx.unknown_name(cx.span(), Code::UnknownName, "container", name, known)),
    }
}

/// What a term comes to on an empty board, with this seed for any chance; `None` if that is a fault. With no seed, it
/// must not depend on the position at all.
fn evaluated(cx: &mut Lowerer, term: &Term, seed: Option<u64>) -> Option<Value> {
    let scope = scope(cx);
    let (program, id) = scope.builder.fragment(Arc::clone(&scope.schema), term);
    if seed.is_none() && !Footprints::of(&program)[id].is_fixed() {
        return None;
    }
    Evaluator::new(&program, Chance::seeded(seed.unwrap_or(0)), ()).evaluate(id).ok()
}

/// The number, if it is the same in every position.
pub(super) fn fixed_int(cx: &mut Lowerer, number: &Int) -> Option<i32> {
    number.literal().or_else(|| Some(evaluated(cx, number.term(), None)?.int()))
}

pub(super) fn fixed_bool(cx: &mut Lowerer, condition: &Bool) -> Option<bool> {
    condition.literal().or_else(|| Some(evaluated(cx, condition.term(), None)?.bool()))
}

pub(super) fn fixed_numbers(cx: &mut Lowerer, numbers: &impl Numbers) -> Option<Vec<i32>> {
    numbers.literal().map(<[i32]>::to_vec).or_else(|| Some(evaluated(cx, numbers.term(), None)?.numbers().to_vec()))
}

pub(super) fn int_before_play(cx: &mut Lowerer, number: &Int) -> i32 {
    number.literal().or_else(|| Some(evaluated(cx, number.term(), Some(0))?.int())).unwrap_or(0)
}

pub(super) fn set_before_play(cx: &mut Lowerer, sites: &Set, seed: u64) -> Set {
    evaluated(cx, sites.term(), Some(seed)).map_or_else(Set::empty, |sites| Set::fixed(sites.numbers().iter().copied()))
}

choice!(
    enum Members {
        Sites(Vec<i32>),
        Regions(OneOrMany<Set>),
        Presets(OneOrMany<PresetRegion>),
    }
);

/// The separate sets of sites that make up `cx.game.regions[index]`.
pub(super) fn named_region(cx: &mut Lowerer, index: usize) -> Lowered<Vec<Set>> {
    match scope(cx).regions.iter().rfind(|known| known.0 == index).map(|known| known.1.clone()) {
        Some(Some(parts)) => return Ok(parts),
        Some(None) => return Err(cx.error(Code::InvalidArgument, "this region is defined by itself")),
        None => scope(cx).regions.push((index, None)),
    }
    let parts = match Members::lower(cx, &cx.game.regions[index].written.clone())? {
        Members::Sites(sites) => vec![Set::fixed(sites)],
        Members::Regions(regions) => regions.0,
        Members::Presets(families) => {
            let families = families.into_iter().map(|family| preset_sets(cx, family));
            families.collect::<Lowered<Vec<_>>>()?.concat()
        }
    };
    scope(cx).regions.push((index, Some(parts.clone())));
    Ok(parts)
}

/// The sites of `cx.game.regions[index]` on an empty board. Any chance in them falls the same way each time.
pub(super) fn named_region_before_play(cx: &mut Lowerer, index: usize) -> Lowered<Set> {
    let whole = Set::join(named_region(cx, index)?);
    Ok(set_before_play(cx, &whole, index as u64))
}

/// The members of a family of regions, on the sites played on.
pub(super) fn preset_sets(cx: &mut Lowerer, family: PresetRegion) -> Lowered<Vec<Set>> {
    Ok(preset(cx, family)?.iter().filter_map(|region| Some(Set::fixed(region.constant()?.iter()))).collect())
}

/// Makes a function of each rule that pieces are declared with. The copies of a piece that each player gets share one.
pub(super) fn lower_pieces(cx: &mut Lowerer) -> Lowered<()> {
    let (written, mut bodies) = (cx.game.written_piece_rules.clone(), Vec::new());
    let mut rules: Vec<Option<FunctionId>> = vec![None];
    for (index, rule) in written.iter().enumerate() {
        let node = |index: usize| written[index].as_ref().and_then(|rule| rule.node()).map(std::ptr::from_ref);
        rules.push(match rule {
            Some(_) if index > 0 && node(index).is_some() && node(index) == node(index - 1) => rules[index],
            Some(rule) => {
                let name = cx.setting().pieces[index + 1].family.clone();
                bodies.push((scope(cx).builder.declare::<Moves>(name), rule));
                bodies.last().map(|body| body.0)
            }
            None => None,
        });
    }
    scope(cx).piece_rules = rules;
    for (function, rule) in bodies {
        let body = Moves::lower(cx, rule)?;
        scope(cx).builder.define(function, body);
    }
    Ok(())
}
