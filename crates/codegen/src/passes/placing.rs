//! Finds out whether every move adds a piece to a free site, and all else depends only on the patterns that it completes.
//!
//! It changes no rule. Random play then keeps the free sites and the patterns up to date, as a [`Placing`].

use gdc_ir::schema::Features;
use gdc_ir::{
    Comparison, Field, Kernel, Kind, Label, Local, MoveFact, Op, Parts, Plane, Program, TurnField,
    Type, Verb,
};

use super::gates::gate;
use super::patterns::pattern;
use crate::graph::{Args, Bounds, Graph, Id};
use crate::placing::{Mover, Pattern, Placing, Run};

/// The schedule doubles with each test of a pattern.
const MAX_RUNS: usize = 4;

/// Larger rules are not looked into.
const MAX_SIZE: u32 = 20_000;

/// Beyond this many sites times levels, the tables cost more to build than they save.
const MAX_CELLS: u64 = 4096;

/// How the game is to be played.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moves {
    /// From a list of the free sites.
    Drawn,
    /// One by one. Sites may then have gates, and the rules may count the pieces.
    Chosen,
}

pub(super) fn placing(graph: &mut Graph) {
    graph.placing = found(graph, Moves::Drawn);
    if graph.placing.is_some() {
        graph.origin = None;
        graph.remark("random play keeps the free sites in a list, and follows lines or chains piece by piece");
    }
}

pub(super) fn found(graph: &mut Graph, how: Moves) -> Option<Placing> {
    let (schema, Program { moves, play, .. }) = (graph.schema(), &graph.program);
    let bookkeeping = Features::LOOSE_SITES
        | Features::LARGE_PIECES
        | Features::HIDDEN
        | Features::TRACK_PROGRESS;
    if schema.has(bookkeeping | Features::SIMULTANEOUS)
        || graph.size(*moves).max(graph.size(*play)) > MAX_SIZE
    {
        return None;
    }
    let mut whole: Option<Placing> = None;
    for mover in 1..=schema.players {
        let own = for_mover(graph, mover, how)?;
        let Some(whole) = &mut whole else {
            whole = Some(own);
            continue;
        };
        let look = |placing: &Placing| {
            (
                placing.sites.clone(),
                placing.height,
                placing.label,
                placing.shows_level,
            )
        };
        if look(whole) != look(&own) || whole.runs != own.runs || whole.gates != own.gates {
            return None;
        }
        whole.pattern.merge(own.pattern)?;
        whole.movers.extend(own.movers);
    }
    whole
}

fn for_mover(graph: &mut Graph, mover: i32, how: Moves) -> Option<Placing> {
    let moves = Assumed {
        mover: Some(mover),
        made: None,
        last: None,
    }
    .visit(graph, graph.program.moves)?;
    let (&Op::FirstNonEmpty, &[moves, pass]) = (graph.op(moves), &graph.args(moves)[..]) else {
        return None;
    };
    let (each, other) = match (graph.op(moves), &graph.args(moves)[..]) {
        (Op::Seq, &[each, other]) => (each, Some(other)),
        _ => (moves, None),
    };
    let &Op::ForEach(item) = graph.op(each) else {
        return None;
    };
    let name = graph.get(item);
    let (guards, emit) = graph.guards(graph.arg(each, 1));
    let on = graph.schema().board.default_type;
    let is_gated = how == Moves::Chosen && *graph.op(graph.arg(each, 0)) == Op::Subtract;
    let (gated, guards) = guards.split_at(if is_gated { guards.len() } else { 0 });
    let (sites, height) = openings(graph, graph.arg(each, 0), name, guards)?;
    let (&Op::Emit(label), &[from, to, from_level, level, add]) =
        (graph.op(emit), &graph.args(emit)[..])
    else {
        return None;
    };
    let numbers = graph.args(add);
    let shows_level = level == graph.add(Op::Cell(Field::Height, on), Type::Int, &[name]);
    let known: Vec<i32> = numbers
        .iter()
        .skip(1)
        .map(|&number| graph.as_int(number))
        .collect::<Option<_>>()?;
    let (&Op::Act(Verb::Add, [added_on, _]), &[piece, 1, -1, -1, -1]) = (graph.op(add), &known[..])
    else {
        return None;
    };
    if [from, to, numbers[0]] != [name; 3]
        || (from_level, added_on) != (level, on)
        || !(shows_level || graph.as_int(level) == Some(0))
        || graph.schema().piece(piece)?.owner != mover
        || graph.sites(on).count() * height as u64 > MAX_CELLS
    {
        return None;
    }

    let gates = match how {
        Moves::Drawn => Vec::new(),
        Moves::Chosen => {
            let condition = graph.all(gated);
            let each = |&site: &i32| gate(graph, condition, item, site);
            sites.iter().map(each).collect::<Option<_>>()?
        }
    };
    let counted = Some(&sites[..]).filter(|_| how == Moves::Chosen);

    let site = graph.fresh(
        Type::Int,
        Bounds {
            range: graph.sites(on),
            most: 1,
        },
    );
    let name = graph.get(site);
    let mut play = after(graph, mover, label, name)?;
    for (field, value) in [(Field::What, piece), (Field::Who, mover)] {
        let cell = graph.add(Op::Cell(field, on), Type::Int, &[name]);
        let value = graph.int(value);
        play = graph.replace(play, site, cell, value);
    }
    let mut search = Search {
        site,
        piece,
        mover,
        counted,
        found: Vec::new(),
    };
    search.is_blind(graph, play).then_some(())?;
    let (tests, runs): (Vec<Id>, Vec<Run>) =
        search.found.iter().map(|found| (found.0, found.2)).unzip();
    let mut patterns = search.found.into_iter().map(|found| found.1);
    let mut pattern = patterns.next().filter(|_| runs.len() <= MAX_RUNS)?;
    patterns.try_for_each(|other| pattern.merge(other))?;
    let mut given = |completed: usize| {
        (0..).zip(&tests).fold(play, |play, (index, &test)| {
            let holds = graph.bool(completed >> index & 1 != 0);
            graph.replace(play, site, test, holds)
        })
    };
    let plays: Vec<Id> = (0..1 << tests.len()).map(&mut given).collect();
    if plays.iter().any(|&play| graph.reads(play, site)) {
        return None;
    }
    let pass = (matches!(graph.op(pass), Op::Emit(label) if label.kind == Kind::ForcedPass))
        .then(|| after_siteless(graph, mover, pass, counted))??;
    let other = if let Some(rule) = other {
        Some([rule, after_siteless(graph, mover, rule, counted)?])
    } else {
        None
    };
    let movers = vec![Mover {
        piece: piece as u16,
        plays,
        pass,
        other,
    }];
    Some(Placing {
        sites,
        gates,
        height,
        label,
        shows_level,
        pattern,
        runs,
        movers,
        tables: Default::default(),
    })
}

