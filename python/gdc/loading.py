"""Finding and compiling games."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from . import _core
from ._core import Game
from .errors import Diagnostic

#: A file, a bundled game's name, the name of a game that goes with `defs`, or a text.
Source: TypeAlias = str | os.PathLike[str]
GameLike: TypeAlias = Game | Source
Backend: TypeAlias = Literal["auto", "evaluator", "closures", "native"]

_TEXT = re.compile(r"\s*(\(|//\s)|.*\n|.*\((game|match) +\"")


def origin(source: Source) -> str | Path:
    """A text as it is, and anything else as a path."""
    if isinstance(source, str) and _TEXT.match(source) and not os.path.isfile(source):
        return source
    return Path(source)


def variant(
    options: Sequence[str], ruleset: str | None, defs: Source | None
) -> tuple[list[str], str | None, Source | None]:
    chosen = [options] if isinstance(options, str) else list(options or ())
    return chosen, ruleset, defs or os.environ.get("GDC_DEFS") or None


def games() -> list[str]:
    """The names of the bundled games."""
    return _core.bundled_games()


def load(
    game: Source,
    options: Sequence[str] = (),
    defs: Source | None = None,
    *,
    ruleset: str | None = None,
    position: str | None = None,
    backend: Backend = "auto",
) -> Game:
    """Compiles a game, or raises `CompileError`.

    `game` is a file, a bundled game, a game that goes with `defs`, or a game's text.
    `options` are items such as "Board Size/7x7". `defs` is Ludii.jar or its `def`
    folder, and by default `$GDC_DEFS`. With a `position` such as "Disc1 A1; mover P2",
    every game starts from there.
    """
    return _core.load(origin(game), variant(options, ruleset, defs), backend, position)


def as_game(game: GameLike) -> Game:
    return game if isinstance(game, Game) else load(game)


def check(
    game: Source,
    options: Sequence[str] = (),
    defs: Source | None = None,
    *,
    ruleset: str | None = None,
) -> list[Diagnostic]:
    """The errors and likely mistakes in a game, as `gdc check` finds them."""
    return _core.check(origin(game), variant(options, ruleset, defs))


def concepts(game: GameLike) -> list[str]:
    """What a game is about, such as "LineWin" or "Capture"."""
    return as_game(game).concepts


def each_game(given: GameLike | Iterable[GameLike]) -> list[GameLike]:
    """The games, with each folder replaced by the games under it."""
    found: list[GameLike] = []
    for game in [given] if isinstance(given, Game | str | os.PathLike) else given:
        is_folder = not isinstance(game, Game) and game != "" and os.path.isdir(game)
        files = _files_under(Path(str(game))) if is_folder else []
        found.extend(files or [game])
    return found


def _files_under(folder: Path) -> list[Path]:
    def is_game(path: Path) -> bool:
        if path.name == "prelude.lud":
            return b"(game " in path.read_bytes()
        is_known = path.suffix.lower() in (".lud", ".kif", ".gdl")
        return is_known and not path.name.startswith("._")

    return sorted(filter(is_game, folder.rglob("*")))


def label(game: GameLike, index: int) -> str:
    """What results call a game."""
    if isinstance(game, Game):
        return game.name
    return f"text {index}" if isinstance(origin(game), str) else os.fspath(game)


def pack(
    games: Sequence[GameLike], defs: Source | None
) -> list[tuple[str | None, str | None]]:
    """Each game with all the files that it needs, or else why it cannot be had."""
    sources = [origin(game) for game in games if not isinstance(game, Game)]
    packed = iter(_core.pack(sources, variant((), None, defs)))
    return [
        (game._package, None) if isinstance(game, Game) else next(packed)
        for game in games
    ]
