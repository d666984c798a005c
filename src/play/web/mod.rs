//! The game behind the browser's page.
//!
//! One thread owns all of it, and takes [`Event`]s from the server's threads and from searches.

mod about;
mod commands;
mod easel;
mod facts;
mod history;
mod http;
mod levels;
mod offers;
mod protocol;
mod reasons;
mod rules;
mod search;
mod seating;
mod shelf;
mod table;
mod view;

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, UNIX_EPOCH};

use gdc_engine::Trial;
use gdc_render::Design;
use serde_json::{Value, json};

pub(crate) use http::Server;
pub(crate) use shelf::Shelf;

use self::about::About;
use self::easel::Easel;
use self::levels::Levels;
use self::protocol::{Call, Event, Wait};
use self::rules::{Edit, Rules};
use self::shelf::Company;
use self::table::Table;
use super::Seat;
use crate::{Game, Settings, Source};

/// How often the files are looked at.
const WATCH: Duration = Duration::from_millis(250);
/// A tab that waits for news is answered after so long anyway, which shows whether it is still there.
const PATIENCE: Duration = Duration::from_secs(5);

/// What the command line asks for.
pub(crate) struct Launch {
    pub(crate) source: Source,
    pub(crate) settings: Settings,
    pub(crate) design: Design,
    pub(crate) seats: Vec<Seat>,
    pub(crate) seed: u64,
    /// If so, only a game of that seed is gone on with.
    pub(crate) is_seed_chosen: bool,
}

/// What outlasts any one game, and any one version of its rules.
pub(crate) struct Host {
    rules: Rules,
    about: About,
    easel: Easel,
    shelf: Shelf,
    levels: Levels,
    launched: Vec<Seat>,
    seed: u64,
    is_seed_chosen: bool,
    /// `None` until some version can be played.
    table: Option<Table>,
    /// Goes up whenever a page may have to change.
    revision: u64,
    /// The revision at which the position last changed.
    stamp: u64,
    /// For every tab, until the next move.
    notice: Option<String>,
    /// Why the game is not on disk.
    unsaved: Option<String>,
    port: u16,
    events: Sender<Event>,
}

fn names(seats: &[Seat]) -> Vec<String> {
    seats.iter().map(Seat::to_string).collect()
}

impl Host {
    pub(crate) fn new(launch: Launch, shelf: Shelf, server: &Server) -> Self {
        // A page that was open on an earlier run of the server must not find its own revision here.
        let revision = u64::from(rand::random::<u32>()) << 20;
        Self {
            rules: Rules::new(launch.source, launch.settings),
            about: About::default(),
            easel: Easel::new(launch.design),
            shelf,
            levels: Levels::with(&launch.seats),
            launched: launch.seats,
            seed: launch.seed,
            is_seed_chosen: launch.is_seed_chosen,
            table: None,
            revision,
            stamp: revision,
            notice: None,
            unsaved: None,
            port: server.port,
            events: server.sender.clone(),
        }
    }

    /// Answers the page for as long as the process lives.
    pub(crate) fn serve(mut self, server: &Server) {
        let first = self.rules.compile();
        self.follow(first);
        let (mut looked, mut waiting) =
            (Instant::now(), Vec::<(Wait, Sender<Value>, Instant)>::new());
        loop {
            match server.events.recv_timeout(WATCH) {
                Ok(Event::Call(call, reply)) => _ = reply.send(self.answer(call)),
                Ok(Event::Wait(wait, reply)) => {
                    self.table
                        .iter_mut()
                        .for_each(|it| it.seating.hear(&wait.tab));
                    waiting.push((wait, reply, Instant::now()));
                }
                Ok(Event::Thought(number, chosen)) => {
                    self.revision += 1;
                    if (self.table.as_mut()).is_some_and(|table| table.conclude(number, chosen)) {
                        self.moved();
                    }
                }
                Err(_) => {}
            }
            if looked.elapsed() >= WATCH {
                if let Some(edit) = self.rules.look() {
                    self.follow(edit);
                }
                looked = Instant::now();
            }
            let is_due = |(wait, _, since): &mut (Wait, _, Instant)| {
                wait.seen != self.revision || since.elapsed() >= PATIENCE
            };
            for (_, reply, _) in waiting.extract_if(.., is_due) {
                reply.send(self.revision.into()).ok();
            }
        }
    }

    /// Takes up a new version of the rules. The last good one stays playable until there is another.
    fn follow(&mut self, edit: Edit) {
        self.revision += 1;
        let Edit::Playable(game) = edit else {
            return;
        };
        let table = match &self.table {
            Some(old) => {
                let trial = old.uncut.as_ref().unwrap_or(old.history.trial());
                let table = Table::new(&game, trial, &old.seating.seats, &old.seating.tabs);
                table.map(|table| Table {
                    kept: old.kept,
                    is_paused: old.is_paused,
                    ..table
                })
            }
            None => self.resume(&game),
        };
        let mut easel = Easel::new(self.easel.design().clone());
        match table.and_then(|it| easel.prepare(it.history.present()).map(|()| it)) {
            Ok(table) => {
                let has_changed = |old: &Table| old.game.digest() != game.digest();
                let is_replayed = self.table.as_ref().is_some_and(has_changed) && table.plies() > 0;
                let replayed = is_replayed
                    .then_some("The rules have changed, and every move so far is still legal.");
                self.about = About::new(&game, &self.rules.source, &self.rules.settings);
                self.easel = easel;
                self.seat(table);
                let other = (self.shelf.complaint.take()).or(replayed.map(str::to_owned));
                self.notice = self.notice.take().or(other);
            }
            Err(why) => self.rules.problem = Some(why),
        }
    }

