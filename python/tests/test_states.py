"""Loading, playing, copying, pickling and drawing."""

import copy
import pickle
import random
import shutil
import subprocess
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest

import gdc


def after(name, *moves):
    state = gdc.load(name).start(0)
    for move in moves:
        state.play(move)
    return state


def test_the_tree_of_actions_has_the_known_size():
    def perft(state, depth):
        if depth == 1:
            return len(state.legal_actions())
        total = 0
        for action in state.legal_actions():
            child = state.copy()
            child.play(action)
            total += perft(child, depth - 1)
        return total

    assert [perft(after("chess"), depth) for depth in (1, 2, 3)] == [20, 400, 8902]


def test_a_game_is_played_to_its_values():
    state = after("tic-tac-toe", "A1", 3, "B1", np.int32(4))
    assert (state.mover, state.values, state.legal_actions()) == (
        0,
        [0, 0],
        [2, 5, 6, 7, 8],
    )
    assert np.flatnonzero(state.legal_mask()).tolist() == [2, 5, 6, 7, 8]
    assert state.observe(0)[:2].tolist() == [
        [[1, 1, 0], [0, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [1, 1, 0], [0, 0, 0]],
    ]
    state.play(state.choose("alphabeta:depth=2"))
    assert (state.is_over, state.is_truncated, state.values) == (True, False, [1, 0])


def test_options_choose_the_board():
    game = gdc.load("hex", options=["Board Size/7x7"])
    assert (game.observation_shape[1:], game.observation_sites[8]) == ((7, 7), "B2")


def test_a_player_keeps_their_number_through_a_swap():
    text = """(game "Pie" (players 2)
        (equipment {(board (square 2)) (piece "Disc" Each)})
        (rules (meta (swap)) (play (move Add (to (sites Empty))))
            (end (if (is Line 2) (result Mover Win)))))"""
    state = after(text, 0, "swap")
    assert state.mover == 0
    state.play(1)
    state.play(2)
    assert state.values == [0, 1]


def test_a_cap_truncates():
    state = gdc.load("chess").start(max_plies=2)
    state.play("E2-E4")
    state.play("E7-E5")
    assert (state.is_over, state.is_truncated) == (True, True)
    assert (state.values, state.legal_actions()) == ([0.5, 0.5], [])


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (4, r"action 4 \(B2\) is not legal here; the legal ones are 0, 1, 2, 3, 5"),
        (99, "action 99 is not legal"),
        (-1, "no action -1"),
        ("B7", "`B7` is not a legal move"),
    ],
)
def test_an_illegal_action_is_named_and_changes_nothing(action, words):
    state = after("tic-tac-toe", 4)
    with pytest.raises(gdc.IllegalAction, match=words):
        state.play(action)
    assert state == after("tic-tac-toe", 4)


def test_bad_games_raise_with_their_cause(faulty):
    with pytest.raises(gdc.CompileError, match="playres") as caught:
        gdc.load(faulty.replace("players", "playres"))
    (found,) = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (found["line"], found["hints"]) == (1, ["did you mean `players`?"])
    with pytest.raises(FileNotFoundError, match="no-such-game"):
        gdc.load("no-such-game")
    with pytest.raises(ValueError, match="no player 2"):
        after("hex").observe(2)

    state = after(faulty, 0, 1)
    for attempt in (lambda: state.play(2), state.legal_actions, lambda: state.play(3)):
        with pytest.raises(gdc.PlayError, match="divides by zero") as caught:
            attempt()
        assert caught.value.diagnostics[0]["line"] == 5


def test_endless_recursion_raises_even_on_a_small_stack():
    text = """(game "Deep" (players 2)
        (equipment {(board (square 2)) (piece "Disc" Each (forEach Piece))})
        (rules (start (place "Disc1" 0)) (play (forEach Piece))
            (end (if (no Moves Next) (result Mover Win)))))"""
    caught = []

    def start():
        try:
            gdc.load(text, backend="evaluator").start()
        except gdc.PlayError as error:
            caught.append(str(error))

    usual = threading.stack_size(1 << 17)
    thread = threading.Thread(target=start)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert "calls itself without end" in caught[0]


@pytest.mark.parametrize("chance", ["sampled", "explicit"])
@pytest.mark.parametrize("name", ["backgammon", "go", "rock-paper-scissors", "towers"])
def test_copies_and_pickles_play_on_alike(name, chance):
    rng, state = random.Random(0), gdc.load(name).start(5, chance=chance, max_plies=30)
    others = []
    while not state.is_over:
        others = [*others[-4:], pickle.loads(pickle.dumps(state)), copy.deepcopy(state)]
        assert {*others} == {state}
        action = rng.choice(state.legal_actions())
        state.play(action)
        for other in others:
            assert other.plies <= state.plies
            other.play(action)
    assert all(other.is_over and other.values == state.values for other in others)


