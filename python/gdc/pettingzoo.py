"""Any game as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from ._core import State
from ._rewards import rewards
from .loading import GameLike, as_game

Observation = dict[str, NDArray[Any]]

_RENDER_MODES = ["ansi", "human", "svg"]


class _Table:
    """What the two kinds of environment share."""

    def __init__(
        self,
        game: GameLike,
        max_plies: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(
                f"render_mode is one of {_RENDER_MODES}, not {render_mode!r}"
            )
        self.game = as_game(game)
        self.max_plies = max_plies
        self.render_mode = render_mode
        self.metadata = {
            "name": self.game.name,
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{nth}" for nth in range(self.game.num_players)]
        self.observation_spaces = {it: self._space() for it in self.possible_agents}
        self.action_spaces = {
            it: spaces.Discrete(self.game.num_actions) for it in self.possible_agents
        }
        self._seeds = np.random.default_rng()
        self._begin(None)

    def _space(self) -> spaces.Dict:
        is_binary = self.game.binary_planes
        low = np.zeros(self.game.observation_shape, np.float32)
        high = np.ones_like(low)
        low[np.logical_not(is_binary)], high[np.logical_not(is_binary)] = (
            -(2**31),
            2**31,
        )
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        return spaces.Dict({"observation": spaces.Box(low, high), "action_mask": mask})

    def _begin(self, seed: int | None) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        seed = int(self._seeds.integers(2**63))
        #: The game in progress. PettingZoo keeps the name `state` for a method.
        self.position: State = self.game.start(seed, max_plies=self.max_plies)
        if self.position.is_over:
            raise ValueError(f"{self.game.name} is over before its first move")
        self.agents = self.possible_agents[:]

    def _observation(self, player: int, legal: list[int]) -> Observation:
        mask = np.zeros(self.game.num_actions, np.int8)
        mask[legal] = 1
        return {"observation": self.position.observe(player), "action_mask": mask}

    def _results(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool]]:
        is_truncated = self.position.is_truncated
        return (
            dict(zip(self.possible_agents, rewards(self.position), strict=True)),
            dict.fromkeys(self.agents, self.position.is_over and not is_truncated),
            dict.fromkeys(self.agents, is_truncated),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position.text())
        elif self.render_mode is not None:
            is_svg = self.render_mode == "svg"
            return self.position.svg() if is_svg else self.position.text()
        return None

    def close(self) -> None:
        """There is nothing to release."""


class Env(_Table, AECEnv):
    """Players act one by one. Nobody sees the choices of a round before it ends."""

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._begin(seed)
        self.rewards, self.terminations, self.truncations = self._results()
        self._cumulative_rewards = dict(self.rewards)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self.position.mover]

    def observe(self, agent: str) -> Observation:
        player = self.possible_agents.index(agent)
        is_mover = player == self.position.mover
        return self._observation(
            player, self.position.legal_actions() if is_mover else []
        )

    def step(self, action: int | None) -> None:
        if self.position.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, and must act")
        self.position.play(action)
        self.rewards, self.terminations, self.truncations = self._results()
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection = self.possible_agents[self.position.mover]
        if self.render_mode == "human":
            self.render()


class JointEnv(_Table, ParallelEnv):
    """All players act at once. One with an empty mask has no move, and is ignored."""

    def _observations(self) -> dict[str, Observation]:
        legal = enumerate(self.position.joint_actions())
        return {
            self.possible_agents[nth]: self._observation(nth, it) for nth, it in legal
        }

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        self._begin(seed)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        self.position.play_joint([actions.get(it) for it in self.possible_agents])
        infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        step = self._observations(), *self._results(), infos
        if self.position.is_over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        return step


def env(
    game: GameLike, *, max_plies: int | None = None, render_mode: str | None = None
) -> Env:
    """An `AECEnv`. A game that reaches `max_plies` ends as truncated."""
    return Env(game, max_plies, render_mode)


def parallel_env(
    game: GameLike, *, max_plies: int | None = None, render_mode: str | None = None
) -> JointEnv:
    """A `ParallelEnv`, for games of joint moves."""
    return JointEnv(game, max_plies, render_mode)
