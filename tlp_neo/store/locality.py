"""An order for new relationships in which a transaction touches few nodes. Neo4j locks and rewrites each of those."""

import numpy as np
import pandas as pd


def neighbours_together(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row goes with its less busy end, and those ends with their busiest neighbour, who is often a team's head."""
    ends, nodes = pd.factorize(np.concatenate([rows["source"], rows["target"]]))
    a, b = ends.reshape(2, -1)
    busy = np.bincount(ends) * len(nodes) + np.arange(len(nodes))  # no two are equal
    heads = np.zeros_like(busy)
    np.maximum.at(heads, ends, busy[np.concatenate([b, a])])
    quiet = np.where(busy[a] < busy[b], a, b)
    return rows.take(np.lexsort((quiet, heads[quiet])))
