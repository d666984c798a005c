//! Moves between any two sites.

use std::sync::Arc;

use super::clauses::{Origin, Target, Then};
use super::{Screen, reads_of};
use crate::check::ludemes;
use crate::ir::{
    self, Action, Array, Cond, Features, Int, Kind, Machine, Marks, Move, Moves, Reads, Recipe, Region, Role, Sink, Var,
};
use crate::ludemes::speed::{self, obstacle_in_effect, obstacle_in_test};
use crate::ludemes::{Lowerer, SiteOrRegion};
use crate::optimise::Footprints;
use crate::state::{Layer, List, SiteSet};

ludemes!(
    /// Moves a piece from one site to any other.
    #[ludeme("move" | "fromTo", example = "(move (from (sites Occupied by:Mover)) (to (sites Empty)))")]
    fn from_to(
        cx: &mut Lowerer,
        from: Origin,
        to: Target,
        /// How many pieces of the pile or stack move.
        #[named]
        count: Option<Int>,
        /// Leave the piece where it is too.
        #[named]
        #[default("False")]
        copy: Cond,
        /// Move the whole stack.
        #[named]
        #[default("False")]
        stack: bool,
        /// Whose move it is, when players move at once.
        mover: Option<Role>,
        then: Then,
    ) -> Moves {
        if stack || from.level.is_some() {
            cx.require(Features::STACKING);
        }
        if to.rotations.is_some() {
            cx.require(Features::ROTATION);
        }
        let layers = [cx.layer(from.on), cx.layer(to.on)];
        let template = Move { on: layers.map(|layer| layer.on), ..cx.siteless(Kind::FromTo) };
        let shape = match (from.level, to.level, count) {
            (from, Some(to), _) => Shape::Levels(from.filter(|_| !stack), Some(to)),
            (Some(from), None, _) => Shape::Levels(Some(from), None),
            (None, None, Some(count)) => Shape::Many(count),
            (None, None, None) => Shape::Top(copy),
        };
        let effect = Effect { cond: to.apply.cond, rule: to.apply.effect };
        let recipe = shape.recipe(cx, template, layers, stack, effect.clone());
        let lands_anywhere = to.cond.is_none();
        let landing = cx.sieve(layers[1], to.cond.unwrap_or(Cond::always(true)), [Var::To; 2]);
        let plain = to.rotations.is_none() && mover.is_none() && matches!(shape, Shape::Top(_));
        let by_tables = cx.travels_by_tables(layers[1]) && landing.is_free_of(&[]) && recipe.can_wait;
        let in_bulk = by_tables && plain && cx.moves_in_bulk(layers[1]);
        let has_one_level =
            matches!(shape, Shape::Top(_)) || (matches!(shape, Shape::Many(_)) && !cx.has(Features::STACKING));
        let unseen_in_bulk = by_tables && has_one_level && to.rotations.is_none() && mover.is_none();
        if let SiteOrRegion::Region(_) = to.sites {
            let shape = speed::first([(!plain, "it names levels, a count, rotations or a mover")]);
            cx.note_speed(
                cx.obstacle_on(layers[1]).or(shape).or(obstacle_in_test(&landing)).or(obstacle_in_effect(&recipe)),
            );
        }
        let outer = from.sites.reads() | to.sites.reads().binding(&[Var::From]) | effect.reads_before();
        let (mover, may_leave, rotations) = (mover.map(|role| cx.role(role)), from.cond, to.rotations);
        let screen = cx.screen(landing, recipe, &[Var::From, Var::To]);
        let by_state = cx.travels_by_tables(layers[1]) && cx.has(Features::LARGE_PIECES) && effect.rule.is_none();
        let large = by_state.then(|| {
            cx.recipe(template, Reads::empty(), true, move |m, sink, from, to, state| {
                sink.put(m, turning(layers, from, to, state));
            })
        });
        let moving = Moving {
            large,
            layers,
            targets: to.sites,
            may_leave,
            screen,
            lands_anywhere,
            shape,
            stack,
            effect,
            rotations,
            mover,
            in_bulk,
            unseen_in_bulk,
            footprints: Footprints::new(cx.setting()),
            first_sites: layers[1].site_bits(0),
        };
        let is_single = matches!((&from.sites, &moving.targets), (SiteOrRegion::Site(_), SiteOrRegion::Site(_)))
            && (moving.rotations.is_none() && !cx.has(Features::LARGE_PIECES));
        if let (SiteOrRegion::Site(origin), true) = (&from.sites, cx.optimises() && moving.is_single(cx)) {
            let strays = matches!(moving.targets, SiteOrRegion::Site(Int::Var(Var::To))).then_some(0);
            return Ok(moving.single(cx, outer, origin.clone()).single(true).straying(strays).followed_by(then));
        }
        let rule = match from.sites {
            SiteOrRegion::Site(origin) => cx.rule(outer, &[Var::From, Var::To], move |m| {
                let (site, outer) = (origin.eval(m), m.vars[Var::From]);
                m.keeping([Var::From, Var::To], |m| moving.generate(m, site, outer));
            }),
            origins => cx.rule(outer, &[Var::From, Var::To], move |m| {
                let outer = m.vars[Var::From];
                m.keeping([Var::From, Var::To], |m| origins.each(m, |m, site| moving.generate_apart(m, site, outer)));
            }),
        };
        Ok(rule.single(is_single).followed_by(then))
    }
);

