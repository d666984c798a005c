//! What each op takes and gives.

use smallvec::SmallVec;

use crate::Type::{Actions, Bool, Effect, Int, List, Listing, Move, Moves, Set};
use crate::{Geometry, Local, Op, Type, Verb};

pub(crate) struct Signature {
    pub(crate) args: SmallVec<[Type; 8]>,
    pub(crate) result: Type,
}

impl Signature {
    pub(crate) fn of(args: &[Type], result: Type) -> Self {
        Self {
            args: args.into(),
            result,
        }
    }
}

impl Op {
    /// The local that it binds while it evaluates its last argument.
    pub fn binds(&self) -> Option<Local> {
        match *self {
            Self::Exists(local)
            | Self::Filter(local)
            | Self::TakeWhile(local)
            | Self::Map(local)
            | Self::Image(local)
            | Self::Flood(local)
            | Self::ForEach(local)
            | Self::FirstGiving(local)
            | Self::Let(local)
            | Self::Keep(local)
            | Self::Pick(local)
            | Self::Best(local) => Some(local),
            _ => None,
        }
    }

    /// The local that it binds, reads or sets.
    pub fn local_mut(&mut self) -> Option<&mut Local> {
        match self {
            Self::Exists(local)
            | Self::Filter(local)
            | Self::TakeWhile(local)
            | Self::Map(local)
            | Self::Image(local)
            | Self::Flood(local)
            | Self::ForEach(local)
            | Self::FirstGiving(local)
            | Self::Let(local)
            | Self::Keep(local)
            | Self::Pick(local)
            | Self::Best(local)
            | Self::Local(local)
            | Self::SetLocal(local) => Some(local),
            _ => None,
        }
    }

