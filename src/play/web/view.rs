//! The game as one tab is shown it.
//!
//! Invariant: a view holds only what everybody who may be looking at that tab may know.

use std::collections::BTreeMap;

use gdc_engine::schema::{Features, Place, Tally};
use gdc_engine::state::{Slot, State};
use gdc_engine::{Position, StateView};
use gdc_render::{Artist, Scene, Sheet};
use serde_json::{Value, json};

use super::about::About;
use super::easel::Easel;
use super::facts::Facts;
use super::protocol::Call;
use super::reasons::for_players;
use super::search::Purpose;
use super::table::Table;
use super::{names, offers};
use crate::play::events::dice;
use crate::play::gauges::Gauges;
use crate::play::wording::{self, kind_name};

/// The small pictures that a view uses, each once, by the keys that it refers to them by.
pub(super) struct Icons<'a> {
    artist: &'a Artist,
    drawn: BTreeMap<String, String>,
}

impl Icons<'_> {
    fn of(&mut self, key: String, draw: impl FnOnce(&Artist) -> String) -> String {
        (self.drawn.entry(key.clone())).or_insert_with(|| draw(self.artist));
        key
    }

    pub(super) fn piece(&mut self, what: usize) -> String {
        self.of(format!("piece {what}"), |artist| artist.piece_svg(what))
    }

    fn slot(&mut self, slot: Slot) -> String {
        let key = format!("piece {} {}", slot.what, slot.state);
        self.of(key, |artist| artist.slot_svg(slot))
    }

    pub(super) fn die(&mut self, number: i32) -> String {
        self.of(format!("die {number}"), |artist| artist.die_svg(number))
    }
}

/// Unless the tab says otherwise, the second of two players sees the board from their own side.
pub(super) fn is_flipped(table: &Table, call: &Call) -> bool {
    let is_second = || table.game.players() == 2 && table.seating.held_by(&call.tab) == [2];
    call.flipped.unwrap_or_else(is_second)
}

/// One position of a table's game, and who is looking.
struct Moment<'a> {
    table: &'a Table,
    about: &'a About,
    ply: usize,
    position: Position,
    /// With any dice that have been rolled for the move to come.
    state: State,
    /// By seat.
    audience: Vec<usize>,
    /// The seats that the tab plays for.
    held: Vec<usize>,
}

