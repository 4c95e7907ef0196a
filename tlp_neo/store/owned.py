"""Compare the relationships that some nodes own with those that they should, so that equal ones stay in place."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tlp_neo import cypher
from tlp_neo.arrays import Bools, Ints
from tlp_neo.overlapping import overlapping
from tlp_neo.schema import RELATIONSHIPS, SEPARATOR, ends_of
from tlp_neo.store.columns import OWNERS, STREAMS, collected, pull, typed
from tlp_neo.store.database import Database


def _hashes(rows: pd.DataFrame) -> Ints:
    return pd.util.hash_pandas_object(rows, index=False).to_numpy().view(np.int64)


class Owned(NamedTuple):
    """Stored relationships of one type, in the order of their hashes. Rows to compare have handles for their ends."""

    hashes: Ints
    handles: Ints

    @classmethod
    def read(cls, database: Database, name: str, owners: Ints) -> "Owned":
        kind = RELATIONSHIPS[name]
        other = "target" if kind.owner == "source" else "source"
        slots = {"type": name, "owner": kind.owner, "other": other, "label": ends_of(name)[other]}
        query = cypher.query("internal/read_owned", columns=collected(kind.properties), **slots)

        def part(handles: Ints) -> Ints:
            rows = typed(pull(database, query, handle=handles.tolist(), separator=SEPARATOR), kind.properties)
            return np.stack([_hashes(rows.drop(columns="handle")), rows["handle"].to_numpy(np.int64)])

        owners = np.sort(owners)  # as they lie on the disk
        calls = (partial(part, owners[start : start + OWNERS]) for start in range(0, len(owners), OWNERS))
        found = np.hstack([np.zeros((2, 0), np.int64), *overlapping(calls, STREAMS, STREAMS)])
        return cls(*found[:, found[0].argsort()])

    def _places(self, rows: pd.DataFrame) -> tuple[Ints, Bools]:
        hashes = _hashes(rows)
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return places, self.hashes[places] == hashes

    def surplus(self, wanted: Iterable[pd.DataFrame]) -> Ints:
        """The handles of those that are not wanted, or that repeat another."""
        kept = np.zeros(len(self.hashes), bool)
        for rows in wanted if len(kept) else ():
            places, found = self._places(rows)
            kept[places[found]] = True
        return np.sort(self.handles[~kept])

    def missing(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~self._places(rows)[1]] if len(self.hashes) else rows
