//! Weights that evolve: by co-evolution on six features, or by a genetic algorithm on twelve.

use std::sync::Arc;

use gdc_engine::{Game, PlayError};
use rand::RngExt;

use super::curve::Point;
use super::duel::{Bout, in_parallel};
use super::guide::Guide;
use super::model::{Knowledge, is_sane};
use super::plan::Purpose;
use super::sowing::Feature;
use super::training::{Learner, MAX_PLIES, Progress};
use super::{Duel, Method, Plan, Rows, Weight, dot};
use crate::agent::{Random, seeded};

const POPULATION: usize = 16;

/// So many of the fittest are kept unchanged by the genetic algorithm, and are averaged to make the model.
const ELITE: usize = 4;

/// The chance that a gene of a child mutates.
const MUTATION_RATE: f64 = 0.25;

/// The deviation of a mutation in the first generation, and in the last.
const MUTATION_SIZE: [f32; 2] = [0.25, 0.04];

pub(super) struct Evolution<'a> {
    game: &'a Game,
    plan: &'a Plan,
    rows: Arc<Rows>,
    features: Arc<[Feature]>,
    /// After a round the fittest come first.
    population: Vec<Vec<f32>>,
}

impl<'a> Evolution<'a> {
    pub(super) fn new(game: &'a Game, plan: &'a Plan, rows: Arc<Rows>) -> Self {
        let is_genetic = plan.method == Method::Genetic;
        let features: Arc<[Feature]> = if is_genetic {
            Feature::twelve()
        } else {
            Feature::six()
        }
        .into();
        let mut random = seeded(plan.seed_for(Purpose::Learning, u64::MAX));
        let founder = |_| {
            let genes = features.iter().map(|_| random.random::<f32>());
            if is_genetic {
                genes.collect()
            } else {
                unit(genes.map(|gene| 2.0 * gene - 1.0).collect())
            }
        };
        let population = (0..POPULATION).map(founder).collect();
        Self {
            game,
            plan,
            rows,
            features,
            population,
        }
    }

    fn is_genetic(&self) -> bool {
        self.plan.method == Method::Genetic
    }

    /// The genetic algorithm's genes run from 0 to 1, so each feature brings its own sign.
    fn weights(&self, genes: &[f32]) -> Vec<f32> {
        let signed = |(gene, feature): (&f32, &Feature)| {
            if self.is_genetic() {
                gene * feature.sense()
            } else {
                *gene
            }
        };
        genes.iter().zip(self.features.iter()).map(signed).collect()
    }

    fn guide(&self, genes: &[f32]) -> Guide {
        Guide::Evolved(
            Arc::clone(&self.rows),
            Arc::clone(&self.features),
            self.weights(genes).into(),
        )
    }

    /// A few games say little about who is fittest, so the mean of several is surer than the first.
    fn champion(&self) -> Vec<f32> {
        let mean = |gene: usize| {
            self.population[..ELITE]
                .iter()
                .map(|genes| genes[gene])
                .sum::<f32>()
                / ELITE as f32
        };
        (0..self.features.len()).map(mean).collect()
    }

    /// Co-evolution plays each member against others, and the genetic algorithm plays all against plain minimax.
    fn fitness(&self, round: u32, random: &mut Random) -> Result<[f64; POPULATION], PlayError> {
        let guides: Vec<Guide> = self
            .population
            .iter()
            .map(|genes| self.guide(genes))
            .collect();
        let (plan, plain) = (self.plan, Guide::Captures(Arc::clone(&self.rows)));
        let seed = plan.seed_for(Purpose::Practice, round.into());
        let duel = Duel {
            game: self.game,
            rows: Some(&self.rows),
            opening: 4,
            limit: MAX_PLIES,
            seed,
        };
        // Every member plays the same openings, and meets as many rivals as every other.
        let pairs = (plan.games_per_round as usize / (2 * POPULATION)).max(1);
        let shifts: Vec<usize> = (0..pairs)
            .map(|_| random.random_range(1..POPULATION))
            .collect();
        let is_genetic = self.is_genetic();
        let fixture = |job: usize| {
            let (member, number) = (job % POPULATION, job / POPULATION);
            (
                member,
                (!is_genetic).then(|| (member + shifts[number / 2]) % POPULATION),
                number as u64,
            )
        };
        let bouts = in_parallel((2 * pairs * POPULATION) as u64, &|job| {
            let (member, rival, number) = fixture(job as usize);
            let guides = [
                &guides[member],
                rival.map_or(&plain, |rival| &guides[rival]),
            ];
            duel.play(number, &|seeds| {
                [0, 1].map(|side| plan.practice_agent(guides[side].clone(), seeds[side]))
            })
        })?;
        let mut fitness = [0.0; POPULATION];
        for (job, bout) in bouts.iter().enumerate() {
            let (member, rival, _) = fixture(job);
            fitness[member] += advantage(bout);
            rival
                .into_iter()
                .for_each(|rival| fitness[rival] -= advantage(bout));
        }
        Ok(fitness)
    }

