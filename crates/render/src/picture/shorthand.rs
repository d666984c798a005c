//! What is on each site, in a few characters.

use std::collections::BTreeMap;

use gdc_engine::board::SiteType;
use gdc_engine::schema::Place;
use gdc_engine::state::Slot;
use gdc_source::printable;

use super::looks::is_figure;
use super::pieces::face_text;
use super::scene::Token;
use super::{Artist, Scene};

impl Artist {
    /// For each place that has something to show, its pieces from the bottom up, with each run of like ones as one.
    pub(super) fn shorthand(&self, scene: &Scene) -> BTreeMap<Place, Vec<String>> {
        let mut texts: BTreeMap<_, _> = scene
            .marked
            .iter()
            .map(|(&place, &slot)| (place, vec![self.marks(slot)]))
            .collect();
        for (&place, heap) in &scene.heaps {
            for &large in heap.iter().filter(|token| !token.face_down) {
                texts.extend(
                    self.covered(place, large.slot)
                        .map(|cell| (cell, vec![self.short_name(large.slot)])),
                );
            }
        }
        for (&place, heap) in &scene.heaps {
            texts.insert(
                place,
                heap.chunk_by(|a, b| a == b)
                    .map(|run| self.short_run(run))
                    .collect(),
            );
        }
        texts
    }

    /// The cells under a large piece that is on the board.
    fn covered(&self, place: Place, slot: Slot) -> impl Iterator<Item = Place> {
        let (piece, layer) = (
            &self.setting.pieces[usize::from(slot.what)],
            self.setting.layout.layer(SiteType::Cell),
        );
        let (on, site) = self.setting.layout.site_at(place);
        let is_spread = !piece.walks.is_empty() && on == SiteType::Cell;
        let cells = is_spread.then(|| piece.footprint(self.setting.sites(layer), site, slot.state));
        cells
            .into_iter()
            .flatten()
            .map(move |cell| layer.place(cell))
    }

    fn short_run(&self, run: &[Token]) -> String {
        let Token {
            slot,
            spent,
            face_down,
        } = run[0];
        let piece = &self.setting.pieces[usize::from(slot.what)];
        if !piece.faces.is_empty() {
            let number = piece.faces.get(slot.state as usize).filter(|_| !face_down);
            let number = number.map_or("?".to_owned(), i32::to_string);
            return if spent { format!("({number})") } else { number };
        }
        let count = i64::from(slot.count) * run.len() as i64;
        let (name, marks) = (self.short_name(slot), self.marks(slot));
        let is_seed = name == "#" && (count > 1 || self.setting.board.mancala.is_some());
        match count {
            0 if is_seed || name == "?" && self.setting.board.mancala.is_some() => {
                format!("?{marks}")
            }
            0 => format!("{name}{marks}*?"),
            _ if is_seed => format!("{count}{marks}"),
            1 => name + &marks,
            _ => format!("{name}{marks}*{count}"),
        }
    }

    /// A piece's letters and owner, as far as they are needed to tell it from the others.
    fn short_name(&self, slot: Slot) -> String {
        let piece = &self.setting.pieces[usize::from(slot.what)];
        let letters = printable(&self.looks.kinds[usize::from(slot.what)].letters);
        match (self.side(slot), letters.is_empty()) {
            _ if !is_figure(piece) => face_text(piece).unwrap_or_default(),
            (0, true) => "#".to_owned(),
            (0, false) => letters,
            (side, true) if self.setting.players <= 2 => ["X", "O"][side as usize - 1].to_owned(),
            (side, true) => format!("P{side}"),
            (side, false) => format!("{letters}{side}"),
        }
    }

    /// The state, value and rotation, each after its initial, where they are not 0.
    fn marks(&self, slot: Slot) -> String {
        let numbers = [
            ('s', self.own_state(slot)),
            ('v', slot.value),
            ('r', slot.rotation.into()),
        ];
        numbers
            .iter()
            .filter(|(_, number)| *number > 0)
            .map(|(initial, number)| format!("{initial}{number}"))
            .collect()
    }
}
