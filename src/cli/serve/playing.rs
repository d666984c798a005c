//! The operations of `gdc serve` on one position.

use gdc_agents::{Strategy, Table};
use gdc_engine::{ChanceNode, Move, Position, Script, stream};
use serde_json::{Value, json};

use super::request::Reply;

pub(super) struct Playing {
    position: Position,
    /// The draw that chance is to make.
    node: Option<ChanceNode>,
    past: Past,
}

/// What it takes to undo each request.
enum Past {
    /// How many plies there were before it.
    Sampled(Vec<usize>),
    Explicit(Vec<(Position, Option<ChanceNode>)>),
}

impl Playing {
    pub(super) fn sampled(position: Position) -> Self {
        Self {
            position,
            node: None,
            past: Past::Sampled(Vec::new()),
        }
    }

    pub(super) fn explicit((position, node): (Position, Option<ChanceNode>)) -> Self {
        Self {
            position,
            node,
            past: Past::Explicit(Vec::new()),
        }
    }

    /// The copy has nothing to undo.
    pub(super) fn copy(&self) -> Self {
        match self.past {
            Past::Sampled(_) => Self::sampled(self.position.clone()),
            Past::Explicit(_) => Self::explicit((self.position.clone(), self.node.clone())),
        }
    }

    pub(super) fn show(&self) -> Value {
        self.with_chance(json!(self.position.referees_view()))
    }

    fn with_chance(&self, mut shown: Value) -> Value {
        if self.node.is_some() {
            (shown["mover"], shown["chance"]) = (0.into(), true.into());
        }
        shown
    }

    /// The position, for what only a player can be asked.
    fn of_a_player(&mut self) -> Reply<&mut Position> {
        match self.node {
            Some(_) => Err("chance is to move; `moves` lists its outcomes".into()),
            None => Ok(&mut self.position),
        }
    }

    /// About a move, or else about the end of the game.
    pub(super) fn why(&mut self, wanted: Option<&str>) -> Reply {
        let position = self.of_a_player()?;
        Ok(match wanted {
            Some(text) => json!(position.why(text)?),
            None => json!(position.why_ended()?),
        })
    }

    pub(super) fn eval(&mut self, game: &crate::Game, expression: &str) -> Reply {
        Ok(json!(game.eval(self.of_a_player()?, expression)?))
    }

    pub(super) fn view(&mut self, player: usize) -> Reply {
        let players = self.position.game().players();
        if !(1..=players).contains(&player) {
            return Err(format!("there is no player {player}; they go from 1 to {players}").into());
        } else if self.node.is_none() {
            self.position.move_count()?;
        }
        let mut shown = self.with_chance(json!(self.position.view(player)));
        shown["information_state"] = self.position.information_state(player).into();
        Ok(shown)
    }

    pub(super) fn moves(&mut self, script: Script) -> Reply {
        if matches!(self.past, Past::Explicit(_)) && script != Script::default() {
            return Err("with explicit chance, `play` makes the draws".into());
        } else if let Some(node) = &self.node {
            let outcome = |(outcome, probability)| json!({ "text": format!("outcome {outcome}"), "probability": probability });
            return Ok(json!({ "moves": node.outcomes().map(outcome).collect::<Value>() }));
        }
        let position = &mut self.position;
        position.fix_chance(script);
        let describe = |(listed, text): (Move, String)| match (listed.from(), listed.to()) {
            _ if listed.is_pass() => json!({ "pass": true, "text": text }),
            (None, None) => json!({ "text": text }),
            (from, to) => json!({ "from": from.or(to), "to": to.or(from), "text": text }),
        };
        let moves = position.moves()?.into_iter().zip(position.move_texts()?);
        let mut reply = json!({ "moves": moves.map(describe).collect::<Value>() });
        let dice = position.dice()?;
        if !dice.is_empty() {
            reply["dice"] = dice.into();
        }
        Ok(reply)
    }

    pub(super) fn play(&mut self, index: usize) -> Reply {
        self.change(|position, node, is_explicit| match node {
            Some(node) => {
                let (outcome, _) = node.outcomes().nth(index).ok_or_else(|| {
                    let last = node.outcomes().count() - 1;
                    format!("there is no move {index}; the moves go from 0 to {last}")
                })?;
                Ok(node.resolve(position, outcome)?)
            }
            None if is_explicit => Ok(position.advance_explicitly(index)?),
            None => Ok(position.play(index).map(|()| None)?),
        })
    }

    /// By player, the position in which they choose, if they do in this round.
    fn choosers(&mut self) -> Reply<Vec<Option<Position>>> {
        let players = self.position.game().players();
        let mut by_player = vec![None; players];
        for chooser in self.of_a_player()?.choosers()? {
            let player = chooser.mover().clamp(1, players);
            by_player[player - 1] = Some(chooser);
        }
        Ok(by_player)
    }

