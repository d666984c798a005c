//! A position as an author writes it down: `King1 E1; Rook1 A1 H1; King2 E8; mover P2`.

use std::ops::Range;

use gdc_ir::schema::{Features, Place, Register, Setting};
use gdc_source::{Code, Diagnostic, FileId, Span, list_of, nearest};

const KEYWORDS: [&str; 7] = ["empty", "mover", "again", "last", "score", "phase", "var"];
/// The most pieces on one site.
const MAX_COUNT: i32 = 10_000;

pub(crate) struct Arrangement {
    pub(crate) clauses: Vec<(Clause, Span)>,
    /// The sites of the board that it does not name are empty.
    pub(crate) is_whole: bool,
}

pub(crate) enum Clause {
    Pieces {
        what: i32,
        places: Vec<Place>,
        count: i32,
        /// A state, a rotation and a value, where they are given.
        marks: [Option<i32>; 3],
    },
    Empty(Vec<Place>),
    Mover(i32),
    /// The mover made the last move too.
    Again,
    Last([Place; 2]),
    Score(i32, i32),
    /// Of one player, or of all.
    Phase(Option<i32>, i32),
    Variable(Register, i32),
}

/// What the words of an arrangement may name.
pub(crate) struct Vocabulary<'a> {
    pub(crate) setting: &'a Setting,
    pub(crate) phases: Vec<&'a str>,
    pub(crate) variables: &'a [(String, Register)],
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    span: Span,
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

impl Word<'_> {
    fn error(self, code: Code, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(code, self.span, message))
    }

    fn number(self) -> Parsed<i32> {
        let expected = format!("expected a whole number, and found `{}`", self.text);
        (self.text.parse()).map_err(|_| self.error(Code::WrongType, expected))
    }

    /// The index of the name that it spells, in any case unless that leaves two.
    fn among(self, names: &[&str], code: Code, noun: &str) -> Parsed<usize> {
        let text = self.text.trim_matches('"');
        let exact = names.iter().position(|name| *name == text);
        let loose = || names.iter().position(|it| it.eq_ignore_ascii_case(text));
        exact.or_else(loose).ok_or_else(|| {
            let error = self.error(code, format!("no {noun} is called `{text}`"));
            Box::new(match nearest(text, names) {
                None if (1..=20).contains(&names.len()) => {
                    error.hint(format!("expected {}", list_of(names)))
                }
                near => error.did_you_mean(near.copied()),
            })
        })
    }
}

/// The words of each clause. A name in quotes may have spaces.
fn clauses(text: &str, file: FileId, bytes: Range<usize>) -> Vec<Vec<Word<'_>>> {
    let (mut clauses, mut start, mut is_quoted) = (vec![Vec::new()], bytes.start, false);
    let characters = text[bytes.clone()].char_indices();
    for (at, character) in characters.chain([(bytes.len(), '\n')]) {
        let at = bytes.start + at;
        is_quoted = (is_quoted != (character == '"')) && character != '\n';
        if is_quoted || !(character.is_whitespace() || matches!(character, ';' | ',')) {
            continue;
        }
        let word = (start < at).then(|| Word {
            text: &text[start..at],
            span: Span::new(file, start..at),
        });
        clauses
            .last_mut()
            .into_iter()
            .for_each(|it| it.extend(word));
        start = at + character.len_utf8();
        if matches!(character, ';' | '\n') {
            clauses.push(Vec::new());
        }
    }
    clauses.retain(|words| !words.is_empty());
    clauses
}

impl Arrangement {
    /// Reads these bytes of a file's text.
    pub(crate) fn parse(
        text: &str,
        file: FileId,
        bytes: Range<usize>,
        vocabulary: &Vocabulary,
    ) -> Parsed<Self> {
        let (mut found, mut keeps_the_rest) = (Vec::new(), false);
        let names = vocabulary.site_names();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for mut words in clauses(text, file, bytes) {
            let before = words.len();
            words.retain(|word| !matches!(word.text, "..." | "…"));
            keeps_the_rest |= words.len() < before;
            if let (Some(first), Some(last)) = (words.first(), words.last()) {
                let span = Span {
                    end: last.span.end,
                    ..first.span
                };
                found.push((vocabulary.clause(&words, &names)?, span));
            }
        }
        let has_pieces = |(clause, _): &(Clause, _)| matches!(clause, Clause::Pieces { .. });
        Ok(Self {
            is_whole: !keeps_the_rest && found.iter().any(has_pieces),
            clauses: found,
        })
    }
}

