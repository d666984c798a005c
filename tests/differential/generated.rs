//! Random games, made of the ludemes that the passes rewrite, for testing those passes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use gdc::Source;

/// Each `$name` in a choice stands for one of the choices of that name.
#[rustfmt::skip]
const GRAMMAR: &[(&str, &[&str])] = &[
    ("board", &[
        "(square 5)", "(square 8)", "(rectangle 9 10)", "(square 13)", "(hex 4)", "(hex Diamond 9)", "(tri 6)",
        "(square 5 diagonals:Alternating) use:Vertex", "(concentric Square rings:3) use:Vertex",
    ]),
    ("way", &["Orthogonal", "Diagonal", "Adjacent", "All"]),
    ("heading", &["$way", "$way", "Forward", "Forwards", "(directions {FR FL})", "(if (is Even (count Moves)) $way Forwards)"]),
    ("landing", &[
        "(is Empty (to))", "(is Empty (to))", "(not (is Friend (who at:(to))))", "(is Enemy (who at:(to)))",
        "(and (is Empty (to)) (not (is In (to) (sites Corners))))", "(and (not (is Mover (who at:(to)))) (!= (to) (last From)))",
        "(<= (state at:(to)) (state at:(from)))", "(or (is Empty (to)) (= (what at:(to)) (id \"Pawn\" Next)))",
        "(is In (to) (difference (sites Empty) (sites Around (last To))))",
        "(and (is Empty (to)) (is Even (+ (row of:(to)) (mover))))", "(is Empty (ahead (to) SameDirection))",
        "(and (is Empty (to)) (< (count Sites in:(sites Around (to) Own)) 3))",
    ]),
    ("taking", &["", "(apply (remove (to)))", "(apply (if (is Enemy (who at:(to))) (remove (to) (then (addScore Mover 1)))))"]),
    ("hurdle", &[
        "(is Occupied (between))", "(is Enemy (who at:(between)))",
        "(and (is Enemy (who at:(between))) (not (is In (between) (sites ToClear))))",
    ]),
    ("barred", &["(union (sites Centre) (sites Corners))", "(sites Row (mover))"]),
    ("jumping", &["", "(apply (remove (between)))", "(apply (remove (between) at:EndOfTurn))"]),
    ("then", &[
        "", "", "", "(then (if (is In (last To) (sites Top)) (promote (last To) (piece \"King\") Mover)))",
        "(then (custodial (from (last To)) $way (between (max 2) if:(is Enemy (who at:(between))) (apply (remove (between))))))",
        "(then (enclose (from (last To)) Orthogonal))", "(then (set State at:(last To) (mover)))",
        "(then (if (and (not (is Prev Mover)) (can Move (hop (from (last To)) (between if:$hurdle) (to if:$landing)))) (moveAgain)))",
        "(then (set Pending (last From)))", "(then (set Score Mover (count Sites in:(sites State (mover)))))",
    ]),
    ("move", &[
        "(move Step $heading (to if:$landing $taking) $then)", "(move Step $heading (to if:$landing $taking) $then)",
        "(move Slide $heading $then)", "(move Slide $heading (between (range 2 3)) (to if:(is Enemy (who at:(to))) $taking) $then)",
        "(move Slide $heading (between if:(and (is Empty (between)) (not (is In (between) $barred)))) $then)",
        "(move Hop $heading (between if:$hurdle $jumping) (to if:$landing) $then)",
        "(move Hop $heading (between before:3 (range 1 2) after:2 if:$hurdle $jumping) (to if:$landing) $then)",
        "(move Leap {{F F R F} {F F L F}} (to if:$landing $taking) $then)",
        "(or $move $move $then)", "(if (is In (from) (sites Start (piece (what at:(from))))) $move $move)", "(if (is Pending) $move)",
    ]),
    ("adding", &["(move Add (piece (id \"Pawn\" Mover)) (to (sites Empty)))", "(move Add (to (sites Empty) if:$landing) $then)"]),
    ("play", &[
        "(forEach Piece)", "(forEach Piece $then)", "$adding", "$adding", "(or (forEach Piece) $adding)",
        "(or (forEach Piece) (move Remove (sites Around (last To)) $then))",
        "(priority (forEach Piece \"Pawn\" $move) (forEach Piece))",
        "(or (forEach Piece \"Pawn\" $move $then) (forEach Piece))",
        "(do (or (forEach Piece) $adding) ifAfterwards:(not (is Threatened (id \"King\" Mover) (forEach Piece))) $then)",
        "(do $adding ifAfterwards:(> (count Liberties $way) 0))", "(max Moves (forEach Piece))",
    ]),
    ("meta", &["", "", "", "(meta (swap))", "(meta (no Repeat))"]),
    ("ending", &[
        "(is Line 3)", "(is Line 4 $way)", "(is Line 4 exact:True)", "(is Line 6)", "(no Moves Next)", "(no Moves Next)", "(no Pieces Next)",
        "(is Connected {(sites Left) (sites Right)})", "(is Full)", "(and (no Moves Next) (is Mover P1))", "(< 3 (score Mover))",
    ]),
    ("outcome", &["Win", "Loss"]),
    ("third", &["", "", "(player E)"]),
    ("teams", &["", "", "(set Team 1 {P1 P3})"]),
    ("line", &["(is Line 3)", "(is Line 4)", "(is Line 4 exact:True)", "(is Line 5 Mover)", "(is Line 6)"]),
    ("chain", &[
        "(is Connected {(sites Left) (sites Right)})", "(is Connected 3 {(sites Left) (sites Right) (sites Bottom)})",
    ]),
    ("verdict", &["(result Mover Win)", "(result Mover Loss)", "(result Next Win)", "(result All Draw)"]),
    ("filling", &[
        "(play (move Add (to (sites Empty)))) (end (if $line $verdict))",
        "(play (move Add (to (sites Empty)))) (end {(if $line $verdict) (if $line $verdict)})",
        "(play (move Add (to (sites Empty)))) (end (if $chain $verdict))",
        "(play (move Add (to (forEach (sites Bottom) if:(< (size Stack at:(site)) 5))) stack:True))
            (end (if (is Line 4 byLevel:True) $verdict))",
    ]),
    ("small", &["$board", "(square 3)", "(square 4)"]),
    ("placing", &["(game \"Placing\" (players {(player N) (player S) $third})
        (equipment {(board $small) (piece \"Disc\" Each)}) (rules $meta $filling))"]),
    ("entry", &[
        "True", "(or (is In (to) (sites Bottom)) (is Occupied (ahead (to) S)))", "(not (is Occupied (ahead (to) N)))",
        "(or (is In (to) (sites Left)) (and (is Occupied (ahead (to) W)) (is Empty (ahead (to) E))))",
        "(all Sites (sites Around (to) Orthogonal) if:(is Empty (site)))", "(!= (mover) (who at:(ahead (to) S)))",
    ]),
    ("spare", &["", "", "(move Pass)"]),
    ("preset", &["", "", "(start (place \"Disc0\" 2))", "(start {(place \"Disc1\" 1) (place \"Disc2\" 3)})"]),
    ("stopping", &[
        "", "(if (is Full) $verdict)", "(if (= 5 (count Sites in:(sites Empty))) $verdict)", "(if $line $verdict)",
        "(if (= 7 (count Moves)) (payoffs {(payoff P1 0.25) (payoff P2 3.0)}))", "(if (no Moves Next) $verdict)",
    ]),
    ("watched", &["$line", "$line", "$chain"]),
    ("restricted", &["(game \"Gated\" (players {(player N) (player S) $third})
        (equipment {(board $small) (piece \"Disc\" Each) (piece \"Disc\" Neutral)})
        (rules $meta $preset (play (or {(move Add (to (sites Empty) if:$entry)) $spare}))
            (end {(if $watched $verdict) $stopping})))"]),
    ("opening", &[
        "(move Add (to (sites Empty)))", "(move Add (piece (id \"Disc\" Next)) (to (sites Empty)))",
        "(move Add (piece \"Disc0\") (to (sites Empty)) (then (set Pending)))", "(move Add (to (sites Empty)) (then (moveAgain)))",
        "(or (move Pass) (move (from (sites Occupied by:All)) (to (sites Empty))))",
    ]),
    ("leaver", &["", "Mover", "Mover (< 3 (count Moves))", "(< 2 (count Moves))"]),
    ("phased", &["(game \"Phased\" (players {(player N) (player S) $third})
        (equipment {(board $small) (piece \"Disc\" Each) (piece \"Disc\" Neutral)})
        (rules $meta (start (place \"Disc1\" 1))
            phases:{(phase \"Opening\" (play $opening) (nextPhase $leaver \"Filling\")) (phase \"Filling\" $filling)}))"]),
    ("seeds", &["", "numPerHole:2"]),
    ("relay", &["(sites Mover)", "(if (is Prev Mover) (sites {(last To afterConsequence:True)}) (sites Mover))"]),
    ("harvest", &[
        "(if (< 1 (count at:(to))) (moveAgain))", "(fromTo (from (- 11 (to))) (to (handSite Mover)) count:(count at:(- 11 (to))))",
        "(add (piece (id \"Seed\" Shared)) (to (from)) count:(% (count at:(to)) 4))",
        "(if (= 2 (count at:(to))) (and (remove (to)) (set State at:(from) (mover))))",
    ]),
    ("skipping", &[
        "", "includeSelf:False", "skipIf:(= (to) (next))", "backtracking:True", "origin:True", "skipIf:(= 3 (count at:(to)))",
        "includeSelf:False skipIf:(and (is In (to) (sites Next)) (< 7 (count at:(to))))",
    ]),
    ("sown", &["5", "5", "13", "30"]),
    ("choosing", &[
        "(move Select (from $relay if:(is Occupied (from))) (then (sow $seeds apply:$harvest $skipping)))",
        "(move Select (from $relay if:(is Occupied (from))) (then (sow $seeds apply:$harvest $skipping)))",
        "(do (set Var (count Moves)) next:$choosing)", "(do $choosing ifAfterwards:(< 0 (count in:(sites Next))))",
    ]),
    ("sowing", &["(game \"Sowing\" (players 2)
        (equipment {(mancalaBoard 2 6 store:None (track \"Track\" \"0,E,N,W\" loop:True)) (piece \"Seed\" Shared)
            (regions P1 (sites Bottom)) (regions P2 (sites Top)) (hand Each)})
        (rules $meta (start (set Count $sown to:(sites Track)))
            (play $choosing)
            (end (if (no Moves Mover) (byScore)))))"]),
    ("runner", &["(from)", "(from (from) level:(level))"]),
    ("running", &[
        "(move $runner (to (trackSite Move steps:(count Pips)) if:$landing $taking))",
        "(forEach Die if:(!= (pips) 0) (move $runner (to (trackSite Move steps:(pips))))
            (then (if (not (all DiceUsed)) (moveAgain))))",
    ]),
    ("throwing", &[
        "(forEach Piece)", "(forEach Piece)",
        "(forEach Die if:(!= (pips) 0)
            (forEach Site (sites Occupied by:Mover) (move (from (site)) (to (trackSite Move from:(site) steps:(pips)) if:$landing)))
            (then (if (not (all DiceUsed)) (moveAgain))))",
    ]),
    ("racing", &["(game \"Racing\" (players 2)
        (equipment {(board (square 4) (track \"Track\" \"0,E,N,W,S\" loop:True)) (dice d:3 num:2) (piece \"Pawn\" Each $running)})
        (rules (start {(place Stack \"Pawn1\" 0 count:3) (place Stack \"Pawn2\" 15 count:3)})
            (play (do (if (not (is Prev Mover)) (roll)) next:$throwing))
            (end (if (or (no Moves Mover) (no Pieces Next)) (result Mover $outcome)))))"]),
    ("climbing", &[
        "(move Step $way (to if:(is Empty (to))))", "(move Step $heading (to if:(not (is Enemy (who at:(to))))))",
        "(move Hop $way (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))",
        "(move Step $way (to if:(< (size Stack at:(to)) 3)) stack:True)", "(move Slide $way)", "(or $climbing $climbing)",
        "(move Slide $way (to if:(is Enemy (who at:(to))) (apply if:(is Occupied (to)) (remove (to)))) stack:True)",
        "(move Slide $way (to if:(is Enemy (who at:(to))) (apply (and (remove (to)) (addScore Mover 1)))) stack:True)",
    ]),
    ("climbers", &[
        "(move Select (from (sites Occupied by:Mover top:True))
            (to (sites Direction from:(from) $way stop:(is Enemy (who at:(to))) stopIncluded:True distance:(size Stack at:(from)))
                if:(>= (count Steps (from) (to)) (size Stack at:(to))))
            (then (fromTo (from (last From)) (to (last To)))))",
        "(forEach Piece)", "(forEach Piece top:True)", "(priority (forEach Piece \"King\") (forEach Piece))"]),
    ("stacking", &["(game \"Stacking\" (players {(player N) (player S)})
        (equipment {(board $board) (piece \"Pawn\" Each $climbing) (piece \"King\" Each $climbing)})
        (rules (start {(place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))
                (place Stack items:{\"Pawn1\" \"King2\" \"Pawn2\" \"King1\"} (centrePoint))})
            (play $climbers) (end (if (or (no Moves Next) (no Pieces Next)) (result Mover $outcome)))))"]),
    ("ranging", &[
        "(move Slide $heading (to if:(is Enemy (who at:(to))) $taking))", "(move Slide $way)",
        "(move Step $way (to if:(not (is Friend (who at:(to)))) $taking))", "(move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))",
        "(move Slide $way (to if:(is Enemy (who at:(to))) (apply if:(!= (what at:(to)) (id \"King\" Next)) (remove (to)))))",
        "(move Slide $way (to if:(and (is Enemy (who at:(to))) (< (to) (+ (from) 9))) (apply if:(!= (to) (+ (from) 2)) (remove (to)))))",
        "(move (from) (to (sites To (slide $way (between (min 2)) (to if:(is Enemy (who at:(to))))))))",
        "(move Hop $way (between (exact (% (count Sites in:(sites Around (from) Own)) 3)) if:True) (to if:(is Empty (to))))",
        "(move Slide $way (between (max 3)))", "(or $ranging $ranging)",
        "(or (move Step $way (to if:(is Empty (to)))) (move Hop $way (between if:$hurdle $jumping) (to if:(is Empty (to)))))",
        "(forEach Direction $way (to if:(is Empty (to)) (apply (move (from) (to)))))",
        "(forEach Direction $way (between (exact 2)) (to if:(not (is Friend (who at:(to)))) (apply (move (from) (to)))))",
    ]),
    ("guarding", &[
        "(forEach Piece)", "(forEach Piece)",
        "(do (forEach Piece) ifAfterwards:(not (is Threatened (id \"King\" Mover) (forEach Piece))))",
    ]),
    ("army", &["(game \"Army\" (players {(player N) (player S)})
        (equipment {(board $board) (piece \"Pawn\" Each $ranging) (piece \"King\" Each $ranging)})
        (rules (start {(place \"Pawn1\" (expand (sites Bottom))) (place \"Pawn2\" (sites Top)) (place \"King1\" 0) (place \"King2\" (centrePoint))})
            (play $guarding) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("vast", &["(square 12)", "(rectangle 17 16)", "(hex 8)"]),
    ("marching", &[
        "$ranging", "$ranging", "$move", "(do $ranging ifAfterwards:(is Even (last To)))",
        "(move Hop $way (between before:1 (range 0 2) after:2 if:(is Occupied (between))) (to if:(not (is Friend (who at:(to))))))",
    ]),
    ("ordering", &["(forEach Piece)", "(forEach Piece $then)", "(priority (forEach Piece \"Pawn\" $move) (forEach Piece))"]),
    ("host", &["(game \"Host\" (players {(player N) (player S)})
        (equipment {(board $vast) (piece \"Pawn\" Each $marching) (piece \"King\" Each $marching) (piece \"Rook\" Each $marching)
            (piece \"Queen\" Each $marching) (piece \"Knight\" Each $marching) (piece \"Bishop\" Each $marching)
            (piece \"Camel\" Each $marching) (piece \"Lion\" Each $marching) (piece \"Tiger\" Each $marching)
            (piece \"Horse\" Each $marching) (piece \"Dog\" Each $marching)})
        (rules (start {(place \"Pawn1\" {20 21 22}) (place \"King1\" 0) (place \"Rook1\" {1 2}) (place \"Queen1\" {3 14})
                (place \"Knight1\" {4 15}) (place \"Bishop1\" {5 16}) (place \"Camel1\" 30) (place \"Lion1\" 31) (place \"Tiger1\" 32)
                (place \"Pawn2\" {44 45 46}) (place \"King2\" 140) (place \"Rook2\" {60 61}) (place \"Queen2\" {62 63})
                (place \"Knight2\" {64 65}) (place \"Horse2\" {70 71}) (place \"Dog2\" 33) (place \"Lion2\" 128)})
            (play $ordering) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("vaulting", &[
        "(move Hop $way (between (exact (% (count Sites in:(sites Around (from) Own)) 3)) if:True) (to if:(not (is Friend (who at:(to))))))",
        "(move Slide $way (between (max (+ 1 (% (count Moves) 2)))) (to if:(is Enemy (who at:(to))) $taking))", "(or $vaulting $vaulting)",
    ]),
    ("jostling", &["(forEach Piece $vaulting)", "(forEach Piece $ranging)", "(forEach Piece $move)", "(priority (forEach Piece $move) (forEach Piece $ranging))"]),
    ("crowd", &["(game \"Crowd\" (players {(player N) (player S)})
        (equipment {(board $board) (piece \"Pawn\" Each) (piece \"King\" Each)})
        (rules (start {(place \"Pawn1\" (difference (sites Phase 0) (sites Corners))) (place \"King1\" (sites Left))
                (place \"Pawn2\" (difference (sites Phase 1) (union (sites Left) (sites Centre)))) (place \"King2\" (sites Right))})
            (play $jostling) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("reaching", &[
        "(step (from (site) level:(level)) $heading (to if:(not (is Friend (who at:(to))))))",
        "(slide (from (site) level:(level)) $way (between (exact 2)) (to if:(is Enemy (who at:(to)))))",
        "(hop (from (site)) $way (between if:(is Occupied (between))) (to if:(is Empty (to))))",
        "(if (= (what at:(site) level:(level)) (id \"King\" Mover)) $reaching $reaching)",
    ]),
    ("aiding", &["(game \"Aiding\" (players {(player N) (player S)})
        (equipment {(board $small) (piece \"King\" Each) (piece \"Pawn\" Each (move Step $way (to if:(or (is Friend (who at:(to)))
            (< 0 (count Sites in:(forEach (sites Occupied by:Mover)
                if:(and (is In (to) (sites To (forEach Level (site) $reaching))) (is Even (level))))))))))})
        (rules (start {(place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))
                (place Stack items:{\"Pawn1\" \"King2\" \"Pawn2\" \"King1\"} (centrePoint))})
            (play (forEach Piece)) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("sighted", &["Empty", "Farthest", "Piece"]),
    ("bearing", &[
        "(= 3 (count Steps Orthogonal (from) (site)))", "(< (row of:(from)) (+ (mover) (column of:(site))))",
        "(= (site) (ahead (from) steps:2 N))", "(and $bearing (not (is Friend (who at:(site)))))",
    ]),
    ("view", &[
        "(sites LineOfSight $sighted at:(from) $way)", "(sites LineOfSight $sighted at:(from) $way)",
        "(sites Direction from:(from) $way stop:(is Occupied (to)) stopIncluded:True distance:3)",
        "(sites Direction from:(sites Occupied by:Mover) $way stop:(is Enemy (who at:(to))))",
        "(sites Distance Orthogonal from:(from) (range (% (count Moves) 3) (+ 1 (mover))))",
        "(sites Distance (step $way (to if:(is Empty (to)))) from:(from) (range 2 3))",
        "(sites Direction from:(from) (directions Cell from:(last From) to:(last To)) distance:(+ 1 (mover)))",
        "(sites Direction from:(from) $way stop:(is Friend (who at:(to))) distance:(+ 1 (mover)))",
        "(forEach (sites Board) if:$bearing)", "(forEach (sites Empty) if:$bearing)",
    ]),
    ("looking", &[
        "(move (from) (to $view $taking))", "(move (from) (to $view $taking))", "(or $looking $looking)",
        "(move (from) (to $view if:(= 0 (count Sites in:(intersection (sites Occupied by:Next) (sites Between from:(from) to:(to)))))))",
        "(move Hop $way (between if:(is Occupied (between))) (to if:(is Empty (to)) (apply (remove (between)))))",
    ]),
    ("sighting", &["(game \"Sighting\" (players 2) (equipment {(board $board) (hand Each) (piece \"Pawn\" Each $looking)})
        (rules (start {(place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))})
            (play (forEach Piece)) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("trim", &["Edge", "Vertex"]),
    ("bordering", &[
        "(move Add (to Edge (sites Empty Edge)))", "(move Add (to Vertex (sites Empty Vertex) if:(is Even (to))))",
        "(move Add (to Edge (difference (sites Board Edge) (sites Occupied by:All on:Edge)) if:(is Empty Edge (to))))",
        "(move Add (to (sites Empty) if:(< (count Sites in:(intersection (sites Occupied by:Next on:$trim)
            (sites Incident $trim of:Cell at:(to)))) 2)))",
        "(or $bordering $bordering)", "(or $bordering $bordering)",
    ]),
    ("fencing", &["(game \"Fencing\" (players 2) (equipment {(board $small) (piece \"Disc\" Each)})
        (rules (play (or $bordering $bordering))
            (end (if (or (no Moves Next) (< 9 (count Sites in:(sites Occupied by:Mover on:$trim)))) (result Mover $outcome)))))"]),
    ("field", &["(square 5)", "(rectangle 7 11)", "(square 12)", "(remove (square 6) cells:{8 21})"]),
    ("shape", &["{F}", "{F R F}", "{{F F L F} {F F R F}}"]),
    ("laying", &[
        "(move Add (piece (mover)) (to (sites Empty)))", "(move Add (piece (mover) state:(mover)) (to (sites Empty)))",
        "(or $laying (move (from (sites Occupied by:Mover)) (to (sites Empty))))",
    ]),
    ("tiling", &["(game \"Tiling\" (players 2) (equipment {(board $field) (tile \"Tile\" Each $shape numSides:4)})
        (rules (play $laying) (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("walling", &["(game \"Walling\" (players 2) (equipment {(board $small) (piece \"Disc\" Each)})
        (rules (play (move Add (to (sites Empty)) (then (enclose (from (last To)) Orthogonal
                (between if:(or (is Enemy (who at:(between))) (is Empty (between))) (apply (set State at:(between) (mover))))))))
            (end (if (is Full) (result Mover $outcome)))))"]),
    ("figure", &[
        "(is Loop)", "(is Loop $way)", "(< 1 (count Sites in:(sites Loop inside:True)))",
        "(is Line 3 if:(if (is Even (row of:(last To))) (is Even (row of:(to))) (< (to) (+ 9 (last To)))))",
        "(is Line 3 throughAny:(sites Bottom) Mover)", "(is Line (+ 1 (row of:(last To))) $way)", "(is Line (+ 3 (mover)) exact:True)",
        "(= 4 (count Sites in:(forEach (sites Row (row of:(last To))) if:(is Friend (who at:(site))))))",
    ]),
    ("spot", &[
        "(sites Empty)", "(sites Empty)", "(forEach (sites Empty) if:(< (count Pieces Mover in:(sites LineOfSight at:(site))) 3))",
        "(difference (sites Empty) (sites Around (last To) Empty distance:(+ 1 (% (count Moves) 3))))",
    ]),
    ("figuring", &["(game \"Figuring\" (players 2) (equipment {(board $board) (piece \"Disc\" Each)})
        (rules (play (move Add (to $spot))) (end (if $figure $verdict))))"]),
    ("circuit", &["\"AllTracks\"", "\"AllTracks\"", "\"Inner\""]),
    ("span", &["", "", "(range 2 5)", "(max (+ 3 (mover)))"]),
    ("passable", &["(is Empty (between))", "(or (= (between) (from)) (is Empty (between)))", "(not (is Friend (who at:(between))))"]),
    ("halting", &["if:False", "if:False", "", "if:(is Even (to))"]),
    ("circling", &["(game \"Circling\" (players 2)
        (equipment {(board (square 5) {(track \"Inner\" {6 6 7 8 8 13 18 17 16 16 11} loop:True directed:True)
                (track \"Cross\" {2 7 12 17 22 22 14 13 12 11 10 10} loop:True directed:True) (track \"Spur\" {0 1 1 6 12 18 24})})
            (piece \"Pawn\" Each (or (move Step $way (to if:(is Empty (to))))
                (move Slide $circuit (between $span if:$passable) (to if:(is Enemy (who at:(to))) (apply $halting (remove (to)))))))})
        (rules (start {(place \"Pawn1\" {0 1 2 3 6 7}) (place \"Pawn2\" {17 18 21 22 23 24})})
            (play (forEach Piece)) (end (if (or (no Moves Next) (no Pieces Next)) (result Mover $outcome)))))"]),
    ("origins", &[
        "(sites Occupied by:Mover)", "(sites Board)", "(forEach (sites Board) if:(< 0 (count Sites in:(sites Around (site) Own))))",
    ]),
    ("leaving", &["", "if:(is Occupied (from))", "if:(!= (from) (last To))"]),
    ("aim", &[
        "(ahead (from) N)", "(- (* 2 (from)) 7)", "(trackSite FirstSite from:(from) if:(is Enemy (who at:(to))))",
        "(trackSite FirstSite from:(from) if:(is Empty (to)))", "(trackSite FirstSite if:(< (from) (to)))",
    ]),
    ("pointing", &["(game \"Pointing\" (players 2)
        (equipment {(board $field (track \"Track\" \"0,E,N,W,S\" loop:True)) (piece \"Pawn\" Each)})
        (rules (start {(place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))})
            (play (or (move Select (from $origins $leaving) (to $aim if:$landing) (then (fromTo (from (last From)) (to (last To)))))
                (move Add (to (intersection (sites Empty) (sites Corners))))))
            (end (if (no Moves Next) (result Mover $outcome)))))"]),
    ("gate", &[
        "(is Occupied (site))", "(is Empty (site))", "(= (who at:(site)) (mover))", "(is Even (site))", "(is Empty (to))",
        "(is Empty (ahead (site) N))", "(= (who at:(ahead (site) E)) (next))", "(and $gate $gate)", "(not $gate)",
        "(< 2 (count Sites in:(intersection (sites Occupied by:Mover) (sites Around (site)))))",
    ]),
    ("deed", &["(remove (site))", "(add (to (ahead (site) N) if:(is Empty (to))))", "(addScore Mover 1)"]),
    ("gated", &["(if $gate $deed)", "(if $gate (if $gate $deed))", "(if $gate $deed (then (addScore Next 1)))", "(if $gate $deed $deed)"]),
    ("scope", &["(sites Board)", "(sites Around (last To))", "(sites Bottom)"]),
    ("gating", &["(game \"Gating\" (players 2) (equipment {(board $board) (piece \"Disc\" Each)})
        (rules (play (move Add (to (sites Empty)) (then (and (forEach Site $scope (or $gated $gated))
                (if (all Sites $scope if:(not (can Move (or $gated $gated)))) (addScore Mover 100))))))
            (end (if (is Line 5) (result Mover Win)))))"]),
    ("game", &["(game \"Generated\" (players {(player N) (player S) $third})
        (equipment {(board $board) (piece \"Pawn\" Each $move) (piece \"King\" Each $move)})
        (rules $meta
            (start {$teams (place \"King1\" 0) (place \"King2\" (centrePoint)) (place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))})
            (play $play)
            (end {(if $ending (result Mover $outcome)) (if $ending (result Mover $outcome))})))"]),
    ("supposing", &[r#"(game "Siege" (players $sides)
        (equipment {(board $field) (piece "Disc" Each) (piece "Seed" Shared) (hand Shared)})
        (rules $rule (play $besieging) (end (if $lifted (result Mover Win)))))"#]),
    ("sides", &["2", "2", "3"]),
    ("field", &["(square 3)", "(square 4) use:Vertex", "(hex 3)", "(square 9) use:Vertex"]),
    ("rule", &["", "(meta (no Repeat))", "(meta (no Repeat))", "(meta (no Repeat Situational))"]),
    ("besieging", &[
        "(do $placed ifAfterwards:$breathing)", "(or (do $placed ifAfterwards:$breathing) (move Pass))",
        "(do (do $placed ifAfterwards:$breathing) ifAfterwards:$breathing)",
        "(do $placed ifAfterwards:$breathing (then (addScore Mover 1)))", "(priority (do $placed ifAfterwards:$breathing) $placed)",
    ]),
    ("placed", &["(move Add (to (sites Empty)) (then (and $closing $noting)))"]),
    ("closing", &[
        "(enclose (from (last To)) $way)", "(enclose (from (last To)) Orthogonal numException:1)",
        "(enclose (from (last To)) Orthogonal (between if:(is Enemy (who at:(between))) (apply (and (addScore Mover 1) (remove (between))))))",
        "(custodial (from (last To)) $way (between if:(is Enemy (who at:(between))) (apply (remove (between)))))",
    ]),
    ("noting", &[
        "(set Var (last To))", "(if (is Even (last To)) (set Pending (last To)))", "(if (is Pending) (moveAgain) (set Pending))",
        "(do (set Var (count Sites in:(sites Empty))) next:(if (is Occupied (last To)) (addScore Mover (var))))",
        "(do (remove (last To)) next:(if (is Odd (count Moves)) (add (to (last To)))))",
    ]),
    ("breathing", &[
        "(> (count Liberties $way) 0)", "(> (count Liberties $way) 0)", "(!= (count Liberties Orthogonal) 1)",
        "(or (is Pending) (is Odd (last To)))", "(= 0 (count Sites in:(intersection (sites Group at:(last To)) (sites Corners))))",
    ]),
    ("lifted", &["(is Full)", "(no Moves Next)", "(> (score Mover) 40)", "(all Passed)"]),
];

fn write(name: &str, depth: u32, random: &mut Xoshiro256PlusPlus) -> String {
    let (_, choices) = GRAMMAR
        .iter()
        .find(|(known, _)| *known == name)
        .expect("the grammar has every name that it uses");
    // The first choice never nests, so that every game is finite.
    let chosen = if depth > 5 {
        choices[0]
    } else {
        choices.choose(random).copied().unwrap_or_default()
    };
    let mut parts = chosen.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(
            part.find(|letter: char| !letter.is_ascii_lowercase())
                .unwrap_or(part.len()),
        );
        text += &write(name, depth + 1, random);
        text += rest;
    }
    text
}

/// A game of one of the kinds that the grammar names.
pub(crate) fn generated(kind: &str, seed: u64) -> Source {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let text = write(kind, random.random_range(0..2), &mut random);
    Source::new(text.split_whitespace().collect::<Vec<_>>().join(" "), text)
}
