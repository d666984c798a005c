//! The order in which to join the atoms of a rule.
//!
//! A variable is dropped as soon as nothing later needs it, and the rows that then agree are merged. So the order decides
//! the size of the net as well as the time to make it.

use super::tables::Table;
use crate::rules::{Variables, each_variable};

/// How many atoms are tried in the first place, the smallest first.
const FIRST_PLACES: usize = 8;
/// Weighing the atoms of a longer body against each other would take longer than it saves.
const LONGEST_PLANNED: usize = 48;

/// An atom of a body, by its table.
pub(super) struct Operand {
    pub(super) table: usize,
    /// The rule's variable for each column.
    pub(super) columns: Vec<usize>,
    pub(super) variables: Variables,
}

/// The shape of a rule.
pub(super) struct Query {
    pub(super) operands: Vec<Operand>,
    /// The variables of each filter, and those of the head.
    pub(super) filters: Vec<Variables>,
    pub(super) wanted: Variables,
}

impl Query {
    /// Those of the bound variables that the head, a filter not yet tried or one of these operands needs.
    pub(super) fn live(&self, bound: Variables, left: impl Iterator<Item = usize>) -> Variables {
        let waiting = self
            .filters
            .iter()
            .copied()
            .filter(|&variables| variables & !bound != 0);
        let later = waiting.chain(left.map(|operand| self.operands[operand].variables));
        bound & later.fold(self.wanted, |all, variables| all | variables)
    }

    /// Of the whole tables.
    pub(super) fn order(&self, tables: &[Table]) -> Vec<usize> {
        let rows = |operand: usize| tables[self.operands[operand].table].len();
        let mut firsts: Vec<usize> = (0..self.operands.len()).collect();
        firsts.sort_by_key(|&operand| rows(operand));
        let plans = firsts
            .into_iter()
            .take(FIRST_PLACES)
            .map(|first| self.beginning_with(tables, first, rows(first)));
        plans
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
            .0
    }

    /// A greedy order after so many rows of one operand, with a guess at how many rows it makes in all.
    pub(super) fn beginning_with(
        &self,
        tables: &[Table],
        first: usize,
        rows: usize,
    ) -> (Vec<usize>, f64) {
        let mut left: Vec<usize> = (0..self.operands.len())
            .filter(|&operand| operand != first)
            .collect();
        if left.len() > LONGEST_PLANNED {
            return ([first].into_iter().chain(left).collect(), 0.0);
        }
        let start = Guess {
            bound: 0,
            made: 1.0,
            kept: 1.0,
            varieties: [f64::MAX; Variables::BITS as usize],
        };
        let mut guess = self.after(&start, tables, first, rows, &left);
        let (mut order, mut cost) = (vec![first], guess.cost());
        let next = |guess: &Guess, left: &[usize]| {
            let each = left.iter().enumerate().map(|(at, &operand)| {
                (
                    at,
                    self.after(
                        guess,
                        tables,
                        operand,
                        tables[self.operands[operand].table].len(),
                        left,
                    ),
                )
            });
            each.min_by(|a, b| a.1.cost().total_cmp(&b.1.cost()))
        };
        while let Some((at, best)) = next(&guess, &left) {
            order.push(left.remove(at));
            cost += best.cost();
            guess = best;
        }
        (order, cost)
    }

    /// It takes the columns to be independent.
    fn after(
        &self,
        before: &Guess,
        tables: &[Table],
        operand: usize,
        rows: usize,
        left: &[usize],
    ) -> Guess {
        let Operand {
            table,
            columns,
            variables,
        } = &self.operands[operand];
        let (mut made, mut varieties) = (before.kept * rows as f64, before.varieties);
        for (column, &variable) in columns.iter().enumerate() {
            let variety = tables[*table].variety(column).min(rows) as f64;
            if before.bound >> variable & 1 != 0 {
                made /= variety.max(varieties[variable]);
            }
            varieties[variable] = variety.min(varieties[variable]);
        }
        let bound = before.bound | variables;
        let live = self.live(
            bound,
            left.iter().copied().filter(|&other| other != operand),
        );
        let most: f64 = each_variable(live)
            .map(|variable| varieties[variable])
            .product();
        Guess {
            bound,
            made,
            kept: made.min(most),
            varieties,
        }
    }
}

/// What is expected after some operands are joined.
struct Guess {
    bound: Variables,
    /// The rows before and after those that agree are merged.
    made: f64,
    kept: f64,
    /// By variable, how many values it has.
    varieties: [f64; Variables::BITS as usize],
}

impl Guess {
    fn cost(&self) -> f64 {
        self.made + 2.0 * self.kept
    }
}
