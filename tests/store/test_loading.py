from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tlp_neo
from tests.records import papers, synthetic, tuples
from tlp_neo import TlpError, cypher
from tlp_neo.schema import NODES
from tlp_neo.store.locality import neighbours_together
from tlp_neo.store.writer import Changes


def facts(graph):
    """Every node and relationship of the design, with all properties."""
    nodes = graph.cypher("MATCH (n) WHERE NOT labels(n)[0] STARTS WITH 'Tlp' RETURN labels(n), properties(n)")
    links = graph.cypher("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)")
    rows = [*nodes.itertuples(index=False), *links.itertuples(index=False)]
    return sorted(str((*row[:-1], sorted(row[-1].items()))) for row in rows)


def everything(graph):
    return graph.cypher(
        "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN elementId(n) AS a, n, elementId(r) AS b, r ORDER BY a, b"
    )


def test_a_load_writes_the_whole_graph(graph):
    table = papers(
        (2020, "Lee, Ann; 陶志远"),
        title=["Ants'}) DETACH DELETE n //"],
        keywords=["ants; 蚂蚁"],
        affiliations=["Lakeside University; 西南大学"],
        funds=["Alder Trust [A-1, A-2]"],
        fields=["Ecology"],
    )
    registry = {
        "number": ["A-1"],
        "funder": ["Alder Trust"],
        "leader": ["Ann Lee"],
        "affiliation": ["西南大学"],
    }
    links = {"source": ["Ann Lee"], "target": ["陶志远"], "year": [2019]}
    graph.load(table, *map(type(table), (registry, links)))
    counts = graph.cypher("MATCH ()-[r]->() RETURN type(r) AS type, count(*) AS count")
    assert dict(tuples(counts, "type", "count")) == {
        **dict.fromkeys(["WROTE", "FUNDED", "CONTRIBUTED", "AFFILIATED_WITH", "AWARDED"], 2),
        **dict.fromkeys(["ACKNOWLEDGES", "IN_FIELD", "HOSTED_BY", "LEADS", "KNOWS"], 1),
        **dict.fromkeys(["CO_FUNDED", "CO_AUTHORED", "COLLABORATED"], 1),
    }
    wrote, paper = graph.cypher("MATCH ({name: '陶志远'})-[r:WROTE]->(p) RETURN r, p").iloc[0]
    assert wrote == {"year": 2020, "position": 2, "name": "陶志远", "affiliations": ["西南大学"]}
    assert (paper["title"], paper["keywords"], paper["sources"]) == (
        table["title"][0],
        ["ants", "蚂蚁"],
        ["data frame"],
    )


def test_loading_again_changes_nothing(graph, tmp_path):
    papers((2020, "A a; B b")).to_csv(tmp_path / "first.csv", index=False)
    papers((2020, "A a; B b"), (2021, "A a; C c")).to_csv(tmp_path / "overlapping.csv", index=False)
    graph.load(tmp_path)
    before = everything(graph)
    for again in (tmp_path / "first.csv", tmp_path):
        graph.load(again)
        assert everything(graph).equals(before)


def test_year_by_year_under_one_file_name_gives_the_graph_of_one_load(graph, tmp_path):
    tables = {name: table.head(300) if name == "links" else table for name, table in synthetic().items()}
    path, rest = tmp_path / "savedrecs.csv", [table for name, table in tables.items() if name != "papers"]
    for years in ((2023, 2024), (0, 2019), (2020, 2022)):
        tables["papers"][tables["papers"]["year"].between(*years)].to_csv(path, index=False)
        graph.load(path)
    graph.load(rest)
    piecemeal = facts(graph)
    graph.cypher("MATCH (n) DETACH DELETE n")
    tables["papers"].to_csv(path, index=False)
    graph.load(rest, path)
    assert facts(graph) == piecemeal


def test_a_correction_takes_its_links_and_people_with_it(graph):
    graph.load(papers((2020, "A a; B b"), (2020, "A a; B b; Typo t"), abstract=["Wrong", ""]))
    graph.load(papers((2021, "A a; B b"), (2020, "A a; B b")))
    links = graph.cypher("MATCH ()-[r:CO_AUTHORED]->() RETURN r.year AS year, r.papers AS papers")
    assert sorted(links.itertuples(index=False)) == [(2020, 1), (2021, 1)]
    assert graph.cypher("MATCH (n) WHERE n.name = 'Typo t' OR n.abstract IS NOT NULL RETURN n").empty


def test_a_changed_node_keeps_the_relationships_that_are_still_right(graph):
    graph.load(papers((2020, "A a; B b; C c"), (2020, "A a; D d")))
    graph.cypher("MATCH ()-[r:CO_AUTHORED]->() SET r.untouched = true")
    graph.load(papers((2020, "A a; B b"), (2019, "A a; C c"), id=["x", "y"]))
    links = graph.cypher("MATCH ({name: 'A a'})-[r:CO_AUTHORED]-(b) RETURN b.name AS b, r")
    assert sorted((b, r["year"], r["papers"], "untouched" in r) for b, r in links.itertuples(index=False)) == [
        ("B b", 2020, 2, False),
        ("C c", 2019, 1, False),
        ("C c", 2020, 1, True),
        ("D d", 2020, 1, True),
    ]