/// Which pieces of a site move.
enum Shape {
    /// The top one or the whole stack, or where the condition holds a copy of the top one.
    Top(Cond),
    Many(Int),
    Levels(Option<Int>, Option<Int>),
}

impl Shape {
    /// The recipe's number is whether to copy, the count, or the two levels.
    fn recipe(&self, cx: &mut Lowerer, template: Move, layers: [Layer; 2], stack: bool, effect: Effect) -> Recipe {
        let action = self.action(stack);
        let unbound = effect.reads_before() | reads_of(&effect.rule).binding(&[Var::From, Var::To]);
        if matches!(self, Self::Top(copy) if copy.constant() == Some(false)) && !stack && effect.cond.is_none() {
            return cx.recipe(template, unbound, true, move |m, sink, from, to, _| {
                sink.put_effect(m, &effect.rule, from, to);
                sink.put(m, Action::shift(layers[0].place(from), layers[1].place(to)));
            });
        }
        cx.recipe(template, unbound, true, move |m, sink, from, to, data| {
            if effect.cond.as_ref().is_none_or(|cond| m.with(Var::To, to, |m| cond.eval(m))) {
                sink.put_effect(m, &effect.rule, from, to);
            }
            sink.put(m, action(layers[0].place(from), layers[1].place(to), data));
        })
    }

    fn action(&self, stack: bool) -> fn(u16, u16, i32) -> Action {
        match (self, stack) {
            (Self::Top(_), false) => {
                |from, to, copy| if copy != 0 { Action::Copy { from, to } } else { Action::shift(from, to) }
            }
            (Self::Top(_), true) => |from, to, copy| {
                if copy != 0 { Action::Copy { from, to } } else { Action::MoveStack { from, to, to_level: -1 } }
            },
            (Self::Many(_), _) => |from, to, count| Action::MoveMany { from, to, count },
            (Self::Levels(_, Some(_)), true) => {
                |from, to, levels| Action::MoveStack { from, to, to_level: (levels >> 16) as i16 }
            }
            (Self::Levels(..), _) => |from, to, levels| Action::Move {
                from,
                to,
                from_level: levels as i16,
                to_level: (levels >> 16) as i16,
                marks: Marks::KEEP,
            },
        }
    }
}

#[derive(Clone)]
struct Effect {
    cond: Option<Cond>,
    rule: Option<Moves>,
}

impl Effect {
    /// Ludii oddity: the effect's condition sees the enclosing `(from)`, not the move's.
    fn reads_before(&self) -> Reads {
        self.cond.as_ref().map_or(Reads::empty(), |cond| cond.reads().binding(&[Var::To]))
    }
}