    /// Where an op works on several types, this is the signature nearest to a node's own: its type, and those `given`.
    pub(crate) fn signature(&self, own: Type, given: &[Type]) -> Signature {
        let of = Signature::of;
        let each = |ty: Type| vec![ty; given.len()];
        let among = |ty: Type, allowed: &[Type]| {
            if allowed.contains(&ty) {
                ty
            } else {
                allowed[0]
            }
        };
        let arg = |index: usize, allowed: &[Type]| {
            among(given.get(index).copied().unwrap_or(allowed[0]), allowed)
        };
        let numbers = arg(0, &[List, Set]);
        let own_numbers = among(own, &[List, Set]);
        let body = among(own, &[Moves, Effect]);
        let sequence = arg(0, &[List, Set, Listing]);
        let over = |local: &Local| if local.ty == Move { Listing } else { numbers };
        match self {
            Self::Int(_) | Self::Real(_) | Self::Direction(_) => of(&[], Int),
            Self::Arith(_) | Self::RealArith(_) => of(&[Int, Int], Int),
            Self::Lookup(_) | Self::Clamp(_) => of(&[Int], Int),
            Self::Draw | Self::Uniform => of(&[Int], Int),
            Self::DrawWeighted => of(&[List], Int),
            Self::Roll => of(&[Int, Int], Int),

            Self::Bool(_) => of(&[], Bool),
            Self::Compare(_) => of(&[Int, Int], Bool),
            Self::Not | Self::Attempt => of(&[Bool], Bool),
            Self::All | Self::Any => of(&each(Bool), Bool),

            Self::Turn(_) => of(&[], Int),
            Self::Players(_) => of(&[], Set),
            Self::Register(_) | Self::Tally(_) => of(&[Int], Int),
            Self::Stored(_) => of(&[], List),
            Self::Cell(..) => of(&[Int], Int),
            Self::CellAt(..) => of(&[Int, Int], Int),
            Self::Hidden(..) => of(&[Int, Int, Int], Bool),
            Self::Plane(..) => of(&[Int], Set),
            Self::Board(geometry, _) => geometry.signature(),

            Self::Numbers(_) => of(&[], own_numbers),
            Self::Row(_) => of(&[Int], own_numbers),
            Self::ListOf => of(&each(Int), List),
            Self::Range => of(&[Int, Int], List),
            Self::Convert => of(&[numbers], own_numbers),
            Self::Join => of(&each(own_numbers), own_numbers),
            Self::Intersect | Self::Subtract => of(&[numbers, arg(1, &[List, Set])], numbers),
            Self::Slice => of(&[List, Int, Int], List),
            Self::Reverse | Self::Distinct | Self::Sort => of(&[List], List),
            Self::Len => of(&[sequence], Int),
            Self::Nth if sequence == Listing => of(&[Listing, Int, Move], Move),
            Self::Nth => of(&[numbers, Int, Int], Int),
            Self::IndexOf | Self::Reduce(_) => of(&[numbers, Int], Int),
            Self::Member => of(&[numbers, Int], Bool),

            Self::Exists(local) => of(&[over(local), Bool], Bool),
            Self::Filter(local) => of(&[over(local), Bool], over(local)),
            Self::TakeWhile(_) => of(&[List, Bool], List),
            Self::Map(local) => of(&[over(local), Int], List),
            Self::Image(local) => of(&[over(local), own_numbers], own_numbers),
            Self::Flood(_) => of(&[numbers, arg(1, &[List, Set])], own_numbers),
            Self::ForEach(local) => of(&[over(local), body], body),
            Self::FirstGiving(local) => of(&[over(local), Moves], Moves),

            Self::Local(local) => of(&[], local.ty),
            Self::Let(local) => of(&[local.ty, own], own),
            Self::If => of(&[Bool, own, own], own),
            Self::Switch => of(
                &[&[Int][..], &vec![own; given.len().max(2) - 1]].concat(),
                own,
            ),
            Self::Call(_) => of(&[], own),
            Self::Do => of(&[Effect, own], own),
            Self::Suppose => of(&[own], own),
            Self::Fail(message) => of(&vec![Int; message.matches("{}").count()], own),
            Self::Kernel(kernel) => kernel.signature(),

            Self::Emit(_) => of(&[Int, Int, Int, Int, Effect], Moves),
            Self::Offer => of(&[Move], Moves),
            Self::Reissue => of(&[Move, Bool, Effect], Moves),
            Self::Seq => of(&each(body), body),
            Self::FirstNonEmpty => of(&each(Moves), Moves),
            Self::While => of(&[Bool, body], body),
            Self::Then(_) => of(&[Moves], Moves),
            Self::Before | Self::After => of(&[Effect, Moves], Moves),
            Self::Credit => of(&[Int, Moves], Moves),
            Self::Keep(_) | Self::Pick(_) => of(&[Moves, Bool], Moves),
            Self::Best(_) => of(&[Moves, Int], Moves),

            Self::Listed => of(&[Moves], Listing),
            Self::AnyMove => of(&[Moves], Bool),
            Self::Reaches => of(&[Int, Moves], Bool),
            Self::Asked(_) => of(&[], Bool),
            Self::MoveFact(_) => of(&[Move], Int),
            Self::ActionsOf(_) => of(&[Move], Actions),
            Self::Recorded | Self::Traced => of(&[Effect], Actions),
            Self::ActionFacts(_) => of(&[Actions], List),

            Self::Act(verb, _) => of(&vec![Int; verb.arity()], Effect),
            Self::Replay => of(&[Actions], Effect),
            Self::Follow(_) => of(&[], Effect),
            Self::Apply => of(&[Moves], Effect),

            Self::Perform => of(&[Effect], Effect),
            Self::SetLocal(local) => of(&[local.ty], Effect),
            Self::StoreTurn(_) => of(&[Int], Effect),
            Self::StorePlayer(_) => of(&[Int, Bool], Effect),
            Self::StoreRegister(_) | Self::StoreTally(_) => of(&[Int, Int], Effect),
            Self::StoreList(_) => of(&[List], Effect),
        }
    }
}

impl Geometry {
    fn signature(&self) -> Signature {
        let of = Signature::of;
        match self {
            Self::RayCount | Self::AxisCount => of(&[Int, Int], Int),
            Self::Incident(_) | Self::Distances(_) | Self::Crossing => of(&[Int], List),
            Self::Steps | Self::Specific | Self::WaysBetween | Self::Walk(_) | Self::Bearing => {
                of(&[Int, Int], List)
            }
            Self::WalkEnds(_) => of(&[Int, Bool], List),
            Self::Ray
            | Self::Axis { .. }
            | Self::Relative { .. }
            | Self::HeadingBetween { .. }
            | Self::Footprint => of(&[Int, Int, Int], List),
        }
    }
}

impl Verb {
    fn arity(self) -> usize {
        match self {
            Self::StorePosition | Self::Technique(_) => 0,
            Self::Doom
            | Self::UseDie
            | Self::FinishRoll
            | Self::SetNext
            | Self::SetCounter
            | Self::SetPending => 1,
            Self::Trigger | Self::Remember(_) | Self::Forget(_) | Self::Vote | Self::Cross => 1,
            Self::Copy
            | Self::Remove
            | Self::Promote
            | Self::SetDie
            | Self::Set(_)
            | Self::SetTally(_) => 2,
            Self::Drop | Self::AddScore | Self::SwapSeats => 2,
            Self::MoveStack | Self::MoveMany | Self::SetCount => 3,
            Self::Insert | Self::Select | Self::Hide(_) => 4,
            Self::Mark => 5,
            Self::Add | Self::Sow => 6,
            Self::Move => 7,
        }
    }
}
