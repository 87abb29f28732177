"""Small databases of each released schema. `python -m tests.store.schemas` freezes today's, for a release."""

import os
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

from sqlalchemy import JSON, MetaData, Text, cast, insert, select

from chtrumor_core.desk import background
from chtrumor_core.desk.annotation import annotating, disputes
from chtrumor_core.desk.cases import cases
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.factchecks import archives, fact_checks
from chtrumor_core.desk.live import collecting
from chtrumor_core.desk.posts import streams
from chtrumor_core.desk.queue import views
from chtrumor_core.records.labels import PickedBy, RemarkKind
from chtrumor_core.records.posts import Post, Question, Stance, Veracity
from chtrumor_core.store import Store, work
from chtrumor_core.store.backups.snapshots import row_counts, save_snapshot
from chtrumor_core.store.engine.migration import schema_of
from chtrumor_core.store.factchecks import look_ups
from chtrumor_core.store.live import origins
from chtrumor_core.store.pictures import pictures
from chtrumor_core.store.tables import UtcTime, metadata
from chtrumor_core.store.tips import tips
from tests.cases.saved import model
from tests.embedders import group_all
from tests.workspaces import add, post, read_thread, score, thread_of, tweet_id

RELEASED = Path(__file__).parent / "released"

_NOON = datetime(2020, 3, 14, 12, 0, 0, 500, tzinfo=UTC)
_AWKWARD = "Crème 🦠 咳 \\N \\. \t'quoted' \"twice\" 100%s\r\nand a second line"
_PLACEHOLDERS = {
    str: "invented",
    int: 1,
    float: 0.5,
    bool: True,
    bytes: b"\0\xff",
    date: _NOON.date(),
    datetime: _NOON,
}
_POSTS = [
    post(1, text="The town's wells have been closed", created_at=_NOON, author="otter", check_worthy=True),
    post(2, parent=1, text="Who says so?", stance=Stance.QUERY, likes=2**40, language="en"),
    post(3, text=_AWKWARD, links=("https://example.org/é?a=1",), veracity=Veracity.FALSE, has_media=True),
    post(4, text="Lemons keep the fever away", quoted_text="", check_worthy=False),
]


def fill(store):
    """Puts invented rows in every table. Returns the names of those that got only a placeholder row."""
    stream = add(store, "Tips ✓", _POSTS)
    streams.delete_stream(
        store, add(store, "Deleted", [Post(id="5", text="A numbered row")])
    )  # its number must never come back
    score(store, {1: 0.1 + 0.2, 3: 1e-30, 4: 1.0}, trained_on=[4])
    thread = thread_of(store, tweet_id(1))
    reading = read_thread(store, thread)
    group_all(store)
    _annotate(store)
    first, second, last = (claims.claim_of(store, tweet_id(number)) for number in (1, 3, 4))
    claims.merge(store, [second], last, "ann")  # a row that refers to a later one
    triage.change(store, [first], "ann", status="checking", owner="ben", statement="The wells are closed")
    triage.add_note(store, first, "ben", _AWKWARD, ["https://example.org/wells"])
    views.save_view(store, "Mine", stream, {"owner": "ben"}, "ben")
    cases.save_case(store, thread, reading, model(), "Wells ✓", _AWKWARD, "ann")
    _match(store, first)
    collecting.add_collector(
        store, collecting.Plan(source=collecting.SourceKind.REPLAY, query=stream.name), "ann"
    )
    background.submit_snopes(store)
    with store.writing() as connection:
        pictures.add(connection, "a" * 32, bytes(range(256)), bytes(256), "The wells are closed")
        tips.add(connection, tips.Waiting("t", _AWKWARD, bytes(range(256))))
        origins.record_fetch(connection, tweet_id(1), "Older replies may be missing")
        work.save_activity(connection, work.Activity("scoring", "Scoring", 1, 3))
        work.hold_lease(connection, "worker", "a worker that has stopped", -1)
        counts = row_counts(connection)
        empty = [table for table in metadata.sorted_tables if not counts[table.name]]
        for table in empty:
            connection.execute(insert(table), _placeholder_row(connection, table))
    return [table.name for table in empty]


def _annotate(store):
    asked = tweet_id(1), Question.CHECK_WORTHY
    annotating.annotate(store, *asked, "yes", "ann", "yes", "ranker-test", picked_by=PickedBy.TOP, action="a")
    annotating.annotate(store, *asked, "no", "Zoë", blind=True)
    annotating.annotate(store, *asked, None, "Zoë")
    annotating.remark(store, *asked, RemarkKind.FLAG, "Zoë", _AWKWARD)
    disputes.rule(store, *asked, "yes", "ed", "It names a place")


def _match(store, claim_id):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "checks.csv"
        file.write_text("claim,rating,url,date\nThe wells are shut.,False,https://example.org/w,2020-03-15\n")
        archives.import_fact_checks(store, [file])
    vector = bytes(range(256))
    with store.writing() as connection:
        checks = look_ups.without_vectors(connection, 1)
        look_ups.save_vectors(connection, "words", checks, [vector])
        (question,) = look_ups.questions(connection, [tweet_id(1)], "matcher-test")
        answer = look_ups.Answer(question, vector, dict.fromkeys(checks, look_ups.Found(0.9, True, False)))
        look_ups.save_answers(connection, [answer], 1, "matcher-test")
    fact_checks.decide(store, claim_id, *checks, True, "ann")


def _placeholder_row(connection, table):
    row = {}
    for column in table.columns:
        if column.foreign_keys:
            (key,) = column.foreign_keys
            row[column.name] = connection.scalar(select(key.column).order_by(key.column).limit(1))
        elif isinstance(column.type, JSON):
            row[column.name] = {"invented": [1, None]}
        elif column is not table.autoincrement_column:
            kind = datetime if isinstance(column.type, UtcTime) else column.type.python_type
            row[column.name] = _PLACEHOLDERS[kind]
    return row


def contents(store, like=None):
    """Each table's columns and rows, alike on both engines. With `like`, only the columns that it has."""
    found, tables = {}, MetaData()
    with store.reading() as connection:
        tables.reflect(connection)
        for name in like or tables.tables.keys() - {"alembic_version"}:
            columns = like[name][0] if like else sorted(tables.tables[name].c.keys())
            wanted = (tables.tables[name].c[column] for column in columns)
            query = select(*(cast(one, Text) if isinstance(one.type, JSON) else one for one in wanted))
            found[name] = columns, Counter(map(tuple, connection.execute(query)))
    return found


def freeze(folder):
    """Fills the workspace, and saves it under its schema's number."""
    with closing(Store.open()) as store:
        placeholders = fill(store)
        with store.reading() as connection:
            path = folder / f"{schema_of(connection)}.db"
            if path.exists():
                sys.exit(
                    f"{path} is already frozen. If that schema was never released, delete the file first."
                )
            save_snapshot(connection, path)
    with closing(sqlite3.connect(path)) as frozen:
        frozen.executescript("PRAGMA page_size = 512; VACUUM")  # most pages are nearly empty
    path.chmod(0o644)
    return path, placeholders


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CHTRUMOR_HOME=home, CHTRUMOR_DATABASE_URL="")
        path, placeholders = freeze(RELEASED)
    print(f"Saved {path}. Commit it.")
    if placeholders:
        print(f"These tables have only a placeholder row, until fill() uses them: {', '.join(placeholders)}")
