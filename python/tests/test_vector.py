"""`gdc.VectorEnv`."""

import numpy as np
import pytest

import gdc


def random_actions(rng, masks):
    return ((1 + rng.random(masks.shape)) * masks).argmax(axis=1)


@pytest.mark.parametrize("name", ["connect-four", "tron", "rock-paper-scissors"])
def test_it_agrees_with_single_states(name):
    game, rng = gdc.load(name), np.random.default_rng(0)
    envs = gdc.VectorEnv(game, 5, max_plies=25)
    states = [game.start(max_plies=25) for _ in range(5)]
    observations, masks = envs.reset()
    ended = 0
    for _ in range(80):
        assert envs.movers.tolist() == [state.mover for state in states]
        assert np.array_equal(observations, [it.observe(it.mover) for it in states])
        assert np.array_equal(masks, [state.legal_mask() for state in states])
        actions = random_actions(rng, masks)
        observations, masks, rewards, finished = envs.step(actions)
        for state, action in zip(states, actions, strict=True):
            state.play(action)
        assert np.allclose(rewards, [state.values for state in states])
        assert finished.tolist() == [state.is_over for state in states]
        assert envs.truncated.tolist() == [state.is_truncated for state in states]
        states = [game.start(max_plies=25) if it.is_over else it for it in states]
        ended += finished.sum()
    assert ended >= 15


def test_the_seed_decides_the_dice_and_the_threads_do_not():
    def record(seed, threads):
        game, rng = gdc.load("backgammon"), np.random.default_rng(0)
        envs = gdc.VectorEnv(game, 70, seed=seed, threads=threads, max_plies=6)
        steps = [envs.reset()]
        for _ in range(15):
            steps.append(envs.step(random_actions(rng, steps[-1][1])))
        return np.array([step[0] for step in steps])

    alone = record(1, 1)
    assert np.array_equal(alone, record(1, 3))
    assert not np.array_equal(alone, record(2, 1))
    assert not np.array_equal(alone[0, 0], alone[0, 1:].mean(axis=0))
    assert not np.array_equal(alone[0], alone[6])


def test_a_mistake_is_named_and_changes_no_game():
    envs = gdc.VectorEnv(gdc.load("tic-tac-toe"), 3)
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([0, 0, 0])
    envs.reset()
    envs.step([0, 1, 2])
    with pytest.raises(gdc.IllegalAction, match=r"in game 2, action 2 \(C1\)"):
        envs.step(np.array([4, 4, 2], np.uint8))
    with pytest.raises(ValueError, match="3 actions, not 2"):
        envs.step([4, 4])
    with pytest.raises(TypeError, match="float64"):
        envs.step([4.5, 4, 4])
    assert [envs.state(index).plies for index in range(3)] == [1, 1, 1]


def test_a_fault_raises_and_a_reset_recovers(faulty):
    envs = gdc.VectorEnv(gdc.load(faulty), 2)
    first, _ = envs.reset()
    envs.step([0, 0])
    envs.step([1, 1])
    with pytest.raises(gdc.PlayError, match="divides by zero"):
        envs.step([2, 2])
    assert np.array_equal(envs.reset()[0], first)