struct Moving {
    layers: [Layer; 2],
    targets: SiteOrRegion,
    may_leave: Option<Cond>,
    screen: Screen,
    lands_anywhere: bool,
    shape: Shape,
    stack: bool,
    effect: Effect,
    rotations: Option<Array>,
    mover: Option<Int>,
    in_bulk: bool,
    /// Its moves from one site can be a set of bits, at least in a list that nobody sees.
    unseen_in_bulk: bool,
    /// The bits of the first word that it can move to.
    first_sites: u64,
    footprints: Footprints,
    /// Puts a large piece down in the state that is its number, if no effect goes with that.
    large: Option<Recipe>,
}

fn turning([source, target]: [Layer; 2], from: i32, to: i32, state: i32) -> Action {
    let marks = Marks::new(state, -1, -1);
    Action::Move { from: source.place(from), to: target.place(to), from_level: -1, to_level: -1, marks }
}

impl Moving {
    /// Whether it makes one move at most, to one site.
    fn is_single(&self, cx: &Lowerer) -> bool {
        matches!(self.targets, SiteOrRegion::Site(_))
            && (self.rotations.is_none() && self.mover.is_none())
            && !cx.has(Features::LARGE_PIECES)
    }

    fn single(self, cx: &Lowerer, outer: Reads, origin: Int) -> Moves {
        let can_act = self.screen.recipe.can_act;
        let var = if let (Int::Var(var), true) = (&origin, self.layers[0].is_default()) { Some(*var) } else { None };
        let listed = Arc::new((self, origin));
        let (pushed, applied) = (Arc::clone(&listed), Arc::clone(&listed));
        let rule = cx.rule(outer, &[Var::From, Var::To], move |m| {
            listed.0.with_single(m, &listed.1, |m, recipe, from, to, data| {
                let levels = listed.0.levels(m, from, to, data);
                m.offer_recipe_as(Move { from: from as i16, to: to as i16, levels, ..recipe.template }, recipe, data);
            });
        });
        let rule = rule.idle_on_empty(var).with_pushing(move |m| {
            pushed
                .0
                .with_single(m, &pushed.1, |m, recipe, from, to, data| (recipe.build)(m, Sink::List, from, to, data))
        });
        if !can_act {
            return rule;
        }
        rule.with_in_place(move |m| {
            applied
                .0
                .with_single(m, &applied.1, |m, recipe, from, to, data| (recipe.build)(m, Sink::Act, from, to, data))
        })
    }

    /// Gives `make` the one move, and tells whether there is one.
    #[inline(always)]
    fn with_single<'g>(
        &self,
        m: &mut Machine<'g>,
        origin: &Int,
        make: impl FnOnce(&mut Machine<'g>, &Recipe, i32, i32, i32),
    ) -> bool {
        let (from, outer) = (origin.eval(m), (m.vars[Var::From], m.vars[Var::To]));
        let (SiteOrRegion::Site(target), 1..) = (&self.targets, m.top(self.layers[0], from).what) else { return false };
        m.vars[Var::From] = from;
        let mut is_made = self.may_leave.as_ref().is_none_or(|cond| cond.eval(m));
        if is_made {
            let (data, to) = (self.data(m), target.eval(m));
            let data = if to < 0 { data } else { self.named_levels(m, from, outer.0).unwrap_or(data) };
            is_made = self.layers[1].has(to) && (self.lands_anywhere || self.screen.test.holds(m, to));
            if is_made {
                (m.vars[Var::From], m.vars[Var::To]) = (outer.0, to);
                make(m, &self.screen.recipe, from, to, data);
            }
        }
        (m.vars[Var::From], m.vars[Var::To]) = outer;
        is_made
    }

    /// The recipe's number, unless that is the levels.
    #[inline(always)]
    fn data(&self, m: &mut Machine) -> i32 {
        match &self.shape {
            Shape::Top(copy) => copy.constant().unwrap_or_else(|| copy.eval(m)).into(),
            Shape::Many(count) => count.eval(m),
            Shape::Levels(..) => 0,
        }
    }