impl Vocabulary<'_> {
    /// By place as moves name them, and then by place as pictures do.
    fn site_names(&self) -> Vec<String> {
        let places = 0..self.setting.layout.places() as Place;
        let names = places.map(|place| gdc_engine::place_name(self.setting, place));
        names.chain(gdc_engine::place_names(self.setting)).collect()
    }

    fn clause(&self, words: &[Word], sites: &[&str]) -> Parsed<Clause> {
        let (head, rest) = (words[0], &words[1..]);
        let usage = |form: &str| head.error(Code::InvalidArgument, format!("expected `{form}`"));
        Ok(match (head.text.to_lowercase().as_str(), rest) {
            ("empty", [_, ..]) => Clause::Empty(self.places(rest, sites)?),
            ("empty", _) => return Err(usage("empty SITE ...")),
            ("mover", &[player]) => Clause::Mover(self.player(player)?),
            ("mover", _) => return Err(usage("mover PLAYER")),
            ("again", []) => Clause::Again,
            ("again", _) => return Err(usage("again")),
            ("last", &[made]) => {
                let (from, to) = made.text.split_once('-').unwrap_or((made.text, made.text));
                let [from, to] = [from, to].map(|text| site(Word { text, ..made }, sites));
                Clause::Last([from?, to?])
            }
            ("last", _) => return Err(usage("last MOVE")),
            ("score", &[player, score]) => Clause::Score(self.player(player)?, score.number()?),
            ("score", _) => return Err(usage("score PLAYER NUMBER")),
            ("phase", [player @ .., name]) if player.len() < 2 => Clause::Phase(
                player.first().map(|&it| self.player(it)).transpose()?,
                name.among(&self.phases, Code::UnknownName, "phase")? as i32,
            ),
            ("phase", _) => return Err(usage("phase [PLAYER] NAME")),
            ("var", &[value]) => Clause::Variable(Register::UNNAMED, value.number()?),
            ("var", &[name, value]) => {
                let names: Vec<&str> = self.variables.iter().map(|it| it.0.as_str()).collect();
                let index = name.among(&names, Code::UnknownName, "variable")?;
                Clause::Variable(self.variables[index].1, value.number()?)
            }
            ("var", _) => return Err(usage("var [NAME] NUMBER")),
            _ => self.pieces(head, rest, sites)?,
        })
    }

    fn player(&self, word: Word) -> Parsed<i32> {
        let names: Vec<String> = (1..=self.setting.players)
            .map(|it| format!("P{it}"))
            .collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        Ok(word.among(&names, Code::UnknownName, "player")? as i32 + 1)
    }

    fn pieces(&self, name: Word, rest: &[Word], sites: &[&str]) -> Parsed<Clause> {
        let pieces = self.setting.each_piece().map(|(_, it)| it.name.as_str());
        let known: Vec<&str> = pieces.chain(KEYWORDS).collect();
        let what = name.among(&known, Code::UnknownPiece, "piece or clause")? as i32 + 1;
        let (labelled, plain): (Vec<Word>, Vec<Word>) = rest
            .iter()
            .partition(|word| word.text.contains(':') && site(**word, sites).is_err());
        if plain.is_empty() || self.setting.piece(what).is_none() {
            let message = format!("expected the sites of `{}` after it", name.text);
            return Err(name.error(Code::MissingArgument, message));
        }
        let mut numbers = [None; 4];
        for word in labelled {
            let (label, text) = word.text.split_once(':').unwrap_or_default();
            let labels = ["count", "state", "rotation", "value"];
            let index = Word {
                text: label,
                ..word
            }
            .among(&labels, Code::WrongLabel, "label")?;
            let (least, most) = match index {
                0 if !self.setting.has(Features::COUNT | Features::STACKING) => (1, 1),
                0 => (1, MAX_COUNT),
                1 => (0, i16::MAX.into()),
                2 => (0, i8::MAX.into()),
                _ => (0, i32::MAX),
            };
            let number = Word { text, ..word }.number()?;
            if !(least..=most).contains(&number) {
                let message = format!("in this game, a {label} is from {least} to {most}");
                return Err(word.error(Code::InvalidArgument, message));
            }
            numbers[index] = Some(number);
        }
        let [count, marks @ ..] = numbers;
        Ok(Clause::Pieces {
            what,
            places: self.places(&plain, sites)?,
            count: count.unwrap_or(1),
            marks,
        })
    }

    fn places(&self, words: &[Word], sites: &[&str]) -> Parsed<Vec<Place>> {
        let mut places = Vec::new();
        for &word in words {
            let Some((first, last)) = word.text.split_once("..") else {
                places.push(site(word, sites)?);
                continue;
            };
            let [first, last] = [first, last].map(|text| site(Word { text, ..word }, sites));
            places.extend(self.block([first?, last?]));
        }
        Ok(places)
    }

    /// The rectangle of the board between two corners, or else the sites whose numbers lie between.
    fn block(&self, corners: [Place; 2]) -> Vec<Place> {
        let [(on, first), (other, last)] = corners.map(|it| self.setting.layout.site_at(it));
        let layer = self.setting.layout.layer(on);
        let sites = self.setting.sites(layer);
        let has_label = |site: i32| layer.on_board(site) && !sites.label(site as u32).is_empty();
        if on != other || !has_label(first) || !has_label(last) {
            return (corners[0].min(corners[1])..=corners[0].max(corners[1])).collect();
        }
        let is_between = |site: u32, of: &dyn Fn(u32) -> u32| {
            let (a, b) = (of(first as u32), of(last as u32));
            (a.min(b)..=a.max(b)).contains(&of(site))
        };
        (0..sites.count() as u32)
            .filter(|&it| is_between(it, &|it| sites.row(it)))
            .filter(|&it| is_between(it, &|it| sites.column(it)))
            .map(|site| layer.place(site as i32))
            .collect()
    }
}

fn site(word: Word, names: &[&str]) -> Parsed<Place> {
    Ok(word
        .among(names, Code::UnknownSite, "site")
        .map(|it| it % (names.len() / 2))? as Place)
}
