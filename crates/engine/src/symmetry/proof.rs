//! Proves a symmetry by relational abstract interpretation.
//!
//! It follows two runs of the rules side by side, one on any position and one on its image. They must take the same
//! branches, read and write each other's sites, and store the same numbers, so that the positions stay each other's
//! images. Only the sites of the type played on, and the hands, may hold anything.
//!
//! `None` stands for whatever it cannot show, and that includes every op that it does not know.

use std::mem::discriminant;

use gdc_board::{Absolute, Site, SiteType};
use gdc_ir::schema::{Features, List, Place};
use gdc_ir::{Kernel, Local, MoveFact, Node, NodeId, Op, Plane, Program, TurnField, Type, Verb};

use super::Symmetry;
use super::loops::cases;
use super::operations::{commutes, is_operation};
use super::relation::{Pair, Relation};

/// It bounds the recursion.
const MAX_DEPTH: usize = 200;

/// How often it has met each thing that makes order matter.
#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    /// Changes to the position or to an ambient local, which supposing takes back.
    writes: u64,
    assignments: u64,
    /// Recorded actions that may not commute with others.
    pub(super) actions: u64,
    /// Moves that the runs list in different orders.
    pub(super) shuffles: u64,
}

/// What an ambient local may hold when an entry begins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Inherited {
    Unset,
    Equal,
    Unrelated,
}

pub(super) struct Prover<'a> {
    pub(super) program: &'a Program,
    pub(super) symmetry: &'a Symmetry,
    /// Those that are left.
    pub(super) steps: u64,
    pub(super) effects: Effects,
    /// The locals of each run, innermost last.
    bindings: Vec<([Local; 2], Relation)>,
    /// By index. Such a local must always be equal in the two runs.
    is_assigned: Vec<bool>,
    /// What is proved apart from any caller: the moves, playing one, consequences, and functions that call themselves.
    entries: Vec<[NodeId; 2]>,
    inherited: [Inherited; Local::AMBIENT as usize],
    calls: Vec<[NodeId; 2]>,
    depth: usize,
}

/// The lists that hold sites. The others must be equal.
pub(crate) fn holds_sites(list: List) -> bool {
    list == List::VISITED || list == List::DOOMED
}

fn bound_by(op: &Op) -> Option<Local> {
    use Op::*;
    match *op {
        Let(local) | Keep(local) | Best(local) | ForEach(local) | FirstGiving(local) => Some(local),
        Exists(local) | Filter(local) | TakeWhile(local) => Some(local),
        Map(local) | Image(local) | Flood(local) => Some(local),
        _ => None,
    }
}

impl<'a> Prover<'a> {
    pub(super) fn new(program: &'a Program, symmetry: &'a Symmetry, steps: u64) -> Self {
        let mut is_assigned = vec![false; program.locals as usize];
        for node in &program.nodes {
            if let Op::SetLocal(local) = node.op {
                is_assigned[local.index as usize] = true;
            }
        }
        let mut inherited = std::array::from_fn(|index| match is_assigned[index] {
            true => Inherited::Equal,
            false => Inherited::Unset,
        });
        for given in [Program::MOVE, Program::CHOOSER] {
            inherited[given.index as usize] = Inherited::Equal;
        }
        Self {
            program,
            symmetry,
            steps,
            effects: Effects::default(),
            bindings: Vec::new(),
            is_assigned,
            entries: vec![[program.moves; 2], [program.play; 2]],
            inherited,
            calls: Vec::new(),
            depth: 0,
        }
    }

