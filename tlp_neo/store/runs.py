"""Stored forecasts. A `Run` node exists only while all its links do."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from tlp_neo import cypher
from tlp_neo.progress import working
from tlp_neo.schema import NETWORKS, Properties
from tlp_neo.store.columns import delete_all, side_by_side, writes
from tlp_neo.store.database import Database
from tlp_neo.store.handles import Handles
from tlp_neo.store.pages import pages

Run = dict[str, Any]

_PREDICTED: Properties = {"run": str, "rank": int, "score": float, "probability": float, "reason": str, "baseline": str}


def _clear_unfinished(database: Database) -> None:
    if unfinished := database.marker().get("unfinishedRun"):
        with working("Deleting a forecast"):
            for label in {network.label for network in NETWORKS.values()}:
                for page in pages(database, label):
                    delete_all(database, cypher.query("internal/delete_forecasts", label=label), run=unfinished, **page)
        database.mark(unfinishedRun=None)


def write_run(database: Database, run: Run, parts: Iterable[pd.DataFrame]) -> None:
    """Hold the writers' lock."""
    _clear_unfinished(database)
    database.mark(unfinishedRun=run["id"])
    handles = Handles(database, NETWORKS[run["network"]].label)
    with working("Storing the forecast", run["suggestions"]) as advance:
        for links in parts:
            ends = {end: handles.of(links[end]) for end in ("source", "target")}
            rows = links.assign(run=run["id"], **ends)[[*ends, *_PREDICTED]]
            side_by_side(writes(database, "create_relationships", rows, _PREDICTED, advance, type="PREDICTED"))
    database.write(cypher.query("internal/create_run"), run=run)


def delete_run(database: Database, run: str) -> None:
    """Hold the writers' lock."""
    _clear_unfinished(database)
    database.write(cypher.query("internal/withdraw_run"), run=run)
    _clear_unfinished(database)


def list_runs(database: Database) -> list[Run]:
    return [row["run"] for row in database.read(cypher.query("internal/list_runs"))]


def _about(run: Run, query: str) -> str:
    network = NETWORKS[run["network"]]
    return cypher.query(f"internal/{query}", label=network.label, type=network.link)


def last_year(database: Database, run: Run) -> int:
    year: int | None = database.read(_about(run, "last_link_year"))[0]["year"]
    return year or 0


def came_true(database: Database, run: Run) -> pd.DataFrame:
    """The pairs that linked after the run and that it suggested (`ours`), or that its `baseline` did."""
    query, asked = _about(run, "came_true"), {"run": run["id"], "since": run["forYear"]}
    label = NETWORKS[run["network"]].label
    rows = [row for page in pages(database, label) for row in database.read(query, **asked, **page)]
    columns = ["source", "source_name", "target", "target_name", "rank", "year", "reason", "ours", "baseline"]
    return pd.DataFrame(rows, columns=columns).astype({"ours": bool, "baseline": bool})