    /// The game that was played last, or else a new one.
    fn resume(&self, game: &Game) -> Result<Table, String> {
        let is_wanted = |&id: &usize| {
            self.shelf.complaint.is_none()
                && (!self.is_seed_chosen || self.shelf.games[id].trial.seed == self.seed)
        };
        let latest = self.shelf.latest().first().copied().filter(is_wanted);
        let Some((id, mut table)) = latest.and_then(|id| Some((id, self.reopen(game, id).ok()?)))
        else {
            return self.deal(game, &self.launched);
        };
        if self.shelf.games[id].company.launched != names(&self.launched) {
            let asked = self.deal(game, &self.launched)?;
            // Whoever took or left a seat would see what was hidden from them.
            if table.has_secrets() && asked.seating.people() != table.seating.people() {
                return Ok(asked);
            }
            table.seating.seats = asked.seating.seats;
        }
        Ok(table)
    }

    /// A game from the shelf, with those who played it.
    fn reopen(&self, game: &Game, id: usize) -> Result<Table, String> {
        let kept = self.shelf.games.get(id).ok_or("There is no such game.")?;
        let seat = |name: &String| self.levels.find(name).or_else(|| self.levels.find("auto"));
        let seats: Vec<Seat> = match &kept.company.seats[..] {
            [] => self.launched.clone(),
            names => names.iter().filter_map(seat).collect(),
        };
        Ok(Table {
            kept: Some(id),
            ..Table::new(game, &kept.trial, &seats, &kept.company.tabs)?
        })
    }

    /// A new game, whose chance is not that of any other: the same deal would have secrets that have been found out.
    fn deal(&self, game: &Game, seats: &[Seat]) -> Result<Table, String> {
        let present = self.table.iter().map(|table| table.history.trial());
        let earlier = (self.shelf.games.iter().map(|kept| &kept.trial)).chain(present);
        let numbers = earlier
            .filter(|it| it.seed == self.seed)
            .map(|it| it.number);
        let number = numbers.max().map_or(0, |last| last.wrapping_add(1));
        Table::new(game, &Trial::new(self.seed, number), seats, &[])
    }

    /// Puts a game on the page.
    fn seat(&mut self, table: Table) {
        self.revision += 1;
        (self.stamp, self.notice) = (self.revision, table.cut());
        self.table = Some(table);
    }

    /// Notes that a move has been made or taken back.
    fn moved(&mut self) {
        self.revision += 1;
        (self.stamp, self.notice) = (self.revision, None);
        // The moves that were cut stay on the shelf, and this is now another game.
        if let Some(table) = &mut self.table
            && table.uncut.take().is_some()
        {
            table.kept = None;
        }
        self.keep();
    }

    /// Puts the present game on the shelf.
    fn keep(&mut self) {
        let Some(table) = &mut self.table else {
            return;
        };
        let company = Company {
            launched: names(&self.launched),
            seats: names(&table.seating.seats),
            tabs: table.seating.tabs.clone(),
            port: self.port,
        };
        let trial = table.uncut.as_ref().unwrap_or(table.history.trial());
        let (id, written) = self.shelf.put(table.kept, trial, company);
        (table.kept, self.unsaved) = (Some(id), written.err());
    }

    fn answer(&mut self, mut call: Call) -> Value {
        self.table
            .iter_mut()
            .for_each(|it| it.seating.hear(&call.tab));
        let is_current = call.stamp == Some(self.stamp);
        let command = (call.command.take()).filter(|it| is_current || !it.is_about_the_position());
        let (answer, refusal) = match command.map(|command| self.obey(command, &call)) {
            Some(Ok(answer)) => (answer, None),
            Some(Err(why)) => (Value::Null, Some(why)),
            None => (Value::Null, None),
        };
        let shown = self
            .table
            .as_ref()
            .map(|table| view::of(table, &call, &self.about, &mut self.easel));
        let (game, fault) = shown.map_or((Value::Null, None), |shown| match shown {
            Ok(shown) => shown,
            Err(why) => (Value::Null, Some(why)),
        });
        json!({
            "revision": self.revision,
            "stamp": self.stamp,
            "problem": self.rules.problem.clone().or(fault),
            "notice": refusal.or(self.unsaved.clone()).or(self.notice.clone()),
            "answer": answer,
            "game": game,
            "about": self.about,
            "levels": self.levels,
            "style": self.easel.design().style,
            "layout": self.easel.design().layout,
            "earlier": self.earlier_games(),
        })
    }

    fn earlier_games(&self) -> Vec<Value> {
        let present = self.table.as_ref().and_then(|table| table.kept);
        let listed = self.shelf.latest().into_iter().filter_map(|id| {
            let kept = &self.shelf.games[id];
            let since = kept.changed.duration_since(UNIX_EPOCH).unwrap_or_default();
            (Some(id) != present && !kept.trial.plies.is_empty()).then(|| {
                json!({
                    "id": id,
                    "plies": kept.trial.plies.len(),
                    "over": kept.trial.ranking.is_some(),
                    "time": since.as_secs(),
                })
            })
        });
        listed.collect()
    }
}
