//! Finding pieces, sites and containers by what the author calls them.

use gdc_ir::schema::Layer;
use gdc_source::{Code, Diagnostic, nearest};

use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, Spanned};

impl Lowerer {
    /// The number of the piece with exactly this name.
    pub(crate) fn piece_named(&mut self, name: &Spanned<String>) -> Lowered<u16> {
        if let Some(what) = self.setting().piece_named(name) {
            return Ok(what as u16);
        }
        let known: Vec<String> = self
            .setting()
            .each_piece()
            .map(|(_, piece)| piece.name.clone())
            .collect();
        Err(self.unknown_name(name.span, Code::UnknownPiece, "piece", name, known))
    }

    /// Like [`Self::piece_named`], where Ludii carries on with -1.
    pub(crate) fn piece_or_warning(&mut self, name: &Spanned<String>) -> i32 {
        self.setting().piece_named(name).unwrap_or_else(|| {
            let near = nearest(
                name,
                self.setting().each_piece().map(|(_, piece)| &piece.name),
            );
            let warning = Diagnostic::warning(
                Code::UnknownPiece,
                name.span,
                format!("no piece is called \"{}\"", name.value),
            );
            let is_family = self.setting().each_piece().any(|(_, piece)| {
                piece.family == name.value && (1..=self.setting().players).contains(&piece.owner)
            });
            self.report(match is_family {
                true => warning.hint(format!(
                    "each player has one: for the mover's, write `(id \"{}\" Mover)`",
                    name.value
                )),
                false => warning.did_you_mean(near.map(|near| format!("\"{near}\""))),
            });
            -1
        })
    }

    /// The site with this label. Without one, `needed` says whether that is an error or only a warning and -1.
    pub(crate) fn site_labelled(
        &mut self,
        layer: Layer,
        label: &Spanned<String>,
        needed: bool,
    ) -> Lowered<i32> {
        let sites = self.sites(layer);
        if let Some(site) = sites.find(label) {
            return Ok(site as i32);
        }
        let near = nearest(
            label,
            (0..sites.count() as u32).map(|site| sites.label(site)),
        )
        .map(|near| format!("\"{near}\""));
        let report = if needed {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        let reported = self.report(
            report(
                Code::UnknownSite,
                label.span,
                format!("the board has no site \"{}\"", label.value),
            )
            .did_you_mean(near),
        );
        if needed { Err(reported) } else { Ok(-1) }
    }

    /// The number of the container with this name.
    pub(crate) fn container_named(&mut self, name: &str) -> Lowered<i32> {
        let known: Vec<String> = self
            .setting()
            .containers
            .iter()
            .map(|container| container.name.clone())
            .collect();
        match known.iter().position(|known| known == name) {
            Some(index) => Ok(index as i32),
            None => {
                Err(self.unknown_name(self.span(), Code::UnknownName, "container", name, known))
            }
        }
    }
}
