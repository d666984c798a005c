//! One piece or die as a small picture that stands alone.

use gdc_engine::board::{Point, point};
use gdc_engine::schema::Place;
use gdc_engine::state::Slot;

use super::plan::{Form, PITCH, Spot};
use super::props::die;
use super::scene::Token;
use super::svg::{Svg, around};
use super::{Artist, Scene};

fn framed(title: &str, body: &Svg) -> String {
    let page = around(Point::default(), point(PITCH, PITCH) * 0.5);
    Svg::document(page, title, body, "")
}

impl Artist {
    /// One piece of a kind, in its owner's colour, as a square SVG with no background. `what` indexes the schema's
    /// pieces, and any other number gives a piece whose kind is hidden.
    pub fn piece_svg(&self, what: usize) -> String {
        let piece = self.setting.pieces.get(what);
        self.slot_svg(Slot {
            what: piece.map_or(0, |_| what as u16),
            who: piece.map_or(0, |piece| piece.owner as u8),
            count: 1,
            ..Slot::EMPTY
        })
    }

    /// Like [`Artist::piece_svg`], with a state, a value, a rotation or a count. A die shows the face that its state picks.
    pub fn slot_svg(&self, mut slot: Slot) -> String {
        if usize::from(slot.what) >= self.setting.pieces.len() {
            slot.what = 0;
        }
        let spot = Spot {
            place: Place::MAX,
            centre: Point::default(),
            radius: 0.47 * PITCH,
            form: Form::Tray,
        };
        let heap = vec![Token {
            slot,
            spent: false,
            face_down: false,
        }];
        let (title, mut scene, mut body) = (self.describe(&heap), Scene::default(), Svg::default());
        scene.heaps.insert(spot.place, heap);
        self.draw_heap(&mut body, &spot, &scene);
        framed(&title, &body)
    }

    /// A die that shows this number, as a square SVG with no background.
    pub fn die_svg(&self, number: i32) -> String {
        let mut body = Svg::default();
        die(&mut body, Point::default(), 0.6 * PITCH, Some(number));
        framed(&number.to_string(), &body)
    }
}
