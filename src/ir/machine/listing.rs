//! Lists of moves, and how rules add to them.

use std::ops::Range;

use super::handle::{Body, Chained, Has};
use super::{Action, Gist, Link, Machine, Marks, Move, Recipe, RuleId, Sink, Technique};
use crate::ir::{Features, Moves, Reads};
use crate::source::Span;
use crate::state::Place;

/// How the list under construction is wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    pub(super) chain: u32,
    /// Actions must be built at once, because the position will have changed by the time they are needed.
    pub(super) eager: bool,
    /// The moves will be applied one after another, so their order matters.
    pub(super) ordered: bool,
    /// Guards may be left untested, for the one who draws a move to test.
    pub(super) sampling: bool,
    /// So may provisos, since nobody needs to know whether there is any move before one is drawn.
    pub(super) guessing: bool,
    /// The position will not last, so no test can be left until a move is drawn.
    pub(super) fleeting: bool,
    /// Rules may stop once the machine has this many moves.
    pub(super) enough: usize,
    /// Only moves to this site are of interest.
    pub(super) target: Option<i16>,
}

impl Listing {
    pub(super) const LAZY: Self = Self {
        chain: 0,
        eager: false,
        ordered: false,
        sampling: false,
        guessing: false,
        fleeting: false,
        enough: usize::MAX,
        target: None,
    };
    pub(super) const SAMPLING: Self = Self { sampling: true, guessing: true, ..Self::LAZY };
    pub(super) const EAGER: Self = Self { eager: true, ordered: true, ..Self::LAZY };
}

/// The heights of the machine's stacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) moves: usize,
    pub(crate) actions: usize,
    links: usize,
}

/// A machine's lists, put aside.
#[derive(Default)]
pub(crate) struct Stacks(Vec<Move>, Vec<Action>, Vec<Chained>);

