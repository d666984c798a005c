//! The moves that a program may ever list, by abstract interpretation.
//!
//! It runs the rules as they were lowered, with the board's tables but no position. Loops go through every item that
//! they may meet, and a site that depends on the position is taken case by case.

use std::hash::{Hash, Hasher};

use gdc_board::SiteType;
use gdc_ir::schema::{Features, Place, Setting};
use gdc_ir::{Footprints, FunctionId, Kind, Label, Local, NodeId, Op, Parts, Plane, Program, Type};
use gdc_runtime::state::mix;
use xxhash_rust::xxh3::Xxh3Default;

use super::bound::{Bound, Numbers};

/// How many nodes the analysis may visit: about a second's worth.
const FUEL: i64 = 40_000_000;

/// How many rounds are allowed for in a loop of unknown length, such as over the levels of a stack or the amounts of a
/// bet. Moves without sites get more, since those cost one number each and not one for each pair of sites.
const ROUNDS: u64 = 2;
const ROUNDS_WITHOUT_SITES: u64 = 128;

/// What a player points at to make a move: two places, or else the kind of move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// One past the last place for an end that is no site, and two past if neither is.
    pub(super) from: Place,
    pub(super) to: Place,
}

/// The kinds of move without sites that have numbers of their own. The last stands for the rest.
pub(super) const SITELESS: [Kind; 8] = [
    Kind::Pass,
    Kind::SwapPlayers,
    Kind::Bet,
    Kind::Propose,
    Kind::Vote,
    Kind::ChooseNext,
    Kind::ChooseTrumps,
    Kind::Effect,
];

impl Key {
    #[inline]
    pub(super) fn of(schema: &Setting, label: Label, sites: [i32; 2]) -> Self {
        let (layout, nowhere) = (&schema.layout, schema.layout.places() as Place);
        let from = layout.layer(label.on[0]).place(sites[0]);
        let to = layout.layer(label.on[1]).place(sites[1]);
        if (from, to) != (nowhere, nowhere) {
            return Self { from, to };
        }
        let index = match label.kind {
            kind if kind.is_pass() => Some(0),
            kind => SITELESS.iter().position(|&each| each == kind),
        };
        Self {
            from: nowhere + 1,
            to: index.unwrap_or(SITELESS.len() - 1) as Place,
        }
    }
}

/// A move that may be legal. Two with the same key and the same effect are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offer {
    pub(super) key: Key,
    /// A hash of the rule that makes it, and of the variables that the rule reads.
    effect: u64,
}

/// What a program may list.
pub(super) struct Offers {
    /// Ascending, each with how many different moves of one list may have it.
    pub(super) keys: Vec<(Key, usize)>,
    /// Some loop may make more moves than were counted.
    pub(super) is_open: bool,
}

pub(super) struct Analysis<'p> {
    pub(super) program: &'p Program,
    footprints: Footprints,
    /// By node: a hash of its code, since one rule may be written out twice.
    shapes: Vec<u64>,
    /// Each with a hash that tells its value from the others that it may have in the same position.
    locals: Vec<(Bound, u64)>,
    /// By local: it becomes a site of a move.
    is_site: Vec<bool>,
    /// By local: it is lexical, and is set after it is bound.
    is_variable: Vec<bool>,
    /// By type: the sites of the board, and those with the sites in hands.
    pub(super) sites: [[Numbers; 2]; 3],
    pub(super) kinds: Numbers,
    pub(super) mover: Numbers,
    /// The place of the piece whose moves are being made, and its kind.
    pub(super) piece: Option<(Place, i32)>,
    offers: Vec<Offer>,
    calls: Vec<FunctionId>,
    is_open: bool,
    fuel: i64,
}

