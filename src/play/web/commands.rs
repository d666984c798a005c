//! Does what the page asks.

use gdc_render::Design;
use serde_json::{Value, json};

use super::easel::Easel;
use super::protocol::{Call, Command};
use super::search::Purpose;
use super::table::Table;
use super::{Host, offers, reasons, view};
use crate::play::Seat;

const NO_GOING_BACK: &str =
    "A game with secrets cannot be taken back: you would keep what you have seen.";

impl Host {
    /// Gives the answer if it is a question, and otherwise null. An error is for the user to read.
    pub(super) fn obey(&mut self, command: Command, call: &Call) -> Result<Value, String> {
        let (Some(table), tab) = (&mut self.table, call.tab.as_str()) else {
            return Ok(Value::Null);
        };
        match command {
            Command::Preview { indices } => {
                let (position, choices) = table.choices(tab)?;
                let artist = self
                    .easel
                    .board(&position)?
                    .artist(view::is_flipped(table, call));
                return Ok(offers::previews(artist, &position, &choices, &indices));
            }
            Command::Why { attempt } if table.may_move(tab) => {
                let position = table.history.present();
                let artist = self.easel.board(position)?.artist(false);
                let reasons =
                    reasons::why_not(table, artist, &attempt).map_err(|it| table.explain(&it))?;
                return Ok(json!(reasons::for_players(reasons, position, &self.about)));
            }
            Command::Save => return self.save(),
            Command::Play { index } => {
                if let Some(choice) = table.choices(tab)?.1.get(index)
                    && table.play(choice.listed, Some(choice.text.clone()))
                {
                    self.moved();
                }
            }
            Command::Hint if table.may_move(tab) => table.think(Purpose::Hint, &self.events)?,
            Command::Why { .. } | Command::Hint => {}
            Command::Agent => table.think(Purpose::Move, &self.events)?,
            Command::Hurry => table.think(Purpose::HurriedMove, &self.events)?,
            Command::Pause { paused } => (table.is_paused, table.search) = (paused, None),
            Command::Undo | Command::Branch { .. } if table.has_secrets() => {
                return Err(NO_GOING_BACK.to_owned());
            }
            Command::Undo => {
                if table.undo_point().is_some_and(|ply| table.go_back(ply)) {
                    self.moved();
                }
            }
            Command::Branch { ply } => {
                if ply < table.plies() && table.go_back(ply) {
                    table.kept = None;
                    self.moved();
                }
            }
            Command::Take => {
                if let Some(seat) = table.seat_to_move() {
                    table.seating.take_screen(tab, seat);
                }
            }
            Command::Sit { seats } => {
                if table.seating.sit(tab, &seats)? {
                    self.notice =
                        Some("A new tab has taken the seat of one that was closed.".to_owned());
                }
                self.keep();
            }
            Command::Seat { number, seat } => self.change_seat(number, &seat)?,
            Command::Restart => {
                let seats = table.seating.seats.clone();
                self.restart(&seats)?;
            }
            Command::Open { id } => {
                let game = table.game.clone();
                self.seat(self.reopen(&game, id)?);
                self.keep();
            }
            Command::Load { text } => self.load(&text)?,
            Command::Design { style, layout } => {
                let mut easel = Easel::new(Design {
                    style,
                    layout,
                    ..self.easel.design().clone()
                });
                easel.prepare(table.history.present())?;
                self.easel = easel;
            }
        }
        self.revision += 1;
        Ok(Value::Null)
    }

    fn restart(&mut self, seats: &[Seat]) -> Result<(), String> {
        let Some(old) = &self.table else {
            return Ok(());
        };
        self.seat(Table {
            // A game in which nothing has happened is not worth a file.
            kept: old.kept.filter(|_| old.plies() == 0 && old.uncut.is_none()),
            ..self.deal(&old.game, seats)?
        });
        self.keep();
        Ok(())
    }

    fn change_seat(&mut self, number: usize, seat: &str) -> Result<(), String> {
        let (Some(table), Some(seat)) = (&mut self.table, self.levels.find(seat)) else {
            return Err("There is no such player.".to_owned());
        };
        let changes_hands = table.seating.is_person(number) != matches!(seat, Seat::Human);
        let mut seats = table.seating.seats.clone();
        *(seats.get_mut(number.wrapping_sub(1))).ok_or("There is no such seat.")? = seat;
        // Whoever took or left a seat would see what was hidden from them.
        if changes_hands && table.has_secrets() {
            self.restart(&seats)?;
            let why =
                "This game has secrets, so a new one begins when a person takes or leaves a seat.";
            self.notice = Some(why.to_owned());
            return Ok(());
        }
        (table.seating.seats, table.search, table.fault) = (seats, None, None);
        self.keep();
        Ok(())
    }

    /// The game as a file to download. That would give its secrets away, so of such a game only the path is told.
    fn save(&mut self) -> Result<Value, String> {
        self.keep();
        let Some(table) = &self.table else {
            return Ok(Value::Null);
        };
        if !table.has_secrets() {
            let name = format!("{}.json", self.shelf.stem());
            return Ok(json!({ "name": name, "text": self.shelf.export(table.history.trial()) }));
        }
        let path = table.kept.and_then(|id| self.shelf.games[id].path());
        Err(match (&self.unsaved, path) {
            (Some(why), _) => why.clone(),
            (_, Some(path)) => format!(
                "The game is saved in {}. That file holds every secret, so the page is not given it.",
                path.display()
            ),
            _ => "A game with secrets is saved only by the server, which keeps none on disk."
                .to_owned(),
        })
    }

    fn load(&mut self, text: &str) -> Result<(), String> {
        let ((trial, count), Some(old)) = (self.shelf.import(text)?, &self.table) else {
            return Ok(());
        };
        let table = Table::new(&old.game, &trial, &old.seating.seats, &[])?;
        if table.plies() == 0 && table.uncut.is_some() {
            let why = "The file cannot be loaded: its first move is not legal in this game.";
            return Err(why.to_owned());
        }
        self.seat(table);
        self.keep();
        let several =
            (count > 1).then(|| format!("This is the first of the file's {count} trials."));
        self.notice = self.notice.take().or(several);
        Ok(())
    }
}
