import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tlp_neo
from benchmarks.kills import contents
from tests.cli.test_commands import run
from tests.records import papers
from tests.store.full_disk import files_limited_to
from tlp_neo import TlpError
from tlp_neo.store import backup_file, backups

TABLE = papers((2020, "A a; B b"), (2020, "B b; 陶志远"), (2021, "陶志远; D d"), (2021, "E e; D d"))
LATER = papers((2022, "A a; F f"), id=["later"])
OWN = """
MATCH (s:Scholar {name: 'A a'}) SET s.room = 4, s:Dean
CREATE (n:`a ``b`` :)`:笔记 {
  text: $text, whole: 9007199254740993, real: 1.0, nan: 0.0 / 0.0, flags: [true, false], none: [], bytes: $bytes,
  day: date('0987-06-05'), clock: localtime('01:02:03.000000004'), offset: time('01:02:03-03:30'),
  local: localdatetime('2020-01-02T03:04:05.123456789'), utc: datetime('2020-01-02T03:04:05Z'),
  twice: [datetime('2020-10-25T02:30:00.000000001+02:00[Europe/Berlin]'),
          datetime('2020-10-25T02:30+01:00[Europe/Berlin]')],
  span: duration('P1Y2M-3DT-4.000000005S'), places: [point({latitude: 1, longitude: 2})], xyz: point({x: 1, y: 2, z: 3})
})
CREATE (s)-[:`WROTE ``TO```]->(n), (n)-[:SELF {n: 1}]->(n), (n)-[:SELF {n: 1}]->(n), ()
"""


def connected(address, home):
    return tlp_neo.connect(address.uri, address.username, address.password, address.database, home=home)


@pytest.fixture
def graph(address, tmp_path):
    with connected(address, tmp_path / "home") as graph:
        graph.load(TABLE)
        yield graph


@pytest.fixture
def file(graph, tmp_path):
    graph.backup(tmp_path / "备份 1.tlp")
    return tmp_path / "备份 1.tlp"


def exactly(graph):
    """All of it, with the types as the server tells them."""
    typed = "[key IN keys({0}) | [key, valueType({0}[key]), toStringOrNull({0}[key])]]"
    types = graph.cypher(f"MATCH (n) WHERE NOT n:TlpGraph|TlpLock UNWIND {typed.format('n')} AS typed RETURN typed")[
        "typed"
    ]
    schema = [sorted(graph.cypher(f"SHOW {kind} YIELD name")["name"]) for kind in ("INDEXES", "CONSTRAINTS")]
    marker = graph.cypher("MATCH (m:TlpGraph) RETURN m")["m"][0] | {"writer": None}
    return contents(graph), marker, sorted(map(str, types)), schema


def test_everything_comes_back(graph, address, tmp_path, monkeypatch):
    monkeypatch.setattr(backup_file, "_BATCH", 3000)
    monkeypatch.setattr(backups, "_IN_A_ROW", 2)
    graph.merge("B b", "E e")
    graph.predict(predictor="cn")
    graph.cypher(OWN, text="'}) DETACH DELETE n //\n\u2028😀", bytes=b"\0\xff")
    graph.cypher("CREATE INDEX `by ``room``` FOR (n:Dean) ON n.room")
    before, runs, file = exactly(graph), graph.runs(), tmp_path / "graph.tlp"
    saved = graph.backup(file)
    assert address.password.encode() not in gzip.decompress(file.read_bytes().split(b"\n", 2)[2])
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600

    graph.cypher("DROP INDEX `by ``room```")
    graph.cypher("MATCH (n) DETACH DELETE n")
    graph.cypher("CREATE CONSTRAINT in_the_way FOR ()-[r:SELF]-() REQUIRE r.n IS UNIQUE")
    assert graph.restore(file).equals(saved)
    assert exactly(graph) == before
    assert graph.runs().equals(runs)
    assert graph.cypher("MATCH (n:笔记) RETURN n.bytes = $bytes AS same", bytes=b"\0\xff")["same"].all()
    graph.cypher("DROP INDEX `by ``room```")
    graph.load(LATER)  # decides the graph again, from the restored records and corrections
    assert len(graph.cypher("MATCH (s:Scholar) RETURN s")) == 5


def test_nothing_is_overwritten_unasked(graph, file, tmp_path):
    old, written = contents(graph), file.read_bytes()
    graph.load(LATER)
    new = contents(graph)
    for verb in (graph.backup, graph.restore):
        with pytest.raises(TlpError, match="--overwrite"):
            verb(file)
    assert (contents(graph), file.read_bytes()) == (new, written)
    graph.restore(file, overwrite=True)
    assert contents(graph) == old
    assert not list((tmp_path / "home").glob("*.tlp"))


