"""Calls that run while the next ones are being prepared."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def overlapping(calls: Iterable[Callable[[], T]], threads: int, waiting: int = 0) -> Iterator[T]:
    """The results in order. Unlike a pool's `map`, it takes only `waiting` more calls than there are threads."""
    begun: deque[Future[T]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for call in calls:
            begun.append(pool.submit(call))
            if len(begun) >= threads + waiting:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