def test_after_an_interruption_only_wrong_and_repeated_relationships_are_replaced(graph):
    table = papers((2020, "A a; B b"), (2021, "A a; C c"), (2022, "B b; C c"))
    graph.load(table)
    whole = facts(graph)
    graph.cypher("MATCH (a)-[r:CO_AUTHORED {year: 2020}]->(b) CREATE (a)-[s:CO_AUTHORED]->(b) SET s = properties(r)")
    graph.cypher("MATCH ()-[r:CO_AUTHORED {year: 2021}]->() SET r.papers = 'many'")
    graph.cypher("MATCH ()-[r:CO_AUTHORED {year: 2022}]->() SET r.untouched = true")
    graph.cypher("MATCH (m:TlpGraph) SET m.loading = true")
    graph.load(table)
    assert len(graph.cypher("MATCH ()-[r {untouched: true}]->() REMOVE r.untouched RETURN r")) == 1
    assert facts(graph) == whole


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8))))
def test_ordering_relationships_loses_and_adds_none(ends):
    rows = pd.DataFrame(ends, columns=["source", "target"], dtype="int64")
    assert neighbours_together(rows).sort_index().equals(rows)


def test_the_member_limit_is_kept_for_later_loads(graph):
    graph.load(papers((2020, "A a; B b; C c")), max_members=2)
    graph.load(papers((2021, "A a; B b; D d"), id=["x"]))
    assert graph.cypher("MATCH ()-[r:CO_AUTHORED]->() RETURN r").empty


def test_forecasts_follow_a_person_who_gets_an_id(graph):
    table = papers((2020, "A a; B b"), (2020, "B b; C c"))
    graph.load(table)
    graph.predict(predictor="cn")
    graph.load(type(table)({"id": ["S1"], "name": ["A a"]}))
    stored = graph.cypher("MATCH (a)-[:PREDICTED]->(b) RETURN a.id AS a, b.id AS b")
    assert tuples(stored, "a", "b") == {("S1", "scholar:c-c"), ("scholar:c-c", "S1")}


def test_an_interrupted_load_blocks_reading_until_it_is_run_again(graph, monkeypatch):
    table = papers((2020, "A a; B b"), (2021, "A a; C c"))
    write = Changes._relationship_writes

    def interrupted(changes, name, *rest):
        if name == "CO_AUTHORED":
            raise KeyboardInterrupt
        return write(changes, name, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Changes, "_relationship_writes", interrupted)
        graph.load(table)
    with pytest.raises(TlpError, match="was interrupted"):
        graph.stats()
    graph.load(table)
    mended = facts(graph)
    graph.cypher("MATCH (n) DETACH DELETE n")
    graph.load(table)
    assert facts(graph) == mended


def test_loads_at_once_both_arrive(graph, address):
    def load(year):
        with tlp_neo.connect(address.uri, address.username, address.password) as other:
            other.load(papers((year, "A a; B b"), id=[str(year)]))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load, (2020, 2021, 2022)))
    assert sorted(graph.cypher("MATCH ()-[r:CO_AUTHORED]->() RETURN r.year AS year")["year"]) == [
        2020,
        2021,
        2022,
    ]


def test_other_data_on_the_server_is_left_alone(graph):
    graph.cypher("CREATE (:Person {id: 'scholar:a-a'})-[:KNOWS {year: 2020}]->(:Person)")
    graph.load(papers((2020, "A a; B b")))
    graph.cypher(
        "MATCH (s:Scholar {name: 'B b'}), (p:Person {id: 'scholar:a-a'}) SET s.room = 4 CREATE (s)-[:KNOWS]->(p)"
    )
    graph.load(papers((2020, "B b; C c")))
    assert len(graph.cypher("MATCH (:Scholar {room: 4})-[:KNOWS]->(:Person)-[:KNOWS]->(p:Person) RETURN p")) == 1


def test_an_unmarked_database_with_our_labels_is_refused(graph):
    graph.cypher("CREATE (:Paper {title: 'theirs'})")
    with pytest.raises(TlpError, match="already has Paper nodes that tlp did not write"):
        graph.load(papers((2020, "A a")))
    assert len(graph.cypher("MATCH (n) RETURN n")) == 1


def test_a_newer_format_is_refused(graph):
    graph.load(papers((2020, "A a; B b")))
    with pytest.raises(TlpError, match="format 99"):
        graph.cypher("MATCH (m:TlpGraph) SET m.format = 99")
    with pytest.raises(TlpError, match="Upgrade tlp-neo"):
        graph.load(papers((2021, "A a; B b")))


def test_every_label_has_its_constraint():
    assert all(f"(n:{label})" in cypher.query("schema") for label in NODES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password": "not-this-one"}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"database": "absent"}, "NEO4J_DATABASE"),
        ({"uri": "localhost"}, "must look like"),
    ],
)
def test_a_wrong_address_is_explained(address, change, message):
    wrong = replace(address, **change)
    with (
        tlp_neo.connect(wrong.uri, wrong.username, wrong.password, wrong.database) as graph,
        pytest.raises(TlpError, match=message) as error,
    ):
        graph.stats()
    assert wrong.password not in str(error.value)
