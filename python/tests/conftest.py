from pathlib import Path

import pytest

import gdc


@pytest.fixture(autouse=True)
def _no_defines_of_the_user(monkeypatch):
    monkeypatch.delenv("GDC_DEFS", raising=False)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def kuhn(root):
    """Kuhn poker, with the undealt card face down."""
    text = (root / "tests/faults/kuhn.lud").read_text()
    hidden = "(deal Cards 1) (set Hidden at:1 to:P1) (set Hidden at:1 to:P2)"
    return gdc.load(text.replace("(deal Cards 1)", hidden))


@pytest.fixture(scope="session")
def faulty():
    """A game whose third move divides by zero."""
    return """(game "Faulty" (players 2)
        (equipment {(board (square 3)) (piece "Disc" Each)})
        (rules
            (play (move Add (to (sites Empty))))
            (end (if (= 7 (/ 1 (- (count Sites in:(sites Empty)) 6)))
                (result Mover Win)))))"""
