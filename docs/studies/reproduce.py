#!/usr/bin/env python3
"""Reruns a study, and prints its tables with the paper's figures in brackets."""

import argparse
import itertools
import json
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import ludii_trial
import move_counts
import trace_labels
from awale_cases import Played, Player, Referee
from greedy_checkers import Checkers, Reading

GAMES = Path(__file__).resolve().parents[2] / "games"
MINIMAX = "alphabeta:depth=4"
Distances = dict[tuple[str, str], float]


def gdc(*words: object) -> Any:
    """A game that fails is named on standard error and left out."""
    ran = subprocess.run(
        [args.gdc, *map(str, words), "--format", "json"], stdout=subprocess.PIPE
    )
    return json.loads(ran.stdout.splitlines()[-1])


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in itertools.chain([headings, ["---"] * len(headings)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def library() -> dict[str, Path]:
    return {path.stem: path for path in sorted((args.ludii / "lud").rglob("*.lud"))}


def distances(paths: Iterable[Path], *flags: str) -> Distances:
    """The distance between each two games, by their names."""
    reply = gdc("distance", *paths, "--defs", args.ludii / "def", *flags)
    names = [Path(path).stem for path in reply["games"]]
    pairs = itertools.permutations(enumerate(names), 2)
    return {(a, b): reply["matrix"][i][j] for (i, a), (j, b) in pairs}


def trials_for_ludii(game: Path, count: int) -> list[ludii_trial.Trial]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{seed}.txt") for seed in range(count)]
        for seed, file in enumerate(files):
            flags = ["--defs", args.ludii / "def", "--seed", seed]
            gdc("playout", game, *flags, "--ludii", file)
        return [ludii_trial.read(file.read_text()) for file in files]


def moves() -> None:
    """Sondermann et al."""
    files = library()
    knights = [path for name, path in files.items() if name.startswith("Knight Moves")]
    widest = [("move-frequency", 0.004), ("move-ngrams", 0.015), ("game-concepts", 0.3)]
    rows = (
        [
            f"`{metric}`",
            f"{max(distances(knights, '--metric', metric).values()):.3f} ({paper})",
        ]
        for metric, paper in widest
    )
    table(["Metric", "Widest pair of Knight Moves"], rows)
    pairs = {
        "move-frequency": [
            ("Konane", "English Draughts", 0.011),
            ("Hex", "Go", 0.005),
            ("Hex", "Yavalath", 0.0),
            ("Chess", "Tic-Tac-Toe", 1.0),
            ("Backgammon", "Plakoto", 0.002),
            ("Chess", "English Draughts", 0.531),
            ("Chess", "Breakthrough", 0.534),
            ("Breakthrough", "English Draughts", 0.013),
        ],
        "combined": [
            ("Backgammon", "Plakoto", 0.069),
            ("Tai Shogi", "Taikyoku Shogi", 0.056),
            ("Brazilian Draughts", "International Draughts", 0.0),
            ("Hex", "Yavalath", 0.104),
            ("Hex", "Go", 0.404),
            ("Chess", "English Draughts", 0.453),
            ("Chess", "Hex", 0.826),
        ],
    }
    for metric, wanted in pairs.items():
        found = distances(
            sorted({files[name] for pair in wanted for name in pair[:2]}),
            "--metric",
            metric,
        )
        table(
            ["Pair", f"`{metric}`"],
            (
                [f"{a}, {b}", f"{found[a, b]:.3f} ({paper:.3f})"]
                for a, b, paper in wanted
            ),
        )
    moves_as_counted()


def moves_as_counted() -> None:
    """The paper's figure 14, with one change of counting after another."""
    pairs = [
        ("Chess", "English Draughts", 0.531),
        ("Chess", "Breakthrough", 0.534),
        ("Chess", "Konane", 0.533),
        ("Konane", "English Draughts", 0.011),
        ("Breakthrough", "English Draughts", 0.013),
        ("Konane", "Clobber", 0.052),
        ("Mu Torere", "Clobber", 0.081),
        ("Mu Torere", "L Game", 0.978),
        ("Mu Torere", "Shogi", 0.092),
    ]
    files, names = library(), sorted({name for pair in pairs for name in pair[:2]})
    trials = {name: trials_for_ludii(files[name], 20) for name in names}

    def counted(*, setup: bool, at_end: bool) -> Distances:
        found = {
            name: move_counts.counts(played, setup=setup, at_end=at_end)
            for name, played in trials.items()
        }
        return {
            (a, b): move_counts.cosine_distance(found[a], found[b]) for a, b, _ in pairs
        }

    columns = {
        "gdc": distances([files[it] for it in names], "--metric", "move-frequency"),
        "Effects only": counted(setup=False, at_end=False),
        "With the set-up": counted(setup=True, at_end=False),
        "Asked at the end": counted(setup=True, at_end=True),
    }
    rows = (
        [f"{a}, {b}", *(f"{it[a, b]:.3f}" for it in columns.values()), f"({paper:.3f})"]
        for a, b, paper in pairs
    )
    table(["Pair", *columns, "Paper"], rows)


def traces() -> None:
    """Shcherbakov et al. Each figure is the mean of a row of its table B.1 or B.2."""
    shogi = {
        "Dice Shogi": 0.49,
        "Hasami Shogi": 0.84,
        "Kyoto Shogi": 0.74,
        "Minishogi": 0.78,
        "Shogi": 0.78,
        "Taikyoku Shogi": 0.76,
        "Tobi Shogi": 0.80,
    }
    territory = {
        "Ataxx": 0.08,
        "Dorvolz": 0.08,
        "Go": 0.56,
        "Lotus": 0.55,
        "One-Eyed Go": 0.56,
        "Patok": 0.57,
        "Phantom Go": 0.00,
        "Reversi": 0.46,
        "Weiqi": 0.53,
    }
    traces_of(shogi)
    traces_of(territory)


def traces_of(papers: dict[str, float]) -> None:
    files = library()
    paths = [files[name] for name in papers]
    metric = ["--metric", "random-traces", "--labels", "list"]
    trials = {name: trials_for_ludii(files[name], 5) for name in papers}

    def by_single_moves(*, consequences: bool, short_roll: bool) -> Distances:
        found = {
            name: trace_labels.labels(
                played, consequences=consequences, short_roll=short_roll
            )
            for name, played in trials.items()
        }
        return {
            (a, b): 1 - trace_labels.similarity(found[a], found[b])
            for a, b in itertools.permutations(found, 2)
        }

    columns = {
        "gdc": distances(paths, *metric),
        "Single moves": by_single_moves(consequences=True, short_roll=False),
        "No consequences": by_single_moves(consequences=False, short_roll=False),
        "Short roll": by_single_moves(consequences=False, short_roll=True),
    }

    def similarity(found: Distances, name: str) -> str:
        mean = statistics.mean(far for pair, far in found.items() if pair[0] == name)
        return f"{1 - mean:.2f}"

    rows = (
        [name, *(similarity(each, name) for each in columns.values()), f"({paper:.2f})"]
        for name, paper in papers.items()
    )
    table(["Game", *columns, "Paper"], rows)
    flags = ["--defs", args.ludii / "def", "--axes", "pca", "--replicates", 0]
    shown = gdc("map", *paths, *metric, *flags)["variance_shown"]
    print(f"Two components hold {shown:.0%} (90% to 95%).\n")


def checkers() -> None:
    """Kooij."""

    def self_play(setup: str, agent: str, kings: str = "Kings") -> str:
        options = ["--option", f"Setup/{setup}", "--option", f"Starting Kings/{kings}"]
        games = 200 if agent.startswith("mcts") else 1000
        reply = gdc(
            "tournament",
            GAMES / "draughts/checkers.lud",
            *options,
            "--agents",
            agent,
            "--games",
            games,
        )
        result = reply["matchups"][0]
        return in_200([*result["wins"], result["draws"]])

    men = {
        "6x6": ("46/134/20", "95/105/0"),
        "8x8": ("85/86/29", "103/97/0"),
        "Unbalanced 1": ("55/121/24", "85/115/0"),
        "Unbalanced 2": ("58/117/25", "63/137/0"),
        "Unbalanced 3": ("119/52/38", "136/64/0"),
        "Unbalanced 4": ("101/69/30", "126/74/0"),
        "Balanced 1": ("85/70/45", "112/88/0"),
        "Balanced 1 Mirror": ("63/89/48", "102/98/0"),
    }
    rows = (
        [
            f"`{setup}`",
            *(
                f"{self_play(setup, agent)} ({paper})"
                for agent, paper in zip(["osla", "random"], papers, strict=True)
            ),
        ]
        for setup, papers in men.items()
    )
    table(["Set-up", "OSLA", "Random"], rows)
    kings = [
        ("8x8 Kings", "osla", "96/71/33"),
        ("Balanced 2", "random", "35/165/0"),
        ("Balanced 2", "osla", "11/170/19"),
        ("Balanced 2", "mcts:iterations=200", "2/192/6"),
        ("Balanced 2 Mirror", "random", "161/39/0"),
        ("Balanced 2 Mirror", "osla", "162/7/31"),
        ("Balanced 3", "random", "112/87/1"),
        ("Balanced 3", "osla", "93/75/32"),
        ("Balanced 3", "mcts:iterations=200", "68/79/53"),
        ("Balanced 3 Mirror", "random", "109/91/0"),
        ("Balanced 3 Mirror", "osla", "85/79/36"),
        ("Balanced 3 Mirror", "mcts:iterations=200", "58/86/56"),
    ]
    rows = (
        [
            f"`{setup}`",
            f"`{agent}`",
            self_play(setup, agent),
            self_play(setup, agent, "Men"),
            f"({paper})",
        ]
        for setup, agent, paper in kings
    )
    table(["Set-up", "Self-play by", "As kings", "As men", "Thesis"], rows)
    osla_readings()
    mcts_budgets()


def in_200(counts: Sequence[int]) -> str:
    return "/".join(str(round(200 * count / sum(counts))) for count in counts)


def osla_readings() -> None:
    boards = [(6, 6), (8, 6), (6, 8), (8, 8)]
    readings = {
        "gdc's": Reading(),
        "A draw takes 40 moves by each player": Reading(quiet_plies=80),
        "Mobility counts moves that a capture rules out": Reading(
            counts_barred_moves=True
        ),
        "Captures on both sides score +0.2": Reading(both_capture=0.2),
    }
    rows = (
        [name, *(in_200(Checkers(*size, reading).self_play(400)) for size in boards)]
        for name, reading in readings.items()
    )
    thesis = ["Thesis", "(46/134/20)", "(57/110/33)", "(64/93/43)", "(85/86/29)"]
    headings = ["Reading", *(f"`{columns}x{rows}`" for columns, rows in boards)]
    table(headings, itertools.chain(rows, [thesis]))


def mcts_budgets() -> None:
    def against_osla(setup: str, iterations: int) -> str:
        flags = ["--option", f"Setup/{setup}", "--opening", 0, "--games", 200]
        agent = f"mcts:iterations={iterations}"
        reply = gdc("evaluate", "checkers", agent, "--against", "osla", *flags)
        return in_200([reply["results"][0][key] for key in ("wins", "losses", "draws")])

    # The plies of a random game, and the thesis's results for MCTS over both seats.
    boards = {
        "6x6": (26, [361, 2, 37]),
        "8x8": (53, [299, 49, 52]),
        "10x10": (100, [180, 144, 76]),
    }
    rows = (
        [
            f"`{setup}`",
            against_osla(setup, 200),
            f"{against_osla(setup, 7000 // plies)} at {7000 // plies}",
            f"({in_200(thesis)})",
        ]
        for setup, (plies, thesis) in boards.items()
    )
    table(["Set-up", "200 iterations", "7,000 plies", "Thesis"], rows)


def awale() -> None:
    """Randle et al."""
    with tempfile.TemporaryDirectory() as scratch:
        awale_methods(Path(scratch))
        awale_case_bases(Path(scratch, "cbr.json"))
    awale_stalemates()


def evaluated(agent: object, opponent: str, games: int) -> str:
    flags = ["--against", opponent, "--games", games, "--seed", 1001]
    result = gdc("evaluate", "awale", agent, *flags)["results"][0]
    seeds = (f"{result[side]['mean']:.1f}" for side in ("seeds", "opponent_seeds"))
    return f"{result['score']:.0%}, {' to '.join(seeds)}"


def awale_methods(folder: Path) -> None:
    papers = {
        "lda": "13.4 to 25",
        "genetic": "5.3 to 28.8",
        "casing": "25.5 to 15",
        "cbr": "25.5 to 15",
    }

    def row(method: str, paper: str) -> list[str]:
        model = folder / f"{method}.json"
        gdc("train", "awale", "--method", method, "--seed", 1, "--out", model)
        top = evaluated(model, "grandmaster", 20)
        return [f"`{method}`", evaluated(model, MINIMAX, 200), f"{top} ({paper})"]

    rows = itertools.starmap(row, papers.items())
    table(["Method", "Against plain minimax", "Against `grandmaster`"], rows)


def awale_case_bases(trained: Path) -> None:
    """`cbr` against minimax, with its cases exchanged for others."""
    model = json.loads(trained.read_text())

    def with_cases(name: str, cases: object, beta: float) -> str:
        path = trained.with_stem(name)
        path.write_text(json.dumps(model | {"cases": cases, "beta": beta}))
        return str(path)

    # A model lists its 20 Tchoukaillon positions last.
    endgames = with_cases("endgames", model["cases"][-20:], model["beta"])
    print(f"Tchoukaillon positions alone: {evaluated(endgames, MINIMAX, 200)}\n")

    fresh = itertools.count(1000)
    varied = Player(MINIMAX, fresh)
    games: dict[str, list[Played]] = {"Practice": [], "Same": [], "Varied": []}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [args.gdc, "serve"], stdin=pipe, stdout=pipe, text=True
    ) as it:
        referee = Referee(it)
        for seed, seat in itertools.product(range(3), (1, 2)):
            fixed = Player(MINIMAX, itertools.repeat(seed))
            practice = [referee.play(seat, varied, fixed) for _ in range(50)]
            best = max(practice, key=lambda game: game.margin)
            learner = Player(with_cases(f"{seed}-{seat}", best.cases(), 1.0), fresh)
            games["Practice"] += practice
            games["Same"] += (referee.play(seat, learner, fixed) for _ in range(5))
            games["Varied"] += (referee.play(seat, learner, varied) for _ in range(10))
    for name, played in games.items():
        own = statistics.mean(game.seeds for game in played)
        theirs = statistics.mean(game.opponent_seeds for game in played)
        print(f"{name}: {own:.1f} seeds to {theirs:.1f}, in {len(played)} games")
    print()


def awale_stalemates() -> None:
    game = GAMES / "sowing/awale.lud"

    def ends(rule: str) -> str:
        reply = gdc(
            "tournament",
            game,
            "--option",
            f"Stalemate/{rule}",
            "--agents",
            MINIMAX,
            "--games",
            200,
        )
        result = reply["matchups"][0]
        return "/".join(map(str, [*result["wins"], result["draws"]]))

    table(
        ["`Stalemate`", "Self-play by minimax"],
        ([f"`{rule}`", ends(rule)] for rule in ["Count", "Cancel", "Loss"]),
    )


def unseen() -> None:
    """The default distance on games outside the library, by their nearest in it."""
    board, hits = args.ludii / "lud/board", Counter[str]()
    known = {path.stem for path in board.rglob("*.lud")}
    others = {}
    with tempfile.TemporaryDirectory() as scratch:
        for top in args.unseen:
            for path in sorted(top.rglob("*.lud")):
                if (
                    path.stem not in known
                    and (board / path.parent.relative_to(top)).is_dir()
                ):
                    # Expanded, since its defines may be newer than the library's.
                    whole = Path(scratch, path.name)
                    defs = ["--defs", args.defs or args.ludii / "def"]
                    whole.write_bytes(
                        subprocess.run(
                            [args.gdc, "expand", path, *defs], stdout=subprocess.PIPE
                        ).stdout
                    )
                    others[whole] = path.parent.relative_to(top)
        reply = gdc("distance", board, *others, "--defs", args.ludii / "def")
    paths = [Path(path) for path in reply["games"]]
    for path, row in zip(paths, reply["matrix"], strict=True):
        if path in others:
            _, nearest = min(
                (far, other)
                for far, other in zip(row, paths, strict=True)
                if other not in others
            )
            folder = nearest.parent.relative_to(board)
            hits.update(
                games=1,
                folder=folder == others[path],
                family=folder.parts[0] == others[path].parts[0],
            )
            if folder != others[path]:
                print(
                    f"{others[path]}/{path.stem} is nearest to {folder}/{nearest.stem}"
                )
    print(
        f"Of {hits['games']} games, {hits['folder']} are nearest to their own folder,",
        end=" ",
    )
    print(f"and {hits['family']} to their own family.")


STUDIES = {study.__name__: study for study in [moves, traces, checkers, awale, unseen]}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("study", choices=STUDIES)
parser.add_argument("--gdc", default="gdc")
parser.add_argument(
    "--ludii",
    type=Path,
    default=Path("."),
    help="the folder with Ludii's lud and def folders",
)
parser.add_argument(
    "--unseen",
    type=Path,
    nargs="+",
    default=[],
    help="folders laid out as lud/board is",
)
parser.add_argument(
    "--defs",
    type=Path,
    help="the defines for `unseen`, if they are newer than the library's",
)
args = parser.parse_args()
if not shutil.which(args.gdc):
    parser.error(f"cannot find {args.gdc}: install it, or give its path with --gdc")
STUDIES[args.study]()
