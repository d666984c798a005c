//! The ops that read the position, the board or chance.

use gdc_board::{Absolute, Site, Sites};
use gdc_ir::schema::{Features, Layer, Players, Setting};
use gdc_ir::{Field, Geometry, Node, Op, Plane, Standing, TurnField};

use super::{Evaluator, Outcome, Tracer};
use crate::Value;
use crate::kernels::{self, Context};
use crate::perform::is_hidden;
use crate::state::{self, Slot, State, Turn};

impl<'p, T: Tracer> Evaluator<'p, T> {
    pub(super) fn of_position(&mut self, node: &'p Node) -> Outcome {
        let args: smallvec::SmallVec<[Value; 4]> =
            node.args.iter().map(|&arg| self.eval(arg)).collect::<Outcome<_>>()?;
        let (schema, state, int) = (&*self.program.schema, &self.state, |index: usize| args[index].int());
        Ok(match &node.op {
            Op::Draw => Value::Int(self.chance.choose(int(0).max(0) as usize) as i32),
            Op::DrawWeighted => {
                let weights: Vec<f64> =
                    args[0].numbers().iter().map(|&bits| f32::from_bits(bits as u32).into()).collect();
                Value::Int(self.chance.choose_weighted(&weights).map_or(-1, |drawn| drawn as i32))
            }
            Op::Roll => Value::Int(self.chance.roll(int(0) as usize, int(1).max(0) as usize) as i32),
            &Op::Turn(field) => Value::Int(turn_field(&state.turn, field, schema.players)),
            &Op::Players(standing) => Value::list(players(&mut self.state.turn, standing).iter()),
            Op::Register(register) => Value::Int(state.register(register.plus(int(0) as usize))),
            &Op::Tally(tally) => Value::Int(state.tally(tally, int(0))),
            &Op::Stored(list) => Value::Numbers(state.list(list).into()),
            &Op::Cell(field, on) => {
                let place = schema.layout.layer(on).place(int(0));
                Value::Int(read(state.top(place), field, state.height(place)))
            }
            &Op::CellAt(field, on) => {
                let place = schema.layout.layer(on).place(int(0));
                Value::Int(read(state.at_level(place, int(1)), field, state.height(place)))
            }
            &Op::Hidden(aspect, on) => {
                Value::Bool(is_hidden(schema, state, schema.layout.layer(on).place(int(0)), int(1), int(2), aspect))
            }
            &Op::Plane(which, on) => plane(schema, state, schema.layout.layer(on), which, int(0)),
            Op::Board(geometry, on) => board(schema, schema.board.board.sites(*on), geometry, &args),
            Op::Kernel(kernel) => {
                let mut context =
                    Context { schema, state: &mut self.state, standing: self.standing.as_ref(), steps: 0 };
                let value = kernels::run(&mut context, kernel, &args)?;
                let steps = context.steps;
                self.spend(steps).map(|()| value)?
            }
            op => unreachable!("{op:?} does not read the position"),
        })
    }
}

pub(super) fn players(turn: &mut Turn, standing: Standing) -> &mut Players {
    match standing {
        Standing::Active => &mut turn.active,
        Standing::Winner => &mut turn.winners,
        Standing::Loser => &mut turn.losers,
        Standing::Stalemated => &mut turn.stalemated,
        Standing::Triggered => &mut turn.triggered,
    }
}

fn turn_field(turn: &Turn, field: TurnField, players: i32) -> i32 {
    match field {
        TurnField::Mover => turn.mover,
        TurnField::Next => turn.next,
        TurnField::Prev => turn.prev,
        TurnField::Plies => turn.plies,
        TurnField::Number => turn.number,
        TurnField::MovesThisTurn => turn.moves_this_turn,
        TurnField::ConsecutivePasses => turn.consecutive_passes,
        TurnField::Counter => turn.counter,
        TurnField::Decided => turn.decided,
        TurnField::IsOver => turn.over.into(),
        TurnField::ChoseNext => turn.chose_next.into(),
        TurnField::TouchedFrom => turn.touched[0].into(),
        TurnField::TouchedTo => turn.touched[1].into(),
        TurnField::TouchedFromLevel => turn.touched[2].into(),
        TurnField::TouchedToLevel => turn.touched[3].into(),
        TurnField::LastFrom => turn.last.from,
        TurnField::LastTo => turn.last.to,
        TurnField::LastFromLevel => turn.last.level_from.into(),
        TurnField::LastToLevel => turn.last.level_to.into(),
        TurnField::LastFromType => turn.last.on[0] as i32,
        TurnField::LastToType => turn.last.on[1] as i32,
        TurnField::LastIsPass => turn.last.is_pass.into(),
        TurnField::DiceEqual => turn.dice_equal.into(),
        TurnField::AllPassed => turn.all_passed(players).into(),
        TurnField::OriginOfTurn => turn.origin_of_turn(),
        TurnField::MoverOfLastTurn => turn.mover_of_last_turn(),
    }
}

