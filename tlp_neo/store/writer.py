"""Bring the stored graph to a wanted state, writing only what differs.

Each node stores a digest: the sum of a hash of its properties, and one of each relationship that it owns. A node whose
digest differs is compared relationship by relationship, unless all that it lacks is those of the years being added.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from tlp_neo.arrays import Ints
from tlp_neo.identity.spelling import rows_in
from tlp_neo.identity.tables import Tables
from tlp_neo.progress import track, working
from tlp_neo.schema import NODES, RELATIONSHIPS, Properties, ends_of, owner_of
from tlp_neo.store.columns import Write, delete_in_steps, send, side_by_side, writes
from tlp_neo.store.database import Database
from tlp_neo.store.former_ids import find_heirs, record_heirs
from tlp_neo.store.locality import neighbours_together
from tlp_neo.store.owned import Owned
from tlp_neo.store.pages import pages, pull_pages

Stored = Mapping[str, pd.DataFrame]
Advance = Callable[[int], None]

_HANDED_OVER = 200  # nodes whose forecasts move in one transaction


def _digests(tables: Tables, label: str, last_year: int) -> tuple[Ints, Ints]:
    """Each node's digest, and what it would be without the relationships after `last_year`."""
    whole, later = np.zeros((2, len(tables.ids[label])), np.uint64)
    salts: dict[str, dict[str, int]] = {label: {}} | {
        name: {"salt": salt} for salt, (name, kind) in enumerate(RELATIONSHIPS.items()) if kind.owner_label == label
    }
    for name, salt in salts.items():
        for rows in tables.parts(name):
            hashes = pd.util.hash_pandas_object(tables.named(name, rows).assign(**salt), index=False).to_numpy()
            owners = rows[owner_of(name)].to_numpy()
            np.add.at(whole, owners, hashes)
            if name != label and "year" in rows:
                np.add.at(later, owners, hashes * (rows["year"].to_numpy(int, na_value=0) > last_year))
    return whole.view(np.int64), (whole - later).view(np.int64)


def _filled(rows: pd.DataFrame, properties: Properties) -> Properties:
    """The properties that some row has. The others need not be sent for a new node or relationship."""
    empty = {str: "", list: "", bool: False}
    return {name: kind for name, kind in properties.items() if kind is int or (rows[name] != empty[kind]).any()}


def read_digests(database: Database) -> Stored:
    return {label: pull_pages(database, pages(database, label), "read_digests", label=label) for label in NODES}


