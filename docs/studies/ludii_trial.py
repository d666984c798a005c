"""Reads the actions of a trial that `gdc playout --ludii` saved."""

import re
from typing import NamedTuple


class Action(NamedTuple):
    kind: str
    fields: dict[str, str]

    @property
    def is_decision(self) -> bool:
        return self.fields.get("decision") == "true"


class Trial(NamedTuple):
    """A move is a list of actions. Placing a starting piece is a move, too."""

    setup: list[list[Action]]
    moves: list[list[Action]]


def read(text: str) -> Trial:
    trial = Trial([], [])
    for mover, listed in re.findall(r"^Move=.*?mover=(\d+).*actions=(.*)", text, re.M):
        actions = [
            Action(kind, dict(re.findall(r"(\w+)=(\w+)", fields)))
            for kind, fields in re.findall(r"\[(\w+)([^\]]*)\]", listed)
        ]
        (trial.setup if mover == "0" else trial.moves).append(actions)
    return trial
