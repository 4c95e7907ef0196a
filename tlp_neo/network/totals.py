"""Lists of the highest totals, for scores that are added up target by target."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlp_neo.arrays import Floats, Sparse
from tlp_neo.network.compiled import in_parallel, kernel, kernel_step, prefetch
from tlp_neo.network.shortlists import Shortlists


class Totals(NamedTuple):
    """One source's sums so far. They are all 0 between sources."""

    sums: Floats
    reached: NDArray[np.uint32]  # the targets whose sum is above 0
    scores: Floats  # room for those of a list's candidates

    @classmethod
    def blank(cls, size: int) -> "Totals":
        return cls(np.zeros(size), np.empty(size + 1, np.uint32), np.empty(size + 1))


def list_products(rows: Sparse, by_column: Sparse, lists: Shortlists) -> None:
    """Fill the lists from `rows[source] @ by_column`. Both hold positive float32 values."""
    left, right = (
        (m.indptr.astype(np.int64, copy=False), m.indices.astype(np.int32, copy=False), m.data)
        for m in (rows, by_column)
    )
    if lists.scores.size:
        in_parallel(
            len(lists.sources), lambda part: _products(left, right, Totals.blank(len(lists.allowed)), lists.part(part))
        )


@kernel
def _products(left: Any, right: Any, totals: Totals, lists: Shortlists) -> None:
    (starts, columns, values), (right_starts, targets, right_values), (sums, reached, _) = left, right, totals
    for row in range(len(lists.sources)):
        found = 0
        for i in range(starts[lists.sources[row]], starts[lists.sources[row] + 1]):
            value = values[i]
            for j in range(np.uint64(right_starts[columns[i]]), np.uint64(right_starts[columns[i] + 1])):
                target, term = np.uint32(targets[j]), value * right_values[j]
                reached[np.uint64(found)] = target
                found += (sums[target] == 0) & (term > 0)
                sums[target] = np.float32(sums[target]) + term  # rounded as a pair's score is
        write_list(totals, found, lists, row)


@kernel_step
def write_list(totals: Totals, found: int, lists: Shortlists, row: int) -> None:
    """Write the best of `reached[:found]` that are not barred, best first, and clear the sums."""
    (sums, reached, scores), source, count = totals, np.uint32(lists.sources[row]), lists.scores.shape[1]
    sums[source] = 0
    for link in range(np.uint64(lists.excluded.indptr[source]), np.uint64(lists.excluded.indptr[source + 1])):
        sums[np.uint32(lists.excluded.indices[link])] = 0
    for place in range(count):
        lists.targets[row, place], lists.scores[row, place] = -1, 0
    for cell in range((row + 4) * count, (row + 5) * count, 8):  # a later row, a cache line at a time
        prefetch(lists.targets, cell)
        prefetch(lists.scores, cell)
    held, least, last = 0, 0.0, np.uint32(0)
    for at in range(found):
        target = reached[at]
        score, sums[target] = sums[target] * lists.allowed[target], 0
        reached[np.uint64(held)], scores[np.uint64(held)] = target, score
        held += _beats(score, target, least, last)
        if held == 2 * count:  # keep the better half, whose last the others have to beat
            _place(totals, held, lists, row)
            for place in range(count):
                reached[place], scores[place] = lists.targets[row, place], lists.scores[row, place]
            held, least, last = count, scores[count - 1], reached[count - 1]
    _place(totals, held, lists, row)


@kernel_step
def _place(totals: Totals, held: int, lists: Shortlists, row: int) -> None:
    """A candidate's place is the number of those that beat it. On short lists, counting is faster than sorting."""
    _, targets, scores = totals
    for one in range(held):
        place, target, score = 0, targets[one], scores[one]
        for other in range(held):
            place += _beats(scores[other], targets[other], score, target)
        if place < lists.scores.shape[1]:
            lists.targets[row, np.uint64(place)], lists.scores[row, np.uint64(place)] = target, score


@kernel_step
def _beats(score: float, target: np.uint32, other_score: float, other_target: np.uint32) -> bool:
    """Ties go to the lower target. Floats from 0 up have the order of their bits, so one comparison does."""
    bits, other_bits = np.float64(score).view(np.int64), np.float64(other_score).view(np.int64)
    return bool(bits + (target < other_target) > other_bits)
