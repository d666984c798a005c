"""Shcherbakov et al.'s similarity of traces, for single moves."""

from collections import Counter
from collections.abc import Iterable

from ludii_trial import Trial

# The kinds of a move's actions.
Label = tuple[str, ...]


def labels(
    trials: Iterable[Trial], *, consequences: bool, short_roll: bool
) -> Counter[Label]:
    """A move's consequences are the actions after its decision."""
    found = Counter[Label]()
    for move in (move for trial in trials for move in trial.moves):
        kinds = []
        for action in move:
            # A roll sets the dice, and then notes whether they are all equal.
            if not (short_roll and action.kind == "SetDiceAllEqual"):
                kinds.append(action.kind)
            if action.is_decision and not consequences:
                break
        found[tuple(sorted(kinds))] += 1
    return found


def similarity(a: Counter[Label], b: Counter[Label]) -> float:
    """The mean over all pairs of moves of the share of their actions that both have."""

    def shared(x: Label, y: Label) -> float:
        return (Counter(x) & Counter(y)).total() / (Counter(x) | Counter(y)).total()

    return sum(a[x] * b[y] * shared(x, y) for x in a for y in b) / a.total() / b.total()
