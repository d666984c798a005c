"""PettingZoo's and OpenSpiel's own tests.

With `GDC_LIBRARY` set to a folder of games, a random 200 of those are tested too.
"""

import os
import pickle
import random
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from pettingzoo.test import api_test, parallel_api_test, seed_test

import gdc

# It advises against masks in a dictionary for all games but its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")

GAMES = gdc.games()
if library := os.environ.get("GDC_LIBRARY"):
    GAMES += random.Random(0).sample(sorted(Path(library).rglob("*.lud")), 200)

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)


def seeded(env):
    """PettingZoo's tests draw from the spaces and from the global generators."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    return env


@each_game
def test_pettingzoo(game):
    api_test(seeded(gdc.pettingzoo.env(game)), num_cycles=100)


@each_game
def test_openspiel(game):
    # The test copies the history at every step, which in a long race takes 20 GB.
    game = gdc.openspiel.load(game, max_plies=1000 if isinstance(game, Path) else None)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("name", ["rock-paper-scissors", "tic-tac-toe"])
def test_parallel_env(name):
    parallel_api_test(seeded(gdc.pettingzoo.parallel_env(name)), num_cycles=100)


def test_a_seed_decides_an_env():
    seed_test(lambda: gdc.pettingzoo.env("backgammon"), num_cycles=50)


@pytest.mark.parametrize(
    ("max_plies", "expected"),
    [
        (None, {"player_0": (1, True, False), "player_1": (-1, True, False)}),
        (3, {"player_0": (0, False, True), "player_1": (0, False, True)}),
    ],
)
def test_an_env_pays_each_agent(max_plies, expected):
    env = gdc.pettingzoo.env("tic-tac-toe", max_plies=max_plies)
    env.reset()
    actions, last = iter([0, 3, 1, 4, 2]), {}
    for agent in env.agent_iter():
        last[agent] = env.last()[1:4]
        env.step(None if any(last[agent][1:]) else next(actions))
    assert last == expected


def test_cfr_finds_the_value_of_kuhn_poker(kuhn):
    game = gdc.openspiel.load(kuhn)
    assert (game.min_utility(), game.max_utility(), game.utility_sum()) == (-2, 2, 0)
    pyspiel.random_sim_test(game, num_sims=10, serialize=True, verbose=False)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    assert exploitability.exploitability(game, policy) < 0.002
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values[0] == pytest.approx(-1 / 18, abs=0.002)


def test_openspiel_loads_by_name_and_pickles():
    game = pickle.loads(pickle.dumps(pyspiel.load_game("gdc(game=connect-four)")))
    state = game.new_initial_state()
    for action in [0, 1, 7, 8, 14, 15]:
        state.apply_action(action)
    state = pickle.loads(pickle.dumps(state))
    assert state.child(21).returns() == [1, -1]
