"""The eight similarity indices.

N(a) is the set of neighbours of a, k the degree and d the shortest-path length; c runs over N(a) ∩ N(b).
cos is the cosine of two topic vectors, w(x,y) = cos(x,y)^β, and s(c) = Σ w(c,x) over x in N(c).
SE is structural equivalence (see `equivalence`).

The static indices score 0 if either node is new:

cn     Common neighbours: Σ 1. Newman, "Clustering and preferential attachment in growing networks",
       Physical Review E 64, 2001.
aa     Adamic-Adar: Σ 1 / ln k(c). Adamic and Adar, "Friends and neighbors on the Web", Social
       Networks 25, 2003.
ra     Resource allocation: Σ 1 / k(c). Zhou, Lü and Zhang, "Predicting missing links via local
       information", European Physical Journal B 71, 2009.
sespl  Structural equivalence and shortest path length: SE(a,b) / (d - 1). Ran, Liu, Jia and Xu, "A novel
       similarity measure for mining missing links in long-path networks", 2022, doi:10.1088/1674-1056/ac4483.

The temporal indices score cos(a,b) if either node is new. They follow Ran et al., "Predicting future links
with new nodes in temporal academic networks", Journal of Physics: Complexity 3, 2022:

tcn    Temporal common neighbours: Σ (w(a,c) + w(c,b)).
taa    Temporal Adamic-Adar: Σ (w(a,c) + w(c,b)) / ln(1 + s(c)).
tra    Temporal resource allocation: Σ (w(a,c) + w(c,b)) / s(c).
asspl  Attribute similarity and shortest path length: (β · SE(a,b) + cos(a,b)) / (d - 1).
"""

import math
from functools import cached_property

import numpy as np

from tlp_neo.arrays import Bools, Floats, Ints
from tlp_neo.network import cosines, shortlists
from tlp_neo.network.adjacency import Adjacency
from tlp_neo.network.common_neighbours import CommonNeighbours, Signatures, signatures
from tlp_neo.network.compiled import in_parallel
from tlp_neo.network.distances import Routes
from tlp_neo.network.equivalence import Profiles
from tlp_neo.network.paths import Paths
from tlp_neo.network.shortlists import Shortlists

STATIC = ("cn", "aa", "ra", "sespl")
TEMPORAL = ("tcn", "taa", "tra", "asspl")


