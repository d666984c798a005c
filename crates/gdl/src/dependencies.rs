//! The dependency graph, which has an edge from each relation of a rule's body to that of its head.

use foldhash::{HashMap, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use crate::read::Sheet;
use crate::rules::Keyword;
use crate::terms::{Functor, Terms};

pub(crate) struct Dependencies {
    /// An edge tells whether it is negated.
    graph: DiGraph<Functor, bool>,
    nodes: HashMap<Functor, NodeIndex>,
    /// Relations that depend on each other share a number, and come after all else that they depend on.
    strata: HashMap<Functor, usize>,
}

impl Dependencies {
    pub(crate) fn of(Sheet { terms, rules }: &Sheet) -> Self {
        let (mut graph, mut nodes, mut edges) =
            (DiGraph::new(), HashMap::default(), HashSet::default());
        let mut node = |graph: &mut DiGraph<_, _>, functor| {
            *nodes
                .entry(functor)
                .or_insert_with(|| graph.add_node(functor))
        };
        for rule in rules {
            let head = node(&mut graph, rule.head.pattern.functor(terms));
            for (atom, is_negated) in rule.body.atoms() {
                let used = node(&mut graph, atom.pattern.functor(terms));
                if edges.insert((used, head, is_negated)) {
                    graph.add_edge(used, head, is_negated);
                }
            }
        }
        let components = kosaraju_scc(&graph).into_iter().rev().enumerate();
        let members = components
            .flat_map(|(stratum, nodes)| nodes.into_iter().map(move |node| (node, stratum)));
        let strata = members
            .map(|(node, stratum)| (graph[node], stratum))
            .collect();
        Self {
            graph,
            nodes,
            strata,
        }
    }

    pub(crate) fn stratum(&self, relation: Functor) -> usize {
        self.strata[&relation]
    }

    /// These, and the relations that depend on them.
    pub(crate) fn above(&self, keywords: &[Keyword]) -> HashSet<Functor> {
        let mut search = Dfs::empty(&self.graph);
        search.stack = self.nodes_of(keywords);
        std::iter::from_fn(|| search.next(&self.graph))
            .map(|node| self.graph[node])
            .collect()
    }

    /// These, and the relations that they depend on.
    pub(crate) fn beneath(&self, keywords: &[Keyword]) -> HashSet<Functor> {
        let mut search = Dfs::empty(&self.graph);
        search.stack = self.nodes_of(keywords);
        std::iter::from_fn(|| search.next(Reversed(&self.graph)))
            .map(|node| self.graph[node])
            .collect()
    }

    fn nodes_of(&self, keywords: &[Keyword]) -> Vec<NodeIndex> {
        keywords
            .iter()
            .filter_map(|keyword| self.nodes.get(&keyword.functor()))
            .copied()
            .collect()
    }

    /// In Graphviz's DOT language. A dashed edge negates.
    pub(crate) fn to_dot(&self, terms: &Terms) -> String {
        let name = |_, &(symbol, arity): &Functor| match terms.is_auxiliary(symbol) {
            true => "or".to_owned(),
            false => format!("{}/{arity}", terms.spelling(symbol)),
        };
        let named = self.graph.map(name, |_, &is_negated| is_negated);
        let dot = Dot::with_attr_getters(
            &named,
            &[Config::EdgeNoLabel],
            &|_, edge| {
                if *edge.weight() {
                    "style = dashed "
                } else {
                    ""
                }
                .to_owned()
            },
            &|_, _| String::new(),
        );
        dot.to_string()
    }
}
