//! Choosing among the moves that minimax recommends: the three refinements, and case-based reasoning.

use std::sync::Arc;

use gdc_engine::{PlayError, Position};

use super::Library;
use crate::learn::guide::sign;
use crate::learn::model::Knowledge;
use crate::learn::sowing::{Feature, Mobility, Pits};
use crate::learn::{Plan, Rows};

/// Cases that correct a perceptron are averaged with so many that agree with it, so that a few cannot overrule it.
const DOUBT: f32 = 48.0;

/// Tells who a position favours, by whichever of weights, cases and mobility a method has.
pub(super) struct Estimator {
    rows: Arc<Rows>,
    mobility: Option<Mobility>,
    features: Vec<Feature>,
    weights: Vec<f32>,
    library: Option<Library>,
}

impl Estimator {
    pub(super) fn new(
        rows: Arc<Rows>,
        mobility: Option<Mobility>,
        weights: Vec<f32>,
        library: Option<Library>,
    ) -> Self {
        Self {
            features: Feature::all(&rows),
            rows,
            mobility,
            weights,
            library,
        }
    }

    /// For the player whose side it is seen from, who is not to move. `None` if it has only cases, and recalls none.
    pub(super) fn advantage(&self, pits: &Pits) -> Option<f32> {
        let recalled = self
            .library
            .as_ref()
            .map(|library| library.recall(&pits.seeds));
        if !self.weights.is_empty() {
            let correction = recalled.map_or(0.0, |(sum, count)| sum / (count as f32 + DOUBT));
            return Some(
                Feature::weighted_sum(&self.features, &self.weights, &self.rows, pits) + correction,
            );
        }
        match recalled {
            Some((sum, count)) => (count > 0).then(|| sum / count as f32),
            None => self
                .mobility
                .map(|mobility| mobility.lead(&self.rows, pits)),
        }
    }
}

pub(crate) struct Refinement {
    estimator: Estimator,
    /// Only `cbr` has it.
    alpha: Option<f32>,
}

/// A recommended move.
struct Candidate {
    index: usize,
    /// Where it comes in the mover's row, if it is a sowing.
    pit: Option<usize>,
    /// The position that it leads to, from the side of whoever then waits.
    after: Pits,
    /// -1 if that is the rival, because the mover goes again.
    sign: f32,
}

impl Refinement {
    pub fn new(
        rows: &Arc<Rows>,
        plan: &Plan,
        weights: Vec<f32>,
        knowledge: &Knowledge,
    ) -> Result<Self, String> {
        let (cases, pits) = (&knowledge.cases, 2 * rows.width());
        if let Some(index) = cases.iter().position(|case| case.pits.len() != pits) {
            return Err(format!(
                "case {} has {} pits, not {pits}",
                index + 1,
                cases[index].pits.len()
            ));
        }
        let library = plan.beta.map(|beta| Library::new(cases, pits, beta));
        Ok(Self {
            estimator: Estimator::new(Arc::clone(rows), knowledge.mobility, weights, library),
            alpha: plan.alpha,
        })
    }

    /// One of the recommended moves, of which the first is the search's own choice.
    pub fn choose(
        &self,
        position: &mut Position,
        recommended: &[usize],
    ) -> Result<usize, PlayError> {
        if let [only] = *recommended {
            return Ok(only);
        }
        let (rows, mover, moves) = (&self.estimator.rows, position.mover(), position.moves()?);
        let (mut next, mut candidates) = (position.clone(), Vec::new());
        for &index in recommended {
            // With dice of its own, so that it cannot see the real ones.
            next.resample(position, position.plies() as u64);
            next.advance(index)?;
            let (after, pit) = (
                rows.waiting(&next),
                moves[index]
                    .from()
                    .and_then(|site| rows.pit_at(mover, site)),
            );
            candidates.push(Candidate {
                index,
                pit,
                sign: sign(after.player == mover),
                after,
            });
        }
        Ok(self
            .pick(&rows.pits(position, mover), &candidates)
            .unwrap_or(recommended[0]))
    }

    fn pick(&self, now: &Pits, candidates: &[Candidate]) -> Option<usize> {
        let advantage = |each: &Candidate| Some(each.sign * self.estimator.advantage(&each.after)?);
        match self.alpha {
            Some(alpha) => greatest(candidates, |each| {
                advantage(each).filter(|&advantage| -advantage <= alpha)
            }),
            None if self.estimator.weights.is_empty() => self.basic(now, candidates),
            // The move furthest into the favourable class, if any is in it.
            None => greatest(candidates, |each| {
                advantage(each).filter(|&advantage| advantage > 0.0)
            })
            .or_else(|| self.basic(now, candidates)),
        }
    }

