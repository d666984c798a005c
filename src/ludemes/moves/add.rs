//! Putting new pieces on the board, and changing the kind of one that is there.

use gdc_ir::Label;

use super::prelude::*;

ludemes!(
    /// Puts a piece on a site.
    #[ludeme("move Add" | "add", example = "(move Add (to (sites Empty)))")]
    fn add(
        cx: &mut Lowerer,
        /// By default the piece whose number is the mover's.
        piece: Option<Pieces>,
        to: Target,
        #[named]
        #[default("1")]
        count: Int,
        #[named]
        #[default("False")]
        stack: bool,
        then: Then,
    ) -> Moves {
        if stack || to.level.is_some() {
            cx.require(Features::STACKING);
        } else if fixed_int(cx, &count) != Some(1) {
            cx.require(Features::COUNT);
        }
        Ok(adding(cx, piece, to, count, then, nothing()))
    }

    /// Takes a site for the mover, by putting a piece on it.
    #[ludeme("move Claim" | "claim", example = "(move Claim (to (sites Empty)))")]
    fn claim(cx: &mut Lowerer, piece: Option<Pieces>, to: Target, then: Then) -> Moves {
        // Ludii oddity: a claim of one site works out its consequence before the claim.
        let early = then.filter(|_| matches!(to.sites, SiteOrRegion::Site(_)));
        let to = Target {
            on: to.on,
            sites: to.sites,
            cond: to.cond,
            ..Target::default()
        };
        let afterwards = early.map_or_else(nothing, |early| Effect::call(early.0));
        Ok(adding(
            cx,
            piece,
            to,
            1.into(),
            then.filter(|_| early.is_none()),
            afterwards,
        ))
    }

    /// Puts a piece on a site that a straight line reaches.
    #[ludeme("move Shoot" | "shoot", example = "(move Shoot (piece (mover)))")]
    fn shoot(
        cx: &mut Lowerer,
        piece: Pieces,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        /// Ludii ignores this, and so does gdc.
        _between: Option<Between>,
        /// The line goes on while this holds; by default, over empty sites.
        to: Option<Target>,
        then: Then,
    ) -> Moves {
        let what = piece.numbers(cx).pop().unwrap_or((-1).into());
        let from = from.unwrap_or_else(Origin::last_target);
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let is_open = to
            .and_then(|to| to.cond)
            .unwrap_or_else(|| grid.has(TO) & grid.count(TO).is(0));
        let shots = |what: &Int, ray: &List| {
            let crossed = ray.slice(0, ray.index_of(TO));
            let shot = at_site(
                label(cx, Kind::Shoot, grid),
                &TO.get(),
                seq([add_piece(grid, &TO.get(), what), crossing(cx, &crossed)]),
            );
            ray.take_while_as(TO, BETWEEN.with(crossed.last(BETWEEN), is_open))
                .each_as(TO, shot)
        };
        let moves = origin.bind(|from| {
            what.bind(|what| {
                grid.each_ray(from, &direction.into(), |ray| shots(what, ray))
                    .only_if(what.at_least(0))
            })
        });
        Ok(moves.then(then))
    }

    /// Replaces a piece with one of another kind.
    #[ludeme("move Promote" | "promote", example = "(move Promote (last To) (piece (mover)))")]
    fn promote(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("(to)")] site: Int,
        piece: Pieces,
        /// Use this player's piece of each name.
        owner: Option<PlayerOrRole>,
        then: Then,
    ) -> Moves {
        let (grid, kinds) = (grid(cx, on), List::of(promotions(cx, piece, owner)));
        let label = label(cx, Kind::Promote, grid);
        let promote = |site: &Int, what: &Int| {
            at_site(
                label,
                site,
                site_act(Verb::Promote, grid, [site.clone(), what.clone()]),
            )
        };
        Ok(SiteOrRegion::Site(site)
            .each(|site| kinds.each(|what| promote(site, what).only_if(what.at_least(0))))
            .then(then))
    }
);

