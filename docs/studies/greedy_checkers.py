"""OSLA's self-play at `checkers`, under readings of the thesis that gdc lacks."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Cell = tuple[int, int]
# A man is 1 and a king 2, and those of the second player are negative.
Board = dict[Cell, int]


@dataclass(frozen=True)
class Reading:
    """The defaults are gdc's."""

    quiet_plies: int = 40
    # The score when both players can capture, and the opponent is to move.
    both_capture: float = 0.2 - 1.0
    # Whether mobility counts the moves that a compulsory capture rules out.
    counts_barred_moves: bool = False


class Move(NamedTuple):
    origin: Cell
    target: Cell
    victim: Cell | None


@dataclass(frozen=True)
class Checkers:
    columns: int
    rows: int
    reading: Reading

    def moves_from(self, board: Board, origin: Cell) -> Iterator[Move]:
        piece = board[origin]
        is_king = abs(piece) == 2
        for up, across in itertools.product((1, -1) if is_king else (piece,), (1, -1)):
            (row, column), victim = origin, None
            while 0 <= row + up < self.rows and 0 <= column + across < self.columns:
                cell = row, column = row + up, column + across
                if cell not in board:
                    yield Move(origin, cell, victim)
                    if not is_king:
                        break
                elif victim or board[cell] * piece > 0:
                    break
                else:
                    victim = cell

    def moves(
        self, board: Board, side: int, jumper: Cell | None
    ) -> tuple[list[Move], list[Move]]:
        """The captures, and the other moves. Only a piece in mid-jump may go on."""
        own = [jumper] if jumper else [cell for cell in board if board[cell] * side > 0]
        moves = [move for cell in own for move in self.moves_from(board, cell)]
        return [m for m in moves if m.victim], [m for m in moves if not m.victim]

    def after(self, board: Board, move: Move) -> tuple[Board, Cell | None]:
        """The board, and the piece that must jump again."""
        board = dict(board)
        piece = board[move.target] = board.pop(move.origin)
        if move.victim:
            del board[move.victim]
        if move.target[0] == {1: self.rows - 1, -1: 0}.get(piece):
            board[move.target] *= 2
        elif move.victim and any(m.victim for m in self.moves_from(board, move.target)):
            return board, move.target
        return board, None

    def value(self, board: Board, jumper: Cell | None, side: int) -> float:
        captures, steps = self.moves(board, side, jumper)
        threats, replies = self.moves(board, -side, None)
        if not (threats or replies or jumper):
            return 100
        own = sum(piece * side > 0 for piece in board.values())
        ratio = own / max(len(board) - own, 1) - 1
        if captures and threats and not jumper:
            capture = self.reading.both_capture
        else:
            capture = 1 if captures else -1 if threats else 0
        if self.reading.counts_barred_moves:
            lead = len(captures + steps) - len(threats + replies)
        else:
            lead = len(captures or steps) - len(threats or replies)
        mobility = max(-1, min(1, 0.1 * lead))
        return round(0.5 * min(1, ratio) + 0.3 * capture + 0.2 * mobility, 9)

    def winner(self, chance: random.Random) -> int:
        """1 or -1, or 0 for a draw."""
        deep = self.rows // 2 - 1
        board = {
            (row, column): 1 if row < deep else -1
            for row, column in itertools.product(range(self.rows), range(self.columns))
            if (row + column) % 2 == 0 and not deep <= row < self.rows - deep
        }
        side, jumper, quiet = 1, None, 0
        while True:
            captures, steps = self.moves(board, side, jumper)
            if not (legal := captures or steps):
                return -side
            if quiet >= self.reading.quiet_plies:
                return 0
            chance.shuffle(legal)
            best = max(legal, key=lambda m: self.value(*self.after(board, m), side))
            board, jumper = self.after(board, best)
            side, quiet = side if jumper else -side, 0 if best.victim else quiet + 1

    def self_play(self, games: int) -> list[int]:
        """The first player's wins, losses and draws."""
        chance = random.Random(0)
        winners = Counter(self.winner(chance) for _ in range(games))
        return [winners[1], winners[-1], winners[0]]