impl<'p> Analysis<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let (schema, locals) = (&program.schema, program.locals as usize);
        let mut is_variable = vec![false; locals];
        let mut shapes: Vec<u64> = Vec::with_capacity(program.nodes.len());
        for node in &program.nodes {
            let mut hasher = Xxh3Default::new();
            node.op.hash(&mut hasher);
            let args = node.args.iter().map(|arg| shapes[arg.0 as usize]);
            shapes.push(args.fold(hasher.finish(), mix));
            if let Op::SetLocal(local) = node.op {
                is_variable[local.index as usize] = !local.is_ambient();
            }
        }
        let sites = SiteType::VALUES.map(|on| {
            let layer = schema.layout.layer(on);
            let with_hands = layer.numbers().into_iter().flatten();
            [(0..layer.count() as i32).collect(), with_hands.collect()]
        });
        Self {
            program,
            footprints: Footprints::of(program),
            shapes,
            locals: vec![(Bound::ANY, 0); locals],
            is_site: site_locals(program),
            is_variable,
            sites,
            kinds: Numbers::range(0, schema.pieces.len() as i32 - 1),
            mover: Numbers::range(0, schema.everybody()),
            piece: None,
            offers: Vec::new(),
            calls: Vec::new(),
            is_open: false,
            fuel: FUEL,
        }
    }

    /// `None` if that takes too long to work out.
    pub(super) fn offers(mut self) -> Option<Offers> {
        let program = self.program;
        self.one_of(1..=program.schema.players, |this, player| {
            if !program.schema.has(Features::SIMULTANEOUS) {
                this.mover = Numbers::One(player);
            }
            this.with(Program::CHOOSER, Bound::one(player), 0, |this| {
                this.moves(program.moves)
            });
        });
        self.offers.sort_unstable();
        self.offers.dedup();
        let alike = self.offers.chunk_by(|a, b| a.key == b.key);
        (self.fuel > 0).then(|| Offers {
            keys: alike.map(|alike| (alike[0].key, alike.len())).collect(),
            is_open: self.is_open,
        })
    }

    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.fuel -= steps as i64;
        self.fuel > 0
    }

    pub(super) fn local(&self, local: Local) -> Bound {
        match self.is_variable[local.index as usize] {
            true => Bound::ANY,
            false => self.locals[local.index as usize].0.clone(),
        }
    }

    pub(super) fn with<T>(
        &mut self,
        local: Local,
        value: Bound,
        identity: u64,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.locals[local.index as usize], (value, identity));
        let result = body(self);
        self.locals[local.index as usize] = outer;
        result
    }

    /// Equal for two evaluations in one position only if they give the same.
    pub(super) fn identity(&self, id: NodeId, value: &Bound) -> u64 {
        let read = self.footprints[id].free.indices();
        let identities = read.map(|local| self.locals[local as usize].1);
        match value {
            &Bound::Number(Numbers::One(number)) => number as u64,
            Bound::Exactly(items) => items.iter().map(|&item| item as u64).fold(1, mix),
            _ => identities.fold(self.shapes[id.0 as usize], mix),
        }
    }

    /// `None` for a call that the function itself has led to.
    pub(super) fn call<T>(
        &mut self,
        function: FunctionId,
        evaluate: impl FnOnce(&mut Self, NodeId) -> T,
    ) -> Option<T> {
        if self.calls.contains(&function) {
            return None;
        }
        self.calls.push(function);
        let result = evaluate(self, self.program.function(function).body);
        self.calls.pop();
        Some(result)
    }

    pub(super) fn suppose<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let ambient = self.locals[..Local::AMBIENT as usize].to_vec();
        let outer = (self.mover.clone(), self.piece);
        let result = body(self);
        (self.mover, self.piece) = outer;
        self.locals[..ambient.len()].clone_from_slice(&ambient);
        result
    }

    /// Gives up what was known of all that an effect may change.
    pub(super) fn forget(&mut self, effect: NodeId) {
        let footprint = &self.footprints[effect];
        for local in footprint.sets.indices() {
            self.locals[local as usize].0 = Bound::ANY;
        }
        if footprint.writes.contains(Parts::MOVER) {
            self.mover = Numbers::range(1, self.program.schema.players);
        }
        if footprint.writes.contains(Parts::SITES) {
            self.piece = None;
        }
    }

    /// The offers of a node, apart from those that are being collected.
    pub(super) fn listed(&mut self, moves: NodeId) -> Vec<Offer> {
        let first = self.offers.len();
        self.moves(moves);
        let mut listed = self.offers.split_off(first);
        listed.sort_unstable();
        listed.dedup();
        listed
    }

    fn moves(&mut self, id: NodeId) {
        if !self.spend(1) {
            return;
        }
        let node = self.program.node(id);
        let args = &node.args[..];
        match node.op {
            Op::Emit(label) => self.emit(id, label),
            Op::Seq => args.iter().for_each(|&part| self.moves(part)),
            Op::If => match self.value(args[0]).known() {
                Some(holds) => self.moves(args[if holds != 0 { 1 } else { 2 }]),
                None => self.one_of([args[1], args[2]], Self::moves),
            },
            Op::Switch => {
                let cases = self.cases(args);
                self.one_of(cases, Self::moves)
            }
            Op::FirstNonEmpty => self.one_of(args.iter().copied(), Self::moves),
            Op::Let(local) => self.bind(local, args[0], args[1]),
            Op::ForEach(local) | Op::FirstGiving(local) => self.for_each(id, local),
            Op::Call(function) => self.is_open |= self.call(function, Self::moves).is_none(),
            Op::While => {
                self.is_open = true;
                self.moves(args[1])
            }
            Op::Suppose => self.suppose(|this| this.moves(args[0])),
            Op::Do => {
                self.forget(args[0]);
                self.moves(args[1])
            }
            Op::Keep(_) | Op::Best(_) | Op::Pick(_) => self.moves(args[0]),
            Op::Credit => self.moves(args[1]),
            Op::Then(function) => self.amend(args[0], function.0.into()),
            Op::Before | Op::After => self.amend(args[1], self.identity(args[0], &Bound::ANY)),
            Op::Offer | Op::Reissue => {
                let Bound::Moves(moves) = self.value(args[0]) else {
                    self.is_open = true;
                    return;
                };
                let reissued = (node.op == Op::Reissue).then(|| self.identity(id, &Bound::ANY));
                self.spend(moves.len());
                self.offers.extend(moves.iter().map(|offer| Offer {
                    effect: reissued.unwrap_or(offer.effect),
                    ..*offer
                }));
            }
            _ => {}
        }
    }

    fn emit(&mut self, id: NodeId, label: Label) {
        let (args, schema) = (&self.program.node(id).args, &*self.program.schema);
        let [from, to] = [0, 1].map(|end| match self.number(args[end]) {
            Numbers::Any => self.sites[label.on[end] as usize][1].clone(),
            sites => sites,
        });
        let [from, to] = [&from, &to].map(|sites| sites.each().unwrap_or_default());
        let effect = self.identity(id, &Bound::ANY);
        for site in from {
            let targets = match args[0] == args[1] {
                true => std::slice::from_ref(site),
                false => to,
            };
            if self.spend(4 * targets.len()) {
                self.offers.extend(targets.iter().map(|&target| Offer {
                    key: Key::of(schema, label, [*site, target]),
                    effect,
                }));
            }
        }
    }

    fn amend(&mut self, moves: NodeId, change: u64) {
        let first = self.offers.len();
        self.moves(moves);
        for offer in &mut self.offers[first..] {
            offer.effect = mix(offer.effect, change);
        }
    }

    /// What a site that is not known may be.
    fn any_site(&self) -> Numbers {
        let sites = self.sites.iter().map(|[_, with_hands]| with_hands.clone());
        Numbers::union(sites.chain([Numbers::One(-1)]))
    }

    fn bind(&mut self, local: Local, value: NodeId, body: NodeId) {
        let bound = self.value(value);
        let is_site = self.is_site[local.index as usize];
        if !is_site || bound.known().is_some() || !self.footprints[body].free.contains(local) {
            let identity = self.identity(value, &bound);
            return self.with(local, bound, identity, |this| this.moves(body));
        }
        let sites = match bound.numbers() {
            Numbers::Any => self.any_site(),
            sites => sites,
        };
        self.one_of(sites.each().unwrap_or_default(), |this, &site| {
            this.with(local, Bound::one(site), site as u64, |this| {
                this.moves(body)
            })
        });
    }

    fn for_each(&mut self, id: NodeId, local: Local) {
        let (node, schema) = (self.program.node(id), &*self.program.schema);
        let (over, body) = (node.args[0], node.args[1]);
        let sequence = match self.value(over) {
            Bound::Moves(moves) => {
                return moves.iter().for_each(|&offer| {
                    let place = u64::from(offer.key.from) << 16 | u64::from(offer.key.to);
                    let (value, identity) =
                        (Bound::Moves([offer].into()), mix(offer.effect, place));
                    self.with(local, value, identity, |this| this.moves(body))
                });
            }
            Bound::Within(Numbers::Any, most) if self.is_site[local.index as usize] => {
                Bound::Within(self.any_site().retain(|site| site >= 0), most)
            }
            sequence => sequence,
        };
        let Some(items) = sequence.items() else {
            return self.repeat(local, body, sequence.most());
        };
        let holding = self.kind_on(over).and_then(|(kind, on)| {
            let kind = self.value(kind).known();
            kind.filter(|_| !schema.has(Features::STACKING))
                .map(|kind| (schema.layout.layer(on), kind))
        });
        let round = |this: &mut Self, &item: &i32| {
            let outer = this.piece;
            this.piece = holding.map_or(outer, |(layer, kind)| Some((layer.place(item), kind)));
            this.with(local, Bound::one(item), item as u64, |this| {
                this.moves(body)
            });
            this.piece = outer;
        };
        // A site holds one kind of piece, so a loop over kinds and then their sites comes to each site once.
        let inner = self.program.node(body);
        let is_by_kind = matches!(inner.op, Op::ForEach(_))
            && (self.kind_on(inner.args[0]))
                .is_some_and(|(kind, _)| self.program.node(kind).op == Op::Local(local));
        if is_by_kind || sequence.most() == 1 || matches!(node.op, Op::FirstGiving(_)) {
            self.one_of(items, round)
        } else {
            items.iter().for_each(|item| round(self, item))
        }
    }

    /// The kind of piece that all the sites of a set hold, if it is made so.
    fn kind_on(&self, sites: NodeId) -> Option<(NodeId, SiteType)> {
        let node = self.program.node(sites);
        match node.op {
            Op::Plane(Plane::Piece | Plane::Holding, on) => Some((node.args[0], on)),
            Op::Filter(_) | Op::Intersect => self.kind_on(node.args[0]),
            _ => None,
        }
    }

    /// A loop over items of which nothing is known.
    fn repeat(&mut self, local: Local, body: NodeId, most: usize) {
        let round = |this: &mut Self, round| {
            this.with(local, Bound::ANY, mix(2, round), |this| this.listed(body))
        };
        let first = round(self, 0);
        self.offers.extend(&first);
        if most <= 1 || first.is_empty() || !self.footprints[body].free.contains(local) {
            return;
        }
        let nowhere = self.program.schema.layout.places() as Place;
        let rounds = match first.iter().all(|offer| offer.key.from > nowhere) {
            true => ROUNDS_WITHOUT_SITES,
            false => ROUNDS,
        };
        for number in 1..rounds.min(most as u64) {
            let later = round(self, number);
            if later == first {
                return;
            }
            self.is_open = true;
            self.offers.extend(later);
        }
    }

    /// Cases of which only one holds in any position, so that a key needs only as many numbers as its widest case.
    fn one_of<T>(&mut self, cases: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        let (first, mut ends) = (self.offers.len(), Vec::new());
        for case in cases {
            let before = self.offers.len();
            add(self, case);
            if self.offers.len() > before {
                ends.push(self.offers.len());
            }
        }
        if ends.len() < 2 || !self.spend(self.offers.len() - first) {
            return;
        }
        let case_of = |index| ends.partition_point(|&end| end <= index);
        let mut all: Vec<(Key, usize, u64)> = (first..)
            .zip(self.offers.drain(first..))
            .map(|(index, offer)| (offer.key, case_of(index), offer.effect))
            .collect();
        all.sort_unstable();
        all.dedup();
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let widest = alike.chunk_by(|a, b| a.1 == b.1).map(<[_]>::len).max();
            let mut effects: Vec<u64> = alike.iter().map(|each| each.2).collect();
            effects.sort_unstable();
            effects.dedup();
            if let Some(widest) = widest.filter(|&widest| widest < effects.len()) {
                let whole = effects.into_iter().fold(0, mix);
                effects = (0..widest as u64).map(|nth| mix(whole, nth)).collect();
            }
            let key = alike[0].0;
            self.offers
                .extend(effects.into_iter().map(|effect| Offer { key, effect }));
        }
    }
}