/// Gives any fault in the rules too. Fails only if there is nothing to show.
pub(super) fn of(
    table: &Table,
    call: &Call,
    about: &About,
    easel: &mut Easel,
) -> Result<(Value, Option<String>), String> {
    let (tab, plies) = (call.tab.as_str(), table.plies());
    let ply = call.ply.map_or(plies, |ply| ply.min(plies));
    let mut position = (table.history.at(ply)).map_err(|error| table.explain(&error))?;
    let (rolled, offered) = (
        position.after_roll(),
        (ply == plies).then(|| table.choices(tab)),
    );
    let fault = (table.fault.clone())
        .or(rolled.as_ref().err().map(|error| table.explain(error)))
        .or(offered.as_ref().and_then(|it| it.as_ref().err().cloned()));
    let mut choices = offered
        .and_then(Result::ok)
        .map_or(Vec::new(), |(_, choices)| choices);
    let moment = Moment {
        table,
        about,
        ply,
        state: rolled.unwrap_or_else(|_| position.state().clone()),
        position,
        audience: table.seating.audience(tab),
        held: table.seating.held_by(tab),
    };

    let (position, flipped) = (&moment.position, is_flipped(table, call));
    let previous = moment.previous_game(easel, flipped)?;
    let board = easel.board(position)?;
    let (artist, scene, name) = (board.artist(flipped), moment.scene(), table.game.name());
    for choice in choices.iter_mut().filter(|it| it.ends.is_none()) {
        choice.ends = artist.ends_of(&scene, &choice.text);
    }
    let facts = Facts::sorted(position, &artist.facts_beside(&scene));
    let mut icons = Icons {
        artist,
        drawn: BTreeMap::new(),
    };
    let places = 0..position.schema().layout.places() as Place;
    let is_movers =
        |&place: &Place| artist.owner_at(&scene, place) == Some(position.mover() as i32);
    let is_live = ply == plies && fault.is_none();
    let awaited = (table.seat_to_move()).filter(|&seat| table.seating.awaits(tab, seat));
    let searching = table.search.as_ref().map(|search| search.purpose);
    let scores = board.gauges.scores(position);
    let (_, pot) = position.stakes();
    let view = json!({
        "name": name,
        "svg": artist.has_picture().then(|| Sheet::new(artist, [&scene]).clickable_svg(name, &scene)),
        "flipped": flipped,
        "canFlip": !places.is_empty(),
        "ply": ply,
        "plies": plies,
        "over": position.is_over(),
        "status": moment.status(),
        "instruction": offers::instruction(position, &choices, table.game.puzzle().is_some()),
        "ending": position.is_over().then(|| for_players(table.ending(&moment.audience), position, about)),
        "players": moment.players(&board.gauges, scores.as_ref().map(|it| &it.points[..]), &facts, &mut icons),
        "provisional": scores.is_some_and(|scores| scores.are_provisional),
        "pot": (pot != 0).then_some(pot),
        "check": board.gauges.in_check(position),
        "dice": moment.dice(&mut icons),
        "facts": facts.general,
        "last": scene.last,
        "own": places.filter(is_movers).collect::<Vec<_>>(),
        "choices": offers::offers(position, &choices, &mut icons),
        "previews": offers::can_preview(position),
        "hint": table.hint.and_then(|listed| offers::choice_of(position, &choices, listed)),
        "hinting": searching == Some(Purpose::Hint) && !choices.is_empty(),
        "previous": previous,
        "log": moment.log(&mut icons),
        "seats": names(&table.seating.seats),
        "vacant": table.seating.vacant(tab),
        "held": moment.held,
        "awaited": awaited.map(|_| about.name_of(table.history.present().mover())),
        "agentToMove": table.agent().is_some() && (is_live || ply < plies && table.fault.is_none()),
        "thinking": searching.is_some_and(|purpose| purpose != Purpose::Hint),
        "paused": table.is_paused,
        "canUndo": table.undo_point().is_some(),
        "secrets": table.has_secrets(),
        "icons": icons.drawn,
    });
    Ok((view, fault))
}

