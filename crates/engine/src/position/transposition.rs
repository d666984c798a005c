//! Keys for transposition tables, which leave out what a game's rules never read.

use gdc_ir::schema::{Features, List, Place, Scope, bits};
use gdc_ir::{Arith, Comparison, Field, Kernel, Op, Plane, Program, TurnField, Verb};
use gdc_runtime::state::{self, Slot, State, Turn, mix};
use smallvec::{SmallVec, smallvec};

use super::Position;
use crate::symmetry::holds_sites;
use crate::{Game, Symmetry};

/// Hashes the positions of one game. It finds more transpositions than [`Position::exact_key`], with less work.
#[derive(Clone, Debug)]
pub struct Keys {
    /// An odd number for each place, and for each register.
    place_salts: Vec<u64>,
    register_salts: Vec<u64>,
    /// Those whose images share a key. The first is the identity.
    symmetries: Vec<Symmetry>,
    /// The ambient locals that a move can leave changed.
    leaked: Vec<usize>,
    sees_only_occupancy: bool,
    reads_turn_so_far: bool,
}

impl Keys {
    /// Reads the rules.
    pub fn new(game: &Game) -> Self {
        let (schema, program) = (game.schema(), game.opening().rules.program());
        let mut leaked: Vec<usize> = program
            .nodes
            .iter()
            .filter_map(|node| match node.op {
                Op::SetLocal(local) if local.is_ambient() => Some(local.index as usize),
                _ => None,
            })
            .collect();
        leaked.sort_unstable();
        leaked.dedup();
        let salts =
            |count: usize, kind| (0..count as u64).map(|each| mix(each, kind) | 1).collect();
        Self {
            place_salts: salts(schema.layout.places(), 1),
            register_salts: salts(schema.registers.len(), 2),
            symmetries: vec![Symmetry::identity()],
            leaked,
            sees_only_occupancy: sees_only_occupancy(program),
            reads_turn_so_far: reads_turn_so_far(program),
        }
    }

    /// Gives a position the same [exact](Self::exact) key as its images under some of the game's
    /// [symmetries](Game::symmetries). They have its value, but list their moves in other orders.
    #[must_use]
    pub fn up_to(mut self, symmetries: Vec<Symmetry>) -> Self {
        self.symmetries.extend(symmetries);
        self
    }

    /// Positions with the same key have the same future, but for the limit on length.
    pub fn exact(&self, position: &Position) -> u64 {
        if position.series.is_some() {
            return position.exact_key();
        } else if let [identity] = &self.symmetries[..] {
            return self.of_image(position, self.pieces(position.state()), identity);
        }
        let mut sums: SmallVec<[u64; 12]> = smallvec![0; self.symmetries.len()];
        self.for_each_stack(position.state(), |place, stack| {
            for (sum, symmetry) in sums.iter_mut().zip(&self.symmetries) {
                let salt = self.place_salts[symmetry.image(place as i32) as usize];
                *sum = sum.wrapping_add(stack.wrapping_mul(salt));
            }
        });
        // The image with the least sum stands for them all.
        let least = sums.iter().copied().fold(u64::MAX, u64::min);
        let images = sums.iter().zip(&self.symmetries);
        images
            .filter(|&(&sum, _)| sum == least)
            .map(|(_, symmetry)| self.of_image(position, least, symmetry))
            .fold(u64::MAX, u64::min)
    }

