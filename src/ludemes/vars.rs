//! The language's variables, as ambient locals, and the facts of the turn that rules read most.

use gdc_ir::schema::{List as Stored, Register, Tally};
use gdc_ir::terms::{Bool, Effect, Int, List, Numbers, Set, Typed, Var};
use gdc_ir::{Op, Standing, TurnField, node};

// A number that an enclosing ludeme sets for those inside it; -1 while none does.
pub(super) const FROM: Var<Int> = Var::ambient(0, "from");
pub(super) const TO: Var<Int> = Var::ambient(1, "to");
pub(super) const BETWEEN: Var<Int> = Var::ambient(2, "between");
pub(super) const LEVEL: Var<Int> = Var::ambient(3, "level");
pub(super) const SITE: Var<Int> = Var::ambient(4, "site");
pub(super) const PLAYER: Var<Int> = Var::ambient(5, "player");
pub(super) const VALUE: Var<Int> = Var::ambient(6, "value");
pub(super) const PIPS: Var<Int> = Var::ambient(7, "pips");
pub(super) const TRACK: Var<Int> = Var::ambient(8, "track");
pub(super) const EDGE: Var<Int> = Var::ambient(9, "edge");
pub(super) const HINT: Var<Int> = Var::ambient(10, "hint");
/// What `(sites)` stands for.
pub(super) const GROUP: Var<Set> = Var::ambient(11, "sites");
/// What `(team)` stands for.
pub(super) const TEAM: Var<Set> = Var::ambient(12, "team");

// Questions that are being answered, and have a set answer when they are asked again from inside.
pub(super) const ASKING_THREAT: Var<Bool> = Var::ambient(13, "asking-threat");
pub(super) const ASKING_STALEMATE: Var<Bool> = Var::ambient(14, "asking-stalemate");

/// How many losses the end rules that are being run have given.
pub(super) const LOSSES: Var<Int> = Var::ambient(15, "losses");
/// Who has won a match by the end rules that are being run.
pub(super) const WINNERS: Var<Set> = Var::ambient(16, "winners");
/// A turn is being measured by the values of the pieces that it takes.
pub(super) const BY_VALUE: Var<Bool> = Var::ambient(17, "by-value");

pub(super) fn turn(field: TurnField) -> Int {
    node!(Op::Turn(field))
}

/// One of the fields that are 1 or 0.
pub(super) fn turn_is(field: TurnField) -> Bool {
    turn(field).is(1)
}

pub(super) fn store_turn(field: TurnField, number: impl Into<Int>) -> Effect {
    node!(Op::StoreTurn(field), number.into())
}

pub(super) fn mover() -> Int {
    turn(TurnField::Mover)
}

pub(super) fn last_from() -> Int {
    turn(TurnField::LastFrom)
}

pub(super) fn last_to() -> Int {
    turn(TurnField::LastTo)
}

pub(super) fn standing(standing: Standing) -> Set {
    node!(Op::Players(standing))
}

/// -1 for a number that is not a player's, nobody's or everybody's.
pub(super) fn tally(tally: Tally, player: impl Into<Int>) -> Int {
    node!(Op::Tally(tally), player.into())
}

pub(super) fn register(register: Register) -> Int {
    register_after(register, 0)
}

/// The offset must be that of a register which the game has.
pub(super) fn register_after(first: Register, offset: impl Into<Int>) -> Int {
    node!(Op::Register(first), offset.into())
}

pub(super) fn stored(list: Stored) -> List {
    node!(Op::Stored(list))
}

pub(super) fn store_list(list: Stored, numbers: List) -> Effect {
    node!(Op::StoreList(list), numbers)
}

/// A number below `count`, drawn evenly.
pub(super) fn draw(count: Int) -> Int {
    node!(Op::Draw, count)
}

/// Draws one number of a list that is not empty, takes it out, and gives it to `body`.
pub(super) fn draw_from<T: Typed>(left: Var<List>, body: impl FnOnce(&Int) -> T) -> T {
    use gdc_ir::terms::Sequence;
    draw(left.get().len()).bind(|index| {
        let without = List::join([left.get().slice(0, index), left.get().skip(index + 1)]);
        left.get()
            .nth(index, -1)
            .bind(|drawn| left.set(without).before(body(drawn)))
    })
}
