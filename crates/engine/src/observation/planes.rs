//! Which planes a game's observations have: one for each thing that its rules can change.

use gdc_ir::logic::Logic;
use gdc_ir::schema::{Features, List, Register, Setting, Tally};
use gdc_ir::{Kind, Op, Program, Verb};

use crate::Game;
use crate::game::Executable;

/// So many pieces under the top of a stack show their owners in order.
const DEPTH: usize = 3;

/// What a plane shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    /// 1 where this kind of piece is on top.
    Piece(i32),
    /// A fact about each piece that shows, added up by site.
    Pieces(Fact),
    /// How often each site's number is in a list.
    Listed(List),
    /// Where the last move came from, or with 1 where it went.
    Last(usize),
    /// 1 where a fact of logic puts this kind of piece, even under another.
    Stated(u16),
    /// So many bits of the memory of logic, one to a cell. Percepts show only to their own player.
    Bits {
        first: usize,
        count: usize,
        player: Option<usize>,
    },
    /// The same number everywhere.
    Number(Number),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    Buried(i32),
    Owner { who: i32, depth: usize },
    Occupied,
    Count,
    State,
    Rotation,
    Value,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    IsMover(usize),
    IsObserver(usize),
    IsActive(i32),
    IsTriggered(i32),
    IsStage(usize),
    MovesThisTurn,
    Plies,
    Passed,
    Counter,
    Score(usize),
    Tally(Tally, i32),
    Register(Register),
    /// By its site.
    Die(i32),
    /// The number of that die until it is used. It shows only if all of its set do.
    Unused {
        set: usize,
        die: usize,
    },
}

impl Source {
    /// Whether it is only ever 0 or 1.
    pub(super) fn is_binary(self) -> bool {
        use Number::*;
        matches!(
            self,
            Self::Piece(_)
                | Self::Stated(_)
                | Self::Bits { .. }
                | Self::Last(_)
                | Self::Pieces(Fact::Owner { .. } | Fact::Occupied)
                | Self::Number(
                    IsMover(_) | IsObserver(_) | IsActive(_) | IsTriggered(_) | IsStage(_) | Passed
                )
        )
    }
}

/// The planes of a game, or of one game of a match, with their names.
pub(super) fn planes(game: &Game, stage: usize, rules: &Executable) -> Vec<(String, Source)> {
    let mut planes = Planes {
        program: rules.rules.program(),
        schema: rules.rules.schema(),
        found: Vec::new(),
    };
    if let Some(logic) = game.logic() {
        planes.of_logic(game, logic);
        return planes.found;
    }
    planes.of_pieces();
    planes.of_players(game);
    planes.of_dice();
    if game.is_match() {
        planes.number(format!("game {}", stage + 1), Number::IsStage(stage));
    }
    // Rules may keep secrets in these, so a game that has any shows them to nobody.
    if !game.hides_information() {
        planes.of_memory(rules.memory.last_move);
    }
    planes.found
}

struct Planes<'a> {
    program: &'a Program,
    schema: &'a Setting,
    found: Vec<(String, Source)>,
}