impl Machine<'_> {
    /// Takes out the lists, and puts others in their place.
    #[inline]
    pub(crate) fn swap_stacks(&mut self, Stacks(moves, actions, links): Stacks) -> Stacks {
        use std::mem::replace;
        Stacks(replace(&mut self.moves, moves), replace(&mut self.actions, actions), replace(&mut self.links, links))
    }

    #[inline]
    pub(crate) fn mark_stacks(&self) -> Mark {
        Mark { moves: self.moves.len(), actions: self.actions.len(), links: self.links.len() }
    }

    #[inline]
    pub(crate) fn release(&mut self, mark: Mark) {
        self.moves.truncate(mark.moves);
        self.actions.truncate(mark.actions);
        self.links.truncate(mark.links);
    }

    /// Forgets every listed move.
    #[inline]
    pub(crate) fn clear_stacks(&mut self) {
        self.release(Mark { moves: 0, actions: 0, links: 0 });
        self.batches.truncate(0);
    }

    // For rules that make moves.

    /// Lists a move whose actions are those pushed since `start`. A move with no `mover` is the mover's.
    #[inline]
    pub(crate) fn offer_built(&mut self, template: Move, start: usize) {
        self.push_move(template, Body::Built { start: start as u32, end: self.actions.len() as u32 });
    }

    /// Lists a move of one action.
    #[inline]
    pub(crate) fn offer(&mut self, template: Move, action: Action) {
        self.actions.push(action);
        self.offer_built(template, self.actions.len() - 1);
    }

    /// Lists a move of any number of actions.
    pub(crate) fn offer_all(&mut self, template: Move, actions: impl IntoIterator<Item = Action>) {
        let start = self.actions.len();
        self.actions.extend(actions);
        self.offer_built(template, start);
    }

    /// Lists again the moves from `first` on, this many times over.
    #[inline(always)]
    pub(crate) fn offer_again(&mut self, first: usize, times: usize) {
        const MAX_COPIES: usize = u16::MAX as usize;
        match &mut self.moves[first..] {
            [] => {}
            entries if self.listing.sampling && times < MAX_COPIES && entries.iter().all(|entry| entry.copies == 1) => {
                entries.iter_mut().for_each(|entry| entry.copies = times as u16 + 1);
            }
            _ => self.list_again(first..self.moves.len(), times),
        }
    }

    #[inline(never)]
    fn list_again(&mut self, listed: Range<usize>, times: usize) {
        (0..times).for_each(|_| self.moves.extend_from_within(listed.clone()));
    }

    /// Lists a move that a recipe makes.
    #[inline]
    pub(crate) fn offer_recipe(&mut self, recipe: &Recipe, from: i32, to: i32, data: i32) {
        let template = Move { from: from as i16, to: to as i16, ..recipe.template };
        self.offer_recipe_as(template, recipe, data);
    }

    #[inline]
    pub(crate) fn offer_recipe_as(&mut self, template: Move, recipe: &Recipe, data: i32) {
        // Whoever asks only if there is a move never builds it.
        if self.leaves_for_later(recipe) || self.listing.enough != usize::MAX {
            self.push_move(template, Body::Deferred { recipe: recipe.id, data });
        } else if self.listing.target.is_none_or(|target| target == template.to) {
            self.build_recipe(template, recipe, data);
        }
    }

    #[inline(always)]
    pub(super) fn leaves_for_later(&self, recipe: &Recipe) -> bool {
        if self.listing.eager { recipe.is_constant && !self.listing.ordered } else { recipe.can_wait }
    }

    fn build_recipe(&mut self, template: Move, recipe: &Recipe, data: i32) {
        let (start, outer) = (self.actions.len(), self.listing.chain);
        if recipe.gist == Gist::Journey && self.state.site(template.to.into()).what == 0 {
            let (from, to) = (template.from as Place, template.to as Place);
            self.actions.push(Action::Move { from, to, from_level: data as i16, to_level: -1, marks: Marks::KEEP });
        } else {
            (recipe.build)(self, Sink::List, template.from.into(), template.to.into(), data);
        }
        self.listing.chain = recipe.then.iter().rfold(outer, |chain, &then| self.push_link(Link::Then(then), chain));
        self.offer_built(template, start);
        self.listing.chain = outer;
    }

    #[inline]
    fn push_move(&mut self, template: Move, body: Body) {
        if self.listing.target.is_none_or(|target| target == template.to) {
            let mover = if template.mover == 0 { self.mover() as u8 } else { template.mover };
            self.push_entry(&template, body).mover = mover;
        }
    }

    /// Adds an entry with the enclosing links. Copying all of the template is quicker than taking it field by field.
    #[inline(always)]
    pub(super) fn push_entry(&mut self, template: &Move, body: Body) -> &mut Move {
        let (index, chain, mover) = (self.moves.len(), self.listing.chain, self.mover() as u8);
        self.moves.push(*template);
        let entry = &mut self.moves[index];
        (entry.body, entry.chain, entry.mover) = (body, chain, mover);
        entry
    }

    /// Whether whoever asked for this list needs no more moves.
    #[inline]
    pub(crate) fn has_enough(&self) -> bool {
        self.moves.len() >= self.listing.enough
    }

    /// Whether the only question is if there is any move at all.
    #[inline]
    pub(crate) fn wants_any(&self) -> bool {
        self.listing.enough != usize::MAX && self.listing.target.is_none()
    }

    /// The site that moves must go to, if the question is whether any does.
    #[inline]
    pub(crate) fn target(&self) -> Option<i32> {
        self.listing.target.map(i32::from)
    }

    /// Whether the tests of a move may be left until it is drawn.
    #[inline]
    pub(crate) fn may_put_off(&self) -> bool {
        self.listing.sampling & !self.listing.fleeting
    }

    /// Has `body` leave no test for later, because it runs after actions that are linked before its moves.
    #[inline]
    pub(crate) fn fleetingly<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.listing_as(Listing { fleeting: true, ..self.listing }, body)
    }

    /// Whether moves may be listed by a recipe with a proviso.
    #[inline]
    pub(crate) fn may_guess(&self) -> bool {
        self.listing.guessing & self.may_put_off()
    }

    /// Whether nobody will look at the list itself, but only draw from it or ask if it is empty.
    #[inline]
    pub(crate) fn is_unseen(&self) -> bool {
        self.listing.sampling | self.wants_any()
    }

    /// Whether moves may be listed in any order.
    #[inline]
    pub(crate) fn order_is_free(&self) -> bool {
        !self.listing.ordered
    }

    /// Has `body` list its moves in Ludii's order, because one will be picked by its place.
    pub(crate) fn in_order(&mut self, body: impl FnOnce(&mut Self)) {
        self.listing_as(Listing { ordered: true, ..self.listing }, |m| m.exactly(body));
    }

    /// Adds `link` to every move that `body` lists.
    #[inline]
    pub(crate) fn linked<T>(&mut self, link: Link, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.listing.chain;
        // Whoever asks only if there is a move never plays it.
        if self.listing.enough == usize::MAX {
            self.listing.chain = self.push_link(link, outer);
        }
        let result = body(self);
        self.listing.chain = outer;
        result
    }

    /// Adds a consequence to every move that `body` lists.
    #[inline]
    pub(crate) fn followed_by(&mut self, then: RuleId, body: impl FnOnce(&mut Self)) {
        self.linked(Link::Then(then), body);
    }

    /// Marks the moves that `body` lists with the way they were made, if anyone is watching.
    #[inline]
    pub(crate) fn by_technique(&mut self, technique: Technique, body: impl FnOnce(&mut Self)) {
        let outer = self.listing.chain;
        if self.watched {
            let at = self.actions.len() as u32;
            self.actions.push(Action::Technique(technique));
            self.listing.chain = self.push_link(Link::Before(at, at + 1), outer);
        }
        body(self);
        self.listing.chain = outer;
    }

    /// Has the moves that `body` lists count as going over a site, in a game that asks.
    #[inline]
    pub(crate) fn crossing(&mut self, site: i32, body: impl FnOnce(&mut Self)) {
        let outer = self.listing.chain;
        if self.setting.has(Features::CROSSED) {
            let at = self.actions.len() as u32;
            self.actions.push(Action::Cross(site));
            self.listing.chain = self.push_link(Link::After(at, at + 1), outer);
        }
        body(self);
        self.listing.chain = outer;
    }

    #[inline(always)]
    fn push_link(&mut self, link: Link, outer: u32) -> u32 {
        let own = match link {
            Link::Before(..) => Has::BEFORE,
            Link::After(..) => Has::AFTER,
            Link::Guard(_) => Has::GUARD,
            Link::Then(_) | Link::Rolled => Has::empty(),
        };
        self.links.push(Chained { link, outer, has: own | self.links_from(outer) });
        self.links.len() as u32
    }

    #[inline]
    pub(super) fn link(&self, chain: u32) -> Option<Chained> {
        self.links.get((chain as usize).wrapping_sub(1)).copied()
    }

    #[inline(always)]
    fn links_from(&self, chain: u32) -> Has {
        self.links.get((chain as usize).wrapping_sub(1)).map_or(Has::empty(), |chained| chained.has)
    }

    /// Whether a link or one outside it has any of these.
    #[inline(always)]
    pub(super) fn chain_has(&self, chain: u32, any: Has) -> bool {
        self.links_from(chain).intersects(any)
    }

    /// The links that moves listed now would get. A move tried "up to" them is tried as its own rule made it.
    #[inline]
    pub(crate) fn enclosing_links(&self) -> u32 {
        self.listing.chain
    }

    #[inline]
    pub(super) fn listing_as<T>(&mut self, listing: Listing, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.listing, listing);
        let result = body(self);
        self.listing = outer;
        result
    }

    /// Has `body` build actions at once, because it runs in a position that will not last.
    #[inline]
    pub(crate) fn eagerly<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.listing_as(Listing { eager: true, sampling: false, ..self.listing }, body)
    }

    /// Has `body` list every move with every guard tested, because it goes on to look at them.
    #[inline]
    pub(crate) fn exactly(&mut self, body: impl FnOnce(&mut Self)) {
        let base = self.moves.len();
        self.listing_as(Listing { sampling: false, enough: usize::MAX, target: None, ..self.listing }, body);
        if let Some(target) = self.listing.target {
            self.retain(base, |_, listed| listed.to == target);
        }
    }

    /// Lists the moves of `rule`, and tells whether it has any.
    #[inline]
    pub(crate) fn generate_any(&mut self, rule: impl FnOnce(&mut Self)) -> bool {
        let base = self.moves.len();
        if self.listing.target.is_some() {
            let mut any = false;
            self.exactly(|m| {
                rule(m);
                any = m.moves.len() > base;
            });
            return any;
        }
        let guessing = std::mem::take(&mut self.listing.guessing);
        rule(self);
        self.listing.guessing = guessing;
        // One legal move settles it, and the others can stay untested.
        if self.listing.sampling && self.moves.len() > base {
            self.confirm_one(base);
        }
        self.moves.len() > base
    }

    /// Lists those moves of `rule` after which a guard holds. `can_wait` says that it reads no variable.
    pub(crate) fn guarded(&mut self, guard: RuleId, can_wait: bool, rule: impl FnOnce(&mut Self)) {
        if self.may_put_off() && can_wait {
            return self.linked(Link::Guard(guard), rule);
        }
        let (base, enough, outer) = (self.moves.len(), self.listing.enough, self.listing.chain);
        self.listing_as(Listing { sampling: false, enough: usize::MAX, ..self.listing }, rule);
        let mut kept = base;
        self.retain(base, |m, listed| {
            let keep = kept < enough && m.guard_holds(guard, listed, outer);
            kept += usize::from(keep);
            keep
        });
    }

    /// Keeps, of the moves from `base` on, those that `keep` accepts. It may list and try moves of its own.
    #[inline]
    pub(crate) fn retain(&mut self, base: usize, mut keep: impl FnMut(&mut Self, Move) -> bool) {
        let mut kept = base;
        for index in base..self.moves.len() {
            let listed = self.moves[index];
            if keep(self, listed) {
                self.moves[kept] = listed;
                kept += 1;
            }
        }
        self.moves.truncate(kept);
    }

    // For rules that use other rules' moves.

    /// Lists the moves of `rule` apart from any list under construction, shows `inspect` where they are in
    /// [`Self::moves`], and forgets them. They can be applied only in the present position.
    #[inline]
    pub(crate) fn list<T>(&mut self, rule: &Moves, inspect: impl FnOnce(&mut Self, Range<usize>) -> T) -> T {
        self.list_as(Listing::LAZY, rule, inspect)
    }

    /// Like [`Self::list`], for moves that will be applied one after another.
    #[inline]
    pub(crate) fn list_built<T>(&mut self, rule: &Moves, inspect: impl FnOnce(&mut Self, Range<usize>) -> T) -> T {
        self.list_as(Listing::EAGER, rule, inspect)
    }

    #[inline]
    fn list_as<T>(&mut self, listing: Listing, rule: &Moves, inspect: impl FnOnce(&mut Self, Range<usize>) -> T) -> T {
        let mark = self.mark_stacks();
        self.listing_as(listing, |m| rule.generate(m));
        let result = inspect(self, mark.moves..self.moves.len());
        self.release(mark);
        result
    }

    /// Lists the moves of `rule`, built and without the enclosing links, as material for other moves. The caller then
    /// drains them from [`Self::moves`].
    pub(crate) fn aside(&mut self, rule: &Moves) -> Range<usize> {
        let base = self.moves.len();
        self.listing_as(Listing::EAGER, |m| rule.generate(m));
        base..self.moves.len()
    }

    /// If the moves of [`Self::aside`] from `first` on are just two with nothing linked, whose actions lie one after
    /// the other, takes them off the list and gives them with where their actions begin.
    #[inline]
    pub(crate) fn take_adjoining_pair(&mut self, first: usize) -> Option<(Move, Move, usize)> {
        let &[one @ Move { body: Body::Built { start, end: middle }, chain: 0, .. }, other] = &self.moves[first..]
        else {
            return None;
        };
        let follows =
            matches!(other.body, Body::Built { start, end } if start == middle && end as usize == self.actions.len());
        (follows && other.chain == 0).then(|| {
            self.moves.truncate(first);
            (one, other, start as usize)
        })
    }

    /// Whether `rule` has a move that the meta rules allow.
    pub(crate) fn can_move(&mut self, rule: &Moves) -> bool {
        if self.filters_moves() {
            if self.rules.pace.stops_at_a_legal_move && !rule.reads().contains(Reads::IMPURE) {
                return self.find_move(|m| rule.generate(m), Self::is_legal).is_some();
            }
            return self.list(rule, |m, mut listed| listed.any(|index| m.is_allowed(m.moves[index])));
        }
        self.list_as(Listing { enough: self.moves.len() + 1, ..Listing::LAZY }, rule, |_, listed| !listed.is_empty())
    }

    /// Whether `rule` has a move to this site.
    pub(crate) fn can_reach(&mut self, rule: &Moves, site: i32) -> bool {
        self.lists_a_move_to(site, |m| rule.generate(m))
    }

    #[inline]
    pub(crate) fn lists_a_move_to(&mut self, site: i32, rule: impl FnOnce(&mut Self)) -> bool {
        let mark = self.mark_stacks();
        self.listing_as(Listing { enough: mark.moves + 1, target: Some(site as i16), ..Listing::LAZY }, rule);
        let any = self.moves.len() > mark.moves;
        self.release(mark);
        any
    }

    /// Pushes the actions of all the moves of `rule`, one move after another, each with its consequences. Returns the
    /// first of those moves, without its actions.
    pub(crate) fn push_effect(&mut self, rule: &Moves) -> Option<Move> {
        let mark = self.mark_stacks();
        self.listing_as(Listing::EAGER, |m| rule.generate(m));
        let first = self.moves.get(mark.moves).copied();
        // Most effects are plain moves, whose actions already lie in order.
        let mut end = mark.actions as u32;
        let in_order = self.moves[mark.moves..].iter().all(|listed| match listed.body {
            Body::Built { start, end: next } if listed.chain == 0 => std::mem::replace(&mut end, next) == start,
            _ => false,
        });
        if in_order {
            self.actions.truncate(end as usize);
        } else {
            let spelt = self.actions.len();
            for index in mark.moves..self.moves.len() {
                self.spell(self.moves[index], 0);
            }
            self.actions.drain(mark.actions..spelt);
        }
        self.release(Mark { actions: usize::MAX, ..mark });
        first
    }

    /// Pays for a list that may grow without bound, and tells whether it may go on.
    #[inline]
    pub(crate) fn has_room(&mut self, span: Span) -> bool {
        self.has_room_for_actions(span) && !self.has_enough()
    }

    /// The same for actions that are pushed, whatever list is under construction.
    #[inline]
    pub(crate) fn has_room_for_actions(&mut self, span: Span) -> bool {
        const MAX_LISTED: usize = 4_000_000;
        if self.moves.len().max(self.actions.len()) > MAX_LISTED {
            self.fail(span, "this rule gives too many moves");
        }
        self.spend(1, span)
    }
}
