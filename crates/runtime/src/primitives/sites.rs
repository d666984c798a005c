//! Reading what is on the sites.

use gdc_ir::schema::{Features, Layer, Setting};
use gdc_ir::{Field, Plane};

use crate::Value;
use crate::state::{self, Slot, State};

#[inline]
pub fn read(piece: Slot, field: Field, height: i32) -> i32 {
    match field {
        Field::What => piece.what.into(),
        Field::Who => piece.who.into(),
        Field::Count => piece.count,
        Field::Height => height,
        Field::State => piece.state,
        Field::Rotation => piece.rotation.into(),
        Field::Value => piece.value,
    }
}

#[inline]
pub fn plane(schema: &Setting, state: &State, layer: Layer, which: Plane, number: i32) -> Value {
    let on_board = |plane| state.board_sites(plane, layer);
    match which {
        Plane::Occupied => Value::list(on_board(state::Plane::OCCUPIED).iter()),
        Plane::Owner if (0..=schema.everybody()).contains(&number) => {
            Value::list(on_board(state::Plane::owner(number)).iter())
        }
        Plane::Piece if schema.piece(number).is_some() => Value::list(on_board(state::Plane::piece(number)).iter()),
        Plane::Holding if schema.piece(number).is_some() => {
            let is_stacking = schema.has(Features::STACKING);
            let candidates = on_board(if is_stacking { state::Plane::OCCUPIED } else { state::Plane::piece(number) });
            let holds = |&site: &i32| state.stack(layer.place(site)).any(|piece| i32::from(piece.what) == number);
            Value::set(candidates.iter().chain(schema.layout.hand_sites()).filter(holds))
        }
        Plane::State if let Some(plane) = state::Plane::state(number, schema.dimensions()) => {
            Value::list(on_board(plane).iter())
        }
        _ => Value::list([]),
    }
}