/// The sites of a loop, and how many pieces each takes before it is passed over.
fn openings(graph: &mut Graph, items: Id, site: Id, guards: &[Id]) -> Option<(Vec<i32>, i32)> {
    let on = graph.schema().board.default_type;
    let (sites, height) = match (graph.op(items), guards) {
        (Op::Subtract, []) if *graph.op(graph.arg(items, 1)) == Op::Plane(Plane::Occupied, on) => {
            (graph.arg(items, 0), 1)
        }
        (_, &[test]) if *graph.op(test) != Op::Not && graph.args(test).len() == 2 => {
            let (count, bound) = (graph.arg(test, 0), graph.as_int(graph.arg(test, 1))?);
            let is_count =
                matches!(*graph.op(count), Op::Cell(Field::Count | Field::Height, of) if of == on);
            match graph.op(test) {
                _ if !is_count || graph.arg(count, 0) != site => return None,
                Op::Compare(Comparison::Equal) if bound == 0 => (items, 1),
                Op::Compare(Comparison::Less)
                    if bound > 0 && graph.schema().has(Features::STACKING) =>
                {
                    (items, bound)
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    let is_set = graph.ty(sites) == Type::Set && graph.range(sites).is_within(graph.sites(on));
    Some((graph.as_numbers(sites).filter(|_| is_set)?.to_vec(), height))
}

/// What is left of `play` for a move that goes to a site.
fn after(graph: &mut Graph, mover: i32, label: Label, site: Id) -> Option<Id> {
    Assumed {
        mover: Some(mover),
        made: Some((label, mover, site)),
        last: None,
    }
    .visit(graph, graph.program.play)
}

/// The same for the one move of a rule, if that has nothing to do with the sites.
fn after_siteless(graph: &mut Graph, mover: i32, rule: Id, counted: Option<&[i32]>) -> Option<Id> {
    let (emit, nowhere) = (graph.guards(rule).1, graph.int(-1));
    let &Op::Emit(label) = graph.op(emit) else {
        return None;
    };
    let play =
        after(graph, mover, label, nowhere).filter(|_| graph.args(emit)[..2] == [nowhere; 2])?;
    let mut search = Search {
        site: graph.fresh(Type::Int, Bounds::ANY),
        piece: 0,
        mover,
        counted,
        found: Vec::new(),
    };
    (search.is_blind(graph, rule) && search.is_blind(graph, play)).then_some(play)
}

/// What is known while a rule is made again.
struct Assumed {
    mover: Option<i32>,
    /// The move that is being played: its look, its mover and its site.
    made: Option<(Label, i32, Id)>,
    /// The site of the last move.
    last: Option<Id>,
}

impl Assumed {
    fn visit(&mut self, graph: &mut Graph, id: Id) -> Option<Id> {
        let (op, args) = (graph.op(id).clone(), graph.args(id));
        if !matches!(op, Op::Seq | Op::Switch)
            && graph.footprint(id).disturbs.contains(Parts::MOVER)
        {
            self.mover = None;
        }
        let is_made = args
            .first()
            .is_some_and(|&first| *graph.op(first) == Op::Local(Program::MOVE));
        Some(match (op, self.made.filter(|_| is_made)) {
            (Op::Turn(TurnField::Mover), _) => self.mover.map_or(id, |mover| graph.int(mover)),
            (Op::Turn(TurnField::LastFrom | TurnField::LastTo), _) => self.last.unwrap_or(id),
            (Op::MoveFact(MoveFact::From | MoveFact::To), Some((_, _, site))) => site,
            (Op::MoveFact(MoveFact::FromLevel | MoveFact::ToLevel), _) => return None,
            (Op::MoveFact(fact), Some((label, mover, _))) => {
                graph.int(fact.of(label, mover, [0; 2], [0; 2]))
            }
            (Op::Kernel(Kernel::NoteMove), made) => {
                self.last = Some(made?.2);
                id
            }
            (op, _) => {
                let (last, mut new) = (self.last, Args::new());
                for &arg in &args {
                    new.push(self.visit(graph, arg)?);
                    let taken = graph
                        .as_int(new[0])
                        .or(graph.as_bool(new[0]).map(|holds| i32::from(!holds)));
                    if let (Op::If | Op::Switch, Some(index)) = (&op, taken) {
                        return self.visit(graph, args[1..][(index as usize).min(args.len() - 2)]);
                    } else if op == Op::Switch
                        && graph.footprint(id).disturbs.contains(Parts::MOVER)
                    {
                        self.mover = None;
                    }
                }
                (op == Op::Seq || self.last == last).then(|| graph.remake(id, &new))?
            }
        })
    }
}

/// Looks for the tests of patterns through a site, where a mover has just put a piece.
struct Search<'a> {
    site: Local,
    piece: i32,
    mover: i32,
    /// The sites that pieces go to, if the rules may count how many have.
    counted: Option<&'a [i32]>,
    found: Vec<(Id, Pattern, Run)>,
}

impl Search<'_> {
    /// Whether the size of a set depends only on how many pieces have been placed.
    fn is_counted(&self, graph: &Graph, set: Id) -> bool {
        let occupied = Op::Plane(Plane::Occupied, graph.schema().board.default_type);
        self.counted.is_some_and(|sites| match graph.op(set) {
            Op::Subtract if *graph.op(graph.arg(set, 1)) == occupied => graph
                .as_numbers(graph.arg(set, 0))
                .is_some_and(|all| sites.iter().all(|site| all.contains(site))),
            op => *op == occupied,
        })
    }

    /// Whether, but for those tests, it depends only on the turn and the registers, and puts nothing on a site.
    fn is_blind(&mut self, graph: &mut Graph, id: Id) -> bool {
        use TurnField::*;
        if self.found.iter().any(|found| found.0 == id) {
            return true;
        } else if let Some((pattern, run)) = pattern(graph, id, self.site, self.piece, self.mover) {
            self.found.push((id, pattern, run));
            return true;
        }
        let is_blind = match *graph.op(id) {
            Op::Perform => {
                let replayed =
                    Some(graph.arg(id, 0)).filter(|&effect| *graph.op(effect) == Op::Replay);
                return replayed
                    .map(|effect| graph.arg(effect, 0))
                    .is_some_and(|actions| {
                        matches!(graph.op(actions), Op::ActionsOf(_))
                            && *graph.op(graph.arg(actions, 0)) == Op::Local(Program::MOVE)
                    });
            }
            Op::Len if self.is_counted(graph, graph.arg(id, 0)) => return true,
            Op::Turn(LastFrom | LastTo | LastFromLevel | LastToLevel | OriginOfTurn) => false,
            Op::Turn(TouchedFrom | TouchedTo | TouchedFromLevel | TouchedToLevel) => false,
            Op::Local(local) | Op::SetLocal(local) => !local.is_ambient() || local == Program::MOVE,
            Op::Act(verb, _) => matches!(verb, Verb::SwapSeats | Verb::SetNext),
            Op::Kernel(Kernel::MatchScore | Kernel::GamesPlayed)
            | Op::Call(_)
            | Op::Then(_)
            | Op::Follow(_) => false,
            Op::MoveFact(_) | Op::ActionsOf(_) | Op::Traced => false,
            Op::StoreList(_) => true,
            ref op => (Parts::MOVER | Parts::TURN | Parts::NUMBERS).contains(op.touches()),
        };
        is_blind
            && graph
                .args(id)
                .into_iter()
                .all(|arg| self.is_blind(graph, arg))
    }
}
