"""Keywords and topic vectors on the nodes."""

from typing import Any

import pandas as pd
import pyarrow as pa

from tlp_neo.arrays import Floats
from tlp_neo.progress import working
from tlp_neo.schema import NETWORKS, Properties
from tlp_neo.store.columns import side_by_side, writes
from tlp_neo.store.database import Database
from tlp_neo.store.handles import Handles
from tlp_neo.store.pages import pages, pull_pages, write_pages


def expire_topics(database: Database) -> None:
    for label in {network.label for network in NETWORKS.values()}:
        write_pages(database, label, "expire_topics")


def write_topics(
    database: Database, label: str, until: int, ids: "pd.Series[str]", keywords: "pd.Series[Any]", vectors: Floats
) -> None:
    """Store each node's list of keywords, and its vector unless that is zeros. Hold the writers' lock."""
    lists = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1], mask=pa.array(~vectors.any(axis=1)))
    rows = {
        "handle": Handles(database, label).of(ids),
        "keywords": keywords.mask(keywords.list.len() == 0).array,
        "topics": pd.arrays.ArrowExtensionArray(lists),
        "topicsUntil": until,
    }
    properties: Properties = {"keywords": object, "topics": object, "topicsUntil": int}
    database.mark(**{f"writing{label}Topics": True})
    with working("Storing topics", len(ids)) as advance:
        side_by_side(writes(database, "update_nodes", pd.DataFrame(rows).sort_values("handle"), properties, advance))
    database.mark(**{f"writing{label}Topics": None})


def read_topics(database: Database, label: str, until: int) -> pd.DataFrame:
    """The `id` and `topics` of the nodes whose vectors are for this cutoff; none if writing them was cut short."""
    rows = pull_pages(database, pages(database, label), "read_topics", {"until": until}, label=label)
    return rows.iloc[:0] if database.marker().get(f"writing{label}Topics") else rows
