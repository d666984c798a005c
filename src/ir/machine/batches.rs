//! Up to 64 moves in one entry of a list, for whoever only draws a move or asks if there is one.

use super::listing::{Body, Listing};
use super::{Machine, Move, Recipe, RuleId};
use crate::state::{bit_count, bits, nth_bit};

impl Move {
    /// How many moves this entry stands for.
    #[inline]
    fn weight(&self) -> usize {
        match self.body {
            Body::Batch { bits, .. } | Body::Prospects { bits, .. } => bit_count(bits),
            _ => 1,
        }
    }

    /// Takes one of its moves out of an entry, and tells whether any are left.
    #[inline]
    fn take(&mut self, index: usize) -> (Move, bool) {
        let entry = *self;
        let (Body::Batch { bits, .. } | Body::Prospects { bits, .. }) = &mut self.body else { return (entry, false) };
        let bit = nth_bit(*bits, index as u32);
        *bits ^= 1 << bit;
        let (from, body) = match entry.body {
            Body::Batch { recipe, data, shifted, .. } => {
                (entry.from + if shifted { bit as i16 } else { 0 }, Body::Deferred { recipe, data: data.into() })
            }
            prospects => (entry.from, prospects),
        };
        (Move { from, to: entry.to + bit as i16, body, ..entry }, *bits != 0)
    }
}

/// Where the moves of a batch come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Site(i32),
    /// Each comes from this many sites before its target.
    Behind(i32),
}

impl Machine<'_> {
    /// Lists a recipe's move to each site of `targets`, which are bits of word number `word`.
    #[inline]
    pub(crate) fn offer_batch(&mut self, recipe: &Recipe, origin: Origin, word: u32, targets: u64, data: i16) {
        if targets == 0 {
            return;
        }
        let to = 64 * word as i32;
        let (from, shifted) = match origin {
            Origin::Site(site) => (site, false),
            Origin::Behind(distance) => (to - distance, true),
        };
        if self.listing.sampling && recipe.can_wait {
            let body = Body::Batch { recipe: recipe.id, bits: targets, data, shifted };
            let (mover, chain) = (self.mover() as u8, self.listing.chain);
            self.moves.push(Move { from: from as i16, to: to as i16, mover, body, chain, ..recipe.template });
        } else {
            self.offer_each(recipe, (from, shifted), to, targets & self.wanted(word), data);
        }
    }

    fn offer_each(&mut self, recipe: &Recipe, (from, shifted): (i32, bool), to: i32, targets: u64, data: i16) {
        for bit in bits(targets) {
            self.offer_recipe(recipe, from + if shifted { bit } else { 0 }, to + bit, data.into());
            if self.has_enough() {
                return;
            }
        }
    }

    /// The sites of a word that the list under construction wants moves to.
    #[inline]
    pub(crate) fn wanted(&self, word: u32) -> u64 {
        match self.listing.target {
            None => u64::MAX,
            Some(target) => u64::from(target as u32 / 64 == word) << (target & 63),
        }
    }

    /// Whether a move will be drawn from the list under construction, so that it may hold [`Self::offer_prospects`].
    #[inline]
    pub(crate) fn is_sampling(&self) -> bool {
        self.listing.sampling
    }

    /// Lists sites at which a rule may or may not give one move. It is run only for a site that is drawn.
    #[inline]
    pub(crate) fn offer_prospects(&mut self, rule: RuleId, word: u32, sites: u64) {
        if sites != 0 {
            let (body, chain) = (Body::Prospects { rule, bits: sites }, self.listing.chain);
            self.moves.push(Move { to: 64 * word as i16, body, chain, ..Move::EFFECT });
        }
    }

    /// The move that a member of an entry stands for, if it has one and that passes its guards up to `until`.
    #[inline]
    fn confirm(&mut self, mut drawn: Move, until: u32) -> Option<Move> {
        if let Body::Prospects { rule, .. } = drawn.body {
            drawn = self.realise(rule, drawn)?;
        }
        self.passes_guards(drawn, until).then_some(drawn)
    }

    fn realise(&mut self, rule: RuleId, prospect: Move) -> Option<Move> {
        use crate::ir::Var::{Site, To};
        let base = self.moves.len();
        self.keeping([Site, To], |m| {
            (m.vars[Site], m.vars[To]) = (prospect.to.into(), prospect.to.into());
            let listing = Listing { chain: prospect.chain, ..Listing::EAGER };
            m.listing_as(listing, |m| m.rules.consequences[rule.0 as usize].generate(m));
        });
        if self.moves.len() > base { self.moves.pop() } else { None }
    }

    /// Drops unconfirmed moves from the end of the list, down to `base`, until one proves legal so far.
    pub(super) fn confirm_one(&mut self, base: usize) {
        while let Some(&last) = self.moves[base..].last() {
            let guarded = self.link(last.chain).is_some_and(|link| link.has_guard) && last.chain != self.listing.chain;
            if !guarded && !matches!(last.body, Body::Prospects { .. }) {
                return;
            }
            let mut rest = last;
            let (member, more) = rest.take(0);
            if self.confirm(member, self.listing.chain).is_some() {
                return;
            }
            self.moves.pop();
            self.moves.extend(more.then_some(rest));
        }
    }

    /// Draws one of the legal moves, each as likely as any other. Costly conditions are tested only on the move drawn.
    pub(crate) fn draw_legal(&mut self) -> Move {
        let base = self.moves.len();
        self.listing_as(Listing::SAMPLING, Self::generate_candidates);
        self.draw_from(base, Self::is_legal).unwrap_or_else(|| self.forced_pass())
    }

    /// Whether a move passes its guards and the meta rules.
    pub(super) fn is_legal(&mut self, drawn: Move) -> bool {
        self.passes_guards(drawn, 0) && (!self.filters_moves() || self.is_allowed(drawn))
    }

    /// Draws from the moves from `base` on, without putting any back, until `accept` takes one.
    #[inline]
    pub(super) fn draw_from(&mut self, base: usize, mut accept: impl FnMut(&mut Self, Move) -> bool) -> Option<Move> {
        let mut total: usize = self.moves[base..].iter().map(Move::weight).sum();
        while total > 0 {
            let (mut entry, drawn) = (base, self.chance.uniform(total));
            let mut index = drawn;
            if total == self.moves.len() - base {
                (entry, index) = (base + drawn, 0);
            } else {
                // Without a branch, since it could not be predicted.
                let mut passed = 0;
                for listed in &self.moves[base..self.moves.len() - 1] {
                    passed += listed.weight();
                    (entry, index) = std::hint::select_unpredictable(
                        passed <= drawn,
                        (entry + 1, drawn.wrapping_sub(passed)),
                        (entry, index),
                    );
                }
            }
            let (member, more) = self.moves[entry].take(index);
            let member =
                if let Body::Prospects { rule, .. } = member.body { self.realise(rule, member) } else { Some(member) };
            if let Some(member) = member.filter(|&member| accept(self, member)) {
                return Some(member);
            }
            if !more {
                self.moves.swap_remove(entry);
            }
            total -= 1;
        }
        None
    }
}
