"""The loaded records, kept beside the graph so that it can be decided again."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from tlp_neo import cypher
from tlp_neo.identity.batches import Batch
from tlp_neo.store.columns import Write, side_by_side
from tlp_neo.store.database import Database, Rows

_PART = 4 << 20  # bytes a node, so that no transaction grows with the file


def read_batches(database: Database) -> list[Batch]:
    """Oldest load first."""
    rows = database.read(cypher.query("internal/list_sources"))
    batches = (list(parts) for _, parts in groupby(rows, key=lambda row: row["batch"]))
    return [
        Batch(parts[0]["file"], parts[0]["vendor"], parts[0]["kind"], b"".join(p["records"] for p in parts))
        for parts in batches
    ]


def _writes(database: Database, batch: Batch) -> Iterator[Write]:
    about = {"batch": batch.id, "file": batch.file, "vendor": batch.vendor, "kind": batch.kind}

    def write(part: int) -> Rows:
        own = {"id": f"{batch.id}/{part}", "part": part, "records": batch.parquet[part * _PART : (part + 1) * _PART]}
        return database.write(cypher.query("internal/create_source"), source=about | own)

    return (partial(write, part) for part in range(math.ceil(len(batch.parquet) / _PART)))


def replace_batches(database: Database, stored: Sequence[Batch], wanted: Sequence[Batch], command: str | None) -> None:
    """Make `wanted` the stored batches. They change all at once, in the last step, which also notes the command."""
    present = {batch.id for batch in stored}
    side_by_side(write for batch in wanted if batch.id not in present for write in _writes(database, batch))
    positions = {batch.id: position for position, batch in enumerate(wanted)}
    database.write(cypher.query("internal/order_sources"), positions=positions, command=command)
