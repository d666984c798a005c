"""What gdc raises."""

from typing import Literal, TypedDict


class Diagnostic(TypedDict):
    """One problem in a game's text. Lines and columns count from 1."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    line: int
    column: int
    hints: list[str]


class GameError(Exception):
    """A game is at fault. The message shows the lines, and `diagnostics` has them."""

    def __init__(self, message: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__(message, diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return str(self.args[0])


class CompileError(GameError):
    """A game does not compile."""


class PlayError(GameError):
    """A rule failed in play. The state cannot go on."""


class IllegalAction(ValueError):
    """An action cannot be played here. The state is as it was."""
