//! What each piece wears: the figure, colours and marks that its name and the game's graphics call for.

use std::collections::BTreeSet;

use gdc_engine::graphics::{Graphics, Image, PieceLook, Pieces};
use gdc_engine::schema::{Features, Piece, Setting};
use gdc_engine::state::Slot;

use super::Artist;
use super::art::{self, Family, Figure};
use super::looks::{is_figure, kind_name};
use super::paint::Paint;

/// What a name is drawn as.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Motif {
    Figure(&'static Figure),
    /// So many of one figure, as `Salta3Moon` asks.
    Several(usize, &'static Figure),
    Text(String),
    /// The words of a name, on a shogi wedge.
    Wedge(Vec<String>),
    /// A plain tile with this many sides.
    Tile(u8),
    /// The name calls for nothing.
    Plain,
}

impl Motif {
    pub(super) fn named(name: &str) -> Self {
        let several = || {
            let (at, digit) = name.char_indices().find(|(_, c)| ('1'..='6').contains(c))?;
            let figure = art::exactly(&name[at + 1..].to_lowercase()).filter(|_| at > 0)?;
            Some(Self::Several(digit.to_digit(10)? as usize, figure))
        };
        let letter = || (name.chars().count() == 1).then(|| Self::Text(name.to_uppercase()));
        (several().or_else(|| art::find(name).map(Self::Figure)))
            .or_else(letter)
            .unwrap_or(Self::Plain)
    }

    pub(super) fn family(&self) -> Option<Family> {
        match self {
            Self::Figure(figure) => Some(figure.family),
            Self::Wedge(_) => Some(Family::Shogi),
            _ => None,
        }
    }

    /// Whether it is a flat, round piece, which can be seen from the side in a pile.
    pub(super) fn is_coin(&self) -> bool {
        matches!(self, Self::Plain) || self.family() == Some(Family::Disc)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Costume<'a> {
    pub(super) motif: Motif,
    pub(super) fill: Paint,
    pub(super) edge: Option<Paint>,
    pub(super) scale: [f64; 2],
    pub(super) degrees: f64,
    pub(super) under: Vec<&'a Image>,
    pub(super) over: Vec<&'a Image>,
    /// The numbers that the graphics ask for, and whether each goes in the middle.
    pub(super) numbers: Vec<(i32, bool)>,
}

/// What holds for all the pieces of a game.
#[derive(Clone, Debug, Default)]
pub(super) struct Wardrobe {
    /// Figures stand free, as chessmen do, and are not printed on discs.
    pub(super) has_chessmen: bool,
    /// A king among draughtsmen is a crowned one.
    crowns_kings: bool,
    /// Wedges have characters only if all can, since two scripts on one board would be hard to read.
    has_characters: bool,
    /// Pieces point somewhere, so they turn with the board.
    pub(super) has_headings: bool,
    /// By kind: whether it would look just like another, but for its letters.
    pub(super) is_lettered: Vec<bool>,
}

fn wedge_character(name: &str) -> Option<&'static Figure> {
    let small = name.to_lowercase();
    let character = art::exactly(&format!("shogi:{small}")).or(art::exactly(&small));
    character.filter(|figure| figure.family == Family::Shogi)
}

fn figures(setting: &Setting) -> impl Iterator<Item = (i32, &Piece)> + Clone {
    setting.each_piece().filter(|(_, piece)| is_figure(piece))
}

/// One of this kind, as it would be put on the board.
pub(super) fn specimen(what: i32, piece: &Piece) -> Slot {
    Slot {
        what: what as u16,
        who: piece.owner as u8,
        count: 1,
        ..Slot::EMPTY
    }
}

impl Artist {
    /// Each step depends on how the pieces look after the one before.
    pub(super) fn fill_wardrobe(&mut self) {
        let (setting, rules) = (self.setting.clone(), &self.graphics.pieces);
        let turns = rules
            .iter()
            .any(|rule| matches!(rule.1, PieceLook::Turn(_)));
        self.wardrobe.has_headings = turns || setting.has(Features::ROTATION);
        self.wardrobe.has_characters =
            figures(&setting).all(|(_, piece)| wedge_character(kind_name(piece)).is_some());

        let motifs: Vec<Motif> = figures(&setting)
            .map(|(what, piece)| self.costume(specimen(what, piece)).motif)
            .collect();
        let is_king =
            |motif: &Motif| matches!(motif, Motif::Figure(figure) if figure.name == "king");
        self.wardrobe.crowns_kings = motifs.iter().any(Motif::is_coin)
            && motifs.iter().all(|motif| motif.is_coin() || is_king(motif));
        self.wardrobe.has_chessmen = !self.wardrobe.crowns_kings
            && motifs
                .iter()
                .any(|motif| motif.family() == Some(Family::Chess));

        let dressed: Vec<_> = figures(&setting)
            .map(|(what, piece)| {
                let mut costume = self.costume(specimen(what, piece));
                if costume.motif == Motif::Plain {
                    costume.motif = Motif::named("disc");
                }
                (what, piece, costume)
            })
            .collect();
        let mut is_lettered = vec![false; setting.pieces.len()];
        for (what, piece, costume) in &dressed {
            is_lettered[*what as usize] = dressed.iter().any(|(_, other, alike)| {
                alike == costume
                    && kind_name(other) != kind_name(piece)
                    && other.walks == piece.walks
            });
        }
        self.wardrobe.is_lettered = is_lettered;
    }

    pub(super) fn costume(&self, slot: Slot) -> Costume<'_> {
        let (what, side) = (usize::from(slot.what), self.side(slot));
        let (piece, graphics): (_, &Graphics) = (&self.setting.pieces[what], &self.graphics);
        let fits = |pieces: &Pieces, alias: &str| {
            what != 0
                && pieces.owner.is_none_or(|owner| owner == piece.owner)
                && pieces.state.is_none_or(|state| state == slot.state)
                && pieces.value.is_none_or(|value| value == slot.value)
                && (pieces.name.as_deref()).is_none_or(|name| {
                    [&piece.name, kind_name(piece), &piece.family, alias].contains(&name)
                })
        };
        let (mut name, mut suffix) = (kind_name(piece), "");
        for (_, look) in graphics
            .pieces
            .iter()
            .filter(|rule| fits(&rule.0, &piece.name))
        {
            match look {
                PieceLook::Figure(figure) => name = figure,
                PieceLook::Suffix(ending) => suffix = ending,
                _ => {}
            }
        }
        let mut costume = Costume {
            motif: self.motif(piece, name, suffix, side),
            fill: self.colour_of(slot),
            edge: None,
            scale: [1.0; 2],
            degrees: 0.0,
            under: Vec::new(),
            over: Vec::new(),
            numbers: Vec::new(),
        };
        let mut turn = None;
        for (_, look) in graphics.pieces.iter().filter(|rule| fits(&rule.0, name)) {
            match *look {
                PieceLook::Fill(fill) if !self.looks.is_recoloured(what, side) => {
                    costume.fill = fill.into()
                }
                PieceLook::Edge(edge) => costume.edge = Some(edge.into()),
                PieceLook::Scale(scale) => costume.scale = scale,
                PieceLook::Turn(degrees) => turn = Some(degrees),
                PieceLook::Under(ref image) => costume.under.push(image),
                PieceLook::Over(ref image) => costume.over.push(image),
                PieceLook::Text => costume.motif = Motif::Text(name.to_owned()),
                PieceLook::Wedge => {
                    let character = wedge_character(name).filter(|_| self.wardrobe.has_characters);
                    costume.motif = character.map_or(Motif::Wedge(art::words(name)), Motif::Figure);
                }
                PieceLook::ShowState { is_central } => {
                    costume.numbers.push((slot.state, is_central))
                }
                PieceLook::ShowValue { is_central } => {
                    costume.numbers.push((slot.value, is_central))
                }
                _ => {}
            }
        }
        // Only the way that a wedge points tells whose it is.
        let is_wedge = costume.motif.family() == Some(Family::Shogi);
        let seat = f64::from((side - 1).max(0)) / f64::from(self.setting.players.max(1));
        costume.degrees = turn.unwrap_or(if is_wedge { 360.0 * seat } else { 0.0 });
        costume
    }

    fn motif(&self, piece: &Piece, name: &str, suffix: &str, side: i32) -> Motif {
        if piece.numeral.is_some() && name == piece.name {
            return Motif::Text(name.to_owned());
        }
        if let Some(tile) = piece.tile.as_ref().filter(|_| piece.walks.is_empty()) {
            return Motif::Tile(tile.sides.clamp(3, 12) as u8);
        }
        let named = match Motif::named(&format!("{name}{suffix}")) {
            Motif::Plain => Motif::named(name),
            named => named,
        };
        let instead = match named {
            Motif::Figure(figure) if figure.name == "king" && self.wardrobe.crowns_kings => {
                art::exactly("doublecounter")
            }
            Motif::Figure(figure) if figure.family == Family::Xiangqi && side == 2 => {
                art::exactly(&format!("{}_black", figure.name))
            }
            _ => None,
        };
        instead.map_or(named, Motif::Figure)
    }

    /// The designer's choice, or else the author's, or else the usual.
    fn colour_of(&self, slot: Slot) -> Paint {
        let (what, side) = (usize::from(slot.what), self.side(slot));
        let owner = if side == 0 && what != 0 {
            self.setting.pieces[what].owner
        } else {
            side
        };
        let mut authors = self.graphics.players.iter().rev();
        match authors.find(|(player, _)| *player == owner) {
            Some(&(_, colour)) if !self.looks.is_recoloured(what, side) => colour.into(),
            _ => self.looks.colour(what, side).into(),
        }
    }

    /// Every way that a piece of the game can look, as far as its figures go.
    pub(super) fn specimens(&self) -> impl Iterator<Item = Slot> {
        let rules = self.graphics.pieces.iter();
        let marks = rules.map(|(pieces, _)| (pieces.state.unwrap_or(0), pieces.value.unwrap_or(0)));
        let marks: BTreeSet<(i32, i32)> = marks.chain([(0, 0)]).collect();
        self.setting.each_piece().flat_map(move |(what, piece)| {
            // A piece may be in other hands than its kind's.
            let owners = [piece.owner, 1, 2].map(|who| Slot {
                who: who as u8,
                ..specimen(what, piece)
            });
            let marked = |(state, value)| {
                owners.map(|slot| Slot {
                    state,
                    value,
                    ..slot
                })
            };
            marks
                .clone()
                .into_iter()
                .flat_map(marked)
                .collect::<Vec<_>>()
        })
    }
}
