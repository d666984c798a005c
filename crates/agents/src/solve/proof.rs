//! Depth-first proof-number search (Nagai's df-pn), for games without chance or secrets.
//!
//! A *test* asks whether the first seat can force some value. Side 0 is that seat, which tries to prove it, and side 1
//! tries to disprove it. The search uses weak proof numbers, which do not count a transposition twice, and the 1 + ε
//! trick. It keeps its own stack, so a long game cannot overflow the thread's.
//!
//! Proof numbers only steer it. What it proves is in the [`Bound`]s, which are backed up beside them. A repetition
//! settles the numbers as a draw would, but gives no bound, since it holds only on the present path.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use gdc_engine::{Keys, Position};

use super::analysis::Stop;
use super::budget::Meter;
use super::ordering::{SLOTS, slot_of};
use super::scoring::Scoring;
use super::transposition::{Bound, Entry, Table};

const INFINITE: u32 = u32::MAX;

/// In a deep test, a move is left only when its number is this far above the next best, which is hardly ever.
const PERSISTENCE: u32 = 1 << 20;

const CROWD_SLOTS: usize = 1 << 12;

/// A move costs one more step for every so many before it, which are hashed and searched for a repetition.
const PLIES_PER_STEP: u64 = 128;

/// How often a thread looks at the budget, and at what the others have done.
const STEPS_PER_LOOK: u64 = 1 << 9;

/// What the threads of a search share.
pub(super) struct Shared<'a> {
    pub(super) table: Table,
    pub(super) keys: &'a Keys,
    /// By slot, how well each move does in random games. It is empty until the search has proved long.
    pub(super) merits: Vec<u32>,
    pub(super) scoring: &'a Scoring,
    pub(super) meter: &'a Meter<'a>,
    /// Play can go round in circles, or on to the limit on length.
    pub(super) met_cycle: AtomicBool,
    /// By key, how many threads are below a position. The others then look elsewhere.
    crowd: Vec<AtomicU8>,
}

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) number: u16,
    /// The least value that passes.
    pub(super) threshold: f32,
    /// Each move is seen through before the next is tried, as in alpha-beta.
    pub(super) is_deep: bool,
}

/// What is known of a position in one test.
#[derive(Clone, Copy, Debug)]
pub(super) struct Status {
    /// The lower and the upper.
    pub(super) bounds: [Bound; 2],
    /// About how many more positions each side must settle. It is 0 for a side that has won the test.
    numbers: [u32; 2],
}

impl Status {
    pub(super) fn winner(&self) -> Option<usize> {
        self.numbers.iter().position(|&number| number == 0)
    }

    #[inline]
    fn is_settled(&self) -> bool {
        self.numbers[0] == 0 || self.numbers[1] == 0
    }

    #[inline]
    fn award(&mut self, side: usize) {
        (self.numbers[side], self.numbers[1 - side]) = (0, INFINITE);
    }
}

impl<'a> Shared<'a> {
    pub(super) fn new(keys: &'a Keys, scoring: &'a Scoring, meter: &'a Meter<'a>) -> Self {
        Self {
            table: Table::new(),
            keys,
            merits: Vec::new(),
            scoring,
            meter,
            met_cycle: AtomicBool::new(false),
            crowd: (0..CROWD_SLOTS).map(|_| AtomicU8::new(0)).collect(),
        }
    }

    fn unknown(&self) -> Status {
        let bound = |side: usize| Bound {
            value: self.scoring.range[side] as f32,
            height: 0,
        };
        Status {
            bounds: [bound(0), bound(1)],
            numbers: [1, 1],
        }
    }

    /// Without any search.
    pub(super) fn status(&self, position: &Position, test: Test) -> Result<Status, Stop> {
        let mut status = self.unknown();
        if position.is_over() {
            let value = self.scoring.value(position)? as f32;
            status.bounds = [Bound { value, height: 0 }; 2];
            status.award(usize::from(value < test.threshold));
        } else {
            let key = self.keys.exact(position);
            self.recall(key, position.plies_before_limit(), test, &mut status);
        }
        Ok(status)
    }

