//! The legal moves as a person is offered them: each once, with a name of its own.

use std::collections::HashMap;

use serde::Serialize;

use crate::engine::{PlayError, Position};
use crate::ir::{Action, Features, Kind, Machine, Move};
use crate::render::place_names;
use crate::state::{Place, Tally};

/// How many kinds of fact can tell two moves apart.
const DETAILS: usize = 7;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Choice {
    /// Among the position's moves.
    pub(crate) index: usize,
    /// The places that it goes from and to, which may be the same.
    pub(crate) ends: Option<[Place; 2]>,
    pub(crate) text: String,
}

/// A legal move, and all that it does before its consequences are known.
pub(super) struct Spelt {
    listed: Move,
    pub(super) actions: Vec<Action>,
}

pub(super) fn spelt(position: &mut Position, index: usize) -> Result<Spelt, PlayError> {
    position.spelt(index).map(|(listed, actions)| Spelt { listed, actions })
}

impl Spelt {
    /// The roll that was made before the player chose this move, if one was.
    pub(super) fn roll(&self) -> &[Action] {
        let end = self.actions.iter().position(|action| matches!(action, Action::FinishRoll { .. }));
        let is_roll = |action: &Action| matches!(action, Action::SetDie { .. });
        let before = end.filter(|&end| self.listed.kind != Kind::Roll && self.actions[..end].iter().all(is_roll));
        before.map_or(&[], |end| &self.actions[..=end])
    }

    pub(super) fn ends(&self, m: &Machine) -> Option<[Place; 2]> {
        let (layout, listed) = (&m.setting.layout, self.listed);
        let [from, to] = [(0, listed.from), (1, listed.to)].map(|(end, site)| {
            Some(layout.layer(listed.on[end]).place(site.into())).filter(|&place| usize::from(place) < layout.places())
        });
        Some([from.or(to)?, to.or(from)?]).filter(|_| !listed.kind.is_pass())
    }

    fn name(&self, m: &Machine, places: &[String]) -> String {
        let sites = self.ends(m).map(|ends| ends.map(|place| places[usize::from(place)].as_str()));
        let sites = sites.map(|[from, to]| if from == to { to.to_owned() } else { format!("{from}-{to}") });
        let word = |prefix: &str, of: &dyn Fn(Action) -> Option<String>| {
            format!("{prefix} {}", self.actions.iter().find_map(|&action| of(action)).unwrap_or_default())
                .trim_end()
                .to_owned()
        };
        let motion = |action| match action {
            Action::Vote(number) | Action::Remember(_, number) => m.setting.propositions.get(number as usize).cloned(),
            _ => None,
        };
        match (self.listed.kind, sites) {
            (Kind::Pass | Kind::ForcedPass, _) => "pass".to_owned(),
            (Kind::Roll, _) => "roll".to_owned(),
            (Kind::SwapPlayers, _) => "swap".to_owned(),
            (Kind::Propose, _) => word("propose", &motion),
            (Kind::Vote, _) => word("vote", &motion),
            (Kind::Bet, _) => word("bet", &|action| match action {
                Action::SetTally(Tally::Amount, _, amount) => Some(amount.to_string()),
                _ => None,
            }),
            (Kind::ChooseNext, _) => word("next", &|action| match action {
                Action::SetNext(player) => Some(format!("P{player}")),
                _ => None,
            }),
            (Kind::ChooseTrumps, _) => word("trumps", &|action| match action {
                Action::Set(_, suit) => Some(suit.to_string()),
                _ => None,
            }),
            (Kind::Remove, Some(sites)) => format!("x{sites}"),
            (_, Some(sites)) => sites,
            (_, None) => "go".to_owned(),
        }
    }

    /// What might tell this move from another between the same sites, the most telling first.
    fn details(&self, m: &Machine, places: &[String]) -> [String; DETAILS] {
        let mut details: [Vec<String>; DETAILS] = Default::default();
        let piece =
            |what: u16| m.setting.pieces.get(usize::from(what)).map_or(String::new(), |piece| piece.name.clone());
        let place = |at: Place| places.get(usize::from(at)).map_or("", String::as_str);
        for &action in &self.actions {
            match action {
                Action::Add { what, .. } | Action::Insert { what, .. } | Action::Promote { what, .. } => {
                    details[0].push(piece(what))
                }
                Action::MoveMany { count, .. } => details[1].push(format!("{count} pieces")),
                Action::Remove { at, .. } | Action::Doom { at } => details[2].push(format!("x{}", place(at))),
                Action::UseDie { site } => details[5].push(place(site).to_owned()),
                _ => {}
            }
            if let Action::Add { marks, .. } | Action::Move { marks, .. } | Action::Mark { marks, .. } = action {
                let numbers =
                    [("state", marks.state.into()), ("rotation", marks.rotation.into()), ("value", marks.value)];
                details[3].extend(
                    numbers.iter().filter(|(_, number)| *number >= 0).map(|(name, number)| format!("{name} {number}")),
                );
            }
        }
        if m.setting.has(Features::STACKING) {
            details[4].push(format!("level {}", self.listed.levels[0] + 1));
        }
        details[6].push(format!("{:?}", self.listed.kind).to_lowercase());
        details.map(|words| words.join(" "))
    }
}

pub(super) fn choices(position: &mut Position) -> Result<Vec<Choice>, PlayError> {
    let places = &place_names(position.machine().setting);
    let moves: Vec<Spelt> =
        (0..position.move_count()?).map(|index| spelt(position, index)).collect::<Result<_, _>>()?;
    let m = position.machine();
    let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, one) in moves.iter().enumerate() {
        let group = namesakes.entry(one.name(m, places)).or_default();
        let is_same =
            |&other: &usize| moves[other].actions == one.actions && moves[other].listed.levels == one.listed.levels;
        if !group.iter().any(is_same) {
            group.push(index);
        }
    }
    let mut choices = Vec::new();
    for (name, group) in namesakes {
        let details: Vec<_> = group.iter().map(|&index| moves[index].details(m, places)).collect();
        let mut texts = vec![name; group.len()];
        for details in (0..DETAILS).map(|kind| details.iter().map(|of_move| of_move[kind].as_str()).collect::<Vec<_>>())
        {
            let earlier = texts.clone();
            let helps = |own: usize| {
                (0..group.len()).any(|other| earlier[other] == earlier[own] && details[other] != details[own])
            };
            for own in (0..group.len()).filter(|&own| !details[own].is_empty() && helps(own)) {
                texts[own] += &format!(" {}", details[own]);
            }
        }
        for (own, &index) in group.iter().enumerate() {
            let text = match texts[..own].iter().filter(|&text| *text == texts[own]).count() {
                0 => texts[own].clone(),
                earlier => format!("{} ({})", texts[own], earlier + 1),
            };
            choices.push(Choice { index, ends: moves[index].ends(m), text });
        }
    }
    choices.sort_by_key(|choice| (choice.ends.is_none(), choice.ends, choice.index));
    Ok(choices)
}

/// The name of one move, without the cost of naming them all.
pub(super) fn plain_name(position: &mut Position, index: usize) -> Result<String, PlayError> {
    Ok(spelt(position, index)?.name(position.machine(), &place_names(position.machine().setting)))
}