impl Moment<'_> {
    fn scene(&self) -> Scene {
        let viewers: Vec<usize> = (self.audience.iter())
            .map(|&seat| self.position.player_in(seat))
            .collect();
        let (schema, state, history) = (self.position.schema(), &self.state, &self.table.history);
        let mut scene =
            Scene::of(StateView { schema, state }, &viewers).recalling(&self.position, &viewers);
        if let Some(step) = history.steps()[..self.ply]
            .last()
            .filter(|it| !it.begins_game())
        {
            let is_sealed = history.settled(self.ply) < self.ply;
            scene.last = step.record.places(&self.audience, is_sealed);
        }
        scene
    }

    /// In a match, how the game before this one ended.
    fn previous_game(&self, easel: &mut Easel, flipped: bool) -> Result<Option<Value>, String> {
        let steps = self.table.history.steps()[..self.ply].iter();
        let last = steps.filter(|it| it.begins_game()).zip(1..).last();
        let Some(((ending, scene), number)) =
            last.and_then(|(step, number)| Some((step.record.last_scene(&self.audience)?, number)))
        else {
            return Ok(None);
        };
        let artist = easel.board(ending)?.artist(flipped);
        let result = wording::standing(ending, |player| self.about.name_of(player));
        Ok(Some(json!({
            "result": format!("Game {number}: {result}"),
            "svg": artist.has_picture().then(|| Sheet::new(artist, [&scene]).svg("", &scene)),
        })))
    }

    fn status(&self) -> String {
        let position = &self.position;
        let is_yours = self.held == [position.seat_to_move()] && self.ply == self.table.plies();
        match position.is_over() {
            false if is_yours => "Your turn".to_owned(),
            true if position.game().players() == 1 && position.winners().count() == 1 => {
                "Solved".to_owned()
            }
            _ => wording::standing(position, |player| self.about.name_of(player)),
        }
    }

    fn players(
        &self,
        gauges: &Gauges,
        scores: Option<&[i32]>,
        facts: &Facts,
        icons: &mut Icons,
    ) -> Vec<Value> {
        let (position, schema) = (&self.position, self.position.schema());
        let steps = &self.table.history.steps()[..self.ply];
        let this_game = steps
            .rsplit(|step| step.begins_game())
            .next()
            .unwrap_or_default();
        let (amounts, _) = position.stakes();
        let one = |player: usize| {
            let mut captured: BTreeMap<u16, i64> = BTreeMap::new();
            let records = this_game.iter().map(|step| &step.record);
            for record in records.filter(|record| record.mover == player) {
                for capture in record.captures(&self.audience).filter(|it| it.is_gone) {
                    *captured.entry(capture.what).or_default() += i64::from(capture.count);
                }
            }
            let captured = captured.into_iter().map(|(what, count)| {
                let name = kind_name(&schema.pieces[usize::from(what)]);
                json!({ "icon": icons.piece(what.into()), "name": name, "count": count })
            });
            let captured: Vec<Value> = captured.collect();
            let seat = position.seat_of(player);
            let has_stakes = amounts.iter().any(|&amount| amount != 0);
            json!({
                "name": self.about.name_of(player),
                "seat": seat,
                "icon": emblem(position, gauges, player).map(|slot| icons.slot(slot)),
                "team": schema.has(Features::TEAMS).then(|| self.state.tally(Tally::Team, player as i32)),
                "score": scores.map(|scores| scores[player - 1]),
                "amount": has_stakes.then(|| amounts[player - 1]),
                "payoff": position.payoffs().map(|payoffs| payoffs[player - 1]),
                "facts": facts.own[player - 1],
                "toMove": !position.is_over() && position.mover() == player,
                "captured": captured,
            })
        };
        (1..=position.game().players()).map(one).collect()
    }

    /// Those that have been rolled for the turn under way.
    fn dice(&self, icons: &mut Icons) -> Vec<Value> {
        let mut dice = dice(&self.position, &self.state);
        dice.retain(|die| die.witnesses.include(&self.audience));
        if self.position.is_over() || dice.iter().all(|die| die.is_spent) {
            return Vec::new();
        }
        let shown = dice.iter().map(|die| {
            json!({ "icon": icons.die(die.number), "number": die.number, "spent": die.is_spent })
        });
        shown.collect()
    }

    /// Every move of the game, those after this moment too.
    fn log(&self, icons: &mut Icons) -> Vec<Value> {
        let history = &self.table.history;
        let settled = history.settled(history.steps().len());
        // The pieces of a match's other games are not this board's.
        let games_before = |ply| {
            history.steps()[..ply]
                .iter()
                .filter(|it| it.begins_game())
                .count()
        };
        let (shown, mut game) = (games_before(self.ply), 0);
        let entries = history.steps().iter().enumerate().map(|(ply, step)| {
            let piece = (step.record.piece).filter(|_| game == shown && ply < settled);
            game += usize::from(step.begins_game());
            json!({
                "player": step.record.mover,
                "icon": piece.map(|what| icons.piece(what.into())),
                "text": step.record.words(&self.audience, ply >= settled),
                "dice": step.record.dice(&self.audience),
                "aside": step.record.aside(&self.audience, ply >= settled),
                "endsGame": step.begins_game(),
            })
        });
        entries.collect()
    }
}

/// A piece that stands for a player. It follows from the equipment alone, so it gives nothing away.
fn emblem(position: &Position, gauges: &Gauges, player: usize) -> Option<Slot> {
    let pieces = || {
        position
            .schema()
            .each_piece()
            .filter(|(_, it)| it.faces.is_empty())
    };
    let own = || pieces().filter(|(_, piece)| piece.owner == player as i32);
    let royal = own().find(|(_, piece)| gauges.is_royal(kind_name(piece)));
    let turning = pieces().find(|(_, piece)| piece.flips.is_some());
    let (what, piece) = royal.or_else(|| own().next()).or(turning)?;
    Some(Slot {
        what: what as u16,
        who: piece.owner as u8,
        count: 1,
        state: if piece.flips.is_some() {
            player as i32
        } else {
            0
        },
        ..Slot::EMPTY
    })
}
