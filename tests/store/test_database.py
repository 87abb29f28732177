import shutil
import sqlite3
from contextlib import closing
from subprocess import PIPE

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect
from sqlalchemy.exc import IntegrityError

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.errors import WorkspaceError
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store, work
from chtrumor_core.store.engine import migration
from chtrumor_core.store.tables import metadata
from tests import postgres
from tests.workspaces import add, only_sqlite, post, postgres_server, python, rows, tweet_id

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{head}"

def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("posts", recreate=recreate) as table:
        table.add_column(sa.Column("mood", sa.Text()))
    {more}
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def files(home):
    return {path.name: path.read_bytes() for path in home.iterdir()}


def test_the_migrations_give_the_tables_in_the_code(store):
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@only_sqlite
def test_the_migrations_give_the_counters_in_the_code(store):
    counting = rows(store, "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
    assert {name for (name,) in counting} == {
        name for name, table in metadata.tables.items() if table.kwargs.get("sqlite_autoincrement")
    }


@only_sqlite
def test_durability_settings(store):
    settings = [
        rows(Store.open(), f"PRAGMA {name}")[0][0] for name in ("journal_mode", "synchronous", "foreign_keys")
    ]
    assert settings == ["wal", 2, 1]


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
@only_sqlite
def test_a_newer_database_is_left_untouched(store, home, journal):
    store.close()
    run_sql(
        home / "chtrumor.db", f"UPDATE alembic_version SET version_num = 'z'; PRAGMA journal_mode = {journal}"
    )
    before = files(home)
    with pytest.raises(WorkspaceError, match="newer chtrumor"):
        Store.open()
    assert files(home) == before


@pytest.mark.parametrize(
    "more", ["", "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('0001')"]
)
def test_another_programs_database_is_left_untouched(home, more):
    home.mkdir()
    run_sql(home / "chtrumor.db", f"CREATE TABLE recipes (name); {more}")
    before = files(home)
    with pytest.raises(WorkspaceError, match="another program"):
        Store.open()
    assert files(home) == before


@pytest.fixture
def next_release(store, tmp_path, monkeypatch):
    def install(more=""):
        add(store, "tips", [post(1), post(2, parent=1)])
        annotate(store, tweet_id(1), Question.VERACITY, "false", "ann")
        ((head,),) = rows(store, "SELECT * FROM alembic_version")
        store.close()
        scripts = shutil.copytree(migration.MIGRATIONS, tmp_path / "100% db")
        (scripts / "versions" / "next.py").write_text(NEXT_MIGRATION.format(head=head, more=more))
        monkeypatch.setattr(migration, "MIGRATIONS", scripts)
        return head

    return install


def test_an_upgrade_makes_a_backup_and_keeps_every_row(next_release, home):
    head = next_release()
    upgraded = Store.open()
    assert rows(upgraded, "SELECT mood FROM posts JOIN memberships ON id = post_id") == [(None,), (None,)]
    assert rows(upgraded, "SELECT value FROM annotations") == [("false",)]
    (backup,) = home.glob(f"chtrumor-schema-{head}-*.db")
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT version_num, value FROM alembic_version, annotations").fetchall() == [
            (head, "false")
        ]


def test_a_failed_upgrade_changes_nothing(next_release, store):
    head = next_release("raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        Store.open()
    assert rows(store, "SELECT * FROM alembic_version") == [(head,)]
    assert "mood" not in str(inspect(store.engine).get_columns("posts"))


@pytest.mark.parametrize("kept_bytes", [0, 200])
@only_sqlite
def test_a_damaged_database_is_explained_and_kept(store, home, kept_bytes):
    store.close()
    database = home / "chtrumor.db"
    database.write_bytes(database.read_bytes()[:kept_bytes] + b"rubbish " * 2000)
    before = database.read_bytes()
    with pytest.raises(WorkspaceError, match=r"chtrumor\.db.*backup"):
        Store.open()
    assert database.read_bytes() == before


def test_a_home_that_cannot_be_written(home):
    home.write_text("a file in the folder's place")
    with pytest.raises(WorkspaceError, match=r"Can't create .*CHTRUMOR_HOME"):
        Store.open()
    home.unlink()
    (home / "chtrumor.db").mkdir(parents=True)
    with pytest.raises(WorkspaceError, match="Check that you can write"):
        Store.open()


@pytest.mark.parametrize("url", ["not a url", "nosuchengine://desk", "sqlite://", "sqlite:///:memory:"])
def test_a_bad_database_url(monkeypatch, url):
    monkeypatch.setenv("CHTRUMOR_DATABASE_URL", url)
    with pytest.raises(WorkspaceError, match="CHTRUMOR_DATABASE_URL"):
        Store.open()


OPEN_ON_CUE = """
import os, sys
from chtrumor_core.store import Store, work
print("ready", flush=True)
for line in sys.stdin:
    os.environ["CHTRUMOR_DATABASE_URL"] = line.strip()
    with Store.open().writing() as connection:
        work.add_job(connection, "upload", "", {})
    print("done", flush=True)
"""


@pytest.mark.slow
def test_several_processes_open_a_fresh_workspace_at_once(tmp_path, request, monkeypatch):
    urls = [f"sqlite:///{tmp_path}/{attempt}/chtrumor.db" for attempt in range(5)]
    if postgres.programs():
        server = postgres_server(request)
        urls.append(server.url(server.new_database("")))
    processes = [python("-c", OPEN_ON_CUE, stdin=PIPE, stdout=PIPE) for _ in range(3)]
    try:
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
        for url in urls:
            for process in processes:
                print(url, file=process.stdin, flush=True)
            assert [process.stdout.readline() for process in processes] == ["done\n"] * 3
            monkeypatch.setenv("CHTRUMOR_DATABASE_URL", url)
            with closing(Store.open()) as store:
                assert rows(store, "SELECT count(*) FROM jobs") == [(3,)]
    finally:
        for process in processes:
            process.communicate()


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE annotations SET value = 'true' WHERE origin = 'person'",
        "UPDATE annotations SET value = 'no' WHERE origin = 'file'",
        "DELETE FROM annotations",
        "DELETE FROM posts",
    ],
)
def test_annotations_are_append_only(store, sql):
    add(store, "tips", [post(1, check_worthy=True)])
    annotate(store, tweet_id(1), Question.VERACITY, "false", "ann")
    with (
        pytest.raises(IntegrityError, match=r"append-only|(?i:foreign key)"),
        store.writing() as connection,
    ):
        connection.exec_driver_sql(sql)
    assert rows(store, "SELECT value FROM annotations ORDER BY number") == [("yes",), ("false",)]


def test_a_lease_has_one_holder_until_it_expires_or_is_released(store):
    with store.writing() as connection:
        assert work.hold_lease(connection, "worker", "a", 60)
        work.release_lease(connection, "worker", "b")
        assert not work.hold_lease(connection, "worker", "b", 60)
        assert work.hold_lease(connection, "worker", "a", -1)
        assert not work.is_leased(connection, "worker")
        assert work.hold_lease(connection, "worker", "b", 60)
        work.release_lease(connection, "worker", "b")
        assert work.hold_lease(connection, "worker", "a", 60)