    pub(super) fn prove(&mut self) -> Option<()> {
        let mut done = 0;
        while let Some(&entry) = self.entries.get(done) {
            let assumed = self.inherited;
            self.relate(entry).filter(Relation::is_equal)?;
            done = if assumed == self.inherited {
                done + 1
            } else {
                0
            };
        }
        Some(())
    }

    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_sub(steps as u64);
        (self.steps > 0).then_some(())
    }

    pub(super) fn is_pure_since(&self, before: Effects) -> bool {
        (self.effects.writes, self.effects.assignments) == (before.writes, before.assignments)
    }

    /// The value of one node in the first run, beside that of another in the second. A condition must be equal.
    pub(super) fn relate(&mut self, ids: [NodeId; 2]) -> Option<Relation> {
        self.spend(1)?;
        let [node, other] = ids.map(|id| self.program.node(id));
        let are_alike = discriminant(&node.op) == discriminant(&other.op)
            && (node.ty, node.args.len()) == (other.ty, other.args.len());
        (are_alike && self.depth < MAX_DEPTH).then_some(())?;
        self.depth += 1;
        let value = self.dispatch(ids, [node, other]);
        self.depth -= 1;
        value
    }

    pub(super) fn argument(&mut self, nodes: [&Node; 2], index: usize) -> Option<Relation> {
        self.relate(nodes.map(|node| node.args[index]))
    }

    pub(super) fn arguments(&mut self, nodes: [&Node; 2]) -> Option<Vec<Relation>> {
        let indices = 0..nodes[0].args.len();
        indices.map(|index| self.argument(nodes, index)).collect()
    }

    /// For an op whose arguments, from this one on, must all be equal.
    fn alike_from(&mut self, nodes: [&Node; 2], first: usize) -> Option<Relation> {
        for index in first..nodes[0].args.len() {
            self.argument(nodes, index).filter(Relation::is_equal)?;
        }
        Some(Relation::Equal)
    }

    pub(super) fn with(
        &mut self,
        locals: [Local; 2],
        mut value: Relation,
        body: [NodeId; 2],
    ) -> Option<Relation> {
        if (locals.iter()).any(|local| self.is_assigned[local.index as usize]) {
            value = value.is_equal().then_some(Relation::Equal)?;
        }
        (locals[0] == locals[1] || !locals.iter().any(|local| local.is_ambient())).then_some(())?;
        self.bindings.push((locals, value));
        let value = self.relate(body);
        self.bindings.pop();
        value
    }

    fn read(&self, locals: [Local; 2]) -> Option<Relation> {
        let [own, other] = [0, 1].map(|side| {
            let mut bindings = self.bindings.iter();
            bindings.rposition(|(bound, _)| bound[side].index == locals[side].index)
        });
        if own.is_some() || other.is_some() || locals[0] != locals[1] {
            return own
                .filter(|_| own == other)
                .map(|at| self.bindings[at].1.clone());
        }
        match self.inherited.get(locals[0].index as usize)? {
            Inherited::Unset if locals[0].ty == Type::Int => Some(Relation::constant(-1)),
            Inherited::Unset | Inherited::Equal => Some(Relation::Equal),
            Inherited::Unrelated => None,
        }
    }

    /// Notes that any entry may begin here, and see the ambient locals as they are.
    fn bequeath(&mut self) {
        for ([local, _], value) in &self.bindings {
            if let Some(inherited) = self.inherited.get_mut(local.index as usize) {
                *inherited = match value.is_equal() {
                    true => Inherited::Equal.max(*inherited),
                    false => Inherited::Unrelated,
                };
            }
        }
    }

    fn defer(&mut self, bodies: [NodeId; 2]) {
        if !self.entries.contains(&bodies) {
            self.entries.push(bodies);
        }
        self.effects.actions += 1;
    }

    fn call(&mut self, bodies: [NodeId; 2]) -> Option<Relation> {
        if self.calls.contains(&bodies) {
            // By induction on the depth of the calls. It may do anything that keeps the runs alike.
            self.bequeath();
            self.defer(bodies);
            self.effects.writes += 1;
            self.effects.shuffles += 1;
            return Some(Relation::Equal);
        }
        self.calls.push(bodies);
        let value = self.relate(bodies);
        self.calls.pop();
        value
    }

    fn dispatch(&mut self, ids: [NodeId; 2], nodes: [&Node; 2]) -> Option<Relation> {
        let ([node, other], program) = (nodes, self.program);
        if let (Some(own), Some(other)) = (bound_by(&node.op), bound_by(&other.op)) {
            return self.bind(nodes, [own, other]);
        }
        match (&node.op, &other.op) {
            (&Op::Local(own), &Op::Local(other)) => self.read([own, other]),
            (&Op::SetLocal(own), &Op::SetLocal(other)) => {
                self.read([own, other])?;
                match own.is_ambient() {
                    true => self.effects.writes += 1,
                    false => self.effects.assignments += 1,
                }
                self.alike_from(nodes, 0)
            }
            (&Op::Call(own), &Op::Call(other)) => {
                self.call([own, other].map(|each| program.function(each).body))
            }
            (&Op::Then(own), &Op::Then(other)) => {
                self.defer([own, other].map(|each| program.function(each).body));
                self.alike_from(nodes, 0)
            }
            (&Op::Arith(op), _) if commutes(op) && node.op == other.op => {
                self.operate(nodes).or_else(|| self.commute(ids))
            }
            (op, _) if is_operation(op) => self.operate(nodes),
            (op, other) if op != other => None,
            (Op::All | Op::Any, _) => self.connect(nodes).or_else(|| self.commute(ids)),
            (Op::Seq, _) if node.ty == Type::Moves => self.commute(ids),
            (Op::If | Op::Switch, _) => self.branch(nodes),
            _ => self.control(nodes),
        }
    }

    fn bind(&mut self, nodes: [&Node; 2], locals: [Local; 2]) -> Option<Relation> {
        let (node, body) = (nodes[0], nodes.map(|node| node.args[1]));
        match node.op {
            Op::Let(_) => match self.argument(nodes, 0)? {
                value if value.is_equal() => self.with(locals, value, body),
                value => {
                    let each = cases(value).into_iter();
                    let values = each.map(|case| self.with(locals, case, body));
                    let values = values.collect::<Option<_>>()?;
                    self.symmetry.union(node.ty, values)
                }
            },
            Op::Keep(_) | Op::Best(_) => {
                self.argument(nodes, 0)?;
                let before = self.effects;
                let verdict = self.with(locals, Relation::Equal, body)?;
                (verdict.is_equal() && self.is_pure_since(before)).then_some(Relation::Equal)
            }
            _ => self.over_items(nodes, locals),
        }
    }

    /// The conditions in order, as far as one that surely decides the matter.
    fn connect(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        let (deciding, mut is_open) = (nodes[0].op == Op::Any, false);
        for index in 0..nodes[0].args.len() {
            let condition = self.argument(nodes, index)?;
            if condition.is_surely(deciding) {
                return Some(condition);
            }
            is_open |= !condition.is_surely(!deciding);
        }
        Some(match is_open {
            true => Relation::Equal,
            false => Relation::constant((!deciding).into()),
        })
    }

    fn branch(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        let (node, last) = (nodes[0], nodes[0].args.len() - 1);
        let selector = self.argument(nodes, 0).filter(Relation::is_equal)?;
        let selects = |branch: usize, [number, _]: &Pair| match node.op {
            Op::If => branch == 2 - number[0] as usize,
            _ => branch == 1 + (number[0] as usize).min(last - 1),
        };
        let is_possible = |&branch: &usize| {
            let pairs = selector.pairs();
            pairs.is_none_or(|pairs| pairs.iter().any(|pair| selects(branch, pair)))
        };
        let branches = (1..=last).filter(is_possible);
        let values = branches.map(|branch| self.argument(nodes, branch));
        let values = values.collect::<Option<_>>()?;
        self.symmetry.union(node.ty, values)
    }

    /// The ops that run their arguments in a way of their own.
    fn control(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        let before = self.effects;
        match nodes[0].op {
            Op::Seq | Op::FirstNonEmpty | Op::While | Op::Before | Op::After | Op::Credit => {
                self.alike_from(nodes, 0)
            }
            Op::Fail(_) | Op::Asked(_) | Op::ActionsOf(_) => self.alike_from(nodes, 0),
            Op::Offer | Op::Reissue | Op::Replay => {
                self.effects.actions += 1;
                self.alike_from(nodes, 0)
            }
            Op::Do => {
                self.argument(nodes, 0)?;
                (self.effects.actions == before.actions).then_some(())?;
                self.argument(nodes, 1)
            }
            Op::Suppose => {
                let value = self.argument(nodes, 0)?;
                self.effects.writes = before.writes;
                Some(value)
            }
            Op::Apply => {
                let (value, after) = (self.argument(nodes, 0)?, self.effects);
                self.effects.shuffles = before.shuffles;
                (after.shuffles == before.shuffles || after.actions == before.actions)
                    .then_some(value)
            }
            // What these list or record goes no further.
            Op::Listed | Op::AnyMove | Op::Reaches | Op::Recorded | Op::Traced | Op::Perform => {
                let sites = usize::from(nodes[0].op == Op::Reaches);
                self.on_board(nodes, sites)?;
                if nodes[0].op != Op::Traced {
                    self.effects.actions = before.actions;
                }
                self.effects.shuffles = before.shuffles;
                if nodes[0].op == Op::Perform {
                    self.bequeath();
                    self.effects.writes += 1;
                }
                Some(Relation::Equal)
            }
            _ => self.access(nodes),
        }
    }

    /// Those of the board and the hands, and -1 for none.
    fn site_numbers(&self) -> std::ops::Range<i32> {
        -1..self.program.schema.layout.numbered() as i32
    }

    fn any_site(&self) -> Relation {
        Relation::sites(self.site_numbers(), self.symmetry)
    }

    fn is_site(&self, relation: &Relation) -> Option<()> {
        let is_image = |[own, other]: &Pair| {
            self.site_numbers().contains(&own[0]) && other[0] == self.symmetry.image(own[0])
        };
        relation.pairs()?.iter().all(is_image).then_some(())
    }

    /// For an op whose first arguments are the numbers of sites of the type played on, and whose others must be equal.
    fn on_board(&mut self, nodes: [&Node; 2], sites: usize) -> Option<Relation> {
        for index in 0..sites {
            let site = self.argument(nodes, index)?;
            self.is_site(&site)?;
        }
        self.alike_from(nodes, sites)
    }

    /// The same for sites of these types, whose contents are read or changed.
    fn at_places(&mut self, nodes: [&Node; 2], types: &[SiteType]) -> Option<Relation> {
        let layout = &self.program.schema.layout;
        for (index, &on) in types.iter().enumerate() {
            for pair in self.argument(nodes, index)?.pairs()? {
                let [own, other] = [0, 1].map(|side| layout.layer(on).place(pair[side][0]));
                let is_mapped = usize::from(own) < layout.numbered()
                    && i32::from(other) == self.symmetry.image(own.into());
                let is_bare = |place: Place| match nodes[0].op {
                    Op::Act(..) => usize::from(place) == layout.places(),
                    _ => usize::from(place) >= layout.numbered(),
                };
                (is_mapped || is_bare(own) && is_bare(other)).then_some(())?;
            }
        }
        self.alike_from(nodes, types.len())
    }

    /// The ops that read or change the position, or make moves and actions.
    fn access(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        use TurnField::*;
        let (node, schema) = (nodes[0], &self.program.schema);
        let sites = |items| Some(Relation::matched(node.ty, items, false));
        match node.op {
            Op::Turn(LastFrom | LastTo | OriginOfTurn) => Some(self.any_site()),
            Op::Turn(TouchedFrom | TouchedTo | TouchedFromLevel | TouchedToLevel) => None,
            Op::MoveFact(MoveFact::From | MoveFact::To) => {
                self.alike_from(nodes, 0).map(|_| self.any_site())
            }
            Op::Stored(list) if holds_sites(list) => sites(self.any_site()),
            Op::Turn(_) | Op::MoveFact(_) | Op::Stored(_) | Op::Players(_) => {
                self.alike_from(nodes, 0)
            }
            Op::Register(_) | Op::Tally(_) | Op::Kernel(Kernel::PlayerAfter) => {
                self.alike_from(nodes, 0)
            }
            Op::ActionFacts(gdc_ir::ActionFact::RemovedSites) => {
                self.alike_from(nodes, 0).and(sites(self.any_site()))
            }
            Op::Cell(_, on) | Op::CellAt(_, on) => self.at_places(nodes, &[on]),
            Op::Plane(plane, on) if on == schema.layout.default_layer().on => {
                self.alike_from(nodes, 0)?;
                let count = match plane {
                    Plane::Holding => schema.layout.numbered(),
                    _ => schema.layout.default_layer().count(),
                };
                self.spend(count / 8)?;
                sites(Relation::sites(0..count as i32, self.symmetry))
            }
            Op::Plane(Plane::Occupied | Plane::Piece, _) => self
                .alike_from(nodes, 0)
                .and(Some(Relation::one_of([Pair::default()]))),
            Op::Plane(Plane::Holding, _) => {
                let hands = Relation::sites(schema.layout.hand_sites(), self.symmetry);
                self.alike_from(nodes, 0).and(sites(hands))
            }
            Op::Kernel(Kernel::LineOfLevels(on)) if on == schema.layout.default_layer().on => {
                self.along_axes(nodes)
            }
            Op::Emit(_) => self.on_board(nodes, 2),
            Op::Act(verb, on) => {
                let is_flat = !schema.has(Features::STACKING);
                let commutes = verb == Verb::Remove && is_flat
                    || matches!(verb, Verb::Doom | Verb::Select | Verb::AddScore)
                    || matches!(verb, Verb::Trigger | Verb::Technique(_));
                self.effects.actions += u64::from(!commutes);
                self.at_places(nodes, &on[..sites_of(verb)?])
            }
            _ => {
                self.effects.writes += 1;
                self.store(nodes)
            }
        }
    }

    /// For a kernel that reads a site and the axes through it in some direction, and treats the halves of each alike.
    fn along_axes(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        let schema = &self.program.schema;
        let sites = schema.sites(schema.layout.default_layer());
        let pivots = self.argument(nodes, 0)?;
        self.is_site(&pivots)?;
        let directions = self.argument(nodes, 1).filter(Relation::is_equal)?;
        let direction = *Absolute::VALUES.get(directions.known()?[0][0] as usize)?;
        let axes = |pivot: i32, symmetry: &Symmetry| {
            let image = |half: &[Site]| {
                Vec::from_iter(half.iter().skip(1).map(|&site| symmetry.image(site as i32)))
            };
            let mut axes = Vec::new();
            for axis in sites
                .checked(pivot)
                .into_iter()
                .flat_map(|site| sites.axes(site, direction))
            {
                let mut halves = [axis.ray, axis.opposite.unwrap_or_default()].map(image);
                halves.sort_unstable();
                axes.push(halves);
            }
            axes.sort_unstable();
            axes
        };
        for [own, other] in pivots.pairs()? {
            (axes(own[0], self.symmetry) == axes(other[0], &Symmetry::identity())).then_some(())?;
        }
        self.alike_from(nodes, 2)
    }

    fn store(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        use Kernel::*;
        match nodes[0].op {
            Op::StoreList(list) if holds_sites(list) => {
                let (items, _) = self.symmetry.items(&self.argument(nodes, 0)?)?;
                self.is_site(&items).map(|()| Relation::Equal)
            }
            Op::StoreList(_) | Op::StoreTurn(_) | Op::StorePlayer(_) => self.alike_from(nodes, 0),
            Op::StoreRegister(_) | Op::StoreTally(_) => self.alike_from(nodes, 0),
            Op::Kernel(NoteMove | Decide(_) | DecideForTeam(_) | RankBy { .. })
            | Op::Kernel(Crown | CallOff(_) | Void(_)) => self.alike_from(nodes, 0),
            _ => None,
        }
    }
}

/// How many of an action's first numbers are sites, if it treats all sites alike.
fn sites_of(verb: Verb) -> Option<usize> {
    use Verb::*;
    match verb {
        Move | MoveStack | MoveMany | Copy | Select => Some(2),
        Add | Insert | Remove | Doom | Promote | SetCount | Mark => Some(1),
        SetNext | SetCounter | Set(_) | SetTally(_) | AddScore | SetPending => Some(0),
        Trigger | Vote | SwapSeats | Technique(_) => Some(0),
        Remember(list) | Forget(list) if !holds_sites(list) => Some(0),
        _ => None,
    }
}
