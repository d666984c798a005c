//! Effects that set a number: of a site, of a player or of the game.

use super::clauses::Then;
use super::single_action;
use crate::board::SiteType;
use crate::check::{OneOrMany, choice, keywords, ludemes};
use crate::ir::{Action, Aspect, Cond, Features, Int, Machine, Marks, Move, Moves, Reads, Region, Role};
use crate::ludemes::{IntOrRole, Lowerer, PlayerOrRole, SiteOrRegion};
use crate::state::{Layer, Players, Register, Tally};

keywords!(Aspect, "something that can be hidden", [What, Who, State, Count, Rotation, Value]);
choice!(enum HiddenSites { Site("at": Int), Region(Region) });
choice!(
    enum Scorers {
        Numbers(Vec<Int>),
        Roles(Vec<Role>),
    }
);

ludemes!(
    /// Sets how many pieces are on a site.
    #[ludeme("set Count", example = "(set Count at:(last To) 2)", implies = [SetCount])]
    fn set_count(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named] _level: Option<Int>,
        count: Int,
        then: Then,
    ) -> Moves {
        cx.require(Features::LOOSE_SITES);
        let layer = cx.layer(on);
        let rule = cx.effect(move |m| {
            let at = layer.place(at.eval(m));
            Some(Action::SetCount { at, count: count.eval(m), what: m.state.top(at).what })
        });
        Ok(rule.followed_by(then))
    }

    /// Sets the local state of a site, or the value of its piece. A negative number does nothing.
    #[ludeme("set State" | "set Value", example = "(set State at:(last To) 1)")]
    fn set_mark(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named]
        #[default("-1")]
        level: Int,
        number: Int,
        then: Then,
    ) -> Moves {
        let (layer, is_state) = (cx.layer(on), cx.head() == "set State");
        let rule = single_action(Reads::POSITION | cx.reads(), move |m| {
            let (number, level, site) = (number.eval(m), level.eval(m), at.eval(m));
            let marks = if is_state { Marks::new(number, -1, -1) } else { Marks::new(-1, -1, number) };
            let action = Action::Mark { at: layer.place(site), level: level as i16, marks };
            (number >= 0 && level >= -1 && layer.has(site)).then_some((Move::EFFECT.at(layer.on, site), action))
        });
        Ok(rule.followed_by(then))
    }

    /// Hides sites, or some facts about them, from a player, or shows them again.
    #[ludeme("set Hidden", example = "(set Hidden What at:(last To) to:Next)", implies = [HiddenInformation])]
    fn set_hidden(
        cx: &mut Lowerer,
        aspects: Option<OneOrMany<Aspect>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        #[named]
        #[default("0")]
        level: Int,
        #[default("True")] hidden: Cond,
        #[named] to: PlayerOrRole,
        then: Then,
    ) -> Moves {
        let hiding = Hiding::new(cx, aspects, on, sites, level, hidden, to);
        let rule = cx.moves(move |m| {
            let start = m.actions.len();
            hiding.push(m);
            m.offer_built(Move::EFFECT, start);
        });
        Ok(rule.followed_by(then))
    }

    /// Sets a player's value.
    #[ludeme("set Value", example = "(set Value Mover 1)")]
    fn set_player_value(cx: &mut Lowerer, player: PlayerOrRole, value: Int, then: Then) -> Moves {
        let player = player.number(cx);
        let rule = cx.effect(move |m| {
            let (player, value) = (player.eval(m), value.eval(m));
            (0..=m.setting.players).contains(&player).then_some(Action::SetTally(Tally::Value, player, value))
        });
        Ok(rule.followed_by(then))
    }

    /// Sets a player's score, or adds to it.
    #[ludeme("set Score" | "addScore", example = "(addScore Mover 1)", implies = [Scoring])]
    fn score(cx: &mut Lowerer, player: PlayerOrRole, points: Int, then: Then) -> Moves {
        let player = match player {
            PlayerOrRole::Player(player) => IntOrRole::Int(player.0),
            PlayerOrRole::Role(role) => IntOrRole::Role(role),
        };
        Ok(scoring(cx, player, points).followed_by(then))
    }

    /// Adds to the scores of several players.
    #[ludeme("addScore", example = "(addScore {P1 P2} {1 2})", implies = [Scoring])]
    fn add_scores(cx: &mut Lowerer, players: Scorers, points: Vec<Int>, then: Then) -> Moves {
        let players: Vec<_> = match players {
            Scorers::Numbers(numbers) => numbers.into_iter().map(IntOrRole::Int).collect(),
            Scorers::Roles(roles) => roles.into_iter().map(IntOrRole::Role).collect(),
        };
        let parts = players.into_iter().zip(points).map(|(player, points)| scoring(cx, player, points));
        Ok(Moves::all(parts.collect()).followed_by(then))
    }

    /// Puts players in a team.
    #[ludeme("set Team", example = "(set Team 1 {P1 P2})", implies = [Team])]
    fn set_team(cx: &mut Lowerer, team: Int, members: Vec<Role>, then: Then) -> Moves {
        cx.require(Features::TEAMS | Features::CHANGING_TEAMS);
        let members: Vec<Int> = members.into_iter().map(|role| cx.role(role)).collect();
        let rule = cx.moves(move |m| {
            let (start, team) = (m.actions.len(), team.eval(m));
            for member in &members {
                let player = member.eval(m);
                m.actions.extend((1..=m.setting.players).contains(&player).then_some(Action::SetTally(
                    Tally::Team,
                    player,
                    team,
                )));
            }
            m.offer_built(Move::EFFECT, start);
        });
        Ok(rule.followed_by(then))
    }

    /// Leaves a value, or some sites, for the next move to see.
    #[ludeme("set Pending", example = "(set Pending (last From))")]
    fn set_pending(
        cx: &mut Lowerer,
        values: Option<SiteOrRegion>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(match values.unwrap_or(SiteOrRegion::Site(Int::Const(-1))) {
            SiteOrRegion::Site(value) => cx.effect(move |m| Some(Action::SetPending(value.eval(m)))),
            SiteOrRegion::Region(region) => cx.moves(move |m| {
                let sites = region.eval(m);
                if !sites.is_empty() {
                    m.offer_all(Move::EFFECT, sites.iter().map(Action::SetPending));
                }
            }),
        })
    }

    /// Sets a variable.
    #[ludeme("set Var", example = "(set Var \"Steps\" 2)")]
    fn set_var(cx: &mut Lowerer, name: Option<String>, #[default("-1")] value: Int, then: Then) -> Moves {
        let register = cx.variable(name.as_deref());
        Ok(cx.effect(move |m| Some(Action::Set(register, value.eval(m)))).followed_by(then))
    }

    /// Sets the counter, which goes up by one after every move.
    #[ludeme("set Counter", example = "(set Counter)")]
    fn set_counter(
        cx: &mut Lowerer,
        #[default("-1")] value: Int,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(cx.effect(move |m| Some(Action::SetCounter(value.eval(m)))))
    }

    /// Sets the pot.
    #[ludeme("set Pot", example = "(set Pot 0)")]
    fn set_pot(
        cx: &mut Lowerer,
        #[default("-1")] value: Int,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(cx.effect(move |m| Some(Action::Set(Register::POT, value.eval(m)))))
    }

    /// Adds a value to a list in memory.
    #[ludeme("remember Value", example = "(remember Value \"Seen\" (last To))")]
    fn remember_value(
        cx: &mut Lowerer,
        name: Option<String>,
        value: Int,
        #[named]
        #[default("False")]
        unique: Cond,
        then: Then,
    ) -> Moves {
        let list = cx.memory(name.as_deref());
        let rule = cx.effect(move |m| {
            let value = value.eval(m);
            (!(unique.eval(m) && m.state.list(list).contains(&value))).then_some(Action::Remember(list, value))
        });
        Ok(rule.followed_by(then))
    }

    /// Empties a list in memory, or without a name all of them.
    #[ludeme("forget Value", example = "(forget Value \"Seen\" All)")]
    fn forget_all(cx: &mut Lowerer, name: Option<String>, _all: Everything, then: Then) -> Moves {
        let only = name.map(|name| cx.memory(Some(&name)));
        let rule = cx.moves(move |m| {
            let start = m.actions.len();
            for list in m.state.memories().filter(|&list| only.is_none_or(|only| only == list)) {
                m.actions.extend(m.state.list(list).iter().map(|&value| Action::Forget(list, value)));
            }
            if m.actions.len() > start {
                m.offer_built(Move::EFFECT, start);
            }
        });
        Ok(rule.followed_by(then))
    }

    /// Takes a value out of a list in memory, once.
    #[ludeme("forget Value", example = "(forget Value \"Seen\" (last To))")]
    fn forget_value(cx: &mut Lowerer, name: Option<String>, value: Int, then: Then) -> Moves {
        let list = cx.memory(name.as_deref());
        Ok(cx.effect(move |m| Some(Action::Forget(list, value.eval(m)))).followed_by(then))
    }

    /// Notes the position, for `avoidStoredState`.
    #[ludeme("remember State", example = "(remember State)")]
    fn remember_state(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::STORED_POSITION);
        Ok(cx.effect(|_| Some(Action::StorePosition)).followed_by(then))
    }

    /// Marks a player, for `(is Triggered …)`. All events count as one.
    #[ludeme("trigger", example = "(trigger \"Caught\" Next)")]
    fn trigger(
        cx: &mut Lowerer,
        _event: String,
        player: IntOrRole,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let player = player.number(cx);
        Ok(cx.effect(move |m| Some(Action::Trigger(player.eval(m)))))
    }
);

