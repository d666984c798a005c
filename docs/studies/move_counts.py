"""Counts move concepts in the ways that Sondermann et al. may have."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable

from ludii_trial import Trial

# The actions that have a concept. Taking a piece from one site to another has none.
EFFECTS = {"Remove", "Promote", "Pass", "SetNextPlayer", "SetCounter"}


def occupied_at_end(trial: Trial) -> set[str]:
    """For games with one piece to a site."""
    sites = set[str]()
    for kind, fields in itertools.chain(*trial.setup, *trial.moves):
        if kind in ("Move", "Remove"):
            sites.discard(fields["from" if kind == "Move" else "to"])
        if kind in ("Move", "Add"):
            sites.add(fields["to"])
    return sites


def counts(trials: Iterable[Trial], *, setup: bool, at_end: bool) -> Counter[str]:
    """With `at_end`, a removal shows only if its site holds a piece at the end."""
    found = Counter[str]()
    for trial in trials:
        found["Set up"] += len(trial.setup) if setup else 0
        occupied = occupied_at_end(trial)
        for move in trial.moves:
            shown = {
                kind
                for kind, fields in move
                if not (at_end and kind == "Remove" and fields["to"] not in occupied)
            }
            found.update(shown & EFFECTS)
    return found


def cosine_distance(a: Counter[str], b: Counter[str]) -> float:
    """It is 1 if either has no concepts."""
    lengths = math.hypot(*a.values()) * math.hypot(*b.values())
    return 1 - sum(a[name] * b[name] for name in a) / (lengths or 1)
