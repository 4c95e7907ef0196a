"""The six indices that sum over common neighbours: one kernel with different weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlp_neo.arrays import Floats, Ints
from tlp_neo.network.adjacency import Adjacency
from tlp_neo.network.compiled import in_parallel, kernel, kernel_step, prefetch
from tlp_neo.network.shortlists import Shortlists
from tlp_neo.network.totals import Totals, write_list

BATCH = 512  # pairs merged side by side; their state fits the fastest cache

Table = NDArray[np.uint32]  # unsigned, which spares numba a test for negative indices
Link = int | np.uint64
Signatures = NDArray[np.uint64]


class CommonNeighbours(NamedTuple):
    """Σ (w(a,c) + w(c,b)) / divisor(c), over the common neighbours c of a and b."""

    graph: Adjacency
    weights: Floats  # w, in the order of `graph.indices`; empty if every w is 1/2
    divisors: Floats  # a term whose divisor is 0 counts as 0

    def score(self, signatures: Signatures, a: Ints, b: Ints) -> Floats:
        scores = np.empty(len(a))
        in_parallel(len(a), lambda part: _score(self, signatures, a[part], b[part], scores[part]))
        return scores

    def fill(self, lists: Shortlists) -> None:
        """Write each source's best nodes two hops away, best first."""
        _fill(self, lists, Totals.blank(self.graph.size))


def signatures(graph: Adjacency) -> Signatures:
    """64 bits a node, one set for each neighbour. Two nodes that share no bit share no neighbour."""
    bits = np.empty(graph.size, np.uint64)
    in_parallel(graph.size, lambda part: _sign(graph.indptr[part.start :], graph.indices, bits[part]))
    return bits


@kernel
def _sign(indptr: Ints, indices: NDArray[np.int32], bits: Signatures) -> None:
    for node in range(len(bits)):
        start, end, signature = indptr[node], indptr[node + 1], 0
        # Four at a time, repeating the last: most nodes then take one turn, which the processor predicts.
        while start < end:
            for step in range(4):
                signature |= 1 << (indices[np.uint64(min(start + step, end - 1))] & 63)
            start += 4
        bits[node] = signature


@kernel_step
def _term(index: CommonNeighbours, middle: np.uint32, first_link: Link, second_link: Link) -> float:
    weight: float = index.weights[first_link] + index.weights[second_link] if len(index.weights) else 1.0
    return weight / index.divisors[middle] if index.divisors[middle] > 0 else 0.0


@kernel
def _score(index: CommonNeighbours, signatures: Signatures, a: Ints, b: Ints, scores: Floats) -> None:
    """Merge the two sorted lists of neighbours of each pair whose signatures share a bit.

    Lists are short, so merging one pair after another loses most of its time to mispredicted branches.
    Instead, the merges of a batch advance side by side. A row is always written, and kept by counting it.
    """
    indptr = index.graph.indptr
    merges, matches = np.empty((BATCH, 5), np.uint32), np.empty((BATCH, 3), np.uint32)
    for first in range(0, len(a), BATCH):
        running = 0
        for pair in range(first, min(first + BATCH, len(a))):
            scores[pair], merges[np.uint64(running), 0] = 0, pair
            running += (signatures[np.uint64(a[pair])] & signatures[np.uint64(b[pair])]) != 0
        for at in range(running):
            x, y = np.uint32(a[merges[at, 0]]), np.uint32(b[merges[at, 0]])
            _put(merges, at, (np.int64(merges[at, 0]), indptr[x], indptr[x + 1], indptr[y], indptr[y + 1]))
        while running:
            running = _advance(index, merges[:running], matches, scores)


@kernel_step
def _advance(index: CommonNeighbours, merges: Table, matches: Table, scores: Floats) -> int:
    """Take one step in each merge. Move the unfinished ones to the front, and return their number."""
    indices = index.graph.indices
    unfinished = found = 0
    for at in range(len(merges)):
        pair, i, i_end, j, j_end = merges[at, 0], merges[at, 1], merges[at, 2], merges[at, 3], merges[at, 4]
        of_a, of_b = indices[i], indices[j]
        _put(matches, found, (pair, i, j))
        found += of_a == of_b
        i, j = np.uint32(i + (of_a <= of_b)), np.uint32(j + (of_b <= of_a))
        _put(merges, unfinished, (pair, i, i_end, j, j_end))
        unfinished += (i < i_end) & (j < j_end)
    for at in range(found):
        pair, i, j = matches[at, 0], matches[at, 1], matches[at, 2]
        scores[pair] += _term(index, np.uint32(indices[i]), np.uint64(i), np.uint64(j))
    return unfinished


@kernel_step
def _put(table: Table, row: int, values: tuple[int | np.integer, ...]) -> None:
    for column in range(len(values)):
        table[np.uint64(row), column] = values[column]


@kernel
def _fill(index: CommonNeighbours, lists: Shortlists, totals: Totals) -> None:
    # Terms are added in the same order as in `_score`, so the two agree to the last bit.
    (indptr, indices), (sums, reached, _) = index.graph, totals
    last = np.uint64(len(indices) - 1)
    for row in range(len(lists.sources)):
        source, found = np.uint32(lists.sources[row]), 0
        for i in range(np.uint64(indptr[source]), np.uint64(indptr[source + 1])):
            # Sources mostly come in order, so the links after this one come next.
            soon, later = indices[min(i + np.uint64(6), last)], indices[min(i + np.uint64(12), last)]
            prefetch(indices, indptr[np.uint32(soon)])
            prefetch(indptr, later)
            prefetch(index.divisors, later)
            middle = np.uint32(indices[i])
            term = _term(index, middle, i, i)  # without weights, the same for all its neighbours
            for j in range(np.uint64(indptr[middle]), np.uint64(indptr[middle + 1])):
                target = np.uint32(indices[j])
                if len(index.weights):
                    term = _term(index, middle, i, j)
                reached[np.uint64(found)] = target
                found += (sums[target] == 0) & (term > 0)
                sums[target] += term
        write_list(totals, found, lists, row)
