from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import Diagnostic

__all__ = [
    "ACTIONS_VERSION",
    "OBSERVATIONS_VERSION",
    "Game",
    "State",
    "VectorEnv",
    "__version__",
    "balance",
    "bundled_games",
    "check",
    "load",
    "matrix",
    "model_path",
    "pack",
    "play",
    "profiles",
    "restore",
    "unpack",
]

__version__: str
ACTIONS_VERSION: int
OBSERVATIONS_VERSION: int

@final
class Game:
    """Compiled rules, from `gdc.load`. It pickles with every file that it needs."""

    @property
    def name(self) -> str: ...
    @property
    def num_players(self) -> int: ...
    @property
    def num_actions(self) -> int: ...
    @property
    def max_chance_outcomes(self) -> int: ...
    @property
    def max_plies(self) -> int:
        """When the rules draw a game for its length. A match may repeat its games."""

    @property
    def observation_shape(self) -> tuple[int, ...]:
        """Planes, rows and columns, or planes and sites where the board is no grid."""

    @property
    def observation_planes(self) -> list[str]: ...
    @property
    def observation_sites(self) -> list[str]:
        """The name of the site in each cell of a flattened plane, or an empty one."""

    @property
    def binary_planes(self) -> list[bool]: ...
    @property
    def has_chance(self) -> bool: ...
    @property
    def has_secrets(self) -> bool: ...
    @property
    def has_payoffs(self) -> bool: ...
    @property
    def has_teams(self) -> bool: ...
    @property
    def is_simultaneous(self) -> bool: ...
    @property
    def concepts(self) -> list[str]: ...
    @property
    def _package(self) -> str: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    def action_name(self, action: SupportsIndex) -> str:
        """What a number stands for in any state."""

    def start(
        self,
        seed: int | None = None,
        *,
        chance: Literal["sampled", "explicit"] = "sampled",
        max_plies: int | None = None,
    ) -> State:
        """The first state. The seed decides sampled chance, and is by default fresh."""

@final
class State:
    """A game in progress. Players count from 0, and keep their number after a swap."""

    @property
    def game(self) -> Game: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def is_truncated(self) -> bool:
        """Whether it is over because of its length."""

    @property
    def is_chance(self) -> bool: ...
    @property
    def mover(self) -> int:
        """Who is to move; -1 for chance."""

    @property
    def plies(self) -> int: ...
    @property
    def values(self) -> list[float]:
        """By player, and 0 until over: the payoff, or 1, 0.5, 0: win, draw, loss."""

    def legal_actions(self) -> list[int]:
        """Ascending. On chance's turn, its outcomes."""

    def legal_mask(self) -> NDArray[np.bool_]: ...
    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each with its probability."""

    def action_name(self, action: SupportsIndex) -> str:
        """The text of a legal action, which `play` also takes."""

    def play(self, action: SupportsIndex | str) -> None: ...
    def joint_actions(self) -> list[list[int]]:
        """By player: their legal actions in this round, if they choose in it."""

    def play_joint(self, actions: Sequence[SupportsIndex | None]) -> None:
        """Plays a whole round. The actions of those who do not choose are ignored."""

    def observe(self, player: SupportsIndex) -> NDArray[np.float32]: ...
    def view(self, player: SupportsIndex | None = None) -> dict[str, Any]:
        """The position as `gdc serve` gives it: one player's, or the whole."""

    def why(self, move: str | None = None) -> dict[str, Any]:
        """Why a move such as "E2-E5" is legal or not, or else why the game is over.

        In a game with chance, ask about the last move before playing it.
        """

    def eval(self, expression: str) -> bool | int | float | list[int] | list[str]:
        """The value of an expression such as "(sites Empty)", secrets included."""

    def information_state(self, player: SupportsIndex) -> str:
        """All that the player has seen so far."""

    def world(self, player: SupportsIndex, seed: int | None = None) -> State:
        """A state drawn from what the player has seen, with fresh secrets and dice."""

    def choose(self, agent: str = "mcts", seed: int = 0) -> int:
        """The action that an agent would play, seeing only what the mover does."""

    def playout(self, seed: int | None = None) -> list[float]:
        """The values at the end of one random game, played on a copy."""

    def copy(self, seed: int | None = None) -> State:
        """It rolls the same dice from here on, unless it gets a seed of its own."""

    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    def svg(self, player: SupportsIndex | None = None) -> str: ...
    def text(self, player: SupportsIndex | None = None) -> str: ...

@final
class VectorEnv:
    """Many games, stepped in one call. A finished game starts again by itself."""

    def __new__(
        cls,
        game: Game,
        num_envs: int,
        seed: int = 0,
        threads: int = 1,
        max_plies: int | None = None,
    ) -> Self: ...
    def __len__(self) -> int: ...
    @property
    def game(self) -> Game: ...
    @property
    def num_envs(self) -> int: ...
    @property
    def movers(self) -> NDArray[np.int64]:
        """Who is to move in each game, and so whose each observation is."""

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """Which games the last step ended for their length."""

    def reset(
        self, seed: int | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Begins every game anew, and gives the observations and the masks."""

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        NDArray[np.float32], NDArray[np.bool_], NDArray[np.float32], NDArray[np.bool_]
    ]:
        """Observations, masks, rewards by game and player, and which games finished.

        A finished game has its values as rewards, and the observation of the next game.
        """

    def state(self, index: int) -> State:
        """A copy of one game. It does not know what its players saw earlier."""

_Variant: TypeAlias = tuple[list[str], str | None, str | PathLike[str] | None]
_Metric: TypeAlias = tuple[str, int | None, int]
_Either: TypeAlias = tuple[str | None, str | None]

def bundled_games() -> list[str]: ...
def load(
    origin: str | Path, variant: _Variant, backend: str, position: str | None
) -> Game: ...
def check(origin: str | Path, variant: _Variant) -> list[Diagnostic]: ...
def pack(origins: Sequence[str | Path], variant: _Variant) -> list[_Either]: ...
def unpack(package: str, backend: str) -> Game: ...
def restore(game: Game, saved: str) -> State: ...
def model_path(agent: str) -> Path | None: ...
def play(
    game: Game,
    agents: Sequence[str],
    seed: int,
    numbers: tuple[int, int],
    max_plies: int | None,
    threads: int | None,
) -> list[tuple[list[float], int, int, bool]]: ...
def balance(
    game: Game,
    agent: str | None,
    margin: float,
    error: float,
    max_games: int,
    skill_games: int | None,
    seconds: float | None,
    seed: int,
    threads: int | None,
) -> dict[str, Any]: ...
def profiles(
    packages: Sequence[str], metric: _Metric, threads: int | None
) -> list[_Either]: ...
def matrix(
    profiles: Sequence[str],
    metric: _Metric,
    threads: int | None,
    out: NDArray[np.float64],
) -> None: ...
