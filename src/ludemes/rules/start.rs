//! Start rules, other than those that place pieces.

use gdc_ir::{Aspect, Verb};

use super::super::moves::{
    Dealable, HiddenSites, deck, hands, hiding, journey, plain_act, site_act,
};
use super::super::prelude::*;
use super::super::protocol::set_up;

pub(crate) struct Start(pub(super) Effect);
pub(crate) struct StartRule(pub(in crate::ludemes) Effect);

kind!(Start, "a `(start …)` clause");
kind!(
    StartRule,
    "a start rule",
    around = |cx, rule| StartRule(located(cx, rule.0))
);
choice!(enum Extent { Site("at": Int), Region("to": Region) });

ludemes!(
    /// The rules that set up the first position, in order.
    #[ludeme("start", example = "(start (place \"Disc1\" 0))")]
    fn start(_: &mut Lowerer, rules: OneOrMany<StartRule>) -> Start {
        Ok(Start(seq(rules.into_iter().map(|rule| rule.0))))
    }

    /// Puts a pile of the last kind of piece on each site.
    #[ludeme("set Count", example = "(set Count 4 to:(sites Board))")]
    fn set_count(cx: &mut Lowerer, count: Int, on: Option<SiteType>, sites: Extent) -> StartRule {
        cx.require(Features::COUNT | Features::LOOSE_SITES);
        let (grid, what) = (grid(cx, on), cx.setting().pieces.len() as i32 - 1);
        Ok(at_each(sites, |site| {
            site_act(Verb::SetCount, grid, [site.clone(), what.into(), count])
        }))
    }

    /// Gives sites a cost or a phase, for `(cost …)` and `(phase …)` to read.
    #[ludeme("set Cost" | "set Phase", example = "(set Cost 5 Vertex at:0)")]
    fn set_property(
        cx: &mut Lowerer,
        value: Int,
        on: Option<SiteType>,
        sites: Extent,
    ) -> StartRule {
        let (grid, is_cost) = (grid(cx, on), cx.head() == "set Cost");
        cx.require(if is_cost {
            Features::COSTS
        } else {
            Features::SITE_PHASES
        });
        let Some(first) = (if is_cost {
            cx.setting().costs
        } else {
            cx.setting().site_phases
        }) else {
            return Ok(StartRule(nothing()));
        };
        Ok(at_each(sites, |site| {
            plain_act(Verb::Set(first), [grid.place(cx, site), value])
        }))
    }

    /// Sets a player's score or amount; by default every player's.
    #[ludeme("set Score" | "set Amount", example = "(set Score Each 10)")]
    fn set_tally(cx: &mut Lowerer, who: Option<Role>, value: Int) -> StartRule {
        let tally = if cx.head() == "set Score" {
            Tally::Score
        } else {
            Tally::Amount
        };
        if tally == Tally::Score {
            cx.require(Features::SCORES);
        }
        let who =
            who.filter(|role| tally == Tally::Amount || !matches!(role, Role::Each | Role::All));
        let players = who.map_or(all_players(cx).to_list(), |role| {
            List::of([number_of(cx, role)])
        });
        Ok(StartRule(set_up(value.bind(|value| {
            players.each(|player| plain_act(Verb::SetTally(tally), [player.clone(), value.clone()]))
        }))))
    }

    /// Puts players in a team.
    #[ludeme("set Team", example = "(set Team 1 {P1 P2})", implies = [Team])]
    fn set_team(cx: &mut Lowerer, team: Int, members: Vec<Role>) -> StartRule {
        cx.require(Features::TEAMS);
        let members = List::of(members.into_iter().map(|role| number_of(cx, role)))
            .filter(|member| is_player(cx, member));
        let join = |team: &Int| {
            members.each(|member| {
                plain_act(Verb::SetTally(Tally::Team), [member.clone(), team.clone()])
            })
        };
        Ok(StartRule(set_up(team.bind(join))))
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
        Ok(StartRule(set_up(hiding(
            cx,
            aspects,
            on,
            sites,
            level,
            hidden,
            PlayerOrRole::Role(to),
        ))))
    }

    /// Adds a value, or each site of a region, to a list in memory.
    #[ludeme(
        "set RememberValue",
        example = "(set RememberValue \"Safe\" (sites Corners))"
    )]
    fn remember(
        cx: &mut Lowerer,
        name: Option<String>,
        values: SiteOrRegion,
        #[named]
        #[default("False")]
        unique: Cond,
    ) -> StartRule {
        let list = cx.memory(name.as_deref());
        let remember = |value: &Int| {
            plain_act(Verb::Remember(list), [value.clone()])
                .only_if(!(unique & stored(list).contains(value)))
        };
        Ok(at_each(Extent::Region(values.region()), remember))
    }

    /// Deals cards from the deck, or dominoes, into the players' hands.
    #[ludeme("deal", example = "(deal Cards 7)")]
    fn deal(cx: &mut Lowerer, what: Dealable, #[default("1")] count: i32) -> StartRule {
        Ok(StartRule(set_up(what.deal(cx, &count.into(), &1.into()))))
    }

    /// Deals the whole deck, from the bottom.
    #[ludeme("split Deck", example = "(split Deck)")]
    fn split_deck(cx: &mut Lowerer) -> StartRule {
        let Some((from, hands)) = deck(cx).zip(hands(cx)) else {
            return Ok(StartRule(nothing()));
        };
        let (grid, players) = (grid(cx, None), hands.len() as i32);
        let hand = |card: &Int| (card % players).look_up("hand", hands, -1);
        Ok(StartRule(set_up(List::upto(grid.height(from)).each(
            |card| journey(grid, &from.into(), &hand(card), &0.into(), false),
        ))))
    }

    /// Runs a start rule for each site of a region, as `(site)`.
    #[ludeme(
        "forEach Site",
        example = "(forEach Site (sites Top) if:(is Even (site)) (place \"Disc1\" (site)))"
    )]
    fn for_each_site(
        _: &mut Lowerer,
        sites: Region,
        #[named]
        #[default("True")]
        if_: Cond,
        rule: StartRule,
    ) -> StartRule {
        Ok(StartRule(sites.each_as(SITE, rule.0.only_if(if_))))
    }

    /// Runs a start rule for each number of a range, as `(value)`.
    #[ludeme(
        "forEach Value",
        example = "(forEach Value min:1 max:3 (place \"Disc1\" (value)))"
    )]
    fn for_each_value(
        _: &mut Lowerer,
        #[named] min: Int,
        #[named] max: Int,
        rule: StartRule,
    ) -> StartRule {
        Ok(StartRule(List::range(min, max).each_as(VALUE, rule.0)))
    }

    /// Runs a start rule for each player, as `(player)`.
    #[ludeme(
        "forEach Player",
        example = "(forEach Player (set Score Player (player)))"
    )]
    fn for_each_player(cx: &mut Lowerer, rule: StartRule) -> StartRule {
        Ok(StartRule(all_players(cx).each_as(PLAYER, rule.0)))
    }

    /// Runs a start rule for each of some players, as `(player)`.
    #[ludeme(
        "forEach",
        example = "(forEach (players Enemy of:1) (set Score Player 1))"
    )]
    fn for_some_players(cx: &mut Lowerer, players: Array, rule: StartRule) -> StartRule {
        Ok(StartRule(
            players
                .filter(|player| player.within(0, cx.setting().everybody()))
                .each_as(PLAYER, rule.0),
        ))
    }

    /// Runs a start rule for each team, as `(team)`.
    #[ludeme(
        "forEach Team",
        example = "(forEach Team (forEach (team) (set Score Player 1)))"
    )]
    fn for_each_team(cx: &mut Lowerer, rule: StartRule) -> StartRule {
        Ok(StartRule(each_team(cx, rule.0)))
    }
);

/// Each site's action is worked out once those before it are done.
fn at_each(sites: Extent, action: impl FnOnce(&Int) -> Effect) -> StartRule {
    let sites = match sites {
        Extent::Site(site) => Set::single(site),
        Extent::Region(region) => region,
    };
    StartRule(sites.each(|site| set_up(action(site))))
}