def test_another_programs_database_is_neither_replaced_nor_passed_off_as_the_graph(graph, file):
    graph.cypher("MATCH (n) DETACH DELETE n")
    graph.cypher("CREATE (:Invoice)")
    with pytest.raises(TlpError, match="tlp did not write"):
        graph.restore(file, overwrite=True)
    with pytest.raises(TlpError, match="no graph"):
        graph.backup(file, overwrite=True)
    assert len(graph.cypher("MATCH (n) RETURN n")) == 1


def test_a_damaged_cut_or_newer_backup_is_refused_before_a_server_starts(file, tmp_path):
    whole, spoilt, graph = file.read_bytes(), tmp_path / "spoilt.tlp", tlp_neo.connect(home=tmp_path / "new")

    def refused(reason):
        with pytest.raises(TlpError, match=reason):
            graph.restore(spoilt, overwrite=True)
        assert not (tmp_path / "new").exists()

    @settings(max_examples=60)
    @given(st.integers(0, len(whole) - 1), st.integers(1, 255))
    def anywhere(place, bits):
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ bits]) + whole[place + 1 :]):
            spoilt.write_bytes(content)
            refused("damaged|Upgrade")

    refused("no file")
    anywhere()
    spoilt.write_bytes(whole.replace(b"backup 1\n", b"backup 2\n", 1))
    refused("format 2.*Upgrade")
    backup_file.write(spoilt, {"marker": {"format": 99}}, [])
    refused("format 99.*Upgrade")


def test_a_half_loaded_graph_is_not_backed_up_but_can_be_replaced(graph, file, tmp_path):
    whole = contents(graph)
    graph.cypher("MATCH (m:TlpGraph) SET m.loading = true")
    with pytest.raises(TlpError, match="not whole"):
        graph.backup(tmp_path / "half.tlp")
    graph.restore(file, overwrite=True)
    assert contents(graph) == whole
    assert not list(tmp_path.glob("*half*"))


def test_a_restore_cut_short_blocks_every_command_and_loses_neither_graph(graph, file, tmp_path, monkeypatch):
    old = contents(graph)
    graph.load(LATER)
    new = contents(graph)

    def cut(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(backups, "_fill", cut)
        graph.restore(file, overwrite=True)
    for command in (graph.stats, lambda: graph.load(LATER), lambda: graph.backup(tmp_path / "half.tlp")):
        with pytest.raises(TlpError, match=r"format|restore"):
            command()
    graph.restore(file)
    assert contents(graph) == old
    [spare] = (tmp_path / "home").glob("before-restore-*.tlp")
    graph.restore(spare, overwrite=True)
    assert contents(graph) == new


def test_a_full_disk_costs_neither_the_last_backup_nor_the_graph(graph, file, tmp_path):
    written = file.read_bytes()
    graph.load(LATER)
    new = contents(graph)
    for verb in (graph.backup, graph.restore):
        with files_limited_to(1000), pytest.raises(TlpError, match="Make room"):
            verb(file, overwrite=True)
    assert (contents(graph), file.read_bytes()) == (new, written)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [file]
    graph.stats()


def test_a_backup_beside_a_load_holds_the_graph_before_or_after_it(graph, address, tmp_path):
    old = contents(graph)
    with connected(address, tmp_path / "other") as other, ThreadPoolExecutor(1) as pool:
        load = pool.submit(other.load, LATER)
        graph.backup(tmp_path / "graph.tlp")
        load.result()
    new = contents(graph)
    graph.restore(tmp_path / "graph.tlp", overwrite=True)
    assert new != old and contents(graph) in (old, new)


def test_a_users_query_during_a_backup_is_noticed(graph, file, monkeypatch):
    written, stream = file.read_bytes(), backups.Copier.stream

    def disturbed(database, query):
        yield from stream(database, query)
        database.write("CREATE (:Note)-[:ON]->(:Note)")

    monkeypatch.setattr(backups.Copier, "stream", disturbed)
    with pytest.raises(TlpError, match="changed the graph"):
        graph.backup(file, overwrite=True)
    assert file.read_bytes() == written


def test_the_commands_work_on_the_server_at_neo4j_uri(graph, address, tmp_path):
    login = {"NEO4J_URI": address.uri, "NEO4J_USERNAME": address.username, "NEO4J_PASSWORD": address.password}
    before, home = contents(graph), tmp_path / "unused"
    assert run("db", "backup", tmp_path / "graph.tlp", TLP_HOME=str(home), **login).returncode == 0
    graph.load(LATER)
    assert run("db", "restore", tmp_path / "graph.tlp", "--overwrite", TLP_HOME=str(home), **login).returncode == 0
    assert contents(graph) == before
    assert not (home / "server").exists()


def test_the_large_values_of_sources_are_read_after_all_other_nodes(file):
    with backup_file.opened(file) as (_, batches):
        labels = [row[1] for batch in batches for row in batch if len(row) == 3]
    assert labels.index(["TlpSource"]) == len(labels) - 1 > 0
