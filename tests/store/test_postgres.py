import sys
import threading
import traceback
from contextlib import closing

import pytest
from sqlalchemy import func, select

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.store import Store, work
from chtrumor_core.store.tables import posts
from tests.postgres import GUARDED
from tests.workspaces import add, only_postgres, post, postgres_server, rows, use_postgres


def refusal(monkeypatch, url):
    """All that a log would show of it."""
    monkeypatch.setenv("CHTRUMOR_DATABASE_URL", url)
    with pytest.raises(WorkspaceError) as caught:
        Store.open()
    return "".join(traceback.format_exception(caught.value, limit=0))


def test_a_password_is_used_and_never_shown(request, monkeypatch, tmp_path):
    server, name = postgres_server(request), use_postgres(request, "")
    server.run(f"CREATE USER {GUARDED} PASSWORD 'hunter@2'")
    right = server.url(name, f"{GUARDED}:hunter%402")
    for url, cause in {
        right: "database's owner",
        right.replace("402", "403"): "password authentication failed",
        f"{server.url(name, GUARDED)}&password=hunter3": "password authentication failed",
        right.replace(name, "absent"): "does not exist",
        right.replace(str(server.folder), str(tmp_path)): "server is running",
        right.replace("%40", "@hunter"): "%40",
        f"{right}&sslmod=require": "sslmod",
        "postgresql://desk:hunter/desk": "not a URL",
        "host=db password=hunter": "not a URL",
        "mysql://desk:hunter@/desk": "PostgreSQL and SQLite only",
    }.items():
        shown = refusal(monkeypatch, url)
        assert cause in shown and "hunter" not in shown
    server.run(f"ALTER DATABASE {name} OWNER TO {GUARDED}")
    monkeypatch.setenv("CHTRUMOR_DATABASE_URL", right.replace("postgresql://", "postgres://"))
    with closing(Store.open()) as store:
        assert add(store, "tips", [post(1)]).id == 1


def test_a_missing_driver_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "chtrumor_core.store.engine.postgresql_values", None)
    assert "'.[postgres]'" in refusal(monkeypatch, f"postgresql:///desk?host={tmp_path}")


def test_a_database_that_cannot_hold_every_text_is_refused(request):
    use_postgres(request, "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    with pytest.raises(WorkspaceError, match=r"LATIN1.*createdb"):
        Store.open()


@only_postgres
@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("UPDATE alembic_version SET version_num = 'z'", "newer"),
        ("DROP TABLE alembic_version", "another program"),
    ],
)
def test_a_database_that_is_not_this_releases_is_refused(store, chtrumor, frozen_today, tmp_path, sql, cause):
    add(store, "tips", [post(1)])
    with store.writing() as connection:
        connection.exec_driver_sql(sql)
    for command in (["streams"], ["restore", frozen_today], ["backup", tmp_path]):
        assert cause in chtrumor(*command).err
    assert rows(store, "SELECT text FROM posts") == [("Post 1",)]


@only_postgres
def test_work_goes_on_after_the_server_drops_its_connections(store, request):
    add(store, "tips", [post(1)])
    theirs = f"pg_stat_activity WHERE datname = '{store.engine.url.database}'"
    postgres_server(request).run(f"SELECT pg_terminate_backend(pid, 60000) FROM {theirs}")
    assert add(store, "more", [post(2)]).id == 2


@only_postgres
def test_a_write_waits_for_the_disk_whatever_the_servers_default(store, request):
    postgres_server(request).run(f"ALTER DATABASE {store.engine.url.database} SET synchronous_commit = off")
    store.close()
    assert rows(store, "SHOW synchronous_commit") == [("off",)]
    with store.writing() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_values_behave_alike_on_both_engines(store):
    add(store, "tips", [post(1, text="ÉTÉ Привет", likes=2**40)])
    with store.writing() as connection:
        total, lowered = connection.execute(
            select(func.sum(posts.c.likes), func.min(func.lower(posts.c.text)))
        ).one()
        job = work.job_numbered(connection, work.add_job(connection, "upload", "a\0b", {"name": "a\0b"}))
    assert (total, type(total), lowered) == (2**40, int, "été привет")
    assert (job.title.replace("\0", ""), job.arguments) == ("ab", {"name": "a\0b"})


def test_a_reader_sees_one_moment(store):
    with store.reading() as connection:
        assert work.job_numbered(connection, 1) is None
        with store.writing() as other:
            work.add_job(other, "upload", "", {})
        assert work.job_numbered(connection, 1) is None


def test_writers_take_turns_so_that_no_update_is_lost(store):
    def count_up():
        for _ in range(15):
            with store.writing() as connection:
                done = work.activity_of(connection, "jobs").done or 0
                work.save_activity(connection, work.Activity("jobs", done=done + 1))

    threads = [threading.Thread(target=count_up) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert rows(store, "SELECT done FROM activities") == [(60,)]
