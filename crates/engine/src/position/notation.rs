//! Moves in words. A move is named by its sites, and then by whatever tells it from others of that name.

use std::collections::HashMap;
use std::fmt;

use gdc_board::SiteType;
use gdc_codegen::Machine;
use gdc_ir::schema::{Features, Place, Setting, Tally};
use gdc_ir::{Kind, Label};
use gdc_runtime::Action;

use super::Position;
use crate::played::KINDS;
use crate::{ListedMove, Move, PlayError};

/// How many kinds of fact can tell two moves apart.
const DETAILS: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SiteName<'g> {
    Coordinate(&'g str),
    Number(usize),
    InHand(usize),
}

/// What a move is called before any details.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'g> {
    Word(&'g str),
    Kind(Kind),
    At(SiteName<'g>),
    Between(SiteName<'g>, SiteName<'g>),
}

impl fmt::Display for SiteName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Coordinate(label) => f.write_str(label),
            Self::Number(site) => write!(f, "{site}"),
            Self::InHand(site) => write!(f, "H{site}"),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Kind(kind) => f.write_str(&format!("{kind:?}").to_lowercase()),
            Self::At(site) => site.fmt(f),
            Self::Between(from, to) => write!(f, "{from}-{to}"),
        }
    }
}

/// What the texts of moves call a place; `off` for that of no site.
pub fn place_name(schema: &Setting, place: Place) -> String {
    let (on, site) = schema.layout.site_at(place);
    usize::try_from(site).map_or("off".to_owned(), |site| {
        site_name(schema, on, site).to_string()
    })
}

pub(crate) fn site_name(schema: &Setting, on: SiteType, site: usize) -> SiteName<'_> {
    let sites = schema.board.board.sites(on);
    match sites.checked(site as i32).map(|site| sites.label(site)) {
        Some("") => SiteName::Number(site),
        Some(label) => SiteName::Coordinate(label),
        None => SiteName::InHand(site),
    }
}

/// Whether this is the name of some move that has no sites.
pub(crate) fn is_kind_of_move(schema: &Setting, word: &str) -> bool {
    KINDS.into_iter().any(|kind| {
        let label = Label {
            kind,
            is_decision: true,
            on: [SiteType::Cell; 2],
        };
        move_name(schema, Move::labelled(label, [-1; 2], [0; 2])) == word
    })
}

/// A move by its sites alone.
pub(crate) fn move_name(schema: &Setting, chosen: Move) -> String {
    name(schema, chosen).to_string()
}

fn name(schema: &Setting, chosen: Move) -> Name<'_> {
    let site = |end: usize, site| site_name(schema, chosen.on[end], site);
    match (chosen.from(), chosen.to(), chosen.kind) {
        (_, _, Kind::Named)
            if let Some(name) = schema
                .logic
                .as_ref()
                .and_then(|logic| logic.moves.get(chosen.variant as usize)) =>
        {
            Name::Word(name)
        }
        (_, _, Kind::Pass | Kind::ForcedPass) => Name::Word("pass"),
        (Some(from), Some(to), _) if from != to => Name::Between(site(0, from), site(1, to)),
        (_, Some(only), _) | (Some(only), _, _) => Name::At(site(1, only)),
        (_, _, Kind::SwapPlayers) => Name::Word("swap"),
        (_, _, Kind::ChooseNext | Kind::ChooseTrumps) => Name::Word("choose"),
        (_, _, kind) => Name::Kind(kind),
    }
}

impl Position {
    /// A move in words, such as `E2-E4`, `C3` or `pass`. No two of [`Self::moves`] have the same text: those that share
    /// their sites go on to say how they differ, as in `E8 Queen1`.
    pub fn describe(&self, chosen: Move) -> String {
        let (m, own) = (&self.machine, name(self.machine.schema, chosen));
        let listed = self
            .legal
            .clone()
            .map_or(&[][..], |legal| &m.listing.moves[legal]);
        let namesakes: Vec<ListedMove> = listed
            .iter()
            .copied()
            .filter(|&other| name(m.schema, Move::of(other)) == own)
            .collect();
        let mut alike =
            (0..namesakes.len()).filter(|&at| Move::of(namesakes[at]) == chosen.with_variant(0));
        match alike.nth(chosen.variant as usize) {
            Some(at) if namesakes.len() > 1 => told_apart(m, &namesakes).swap_remove(at),
            _ => own.to_string(),
        }
    }

    /// The text of each legal move, as [`Self::describe`] gives it.
    pub fn move_texts(&mut self) -> Result<Vec<String>, PlayError> {
        let listed = self.listed()?.to_vec();
        let mut groups: HashMap<Name, Vec<usize>> = HashMap::new();
        for (index, &each) in listed.iter().enumerate() {
            groups
                .entry(name(self.machine.schema, Move::of(each)))
                .or_default()
                .push(index);
        }
        let mut texts = vec![String::new(); listed.len()];
        for (name, group) in groups {
            if let [only] = group[..] {
                texts[only] = name.to_string();
                continue;
            }
            let namesakes: Vec<ListedMove> = group.iter().map(|&index| listed[index]).collect();
            group
                .into_iter()
                .zip(told_apart(&self.machine, &namesakes))
                .for_each(|(index, text)| texts[index] = text);
        }
        Ok(texts)
    }

