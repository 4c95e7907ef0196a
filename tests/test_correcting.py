"""Users' corrections, on a real server."""

import os
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.records import papers, tuples
from tests.store.test_loading import facts
from tlp_neo import TlpError
from tlp_neo.cli import app
from tlp_neo.store.sources import read_batches
from tlp_neo.store.writer import Changes


def people(graph):
    """The papers of each person, in one text."""
    rows = graph.cypher("MATCH (s:Scholar)-[:WROTE]->(p) WITH s, p ORDER BY p.id RETURN s.id, collect(p.id) AS papers")
    return sorted(map(" ".join, rows["papers"]))


def forecasts(graph):
    return graph.cypher("MATCH (a)-[r:PREDICTED]->(b) RETURN a.id AS a, b.id AS b, r.reason AS reason")


def interrupted(monkeypatch, call):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Changes, "_relationship_writes", stop)
        call()


def test_a_merge_holds_and_the_replaced_id_keeps_working(graph):
    table = papers((2020, "Okafor, Tess"), (2021, "Berg, Tess; Roy, Bo"), (2021, "Roy, Bo; Lind, Maja"))
    graph.load(table)
    graph.predict(predictor="cn")
    changes = graph.merge("Tess Okafor", "scholar:tess-berg")
    assert ("removed", "scholar:tess-berg", "scholar:tess-okafor") in tuples(changes, "change", "id", "heir")
    # An earlier paper renames the person once more.
    graph.load(table, papers((2019, "Berg, Tess A."), id=["q"]))
    assert people(graph) == ["p0 p1 q", "p1 p2", "p2"]
    assert ("scholar:maja-lind", "scholar:tess-a-berg") in tuples(forecasts(graph), "a", "b")
    pairs = [(old, "Maja Lind") for old in ("scholar:tess-berg", "scholar:tess-okafor")]
    assert list(graph.score(pairs, predictors="cn")["cn"]) == [1, 1]
    graph.load(papers((2022, "Berg, Tess A.; Lind, Maja"), id=["r"]))
    assert tuples(graph.runs(), "came_true", "baseline_came_true") == {(2, 2)}


def test_an_id_with_a_suffix_finds_its_person_among_namesakes(graph):
    def wang(year, id, place, partner):
        return papers((year, f"Wang, Wei; {partner}"), id=[id], affiliations=[place])

    graph.load(wang(2020, "a", "Lakeside Univ", "Roy, Bo"), wang(2020, "b", "Hilltop Univ", "Lind, Maja"))
    old = graph.cypher("MATCH (s {name: 'Wang, Wei'})-[:WROTE]->({id: 'a'}) RETURN s.id AS id")["id"][0]
    graph.load(wang(2019, "c", "Lakeside Univ", "Roy, Bo; Okafor, Tess"))
    assert graph.cypher("MATCH (s:Scholar {id: $id}) RETURN s", id=old).empty
    assert graph.score([(old, "Tess Okafor")], predictors="cn")["cn"][0] == 1


def test_a_split_holds_against_an_id_and_a_later_merge_undoes_it(graph):
    table = papers(*[(2020, "Okafor, Tess")] * 3, author_ids=["7"] * 3)
    graph.load(table)
    graph.split("7", papers="p0")
    graph.load(table, papers((2021, "Okafor, Tess"), id=["q"], author_ids=["7"]))
    assert people(graph) == ["p0", "p1 p2 q"]
    graph.merge("7", "scholar:tess-okafor")
    assert people(graph) == ["p0 p1 p2 q"]


def test_a_second_split_keeps_the_first(graph):
    graph.load(papers(*[(2020, "Okafor, Tess")] * 3, author_ids=["7"] * 3))
    graph.split("7", papers="p0")
    graph.split("7", papers="p1")
    assert people(graph) == ["p0", "p1", "p2"]


def test_a_split_follows_its_paper_to_another_id_and_spelling(graph):
    graph.load(papers((2020, "Okafor, T."), (2020, "Okafor, Tess"), doi=["10.1/a", "10.1/b"]).drop(columns="id"))
    graph.split("Tess Okafor", names="Okafor, T.")
    graph.load(papers((2020, "Okafor, Tess"), doi=["10.1/a"]))
    assert people(graph) == ["doi:10.1/b", "p0"]


