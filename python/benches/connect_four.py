"""Steps a second on Connect Four, with observations, against OpenSpiel's own C++ game.

    python python/benches/connect_four.py

A step gets the mover's observation and legal actions, and plays one. The actions are
those of random games that were recorded first, so no contender pays for choosing. The
contenders take turns, on one thread, and each has its best round in CPU time.
"""

import time
from collections.abc import Callable

import numpy as np
import pyspiel

import gdc

GAMES, ENVS, STEPS, ROUNDS = 1000, 1024, 200, 9
COLUMNS = 7

game = gdc.load("connect-four")
peer = pyspiel.load_game("connect_four")
rng = np.random.default_rng(0)


def random_game() -> list[int]:
    state, actions = game.start(0), []
    while not state.is_over:
        actions.append(int(rng.choice(state.legal_actions())))
        state.play(actions[-1])
    return actions


def random_batches() -> list[np.ndarray]:
    envs, batches = gdc.VectorEnv(game, ENVS), []
    _, masks = envs.reset()
    for _ in range(STEPS):
        batches.append(((1 + rng.random(masks.shape)) * masks).argmax(axis=1))
        _, masks, _, _ = envs.step(batches[-1])
    return batches


cells = [random_game() for _ in range(GAMES)]
columns = [[cell % COLUMNS for cell in each] for each in cells]
batches = random_batches()
envs = gdc.VectorEnv(game, ENVS, threads=1)


def with_pyspiel() -> int:
    for actions in columns:
        state = peer.new_initial_state()
        for action in actions:
            state.observation_tensor(state.current_player())
            state.legal_actions()
            state.apply_action(action)
        assert state.is_terminal()
    return sum(map(len, columns))


def with_states() -> int:
    for actions in cells:
        state = game.start(0)
        for action in actions:
            state.observe(state.mover)
            state.legal_actions()
            state.play(action)
        assert state.is_over
    return sum(map(len, cells))


def with_vector_env() -> int:
    envs.reset()
    for actions in batches:
        envs.step(actions)
    return ENVS * STEPS


def rate(run: Callable[[], int]) -> float:
    started = time.process_time()
    return run() / (time.process_time() - started)


contenders = {
    "pyspiel": with_pyspiel,
    "gdc.State": with_states,
    "gdc.VectorEnv": with_vector_env,
}
best = np.max([[rate(run) for run in contenders.values()] for _ in range(ROUNDS)], 0)
for name, steps in zip(contenders, best, strict=True):
    print(f"{name:14} {steps:12,.0f} steps/s {steps / best[0]:6.1f} times pyspiel")
