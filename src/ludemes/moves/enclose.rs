//! Effects on groups of pieces that have lost their last liberty.

use smallvec::SmallVec;

use super::captures::{act_on, acting};
use super::clauses::{Between, Origin, Then, holds_piece};
use super::remove::capture;
use crate::board::{Absolute, Site, SiteType};
use crate::check::{Later, ludemes};
use crate::ir::{Headings, Int, Machine, Moves, Technique, Var};
use crate::ludemes::topology::Adjacency;
use crate::ludemes::{Lowerer, SiteOrRegion};
use crate::optimise::{Course, Sieve};
use crate::state::{Plane, SiteSet, bits};

ludemes!(
    /// Acts on each neighbouring group of pieces that touches no empty site.
    #[ludeme("enclose", example = "(enclose (from (last To)) Orthogonal)", implies = [EncloseCapture])]
    fn enclose(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        /// The members of the group, by default enemies, and what happens to each, by default removal.
        between: Option<Later<Between>>,
        /// How many empty sites a group may take in.
        #[named]
        #[default("0")]
        num_exception: Int,
        then: Then,
    ) -> Moves {
        let layer = cx.layer(on);
        let origin = match from {
            Some(Origin { sites: SiteOrRegion::Site(site), .. }) => site,
            _ => super::clauses::last_target(),
        };
        // Ludii oddity: a group whose test mentions empty sites must also be walled in by one connected chain.
        let test = between.as_ref().and_then(|between| between.checked.node()?.arg("if"));
        let needs_wall = test.is_some_and(|test| test.descendants().any(|node| node.head == "is Empty"));
        let between = between.map(|between| between.lower(cx)).transpose()?.unwrap_or_default();
        let member = between.cond.unwrap_or_else(|| holds_piece(cx, layer, Var::Between, false));
        let outer = origin.reads() | num_exception.reads() | directions.reads();
        let adjacency = match &directions {
            Headings::Fixed(fixed) if cx.optimises() => Some(Adjacency::of(cx.sites(layer), fixed)),
            _ => None,
        };
        let enclosing = Enclosing {
            adjacency,
            member: cx.sieve(layer, member, [Var::Between; 2]),
            course: Course::new(cx.setting(), layer, directions),
            effect: between.apply.rule().unwrap_or_else(|| capture(layer, Var::Between)),
            needs_wall,
        };
        let rule = cx.rule(outer, &[Var::Between], move |m| {
            let from = origin.eval(m);
            if layer.on_board(from) && m.top(layer, from).what != 0 {
                let gaps = num_exception.eval(m);
                acting(m, Technique::Enclose, |m| enclosing.generate(m, from as Site, gaps));
            }
        });
        Ok(rule.followed_by(then))
    }
);

type Group = SmallVec<[Site; 32]>;

struct Enclosing {
    member: Sieve,
    course: Course,
    adjacency: Option<Adjacency>,
    effect: Moves,
    needs_wall: bool,
}

impl Enclosing {
    /// Whether `test` holds for every neighbour of a site. It is not asked after it has failed.
    #[inline]
    fn all_around(&self, m: &mut Machine, site: Site, mut test: impl FnMut(&mut Machine, Site) -> bool) -> bool {
        let (sites, mut holds) = (m.setting.sites(self.course.layer), true);
        self.course.with_directions(m, site, |m, directions| {
            holds = directions.iter().all(|&direction| sites.steps(site, direction).iter().all(|&next| test(m, next)));
        });
        holds
    }

    #[inline]
    fn is_vacant(&self, m: &Machine, site: Site) -> bool {
        m.top(self.course.layer, site as i32).what == 0
    }

    /// A quick test that no group beside a site is enclosed, where the planes tell which sites are members.
    #[inline]
    fn all_can_breathe(&self, m: &Machine, from: Site) -> bool {
        let (Some(adjacency), Some(members)) = (&self.adjacency, self.member.covers()) else { return false };
        let (members, state) = (members.now(&m.state), &m.state);
        let member = |word| members.word(state, word);
        let vacant = |word: u32| !(state.plane_word(Plane::OCCUPIED, word as usize) | member(word));
        (0..self.course.layer.words().len() as u32).all(|word| {
            bits(adjacency.word_beside(from as i32, word) & member(word))
                .all(|bit| adjacency.escapes(64 * word + bit as Site, member, vacant))
        })
    }