/// The nodes that may add to the legal moves, each before its arguments.
pub(super) fn generators(program: &Program) -> Vec<NodeId> {
    let (mut pending, mut is_met) = (vec![program.moves], vec![false; program.nodes.len()]);
    while let Some(id) = pending.pop() {
        let node = program.node(id);
        let has_moves = matches!(node.ty, Type::Moves | Type::Listing | Type::Move);
        if has_moves && !std::mem::replace(&mut is_met[id.0 as usize], true) {
            pending.extend(&node.args);
            if let Op::Call(function) = node.op {
                pending.push(program.function(function).body);
            }
        }
    }
    let ids = (0..program.nodes.len() as u32).rev().map(NodeId);
    ids.filter(|id| is_met[id.0 as usize]).collect()
}

/// By local: whether it, or a copy of it, is a site of a move.
fn site_locals(program: &Program) -> Vec<bool> {
    let (generators, mut is_site) = (generators(program), vec![false; program.locals as usize]);
    loop {
        let mut has_grown = false;
        for node in generators.iter().map(|&id| program.node(id)) {
            let sites = match node.op {
                Op::Emit(_) => &node.args[..2],
                Op::Let(local) if is_site[local.index as usize] => &node.args[..1],
                _ => &[],
            };
            for &site in sites {
                if let Op::Local(local) = program.node(site).op {
                    has_grown |= !std::mem::replace(&mut is_site[local.index as usize], true);
                }
            }
        }
        if !has_grown {
            return is_site;
        }
    }
}
