"""Board games in Ludii's .lud language or GDL, compiled for agents and analysis.

>>> import gdc
>>> state = gdc.load("tic-tac-toe").start()
>>> while not state.is_over:
...     state.play(state.legal_actions()[0])
>>> state.values
[1.0, 0.0]
"""

import importlib
from types import ModuleType

from ._core import (
    ACTIONS_VERSION,
    OBSERVATIONS_VERSION,
    Game,
    State,
    VectorEnv,
    __version__,
)
from .analyses import (
    Distances,
    Matchup,
    Score,
    balance,
    distance,
    play,
    score,
    tournament,
)
from .errors import CompileError, Diagnostic, GameError, IllegalAction, PlayError
from .loading import check, concepts, games, load

__all__ = [
    "ACTIONS_VERSION",
    "OBSERVATIONS_VERSION",
    "CompileError",
    "Diagnostic",
    "Distances",
    "Game",
    "GameError",
    "IllegalAction",
    "Matchup",
    "PlayError",
    "Score",
    "State",
    "VectorEnv",
    "__version__",
    "balance",
    "check",
    "concepts",
    "distance",
    "games",
    "load",
    "play",
    "score",
    "tournament",
]


def __getattr__(name: str) -> ModuleType:
    """The extras, which are imported when first used."""
    if name not in ("openspiel", "pettingzoo"):
        raise AttributeError(f"module 'gdc' has no attribute {name!r}")
    try:
        return importlib.import_module(f"gdc.{name}")
    except ModuleNotFoundError as error:
        package = {"openspiel": "open_spiel"}.get(name, name)
        raise ModuleNotFoundError(
            f"gdc.{name} needs the extra [{name}]: pip install {package}",
            name=error.name,
        ) from error
