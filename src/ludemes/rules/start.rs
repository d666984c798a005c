//! Start rules, other than those that place pieces.

use std::sync::Arc;

use crate::board::SiteType;
use crate::check::{OneOrMany, choice, kind, ludemes};
use crate::ir::{
    Action, Array, Aspect, Cond, Features, Int, MAX_PLAYERS, Machine, Marks, Procedure, Region, Role, Run, Var,
};
use crate::ludemes::moves::{Dealable, HiddenSites, Hiding, deck, hands};
use crate::ludemes::{Lowerer, PlayerOrRole, SiteOrRegion};
use crate::source::Span;
use crate::state::Tally;

pub(crate) struct Start(pub(super) Vec<Procedure>);
pub(crate) struct StartRule(Procedure);

kind!(Start, "a `(start …)` clause");
kind!(StartRule, "a start rule");
choice!(enum Extent { Site("at": Int), Region("to": Region) });

impl StartRule {
    pub(super) fn new(run: impl Run<()>) -> Self {
        Self(Arc::new(run))
    }
}

ludemes!(
    /// The rules that set up the first position, in order.
    #[ludeme("start", example = "(start (place \"Disc1\" 0))")]
    fn start(_: &mut Lowerer, rules: OneOrMany<StartRule>) -> Start {
        Ok(Start(rules.into_iter().map(|rule| rule.0).collect()))
    }

    /// Puts a pile of the last kind of piece on each site.
    #[ludeme("set Count", example = "(set Count 4 to:(sites Board))")]
    fn set_count(cx: &mut Lowerer, count: Int, on: Option<SiteType>, sites: Extent) -> StartRule {
        cx.require(Features::COUNT | Features::LOOSE_SITES);
        let (layer, what) = (cx.layer(on), cx.setting().pieces.len() as u16 - 1);
        Ok(at_each(sites, move |m, site| Some(Action::SetCount { at: layer.place(site), what, count: count.eval(m) })))
    }

    /// Gives sites a cost or a phase, for `(cost …)` and `(phase …)` to read.
    #[ludeme("set Cost" | "set Phase", example = "(set Cost 5 Vertex at:0)")]
    fn set_property(cx: &mut Lowerer, value: Int, on: Option<SiteType>, sites: Extent) -> StartRule {
        let (layer, is_cost) = (cx.layer(on), cx.head() == "set Cost");
        cx.require(if is_cost { Features::COSTS } else { Features::SITE_PHASES });
        let first = if is_cost { cx.setting().costs } else { cx.setting().site_phases };
        Ok(at_each(sites, move |m, site| Some(Action::Set(first?.plus(layer.place(site).into()), value.eval(m)))))
    }

    /// Sets a player's score or amount; by default every player's.
    #[ludeme("set Score" | "set Amount", example = "(set Score Each 10)")]
    fn set_tally(cx: &mut Lowerer, who: Option<Role>, value: Int) -> StartRule {
        let tally = if cx.head() == "set Score" { Tally::Score } else { Tally::Amount };
        if tally == Tally::Score {
            cx.require(Features::SCORES);
        }
        let who = who
            .filter(|role| tally == Tally::Amount || !matches!(role, Role::Each | Role::All))
            .map(|role| cx.role(role));
        Ok(StartRule::new(move |m| {
            let (value, only) = (value.eval(m), who.as_ref().map(|who| who.eval(m)));
            for player in only.map_or(1..=m.setting.players, |only| only..=only) {
                m.set_up(Action::SetTally(tally, player, value));
            }
        }))
    }

    /// Puts players in a team.
    #[ludeme("set Team", example = "(set Team 1 {P1 P2})", implies = [Team])]
    fn set_team(cx: &mut Lowerer, team: Int, members: Vec<Role>) -> StartRule {
        cx.require(Features::TEAMS);
        let members: Vec<Int> = members.into_iter().map(|role| cx.role(role)).collect();
        for member in &members {
            match (member.constant(), team.constant()) {
                (Some(member), Some(team @ 0..=MAX_PLAYERS)) if (1..=cx.setting().players).contains(&member) => {
                    cx.game.teams.push((member, team));
                }
                _ => cx.require(Features::CHANGING_TEAMS),
            }
        }
        let members = Array::of(members);
        Ok(StartRule::new(move |m| {
            let (team, players) = (team.eval(m), 1..=m.setting.players);
            for member in members.eval(m).into_iter().filter(|member| players.contains(member)) {
                m.set_up(Action::SetTally(Tally::Team, member, team));
            }
        }))
    }

    /// Hides sites, or some facts about them, from a player.
    #[ludeme("set Hidden", example = "(set Hidden (sites Top) to:P1)", implies = [HiddenInformation])]
    fn set_hidden(
        cx: &mut Lowerer,
        aspects: Option<OneOrMany<Aspect>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        #[named]
        #[default("0")]
        level: Int,
        #[default("True")] hidden: Cond,
        #[named] to: Role,
    ) -> StartRule {
        let hiding = Hiding::new(cx, aspects, on, sites, level, hidden, PlayerOrRole::Role(to));
        Ok(StartRule::new(move |m| {
            let start = m.actions.len();
            hiding.push(m);
            m.actions.split_off(start).into_iter().for_each(|action| m.set_up(action));
        }))
    }

    /// Adds a value, or each site of a region, to a list in memory.
    #[ludeme("set RememberValue", example = "(set RememberValue \"Safe\" (sites Corners))")]
    fn remember(
        cx: &mut Lowerer,
        name: Option<String>,
        values: SiteOrRegion,
        #[named]
        #[default("False")]
        unique: Cond,
    ) -> StartRule {
        let (list, values) = (cx.memory(name.as_deref()), values.region());
        Ok(at_each(Extent::Region(values), move |m, value| {
            (!(unique.eval(m) && m.state.list(list).contains(&value))).then_some(Action::Remember(list, value))
        }))
    }

    /// Deals cards from the deck, or dominoes, into the players' hands.
    #[ludeme("deal", example = "(deal Cards 7)")]
    fn deal(cx: &mut Lowerer, what: Dealable, #[default("1")] count: i32) -> StartRule {
        cx.require(what.features());
        let span = cx.span();
        Ok(StartRule::new(move |m| what.deal(m, count, 1, span).into_iter().for_each(|action| m.set_up(action))))
    }

    /// Deals the whole deck, from the bottom.
    #[ludeme("split Deck", example = "(split Deck)")]
    fn split_deck(_: &mut Lowerer) -> StartRule {
        Ok(StartRule::new(|m| {
            let Some((from, hands)) = deck(m.setting).zip(hands(m.setting)) else { return };
            for &to in hands.iter().cycle().take(m.state.height(from) as usize) {
                m.set_up(Action::Move { from, to, from_level: 0, to_level: -1, marks: Marks::KEEP });
            }
        }))
    }

    /// Runs a start rule for each site of a region, as `(site)`.
    #[ludeme("forEach Site", example = "(forEach Site (sites Top) if:(is Even (site)) (place \"Disc1\" (site)))")]
    fn for_each_site(
        cx: &mut Lowerer,
        sites: Region,
        #[named]
        #[default("True")]
        if_: Cond,
        rule: StartRule,
    ) -> StartRule {
        let span = cx.span();
        let rule = StartRule::new(move |m| {
            if if_.eval(m) {
                rule.0(m);
            }
        });
        Ok(StartRule::new(move |m| {
            let sites = sites.eval(m);
            rule.for_each(m, Var::Site, sites.iter(), span);
        }))
    }

    /// Runs a start rule for each number of a range, as `(value)`.
    #[ludeme("forEach Value", example = "(forEach Value min:1 max:3 (place \"Disc1\" (value)))")]
    fn for_each_value(cx: &mut Lowerer, #[named] min: Int, #[named] max: Int, rule: StartRule) -> StartRule {
        let span = cx.span();
        Ok(StartRule::new(move |m| {
            let values = min.eval(m)..=max.eval(m);
            rule.for_each(m, Var::Value, values, span);
        }))
    }

    /// Runs a start rule for each player, as `(player)`.
    #[ludeme("forEach Player", example = "(forEach Player (set Score Player (player)))")]
    fn for_each_player(cx: &mut Lowerer, rule: StartRule) -> StartRule {
        let span = cx.span();
        Ok(StartRule::new(move |m| rule.for_each(m, Var::Player, 1..=m.setting.players, span)))
    }

    /// Runs a start rule for each of some players, as `(player)`.
    #[ludeme("forEach", example = "(forEach (players Enemy of:1) (set Score Player 1))")]
    fn for_some_players(cx: &mut Lowerer, players: Array, rule: StartRule) -> StartRule {
        let (span, valid) = (cx.span(), 0..=cx.setting().everybody());
        Ok(StartRule::new(move |m| {
            let players = players.eval(m);
            rule.for_each(m, Var::Player, players.into_iter().filter(|player| valid.contains(player)), span);
        }))
    }

    /// Runs a start rule for each team, as `(team)`.
    #[ludeme("forEach Team", example = "(forEach Team (forEach (team) (set Score Player 1)))")]
    fn for_each_team(_: &mut Lowerer, rule: StartRule) -> StartRule {
        Ok(StartRule::new(move |m| m.for_each_team(|m| rule.0(m))))
    }
);

impl StartRule {
    fn for_each(&self, m: &mut Machine, var: Var, values: impl Iterator<Item = i32>, span: Span) {
        for value in values {
            if !m.spend(20, span) {
                return;
            }
            m.with(var, value, |m| self.0(m));
        }
    }
}

fn at_each(sites: Extent, action: impl Fn(&mut Machine, i32) -> Option<Action> + Send + Sync + 'static) -> StartRule {
    let sites = match sites {
        Extent::Site(site) => Region::single(site),
        Extent::Region(region) => region,
    };
    StartRule::new(move |m| {
        for site in sites.eval(m).iter() {
            if let Some(action) = action(m, site) {
                m.set_up(action);
            }
        }
    })
}
