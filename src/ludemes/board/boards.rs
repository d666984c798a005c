//! The four ways to declare a board.

use std::sync::Arc;

use gdc_source::Code;

use super::dimensions::Size;
use super::drawing::Drawing;
use super::tracks::laid;
use crate::board::draw::{self, Diagonals, Figure};
use crate::board::{Board, BoardSpec, Mancala, SiteType, Store, TrackPlan, surakarta_circuits};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, OneOrMany, Spanned, keywords, kind, ludemes};

/// The numbers that a deduction puzzle may write on its sites.
pub(crate) struct PuzzleValues;

kind!(BoardSpec, "a board");
kind!(PuzzleValues, "a range of values");

keywords!(Store, "a place for stores", [None, Outer, Inner]);
keywords!(enum OpenTiling "a tiling" { Square, Triangular, Hexagonal });

type Tracks = Option<OneOrMany<Spanned<TrackPlan>>>;

fn finished(
    cx: &mut Lowerer,
    drawing: Drawing,
    on: SiteType,
    tracks: Tracks,
    large_stack: bool,
) -> Lowered<BoardSpec> {
    let board = Board::new(drawing.draw(cx, on)?, false);
    let tracks = laid(
        cx,
        tracks.map_or_else(Vec::new, |tracks| tracks.0),
        board.sites(on),
    )?
    .into();
    Ok(BoardSpec {
        board: Arc::new(board),
        default_type: on,
        tracks,
        large_stack,
        boardless: false,
        mancala: None,
    })
}

ludemes!(
    /// A board drawn from a graph.
    #[ludeme("board", example = "(board (square 9) use:Vertex)", implies = [Board])]
    fn board(
        cx: &mut Lowerer,
        graph: Drawing,
        tracks: Tracks,
        _values: Option<OneOrMany<PuzzleValues>>,
        /// The type of site that the game is played on.
        #[named]
        #[default("Cell")]
        use_: SiteType,
        /// Stacks may grow very tall.
        #[named]
        #[default("False")]
        large_stack: bool,
    ) -> BoardSpec {
        finished(cx, graph, use_, tracks, large_stack)
    }

    /// An open table, on which pieces are laid beside those already played.
    #[ludeme("boardless", example = "(boardless Hexagonal)", implies = [Board, Boardless])]
    fn boardless(
        cx: &mut Lowerer,
        tiling: OpenTiling,
        /// The side of the board that stands in for the table: by default 41, or 21 for hexagons.
        size: Option<Size>,
        #[named]
        #[default("False")]
        large_stack: bool,
    ) -> BoardSpec {
        let size = size.map_or(
            if tiling == OpenTiling::Hexagonal {
                21
            } else {
                41
            },
            Size::get,
        );
        let table = Drawing::new(cx, move |on| match tiling {
            OpenTiling::Square => draw::rectangle(size, size, Diagonals::Implied, on),
            OpenTiling::Triangular => draw::tri(Figure::Triangle, size, None, on),
            OpenTiling::Hexagonal => draw::hex(Figure::Hexagon, size, None),
        })?;
        Ok(BoardSpec {
            boardless: true,
            ..finished(cx, table, SiteType::Cell, None, large_stack)?
        })
    }

    /// Rows of holes for a sowing game. With stores, the left one is site 0 and the right one is the last.
    #[ludeme(
        "mancalaBoard",
        example = "(mancalaBoard 2 6 (track \"Track\" \"1,E,N,W\" loop:True))",
        implies = [Board, MancalaBoard]
    )]
    fn mancala_board(
        cx: &mut Lowerer,
        rows: i32,
        columns: i32,
        #[named]
        #[default("Outer")]
        store: Store,
        #[named]
        #[default("2")]
        num_stores: i32,
        #[named]
        #[default("False")]
        large_stack: bool,
        tracks: Tracks,
    ) -> BoardSpec {
        if rows < 1 || Size::new(cx, columns)?.0 < 1 {
            return Err(cx.error(
                Code::InvalidBoard,
                "a mancala board needs at least one row and one column",
            ));
        }
        let layout = Mancala {
            rows: rows as u32,
            columns: columns as u32,
            store,
            store_count: num_stores.max(0) as u32,
        };
        let holes = Drawing::new(cx, move |_| draw::mancala(layout))?;
        Ok(BoardSpec {
            mancala: Some(layout),
            ..finished(cx, holes, SiteType::Vertex, tracks, large_stack)?
        })
    }

    /// A board of vertices with Surakarta's looping circuits as its tracks.
    #[ludeme("surakartaBoard", example = "(surakartaBoard (square 6))", implies = [Board, Track, TrackLoop])]
    fn surakarta_board(
        cx: &mut Lowerer,
        graph: Drawing,
        /// How many circuits there are; by default as many as fit.
        #[named]
        loops: Option<i32>,
        /// The row of the outermost circuit.
        #[named]
        #[default("1")]
        from: i32,
        #[named]
        #[default("False")]
        large_stack: bool,
    ) -> BoardSpec {
        let plain = finished(cx, graph, SiteType::Vertex, None, large_stack)?;
        let (vertices, span) = (plain.board.sites(SiteType::Vertex), cx.span());
        let circuits = surakarta_circuits(vertices, from, loops)
            .map_err(|why| cx.error(Code::InvalidBoard, why.0))?;
        let tracks = laid(
            cx,
            circuits
                .into_iter()
                .map(|value| Spanned { value, span })
                .collect(),
            vertices,
        )?
        .into();
        Ok(BoardSpec { tracks, ..plain })
    }
);
