//! The course of a game of GDL, as a program round its net.
//!
//! Where the players are proved to take turns, a move is the mover's and the other roles' only moves go with it. Otherwise
//! every player chooses at every step. The role `random` is chance, and draws its move last.

use std::sync::Arc;

use gdc_board::SiteType;
use gdc_ir::logic::{Logic, Role, Wire};
use gdc_ir::schema::{Container, ContainerKind, Features, Layout, Place, Register, Setting, Tally};
use gdc_ir::terms::{
    self, Body, Bool, Effect, Int, List, Move, Moves, Numbers, Sequence, Typed, nothing, seq,
};
use gdc_ir::{
    Aspect, Builder, EndCause, Entries, Field, Kernel, Kind, Label, MovePart, Op, Origin, Outcome,
    Program, RealOp, TurnField, Verb, node,
};

use crate::MAX_STEPS;
use crate::merlin::{Equipment, Target};
use crate::turns::Turns;

const ON: [SiteType; 2] = [SiteType::Cell; 2];

struct Lowerer<'a> {
    setting: &'a Setting,
    logic: &'a Logic,
    turns: Option<Turns>,
    equipment: Option<&'a Equipment>,
}

/// The origin of a node is the index of the role whose moves it is about.
pub(crate) fn lower(
    mut logic: Logic,
    turns: Option<Turns>,
    equipment: Option<&Equipment>,
) -> Program {
    let has_secrets = logic.roles.iter().any(|role| !role.percepts.is_empty());
    // To be asked to move would give away whose turn it is.
    let turns = turns.filter(|_| !has_secrets || logic.role_of(2).is_none());
    let mut setting = setting(&mut logic, equipment);
    setting
        .features
        .set(Features::SIMULTANEOUS, turns.is_none());
    if has_secrets {
        setting.features |= Features::HIDDEN;
        setting.hidden = setting.add_registers(setting.layout.places() * Aspect::COUNT, -1);
    }
    let logic = Arc::new(logic);
    setting.logic = Some(Arc::clone(&logic));
    let entries = Lowerer {
        setting: &setting,
        logic: &logic,
        turns,
        equipment,
    }
    .entries();
    Builder::default().finish(Arc::new(setting), &entries)
}

/// Gives the logic its registers and its sites.
fn setting(logic: &mut Logic, equipment: Option<&Equipment>) -> Setting {
    let players = logic.roles.iter().filter_map(|role| role.player).count();
    let mut setting = Setting {
        players: players as i32,
        registers: Register::standard(players as i32),
        ..Setting::default()
    };
    setting.features = Features::CELLS;
    setting
        .features
        .set(Features::CHANCE, players < logic.roles.len());
    setting.payoffs = Some(setting.add_registers(players, f32::NAN.to_bits() as i32));
    logic
        .roles
        .iter_mut()
        .for_each(|role| role.choice = setting.add_registers(1, -1));
    logic.memory = setting.add_registers(logic.next.len() / 32, 0);
    for (bit, _) in logic
        .facts
        .iter()
        .enumerate()
        .filter(|(_, fact)| fact.is_initial)
    {
        setting.registers[logic.memory.0 as usize + bit / 32] |= 1 << (bit % 32);
    }
    if let Some(Equipment { board, pieces, .. }) = equipment {
        (setting.board, setting.pieces) = (board.spec.clone(), pieces.kinds.clone());
        logic.pieces = vec![Vec::new(); setting.board.board.sites(SiteType::Cell).count()];
        for (fact, (site, kind)) in pieces
            .places
            .iter()
            .enumerate()
            .filter_map(|(fact, place)| Some((fact, (*place)?)))
        {
            logic.facts[fact].site = Some(site as Place);
            logic.pieces[site as usize].extend((kind != 0).then_some((fact, kind)));
        }
        logic
            .pieces
            .iter_mut()
            .for_each(|facts| facts.sort_by_key(|&(_, kind)| kind));
    }
    let counts = SiteType::VALUES.map(|on| setting.board.board.sites(on).count());
    setting.layout =
        Layout::new(SiteType::Cell, counts, [true, false, false], 0).unwrap_or_default();
    setting.containers.push(Container {
        name: "Board".to_owned(),
        kind: ContainerKind::Board,
        owner: 0,
        sites: 0..counts[0] as i32,
    });
    setting
}

