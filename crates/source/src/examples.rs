//! A mistake for each code, with its correction. A test makes each mistake in one game, and expects its code.

use super::Code;

impl Code {
    /// Part of a description that earns this code, and the same part put right.
    pub fn example(self) -> (&'static str, &'static str) {
        const ITEM: &str = r#"(item "Small" <3> "Three a side.")"#;
        const PLAY: &str = "(play (move Add (to (sites Empty))))";
        const DEFINE: &str = r#"(define "Row" (is Line #1))"#;
        const PLACE: &str = r#"(place "Disc1" coord:"B2")"#;
        const END: &str = r#"(if ("Row" 3) (result Mover Win))"#;
        const STEP: &str = "(<= (legal solo (go ?to)) (true (at ?from)) (road ?from ?to))";
        match self {
            Code::UndefinedGoal => (
                "(<= (goal solo 100) (true (at 9)))",
                "(<= (goal solo 100) (true (at 2)))",
            ),
            Code::Endless => ("(<= terminal (true (at 9)))", "(<= terminal (true (at 2)))"),
            Code::NotASentence => ("((role) solo)", "(role solo)"),
            Code::UnsafeVariable => ("(<= (legal solo (go ?to)) (true (at ?from)))", STEP),
            Code::UnstratifiedNegation => {
                ("(<= stuck (not stuck))", "(<= stuck (not (true (at 0))))")
            }
            Code::UnboundedRecursion => (
                "(<= (place (after ?x)) (place ?x))",
                "(<= (place ?x) (road ?x ?y))",
            ),
            Code::MisusedKeyword => ("(true (at 0))", "(init (at 0))"),
            Code::ClashingArity => ("(road 0 1) (road 1 2 0)", "(road 0 1) (road 1 2)"),
            Code::UndefinedRelation => (
                "(<= (legal solo (go ?to)) (at ?from) (road ?from ?to))",
                STEP,
            ),
            Code::Limit => ("(sites {0..9999999})", "(sites {0..2})"),
            Code::Unsupported => ("(players 2) (mode Simulation)", "(players 2)"),
            Code::Bracket => ("(players 2", "(players 2)"),
            Code::UnclosedString => (r#"(piece "Disc Each)"#, r#"(piece "Disc" Each)"#),
            Code::StrayCharacter => ("(piece “Disc” Each)", r#"(piece "Disc" Each)"#),
            Code::GameCount => (r#"(game "Draft") (game "Trio""#, r#"(game "Trio""#),
            Code::UnknownDefine => (r#"("Rows" 3)"#, r#"("Row" 3)"#),
            Code::BadDefine => (r#"(define Row (is Line #1))"#, DEFINE),
            Code::RecursiveDefine => (r#"(define "Row" (or (is Line #1) ("Row" 4)))"#, DEFINE),
            Code::BadOption => (r#"(item <3> "Three a side.")"#, ITEM),
            Code::UnknownOption => ("(square <Board:sise>)", "(square <Board:size>)"),
            Code::BadRange => ("(sites {0..B2})", "(sites {0..2})"),
            Code::OpenGap => ("(players [2 | 3])", "(players 2)"),
            Code::UnknownLudeme => ("(is Lien #1)", "(is Line #1)"),
            Code::WrongType => ("(if (count Moves) (result", r#"(if ("Row" 3) (result"#),
            Code::MissingArgument => ("(result Mover)", "(result Mover Win)"),
            Code::UnexpectedArgument => ("(result Mover Win 1)", "(result Mover Win)"),
            Code::WrongLabel => (r#"(place "Disc1" cord:"B2")"#, PLACE),
            Code::UnknownConstant => ("(result Mover Wins)", "(result Mover Win)"),
            Code::Outdated => ("(play (to (empty)))", PLAY),
            Code::InvalidArgument => (
                r#"(regions "Home" (sites "Home"))"#,
                r#"(regions "Home" (sites {0..2}))"#,
            ),
            Code::UnknownPiece => (r#"(place "Disk1" coord:"B2")"#, PLACE),
            Code::UnknownName => (r#"(sites "Hom")"#, r#"(sites "Home")"#),
            Code::UnknownSite => (r#"(place "Disc1" coord:"Z9")"#, PLACE),
            Code::InvalidBoard => (
                "(board (square 3)) (board (square 4))",
                "(board (square <Board:size>))",
            ),
            Code::MissingPart => (
                r#"(equipment {(piece "Disc" Each)"#,
                r#"(equipment {(board (square <Board:size>)) (piece "Disc" Each)"#,
            ),
            Code::MissingSubgame => (r#"(subgame "hexx")"#, r#"(subgame "hex")"#),
            Code::RunTime => ("(play (while True (move Add (to (sites Empty)))))", PLAY),
            Code::Ignored => (
                "(move Add (to (sites Empty) if:))",
                "(move Add (to (sites Empty)))",
            ),
            Code::Portability => ("(sites {-1..2})", "(sites {0..2})"),
            Code::UnusedDefine => ("(if (is Line 3) (result Mover Win))", END),
            Code::DuplicateDefine => (
                r#"(define "Row" (is Line #1)) (define "Row" (is Line #1 Diagonal))"#,
                DEFINE,
            ),
            Code::DefineArguments => (r#"("Row" 3 Diagonal)"#, r#"("Row" 3)"#),
            Code::UnusedOption => ("(square 3)", "(square <Board:size>)"),
            Code::ItemArguments => (r#"(item "Small" <3> <3> "Three a side.")"#, ITEM),
            Code::BrokenRuleset => (r#"{"Size/Tiny"}"#, r#"{"Size/Small"}"#),
            Code::UnusedPiece => (
                r#"(piece "Disc" Each) (piece "King" Each)"#,
                r#"(piece "Disc" Each)"#,
            ),
            Code::LineTooLong => (r#"("Row" 4)"#, r#"("Row" 3)"#),
            Code::UnreachablePhase => (r#"(nextPhase "Open")"#, r#"(nextPhase "Main")"#),
            Code::BadTest => ("legl B1", "legal B1"),
            Code::NeverApplies => (
                r#"(if (and (is Mover P1) (is Mover P2)) (result Mover Win))"#,
                END,
            ),
            Code::NoEffect => (
                "(play (max Captures (move Add (to (sites Empty))) (then (moveAgain))))",
                PLAY,
            ),
            Code::VoidResult => ("(result P3 Win)", "(result Mover Win)"),
            Code::ResultReplaced => (
                r#"{(if ("Row" 3) (result Mover Win)) (if ("Row" 3) (byScore))}"#,
                END,
            ),
            Code::WrongHand => ("(from (sites Hand Shared))", "(from (sites Hand Mover))"),
            Code::FixedRegion => (
                r#"(regions "Home" (sites Occupied by:P1))"#,
                r#"(regions "Home" (sites {0..2}))"#,
            ),
            Code::StartOverlap => (
                r#"{(place "Disc2" (sites Row 1)) (place "Disc1" coord:"B2")}"#,
                PLACE,
            ),
            Code::ShortDeal => ("(deal Cards 2)", "(deal Cards 1)"),
            Code::UnfairDice => (
                "(dice faces:{1 2 3 4 5 5} num:1)",
                "(dice faces:{1 2 3 4 5 6} num:1)",
            ),
            Code::OpenSecret => ("(set Hidden at:1 to:P2)", "(set Hidden at:1 to:All)"),
            Code::MostlyDrawn => (
                r#"{(if ("Row" 3) (result Mover Win)) (if (= (count Moves) 2) (result Mover Draw))}"#,
                END,
            ),
            Code::EndNeverFires => ("(if (> (count Moves) 99) (result Mover Win))", END),
            Code::MoveNeverOffered => (
                "(play (or (move Add (to (sites Empty))) (if (> (count Moves) 99) (move Remove 0))))",
                PLAY,
            ),
            Code::OnlyTurnLimit => ("(play (move Select (from (sites Occupied by:All))))", PLAY),
            Code::NoChoice => ("(play (move Add (to (min (array (sites Empty))))))", PLAY),
        }
    }
}
