"""What pickles call. Old pickles name these, and their arguments carry a version."""

from functools import lru_cache

from . import _core


# Each pickled state brings its game, which is worth compiling only once.
@lru_cache(maxsize=16)
def game(package: str, backend: str) -> _core.Game:
    return _core.unpack(package, backend)


def state(game: _core.Game, saved: str) -> _core.State:
    return _core.restore(game, saved)