class Indices:
    """The indices of one graph. Whatever an index needs is prepared on first use, and kept.

    `vectors` has a row of non-negative topic weights for each node, all 0 if the node has no vector.
    Only the temporal indices need it. A node is new if it has no link.

    >>> path = Adjacency.from_pairs(3, np.array([0, 1]), np.array([1, 2]))
    >>> Indices(path).score("ra", np.array([0]), np.array([2]))
    array([0.5])
    """

    def __init__(self, graph: Adjacency, vectors: Floats | None = None, beta: float = 1.0) -> None:
        if not 0 <= beta < math.inf:
            raise ValueError(f"beta must be a number from 0 up, not {beta}.")
        self.graph = graph
        self.vectors = vectors
        self.beta = float(beta)
        self._prepared: dict[str, CommonNeighbours | Paths] = {}
        self._last_trees: tuple[Bools, cosines.Tree, cosines.Tree] | None = None

    def score(self, name: str, a: Ints, b: Ints) -> Floats:
        """The score of each `a[i]` with `b[i]`."""
        (a, b), index = self.graph.checked_pairs(a, b), self._index(name)
        scores = index.score(a, b) if isinstance(index, Paths) else index.score(self._signatures, a, b)
        if name in TEMPORAL:
            new = self._new[a] | self._new[b]
            scores[new] = cosines.cosines(self._units, a[new], b[new])
        return scores

    def top(self, name: str, sources: Ints, count: int, excluded: Adjacency, allowed: Bools) -> tuple[Ints, Floats]:
        """The exact best `count` targets of each source and their scores, best first, padded with -1 and 0.

        A target is `allowed`, is not the source or its neighbour in `excluded`, and scores above 0.
        Ties go to the lower node. Calls with an equal `allowed` share their preparation.
        """
        if excluded.size != self.graph.size or np.shape(allowed) != (self.graph.size,):
            raise ValueError(f"`excluded` and `allowed` must cover the graph's {self.graph.size} nodes.")
        index, allowed = self._index(name), np.require(allowed, np.bool_, ["C", "W"])
        shape = len(sources), count
        lists = Shortlists(self.graph.checked(sources), np.empty(shape, np.int64), np.empty(shape), excluded, allowed)
        trees = self._trees(allowed) if name in TEMPORAL else None

        def fill(rows: slice) -> None:
            part = lists.part(rows)
            if isinstance(index, CommonNeighbours):
                index.fill(part)
                if not trees:
                    return
                part.targets[:], part.scores[:] = part.targets[:, ::-1], part.scores[:, ::-1]  # worst first is a heap
            else:
                part.targets[:], part.scores[:] = -1, 0
            if trees:
                of_new, of_old = trees
                cosines.search(of_new, self._units, np.ones(len(part.sources), np.bool_), part)
                cosines.search(of_old, self._units, self._new[part.sources], part)
            # Paths come last: cosines are cheap and high, so the search of the graph can stop sooner.
            if isinstance(index, Paths):
                index.search(part)
            shortlists.sort(part)

        if count:
            in_parallel(len(lists.sources), fill)
        return lists.targets, lists.scores

    def _index(self, name: str) -> CommonNeighbours | Paths:
        if name not in self._prepared:
            self._prepared[name] = self._prepare(name)
        return self._prepared[name]

    def _prepare(self, name: str) -> CommonNeighbours | Paths:
        graph = self.graph
        match name:
            case "cn":
                return CommonNeighbours(graph, np.empty(0), np.ones(graph.size))
            case "aa":
                return CommonNeighbours(graph, np.empty(0), np.log(np.maximum(graph.degrees, 1)))
            case "ra":
                return CommonNeighbours(graph, np.empty(0), graph.degrees.astype(np.float64))
            case "sespl":
                return Paths(self._routes, self._profiles, np.empty((graph.size, 0)), 1.0)
            case "tcn":
                return CommonNeighbours(graph, self._weights, np.ones(graph.size))
            case "taa":
                return CommonNeighbours(graph, self._weights, np.log1p(self._strengths))
            case "tra":
                return CommonNeighbours(graph, self._weights, self._strengths)
            case "asspl":
                return Paths(self._routes, self._profiles, self._units, self.beta)
        raise ValueError(f"There is no index {name!r}. Choose from {', '.join(STATIC + TEMPORAL)}.")

    def _trees(self, allowed: Bools) -> tuple[cosines.Tree, cosines.Tree]:
        """The vectors of the allowed new nodes, and those of the allowed old ones."""
        last = self._last_trees
        if last is None or not np.array_equal(last[0], allowed):
            of_new, of_old = (cosines.Tree.of(self._units, allowed & age) for age in (self._new, ~self._new))
            last = self._last_trees = allowed.copy(), of_new, of_old
        return last[1:]

    @cached_property
    def _units(self) -> Floats:
        vectors = self.vectors
        if vectors is None or vectors.ndim != 2 or len(vectors) != self.graph.size:
            raise ValueError(f"The temporal indices need a topic vector for each of {self.graph.size} nodes.")
        if not (np.isfinite(vectors) & (vectors >= 0)).all():
            raise ValueError("Topic vectors must be finite and not negative.")
        return cosines.unit_vectors(vectors)

    @cached_property
    def _new(self) -> Bools:
        new: Bools = self.graph.degrees == 0
        return new

    @cached_property
    def _signatures(self) -> Signatures:
        return signatures(self.graph)

    @cached_property
    def _routes(self) -> Routes:
        return Routes.of(self.graph)

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles.of(self.graph)

    @cached_property
    def _weights(self) -> Floats:
        return cosines.cosines(self._units, self.graph.owners, self.graph.indices.astype(np.int64)) ** self.beta

    @cached_property
    def _strengths(self) -> Floats:
        return np.bincount(self.graph.owners, self._weights, self.graph.size).astype(np.float64)
