//! Effects that set a number: of a site, of a player or of the game.

use gdc_ir::Aspect;

use super::prelude::*;

keywords!(enum Everything "`All`" { All });
keywords!(
    Aspect,
    "something that can be hidden",
    [What, Who, State, Count, Rotation, Value]
);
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
        let grid = grid(cx, on);
        Ok(siteless(
            EFFECT,
            at.bind(|site| site_act(Verb::SetCount, grid, [site.clone(), grid.what(site), count])),
        )
        .then(then))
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
        let (grid, is_state) = (grid(cx, on), cx.head() == "set State");
        let mark = |number: &Int, level: &Int, site: &Int| {
            let marks = if is_state {
                in_state(number)
            } else {
                [(-1).into(), (-1).into(), number.clone()]
            };
            at_site(effect_on(grid), site, marking(grid, site, level, marks))
                .only_if(number.at_least(0) & level.at_least(-1) & grid.has(site))
        };
        Ok(number
            .bind(|number| level.bind(|level| at.bind(|site| mark(number, level, site))))
            .then(then))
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
        Ok(siteless(EFFECT, hiding(cx, aspects, on, sites, level, hidden, to)).then(then))
    }

    /// Sets a player's value.
    #[ludeme("set Value", example = "(set Value Mover 1)")]
    fn set_player_value(cx: &mut Lowerer, player: PlayerOrRole, value: Int, then: Then) -> Moves {
        let set = |player: &Int| {
            effect_of(Verb::SetTally(Tally::Value), [player.clone(), value])
                .only_if(player.within(0, cx.setting().players))
        };
        Ok(player.number(cx).bind(set).then(then))
    }

    /// Sets a player's score, or adds to it.
    #[ludeme("set Score" | "addScore", example = "(addScore Mover 1)", implies = [Scoring])]
    fn score(cx: &mut Lowerer, player: PlayerOrRole, points: Int, then: Then) -> Moves {
        let player = match player {
            PlayerOrRole::Player(player) => IntOrRole::Int(player.0),
            PlayerOrRole::Role(role) => IntOrRole::Role(role),
        };
        Ok(scoring(cx, player, points).then(then))
    }

    /// Adds to the scores of several players.
    #[ludeme("addScore", example = "(addScore {P1 P2} {1 2})", implies = [Scoring])]
    fn add_scores(cx: &mut Lowerer, players: Scorers, points: Vec<Int>, then: Then) -> Moves {
        let players: Vec<_> = match players {
            Scorers::Numbers(numbers) => numbers.into_iter().map(IntOrRole::Int).collect(),
            Scorers::Roles(roles) => roles.into_iter().map(IntOrRole::Role).collect(),
        };
        Ok(seq(players
            .into_iter()
            .zip(points)
            .map(|(player, points)| scoring(cx, player, points)))
        .then(then))
    }

    /// Puts players in a team.
    #[ludeme("set Team", example = "(set Team 1 {P1 P2})", implies = [Team])]
    fn set_team(cx: &mut Lowerer, team: Int, members: Vec<Role>, then: Then) -> Moves {
        cx.require(Features::TEAMS);
        let members = List::of(members.into_iter().map(|role| number_of(cx, role)))
            .filter(|member| is_player(cx, member));
        let join = |team: &Int| {
            members.each(|member| {
                plain_act(Verb::SetTally(Tally::Team), [member.clone(), team.clone()])
            })
        };
        Ok(siteless(EFFECT, team.bind(join)).then(then))
    }

    /// Leaves a value, or some sites, for the next move to see.
    #[ludeme("set Pending", example = "(set Pending (last From))")]
    fn set_pending(
        _: &mut Lowerer,
        values: Option<SiteOrRegion>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(match values.unwrap_or(SiteOrRegion::Site((-1).into())) {
            SiteOrRegion::Site(value) => effect_of(Verb::SetPending, [value]),
            SiteOrRegion::Region(region) => region.bind(|sites| {
                siteless(
                    EFFECT,
                    sites.each(|site| plain_act(Verb::SetPending, [site.clone()])),
                )
                .only_if(!sites.is_empty())
            }),
        })
    }

    /// Sets a variable.
    #[ludeme("set Var", example = "(set Var \"Steps\" 2)")]
    fn set_var(
        cx: &mut Lowerer,
        name: Option<String>,
        #[default("-1")] value: Int,
        then: Then,
    ) -> Moves {
        Ok(effect_of(Verb::Set(cx.variable(name.as_deref())), [0.into(), value]).then(then))
    }

    /// Sets the counter, which goes up by one after every move.
    #[ludeme("set Counter", example = "(set Counter)")]
    fn set_counter(
        _: &mut Lowerer,
        #[default("-1")] value: Int,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(effect_of(Verb::SetCounter, [value]))
    }

    /// Sets the pot.
    #[ludeme("set Pot", example = "(set Pot 0)")]
    fn set_pot(
        _: &mut Lowerer,
        #[default("-1")] value: Int,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(effect_of(Verb::Set(Register::POT), [0.into(), value]))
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
        let remember = |value: &Int| {
            effect_of(Verb::Remember(list), [value.clone()])
                .only_if(!(unique & stored(list).contains(value)))
        };
        Ok(value.bind(remember).then(then))
    }

    /// Empties a list in memory, or without a name all of them.
    #[ludeme("forget Value", example = "(forget Value \"Seen\" All)")]
    fn forget_all(cx: &mut Lowerer, name: Option<String>, _all: Everything, then: Then) -> Moves {
        let every = || {
            (0..=cx.game.memories.len() as u16)
                .map(|offset| Stored(Stored::REMEMBERED.0 + offset))
                .collect()
        };
        let lists: Vec<Stored> = if name.is_none() {
            every()
        } else {
            vec![cx.memory(name.as_deref())]
        };
        let forget = seq(lists.iter().map(|&list| {
            stored(list).each(|value| plain_act(Verb::Forget(list), [value.clone()]))
        }));
        Ok(siteless(EFFECT, forget)
            .only_if(any(lists.iter().map(|&list| !stored(list).is_empty())))
            .then(then))
    }

    /// Takes a value out of a list in memory, once.
    #[ludeme("forget Value", example = "(forget Value \"Seen\" (last To))")]
    fn forget_value(cx: &mut Lowerer, name: Option<String>, value: Int, then: Then) -> Moves {
        Ok(effect_of(Verb::Forget(cx.memory(name.as_deref())), [value]).then(then))
    }

    /// Notes the position, for `avoidStoredState`.
    #[ludeme("remember State", example = "(remember State)")]
    fn remember_state(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::STORED_POSITION);
        Ok(effect_of(Verb::StorePosition, []).then(then))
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
        Ok(effect_of(Verb::Trigger, [player.number(cx)]))
    }
);

