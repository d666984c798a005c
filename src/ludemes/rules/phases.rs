//! The rules as a whole, and the phases that they are played in.

use super::super::prelude::*;
use super::end::End;
use super::meta::Meta;
use super::start::Start;

pub(crate) struct RuleBook {
    pub(in crate::ludemes) start: Effect,
    pub(in crate::ludemes) phases: Vec<Phase>,
    pub(in crate::ludemes) end: Option<End>,
}

pub(in crate::ludemes) struct Phase {
    pub(in crate::ludemes) name: String,
    /// The one player who may start in it; `None` for everyone.
    pub(in crate::ludemes) starter: Option<i32>,
    pub(in crate::ludemes) play: Moves,
    pub(in crate::ludemes) end: Option<End>,
    pub(in crate::ludemes) exits: Vec<Exit<usize>>,
}

/// A way out of a phase.
pub(crate) struct Exit<To = Spanned<String>> {
    /// A player, or everybody.
    pub(in crate::ludemes) who: Int,
    pub(in crate::ludemes) when: Cond,
    /// `None` for the phase that is written next.
    pub(in crate::ludemes) to: Option<To>,
}

/// Who starts in a phase, and where it leads.
pub(crate) struct PhaseOutline {
    pub(crate) name: String,
    pub(crate) starter: Option<i32>,
    pub(crate) exits: Vec<ExitOutline>,
}

pub(crate) struct ExitOutline {
    pub(crate) is_for_everybody: bool,
    /// `None` for the phase that is written next.
    pub(crate) to: Option<usize>,
}

/// A phase whose ways out still name their targets.
pub(crate) struct Stage(Phase, Vec<Exit>);
pub(crate) struct Play(Moves);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Alternating,
    Simultaneous,
    Simulation,
}

keywords!(enum ModeType "a mode of play" { Alternating, Simultaneous, Simulation });
kind!(RuleBook, "a `(rules …)` clause");
kind!(Play, "a `(play …)` clause");
kind!(Stage, "a `(phase …)` clause");
kind!(Exit, "a `(nextPhase …)` clause");
kind!(Mode, "a `(mode …)` clause");

ludemes!(
    /// How the game starts, what players may do, and how it ends.
    #[ludeme(
        "rules",
        example = "(rules (play (move Pass)) (end (if (all Passed) (result All Draw))))"
    )]
    fn rules(
        _: &mut Lowerer,
        _meta: Option<Meta>,
        start: Option<Start>,
        play: Play,
        end: End,
    ) -> RuleBook {
        let only = Phase {
            name: String::new(),
            starter: None,
            play: play.0,
            end: None,
            exits: Vec::new(),
        };
        Ok(RuleBook {
            start: start.map_or_else(nothing, |start| start.0),
            phases: vec![only],
            end: Some(end),
        })
    }

    /// Rules in phases. Each player starts in the first phase that is theirs or everyone's.
    #[ludeme("rules", example = "(rules phases:{(phase \"Only\" (play (move Pass)))})", implies = [Phase])]
    fn rules_in_phases(
        cx: &mut Lowerer,
        _meta: Option<Meta>,
        start: Option<Start>,
        /// Moves that every phase has too.
        play: Option<Play>,
        #[named] phases: Vec<Stage>,
        end: Option<End>,
    ) -> RuleBook {
        if phases.is_empty() {
            return Err(cx.error(Code::MissingPart, "the rules need at least one phase"));
        }
        let names: Vec<String> = phases.iter().map(|stage| stage.0.name.clone()).collect();
        let mut joined = |Stage(phase, exits): Stage| {
            let exits = exits
                .into_iter()
                .map(|exit| exit.resolve(cx, &names))
                .collect::<Lowered<_>>()?;
            let play = seq([phase.play]
                .into_iter()
                .chain(play.as_ref().map(|shared| shared.0.clone())));
            Ok(Phase {
                play,
                exits,
                ..phase
            })
        };
        let phases = phases
            .into_iter()
            .map(&mut joined)
            .collect::<Lowered<_>>()?;
        Ok(RuleBook {
            start: start.map_or_else(nothing, |start| start.0),
            phases,
            end,
        })
    }

    /// The moves that a player may choose from. One who has none must pass.
    #[ludeme("play", example = "(play (forEach Piece))")]
    fn play(_: &mut Lowerer, moves: Moves) -> Play {
        Ok(Play(moves))
    }

    /// A part of the game with its own moves.
    #[ludeme(
        "phase",
        example = "(phase \"Placing\" (play (move Add (to (sites Empty)))) (nextPhase (is Full)))"
    )]
    fn phase(
        _: &mut Lowerer,
        name: String,
        /// The one player who may start in it.
        owner: Option<Role>,
        /// Ludii ignores this, and so does gdc.
        _mode: Option<Mode>,
        play: Play,
        end: Option<End>,
        exits: Option<OneOrMany<Exit>>,
    ) -> Stage {
        let starter = owner
            .filter(|&role| role != Role::Shared)
            .map(Role::fixed_number);
        Ok(Stage(
            Phase {
                name,
                starter,
                play: play.0,
                end,
                exits: Vec::new(),
            },
            exits.map_or(Vec::new(), |exits| exits.0),
        ))
    }

    /// After any move, sends a player who is in this phase to another.
    #[ludeme("nextPhase", example = "(nextPhase Mover (is Full) \"Moving\")")]
    fn next_phase(
        cx: &mut Lowerer,
        #[default("Shared")] who: PlayerOrRole,
        #[default("True")] when: Cond,
        /// By default the phase that is written next.
        to: Option<Spanned<String>>,
    ) -> Exit {
        Ok(Exit {
            who: who.number(cx),
            when,
            to,
        })
    }

    /// Whether players take turns or all move at once.
    #[ludeme("mode", example = "(mode Simultaneous)")]
    fn mode(_: &mut Lowerer, mode: ModeType) -> Mode {
        Ok(match mode {
            ModeType::Alternating => Mode::Alternating,
            ModeType::Simultaneous => Mode::Simultaneous,
            ModeType::Simulation => Mode::Simulation,
        })
    }
);

impl Phase {
    pub(in crate::ludemes) fn outline(&self, cx: &Lowerer) -> PhaseOutline {
        let everybody = Some(cx.setting().everybody());
        let outline = |exit: &Exit<usize>| ExitOutline {
            is_for_everybody: fixed_int(cx, &exit.who) == everybody,
            to: exit.to,
        };
        PhaseOutline {
            name: self.name.clone(),
            starter: self.starter,
            exits: self.exits.iter().map(outline).collect(),
        }
    }
}

impl Exit {
    fn resolve(self, cx: &mut Lowerer, names: &[String]) -> Lowered<Exit<usize>> {
        let to = self.to.map(|name| {
            let index = names.iter().position(|known| *known == name.value);
            index
                .ok_or_else(|| cx.unknown_name(name.span, Code::UnknownName, "phase", &name, names))
        });
        Ok(Exit {
            who: self.who,
            when: self.when,
            to: to.transpose()?,
        })
    }
}