    /// The basic refinement procedure: sow the rearmost pit if it could be captured, or else keep the most mobility.
    fn basic(&self, now: &Pits, candidates: &[Candidate]) -> Option<usize> {
        let Estimator { rows, mobility, .. } = &self.estimator;
        let tail = candidates
            .iter()
            .filter_map(|each| Some((each.pit?, each.index)))
            .min();
        let rescue = tail
            .filter(|&(pit, _)| rows.is_exposed(now, pit))
            .map(|(_, index)| index);
        rescue.or_else(|| {
            greatest(candidates, |each| {
                Some(each.sign * mobility.as_ref()?.lead(rows, &each.after))
            })
        })
    }
}

/// The first move with the greatest merit, of those that have one.
fn greatest(candidates: &[Candidate], merit: impl Fn(&Candidate) -> Option<f32>) -> Option<usize> {
    let rated = candidates
        .iter()
        .filter_map(|each| Some((merit(each)?, each.index)));
    rated
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use gdc::Game;

    use super::*;
    use crate::learn::supervised::Case;

    fn pits(seeds: [u16; 12]) -> Pits {
        Pits {
            player: 1,
            seeds: seeds[..].into(),
            captured: [0, 0],
        }
    }

    /// Sowing the second pit leaves two pits with seeds, and sowing the fourth leaves three.
    const AFTER: [(usize, [u16; 12]); 2] = [
        (1, [0, 0, 1, 2, 0, 0, 0, 0, 0, 5, 0, 0]),
        (3, [0, 1, 0, 0, 1, 1, 0, 0, 0, 5, 0, 0]),
    ];

    /// The pit that is chosen. `last` is the rival's last pit.
    fn chosen(
        weights: &[(&str, f32)],
        library: Option<Library>,
        alpha: Option<f32>,
        last: u16,
    ) -> Option<usize> {
        let rows = Arc::new(Rows::of(&Game::bundled("awale").unwrap()).unwrap());
        let weight = |feature: Feature| {
            weights
                .iter()
                .find(|each| each.0 == feature.name())
                .map_or(0.0, |each| each.1)
        };
        let all = Feature::all(&rows)
            .into_iter()
            .map(weight)
            .filter(|_| !weights.is_empty())
            .collect();
        let refinement = Refinement {
            estimator: Estimator::new(rows, Some(Mobility::Pits), all, library),
            alpha,
        };
        let candidates = AFTER.map(|(pit, after)| Candidate {
            index: pit,
            pit: Some(pit),
            after: pits(after),
            sign: 1.0,
        });
        refinement.pick(&pits([0, 1, 0, 2, 0, 0, 0, 0, 0, 5, 0, last]), &candidates)
    }

    fn library(values: [f32; 2]) -> Option<Library> {
        Some(Library::new(
            &[0, 1].map(|at| Case::new(&pits(AFTER[at].1), values[at])),
            12,
            0.99,
        ))
    }

    #[test]
    fn brp_rescues_the_tail_or_else_keeps_mobility() {
        assert_eq!(
            [2, 1].map(|last| chosen(&[], None, None, last)),
            [Some(1), Some(3)]
        );
    }

    #[test]
    fn priority_follows_the_perceptron_unless_it_dislikes_every_move() {
        assert_eq!(
            chosen(&[("own seeds in pit 4", 1.0)], None, None, 1),
            Some(1)
        );
        assert_eq!(
            chosen(
                &[("own seeds in pit 4", 1.0), ("constant", -3.0)],
                None,
                None,
                1
            ),
            Some(3)
        );
    }

    #[test]
    fn cases_can_outweigh_the_perceptron() {
        let weights = [("own seeds in pit 4", 0.01)];
        assert_eq!(
            [0.0, 9.0].map(|value| chosen(&weights, library([0.0, value]), None, 1)),
            [Some(1), Some(3)]
        );
    }

    #[test]
    fn cbr_overrides_only_within_alpha() {
        assert_eq!(
            [2.0, 1.9].map(|alpha| chosen(&[], library([-3.0, -2.0]), Some(alpha), 1)),
            [Some(3), None]
        );
    }
}
