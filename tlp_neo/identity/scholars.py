"""The table `Scholar`, and what ties people to papers, grants, institutions and each other."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from tlp_neo.identity.blocks import sort_into_blocks
from tlp_neo.identity.corrections import Correction
from tlp_neo.identity.current import add_listed
from tlp_neo.identity.evidence import context_of, prepare_context
from tlp_neo.identity.name_table import NameTable, read_names
from tlp_neo.identity.people import resolve_people
from tlp_neo.identity.person_mentions import AUTHOR, LEADER, MEMBER, ROW, SOURCE, TARGET, add_mentions, by_mention
from tlp_neo.identity.pins import pinned_mentions
from tlp_neo.identity.spelling import unique_ids
from tlp_neo.identity.worktables import Worktables
from tlp_neo.overlapping import overlapping
from tlp_neo.progress import track

_BLOCK = "SELECT mentions.*, place FROM mentions JOIN work_ids USING (work) WHERE block = $block ORDER BY mention"
_BLOCKS_AT_ONCE = 2  # about half of the work on one holds the GIL
_KEPT = ["mention", "part", "work", "seat", "year", "person"]

_TIES = {
    "AFFILIATED_WITH": f"""
        SELECT p.node AS source, placed.node AS target, placed.year, bool_or(listed) AS listed
        FROM people_at AS p JOIN placed ON p.work = placed.work AND seat = position
        WHERE part IN ({AUTHOR}, {ROW}) GROUP BY ALL""",
    "LEADS": f"""
        SELECT DISTINCT p.node AS source, f.node AS target FROM people_at AS p JOIN work_funds AS f USING (work)
        WHERE part = {LEADER}""",
    "KNOWS": f"""
        SELECT DISTINCT least(a.node, b.node) AS source, greatest(a.node, b.node) AS target, a.year
        FROM people_at AS a JOIN people_at AS b USING (work)
        WHERE a.part = {SOURCE} AND b.part = {TARGET} AND a.node <> b.node""",
    "WROTE": f"""
        SELECT source, target, year, position, name, id AS authorId, orcids, vendor_ids AS vendorIds,
            addresses AS affiliations
        FROM mentions JOIN (
            SELECT *, (row_number() OVER (PARTITION BY target ORDER BY mention))::INTEGER AS position FROM (
                SELECT node AS source, work AS target, min(mention) AS mention FROM people_at
                WHERE part IN ({AUTHOR}, {MEMBER}) GROUP BY ALL
            )
        ) USING (mention)""",
}


def _name_table(work: Worktables) -> NameTable:
    """Also makes `codes`, with the `code` of each printed `name`."""
    printed = work.frame("SELECT DISTINCT name FROM mentions ORDER BY name")
    codes, names = read_names(printed["name"].tolist())
    table = NameTable(names, work.count("mentions"))
    work.make("codes", "FROM printed", printed=printed.assign(code=codes.astype(np.int32), named=table.named[codes]))
    return table


def _block(work: Worktables, block: int, pins: pd.DataFrame) -> pd.DataFrame:
    """Its mentions, as the corrections have left them."""
    mentions = by_mention(work.frame(_BLOCK, block=block))
    placed = pins.reindex(mentions.index)
    changed = {name: placed[name].fillna(mentions[name]) for name in placed.columns.drop("pin")}
    return mentions.assign(pin=placed["pin"], **changed).reset_index()


def _decide_blocks(work: Worktables, corrections: Sequence[Correction]) -> pd.DataFrame:
    """Make `people`, and `people_at` with the `person` of each mention. Returns the doubts about such persons."""
    names = _name_table(work)
    pins, apart = pinned_mentions(work, corrections)
    blocks, doubts, start = sort_into_blocks(work, names, pins), [], 0
    prepare_context(work)

    def decide(mentions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        person, people, cases = resolve_people(mentions, names, partial(context_of, work), apart)
        return mentions.assign(person=person)[_KEPT], people, cases

    calls = (partial(decide, _block(work, block, pins)) for block in track(blocks, "Weighing names"))
    for mentions, people, cases in overlapping(calls, _BLOCKS_AT_ONCE):
        work.append("people_at", "FROM rows", rows=mentions.assign(person=start + mentions["person"]))
        work.append("people", "FROM rows", rows=people.assign(person=start + people.index).reset_index(drop=True))
        doubts.append(cases.assign(a=start + cases["a"], b=start + cases["b"]))
        start += len(mentions)
    return pd.concat(doubts, ignore_index=True)


def add_scholars(work: Worktables, corrections: Sequence[Correction]) -> pd.DataFrame:
    """Also makes `mentions`, and `people_at` with the `node` of each. Returns the doubts, the weightiest first."""
    add_mentions(work)
    doubts = _decide_blocks(work, corrections)
    people = work.frame("SELECT person, given, slug, mark FROM people ORDER BY nameless, first_year, first_mention")
    ids = people[["person"]].assign(id=unique_ids(people["given"], "scholar", people["slug"], people["mark"]))
    work.make("person_ids", "SELECT (row_number() OVER (ORDER BY id) - 1)::INTEGER AS node, * FROM ids", ids=ids)
    work.make(
        "people_at",
        """SELECT mention, part::TINYINT AS part, work::INTEGER AS work, seat::INTEGER AS seat,
            year::SMALLINT AS year, node
        FROM people_at JOIN person_ids USING (person)""",
    )
    work.make(
        "scholars", "SELECT node, id, name, orcid, aliases, first_seen FROM people JOIN person_ids USING (person)"
    )
    add_listed(
        work, "Scholar", "scholars", "SELECT roster.*, node FROM roster JOIN people_at USING (work)", "interests"
    )
    work.drop("people", "person_ids")
    for name, query in _TIES.items():
        work.make(name, query)

    named = {end: ids.set_index("person")["id"].reindex(doubts[end], fill_value="").array for end in "ab"}
    return doubts.assign(**named).sort_values(["impact", "a", "b"], ascending=[False, True, True], ignore_index=True)
