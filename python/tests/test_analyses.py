"""The analyses, here and on Dask workers."""

import os
from functools import partial

import numpy as np
import pytest
from distributed import Client, WorkerPlugin

import gdc


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        yield client


class Crash(WorkerPlugin):
    """Ends the process of the first worker to begin its second task."""

    def __init__(self, mark):
        self.mark, self.begun = mark, 0

    def transition(self, key, start, finish, **kwargs):
        self.begun += finish == "executing"
        if self.begun == 2:
            try:
                self.mark.touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(1)


def test_check_and_concepts(faulty):
    assert gdc.check("hex") == []
    (found,) = gdc.check(faulty.replace("(square 3)", "(sqare 3)"))
    assert (found["severity"], found["line"]) == ("error", 2)
    assert "ConnectionWin" in gdc.concepts("hex")
    assert "Capture" not in gdc.concepts("hex")


def test_balance_proves_what_is_known():
    report = gdc.balance("tic-tac-toe", skill_games=0, max_games=10)
    assert (report["verdict"], report["proved"]) == ("fair", True)
    with pytest.raises(ValueError, match="margin must be from"):
        gdc.balance("hex", margin=2)


def test_random_play_has_the_known_results():
    played = gdc.play("tic-tac-toe", games=20_000)
    shares = np.array([*played["wins"], played["draws"]]) / played["games"]
    assert shares == pytest.approx(np.array([737, 363, 160]) / 1260, abs=0.015)


def test_a_perfect_player_never_loses_a_tournament():
    matchups = gdc.tournament("tic-tac-toe", ["random", "alphabeta:depth=9"], 10)
    wins = {tuple(it[0] for it in each["agents"]): each["wins"] for each in matchups}
    assert (wins["a", "r"][1], wins["r", "a"][0], wins["a", "a"]) == (0, 0, [0, 0])
    assert wins["a", "r"][0] > 5


def test_distance_groups_kin_and_names_what_it_skips(root, faulty):
    result = gdc.distance([root / "games/sowing", "hex", faulty, "nowhere"], trials=10)
    assert [os.path.basename(it) for it in result.games] == [
        "awale.lud",
        "kalah.lud",
        "hex",
    ]
    assert 0 < result.matrix[0, 1] < result.matrix[0, 2] == result.matrix[2, 0]
    assert [it["path"] for it in result.skipped] == ["text 3", "nowhere"]
    assert "divides by zero" in result.skipped[0]["reason"]


def test_a_worker_that_dies_loses_no_distance(client, tmp_path, faulty):
    games = [*gdc.games()[:12], faulty]
    client.register_plugin(Crash(tmp_path / "crashed"), name="crash")
    spread = gdc.distance(games, seed=3, trials=5, client=client)
    local = gdc.distance(games, seed=3, trials=5)
    assert (tmp_path / "crashed").exists()
    assert (spread.games, spread.skipped) == (local.games, local.skipped)
    assert local.matrix.shape == (12, 12)
    assert np.array_equal(spread.matrix, local.matrix)


def test_workers_play_the_same_tournament_with_a_model(client, root, monkeypatch):
    # The workers began elsewhere, so this path means nothing to them.
    monkeypatch.chdir(root / "tests/stored")
    play = partial(gdc.tournament, "awale", ["random", "model-1-td.json:depth=1"], 3)
    assert play(client=client) == play()


def test_workers_give_the_same_scores(client, faulty):
    games = ["nim", faulty, faulty.replace("players", "playres"), gdc.load("kalah")]
    judge = partial(gdc.play, games=5)
    scores = gdc.score(games, judge, client=client)
    assert scores == gdc.score(games, judge)
    assert [it.result is None for it in scores] == [False, True, True, False]
    assert "divides by zero" in scores[1].error
    assert "playres" in scores[2].error