    /// The recipe's number, if it is the levels. They see the enclosing `(from)`, not the move's.
    #[inline(always)]
    fn named_levels(&self, m: &mut Machine, from: i32, outer_from: i32) -> Option<i32> {
        let Shape::Levels(from_level, to_level) = &self.shape else { return None };
        m.vars[Var::From] = outer_from;
        let mut given = |level: &Option<Int>| level.as_ref().map_or(-1, |level| level.eval(m).max(-1) as i16);
        let levels = i32::from(given(from_level) as u16) | i32::from(given(to_level)) << 16;
        m.vars[Var::From] = from;
        Some(levels)
    }

    /// What `(last LevelFrom)` and `(last LevelTo)` will be.
    #[inline(always)]
    fn levels(&self, m: &Machine, from: i32, to: i32, data: i32) -> [i16; 2] {
        let height = |end: usize, site| m.state.height(self.layers[end].place(site));
        match &self.shape {
            Shape::Levels(..) => [
                if (data as i16) < 0 { (height(0, from) - 1) as i16 } else { data as i16 },
                ((data >> 16) as i16).max(0),
            ],
            _ if !m.setting.has(Features::STACKING) => [0; 2],
            Shape::Many(_) => [height(0, from).saturating_sub(data) as i16, height(1, to) as i16],
            _ => [if self.stack { 0 } else { (height(0, from) - 1) as i16 }, 0],
        }
    }

    #[inline(never)]
    fn generate_apart(&self, m: &mut Machine, from: i32, outer_from: i32) {
        self.generate(m, from, outer_from);
    }

    #[inline(always)]
    fn generate(&self, m: &mut Machine, from: i32, outer_from: i32) {
        let top = m.top(self.layers[0], from);
        if top.what == 0 {
            return;
        }
        m.vars[Var::From] = from;
        if self.may_leave.as_ref().is_some_and(|cond| !cond.eval(m)) {
            return;
        }
        let data = self.data(m);
        match &self.targets {
            _ if m.setting.has(Features::LARGE_PIECES) && !m.setting.pieces[usize::from(top.what)].walks.is_empty() => {
                self.move_large(m, from);
            }
            SiteOrRegion::Region(region) if self.in_bulk && m.order_is_free() => {
                self.offer_region(m, region, from, data)
            }
            SiteOrRegion::Region(region) if self.unseen_in_bulk && m.is_unseen() && i16::try_from(data).is_ok() => {
                self.offer_region_from_top(m, region, from, data);
            }
            _ => self.offer_each(m, from, data, outer_from),
        }
    }

    #[inline(always)]
    fn offer_region(&self, m: &mut Machine, region: &Region, from: i32, data: i32) {
        if let Some(target) = m.target().filter(|_| !region.reads().contains(Reads::IMPURE)) {
            return self.offer_target(m, region, from, target, data);
        }
        region.each_word(
            m,
            #[inline(always)]
            |m, word, sites| {
                let sites = sites & if word == 0 { self.first_sites } else { self.layers[1].site_bits(word) };
                if self.lands_anywhere {
                    m.offer_batch(&self.screen.recipe, ir::Origin::Site(from), word, sites, data as i16);
                } else {
                    self.offer_screened(m, from, word, sites, data);
                }
                !m.has_enough()
            },
        );
    }

    #[inline(never)]
    fn offer_screened(&self, m: &mut Machine, from: i32, word: u32, sites: u64, data: i32) {
        self.screen.offer(m, ir::Origin::Site(from), word, sites & m.wanted(word), data as i16);
    }

    /// Where only one site is of interest, the rest of the region is not worked out.
    #[inline(never)]
    fn offer_target(&self, m: &mut Machine, region: &Region, from: i32, target: i32, data: i32) {
        if self.layers[1].has(target) {
            let sites = region.among(m, target as u32 / 64, 1 << (target & 63));
            self.offer_screened(m, from, target as u32 / 64, sites, data);
        }
    }

