"""Compile the indices' kernels ahead of their first use, on a core that would be idle."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tlp_neo.network.adjacency import Adjacency
from tlp_neo.network.indices import STATIC, TEMPORAL, Indices
from tlp_neo.network.pagerank import pagerank_of_pairs, pagerank_top


def _use_kernels() -> None:
    nodes, everyone = np.arange(4), np.ones(4, bool)
    path = Adjacency.from_pairs(4, nodes[:-1], nodes[1:])
    indices = Indices(path, np.ones((4, 2)))
    for name in STATIC + TEMPORAL:
        indices.score(name, nodes[:2], nodes[2:])
        indices.top(name, nodes, 2, path, everyone)
    pagerank_of_pairs(path, nodes[:2], nodes[2:])
    pagerank_top(path, nodes, 2, everyone)


@contextmanager
def compiling_kernels() -> Iterator[None]:
    """Another process fills numba's cache while the block runs. If it fails, they are compiled on first use."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], stdout=quiet, stderr=quiet) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()


if __name__ == "__main__":
    _use_kernels()