    fn generate(&self, m: &mut Machine, from: Site, gaps: i32) {
        if gaps <= 0 && self.all_can_breathe(m, from) {
            return;
        }
        let mut explored = SiteSet::new();
        self.all_around(m, from, |m, seed| {
            let is_settled = explored.contains(seed as i32)
                || (gaps <= 0 && self.needs_wall && self.lacks_only_a_wall(m, seed, &mut explored));
            if !is_settled
                && (self.member.holds(m, seed as i32) || (gaps > 0 && self.is_vacant(m, seed)))
                && let Some(group) = self.sealed_group(m, seed, gaps, &mut explored)
                && (!self.needs_wall || self.is_walled(m, &group))
            {
                act_on(m, &self.effect, Var::Between, &group);
            }
            true
        });
    }

    /// The group of a site, unless it touches more than `gaps` empty sites.
    fn sealed_group(&self, m: &mut Machine, seed: Site, mut gaps: i32, explored: &mut SiteSet) -> Option<Group> {
        gaps -= i32::from(self.is_vacant(m, seed));
        let (mut group, mut inside, mut done) = (Group::from_slice(&[seed]), SiteSet::from(&[seed][..]), 0);
        while let Some(&site) = group.get(done) {
            let sealed = self.all_around(m, site, |m, next| {
                if inside.contains(next as i32) {
                    return true;
                }
                let joins = self.member.holds(m, next as i32);
                if !joins && !self.is_vacant(m, next) {
                    return true;
                }
                gaps -= i32::from(!joins);
                inside.insert(next as i32);
                group.push(next);
                joins || gaps >= 0
            });
            if !sealed {
                return None;
            }
            explored.insert(site as i32);
            done += 1;
        }
        Some(group)
    }

    /// A quick test, by the planes, that the group of a site is sealed but not walled in. It then counts as explored.
    fn lacks_only_a_wall(&self, m: &Machine, seed: Site, explored: &mut SiteSet) -> bool {
        let (Some(adjacency), Some(members)) = (&self.adjacency, self.member.covers()) else { return false };
        let (members, words) = (members.now(&m.state), 0..self.course.layer.words().len() as u32);
        let members = SiteSet::from_words(words.map(|word| members.word(&m.state, word)));
        let beside = adjacency.beside(seed as i32).iter().find(|&&site| !members.contains(site as i32));
        let Some(&first) = beside.filter(|_| members.contains(seed as i32)) else { return false };
        let group = adjacency.flood(seed, members.words());
        let mut wall = SiteSet::first(self.course.layer.count());
        wall.subtract(members.words());
        wall.intersect_with(adjacency.around(&group).words());
        let lacks = !wall.iter().any(|site| self.is_vacant(m, site as Site)) && !self.is_chain(m, first, wall);
        explored.union_with(if lacks { group.words() } else { &[] });
        lacks
    }

    fn is_walled(&self, m: &mut Machine, group: &[Site]) -> bool {
        let (inside, mut wall, mut first) = (SiteSet::from(group), SiteSet::new(), None);
        for &site in group {
            self.all_around(m, site, |_, next| {
                if !inside.contains(next as i32) {
                    wall.insert(next as i32);
                    first.get_or_insert(next);
                }
                true
            });
        }
        first.is_some_and(|first| self.is_chain(m, first, wall))
    }

    /// Whether some sites can be walked in one chain from one of them, always taking the first step that is left.
    fn is_chain(&self, m: &Machine, mut here: Site, mut left: SiteSet) -> bool {
        let sites = m.setting.sites(self.course.layer);
        loop {
            left.remove(here as i32);
            match sites.steps(here, Absolute::All).iter().find(|&&next| left.contains(next as i32)) {
                Some(&next) => here = next,
                None => return left.is_empty(),
            }
        }
    }
}