def test_what_cannot_be_done_changes_nothing(graph):
    graph.load(papers((2020, "Okafor, Tess; Roy, Bo")))
    before = facts(graph)
    for call, message in [
        (lambda: graph.merge("Tess Okafor", "Bo Roy"), "authors of one paper, p0"),
        (lambda: graph.merge("Tess Okafor", "Nobody"), "No scholar has the id or name 'Nobody'"),
        (lambda: graph.merge("a", "b", kind="paper"), "The kind is"),
        (lambda: graph.split("Bo Roy"), "the part to take out"),
        (lambda: graph.split("Bo Roy", papers="p9"), "has no paper 'p9'"),
        (lambda: graph.split("Bo Roy", papers="p0"), "nothing to split it from"),
        (lambda: graph.unload("other.csv"), "does not name one loaded file"),
        (
            lambda: graph.review(apply=pd.DataFrame({"decision": ["maybe"], "a": "Bo Roy", "b": "", "papers": ""})),
            "Row 2",
        ),
    ]:
        with pytest.raises(TlpError, match=message):
            call()
    assert facts(graph) == before


def test_grants_funders_and_institutions_are_merged_and_split(graph):
    table = papers(
        (2020, ""),
        (2021, ""),
        funds=["Alder Trust [A-1]", "Birch Fund [B-2]"],
        affiliations=["Old College", "New Univ"],
    )
    graph.load(table)
    graph.merge("A-1", "B-2", kind="fund")
    graph.merge("funder:alder-trust", "Birch Fund")
    graph.merge("Old College", "New University", kind="institution")
    graph.load(table)
    ids = "MATCH (n:Fund|Funder|Institution) RETURN n.id AS id ORDER BY id"
    assert list(graph.cypher(ids)["id"]) == ["fund:a-1", "funder:alder-trust", "institution:old-college"]
    graph.split("fund:b-2", names="B-2")
    graph.split("institution:old-college", names="New Univ")
    assert len(graph.cypher(ids)) == 5


def test_a_review_is_edited_and_applied_on_the_command_line(graph, address, tmp_path):
    rows = [(2020, "Wang, Yifan"), (2020, "Wang, Yutong"), (2021, "Wang, Y."), *[(2020, "Okafor, Tess")] * 2]
    graph.load(papers(*rows, affiliations=["A Univ", "B Univ", "", "A Univ", "B Univ"]))
    names = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD")
    tlp = CliRunner(env=dict(zip(names, (address.uri, address.username, address.password), strict=True)))
    path = tmp_path / "review.csv"
    assert tlp.invoke(app, ["review", "--output", str(path)]).exit_code == 0
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert table["impact"].astype(float).is_monotonic_decreasing
    yifan = table["evidence"].str.contains("Wang, Yifan: 1 mention 2020 at A Univ")
    assert sorted(table["case"]) == ["joined", "kept apart", "kept apart"]
    table.assign(decision=["same" if same else "Different" for same in yifan]).to_csv(path, index=False)
    assert tlp.invoke(app, ["review", "--apply", str(path)]).exit_code == 0
    assert people(graph) == ["p0 p2", "p1", "p3", "p4"]
    assert graph.review().empty


