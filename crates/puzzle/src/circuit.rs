//! Gates and small numbers, as the clauses of a SAT solver.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use crate::Stop;

/// That many take about a gigabyte.
const MAX_VARIABLES: u32 = 4_000_000;

/// Each value that a number may have, ascending, with the literal that says that it has. Just one of those holds.
pub(crate) type Number = Vec<(i32, Lit)>;

pub(crate) struct Circuit {
    solver: BasicSolver,
    pub(crate) always: Lit,
    /// By their sorted inputs.
    gates: HashMap<Vec<Lit>, Lit>,
    deadline: Instant,
}

impl Circuit {
    pub(crate) fn new(deadline: Instant) -> Self {
        let mut solver = BasicSolver::default();
        solver.cb_mut().set_stop(move || Instant::now() > deadline);
        let always = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![always]);
        Self {
            solver,
            always,
            gates: HashMap::new(),
            deadline,
        }
    }

    /// Fails once no more should be built or solved.
    pub(crate) fn may_go_on(&self) -> Result<(), Stop> {
        match self.solver.num_vars() {
            MAX_VARIABLES.. => Err(Stop::TooLarge),
            _ if Instant::now() > self.deadline => Err(Stop::OutOfTime),
            _ => Ok(()),
        }
    }

    pub(crate) fn solve(&mut self) -> Result<(), Stop> {
        self.may_go_on()?;
        match self.solver.solve_limited(&[]) {
            answer if answer == lbool::TRUE => Ok(()),
            answer if answer == lbool::FALSE => Err(Stop::Exhausted),
            _ => Err(Stop::OutOfTime),
        }
    }

    /// In the solution that has just been found.
    pub(crate) fn value_of(&self, number: &Number) -> (i32, Lit) {
        let holds = |it: &&(i32, Lit)| self.solver.value_lit(it.1) == lbool::TRUE;
        *number.iter().find(holds).unwrap_or(&number[0])
    }

    /// At least one of these must hold.
    pub(crate) fn require(&mut self, literals: impl IntoIterator<Item = Lit>) {
        (self.solver).add_clause_reuse(&mut literals.into_iter().collect());
    }

    pub(crate) fn free(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub(crate) fn truth(&self, holds: bool) -> Lit {
        if holds { self.always } else { !self.always }
    }

    pub(crate) fn constant(&self, number: i32) -> Number {
        vec![(number, self.always)]
    }

    /// A number that is free among these, which ascend.
    pub(crate) fn one_of(&mut self, values: impl Iterator<Item = i32>) -> Number {
        let number: Number = values.map(|value| (value, self.free())).collect();
        self.require(number.iter().map(|it| it.1));
        for (nth, first) in number.iter().enumerate() {
            (number[..nth].iter()).for_each(|second| self.require([!first.1, !second.1]));
        }
        number
    }

    pub(crate) fn all(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let mut inputs: Vec<Lit> = inputs.into_iter().filter(|&it| it != self.always).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let is_contradictory = inputs.windows(2).any(|pair| pair[0] == !pair[1]);
        match inputs[..] {
            _ if is_contradictory || inputs.contains(&!self.always) => !self.always,
            [] => self.always,
            [only] => only,
            _ if let Some(&known) = self.gates.get(&inputs) => known,
            _ => {
                let output = self.free();
                inputs
                    .iter()
                    .for_each(|&input| self.require([!output, input]));
                self.require(inputs.iter().map(|&input| !input).chain([output]));
                self.gates.insert(inputs, output);
                output
            }
        }
    }

    pub(crate) fn any(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(inputs.into_iter().map(|input| !input))
    }

    /// For each value among some cases, whether any of its cases holds.
    pub(crate) fn by_value(
        &mut self,
        cases: impl IntoIterator<Item = (i32, Lit)>,
    ) -> Vec<(i32, Lit)> {
        let mut values: BTreeMap<i32, Vec<Lit>> = BTreeMap::new();
        for (value, case) in cases.into_iter().filter(|it| it.1 != !self.always) {
            values.entry(value).or_default().push(case);
        }
        (values.into_iter())
            .map(|(value, cases)| (value, self.any(cases)))
            .collect()
    }

    /// The number of which just one of these cases holds.
    pub(crate) fn merged(&mut self, cases: impl IntoIterator<Item = (i32, Lit)>) -> Number {
        let number = self.by_value(cases);
        self.require(number.iter().map(|it| it.1));
        match number[..] {
            [(only, _)] => self.constant(only),
            _ => number,
        }
    }

    pub(crate) fn choose(&mut self, condition: Lit, yes: &Number, no: &Number) -> Number {
        let cases = [(condition, yes), (!condition, no)].into_iter();
        let cases = cases.flat_map(|(side, number)| number.iter().map(move |&it| (side, it)));
        let cases: Vec<_> = cases
            .map(|(side, it)| (it.0, self.all([side, it.1])))
            .collect();
        self.merged(cases)
    }

    /// Any function of two numbers, or `None` if it has no value for some pair or the circuit is full.
    pub(crate) fn combine(
        &mut self,
        a: &Number,
        b: &Number,
        f: impl Fn(i32, i32) -> Option<i32>,
    ) -> Option<Number> {
        self.may_go_on().ok()?;
        (a.len() * b.len() < MAX_VARIABLES as usize / 8).then_some(())?;
        let pairs: Vec<Vec<Lit>> = (a.iter())
            .map(|x| b.iter().map(|y| self.all([x.1, y.1])).collect())
            .collect();
        // These follow from the rest, but let the solver rule out a value as soon as it has no partner left.
        if a.len() > 1 && b.len() > 1 {
            for (x, row) in a.iter().zip(&pairs) {
                self.require(row.iter().copied().chain([!x.1]));
            }
            for (column, y) in b.iter().enumerate() {
                self.require(pairs.iter().map(|row| row[column]).chain([!y.1]));
            }
        }
        let values = a.iter().flat_map(|x| b.iter().map(|y| f(x.0, y.0)));
        let values: Vec<i32> = values.collect::<Option<_>>()?;
        Some(self.merged(values.into_iter().zip(pairs.concat())))
    }

    /// Whether two numbers are in a relation.
    pub(crate) fn relate(
        &mut self,
        a: &Number,
        b: &Number,
        holds: impl Fn(i32, i32) -> bool,
    ) -> Option<Lit> {
        let answer = self.combine(a, b, |x, y| Some(holds(x, y).into()))?;
        let is = |value| answer.iter().find(|it| it.0 == value).map(|it| it.1);
        let [no, yes] = [0, 1].map(is);
        if let (Some(no), Some(yes)) = (no, yes) {
            self.require([!no, !yes]);
        }
        Some(yes.unwrap_or(!self.always))
    }
}