fn read(piece: Slot, field: Field, height: i32) -> i32 {
    match field {
        Field::What => piece.what.into(),
        Field::Who => piece.who.into(),
        Field::Count => piece.count,
        Field::Height => height,
        Field::State => piece.state,
        Field::Rotation => piece.rotation.into(),
        Field::Value => piece.value,
    }
}

fn plane(schema: &Setting, state: &State, layer: Layer, which: Plane, number: i32) -> Value {
    let on_board = |plane| state.board_sites(plane, layer);
    match which {
        Plane::Occupied => Value::list(on_board(state::Plane::OCCUPIED).iter()),
        Plane::Owner if (0..=schema.everybody()).contains(&number) => {
            Value::list(on_board(state::Plane::owner(number)).iter())
        }
        Plane::Piece if schema.piece(number).is_some() => Value::list(on_board(state::Plane::piece(number)).iter()),
        Plane::Holding if schema.piece(number).is_some() => {
            let is_stacking = schema.has(Features::STACKING);
            let candidates = on_board(if is_stacking { state::Plane::OCCUPIED } else { state::Plane::piece(number) });
            let holds = |&site: &i32| state.stack(layer.place(site)).any(|piece| i32::from(piece.what) == number);
            Value::set(candidates.iter().chain(schema.layout.hand_sites()).filter(holds))
        }
        _ => Value::list([]),
    }
}

fn board(schema: &Setting, sites: &Sites, geometry: &Geometry, args: &[Value]) -> Value {
    let site_at = |index: usize| sites.checked(args[index].int());
    let direction_at = |index: usize| Absolute::VALUES.get(args[index].int() as usize).copied();
    let of_sites = |sites: &[Site]| Value::list(sites.iter().map(|&site| site as i32));
    let of_directions = |directions: &[Absolute]| Value::list(directions.iter().map(|&direction| direction as i32));
    let look_up = || {
        let site = site_at(0)?;
        Some(match *geometry {
            Geometry::Steps => of_sites(sites.steps(site, direction_at(1)?)),
            Geometry::RayCount => Value::Int(sites.radials(site, direction_at(1)?).len() as i32),
            Geometry::Ray => of_sites(&sites.radials(site, direction_at(1)?).nth(args[2].int() as usize)?[1..]),
            Geometry::AxisCount => Value::Int(sites.axes(site, direction_at(1)?).len() as i32),
            Geometry::Axis { opposite } => {
                let axis = sites.axes(site, direction_at(1)?).nth(args[2].int() as usize)?;
                of_sites(&if opposite { axis.opposite? } else { axis.ray }[1..])
            }
            Geometry::Specific => match direction_at(1)?.relation() {
                Some(relation) => of_directions(sites.directions_at(site, relation)),
                None => Value::list([args[1].int()]),
            },
            Geometry::Relative { ref relatives, relation, by_site } => {
                let rotation = args[2].int().max(0) as u32;
                of_directions(&sites.resolve(relatives, direction_at(1)?, rotation, relation, by_site.then_some(site)))
            }
            Geometry::HeadingBetween { relation, by_site } => {
                of_directions(&[sites.heading_between(site_at(1)?, site_at(2)?, relation, by_site.then_some(site))?])
            }
            Geometry::WaysBetween => of_directions(sites.ways_between(site, site_at(1)?)),
            Geometry::WalkEnds(ref walks) => {
                Value::list(sites.walk_ends(site, walks, args[1].bool()).map(|end| end as i32))
            }
            Geometry::Walk(ref walk) => {
                let mut path = vec![site];
                sites.walk(site, direction_at(1)?, walk, |entered| path.push(entered))?;
                of_sites(&path)
            }
            Geometry::Incident(other) => of_sites(sites.incident(site, other)),
            Geometry::Distances(relation) => {
                Value::list(sites.distances_from(site, relation).iter().map(|&steps| steps as i32))
            }
            Geometry::Crossing => {
                let crosses = |&other: &Site| schema.board.board.graph().edges_cross(site, other);
                Value::list((0..sites.count() as Site).filter(crosses).map(|edge| edge as i32))
            }
            Geometry::Bearing => {
                let by = sites.position(site_at(1)?) - sites.position(site);
                Value::list([by.x.atan2(-by.y).to_degrees().abs().total_cmp(&90.0) as i32])
            }
            Geometry::Footprint => {
                Value::list(schema.piece(args[1].int())?.footprint(sites, site as i32, args[2].int()))
            }
        })
    };
    let is_count = matches!(geometry, Geometry::RayCount | Geometry::AxisCount);
    look_up().unwrap_or_else(|| if is_count { Value::Int(0) } else { Value::list([]) })
}
