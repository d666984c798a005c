//! The outermost ludemes: a game, a match of several, and who plays.

use gdc_ir::Entries;
use gdc_ir::schema::{Features, MAX_PLAYERS, Register};
use gdc_ir::terms::{Int, nothing};
use gdc_source::{Code, Span};

use super::equipment::Equipment;
use crate::board::Compass;
use crate::ludemes::declare::{Later, Lowered, OneOrMany, Spanned, kind, ludemes};
use crate::ludemes::rules::{End, Mode, RuleBook};
use crate::ludemes::{Lowerer, protocol};

/// What a file describes. Lowering it leaves the setting and the functions in the [`Lowerer`].
pub(crate) struct Root {
    pub(crate) name: String,
    /// Empty unless this is a match.
    pub(crate) subgames: Vec<Subgame>,
    pub(in crate::ludemes) entries: Entries,
}

/// One game of a match. Its two expressions are about that game's last position.
pub(crate) struct Subgame {
    pub(crate) name: Spanned<String>,
    pub(crate) option: Option<String>,
    pub(crate) next: Option<Later<Int>>,
    pub(crate) result: Option<Later<Int>>,
}

/// The way that each player faces, if one is given.
pub(crate) struct Seats(Vec<Option<Compass>>, Span);
pub(crate) struct Seat(Compass);
pub(crate) struct Games(Vec<Subgame>);

kind!(Root, "a game");
kind!(Seats, "a `(players …)` clause");
kind!(Seat, "a `(player …)` clause");
kind!(Games, "a `(games …)` clause");
kind!(Subgame, "a `(subgame …)` clause");

ludemes!(
    /// A game: its name, who plays, with what, and by which rules.
    #[ludeme(
        "game",
        example = "(game \"Three\" (players 2) (equipment {(board (square 3)) (piece \"Disc\" Each)}) \
            (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))"
    )]
    fn game(
        cx: &mut Lowerer,
        name: String,
        players: Seats,
        /// By default players take turns.
        mode: Option<Spanned<Mode>>,
        equipment: Equipment,
        rules: Later<RuleBook>,
    ) -> Root {
        match mode.map(|mode| (mode.value, mode.span)) {
            Some((Mode::Simulation, span)) => {
                return Err(cx.at(span, |cx| {
                    cx.unsupported("`(mode Simulation)`", "simulations are not played")
                }));
            }
            Some((Mode::Simultaneous, _)) if players.0.len() > 1 => {
                cx.require(Features::SIMULTANEOUS)
            }
            _ => {}
        }
        players.take_places(cx)?;
        let equipped = equipment.set_out(cx)?;
        let (pieces, rules) = (equipped.lower_rules(cx), rules.lower(cx));
        let book = pieces.and(rules)?;
        cx.game.phases = book.phases.iter().map(|phase| phase.outline(cx)).collect();
        let entries = match cx.game.survey {
            Some(_) => protocol::entries(cx, book),
            // The protocol uses nothing that the rules have not required.
            None => Entries {
                draw: None,
                start: nothing(),
                moves: nothing(),
                play: nothing(),
            },
        };
        Ok(Root {
            name,
            subgames: Vec::new(),
            entries,
        })
    }

    /// Several games, played one after another until the end rules decide. A win in a game scores 1 in the match.
    #[ludeme(
        "match",
        example = "(match \"Pair\" (games (subgame \"tic-tac-toe\")) (end (if (= (count Trials) 2) (result All Draw))))",
        implies = [Match]
    )]
    fn match_(
        cx: &mut Lowerer,
        name: String,
        #[default("(players 2)")] players: Seats,
        games: Games,
        end: Later<End>,
    ) -> Root {
        players.take_places(cx)?;
        cx.game.is_match = true;
        let end = end.lower(cx)?;
        Ok(Root {
            name,
            subgames: games.0,
            entries: super::matches::entries(cx, end),
        })
    }

    /// How many play.
    #[ludeme("players", example = "(players 2)")]
    fn player_count(cx: &mut Lowerer, count: i32) -> Seats {
        Ok(Seats(
            vec![None; count.clamp(0, MAX_PLAYERS + 1) as usize],
            cx.span(),
        ))
    }

    /// The players, each with the way that their pieces face.
    #[ludeme("players", example = "(players {(player N) (player S)})", implies = [PlayersWithDirections])]
    fn player_list(cx: &mut Lowerer, players: Vec<Seat>) -> Seats {
        Ok(Seats(
            players.into_iter().map(|seat| Some(seat.0)).collect(),
            cx.span(),
        ))
    }

    /// A player whose pieces face this way.
    #[ludeme("player", example = "(player N)")]
    fn player(_: &mut Lowerer, facing: Compass) -> Seat {
        Ok(Seat(facing))
    }

    /// The games of a match.
    #[ludeme("games", example = "(games {(subgame \"hex\") (subgame \"go\")})")]
    fn games(cx: &mut Lowerer, games: OneOrMany<Subgame>) -> Games {
        if games.is_empty() {
            return Err(cx.error(Code::MissingPart, "a match needs at least one game"));
        }
        Ok(Games(games.0))
    }

    /// A game of a match, found by the name of its file.
    #[ludeme("subgame", example = "(subgame \"hex\" \"Board Size/5x5\" next:0)")]
    fn subgame(
        _: &mut Lowerer,
        name: Spanned<String>,
        option: Option<String>,
        /// Which game follows, counted from 0; by default the next in the list.
        #[named]
        next: Option<Later<Int>>,
        /// What the winner scores.
        #[named]
        result: Option<Later<Int>>,
    ) -> Subgame {
        Ok(Subgame {
            name,
            option,
            next,
            result,
        })
    }
);

impl Seats {
    fn take_places(self, cx: &mut Lowerer) -> Lowered<()> {
        let Self(facings, span) = self;
        let count = facings.len() as i32;
        if count == 0 {
            return Err(cx.at(span, |cx| {
                cx.unsupported("a game with no players", "simulations are not played")
            }));
        } else if count > MAX_PLAYERS {
            return Err(cx.error_at(
                span,
                Code::Limit,
                format!("a game has at most {MAX_PLAYERS} players"),
            ));
        }
        let has_payoffs = cx.game.survey.is_some_and(|survey| survey.has_payoffs);
        let setting = cx.setting_mut();
        (setting.players, setting.registers) = (count, Register::standard(count));
        setting.payoffs =
            has_payoffs.then(|| setting.add_registers(count as usize, f32::NAN.to_bits() as i32));
        cx.game.facings = [None].into_iter().chain(facings).collect();
        Ok(())
    }
}
