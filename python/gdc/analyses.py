"""Playing, judging and comparing games, here or on a Dask cluster.

Every seed derives from the caller's and from the number of the game, so results are the
same for any number of threads or workers.
"""

from __future__ import annotations

import hashlib
import itertools
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Game
from ._spread import batches, spread
from .errors import GameError
from .loading import GameLike, Source, as_game, each_game, label, pack

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

#: More seatings than this are surely a mistake.
_MAX_MATCHUPS = 4096

#: So many games of one seating are played in one call, at most.
_BATCH = 4096


class Matchup(TypedDict):
    """What came of some games with one agent in each seat."""

    agents: list[str]
    games: int
    #: By seat: the mean value, and the games in which no seat did better, draws apart.
    values: list[float]
    wins: list[int]
    #: The games in which all seats did alike, and those ended for their length.
    draws: int
    truncated: int
    #: The mean length, and the mean number of legal moves.
    plies: float
    branching: float


@dataclass(frozen=True)
class _Agent:
    """An agent, with the contents of its file if it is a model."""

    name: str
    model: bytes | None
    settings: str

    @staticmethod
    def named(name: str) -> _Agent:
        path = _core.model_path(name)
        if path is None:
            return _Agent(name, None, "")
        has_setting = not Path(name).is_file()
        settings = name[name.rindex(":") :] if has_setting else ""
        return _Agent(name, path.read_bytes(), settings)

    def written_to(self, path: Path) -> str:
        if self.model is None:
            return self.name
        path.write_bytes(self.model)
        return f"{path}{self.settings}"


def _play(
    game: Game,
    seats: Sequence[_Agent],
    seed: int,
    numbers: Sequence[int],
    max_plies: int | None,
    threads: int | None,
) -> NDArray[np.float64]:
    """A row for each game: its plies, its legal moves, truncation, and the values."""
    names = [seat.name for seat in seats]
    # A seating plays the same games whichever other agents take part.
    stream = hashlib.blake2b(repr((int(seed), names)).encode(), digest_size=8)
    play = partial(
        _core.play,
        game,
        seed=int.from_bytes(stream.digest()),
        numbers=(numbers[0], numbers[-1] + 1),
        max_plies=max_plies,
        threads=threads,
    )
    if all(seat.model is None for seat in seats):
        played = play(names)
    else:
        with tempfile.TemporaryDirectory() as folder:
            paths = (Path(folder, f"{nth}.json") for nth in itertools.count())
            played = play([seat.written_to(next(paths)) for seat in seats])
    return np.array([[*counts, *values] for values, *counts in played], np.float64)


def _matchups(
    game: Game,
    seatings: Sequence[Sequence[_Agent]],
    games: int,
    seed: int,
    max_plies: int | None,
    threads: int | None,
    client: Client | None,
) -> list[Matchup]:
    if games < 1:
        raise ValueError("games must be at least 1")
    # Some hundreds of tasks in all keep a cluster busy. Here, threads share each.
    size = _BATCH if client is None else games * len(seatings) // 256
    size = max(1, min(size, _BATCH))
    parts = [range(games)[first : first + size] for first in range(0, games, size)]
    threads = threads if client is None else 1
    tasks = (
        partial(_play, game, seats, seed, part, max_plies, threads)
        for seats in seatings
        for part in parts
    )
    played = iter(spread(tasks, client))
    return [
        _summary(seats, np.concatenate([next(played) for _ in parts]))
        for seats in seatings
    ]


def _summary(seats: Sequence[_Agent], rows: NDArray[np.float64]) -> Matchup:
    (plies, choices, truncated), values = rows[:, :3].sum(axis=0), rows[:, 3:]
    is_best = values == values.max(axis=1, keepdims=True)
    # A lone player has nobody to draw with, and wins by the rules alone.
    is_draw = is_best.all(axis=1) & (len(seats) > 1)
    has_won = is_best & ~is_draw[:, None] if len(seats) > 1 else values > 0
    return {
        "agents": [seat.name for seat in seats],
        "games": len(rows),
        "values": values.mean(axis=0).tolist(),
        "wins": has_won.sum(axis=0).tolist(),
        "draws": int(is_draw.sum()),
        "truncated": int(truncated),
        "plies": float(plies / len(rows)),
        "branching": float(choices / max(plies, 1)),
    }