class Changes:
    """The difference between the wanted `tables` and the stored graph. Use it while holding the writers' lock.

    `new` and `changed` hold the numbers of nodes, and `gone` their ids. After an interrupted write no digest can be
    `trusted`, and everything is compared.
    """

    def __init__(self, database: Database, tables: Tables, stored: Stored, trusted: bool = True) -> None:
        self._database, self._tables = database, tables
        rows = {label: rows_in(tables.ids[label], nodes["id"]) for label, nodes in stored.items()}  # in those
        self._last_year = tables.year_of(int(np.flatnonzero(rows["Paper"] >= 0).max(initial=-1)))
        self._handles: dict[str, Ints] = {}
        self._handles_gone: dict[str, Ints] = {}
        self._digests: dict[str, Ints] = {}
        self._extended: dict[str, Ints] = {}
        self._rewritten: dict[str, Ints] = {}
        self.new: dict[str, Ints] = {}
        self.changed: dict[str, Ints] = {}
        self.gone: dict[str, pd.Series[str]] = {}
        for label in track(list(NODES), "Comparing with the stored graph"):
            self._compare(label, stored[label], rows[label], trusted)
        self._types = database.relationship_types()
        self.heirs = find_heirs(database, tables, self.new, self.gone)

    def _compare(self, label: str, stored: pd.DataFrame, rows: Ints, trusted: bool) -> None:
        self._digests[label], without_later = _digests(self._tables, label, self._last_year)
        kept = np.flatnonzero(rows >= 0)
        digests = stored["digest"].to_numpy()[rows[kept]]
        same, extended = ((digests == wanted[kept]) & trusted for wanted in (self._digests[label], without_later))
        self.new[label], self.changed[label] = np.flatnonzero(rows < 0), kept[~same]
        self._extended[label], self._rewritten[label] = kept[extended & ~same], kept[~extended & ~same]
        self.gone[label] = stored["id"].drop(rows[kept])
        handles = stored["handle"].to_numpy(np.int64)
        self._handles[label], self._handles_gone[label] = np.append(handles, -1)[rows], np.delete(handles, rows[kept])

    def __bool__(self) -> bool:
        return any(len(rows) for part in (self.new, self.changed, self.gone) for rows in part.values())

    def _wanted(self, name: str) -> list[tuple[Ints, int | None]]:
        """Whose relationships of a type to write, and after which year."""
        label = RELATIONSHIPS[name].owner_label
        wanted: list[tuple[Ints, int | None]] = [(np.concatenate([self.new[label], self._rewritten[label]]), None)]
        if "year" in RELATIONSHIPS[name].properties:
            wanted.append((self._extended[label], self._last_year))
        return [(owners, after) for owners, after in wanted if len(owners)]

    def apply(self) -> None:
        database, tables = self._database, self._tables
        total = sum(len(nodes) for part in (self.new, self.changed) for nodes in part.values())
        total += sum(tables.count(name, *wanted) for name in RELATIONSHIPS for wanted in self._wanted(name))
        # Noted first, as they cannot be found again once papers have been rewritten.
        heirs = {label: record_heirs(database, label, self.heirs[label], tables.ids[label]) for label in NODES}
        database.mark(heirsRecorded=True)
        with working("Writing the graph", total) as advance:
            self._write_nodes(advance)
            side_by_side(write for name in RELATIONSHIPS for write in self._relationship_writes(name, advance))
            for label in NODES:
                self._remove_nodes(label, heirs[label])

    def _remove_nodes(self, label: str, heirs: "pd.Series[str]") -> None:
        """Last, when no fact leads to them any more."""
        gone = self.gone[label].to_frame()
        if "PREDICTED" in self._types:
            succeeded = gone.join(heirs.rename("heir"), on="id").dropna()
            for start in range(0, len(succeeded), _HANDED_OVER):
                send(self._database, "hand_over_forecasts", succeeded.iloc[start : start + _HANDED_OVER], label=label)
            delete_in_steps(self._database, "delete_forecasts_of", gone["id"], label=label)
        send(self._database, "delete_nodes", gone, label=label)

    def _write_nodes(self, advance: Advance) -> None:
        made = side_by_side(write for label in NODES for write in self._node_writes(label, advance))
        handles = np.array([handle for row in made for handle in row["handles"]], np.int64)
        for label, new in self.new.items():
            self._handles[label][new], handles = np.split(handles, [len(new)])

    def _node_writes(self, label: str, advance: Advance) -> Iterator[Write]:
        properties: Properties = {"id": str, "digest": int, **NODES[label]}
        database, digests, handles, new = self._database, self._digests[label], self._handles[label], self.new[label]
        for nodes in (new, self._rewritten[label]):
            for rows in self._tables.parts(label, owners=nodes) if len(nodes) else ():
                rows = self._tables.named(label, rows.assign(digest=digests[rows["id"]], handle=handles[rows["id"]]))
                if nodes is new:
                    filled = _filled(rows, properties)
                    yield from writes(database, "create_nodes", rows[list(filled)], filled, advance, label=label)
                else:
                    yield from writes(database, "update_nodes", rows, properties, advance)
        extended = pd.DataFrame({"handle": handles, "digest": digests}).take(self._extended[label])
        yield from writes(database, "update_nodes", extended, {"digest": int}, advance)

    def _with_handles(self, name: str, owners: Ints, after: int | None = None) -> Iterator[pd.DataFrame]:
        for rows in self._tables.parts(name, None, owners, after):
            yield rows.assign(**{end: self._handles[label][rows[end]] for end, label in ends_of(name).items()})

    def _relationship_writes(self, name: str, advance: Advance) -> Iterator[Write]:
        database, kind, label = self._database, RELATIONSHIPS[name], RELATIONSHIPS[name].owner_label
        rewritten = self._rewritten[label]
        holders = np.concatenate([self._handles[label][rewritten], self._handles_gone[label]])
        owned = Owned.read(database, name, holders if name in self._types else holders[:0])
        surplus = pd.DataFrame({"handle": owned.surplus(self._with_handles(name, rewritten))})
        send(database, "delete_relationships", surplus)
        for owners, after in self._wanted(name):
            for wanted in self._with_handles(name, owners, after):
                rows = neighbours_together(owned.missing(wanted))
                advance(len(wanted) - len(rows))
                filled = _filled(rows, kind.properties)
                yield from writes(
                    database, "create_relationships", rows[[*ends_of(name), *filled]], filled, advance, type=name
                )
