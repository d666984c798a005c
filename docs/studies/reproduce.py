#!/usr/bin/env python3
"""Reruns a study, and prints its tables with the paper's figures in brackets."""

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

GAMES = Path(__file__).resolve().parents[2] / "games"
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


def traces() -> None:
    """Shcherbakov et al."""
    files = library()
    papers = {
        "Dice Shogi": 0.49,
        "Hasami Shogi": 0.84,
        "Kyoto Shogi": 0.74,
        "Minishogi": 0.78,
    }
    papers |= {"Shogi": 0.78, "Taikyoku Shogi": 0.76, "Tobi Shogi": 0.80}
    paths = [files[name] for name in papers]
    columns = [
        distances(paths, "--metric", "random-traces", "--labels", labels)
        for labels in ("list", "xor")
    ]

    def similarity(found: Distances, name: str) -> str:
        mean = statistics.mean(far for pair, far in found.items() if pair[0] == name)
        return f"{1 - mean:.2f}"

    rows = (
        [name, *(similarity(found, name) for found in columns), f"({paper:.2f})"]
        for name, paper in papers.items()
    )
    table(["Game", "`list`", "`xor`", "Paper"], rows)
    flags = [
        "--defs",
        args.ludii / "def",
        "--metric",
        "random-traces",
        "--axes",
        "pca",
        "--replicates",
        0,
    ]
    shown = gdc("map", *paths, *flags)["variance_shown"]
    print(f"Two components hold {shown:.0%} (90% to 95%).")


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
        return "/".join(
            str(round(200 * count / games))
            for count in [*result["wins"], result["draws"]]
        )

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


def awale() -> None:
    """Randle et al."""
    game = GAMES / "sowing/awale.lud"

    def ends(rule: str) -> str:
        reply = gdc(
            "tournament",
            game,
            "--option",
            f"Stalemate/{rule}",
            "--agents",
            "alphabeta:depth=4",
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
STUDIES[args.study]()
