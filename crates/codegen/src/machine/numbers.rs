//! Work on the list at the top of the stack of numbers, which is the same for every back end.

use gdc_ir::schema::SiteSet;
use gdc_ir::{Op, Origin};
use gdc_runtime::MAX_ITEMS;
use gdc_runtime::Value;
use gdc_runtime::kernels::{self, Context};

use super::Machine;

/// A list of no more numbers than this is searched, and not made a set of.
const SHORT: usize = 16;

/// The numbers that have been met, of any size.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    small: SiteSet,
    others: Option<foldhash::HashSet<i32>>,
}

impl Seen {
    #[inline]
    fn insert(&mut self, number: i32) -> bool {
        if SiteSet::can_hold(number) {
            self.small.insert(number)
        } else {
            self.others.get_or_insert_default().insert(number)
        }
    }

    #[inline]
    fn contains(&self, number: i32) -> bool {
        self.small.contains(number)
            || self
                .others
                .as_ref()
                .is_some_and(|others| others.contains(&number))
    }

    /// Keeps those of the numbers from `start` on that have not been met.
    #[inline]
    pub(crate) fn sift(&mut self, numbers: &mut Vec<i32>, start: usize) {
        retain(numbers, start, |number| self.insert(number));
    }
}

#[inline(always)]
fn retain(numbers: &mut Vec<i32>, start: usize, mut keep: impl FnMut(i32) -> bool) {
    let mut end = start;
    for index in start..numbers.len() {
        numbers[end] = numbers[index];
        end += usize::from(keep(numbers[end]));
    }
    numbers.truncate(end);
}

/// What an op does to the numbers from some place on. [`Op::Convert`] makes a set of them.
pub(crate) fn rearrangement(op: &Op) -> fn(&mut Vec<i32>, usize) {
    match op {
        Op::Reverse => |numbers, start| numbers[start..].reverse(),
        Op::Sort => |numbers, start| numbers[start..].sort_unstable(),
        Op::Distinct => |numbers, start| {
            if numbers.len() - start > SHORT {
                return Seen::default().sift(numbers, start);
            }
            let mut end = start;
            for index in start..numbers.len() {
                numbers[end] = numbers[index];
                end += usize::from(!numbers[start..end].contains(&numbers[end]));
            }
            numbers.truncate(end);
        },
        _ => |numbers, start| {
            let mut last = None;
            numbers[start..].sort_unstable();
            retain(numbers, start, |number| {
                SiteSet::can_hold(number) && last.replace(number) != Some(number)
            });
        },
    }
}

impl Machine<'_> {
    /// Of two lists, keeps those of the first that are in the second, or else those that are not.
    pub(crate) fn compare_lists(
        &mut self,
        [first, second]: [usize; 2],
        is_common: bool,
        origin: Option<Origin>,
    ) {
        if self.numbers.len() - second <= SHORT && second - first <= SHORT {
            let others: smallvec::SmallVec<[i32; SHORT]> = self.numbers.drain(second..).collect();
            return retain(&mut self.numbers, first, |number| {
                others.contains(&number) == is_common
            });
        }
        let mut seen = Seen::default();
        self.spend_on_list(self.numbers.len() - first, origin);
        self.numbers
            .drain(second..)
            .for_each(|other| _ = seen.insert(other));
        retain(&mut self.numbers, first, |number| {
            seen.contains(number) == is_common
        });
    }

    /// How many numbers a range has; none if that is too many.
    #[inline]
    pub(crate) fn length_of_range(
        &mut self,
        first: i32,
        last: i32,
        origin: Option<Origin>,
    ) -> usize {
        let span = i64::from(last) - i64::from(first);
        if span > MAX_ITEMS as i64 {
            self.fail(
                origin,
                format!("this rule makes a list of more than {MAX_ITEMS} numbers"),
            );
            return 0;
        }
        (span + 1).max(0) as usize
    }

    /// Begins a list that can be set, with the numbers from `start` on, and gives its number.
    pub(crate) fn open_variable(&mut self, start: usize) -> usize {
        let variable = self.variables_in_use;
        self.variables_in_use += 1;
        self.variables
            .resize(self.variables.len().max(variable + 1), Vec::new());
        self.assign(variable, start);
        variable
    }

    /// Moves the numbers from `start` on into a variable.
    pub(crate) fn assign(&mut self, variable: usize, start: usize) {
        self.variables[variable].clear();
        self.variables[variable].extend(self.numbers.drain(start..));
    }

    pub(crate) fn push_variable(&mut self, variable: usize, origin: Option<Origin>) {
        if self.spend_on_list(self.variables[variable].len(), origin) {
            self.numbers.extend_from_slice(&self.variables[variable]);
        }
    }

    /// See [`Op::DrawWeighted`]. The weights are the numbers from `start` on, which it takes off.
    pub(crate) fn draw_weighted(&mut self, start: usize) -> i32 {
        let weights: Vec<f64> = self
            .numbers
            .drain(start..)
            .map(|bits| f32::from_bits(bits as u32).into())
            .collect();
        self.chance
            .choose_weighted(&weights)
            .map_or(-1, |drawn| drawn as i32)
    }

    pub(crate) fn real(
        &mut self,
        op: gdc_ir::RealOp,
        [a, b]: [i32; 2],
        origin: Option<Origin>,
    ) -> i32 {
        let result = gdc_runtime::primitives::real(op, a, b);
        result
            .map_err(|fault| self.fail(origin, fault.message))
            .unwrap_or(0)
    }

    pub(crate) fn run_kernel(
        &mut self,
        kernel: &gdc_ir::Kernel,
        args: &[Value],
        origin: Option<Origin>,
    ) -> Value {
        match *kernel {
            gdc_ir::Kernel::Holds(wire) => return Value::Bool(self.holds(wire)),
            gdc_ir::Kernel::Advance => {
                self.advance(origin);
                return Value::None;
            }
            _ => {}
        }
        let mut context = Context {
            schema: self.schema,
            state: &mut self.state,
            standing: self.standing.as_deref(),
            steps: 0,
        };
        let value = kernels::run(&mut context, kernel, args);
        let steps = context.steps;
        self.spend_on_list(steps, origin);
        value
    }

    #[cold]
    pub(crate) fn divided_by_zero(&mut self, origin: Option<Origin>) -> i32 {
        self.fail(origin, "this divides by zero");
        0
    }
}