    #[inline(never)]
    fn offer_region_from_top(&self, m: &mut Machine, region: &Region, from: i32, data: i32) {
        m.at_level(self.levels(m, from, -1, data)[0], |m| self.offer_region(m, region, from, data));
    }

    #[inline(never)]
    fn offer_each(&self, m: &mut Machine, from: i32, data: i32, outer_from: i32) {
        self.targets.each(m, |m, to| self.offer(m, from, to, data, outer_from));
    }

    fn offer(&self, m: &mut Machine, from: i32, to: i32, data: i32, outer_from: i32) {
        let data = self.named_levels(m, from, outer_from).unwrap_or(data);
        let levels = self.levels(m, from, to, data);
        m.vars[Var::From] = from;
        if !self.layers[1].has(to) || !(self.lands_anywhere || self.screen.test.holds(m, to)) {
            return;
        }
        (m.vars[Var::From], m.vars[Var::To]) = (outer_from, to);
        let mover = self.mover.as_ref().map_or(0, |mover| mover.eval(m) as u8);
        let template = Move { from: from as i16, to: to as i16, levels, mover, ..self.screen.recipe.template };
        let Some(rotations) = &self.rotations else { return m.offer_recipe_as(template, &self.screen.recipe, data) };
        let (from, at) = (self.layers[0].place(from), self.layers[1].place(to));
        for rotation in rotations.eval(m) {
            let turn = Action::Mark { at, level: -1, marks: Marks::new(-1, rotation, -1) };
            m.offer_all(template, [self.shape.action(self.stack)(from, at, data), turn]);
        }
    }

    /// Offers each way in which a large piece fits on the targets and the cells that it leaves.
    #[inline(never)]
    fn move_large(&self, m: &mut Machine, from: i32) {
        let (setting, layer, top) = (m.setting, self.layers[1], m.top(self.layers[0], from));
        let piece = &setting.pieces[usize::from(top.what)];
        let targets = match &self.targets {
            SiteOrRegion::Site(site) => SiteSet::from_iter([site.eval(m)]),
            SiteOrRegion::Region(region) => region.eval(m),
        };
        let under = piece.footprint(setting.sites(layer), from, top.state);
        let under = under.get(1..).unwrap_or(&[]);
        let room: SiteSet = match piece.domino {
            Some(_) if m.state.turn.plies == 0 => SiteSet::first(layer.count()),
            Some(_) => m.state.list(List::LINE_OF_PLAY).iter().copied().collect(),
            None => {
                let mut room = targets.clone();
                room.extend(under.iter().copied().chain([from]));
                room
            }
        };
        let states = 0..Footprints::states(setting, top.what);
        if let Some(recipe) = self.large.as_ref().filter(|_| m.is_unseen()) {
            // A cell that is in both sets is two moves.
            for anchors in [&targets, &under.iter().copied().collect()] {
                for (word, &sites) in (0..).zip(anchors.words()).filter(|(_, sites)| **sites != 0) {
                    for state in states.clone() {
                        let unmoved = u64::from(state == top.state && from as u32 / 64 == word) << (from & 63);
                        let fitting = self.footprints.fitting(setting, layer, (top.what, state), room.words(), word);
                        m.offer_batch(recipe, ir::Origin::Site(from), word, sites & fitting & !unmoved, state as i16);
                    }
                }
            }
            return;
        }
        let anchors = targets.iter().chain(under.iter().copied());
        for (to, state) in anchors.flat_map(|to| states.clone().map(move |state| (to, state))) {
            let covered = self.footprints.of(setting, layer, top.what, to, state);
            if !covered.is_empty()
                && covered.iter().all(|&cell| room.contains(cell))
                && (to, state) != (from, top.state)
            {
                let start = m.actions.len();
                Sink::List.put_effect(m, &self.effect.rule, from, to);
                m.actions.push(turning(self.layers, from, to, state));
                m.offer_built(Move { from: from as i16, to: to as i16, ..self.screen.recipe.template }, start);
            }
        }
    }
}
