"""What a release stored opens, whole, in this one."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from chtrumor_core.desk.annotation import annotating
from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.desk.posts import streams
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import Abstention, ThreadReading
from chtrumor_core.store import Store
from chtrumor_core.store.backups.snapshots import load_snapshot
from chtrumor_core.store.engine import migration
from chtrumor_core.store.engine.engines import sqlite_engine
from chtrumor_core.store.tables import metadata
from tests.store.schemas import RELEASED, contents
from tests.workspaces import (
    ENGINES,
    add,
    assert_sound,
    assert_sources_are_true,
    post,
    rows,
    stored_posts,
    tweet_id,
    use_postgres,
)

FIRST_SCHEMA = "0001"


def triggers(store):
    on_sqlite = "SELECT tbl_name, name FROM sqlite_master WHERE type = 'trigger'"
    on_postgres = "SELECT event_object_table, trigger_name FROM information_schema.triggers"
    return set(rows(store, on_sqlite if store.engine.name == "sqlite" else on_postgres))


@pytest.fixture(params=[FIRST_SCHEMA, *sorted(path.name for path in RELEASED.glob("*.db"))])
def old(request, frozen_today, tmp_path):
    """A copy of each released database, and today's rows cut down to the first schema."""
    path = tmp_path / "old.db"
    with closing(Store(sqlite_engine(path))) as store:
        if request.param == FIRST_SCHEMA:
            with store.rebuilding() as connection:
                migration.upgrade(connection, FIRST_SCHEMA)
            with store.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                names = set(inspect(connection).get_table_names()) - {"alembic_version"}
                connection.exec_driver_sql("ATTACH ? AS today", (str(frozen_today),))
                for name in names:
                    columns = ", ".join(one["name"] for one in inspect(connection).get_columns(name))
                    connection.exec_driver_sql(f"INSERT INTO {name} SELECT {columns} FROM today.{name}")
            store.close()
        else:
            shutil.copy(RELEASED / request.param, path)
        store.path, store.rows = path, contents(store)
        assert all(found for _, found in store.rows.values())
        yield store


def as_migrated(tables):
    """States what the migrations may rewrite. Every other value must stay exactly as it was."""
    columns, found = tables["readings"]
    records = [dict(zip(columns, row, strict=True)) for row in found.elements()]
    for record in records:
        reading = json.loads(record["reading"])
        record["reading"] = {"abstention": None if reading["verdict"] else "no replies"} | reading
    rewritten = {"readings": sorted(json.dumps(record, sort_keys=True) for record in records)}
    columns, found = tables["scores"]
    records = [dict(zip(columns, row, strict=True)) for row in found.elements()]
    for record in records:
        outputs = json.loads(record.pop("outputs", None) or "{}")
        record |= {name: record.get(name, outputs.get(name)) for name in ("claim", "harm")}
    rewritten["scores"] = sorted(json.dumps(record, sort_keys=True) for record in records)
    if "tallies" in tables:
        columns, found = tables["tallies"]
        rewritten["tallies"] = {row for row in found if row[columns.index("total")]}
    return tables | rewritten


def test_migrating_mends_sources_and_readings_that_an_older_release_wrote(home):
    home.mkdir()
    with closing(sqlite3.connect(shutil.copy(RELEASED / "0013.db", home / "chtrumor.db"))) as database:
        database.executescript(
            "DELETE FROM sources WHERE position = 3; UPDATE tallies SET total = total + 1;"
            "UPDATE readings SET reading = json_set(json_remove(reading, '$.abstention'), '$.verdict', NULL)"
        )
    with closing(Store.open()) as store:
        assert_sources_are_true(store)
        ((reading,),) = rows(store, "SELECT reading FROM readings")
    assert ThreadReading.from_record(json.loads(reading)).abstention is Abstention.NO_REPLIES


def assert_whole_and_usable(store, old, frozen_today):
    before = dict(old.rows)
    if servers := before.pop("post_servers", None):  # they have become namespaces
        on_mastodon = rows(
            store, "SELECT id, namespace FROM posts WHERE substr(namespace, 1, 9) = 'mastodon:'"
        )
        assert on_mastodon == [(post_id, f"mastodon:{server}") for post_id, server in servers[1]]
    wanted = {*before["scores"][0], "outputs"} - {"claim", "harm"}
    now = contents(store, like=before | {"scores": (sorted(wanted), None)})
    assert as_migrated(now) == as_migrated(before)
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    with closing(Store(sqlite_engine(frozen_today))) as today:
        assert triggers(store) == triggers(today) >= triggers(old)
    assert "The town's wells have been closed" in [one.text for one in stored_posts(store)]
    annotating.annotate(store, tweet_id(1), Question.VERACITY, "false", "ann")
    assert add(store, "new", [post(9)]) in streams.all_streams(store)
    assert_sound(store)
    assert_sources_are_true(store)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_old_database_is_copied_then_migrated_with_every_row(old, engine, request, home, frozen_today):
    if engine == "sqlite":
        home.mkdir()
        shutil.copy(old.path, home / "chtrumor.db")
    else:
        use_postgres(request, "")
        with old.reading() as snapshot, Store.as_found().rebuilding() as connection:
            migration.upgrade(connection, migration.schema_of(snapshot))
            load_snapshot(connection, snapshot)
    with closing(Store.open()) as store:
        assert_whole_and_usable(store, old, frozen_today)
    with old.reading() as connection:
        needed_migrating = not migration.is_current(connection)
    copies = list(home.glob("chtrumor-schema-*.db"))
    assert len(copies) == needed_migrating
    for copy in copies:
        with closing(Store(sqlite_engine(copy))) as before:
            assert contents(before) == old.rows


def test_a_backup_of_an_old_schema_restores_through_the_migrations(old, store, chtrumor, frozen_today):
    backup = old.path.with_suffix(".zip")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHTRUMOR_DATABASE_URL", f"sqlite:///{old.path}")
        assert not chtrumor("backup", backup).failed
    assert contents(old) == old.rows  # backing up migrates nothing
    restore(backup)
    del old.rows["leases"]
    assert_whole_and_usable(store, old, frozen_today)


def test_the_migrations_form_one_line_that_holds_every_released_schema():
    scripts = ScriptDirectory(str(migration.MIGRATIONS))
    assert len(scripts.get_heads()) == 1
    assert {path.stem for path in RELEASED.glob("*.db")} <= {one.revision for one in scripts.walk_revisions()}


def test_the_database_to_freeze_has_rows_in_every_table(todays_rows):
    assert {name for name, (_, found) in todays_rows.items() if found} == set(metadata.tables)
