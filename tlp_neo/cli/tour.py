"""`tlp demo`: the whole job on synthetic data."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd
from filelock import FileLock

from tlp_neo import connect
from tlp_neo.api import Graph
from tlp_neo.cli.output import say, show
from tlp_neo.demo.generator import generate
from tlp_neo.network.warm_up import compiling_kernels
from tlp_neo.schema import NETWORKS
from tlp_neo.store.local_server import LocalServer
from tlp_neo.store.settings import demo_home


def _section(title: str, rows: pd.DataFrame) -> None:
    say(f"\n{title}")
    show(rows)


def _run(graph: Graph, folder: Path, size: int, seed: int) -> None:
    tables = generate(size, seed)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    with compiling_kernels():
        loaded = graph.load(folder)
    _section("Loaded", loaded.assign(file=[Path(file).name for file in loaded["file"]]))

    until = int(tables["papers"]["year"].max()) - 1
    stats = pd.concat({name: graph.stats(name, until) for name in NETWORKS}, names=["network"]).reset_index(0)
    _section(f"The networks at the cutoff {until}", stats.drop(columns=["until", "distance_error", "partial"]))
    _section("What the grants are about", graph.topics("funds").drop(columns="until").head(5))

    tests = pd.concat(
        {name: graph.backtest(name, until) for name in ("scholars", "funds")}, names=["network"]
    ).reset_index(0)
    tests = tests[(tests["group"] == "all") & (tests["metric"] == "auc")]
    table = tests.pivot_table(index="predictor", columns="network", values="value", sort=False).reset_index()
    forecast = graph.predict("scholars", top=5)
    _section(f"AUC of the forecast for {until + 1}, made from the data up to {until} (0.5 is chance)", table)
    best = forecast[forecast["rank"] == 1].sample(5, random_state=seed % 2**32)
    names = {"source_name": "scholar", "target_name": "partner", "reason": "reason"}
    _section(f"Some likely first-time partners in {until + 2}", best[list(names)].rename(columns=names))


def tour(size: int, seed: int) -> None:
    say("The data in this demo are synthetic: every person, grant and paper is invented.")
    home = demo_home()
    home.parent.mkdir(parents=True, exist_ok=True)
    server = LocalServer(home)
    with FileLock(home.with_suffix(".lock")), tempfile.TemporaryDirectory() as folder:
        server.stop()
        shutil.rmtree(home, ignore_errors=True)
        try:
            with connect(home=home) as graph:
                _run(graph, Path(folder), size, seed)
        finally:
            server.stop()
    say("\nTo explore this graph in Neo4j Browser: tlp db browser --demo")
    say("To start on your own data:              tlp load FOLDER, then tlp backtest and tlp predict")
