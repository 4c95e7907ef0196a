"""Pull the graph's tables as frames."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

import pandas as pd

from tlp_neo import cypher
from tlp_neo.errors import TlpError
from tlp_neo.progress import working
from tlp_neo.schema import NODES, SEPARATOR, ends_of, owner_of, properties_of
from tlp_neo.store.columns import collected, typed
from tlp_neo.store.database import Database
from tlp_neo.store.former_ids import with_former_ids
from tlp_neo.store.handles import Handles
from tlp_neo.store.pages import pull_pages


def current_revision(database: Database) -> str:
    """A name for the present state of the facts, which changes with them."""
    marker = database.marker()
    if marker.get("loading"):
        raise TlpError(
            "A load is in progress, or was interrupted, so the graph is not whole. Wait for it to end, or run it again."
        )
    return str(marker.get("revision", ""))


@contextmanager
def unchanged(database: Database, revision: str | None = None) -> Iterator[None]:
    """What the block reads is of one whole state of the facts: this `revision`, or the present one."""
    revision = current_revision(database) if revision is None else revision
    yield
    if current_revision(database) != revision:
        raise TlpError("A load changed the graph while this command was reading it. Run the command again.")


class Reader:
    """Reads the facts of one `revision`, by default the present one."""

    def __init__(self, database: Database, revision: str | None = None) -> None:
        self._database, self._revision = database, current_revision(database) if revision is None else revision
        self._handles, self._seen = cache(partial(Handles, database)), ""

    def table(self, name: str, columns: Sequence[str]) -> pd.DataFrame:
        """Some properties of a label or relationship, in the form that the schema describes."""
        kinds = {column: properties_of(name)[column] for column in columns}
        with working(f"Reading {name}"), unchanged(self._database, self._revision):
            frame = typed(self._pull(name, collected(kinds)), kinds)
        return with_former_ids(self._database, name, frame) if "aliases" in kinds else frame

    def _pull(self, name: str, columns: str) -> pd.DataFrame:
        if (now := self._database.last_write()) != self._seen:  # a restore keeps the revision, but not the handles
            self._handles.cache_clear()
            self._seen = now
        ends, owner = ends_of(name), owner_of(name)
        owners = self._handles(ends[owner])
        if name in NODES and not columns:
            return owners.ids.to_frame()
        query = "read_nodes" if name in NODES else "read_relationships"
        slots = {"label": ends[owner], "type": name, "owner": owner, "columns": columns}
        frame = pull_pages(self._database, owners.pages, query, {"separator": SEPARATOR}, **slots)
        frame = frame.assign(**{end: self._handles(label).ids_of(frame[end]) for end, label in ends.items()})
        return frame.dropna(subset=list(ends), ignore_index=True)


def count_facts(database: Database) -> list[int]:
    counts: list[int] = database.read(cypher.query("internal/count_facts"))[0]["counts"]
    return counts