    /// The key of a position's image, given that of the image's pieces.
    fn of_image(&self, position: &Position, pieces: u64, symmetry: &Symmetry) -> u64 {
        let image = |site| symmetry.image(site);
        let (state, memory) = (position.state(), position.executable().memory);
        let (turn, run) = (&state.turn, state.turn.run);
        let mut key = mix(pieces, self.course(position));
        let mut add = |first: i32, second: i32| key = mix(key, pair(first, second));
        if memory.last_move {
            let last = turn.last;
            add(image(last.from), image(last.to));
            add(last.level_from.into(), last.level_to.into());
            add(
                last.on[0] as i32 * 4 + last.on[1] as i32,
                image(run.from.into()),
            );
            turn.touched.iter().for_each(|&end| add(end.into(), 0));
        }
        if memory.clock {
            add(turn.plies, turn.number);
            add(turn.counter, 0);
        }
        if self.reads_turn_so_far {
            add(turn.moves_this_turn, image(turn.origin_of_turn()));
        }
        if !self.leaked.is_empty() {
            let ambient = position.machine.ambient();
            self.leaked.iter().for_each(|&local| add(ambient[local], 0));
        }
        for list in (0..List::REMEMBERED.0).map(List).chain(state.memories()) {
            for &item in state.list(list) {
                add(
                    list.0.into(),
                    if holds_sites(list) { image(item) } else { item },
                );
            }
        }
        if position.schema().has(Features::HISTORY) {
            add(turn.consecutive_passes, 0);
            // Only a rule about cycles can tell in which order the earlier positions came.
            let is_ordered = position.schema().has(Features::CYCLES);
            let join = |all: u64, &hash: &u64| match is_ordered {
                true => mix(all, hash),
                false => all.wrapping_add(mix(hash, 0)),
            };
            for scope in [Scope::Game, Scope::Turn] {
                key = mix(key, state.history(scope).hashes().iter().fold(0, join));
            }
        }
        key
    }

    /// Like [`Self::exact`], and it also tells how near the limit on length is. No line of play meets it twice.
    pub fn clocked(&self, position: &Position) -> u64 {
        let turn = &position.state().turn;
        let key = mix(self.exact(position), pair(turn.plies, turn.number));
        mix(key, position.plies() as u64)
    }

    /// A key of the position as it looks, with little of how it came about. Positions that share it are likely, but not
    /// sure, to have the same value. It is not for matches.
    pub fn loose(&self, position: &Position) -> u64 {
        let (state, last) = (position.state(), position.state().turn.last);
        let key = mix(self.pieces(state), self.course(position));
        match position.executable().memory.last_move {
            true => mix(key, pair(last.from, last.to)),
            false => key,
        }
    }

    /// A sum over the places, so that its terms are worked out side by side.
    fn pieces(&self, state: &State) -> u64 {
        let mut sum = 0u64;
        self.for_each_stack(state, |place, stack| {
            sum = sum.wrapping_add(stack.wrapping_mul(self.place_salts[place]));
        });
        sum
    }

    /// Tells `visit` each place that is not bare, and a key of what the rules can see there.
    #[inline]
    fn for_each_stack(&self, state: &State, mut visit: impl FnMut(usize, u64)) {
        if self.sees_only_occupancy {
            for (index, &word) in state.plane(state::Plane::OCCUPIED).iter().enumerate() {
                bits(word).for_each(|bit| visit(64 * index + bit as usize, 1));
            }
            return;
        }
        for place in 0..self.place_salts.len() {
            // An empty site can have a state too.
            let top = state.top(place as Place);
            if top != Slot::EMPTY {
                let mut stack = piece_key(top);
                for &under in state.under(place as Place) {
                    stack = mix(stack, piece_key(under));
                }
                visit(place, stack);
            }
        }
    }

    /// Of the facts that name no site: whose turn it is, who has passed, the scores and so on.
    fn course(&self, position: &Position) -> u64 {
        let (state, players) = (position.state(), position.schema().players);
        // Every field is named, so that a new one cannot be forgotten.
        let Turn {
            mover,
            next,
            prev,
            active,
            winners,
            losers,
            stalemated,
            triggered,
            plies,
            decided,
            last,
            run,
            dice_equal,
            over,
            end_cause,
            void_result,
            number: _,
            moves_this_turn: _,
            consecutive_passes: _,
            counter: _,
            touched: _,
            chose_next: _,
            hash: _,
        } = state.turn;
        let flags = u8::from(dice_equal)
            | u8::from(over) << 1
            | u8::from(void_result.is_some()) << 2
            | u8::from(run.began_with_pass) << 3
            | u8::from(last.is_pass) << 4
            | run.length.min(3) << 5;
        let small = u64::from_le_bytes([
            flags,
            end_cause as u8,
            run.mover,
            run.after as u8,
            run.passes_before.min(players as u8),
            // The swap rule and a few ludemes ask whether the game has only just begun.
            plies.min(players + 1) as u8,
            state.list(List::PENDING).len() as u8,
            state.list(List::DOOMED).len() as u8,
        ]);
        let mut registers = 0u64;
        for (&number, &salt) in state.registers().iter().zip(&self.register_salts) {
            registers = registers.wrapping_add(salt.wrapping_mul(number as u64));
        }
        let order = mix(pair(mover, next), pair(prev, decided));
        let standings = mix(
            pair(active.0 as i32, winners.0 as i32),
            pair(losers.0 as i32, stalemated.0 as i32),
        );
        mix(
            mix(order, standings),
            mix(mix(small, triggered.0.into()), registers),
        )
    }
}

