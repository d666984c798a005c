//! Conditions, numbers and regions that ask what moves there are or were.

use gdc_ir::{ActionFact, Plane};

use super::super::protocol::has_move;
use super::prelude::*;

choice!(enum Whereabouts { Site("at": Int), Region("in": Region) });

ludemes!(
    /// Holds if a rule gives any move.
    #[ludeme("can Move", example = "(can Move (forEach Piece))", implies = [CanMove])]
    fn can_move(cx: &mut Lowerer, moves: Moves) -> Cond {
        let can_move = has_move(cx, moves);
        if !cx.has(Features::VISITED) {
            return Ok(can_move);
        }
        // Ludii oddity: the sites of the last move count as visited during the test, and as not visited after it.
        let visited = stored(Stored::VISITED);
        let ends = List::of([last_from(), last_to()]).filter(|site| site.at_least(0));
        let visit = store_list(
            Stored::VISITED,
            List::join([visited.clone(), ends.clone()]).distinct(),
        );
        Ok(visit.before(
            can_move.bind(|can| {
                store_list(Stored::VISITED, visited.subtract(&ends)).before(can.clone())
            }),
        ))
    }

    /// Holds if the next player would have no move. For any other player, it holds if they had none when last asked.
    #[ludeme("no Moves", example = "(no Moves Next)", implies = [NoMoves])]
    fn no_moves(cx: &mut Lowerer, player: Role) -> Cond {
        let stalemated = standing(Standing::Stalemated);
        if player != Role::Next {
            return Ok(stalemated.contains(number_of(cx, player)));
        }
        let next = turn(TurnField::Next);
        let pass_turn = seq([
            store_turn(TurnField::Prev, mover()),
            store_turn(TurnField::Mover, &next),
            store_turn(
                TurnField::Next,
                Int::node(Op::Kernel(Kernel::PlayerAfter), vec![mover().into()]),
            ),
        ]);
        let can_move = ASKING_STALEMATE
            .with(true, pass_turn.before(Bool::call(routines(cx).can_move)))
            .supposed();
        // The answer is stored, for `(no Moves Mover)` to find. Asked from within itself, it is no.
        let judge: Effect = node!(Op::StorePlayer(Standing::Stalemated), &next, !can_move);
        Ok(!ASKING_STALEMATE.get()
            & judge
                .only_if(!standing(Standing::Active).is_empty())
                .before(stalemated.contains(next)))
    }

    /// Holds if another player has a move to where a piece stands, or would if it stood on one of the given sites.
    #[ludeme("is Threatened", example = "(is Threatened at:(last To))", implies = [Threat])]
    fn is_threatened(
        cx: &mut Lowerer,
        /// By default whichever piece is on each site.
        what: Option<Int>,
        on: Option<SiteType>,
        /// By default where that piece stands, or without a piece everywhere.
        sites: Option<Whereabouts>,
        /// By default the moves of their phase.
        moves: Option<Moves>,
    ) -> Cond {
        let (grid, kinds) = (grid(cx, on), cx.setting().pieces.len() as i32);
        let moves = moves.unwrap_or_else(|| Moves::call(routines(cx).phase_moves));
        let among = |what: Option<&Int>| {
            let is_threatened = |site: &Int| threat(cx, grid, site, what, &moves);
            match (sites, what) {
                (Some(Whereabouts::Site(site)), _) => site.bind(is_threatened),
                (Some(Whereabouts::Region(region)), _) => region.any(is_threatened),
                (None, Some(what)) => grid
                    .plane(Plane::Holding, what)
                    .nth(0, -1)
                    .bind(|site| grid.on_board(site) & is_threatened(site)),
                (None, None) => grid.occupied().any(is_threatened),
            }
        };
        let threatened = match what {
            Some(what) => what.bind(|what| what.within(1, kinds - 1) & among(Some(what))),
            None => among(None),
        };
        Ok(!ASKING_THREAT.get() & threatened)
    }

    /// How many legal moves the mover has.
    #[ludeme("count LegalMoves", example = "(count LegalMoves)")]
    fn count_legal_moves(cx: &mut Lowerer) -> Int {
        Ok(Moves::call(routines(cx).legal_moves).listed().len())
    }

    /// The sites on which a kind of piece stood when the game began.
    #[ludeme("sites Start", example = "(sites Start (piece (mover)))")]
    fn sites_at_start(cx: &mut Lowerer, piece: Pieces) -> Region {
        cx.require(Features::STARTING);
        let grid = grid(cx, None);
        let what = piece.numbers(cx).into_iter().next().unwrap_or((-1).into());
        Ok(what.bind(|what| {
            stored(Stored::STARTING).bind(|kinds| {
                grid.board()
                    .filter(|site| what.above(0) & kinds.nth(site, 0).is(what))
            })
        }))
    }

    /// The sites that the last move went over.
    #[ludeme("last Between", example = "(last Between)")]
    fn last_between(cx: &mut Lowerer) -> Region {
        cx.require(Features::CROSSED);
        Ok(stored(Stored::CROSSED).to_set())
    }

    /// The sites that a rule's moves go over.
    #[ludeme("sites Between", example = "(sites Between (forEach Piece))")]
    fn sites_between(cx: &mut Lowerer, moves: Moves) -> Region {
        cx.require(Features::CROSSED);
        Ok(moves
            .applied()
            .recorded()
            .facts(ActionFact::Crossings)
            .to_set())
    }
);

/// Whether any player but its owner has a move to the piece on a site, or to one that is `supposed` to be there.
fn threat(cx: &Lowerer, grid: Grid, site: &Int, supposed: Option<&Int>, moves: &Moves) -> Bool {
    let what = supposed.cloned().unwrap_or_else(|| grid.what(site));
    // Ludii oddity: in a game with sites of several types, the piece is not put on the site that is asked about.
    let can_suppose = SiteType::VALUES
        .into_iter()
        .filter(|&on| cx.has(Features::site_type(on)))
        .count()
        == 1;
    let put: Effect = node!(Op::Kernel(Kernel::Substitute(grid.on)), site, &what);
    let put =
        put.only_if(Bool::from(can_suppose && supposed.is_some()) & what.is_not(grid.what(site)));
    of_piece(cx, &what, "owner", |piece| piece.owner, 0).bind(|owner| {
        // Unless the piece is named, the attackers see its owner as the next player.
        let seat = seq([
            put,
            store_turn(TurnField::Prev, owner),
            store_turn(TurnField::Next, owner).only_if(supposed.is_none()),
        ]);
        let attacks = all_players(cx).any(|enemy| {
            enemy.is_not(owner) & store_turn(TurnField::Mover, enemy).before(moves.reaches(site))
        });
        grid.has(site)
            & is_player(cx, owner)
            & ASKING_THREAT.with(true, seat.before(attacks)).supposed()
    })
}