    /// Brings a status up to date from the table. `slack` is how many plies there are before the limit on length.
    #[inline]
    fn recall(&self, key: u64, slack: usize, test: Test, status: &mut Status) {
        let Some(entry) = self.table.get(key) else {
            return;
        };
        if entry.test == test.number {
            status.numbers = entry.numbers;
        }
        for side in 0..2 {
            if usize::from(entry.bound(side).height) <= slack {
                status.bounds[side] = entry.bound(side);
            }
        }
        if status.bounds[0].value >= test.threshold {
            status.award(0);
        } else if status.bounds[1].value < test.threshold {
            status.award(1);
        }
    }

    fn crowd(&self, key: u64) -> &AtomicU8 {
        &self.crowd[key as usize % CROWD_SLOTS]
    }
}

#[derive(Clone, Copy)]
struct Child {
    key: u64,
    status: Status,
    index: u32,
    /// Its move's place in the history table.
    slot: u32,
}

/// A position whose moves are being searched.
struct Frame {
    key: u64,
    side: usize,
    slack: usize,
    /// It is left when either of its numbers reaches its limit.
    limits: [u32; 2],
    /// Where its children begin in [`Worker::children`], and which of them is being searched.
    first: usize,
    chosen: usize,
    /// Some moves were never tried, since an earlier one won.
    is_partial: bool,
    steps_before: u64,
}

/// One thread's part in a search.
pub(super) struct Worker {
    number: u64,
    /// How much each move has settled elsewhere in the tree.
    history: Vec<u32>,
    /// By ply, the slot of the move that last won there.
    killers: Vec<u32>,
    stack: Vec<Frame>,
    children: Vec<Child>,
    steps: u64,
}

/// How a frame stands.
struct Weighing {
    numbers: [u32; 2],
    /// The child that its mover likes best, and the mover's number for the next best.
    best: usize,
    runner_up: u32,
    /// How many of its children are not settled.
    open: u32,
}

/// One call on a worker.
struct Descent<'a> {
    shared: &'a Shared<'a>,
    worker: &'a mut Worker,
    position: Position,
    test: Test,
    has_company: bool,
}

impl Worker {
    pub(super) fn new(number: usize) -> Self {
        Self {
            number: number as u64,
            history: vec![0; SLOTS],
            killers: Vec::new(),
            stack: Vec::new(),
            children: Vec::new(),
            steps: 0,
        }
    }

    /// Searches a position that is not over, until the test is settled or the meter shows `until`. `company` is for
    /// threads that search together: the first to return sets it, and the others then return too.
    pub(super) fn run(
        &mut self,
        shared: &Shared,
        root: &Position,
        test: Test,
        until: u64,
        company: Option<&AtomicBool>,
    ) -> Result<Status, Stop> {
        let mut descent = Descent {
            shared,
            worker: self,
            position: root.clone(),
            test,
            has_company: company.is_some(),
        };
        let is_done = || company.is_some_and(|done| done.load(Relaxed));
        let status = descent.run(|| shared.meter.spent() >= until || is_done());
        while descent.pop().is_some() {}
        company.inspect(|done| done.store(true, Relaxed));
        status
    }
}