    pub(super) fn legal(&mut self) -> Reply {
        if self.position.game().logic().is_some() {
            return Ok(json!({ "legal": self.of_a_player()?.moves_by_role() }));
        }
        let texts = |it: Option<Position>| it.map_or(Ok(Vec::new()), |mut it| it.move_texts());
        let legal = self.choosers()?.into_iter().map(texts);
        Ok(json!({ "legal": legal.collect::<Result<Vec<_>, _>>()? }))
    }

    pub(super) fn step(&mut self, texts: &[Option<String>]) -> Reply {
        if self.of_a_player()?.game().logic().is_some() {
            let texts: Option<Vec<&str>> = texts.iter().map(Option::as_deref).collect();
            let texts = texts.ok_or("in a game of GDL every role moves at every step")?;
            return self.change(|position, _, _| Ok(position.play_roles(&texts).map(|()| None)?));
        }
        let (choosers, mut joint) = (self.choosers()?, Vec::new());
        if self.position.is_over() {
            return Err("the game is over".into());
        } else if texts.len() != choosers.len() {
            let (wanted, given) = (choosers.len(), texts.len());
            return Err(
                format!("`step` takes a move for each of {wanted} roles, not {given}").into(),
            );
        }
        for (player, pair) in (1..).zip(choosers.into_iter().zip(texts)) {
            match pair {
                (Some(mut chooser), Some(text)) => joint.push(chooser.parse_move(text)?),
                (Some(_), None) => return Err(format!("P{player} must move").into()),
                (None, Some(_)) => return Err(format!("P{player} has no move; give null").into()),
                (None, None) => {}
            }
        }
        self.change(|position, _, is_explicit| match is_explicit {
            false => Ok(position.play_joint(&joint).map(|()| None)?),
            true => joint.iter().try_fold(None, |node, &chosen| {
                if node.is_some() {
                    return Err("chance moves between the players here; use `play`".into());
                }
                let index = position.index_of(chosen)?;
                Ok(position.advance_explicitly(index)?)
            }),
        })
    }

    /// Makes a change that one `undo` takes back. It is told whether chance is explicit, and gives the next draw.
    fn change(
        &mut self,
        make: impl FnOnce(&mut Position, Option<&ChanceNode>, bool) -> Reply<Option<ChanceNode>>,
    ) -> Reply {
        match &mut self.past {
            Past::Sampled(marks) => {
                let before = self.position.plies();
                let outcome = make(&mut self.position, None, false);
                // A move that met a fault can be undone too.
                marks.extend((self.position.plies() > before).then_some(before));
                outcome?;
            }
            Past::Explicit(earlier) => {
                let mut position = self.position.clone();
                let node = make(&mut position, self.node.as_ref(), true)?;
                earlier.push((
                    std::mem::replace(&mut self.position, position),
                    std::mem::replace(&mut self.node, node),
                ));
            }
        }
        Ok(self.show())
    }

    pub(super) fn undo(&mut self) -> Reply {
        const NONE: &str = "there is no move to undo";
        match &mut self.past {
            Past::Sampled(marks) => {
                let before = marks.pop().ok_or(NONE)?;
                while self.position.plies() > before && self.position.undo() {}
            }
            Past::Explicit(earlier) => (self.position, self.node) = earlier.pop().ok_or(NONE)?,
        }
        Ok(self.show())
    }

    pub(super) fn choose(&mut self, agent: &str, seed: u64) -> Reply {
        let position = self.of_a_player()?;
        let strategy = agent.parse::<Strategy>();
        let strategy = strategy.and_then(|agent| agent.check(position.game()).map(|()| agent));
        let strategy = strategy.map_err(|error| error.to_string())?;
        if position.move_count()? == 0 {
            return Err("the game is over".into());
        }
        let mut table = Table::of([&strategy], stream(seed, position.plies() as u64));
        let index = table.choose(&mut position.clone())?;
        Ok(json!({ "move": index, "text": position.move_text(index) }))
    }

    pub(super) fn playout(&mut self, count: u32, seed: u64) -> Reply {
        if count == 0 {
            return Err("\"count\" must be at least 1".into());
        }
        let start = &*self.of_a_player()?;
        let (mut position, mut plies) = (start.clone(), 0);
        let mut totals = vec![0.0; start.game().players()];
        for number in 0..count {
            position.copy_untracked(start);
            position.reseed(stream(seed, number.into()));
            plies += position.roll_out(usize::MAX)?;
            for (player, total) in (1..).zip(&mut totals) {
                *total += position.value(position.player_in(start.seat_of(player)));
            }
        }
        let mean = |total: f64| total / f64::from(count);
        let values: Value = totals.into_iter().map(mean).collect();
        Ok(json!({ "playouts": count, "values": values, "plies": mean(plies as f64) }))
    }
}
