"""Plays Awale through `gdc serve`, to make cases from games against one opponent."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# Each player's pits, in the order of sowing.
ROWS = {1: range(1, 7), 2: range(12, 6, -1)}


@dataclass(frozen=True)
class Player:
    """It takes a seed for each move. One that repeats makes it deterministic."""

    agent: str
    seeds: Iterator[int]


@dataclass(frozen=True)
class Played:
    seeds: int
    opponent_seeds: int
    # The pits after each move of the player, as a model's cases have them.
    positions: list[list[int]]

    @property
    def margin(self) -> int:
        return self.seeds - self.opponent_seeds

    def cases(self) -> list[dict[str, object]]:
        return [{"pits": pits, "value": self.margin} for pits in self.positions]


class Referee:
    def __init__(self, server: subprocess.Popen[str]) -> None:
        self.server = server
        self.ask("load", path="awale")

    def ask(self, op: str, **fields: object) -> Any:
        assert self.server.stdin
        assert self.server.stdout
        print(json.dumps({"op": op, **fields}), file=self.server.stdin, flush=True)
        reply = json.loads(self.server.stdout.readline())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply

    def play(self, seat: int, player: Player, opponent: Player) -> Played:
        position, seen = self.ask("start"), []
        while mover := position.get("mover"):
            who = player if mover == seat else opponent
            self.ask("moves")
            chosen = self.ask("choose", agent=who.agent, seed=next(who.seeds))
            position = self.ask("play", move=chosen["move"])
            if mover == seat:
                pits = [*ROWS[seat], *ROWS[3 - seat]]
                seen.append([seeds_in(position, pit) for pit in pits])
        scores = position["scores"]
        return Played(scores[seat - 1], scores[2 - seat], seen)


def seeds_in(position: Any, pit: int) -> int:
    contents = position["pieces"].get(f"V{pit}")
    return int(contents.partition("*")[2] or 1) if contents else 0
