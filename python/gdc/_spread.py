"""Running tasks here, or on the workers of a Dask client."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")


def spread(tasks: Iterable[Callable[[], T]], client: Client | None) -> list[T]:
    """The result of each task, in order.

    A task holds all of its input. So the scheduler has that too, and runs the task
    again if the worker that had it, or had its result, is lost.
    """
    if client is None:
        return [task() for task in tasks]
    dask: Any = client
    futures = []
    try:
        for task in tasks:
            futures.append(dask.submit(task, pure=False))
        return list(dask.gather(futures))
    finally:
        for future in futures:
            future.release()


def batches(items: Sequence[T], largest: int) -> list[Sequence[T]]:
    """Some hundreds of tasks keep many workers busy at little cost to the scheduler."""
    size = max(1, min(largest, len(items) // 256))
    return [items[first : first + size] for first in range(0, len(items), size)]