def test_a_forgotten_person_leaves_no_trace_and_does_not_return(graph):
    tables = [
        papers((2020, "Okafor, Tess; Roy, Bo"), (2021, "Okafor, T.; Lind, Maja"), (2021, "Lind, Maja; Berg, Jon")),
        pd.DataFrame({"id": ["S-77"], "name": ["Tess Okafor"], "interests": ["beekeeping"]}),
        pd.DataFrame({"number": ["A-1"], "leader": ["Tess Okafor; Bo Roy"]}),
        pd.DataFrame({"source": ["S-77", "Bo Roy"], "target": ["Bo Roy", "Jon Berg"], "year": 2020}),
        pd.DataFrame({"paper": ["p2"], "author": ["S-77"]}),
    ]
    graph.load(tables[0])
    graph.load(tables)
    graph.predict("scholars", predictor="cn")
    assert forecasts(graph)["reason"].str.contains("Tess Okafor").any()
    models = Path(os.environ["TLP_HOME"]) / "models"
    models.mkdir(exist_ok=True)
    graph.forget("Tess Okafor")
    assert not models.exists()
    graph.load(tables, papers((2022, "Tess B. Okafor; Berg, Jon"), (2022, "Okafor, Tom"), id=["q", "r"]))
    nodes = graph.cypher("MATCH (n) WHERE NOT n:TlpSource RETURN properties(n)").to_numpy().tolist()
    records = [batch.table.to_pylist() for batch in read_batches(graph._workspace.database)]
    everything = str([facts(graph), nodes, records]).lower()
    assert [word for word in ("tess", "okafor, t.", "s-77", "beekeeping") if word in everything] == []
    assert people(graph) == ["p0", "p1 p2", "p2 q", "r"]
    assert "Both have written with someone." in set(forecasts(graph)["reason"])
    assert len(graph.cypher("MATCH ()-[r:LEADS|KNOWS]->() RETURN r")) == 2


def test_forgetting_spares_a_namesake(graph, caplog):
    table = papers((2020, "Wang, Wei"), (2020, "Wang, Wei"), affiliations=["Lakeside Univ", "Hilltop Univ"])
    graph.load(table)
    graph.forget(graph.cypher("MATCH (s)-[:WROTE]->({id: 'p0'}) RETURN s.id AS id")["id"][0])
    graph.load(table, table.assign(id=["q0", "q1"], year=2021))
    assert people(graph) == ["p1 q1"]
    assert "may be the same person: scholar:wei-wang~" in caplog.text


def test_unloading_brings_back_the_graph_before_the_load(graph, tmp_path, monkeypatch):
    path = tmp_path / "nightly.csv"
    papers((2020, "A a; B b")).to_csv(path, index=False)
    graph.load(path)
    before = facts(graph)
    papers((2020, "A a; Wrong w"), (2021, "C c")).to_csv(path, index=False)
    graph.load(path)
    assert list(graph.unload()["records"]) == [1, 2]
    interrupted(monkeypatch, lambda: graph.unload("nightly.csv"))
    with pytest.raises(TlpError, match="was interrupted"):
        graph.review()
    graph.unload("nightly.csv")
    assert facts(graph) == before
    assert list(graph.unload(tmp_path)["file"]) == [str(path)]
    assert facts(graph) == []


def test_an_interrupted_forget_is_finished_by_running_it_again(graph, monkeypatch):
    graph.load(papers((2020, "Okafor, Tess; Roy, Bo")))
    interrupted(monkeypatch, lambda: graph.forget("Tess Okafor"))
    graph.forget("Tess Okafor")
    assert people(graph) == ["p0"]


def test_a_load_says_what_it_did(graph, caplog):
    graph.load(papers((2020, "Okafor, Tess; Wang, Yifan; Wang, Yutong")))
    caplog.set_level("INFO")
    caplog.clear()
    rows = (2020, "Okafor, Tess; Wang, Yifan; Wang, Yutong"), (2021, "Okafor, T."), (2021, "Wang, Y."), (None, "")
    graph.load(papers(*rows, abstract=["Ants", "", "", ""], funds=["", "Alder Trust", "Alder Trust", ""]))
    assert caplog.messages[-3:] == [
        "Added 2 papers, 1 scholar, 1 funder. Updated 1 paper, 1 scholar.",
        "Merged: 1 repeated paper record, 1 further name spelling. Doubtful: 3 cases, which `tlp review` lists. "
        "Skipped: 1 record.",
        "Of 3 papers, 67% have funding, 33% abstracts and 0% affiliations.",
    ]


def test_merging_again_stores_nothing_more(graph):
    graph.load(papers((2020, "Tess Okafor; Ann Lee"), (2021, "Tess Berg; Bo Roy")))
    stored = []
    for _ in range(2):
        graph.merge("scholar:tess-okafor", "scholar:tess-berg")
        stored.append(graph.cypher("MATCH (n:TlpSource) RETURN n.id AS id ORDER BY id")["id"].tolist())
    assert stored[0] == stored[1]