def test_a_pickle_brings_its_defines_and_subgames(root, tmp_path):
    faults = shutil.copytree(root / "tests/faults", tmp_path / "faults")
    (faults / "defs/won.def").write_text('(define "Won" (is Line 2))')
    games = [
        gdc.load(faults / "uses-won.lud", defs=faults / "defs"),
        gdc.load(faults / "match/series.lud"),
    ]
    saved = pickle.dumps(games)
    shutil.rmtree(faults)
    assert pickle.loads(saved) == games
    with pytest.raises(ValueError, match="version 2"):
        pickle.loads(saved.replace(b'"version":1', b'"version":2'))


def test_a_player_sees_the_same_in_every_world(kuhn):
    state = kuhn.start(0)
    worlds = [state.world(0, seed) for seed in range(20)]
    assert len({str(world.view()) for world in worlds}) == 2
    for world in worlds:
        assert np.array_equal(world.observe(0), state.observe(0))
        assert (world.view(0), world.svg(0)) == (state.view(0), state.svg(0))
        assert world.information_state(0) == state.information_state(0)


def test_a_joint_action_is_played_whole_or_not_at_all():
    state = after("rock-paper-scissors")
    first, second = state.joint_actions()
    with pytest.raises(gdc.IllegalAction):
        state.play_joint([first[0], first[0]])
    assert state.plies == 0
    state.play_joint([first[0], second[1]])
    assert state.plies == 2


def test_a_choice_in_a_round_is_secret():
    states = [after("rock-paper-scissors") for _ in range(2)]
    for nth, state in enumerate(states):
        state.play(state.legal_actions()[nth])
    assert states[0] != states[1]
    assert np.array_equal(states[0].observe(1), states[1].observe(1))
    known = [{state.information_state(player) for state in states} for player in (0, 1)]
    assert [len(each) for each in known] == [2, 1]


def test_playouts_have_the_known_value():
    state = after("tic-tac-toe")
    mean = np.mean([state.playout(seed)[0] for seed in range(10_000)])
    assert mean == pytest.approx((737 + 160 / 2) / 1260, abs=0.02)


def test_a_name_stays_text_in_a_picture(faulty):
    state = after(faulty.replace("Faulty", "<script>&"), 4)
    assert "<script>&" in "".join(ElementTree.fromstring(state._repr_svg_()).itertext())
    assert str(state) != str(after(faulty))


@pytest.mark.parametrize(
    "work",
    [
        "game.start().choose('mcts:iterations=1000000000')",
        "gdc.play(game, 'mcts:iterations=1000000000', 4)",
        "gdc.balance(game, 'mcts:iterations=1000000000')",
        "gdc.distance([game] * 10_000, trials=10_000)",
    ],
)
def test_ctrl_c_stops_endless_work(work):
    # The timer's thread runs only if the GIL is free. The work's threads must then end.
    script = f"""
import _thread, threading, time, gdc, psutil
game, process = gdc.load("chess"), psutil.Process()
game.start()
threads = {{thread.id for thread in process.threads()}}
try:
    threading.Timer(0.5, _thread.interrupt_main).start()
    {work}
except KeyboardInterrupt:
    while not {{thread.id for thread in process.threads()}} <= threads:
        time.sleep(0.05)
    print("stopped")
"""
    # A shell may have had its children ignore the signal.
    handle = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", handle + script]
    assert subprocess.check_output(command, text=True, timeout=600) == "stopped\n"


def test_a_game_of_gdl_is_played_by_its_own_moves():
    state = gdc.load("hanoi").start()
    lifts = "1 right,2 middle,1 middle,3 right,1 left,2 right,1 right"
    for lift in lifts.split(","):
        state.play(f"(lift {lift})")
    assert list(state.values) == [100]


def test_why_and_eval_answer_about_a_position_that_is_written_down():
    state = gdc.load("tic-tac-toe", position="Cross1 A1 B1").start(seed=0)
    state = pickle.loads(pickle.dumps(state))
    why = state.why("A1")
    assert not why["legal"]
    assert why["reasons"][0]["message"] == "A1 is not empty: it holds Cross1"
    assert state.eval("(sites Occupied by:P1)") == [0, 1]
    with pytest.raises(gdc.CompileError, match="did you mean `count`"):
        state.eval("(cuont Moves)")
    state.play("C1")
    assert state.why()["reasons"][0]["message"] == "`(is Line 3)` holds"