/// The kinds of piece that a promotion offers; 0 where the owner has none of that name.
fn promotions(cx: &mut Lowerer, piece: Pieces, owner: Option<PlayerOrRole>) -> Vec<Int> {
    let setting = cx.setting();
    let owned = |name: &str| {
        setting
            .pieces_by_owner(name)
            .into_iter()
            .map(|what| what.max(0))
    };
    match (owner.map(|owner| owner.number(cx)), &piece.kinds) {
        (Some(owner), PieceKinds::Named(names)) => names
            .iter()
            .map(|name| owner.look_up(name, owned(name), 0))
            .collect(),
        (Some(owner), PieceKinds::Numbered(numbers)) if numbers.len() == 1 => {
            vec![numbers[0].bind(|what| {
                let alike = List::row(what, setting.pieces.iter().map(|piece| owned(&piece.name)));
                what.within(1, setting.pieces.len() as i32 - 1)
                    .pick(alike.nth(owner, 0), -1)
            })]
        }
        (None, PieceKinds::Numbered(numbers)) if numbers.len() == 1 => {
            vec![numbers[0].bind(|what| what.at_least(1).pick(what, -1))]
        }
        _ => piece.numbers(cx),
    }
}

fn adding(
    cx: &mut Lowerer,
    piece: Option<Pieces>,
    to: Target,
    count: Int,
    then: Then,
    afterwards: Effect,
) -> Moves {
    let (grid, is_one_site) = (grid(cx, to.on), matches!(to.sites, SiteOrRegion::Site(_)));
    let state = piece
        .as_ref()
        .and_then(|piece| piece.state.clone())
        .unwrap_or((-1).into());
    let kinds = piece.map_or(vec![mover()], |piece| piece.numbers(cx));
    // Ludii oddity: adding to a region with an effect lists each move twice.
    let is_doubled =
        Bool::from(to.apply.effect.is_some() && !is_one_site) & or_true(to.apply.cond.clone());
    let label = label(cx, Kind::Add, grid);
    let effect = actions_of(&to.apply.rule());
    let site = TO.get();
    let from_there = |effect: &Effect| {
        if effect.is_nothing() {
            nothing()
        } else {
            FROM.with(TO, effect.clone())
        }
    };
    let level = if cx.has(Features::STACKING) {
        grid.height(TO)
    } else {
        0.into()
    };
    let small = |what: &Int| {
        let one = match &to.level {
            Some(level) => site_act(
                Verb::Insert,
                grid,
                [site.clone(), level.clone(), what.clone(), state.clone()],
            ),
            None => add_marked(grid, &site, what, 1, in_state(&state)),
        };
        let all = if count.literal() == Some(1) {
            one
        } else {
            one.recorded()
                .bind(|one| List::upto(&count).each(|_| one.replayed()))
        };
        let add = emit(
            label,
            [&site; 2],
            [level.clone(), level.clone()],
            seq([from_there(&effect), all, from_there(&afterwards)]),
        );
        let listed = seq([add.clone(), add.only_if(&is_doubled)])
            .only_if(or_true(to.cond.clone()) & (Bool::from(is_one_site) | grid.has(TO)));
        match &to.sites {
            SiteOrRegion::Site(site) => TO.with(site, listed),
            SiteOrRegion::Region(sites) => sites.each_as(TO, listed),
        }
    };
    // Ludii oddity: a large piece ignores the condition, the effect and the consequence.
    let each_kind = kinds.iter().map(|kind| {
        kind.bind(|what| {
            let large = to
                .sites
                .each(|site| lay(cx, label, grid, site, what, &state));
            is_large(cx, what)
                .choose(large, small(what).then(then))
                .only_if(what.at_least(0))
        })
    });
    // Ludii oddity: on one site, only the first kind of piece is offered.
    let is_first_only = is_one_site && kinds.len() > 1 && !cx.has(Features::LARGE_PIECES);
    if is_first_only {
        first_non_empty(each_kind)
    } else {
        seq(each_kind)
    }
    .only_if(count.at_least(1))
}

/// A large piece in the wanted state, or for -1 in each, where it fits on empty cells.
fn lay(cx: &Lowerer, label: Label, grid: Grid, site: &Int, what: &Int, wanted: &Int) -> Moves {
    let states = wanted.bind(|wanted| {
        List::upto(states_of(cx, what)).filter(|state| wanted.is(-1) | wanted.is(state))
    });
    states.each(|state| {
        let fits = grid
            .footprint(site, what, state)
            .bind(|cells| !cells.is_empty() & cells.all(|cell| grid.count(cell).is(0)));
        at_site(
            label,
            site,
            add_marked(grid, site, what, 1, in_state(state)),
        )
        .only_if(fits)
    })
}