fn scoring(cx: &mut Lowerer, player: IntOrRole, points: Int) -> Moves {
    cx.require(Features::SCORES);
    let verb = if cx.head() == "addScore" {
        Verb::AddScore
    } else {
        Verb::SetTally(Tally::Score)
    };
    match player {
        IntOrRole::Role(role) if !matches!(role, Role::Mover | Role::Next | Role::Numbered(_)) => {
            points.bind(|points| {
                players_of(cx, role)
                    .each(|player| effect_of(verb, [player.clone(), points.clone()]))
            })
        }
        one => effect_of(verb, [one.number(cx), points]),
    }
}

/// What `(set Hidden …)` does, as a move or as a start rule.
pub(in crate::ludemes) fn hiding(
    cx: &mut Lowerer,
    aspects: Option<OneOrMany<Aspect>>,
    on: Option<SiteType>,
    sites: HiddenSites,
    level: Int,
    hidden: Cond,
    from: PlayerOrRole,
) -> Effect {
    cx.require(Features::HIDDEN);
    let grid = grid(cx, on);
    let aspects = aspects.map_or(vec![Aspect::Presence], |given| given.0);
    let sites = match sites {
        HiddenSites::Site(site) => Set::single(site),
        HiddenSites::Region(region) => region,
    };
    let players = match from {
        PlayerOrRole::Role(role) if role.is_plural() => players_of(cx, role),
        one => Set::single(one.number(cx)),
    };
    let hide = |sites: &Set, level: &Int, hidden: &Int| {
        players.intersect(&all_players(cx)).each(|player| {
            let hide = |aspect| {
                sites.each(|site| {
                    site_act(
                        Verb::Hide(aspect),
                        grid,
                        [site, level, player, hidden].map(Int::clone),
                    )
                })
            };
            seq(aspects.into_iter().map(hide))
        })
    };
    sites.bind(|sites| {
        level.bind(|level| hidden.pick(1, 0).bind(|hidden| hide(sites, level, hidden)))
    })
}