def play(
    game: GameLike,
    agents: str | Sequence[str] = "random",
    games: int = 100,
    *,
    seed: int = 0,
    max_plies: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> Matchup:
    """Plays games with one agent in every seat, or with these in order."""
    game = as_game(game)
    names = [agents] * game.num_players if isinstance(agents, str) else agents
    if len(names) != game.num_players:
        raise ValueError(
            f"{game.name} takes {game.num_players} agents, not {len(names)}"
        )
    seats = [_Agent.named(name) for name in names]
    return _matchups(game, [seats], games, seed, max_plies, threads, client)[0]


def tournament(
    game: GameLike,
    agents: Sequence[str] = ("random", "osla", "mcts:iterations=200"),
    games: int = 100,
    *,
    seed: int = 0,
    max_plies: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> list[Matchup]:
    """Plays so many games for every way of seating the agents."""
    game = as_game(game)
    names = [agents] if isinstance(agents, str) else agents
    if not 1 <= (count := len(names) ** game.num_players) <= _MAX_MATCHUPS:
        raise ValueError(f"that is {count} seatings; there may be 1 to {_MAX_MATCHUPS}")
    seatings = list(
        itertools.product(map(_Agent.named, names), repeat=game.num_players)
    )
    return _matchups(game, seatings, games, seed, max_plies, threads, client)


def balance(
    game: GameLike,
    agent: str | None = None,
    *,
    margin: float = 0.05,
    error: float = 0.05,
    max_games: int = 4000,
    skill_games: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> dict[str, Any]:
    """Whether a game is fair, with the flags and the JSON fields of `gdc balance`."""
    limits = margin, error, max_games, skill_games, seconds
    return _core.balance(as_game(game), agent, *limits, seed, threads)


class Skipped(TypedDict):
    """A game that could not be read, compiled or played."""

    path: str
    reason: str


@dataclass(frozen=True, eq=False)
class Distances:
    """`matrix[i, j]` is from `games[i]` to `games[j]`: 0 for the same game, up to 1."""

    games: list[str]
    matrix: NDArray[np.float64]
    skipped: list[Skipped]


def distance(
    paths: GameLike | Iterable[GameLike],
    seed: int = 0,
    defs: Source | None = None,
    client: Client | None = None,
    *,
    metric: str = "behaviour",
    trials: int | None = None,
    threads: int | None = None,
) -> Distances:
    """How far apart some games are. A folder stands for the games under it."""
    settings = metric, trials, seed
    _core.profiles([], settings, threads)  # A bad setting fails before any work.
    games = each_game(paths)
    packed = pack(games, defs)
    packages = [package for package, _ in packed if package is not None]
    parts = [packages] if client is None else batches(packages, 16)
    each = threads if client is None else 1
    tasks = (partial(_core.profiles, part, settings, each) for part in parts)
    profiled = itertools.chain.from_iterable(spread(tasks, client))

    names: list[str] = []
    profiles: list[str] = []
    skipped: list[Skipped] = []
    for index, (package, reason) in enumerate(packed):
        profile, reason = (None, reason) if package is None else next(profiled)
        if profile is None:
            skipped.append({"path": label(games[index], index), "reason": str(reason)})
        else:
            names.append(label(games[index], index))
            profiles.append(profile)
    matrix = np.empty((len(profiles), len(profiles)))
    _core.matrix(profiles, settings, threads, matrix)
    return Distances(names, matrix, skipped)


@dataclass(frozen=True)
class Score(Generic[T]):
    """What the judge said of a game, or else why the game could not be judged."""

    game: str
    result: T | None
    error: str | None


def _judge(
    judge: Callable[[Game], T], packages: Sequence[str]
) -> list[tuple[T | None, str | None]]:
    def verdict(package: str) -> tuple[T | None, str | None]:
        try:
            return judge(_core.unpack(package, "auto")), None
        except GameError as error:
            found = min(error.diagnostics, key=lambda it: it["severity"] != "error")
            return None, f"{found['line']}:{found['column']}: {found['message']}"

    return [verdict(package) for package in packages]


def score(
    games: GameLike | Iterable[GameLike],
    judge: Callable[[Game], T] = play,  # type: ignore[assignment]
    *,
    defs: Source | None = None,
    client: Client | None = None,
) -> list[Score[T]]:
    """Compiles each game and calls `judge` on it, which by default is `play`.

    A game that does not compile, or whose rules fail, has an `error` and no `result`.
    """
    given = each_game(games)
    packed = pack(given, defs)
    packages = [package for package, _ in packed if package is not None]
    tasks = (partial(_judge, judge, part) for part in batches(packages, 256))
    judged = itertools.chain.from_iterable(spread(tasks, client))
    return [
        Score(label(game, index), *((None, why) if package is None else next(judged)))
        for index, (game, (package, why)) in enumerate(zip(given, packed, strict=True))
    ]
