//! Reading what is on the sites.

use gdc_ir::schema::{Features, Layer, Members, Setting, SiteSet};
use gdc_ir::{Field, Plane};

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

/// Adds the sites of a plane to a list, in ascending order.
pub fn plane(
    schema: &Setting,
    state: &State,
    layer: Layer,
    which: Plane,
    number: i32,
    found: &mut Vec<i32>,
) {
    let on_board = |plane| {
        Members::of(state.plane(plane).get(layer.words()).unwrap_or(&[]))
            .filter(|&site| layer.on_board(site))
    };
    match which {
        Plane::Occupied => found.extend(on_board(state::Plane::OCCUPIED)),
        Plane::Owner if (0..=schema.everybody()).contains(&number) => {
            found.extend(on_board(state::Plane::owner(number)))
        }
        Plane::Piece if schema.piece(number).is_some() => {
            found.extend(on_board(state::Plane::piece(number)))
        }
        Plane::Holding if schema.piece(number).is_some() => {
            let is_stacking = schema.has(Features::STACKING);
            let candidates = on_board(if is_stacking {
                state::Plane::OCCUPIED
            } else {
                state::Plane::piece(number)
            });
            let holds = |&site: &i32| {
                state
                    .stack(layer.place(site))
                    .any(|piece| i32::from(piece.what) == number)
            };
            found.extend(
                candidates
                    .chain(schema.layout.hand_sites())
                    .filter(holds)
                    .collect::<SiteSet>()
                    .iter(),
            );
        }
        Plane::State if let Some(plane) = state::Plane::state(number, schema.dimensions()) => {
            found.extend(on_board(plane))
        }
        _ => {}
    }
}
