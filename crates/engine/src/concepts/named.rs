//! A move of logic, which has only a name, retold as the kind of move and the actions that the board shows.

use gdc_board::{Absolute, Site};
use gdc_ir::schema::{Place, Setting};
use gdc_ir::{Kind, Technique};
use gdc_runtime::Action;
use gdc_runtime::state::State;

use crate::ListedMove;

pub(crate) fn retold(
    schema: &Setting,
    [before, after]: [&State; 2],
    mut played: ListedMove,
) -> (ListedMove, Vec<Action>) {
    let sites = schema.sites(schema.layout.default_layer());
    let [from, to] = played.sites.map(|site| sites.checked(site));
    let [old, new] = [before, after].map(|state| move |site: Site| state.top(site as Place));
    let between = |from: Site, to: Site| {
        let mut rays = sites.radials(from, Absolute::All);
        rays.find_map(|ray| ray.get(1..ray.iter().position(|&site| site == to)?))
    };
    let mut actions = Vec::new();
    played.label.kind = match from.zip(to) {
        None => Kind::Effect,
        Some((from, to)) if from == to && old(to).count == 0 && new(to).count > 0 => Kind::Add,
        Some((from, to)) if from == to => Kind::Select,
        Some((from, to)) => {
            actions.extend(
                (old(from) != new(from)).then_some(Action::shift(from as Place, to as Place)),
            );
            match between(from, to) {
                None => Kind::Leap,
                Some([]) => Kind::Step,
                Some(way) if way.iter().any(|&site| old(site).count > 0) => Kind::Hop,
                Some(_) => Kind::Slide,
            }
        }
    };
    let is_ours = |site: &Site| i32::from(old(*site).who) == played.mover;
    // A run of pieces that the move has turned, with one of the mover's at its far end.
    let is_bracketed = |site: Site| {
        let mut rays = to
            .into_iter()
            .flat_map(|to| sites.radials(to, Absolute::All));
        rays.any(|ray| {
            ray.iter()
                .skip_while(|&&other| other != site)
                .find(|&&other| old(other) == new(other))
                .is_some_and(is_ours)
        })
    };
    for site in (0..sites.count() as Site).filter(|&site| old(site) != new(site)) {
        let (at, is_end) = (site as Place, [from, to].contains(&Some(site)));
        if !is_end && old(site).count > 0 {
            actions.extend(
                (new(site).count > 0 && is_bracketed(site))
                    .then_some(Action::Technique(Technique::Custodial)),
            );
            actions.push(Action::Remove { at, level: -1 });
        }
        if new(site).count > 0 && (!is_end || from == to) {
            actions.push(Action::add(at, new(site).what));
        } else if from != to
            && Some(site) == to
            && from.is_some_and(|from| old(from).count > 0 && old(from).what != new(site).what)
        {
            actions.push(Action::Promote {
                at,
                what: new(site).what,
            });
        }
    }
    (played, actions)
}