    /// Replaces the less fit. The population is in order of fitness.
    fn breed(&mut self, size: f32, random: &mut Random) {
        let (parents, kept) = (
            self.population.clone(),
            if self.is_genetic() {
                ELITE
            } else {
                POPULATION / 2
            },
        );
        for child in kept..POPULATION {
            self.population[child] = if self.is_genetic() {
                // Each parent is the fittest of three drawn at random.
                let mut select = || {
                    &parents[(0..3)
                        .map(|_| random.random_range(0..POPULATION))
                        .min()
                        .unwrap_or(0)]
                };
                let (mother, father) = (select(), select());
                let inherit = |(&mother, &father): (&f32, &f32)| {
                    let gene = if random.random() { mother } else { father };
                    if random.random_bool(MUTATION_RATE) {
                        (gene + size * normal(random)).clamp(0.0, 1.0)
                    } else {
                        gene
                    }
                };
                mother.iter().zip(father).map(inherit).collect()
            } else {
                unit(
                    parents[child - kept]
                        .iter()
                        .map(|gene| gene + size * normal(random))
                        .collect(),
                )
            };
        }
    }
}

/// From -1 to 1. Half of it is the margin in seeds, which tells close members apart sooner than results do.
fn advantage(bout: &Bout) -> f64 {
    let [own, rival] = bout.captured.unwrap_or_default().map(f64::from);
    bout.points - 0.5 + 0.5 * (own - rival) / (own + rival).max(1.0)
}

/// Only the ratios of weights matter, so their length is kept from drifting.
fn unit(genes: Vec<f32>) -> Vec<f32> {
    let length = dot(&genes, &genes).sqrt().max(f32::EPSILON);
    genes.into_iter().map(|gene| gene / length).collect()
}

/// Close to a standard normal deviate.
fn normal(random: &mut Random) -> f32 {
    (0..12).map(|_| random.random::<f32>()).sum::<f32>() - 6.0
}

impl Learner for Evolution<'_> {
    fn round(&mut self, round: u32) -> Result<Point, PlayError> {
        let mut random = seeded(self.plan.seed_for(Purpose::Learning, round.into()));
        let fitness = self.fitness(round, &mut random)?;
        let mut ranked: Vec<_> = fitness
            .into_iter()
            .zip(std::mem::take(&mut self.population))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.population = ranked.into_iter().map(|(_, genes)| genes).collect();
        let [first, last] = MUTATION_SIZE;
        self.breed(
            first * (last / first).powf(round as f32 / self.plan.rounds as f32),
            &mut random,
        );
        self.plan.test(
            self.game,
            round,
            &self.guide(&self.champion()),
            Guide::Captures(Arc::clone(&self.rows)),
        )
    }

    fn knowledge(&self) -> Knowledge {
        let weights = self.features.iter().zip(self.weights(&self.champion()));
        let weights = weights.map(|(feature, weight)| Weight {
            feature: feature.name(),
            weight,
            spread: None,
        });
        Knowledge {
            weights: weights.collect(),
            ..Knowledge::default()
        }
    }

    fn progress(&self) -> Progress {
        Progress {
            population: self.population.clone(),
            ..Progress::default()
        }
    }

    fn restore(&mut self, _: u32, Progress { population, .. }: Progress) -> Result<(), String> {
        let genes = self.features.len();
        let is_sound =
            |member: &Vec<f32>| member.len() == genes && member.iter().copied().all(is_sane);
        if population.len() != POPULATION || !population.iter().all(is_sound) {
            return Err(format!(
                "it should have {POPULATION} members, each with {genes} weights"
            ));
        }
        self.population = population;
        Ok(())
    }
}