    /// What a counted move announces to everyone, such as the amount of a bet, with a space before it. Its text begins
    /// its details with this, if it has any.
    pub fn announcement(&self, index: usize) -> String {
        let listed = self.listed_move(index);
        let announces = [
            Kind::Bet,
            Kind::Vote,
            Kind::Propose,
            Kind::ChooseNext,
            Kind::ChooseTrumps,
        ]
        .contains(&listed.label.kind);
        let words = announces.then(|| details(&self.machine, listed)[0].clone());
        words
            .filter(|words| !words.is_empty())
            .map_or(String::new(), |words| format!(" {words}"))
    }

    /// A move by its sites alone, which others may share.
    pub fn short_text(&self, chosen: Move) -> String {
        name(self.machine.schema, chosen).to_string()
    }
}

/// A text for each of some moves of one name, with only the details that help, and a number if none does.
fn told_apart(m: &Machine, namesakes: &[ListedMove]) -> Vec<String> {
    let details: Vec<_> = namesakes.iter().map(|&listed| details(m, listed)).collect();
    let mut texts: Vec<String> = namesakes
        .iter()
        .map(|&listed| name(m.schema, Move::of(listed)).to_string())
        .collect();
    for kind in 0..DETAILS {
        // For each text so far, the first one's detail and whether another's differs.
        let mut seen: HashMap<String, (&str, bool)> = HashMap::new();
        for (text, details) in texts.iter().zip(&details) {
            let (first, differs) = seen.entry(text.clone()).or_insert((&details[kind], false));
            *differs |= *first != details[kind];
        }
        for (text, details) in texts.iter_mut().zip(&details) {
            if seen[text].1 && !details[kind].is_empty() {
                *text += &format!(" {}", details[kind]);
            }
        }
    }
    let mut uses: HashMap<String, usize> = HashMap::new();
    for text in &mut texts {
        let nth = uses
            .entry(text.clone())
            .and_modify(|nth| *nth += 1)
            .or_insert(1);
        if *nth > 1 {
            *text += &format!(" ({nth})");
        }
    }
    texts
}

/// What might tell a move from another of its name, the most telling first.
fn details(m: &Machine, listed: ListedMove) -> [String; DETAILS] {
    let (actions, setting) = (m.listing.actions(&listed), m.schema);
    let mut details: [Vec<String>; DETAILS] = Default::default();
    let [
        choice,
        pieces,
        counts,
        captures,
        markings,
        level,
        dice,
        kind,
        numbers,
    ] = &mut details;
    let place = |at: Place| {
        let (on, site) = setting.layout.site_at(at);
        site_name(m.schema, on, site as usize)
    };
    for &action in actions {
        match (listed.label.kind, action) {
            (Kind::Vote, Action::Vote(motion)) | (Kind::Propose, Action::Remember(_, motion)) => {
                choice.extend(setting.propositions.get(motion as usize).cloned());
            }
            (Kind::Bet, Action::SetTally(Tally::Amount, _, number))
            | (Kind::ChooseTrumps | Kind::Effect, Action::Set(_, number)) => {
                choice.push(number.to_string())
            }
            (Kind::ChooseNext, Action::SetNext(player)) => choice.push(format!("P{player}")),
            (
                _,
                Action::Add { what, .. }
                | Action::Insert { what, .. }
                | Action::Promote { what, .. },
            ) => {
                pieces.extend(setting.piece(what.into()).map(|piece| piece.name.clone()));
            }
            (_, Action::MoveMany { count, .. }) => counts.push(format!("count {count}")),
            (_, Action::Remove { at, .. } | Action::Doom { at }) => {
                captures.push(format!("x{}", place(at)))
            }
            (_, Action::UseDie { site }) => dice.push(format!("die {}", die_number(m, site))),
            _ => {}
        }
        if let Action::Add { marks, .. } | Action::Move { marks, .. } | Action::Mark { marks, .. } =
            action
        {
            let marks = [
                ("state", marks.state.into()),
                ("rotation", marks.rotation.into()),
                ("value", marks.value),
            ];
            markings.extend(
                marks
                    .iter()
                    .filter(|mark| mark.1 >= 0)
                    .map(|(name, number)| format!("{name} {number}")),
            );
        }
    }
    if setting.has(Features::STACKING) {
        level.push(format!("level {}", listed.levels[0] + 1));
    }
    kind.push(Name::Kind(Move::of(listed).kind).to_string());
    // Two sites may have one coordinate.
    let ends = listed
        .sites
        .into_iter()
        .zip(listed.label.on)
        .filter(|&(site, _)| site >= 0);
    numbers.extend(
        ends.map(|(site, on)| format!("{} {site}", ["cell", "vertex", "edge"][on as usize])),
    );
    details.map(|mut words| {
        words.dedup();
        words.join(" ")
    })
}

/// Among all the dice, from 1.
fn die_number(m: &Machine, site: Place) -> usize {
    m.schema
        .dice
        .iter()
        .flat_map(|dice| dice.sites.clone())
        .take_while(|&die| die != i32::from(site))
        .count()
        + 1
}