#[inline(always)]
fn pair(first: i32, second: i32) -> u64 {
    u64::from(first as u32) << 32 | u64::from(second as u32)
}

#[inline(always)]
fn piece_key(piece: Slot) -> u64 {
    let kind = i32::from(piece.what) << 16 | i32::from(piece.who) << 8 | i32::from(piece.rotation);
    mix(pair(kind, piece.count), pair(piece.state, piece.value))
}

/// Whether the rules can tell only which sites are taken, and not by what, as in Dots and Boxes.
fn sees_only_occupancy(program: &Program) -> bool {
    // With any other feature, an action or the engine may look at a piece.
    let harmless = Features::CELLS
        | Features::VERTICES
        | Features::EDGES
        | Features::SCORES
        | Features::CHANCE
        | Features::LARGE_PIECES
        | Features::PASSING_ALLOWED
        | Features::SWAP_RULE
        | Features::CLOCKED
        | Features::COUNTS_PLIES;
    // A large piece has its kind on only one of its sites, and takes the others with it when it goes.
    let is_small = !program.schema.has(Features::LARGE_PIECES);
    let op = |id| &program.node(id).op;
    let is_blind = |node: &gdc_ir::Node| {
        let tests_for_a_piece = is_small
            && matches!(
                node.op,
                Op::Compare(Comparison::Equal | Comparison::NotEqual)
            )
            && *op(node.args[1]) == Op::Int(0);
        let reads_kind = |&arg| matches!(op(arg), Op::Cell(Field::What, _));
        (tests_for_a_piece || !node.args.iter().any(reads_kind))
            && match node.op {
                Op::Cell(field, _) => matches!(field, Field::What | Field::Count | Field::Height),
                Op::Plane(plane, _) => plane == Plane::Occupied,
                Op::CellAt(..) | Op::Kernel(Kernel::LineOfLevels(_) | Kernel::Substitute(_)) => {
                    false
                }
                Op::Act(verb, _) => match verb {
                    Verb::Remove => is_small,
                    Verb::Add | Verb::Select | Verb::SetNext | Verb::SetCounter => true,
                    Verb::Set(_) | Verb::SetTally(_) | Verb::AddScore | Verb::SwapSeats => true,
                    _ => false,
                },
                _ => true,
            }
    };
    let gives_kind = |(_, body)| matches!(op(body), Op::Cell(Field::What, _));
    harmless.contains(program.schema.features)
        && program.nodes.iter().all(is_blind)
        && !program.roots().any(gives_kind)
}

/// Whether a rule asks where the turn began, or reads how many moves it has had other than to count them.
fn reads_turn_so_far(program: &Program) -> bool {
    let mut carries_count = vec![false; program.nodes.len()];
    for (index, node) in program.nodes.iter().enumerate() {
        let is_given_count = node.args.iter().any(|arg| carries_count[arg.0 as usize]);
        carries_count[index] = match node.op {
            Op::Turn(TurnField::OriginOfTurn) => return true,
            Op::Turn(TurnField::MovesThisTurn) => true,
            Op::Arith(Arith::Add) => is_given_count,
            Op::StoreTurn(TurnField::MovesThisTurn) => false,
            _ if is_given_count => return true,
            _ => false,
        };
    }
    program.schema.has(Features::HISTORY)
        || program
            .roots()
            .any(|(_, body)| carries_count[body.0 as usize])
}

impl Position {
    /// How many more plies can be played, whatever they are, without the limit on length stopping the game.
    pub fn plies_before_limit(&self) -> usize {
        let (turn, limit) = (&self.state().turn, self.game.0.limit);
        let turns = limit.turns_each * self.schema().players - turn.number;
        turns.min(limit.moves - turn.plies - 1).max(0) as usize
    }
}