keywords!(enum Everything "`All`" { All });

fn scoring(cx: &mut Lowerer, player: IntOrRole, points: Int) -> Moves {
    cx.require(Features::SCORES);
    let adds = cx.head() == "addScore";
    let action = move |player, points| {
        if adds { Action::AddScore(player, points) } else { Action::SetTally(Tally::Score, player, points) }
    };
    match player {
        IntOrRole::Role(role) if !matches!(role, Role::Mover | Role::Next | Role::Numbered(_)) => {
            cx.reads_role(role);
            cx.moves(move |m| {
                let points = points.eval(m);
                role.players(m).iter().for_each(|player| m.offer(Move::EFFECT, action(player, points)));
            })
        }
        one => {
            let player = one.number(cx);
            cx.effect(move |m| Some(action(player.eval(m), points.eval(m))))
        }
    }
}

/// What `(set Hidden …)` does, as a move or as a start rule.
pub(crate) struct Hiding {
    aspects: Vec<Aspect>,
    layer: Layer,
    sites: Region,
    level: Int,
    hidden: Cond,
    from: Result<Int, Role>,
}

impl Hiding {
    pub(crate) fn new(
        cx: &mut Lowerer,
        aspects: Option<OneOrMany<Aspect>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        level: Int,
        hidden: Cond,
        from: PlayerOrRole,
    ) -> Self {
        cx.require(Features::HIDDEN);
        let sites = match sites {
            HiddenSites::Site(site) => Region::single(site),
            HiddenSites::Region(region) => region,
        };
        let from = match from {
            PlayerOrRole::Role(role) if role.is_plural() => Err(role),
            one => Ok(one.number(cx)),
        };
        Self {
            aspects: aspects.map_or(vec![Aspect::Presence], |given| given.0),
            layer: cx.layer(on),
            sites,
            level,
            hidden,
            from,
        }
    }

    pub(crate) fn push(&self, m: &mut Machine) {
        let (sites, level, hidden) = (self.sites.eval(m), self.level.eval(m) as i16, self.hidden.eval(m));
        let players = match &self.from {
            Ok(player) => Players::only(player.eval(m)),
            Err(role) => role.players(m),
        };
        for player in Players(players.0 & Players::first(m.setting.players).0).iter() {
            for (&aspect, site) in self.aspects.iter().flat_map(|aspect| sites.iter().map(move |site| (aspect, site))) {
                m.actions.push(Action::Hide {
                    at: self.layer.place(site),
                    level,
                    from_player: player as u8,
                    aspect,
                    hidden,
                });
            }
        }
    }
}