impl Descent<'_> {
    fn run(&mut self, must_pause: impl Fn() -> bool) -> Result<Status, Stop> {
        let key = self.shared.keys.exact(&self.position);
        let mut paid = self.worker.steps;
        // Frames at this depth and below are to be left, whatever their numbers.
        let mut leave_from = usize::MAX;
        self.push(key, [INFINITE; 2])?;
        loop {
            if self.worker.steps >= paid + STEPS_PER_LOOK {
                let steps = self.worker.steps - std::mem::replace(&mut paid, self.worker.steps);
                self.shared.meter.spend(steps)?;
                leave_from = match must_pause() {
                    true => 0,
                    false => leave_from.min(self.settled_by_others()),
                };
            }
            let Weighing {
                numbers,
                best,
                runner_up,
                open,
            } = self.weigh();
            let depth = self.worker.stack.len() - 1;
            let frame = &mut self.worker.stack[depth];
            let (side, limits) = (frame.side, frame.limits);
            if numbers[0] < limits[0] && numbers[1] < limits[1] && depth < leave_from {
                frame.chosen = best;
                let child = self.worker.children[best];
                let patience = match self.test.is_deep {
                    true => runner_up.saturating_add(PERSISTENCE),
                    false => runner_up.saturating_mul(2).saturating_add(1),
                };
                let mut next = [0; 2];
                next[side] = limits[side]
                    .min(patience)
                    .max(child.status.numbers[side] + 1);
                next[1 - side] = limits[1 - side] - (open - 1);
                self.play(child.index as usize)?;
                self.push(child.key, next)?;
                continue;
            }
            let status = self.close(numbers, best);
            if depth == leave_from {
                leave_from = usize::MAX;
            }
            let Some(parent) = self.worker.stack.last() else {
                // The last steps are paid for, but cannot undo what they proved.
                self.shared.meter.spend(self.worker.steps - paid).ok();
                return Ok(status);
            };
            self.worker.children[parent.chosen].status = status;
            self.position.undo();
            self.refresh();
        }
    }

    fn play(&mut self, index: usize) -> Result<(), Stop> {
        self.worker.steps += 1 + self.position.plies() as u64 / PLIES_PER_STEP;
        Ok(self.position.play(index)?)
    }

    /// Opens a frame for the present position, and tries each move for an answer that takes no search.
    fn push(&mut self, key: u64, limits: [u32; 2]) -> Result<(), Stop> {
        let (count, seat) = (self.position.move_count()?, self.position.seat_to_move());
        let (side, first, ply) = (seat - 1, self.worker.children.len(), self.position.plies());
        let (shared, worker) = (self.shared, &mut *self.worker);
        if self.has_company {
            shared.crowd(key).fetch_add(1, Relaxed);
        }
        worker.stack.push(Frame {
            key,
            side,
            slack: self.position.plies_before_limit(),
            limits,
            first,
            chosen: first,
            is_partial: false,
            steps_before: worker.steps,
        });
        for index in 0..count {
            let slot = slot_of(&self.position, index);
            worker.children.push(Child {
                key: 0,
                status: shared.unknown(),
                index: index as u32,
                slot: slot as u32,
            });
        }
        if worker.killers.len() <= ply {
            worker.killers.resize(ply + 1, u32::MAX);
        }
        let (history, killer) = (&worker.history, worker.killers[ply]);
        // Threads break ties differently, so that they soon part.
        worker.children[first..].sort_unstable_by_key(|child| {
            let tie = (u64::from(child.slot) * worker.number) as u8;
            (
                child.slot != killer,
                Reverse(history[child.slot as usize]),
                tie,
                child.index,
            )
        });

        for at in first..first + count {
            self.play(self.worker.children[at].index as usize)?;
            let (key, mut status) = self.reach()?;
            // Every move of a new position must be answered, so its mobility is a first guess at the work.
            if status.numbers == [1, 1] {
                let answerer = 2 - self.position.seat_to_move();
                status.numbers[answerer] = self.position.move_count()?.max(1) as u32;
            }
            self.position.undo();
            let child = &mut self.worker.children[at];
            (child.key, child.status) = (key, status);
            if status.numbers[side] == 0 {
                self.worker.children.truncate(at + 1);
                self.top().is_partial = at + 1 < first + count;
                return Ok(());
            }
        }
        // The history heuristic finds the moves that win at once, but random games know better which are good.
        if !shared.merits.is_empty() {
            self.worker.children[first..]
                .sort_by_key(|child| Reverse(shared.merits[child.slot as usize]));
        }
        Ok(())
    }

    /// The key and the status of the position that a move has just led to.
    fn reach(&mut self) -> Result<(u64, Status), Stop> {
        let (shared, position, test) = (self.shared, &self.position, self.test);
        let (slack, mut status) = (position.plies_before_limit(), shared.unknown());
        if position.is_over() {
            return Ok((0, shared.status(position, test)?));
        }
        let key = shared.keys.exact(position);
        shared.recall(key, slack, test, &mut status);
        let recurs = || self.worker.stack.iter().any(|frame| frame.key == key);
        if !status.is_settled() && (slack == 0 || recurs()) {
            status.award(usize::from((shared.scoring.draw as f32) < test.threshold));
            shared.met_cycle.store(true, Relaxed);
        }
        Ok((key, status))
    }

    fn top(&mut self) -> &mut Frame {
        let frame = self.worker.stack.last_mut();
        frame.expect("a position is being searched")
    }

    /// Takes in what transpositions and other threads have found of the top frame's children.
    fn refresh(&mut self) {
        let &mut Frame {
            first,
            chosen,
            slack,
            ..
        } = self.top();
        for (at, child) in (first..).zip(&mut self.worker.children[first..]) {
            if !child.status.is_settled() && at != chosen {
                let slack = slack.saturating_sub(1);
                self.shared
                    .recall(child.key, slack, self.test, &mut child.status);
            }
        }
    }

    fn weigh(&mut self) -> Weighing {
        let &mut Frame { side, first, .. } = self.top();
        let (mut least, mut most, mut open) = (INFINITE, 0, 0);
        // In a deep test all threads search the first move, which may well make the others needless.
        let has_failed = |child: &Child| child.status.is_settled();
        let may_part = self.has_company
            && (!self.test.is_deep || self.worker.children[first..].iter().any(has_failed));
        let (mut best, mut best_cost, mut runner_up) = (first, INFINITE, INFINITE);
        for (at, child) in (first..).zip(&self.worker.children[first..]) {
            let [own, other] = [child.status.numbers[side], child.status.numbers[1 - side]];
            if own == 0 {
                let mut won = child.status;
                won.award(side);
                return Weighing {
                    numbers: won.numbers,
                    best: at,
                    runner_up,
                    open,
                };
            } else if other == 0 {
                continue;
            }
            let mut cost = own;
            (least, most, open) = (least.min(cost), most.max(other), open + 1);
            if may_part {
                let crowd = u32::from(self.shared.crowd(child.key).load(Relaxed));
                cost = cost.saturating_mul(1 + crowd).min(INFINITE - 1);
            }
            if cost < best_cost {
                (best, runner_up, best_cost) = (at, best_cost, cost);
            } else {
                runner_up = runner_up.min(cost);
            }
        }
        let mut numbers = [0; 2];
        numbers[side] = least;
        if open > 0 {
            numbers[1 - side] = most.saturating_add(open - 1).min(INFINITE - 1);
        }
        Weighing {
            numbers,
            best,
            runner_up,
            open,
        }
    }

    /// Stores what is known of the top frame, and leaves it.
    fn close(&mut self, numbers: [u32; 2], best: usize) -> Status {
        let ply = self.position.plies();
        let &mut Frame {
            key,
            side,
            first,
            slack,
            is_partial,
            steps_before,
            ..
        } = self.top();
        let (unknown, worker) = (self.shared.unknown(), &mut *self.worker);
        let mut bounds = unknown.bounds;
        if numbers[0] == 0 || numbers[1] == 0 {
            // The mover needs one move for the bound in its favour, and the other bound must hold for them all.
            let sign = if side == 0 { 1.0 } else { -1.0 };
            let mut all = Bound {
                value: -sign * f32::INFINITY,
                height: 0,
            };
            for child in &worker.children[first..] {
                let [own, other] = [side, 1 - side].map(|each| child.status.bounds[each]);
                let (gain, held) = (sign * own.value, sign * bounds[side].value);
                if gain > held || gain == held && own.height + 1 < bounds[side].height {
                    bounds[side] = Bound {
                        height: own.height + 1,
                        ..own
                    };
                }
                all.value = sign * (sign * all.value).max(sign * other.value);
                all.height = all.height.max(other.height + 1);
            }
            if !is_partial && all.value != unknown.bounds[1 - side].value {
                bounds[1 - side] = all;
            }
        }
        let steps = worker.steps - steps_before;
        if numbers[side] == 0 {
            let slot = worker.children[best].slot;
            let merit = &mut worker.history[slot as usize];
            (*merit, worker.killers[ply]) = (merit.saturating_add(1 + steps.max(1).ilog2()), slot);
        }
        let entry = Entry::new(key, bounds, numbers, self.test.number, steps);
        self.shared.table.put(entry);
        let mut status = Status { bounds, numbers };
        if self.has_company {
            self.shared.recall(key, slack, self.test, &mut status);
        }
        self.pop();
        status
    }

    fn pop(&mut self) -> Option<Frame> {
        let frame = self.worker.stack.pop()?;
        self.worker.children.truncate(frame.first);
        if self.has_company {
            self.shared.crowd(frame.key).fetch_sub(1, Relaxed);
        }
        Some(frame)
    }

    /// The depth of the first frame that another thread has settled.
    fn settled_by_others(&self) -> usize {
        let is_settled = |frame: &Frame| {
            let mut status = self.shared.unknown();
            self.shared
                .recall(frame.key, frame.slack, self.test, &mut status);
            status.is_settled()
        };
        let frames = self.worker.stack.iter().filter(|_| self.has_company);
        frames
            .map(is_settled)
            .position(|is| is)
            .unwrap_or(usize::MAX)
    }
}
