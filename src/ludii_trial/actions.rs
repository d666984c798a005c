//! What Ludii calls each action.

use gdc_engine::Action;
use gdc_ir::Aspect;
use gdc_ir::schema::{Features, List, Place, Register, Setting, Tally};
use gdc_runtime::Marks;

use super::format::Record;
use crate::ludemes::Names;

pub(super) struct Namer<'a> {
    pub(super) schema: &'a Setting,
    pub(super) names: &'a Names,
}

/// -1 leaves a number out.
fn given(number: impl Into<i32>) -> Option<i32> {
    Some(number.into()).filter(|&number| number >= 0)
}

fn marked(record: Record, marks: Marks) -> Record {
    record
        .with_any("state", given(marks.state))
        .with_any("rotation", given(marks.rotation))
        .with_any("value", Some(marks.value).filter(|&value| value != -1))
}

impl Namer<'_> {
    pub(super) fn records(&self, actions: &[Action]) -> Vec<Record> {
        let each = actions.iter().flat_map(|it| it.one_by_one(self.schema));
        each.flat_map(|action| self.of(action)).collect()
    }

    fn at(&self, name: &str, at: Place) -> Record {
        let (on, site) = self.schema.layout.site_at(at);
        (Record::new(name).with("type", format!("{on:?}"))).with("to", site)
    }

    fn between(&self, name: &str, ends: [(Place, i16); 2]) -> Record {
        let labels = [
            ["typeFrom", "from", "levelFrom"],
            ["typeTo", "to", "levelTo"],
        ];
        let add = |record: Record, ([on, site, level], end): ([&str; 3], (Place, i16))| {
            let (site_type, number) = self.schema.layout.site_at(end.0);
            (record.with(on, format!("{site_type:?}")).with(site, number))
                .with_any(level, self.level(end.1))
        };
        labels.into_iter().zip(ends).fold(Record::new(name), add)
    }

    fn is_stacking(&self) -> bool {
        self.schema.has(Features::STACKING)
    }

    fn level(&self, level: i16) -> Option<i32> {
        given(level).filter(|_| self.is_stacking())
    }

    fn site(&self, place: Place) -> i32 {
        self.schema.layout.site_at(place).1
    }

    fn of(&self, action: Action) -> Vec<Record> {
        let Action::Mark { at, level, marks } = action else {
            return Vec::from_iter(self.on_sites(action).or_else(|| self.off_sites(action)));
        };
        let each = [
            ("SetState", "state", marks.state.into()),
            ("SetRotation", "rotation", marks.rotation.into()),
            ("SetValue", "value", marks.value),
        ];
        let record = |(name, field, number): (&str, &str, i32)| {
            (self.at(name, at).with_any("level", self.level(level))).with(field, number)
        };
        each.into_iter()
            .filter(|it| it.2 != -1)
            .map(record)
            .collect()
    }

    fn on_sites(&self, action: Action) -> Option<Record> {
        Some(match action {
            Action::Add {
                at,
                what,
                count,
                marks,
            } => {
                let add = self.at("Add", at).with("what", what);
                marked(
                    add.with_any("count", Some(count).filter(|&it| it > 1)),
                    marks,
                )
                .with_any("stack", self.is_stacking().then_some(true))
            }
            Action::Insert {
                at,
                level,
                what,
                state,
            } => (self
                .at("Insert", at)
                .with("level", level)
                .with("what", what))
            .with_any("state", given(state)),
            Action::Move {
                from,
                to,
                from_level,
                to_level,
                marks,
            } => marked(
                self.between("Move", [(from, from_level), (to, to_level)]),
                marks,
            ),
            Action::MoveStack { from, to, to_level } => {
                (self.between("Move", [(from, -1), (to, to_level)])).with("stack", true)
            }
            Action::MoveMany { from, to, count } if self.is_stacking() => {
                (self.between("StackMove", [(from, -1), (to, -1)])).with("numLevel", count)
            }
            Action::MoveMany { from, to, count } => {
                (self.between("Move", [(from, -1), (to, -1)])).with("count", count)
            }
            Action::Copy { from, to } => self.between("Copy", [(from, -1), (to, -1)]),
            Action::Select {
                from,
                to,
                from_level,
                to_level,
            } => self.between("Select", [(from, from_level), (to, to_level)]),
            Action::Remove { at, level } => {
                self.at("Remove", at).with_any("level", self.level(level))
            }
            Action::Doom { at } => self.at("Remove", at).with("applied", false),
            Action::Promote { at, what } => self.at("Promote", at).with("what", what),
            Action::SetCount { at, what, count } => self
                .at("SetCount", at)
                .with("what", what)
                .with("count", count),
            Action::Hide {
                at,
                level,
                from_player,
                aspect,
                hidden,
            } => {
                let name = match aspect {
                    Aspect::Presence => "SetHidden".to_owned(),
                    aspect => format!("SetHidden{aspect:?}"),
                };
                (self
                    .at(&name, at)
                    .with("level", level.max(0))
                    .with("who", from_player))
                .with("value", hidden)
            }
            Action::SetDie { site, face } => (Record::new("SetStateAndUpdateDice")
                .with("site", self.site(site)))
            .with("state", face),
            Action::UseDie { site } => {
                let (site, mut sets) = (self.site(site), self.schema.dice.iter().enumerate());
                let (set, dice) = sets.find(|(_, dice)| dice.sites.contains(&site))?;
                (Record::new("UseDie").with("indexHandDice", set))
                    .with("indexDie", site - dice.sites.start)
                    .with("site", site)
            }
            _ => return None,
        })
    }

    fn off_sites(&self, action: Action) -> Option<Record> {
        let of = |name, player: i32| Record::new(name).with("player", player);
        let spoken = |name, field: &str, number: i32| {
            let words = self.schema.propositions.get(number as usize)?;
            Some((Record::new(name).with(field, words)).with(&format!("{field}Int"), number))
        };
        let memory = |name, list: List, value: i32| {
            let index = usize::from(list.0.checked_sub(List::REMEMBERED.0)?);
            let label = self.names.memories.get(index.wrapping_sub(1));
            Some(
                Record::new(name)
                    .with_any("name", label)
                    .with("value", value),
            )
        };
        Some(match action {
            Action::FinishRoll { all_equal } => {
                Record::new("SetDiceAllEqual").with("value", all_equal)
            }
            Action::SetNext(player) => of("SetNextPlayer", player),
            Action::SetCounter(counter) => Record::new("SetCounter").with("counter", counter),
            Action::Set(register, value) => self.stored(register, value)?,
            Action::SetTally(Tally::Score, player, score) => {
                of("SetScore", player).with("score", score)
            }
            Action::AddScore(player, score) => of("SetScore", player)
                .with("score", score)
                .with("add", true),
            Action::SetTally(Tally::Amount, player, amount) => {
                of("SetAmount", player).with("amount", amount)
            }
            Action::SetTally(Tally::Value, player, value) => {
                of("SetValueOfPlayer", player).with("value", value)
            }
            Action::SetTally(Tally::Team, player, team) => {
                (Record::new("AddPlayerToTeam").with("team", team)).with("player", player)
            }
            Action::SetPending(value) => {
                Record::new("SetPending").with_any("value", Some(value).filter(|&it| it != -1))
            }
            Action::Trigger(player) => Record::new("Trigger")
                .with("event", "Triggered")
                .with("player", player),
            Action::Remember(List::PROPOSALS, number) => spoken("Propose", "proposition", number)?,
            Action::Vote(number) => spoken("Vote", "vote", number)?,
            Action::Remember(list, value) => memory("RememberValue", list, value)?,
            Action::Forget(list, value) => memory("ForgetValue", list, value)?,
            Action::StorePosition => Record::new("StoreStateInContext"),
            Action::SwapSeats(first, second) => Record::new("Swap")
                .with("player1", first)
                .with("player2", second),
            _ => return None,
        })
    }

    fn stored(&self, register: Register, value: i32) -> Option<Record> {
        let by_place = |first: Option<Register>, name, field| {
            let place = register.0.checked_sub(first?.0)?;
            let is_place = (place as usize) < self.schema.layout.places();
            is_place.then(|| self.at(name, place as Place).with(field, value))
        };
        let variable = || {
            let (name, _) = self.names.variables.iter().find(|it| it.1 == register)?;
            Some(
                Record::new("SetVar")
                    .with("name", name)
                    .with("value", value),
            )
        };
        match register {
            Register::UNNAMED => Some(Record::new("SetTemp").with("temp", value)),
            Register::POT => Some(Record::new("SetPot").with("pot", value)),
            Register::TRUMP_SUIT => Some(Record::new("SetTrumpSuit").with("trumpSuit", value)),
            _ => variable()
                .or_else(|| by_place(self.schema.costs, "SetCost", "cost"))
                .or_else(|| by_place(self.schema.site_phases, "SetPhase", "phase")),
        }
    }
}

impl Record {
    /// The sites that an action goes from and to, if it has any.
    pub(super) fn ends(&self) -> Option<[i32; 2]> {
        let (from, to) = (self.get("from"), self.get("to"));
        let has_sites = self.name != "Note";
        (from.or(to).zip(to.or(from)).map(Into::into)).filter(|_| has_sites)
    }
}
