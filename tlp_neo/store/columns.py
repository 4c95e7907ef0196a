"""Frames to Neo4j and back as one list a column, in transactions of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from tlp_neo import cypher
from tlp_neo.overlapping import overlapping
from tlp_neo.schema import SEPARATOR, Properties
from tlp_neo.store.database import Database, Rows

_BATCH = 5_000  # rows a transaction; in larger ones Neo4j takes longer for each
OWNERS = 5_000  # nodes whose relationships a transaction goes through
_DELETED = 50_000  # relationships a transaction
STREAMS = 2  # transactions at once
_WAITING = 40  # transactions, which the other stream takes while one waits for its retry

# `collect` drops nulls, which would put the lists out of step, so each kind has a stand-in.
_COLLECTED = {
    str: "collect(coalesce(toStringOrNull(n.{0}), '')) AS {0}",
    int: "collect(coalesce(toIntegerOrNull(n.{0}), -1)) AS {0}",
    bool: "collect(coalesce(toBooleanOrNull(n.{0}), false)) AS {0}",
    list: "collect(reduce(text = '', item IN coalesce(n.{0}, []) | text + item + $separator)) AS {0}",
}

Write = Callable[[], Rows]


def _expression(name: str, kind: type) -> str:
    value = f"${name}[i]"
    if kind is str:
        return f"nullif({value}, '')"
    if kind is list:
        return f"split(nullif({value}, ''), $separator)"
    return f"nullif({value}, false)" if kind is bool else value


def _free(lists: dict[str, Any]) -> None:
    """The driver's objects refer to each other, so they would hold these until the next garbage collection."""
    for values in lists.values():
        values.clear()


def writes(
    database: Database,
    query: str,
    rows: pd.DataFrame,
    properties: Properties | None = None,
    advance: Callable[[int], None] | None = None,
    **slots: str,
) -> Iterator[Write]:
    """The transactions of an internal query over `rows`. An empty text or list, and false, become no property."""
    listed = ", ".join(f"{name}: {_expression(name, kind)}" for name, kind in (properties or {}).items())
    text = cypher.query(f"internal/{query}", properties=listed, **slots)

    def write(start: int) -> Rows:
        batch = rows.iloc[start : start + _BATCH]
        columns: dict[str, Any] = {str(name): pa.array(batch[name]).to_pylist() for name in batch}
        results = database.write(text, size=len(batch), separator=SEPARATOR, **columns)
        _free(columns)
        if advance:
            advance(len(batch))
        return results

    return (partial(write, start) for start in range(0, len(rows), _BATCH))


def side_by_side(transactions: Iterable[Write]) -> Rows:
    """For those that create or set, which seldom deadlock, and are then retried. Their rows come in order."""
    return [row for rows in overlapping(transactions, STREAMS, _WAITING) for row in rows]


def send(database: Database, query: str, rows: pd.DataFrame, **slots: str) -> Rows:
    """One transaction after another."""
    return [row for write in writes(database, query, rows, None, None, **slots) for row in write()]


def delete_all(database: Database, query: str, /, **parameters: Any) -> None:
    """Repeat a query that deletes up to $limit things, until it finds no more."""
    while database.write(query, limit=_DELETED, **parameters)[0]["deleted"] == _DELETED:
        pass


def delete_in_steps(database: Database, query: str, ids: "pd.Series[str]", **slots: str) -> None:
    for start in range(0, len(ids), OWNERS):
        delete_all(database, cypher.query(f"internal/{query}", **slots), id=ids.iloc[start : start + OWNERS].tolist())


def pull(database: Database, query: str, /, **parameters: Any) -> pd.DataFrame:
    """Run a query that returns one row of lists, as a frame."""
    row = dict(database.read(query, **parameters)[0])
    frame = pd.DataFrame({name: pd.Series(values, dtype=None if values else "str") for name, values in row.items()})
    _free(row)
    return frame


def collected(properties: Properties) -> str:
    """The lists that a query returns for these properties of `n`, each after a comma."""
    return "".join(f", {_COLLECTED[kind].format(name)}" for name, kind in properties.items())


def typed(frame: pd.DataFrame, properties: Properties) -> pd.DataFrame:
    """Those lists in the form that the schema describes."""
    for name, kind in properties.items():
        if kind is int:
            frame[name] = frame[name].astype("Int64").mask(frame[name] == -1)
        elif kind is list:
            frame[name] = frame[name].str.removesuffix(SEPARATOR)
        elif kind is bool:
            frame[name] = frame[name].astype(bool)
    return frame