impl Planes<'_> {
    fn add(&mut self, name: impl Into<String>, source: Source) {
        let (name, mut nth) = (name.into(), 1);
        let mut unique = name.clone();
        while self.found.iter().any(|(taken, _)| *taken == unique) {
            nth += 1;
            unique = format!("{name} #{nth}");
        }
        self.found.push((unique, source));
    }

    fn number(&mut self, name: impl Into<String>, number: Number) {
        self.add(name, Source::Number(number));
    }

    fn verbs(&self) -> impl Iterator<Item = Verb> {
        self.program.nodes.iter().filter_map(|node| match node.op {
            Op::Act(verb, _) => Some(verb),
            _ => None,
        })
    }

    fn does(&self, verb: Verb) -> bool {
        self.verbs().any(|each| each == verb)
    }

    fn sets(&self, tally: Tally) -> bool {
        let stores = |node: &gdc_ir::Node| node.op == Op::StoreTally(tally);
        self.does(Verb::SetTally(tally)) || self.program.nodes.iter().any(stores)
    }

    /// Whether any action gives a piece a state (0), a rotation (1) or a value (2).
    fn marks(&self, mark: usize) -> bool {
        self.program.nodes.iter().any(|node| {
            let arg = match node.op {
                Op::Act(Verb::Add | Verb::Move | Verb::Mark, _) => node.args.len() - 3 + mark,
                Op::Act(Verb::Insert, _) if mark == 0 => 3,
                _ => return false,
            };
            !matches!(self.program.node(node.args[arg]).op, Op::Int(-1 | 0))
        })
    }

    fn of_pieces(&mut self) {
        let schema = self.schema;
        let kinds = schema
            .each_piece()
            .filter(|(_, piece)| piece.faces.is_empty());
        for (what, piece) in kinds.clone() {
            self.add(&*piece.name, Source::Piece(what));
        }
        let mut add = Vec::new();
        if schema.has(Features::HIDDEN | Features::LARGE_PIECES) {
            add.push(("occupied".to_owned(), Fact::Occupied));
        }
        if schema.has(Features::HIDDEN | Features::LOOSE_SITES) {
            let owner = |who| (format!("P{who} owns"), Fact::Owner { who, depth: 0 });
            add.extend((1..=schema.players).map(owner));
        }
        if schema.has(Features::COUNT | Features::STACKING) {
            add.push(("count".to_owned(), Fact::Count));
        }
        let has_dominoes = schema.pieces.iter().any(|piece| piece.domino.is_some());
        let marks = [
            ("state", Fact::State, self.marks(0)),
            ("rotation", Fact::Rotation, self.marks(1)),
            ("value", Fact::Value, self.marks(2) || has_dominoes),
        ];
        let marks = marks.into_iter().filter(|mark| mark.2);
        add.extend(marks.map(|(name, fact, _)| (name.to_owned(), fact)));
        if schema.has(Features::STACKING) {
            let buried = |what, name| (format!("{name} buried"), Fact::Buried(what));
            add.extend(kinds.map(|(what, piece)| buried(what, &piece.name)));
            for depth in 1..=DEPTH {
                let owner = |who| {
                    (
                        format!("P{who} at depth {depth}"),
                        Fact::Owner { who, depth },
                    )
                };
                add.extend((1..=schema.players).map(owner));
            }
        }
        for (name, fact) in add {
            self.add(name, Source::Pieces(fact));
        }
    }

    fn each_player(&mut self, what: &str, number: impl Fn(i32) -> Number) {
        for player in 1..=self.schema.players {
            self.number(format!("P{player} {what}"), number(player));
        }
    }

    fn of_players(&mut self, game: &Game) {
        let (schema, players) = (self.schema, game.players());
        // The first player is the one for whom all of these are 0.
        for player in 2..=players {
            self.number(format!("P{player} to move"), Number::IsMover(player));
        }
        if game.hides_information() || game.is_simultaneous() || self.does(Verb::SwapSeats) {
            for player in 2..=players {
                self.number(format!("P{player} observes"), Number::IsObserver(player));
            }
        }
        if players > 2 {
            self.each_player("plays on", Number::IsActive);
        }
        if self.does(Verb::SetNext) {
            self.number("moves this turn", Number::MovesThisTurn);
        }
        if schema.has(Features::COUNTS_PLIES) {
            self.number("plies", Number::Plies);
        }
        if game.is_match() || self.sets(Tally::Score) || self.does(Verb::AddScore) {
            self.each_player("score", |player| Number::Score(player as usize));
        }
        let tallies = [
            ("amount", Tally::Amount, self.sets(Tally::Amount)),
            ("phase", Tally::Phase, self.sets(Tally::Phase)),
            ("team", Tally::Team, schema.has(Features::CHANGING_TEAMS)),
        ];
        for (name, tally, _) in tallies.into_iter().filter(|each| each.2) {
            self.each_player(name, |player| Number::Tally(tally, player));
        }
        for (name, register) in [("pot", Register::POT), ("trumps", Register::TRUMP_SUIT)] {
            if self.does(Verb::Set(register)) {
                self.number(name, Number::Register(register));
            }
        }
    }

    fn of_logic(&mut self, game: &Game, logic: &Logic) {
        let cells = super::cells_of_logic(self.schema).unwrap_or(1);
        let mut bits = |prefix: &str, names: Vec<(usize, &String)>, player| {
            for plane in names
                .chunk_by(|a, b| a.0 + 1 == b.0)
                .flat_map(|run| run.chunks(cells))
            {
                let ((first, name), count) = (plane[0], plane.len());
                let rest = if count > 1 {
                    format!(" to {}", plane[count - 1].1)
                } else {
                    String::new()
                };
                self.found.push((
                    format!("{prefix}{name}{rest}"),
                    Source::Bits {
                        first,
                        count,
                        player,
                    },
                ));
            }
        };
        for role in logic.roles.iter().filter(|role| role.player.is_some()) {
            bits(
                &format!("{} sees ", role.name),
                role.percept_bits().zip(&role.percepts).collect(),
                role.player,
            );
        }
        if !game.hides_information() {
            let loose = logic
                .facts
                .iter()
                .enumerate()
                .filter(|(_, fact)| fact.site.is_none());
            bits(
                "",
                loose.map(|(bit, fact)| (bit, &fact.name)).collect(),
                None,
            );
            self.schema
                .each_piece()
                .for_each(|(what, piece)| self.add(&*piece.name, Source::Stated(what as u16)));
        }
        for player in 2..=game.players() {
            self.number(format!("P{player} to move"), Number::IsMover(player));
            self.number(format!("P{player} observes"), Number::IsObserver(player));
        }
    }

    fn of_dice(&mut self) {
        let (is_used, mut nth) = (self.does(Verb::UseDie), 0);
        for (set, dice) in self.schema.dice.iter().enumerate() {
            for (die, site) in dice.sites.clone().enumerate() {
                self.number(format!("die {}", nth + 1), Number::Die(site));
                if is_used {
                    self.number(
                        format!("die {} unused", nth + 1),
                        Number::Unused { set, die },
                    );
                }
                nth += 1;
            }
        }
    }

    fn of_memory(&mut self, reads_last_move: bool) {
        let schema = self.schema;
        if reads_last_move {
            self.add("last from", Source::Last(0));
            self.add("last to", Source::Last(1));
        }
        let lists = [
            ("pending", List::PENDING, self.does(Verb::SetPending)),
            ("visited", List::VISITED, schema.has(Features::VISITED)),
            ("doomed", List::DOOMED, schema.has(Features::DOOMS)),
        ];
        for (name, list, _) in lists.into_iter().filter(|each| each.2) {
            self.add(name, Source::Listed(list));
        }
        let (mut lists, mut variables) = (Vec::new(), Vec::new());
        for verb in self.verbs() {
            match verb {
                Verb::Remember(list) if list.0 >= List::REMEMBERED.0 => lists.push(list.0),
                Verb::Set(Register::POT | Register::TRUMP_SUIT) => {}
                Verb::Set(register) => variables.push(register.0),
                _ => {}
            }
        }
        lists.sort_unstable();
        lists.dedup();
        for (nth, list) in (1..).zip(lists) {
            self.add(format!("remembered {nth}"), Source::Listed(List(list)));
        }
        variables.sort_unstable();
        variables.dedup();
        // The rules set these too, but they are no variables.
        let tables = [schema.costs, schema.site_phases, schema.payoffs];
        variables.retain(|&register| !tables.contains(&Some(Register(register))));
        for (nth, register) in (1..).zip(variables) {
            self.number(
                format!("variable {nth}"),
                Number::Register(Register(register)),
            );
        }
        if self.sets(Tally::Value) {
            self.each_player("value", |player| Number::Tally(Tally::Value, player));
        }
        if self.does(Verb::Trigger) {
            self.each_player("triggered", Number::IsTriggered);
        }
        if self.does(Verb::SetCounter) {
            self.number("counter", Number::Counter);
        }
        let passes = |node: &gdc_ir::Node| matches!(node.op, Op::Emit(it) if it.kind == Kind::Pass);
        if self.program.nodes.iter().any(passes) {
            self.number("passed", Number::Passed);
        }
    }
}
