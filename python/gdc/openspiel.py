"""Any game as an OpenSpiel game, with explicit chance.

Simultaneous moves are taken in turn, unseen by the others, as CFR and its like need.
"""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pyspiel

from . import _core, _pickles
from ._rewards import rewards
from .errors import IllegalAction
from .loading import GameLike, as_game

_Type = pyspiel.GameType

#: A game with payoffs is searched for their range if it has no more states than this.
_SMALL_TREE = 20_000

#: The bound on payoffs that could not be searched.
_ANY_PAYOFF = float(np.finfo(np.float32).max)

#: A game is rebuilt from these, which OpenSpiel writes into its saved states.
_PARAMETERS = {"game": "tic-tac-toe", "package": "", "max_plies": 0}


def _type(game: _core.Game | None, utility_sum: float | None) -> Any:
    has_chance = game is None or game.has_chance
    has_secrets = game is None or game.has_secrets or game.is_simultaneous
    utility = {None: _Type.Utility.GENERAL_SUM, 0.0: _Type.Utility.ZERO_SUM}
    return _Type(
        short_name="gdc",
        long_name=game.name if game else "A game compiled by gdc",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC
        if has_chance
        else _Type.ChanceMode.DETERMINISTIC,
        information=_Type.Information.IMPERFECT_INFORMATION
        if has_secrets
        else _Type.Information.PERFECT_INFORMATION,
        utility=utility.get(utility_sum, _Type.Utility.CONSTANT_SUM),
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=game.num_players if game else 16,
        min_num_players=game.num_players if game else 1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


def _is_duel(game: _core.Game) -> bool:
    return game.num_players == 2 and not game.has_payoffs and not game.has_teams


def _utilities(start: _core.State) -> tuple[float, float, float | None]:
    """The least and the greatest return, and their sum if that is always the same."""
    if not start.game.has_payoffs:
        return -1.0, 1.0, 0.0 if _is_duel(start.game) else None
    pending, ends, count = [start], [], 1
    while pending:
        state = pending.pop()
        if state.is_over:
            ends.append(state.values)
        legal = state.legal_actions()
        if (count := count + len(legal)) > _SMALL_TREE:
            return -_ANY_PAYOFF, _ANY_PAYOFF, None
        for action in legal:
            pending.append(state.copy())
            pending[-1].play(action)
    sums = {round(sum(values), 9) for values in ends}
    least, greatest = float(np.min(ends)), float(np.max(ends))
    # OpenSpiel wants a range, even if there is only one result.
    return least, greatest + (least == greatest), sums.pop() if len(sums) == 1 else None


class Game(pyspiel.Game):
    """From `load`, or from `pyspiel.load_game("gdc(game=hex)")`."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**_PARAMETERS, **(params or {})}
        if given["package"]:
            packed = base64.urlsafe_b64decode(given["package"] + "==")
            self.rules = _pickles.game(zlib.decompress(packed).decode(), "auto")
        else:
            self.rules = as_game(given["game"])
        max_plies = given["max_plies"] or self.rules.max_plies
        self._start = self.rules.start(chance="explicit", max_plies=max_plies)
        least, greatest, utility_sum = _utilities(self._start)
        info = pyspiel.GameInfo(
            num_distinct_actions=self.rules.num_actions,
            max_chance_outcomes=self.rules.max_chance_outcomes,
            num_players=self.rules.num_players,
            min_utility=least,
            max_utility=greatest,
            utility_sum=utility_sum,
            max_game_length=max_plies,
        )
        super().__init__(_type(self.rules, utility_sum), info, given)

    def new_initial_state(self) -> "State":
        return State(self, self._start.copy())

    def max_chance_nodes_in_history(self) -> int:
        """The rules set no bound on the draws of one move."""
        return 2**29 if self.rules.has_chance else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "Observer":
        if isinstance(kind, dict):
            kind, params = None, kind
        if params:
            raise ValueError(f"gdc's observations take no parameters, and got {params}")
        is_own = kind is None or (
            kind.public_info
            and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if not is_own:
            raise ValueError(
                "gdc observes only what one player sees, public and private"
            )
        return Observer(self.rules, recalls=kind is not None and kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.get_parameters(),)


class State(pyspiel.State):
    """`position` is the `gdc.State` behind it."""

    def __init__(self, game: Game, position: _core.State) -> None:
        super().__init__(game)
        self.position = position

    def current_player(self) -> int:
        # Chance is -1 to both.
        is_over = self.position.is_over
        return int(pyspiel.PlayerId.TERMINAL) if is_over else self.position.mover

    def is_terminal(self) -> bool:
        return self.position.is_over

    def _legal_actions(self, player: int) -> list[int]:
        return self.position.legal_actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.position.chance_outcomes()

    def _apply_action(self, action: int) -> None:
        self.position.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"outcome {action}"
        if not self.position.is_chance:
            try:
                return self.position.action_name(action)
            except IllegalAction:
                pass
        return self.position.game.action_name(action)

    def returns(self) -> list[float]:
        returns = rewards(self.position)
        if _is_duel(self.position.game):
            # So that it is zero-sum even if both lose.
            lead = (returns[0] - returns[1]) / 2
            return [lead, 0.0 - lead]
        return returns

    def __str__(self) -> str:
        return json.dumps(self.position.view())


class Observer:
    """The observation tensor and the view, or with recall the information state."""

    def __init__(self, game: _core.Game, recalls: bool) -> None:
        self._recalls = recalls
        planes = np.zeros(game.observation_shape, np.float32)
        self.tensor = None if recalls else planes.reshape(-1)
        self.dict = {} if recalls else {"observation": planes}

    def set_from(self, state: State, player: int) -> None:
        if not self._recalls:
            self.dict["observation"][...] = state.position.observe(player)

    def string_from(self, state: State, player: int) -> str:
        game = state.position.game
        if not self._recalls:
            return json.dumps(state.position.view(player))
        if game.has_secrets or game.is_simultaneous:
            return state.position.information_state(player)
        return f"{player}: {state.history_str()}"


def load(game: GameLike, *, max_plies: int | None = None) -> Game:
    """A `pyspiel.Game`. One that reaches `max_plies` ends as a draw."""
    if max_plies is not None and max_plies < 1:
        raise ValueError("max_plies must be at least 1")
    packed = base64.urlsafe_b64encode(zlib.compress(as_game(game)._package.encode()))
    # OpenSpiel's syntax for parameters has its own use for "=".
    package = packed.decode().rstrip("=")
    return Game({"game": "", "package": package, "max_plies": max_plies or 0})


pyspiel.register_game(_type(None, None), Game)
