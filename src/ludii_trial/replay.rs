//! Checking a recorded trial against the rules.

use std::collections::HashMap;

use gdc_engine::schema::Setting;
use gdc_engine::{Chance, Divergence, Ply, Position};

use super::actions::Namer;
use super::format::{LudiiTrial, Record};
use super::play_traced;
use crate::Game;

/// The fields of actions that tell apart the moves of the same sites.
const TELLING: [&str; 19] = [
    "type",
    "typeFrom",
    "typeTo",
    "what",
    "count",
    "numLevel",
    "stack",
    "level",
    "levelFrom",
    "levelTo",
    "state",
    "rotation",
    "value",
    "player",
    "score",
    "site",
    "temp",
    "vote",
    "proposition",
];

impl LudiiTrial {
    /// The players' moves, without those that set up a game or begin the next of a match.
    fn plies(&self) -> impl Iterator<Item = &Record> {
        let rounds = self.moves.iter().skip(self.set_up);
        let each = rounds.flat_map(|round| match round.actions() {
            moves @ [first, ..] if first.actions.is_some() => moves,
            _ => std::slice::from_ref(round),
        });
        each.filter(|it| it.get("mover") != Some(0) && !it.has("NextInstance"))
    }

    /// Plays the record, showing `before` each position with the index of its move, and `watch` each ply with its
    /// concepts. Gives the last position.
    pub(crate) fn replay(
        &self,
        game: &Game,
        mut before: impl FnMut(&Position, usize),
        mut watch: impl FnMut(Ply),
    ) -> Result<Position, Divergence> {
        if game.logic().is_some() {
            return Err(Divergence::Differs(
                "a trial of Ludii's cannot be of a game of GDL".to_owned(),
            ));
        }
        let mut position = game.start_with(Chance::split_mix(self.generator))?;
        position.stop_tracking();
        let legal = Some(&self.legal).filter(|_| !game.is_match() && !game.is_simultaneous());
        for (at, ply) in self.plies().enumerate() {
            let differs = |why: String| Divergence::Differs(format!("at move {}, {why}", at + 1));
            position.chance_mut().script.dice = ply.roll(position.schema());
            let (count, player) = (position.move_count()?, position.mover());
            let recorded = ply.get("mover").unwrap_or(0);
            if position.is_over() {
                return Err(differs("the game is already over".to_owned()));
            } else if recorded != player {
                return Err(differs(format!("P{player} is to move, not P{recorded}")));
            }
            let Some((index, next)) = likest(game, &mut position, ply)? else {
                return Err(differs(format!(
                    "{} is not legal",
                    ply.name(position.schema())
                )));
            };
            if let Some(&recorded) = legal.and_then(|it| it.get(at)).filter(|&&it| it != count) {
                return Err(differs(format!("{count} moves are legal, not {recorded}")));
            }
            before(&position, index);
            let chosen = position.moves()?[index];
            let text = position.describe(chosen);
            watch(Ply::played(
                player,
                count,
                text,
                position.play_watched(index)?,
            ));
            position = next;
        }
        let why = match (position.ranking(), self.ranking()) {
            (None, Some(_)) => "the game is not over after the last move".to_owned(),
            (Some(now), Some(then)) if now != then => {
                format!("the ranking is {now:?}, not {then:?}")
            }
            (Some(now), None) if now != self.ranks => {
                "the game is over after the last move".to_owned()
            }
            _ => return Ok(position),
        };
        Err(Divergence::Differs(why))
    }
}

/// Of the legal moves that have the recorded one's sites, the one whose actions are most like its own, and what follows.
fn likest(
    game: &Game,
    position: &mut Position,
    ply: &Record,
) -> Result<Option<(usize, Position)>, Divergence> {
    let (ends, is_pass) = (ply.decision().and_then(Record::ends), ply.is_pass());
    let mut best: Option<(usize, usize, Position)> = None;
    for index in 0..position.move_count()? {
        let listed = position.listed_move(index);
        let sites = Some(listed.sites).filter(|&sites| sites != [-1; 2]);
        if listed.label.kind.is_pass() != is_pass || sites != ends && listed.label.is_decision {
            continue;
        }
        let mut next = position.clone();
        let namer = Namer {
            schema: position.schema(),
            names: game.names(),
        };
        let performed = namer.records(&play_traced(&mut next, index)?);
        let distance = distance(&performed, ply.actions());
        if best.as_ref().is_none_or(|best| distance < best.0) {
            best = Some((distance, index, next));
        }
    }
    Ok(best.map(|(_, index, next)| (index, next)))
}

/// How many of their actions, and of the telling fields of those, only one of two lists has.
fn distance(a: &[Record], b: &[Record]) -> usize {
    let mut balance: HashMap<_, isize> = HashMap::new();
    for (records, sign) in [(a, 1), (b, -1)] {
        for record in records {
            let fields = record.fields.iter().filter(|it| TELLING.contains(&&*it.0));
            for field in fields.map(Some).chain([None]) {
                *balance
                    .entry((&record.name, record.ends(), field))
                    .or_default() += sign;
            }
        }
    }
    balance.values().map(|count| count.unsigned_abs()).sum()
}

impl Record {
    fn has(&self, action: &str) -> bool {
        self.actions().iter().any(|it| it.name == action)
    }

    fn decision(&self) -> Option<&Record> {
        (self.actions().iter()).find(|it| it.get("decision") == Some(true))
    }

    fn is_pass(&self) -> bool {
        self.decision()
            .map_or(self.has("Pass"), |it| it.name == "Pass")
    }

    /// The face of each die in the move's first roll.
    fn roll(&self, schema: &Setting) -> Option<Vec<u32>> {
        let actions = self.actions();
        let end = actions.iter().position(|it| it.name == "SetDiceAllEqual")?;
        let face = |site: i32| {
            let is_it =
                |it: &&Record| it.name == "SetStateAndUpdateDice" && it.get("site") == Some(site);
            actions[..end].iter().rfind(is_it)?.get("state")
        };
        let dice = schema.dice.iter().flat_map(|dice| dice.sites.clone());
        dice.map(face).collect()
    }

    /// A move in words.
    fn name(&self, schema: &Setting) -> String {
        let sites = schema.sites(schema.layout.default_layer());
        let label = |site: i32| match sites.checked(site) {
            Some(site) => sites.label(site).to_owned(),
            None => format!("H{site}"),
        };
        match self.decision().map(|it| (it, it.ends())) {
            Some((_, Some([from, to]))) if from == to => label(to),
            Some((_, Some([from, to]))) => format!("{}-{}", label(from), label(to)),
            Some((action, None)) => gdc_source::printable(&action.name.to_lowercase()),
            None => "a move without a decision".to_owned(),
        }
    }
}
