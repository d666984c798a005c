"""Results as PettingZoo and OpenSpiel count them."""

from ._core import State


def rewards(state: State) -> list[float]:
    """The payoffs, or 1 for a win, 0 for a draw and -1 for a loss; 0 until over."""
    if state.game.has_payoffs or not state.is_over:
        return state.values
    return [2 * value - 1 for value in state.values]