fn turn(field: TurnField) -> Int {
    node!(Op::Turn(field))
}

fn store(field: TurnField, number: Int) -> Effect {
    node!(Op::StoreTurn(field), number)
}

fn holds(wire: Wire) -> Bool {
    match wire {
        Wire::TRUE | Wire::FALSE => (wire == Wire::TRUE).into(),
        _ => node!(Op::Kernel(Kernel::Holds(wire))),
    }
}

impl Lowerer<'_> {
    fn entries(&self) -> Entries {
        let chooser: Int = if self.turns.is_some() {
            turn(TurnField::Mover)
        } else {
            node!(Op::Local(Program::CHOOSER))
        };
        let by_player = |moves: &dyn Fn(&Role, &List) -> Moves| {
            let players = self
                .logic
                .roles
                .iter()
                .enumerate()
                .filter(|(_, role)| role.player.is_some());
            (&chooser - 1).switch(
                players.map(|(index, role)| self.with_legal(index, |legal| moves(role, legal))),
                nothing(),
            )
        };
        let drawn = |legal: &List| legal.nth(Int::node(Op::Uniform, vec![legal.len().into()]), 0);
        Entries {
            start: seq([self.set_up(), self.conclude()]),
            moves: by_player(&|role, legal| legal.each(|number| self.offer(role, number))),
            draw: Some(by_player(&|role, legal| {
                drawn(legal).bind(|number| self.offer(role, number))
            })),
            play: self.play(),
        }
    }

    fn with_legal<T: Typed>(&self, role: usize, body: impl FnOnce(&List) -> T) -> T {
        // A message has no place for braces of its own.
        let name = self.logic.roles[role].name.replace("{}", "{ }");
        let stuck = T::fail(
            &format!("`{name}` has no legal move, but the game is not over"),
            [],
        );
        let legal: List = node!(Op::Kernel(Kernel::Legal(role)));
        legal
            .bind(|legal| legal.is_empty().choose(stuck, body(legal)))
            .at(Origin(role as u32))
    }

    fn offer(&self, role: &Role, number: &Int) -> Moves {
        let ends = self.equipment.map_or(&[][..], |equipment| &equipment.ends);
        let fixed = |target: &Target| {
            if let Target::Site(site) = *target {
                site as i32
            } else {
                -1
            }
        };
        let line = |target: &Target| {
            if let Target::FirstEmpty(sites) = target {
                sites.iter().map(|&site| site as i32).collect()
            } else {
                Vec::new()
            }
        };
        let is_empty =
            |site: &Int| Int::node(Op::Cell(Field::What, SiteType::Cell), vec![site.into()]).is(0);
        let mut to = number.look_up("to", ends.iter().map(|ends| fixed(&ends.to)), -1);
        if ends
            .iter()
            .any(|ends| matches!(ends.to, Target::FirstEmpty(_)))
        {
            to = List::row(number, ends.iter().map(|ends| line(&ends.to)))
                .filter(is_empty)
                .nth(0, to);
        }
        let from = number.look_up(
            "from",
            ends.iter()
                .map(|ends| ends.from.map_or(-1, |site| site as i32)),
            -1,
        );
        let label = Label {
            kind: Kind::Named,
            is_decision: true,
            on: ON,
        };
        let choose = terms::act(Verb::Set(role.choice), ON, [0.into(), number.clone()]);
        let offer = to.bind(|to| {
            from.bind(|from| {
                terms::emit(
                    label,
                    [&from.below(0).pick(to, from), to],
                    [number.clone(), 0.into()],
                    choose,
                )
            })
        });
        offer.credited_to(
            role.player
                .filter(|_| self.turns.is_none())
                .map(|player| (player as i32).into()),
        )
    }

    fn set_up(&self) -> Effect {
        seq((0..)
            .zip(&self.logic.pieces)
            .filter_map(|(site, pieces): (i32, _)| {
                let &(_, kind) = pieces
                    .iter()
                    .find(|&&(fact, _)| self.logic.facts[fact].is_initial)?;
                Some(node!(
                    Op::Kernel(Kernel::Substitute(SiteType::Cell)),
                    site,
                    i32::from(kind)
                ))
            }))
    }

    fn play(&self) -> Effect {
        let made = Move::CURRENT.get();
        let others = self
            .logic
            .roles
            .iter()
            .enumerate()
            .filter(|(_, role)| role.player.is_none() || self.turns.is_some());
        let others = others.map(|(index, role)| {
            let choose = |legal: &List| -> Effect {
                let nth: Int = if role.player.is_some() {
                    0.into()
                } else {
                    node!(Op::Draw, legal.len())
                };
                node!(Op::StoreRegister(role.choice), 0, legal.nth(nth, 0))
            };
            let chosen: Int = node!(Op::Register(role.choice), 0);
            self.with_legal(index, choose).only_if(chosen.below(0))
        });
        seq([
            made.actions(MovePart::Own).replayed().performed(),
            node!(Op::Kernel(Kernel::NoteMove), &made),
            seq(others),
            node!(Op::Kernel(Kernel::Advance)),
            store(TurnField::Prev, turn(TurnField::Mover)),
            store(TurnField::Number, turn(TurnField::Number) + 1),
            self.conclude(),
        ])
    }

    /// Ends the game, or says who is to move.
    fn conclude(&self) -> Effect {
        let hand_over = self
            .turns
            .as_ref()
            .map_or(nothing(), |Turns { movers, otherwise }| {
                let by_fact = |rest, &(fact, player): &(usize, usize)| {
                    holds(Wire::of(1 + fact)).pick(player as i32, rest)
                };
                let after: Int = node!(Op::Kernel(Kernel::PlayerAfter), turn(TurnField::Mover));
                seq([
                    store(
                        TurnField::Mover,
                        movers.iter().fold(Int::from(*otherwise as i32), by_fact),
                    ),
                    store(TurnField::Next, after),
                ])
            });
        let called_off: Effect = node!(Op::Kernel(Kernel::CallOff(EndCause::Limit)));
        holds(self.logic.terminal).choose(
            self.pay(),
            turn(TurnField::Plies)
                .at_least(MAX_STEPS)
                .choose(called_off, hand_over),
        )
    }

    /// A role with no goal gets 0, and one with several the lowest.
    fn pay(&self) -> Effect {
        let score = |player: i32| -> Int { node!(Op::Tally(Tally::Score), player) };
        let players = || {
            self.logic
                .roles
                .iter()
                .filter_map(|role| Some((role.player? as i32, role)))
        };
        let payments = players().map(|(player, role)| {
            let reached = role
                .goals
                .iter()
                .map(|&(goal, wire)| holds(wire).pick(goal, i32::MAX));
            let goal = List::of(reached)
                .reduce(gdc_ir::Arith::Min, i32::MAX)
                .bind(|goal| goal.is(i32::MAX).pick(0, goal));
            let real: Int = node!(Op::RealArith(RealOp::FromInt), score(player), 0);
            let payoffs = self.setting.payoffs.unwrap_or_default();
            seq::<Effect>([
                node!(Op::StoreTally(Tally::Score), player, goal),
                node!(Op::StoreRegister(payoffs), player - 1, real),
            ])
        });
        let rank = match players().collect::<Vec<_>>()[..] {
            // A lone player wins with the best goal that there is.
            [(player, role)] => {
                let decide =
                    |outcome| -> Effect { node!(Op::Kernel(Kernel::Decide(outcome)), player, 0) };
                let best = role.goals.last().map_or(1, |goal| goal.0.max(1));
                score(player)
                    .at_least(best)
                    .choose(decide(Outcome::Win), decide(Outcome::Loss))
            }
            _ => node!(
                Op::Kernel(Kernel::RankBy { are_real: false }),
                List::of(players().map(|(player, _)| score(player)))
            ),
        };
        seq(payments.chain([rank]))
    }
}
