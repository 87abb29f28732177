import io
import json
import random
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest

from chtrumor_core.desk import background
from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.backups.backup_file import DATABASE, MANIFEST, unpack_backup, write_backup
from chtrumor_core.desk.backups.backups import back_up
from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store, work
from tests.store.schemas import contents, fill
from tests.workspaces import (
    add,
    assert_sound,
    only_postgres,
    only_sqlite,
    post,
    python,
    rows,
    tweet_id,
    wait_for,
)

FILES = {
    "models/ranker/mine/model.json": b"{}",
    "models/ranker/mine/weights.safetensors": bytes(range(256)),
    "models/ranker-in-use.txt": b"mine\n",
    "datasets/pheme/all.jsonl": b"",
    "uploads/waiting/café.csv": b"text\nhello\n",
}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def files_in(home):
    found = {path.relative_to(home).as_posix(): path for path in home.rglob("*") if path.is_file()}
    return {
        name: path.read_bytes() for name, path in found.items() if not name.startswith(("backups", DATABASE))
    }


def without_leases(tables):
    return {name: found for name, found in tables.items() if name != "leases"}


@pytest.fixture
def backup_of(frozen_today, tmp_path):
    """Makes a backup with rows in every table, after running some SQL on them."""

    def make(sql="", files=FILES):
        database = shutil.copy(frozen_today, tmp_path / "edited.db")
        with closing(sqlite3.connect(database)) as connection:
            connection.executescript(sql)
        members = {DATABASE: database.read_bytes()} | files
        write_backup(tmp_path / "made.zip", ((name, io.BytesIO(one)) for name, one in members.items()))
        return tmp_path / "made.zip"

    return make


@pytest.fixture
def in_use(store, home):
    """A workspace with work in it. Returns a check that it is still just so."""
    add(store, "today", [post(70)])
    annotate(store, tweet_id(70), Question.VERACITY, "true", "ann")
    put(home, {"models/thread/today/model.json": b"today's"})
    before = contents(store), files_in(home)
    return lambda: (contents(store), files_in(home)) == before


def test_a_backup_brings_back_all_of_it_on_another_machine(store, home, chtrumor, tmp_path, monkeypatch):
    fill(store)
    put(home, FILES)
    monkeypatch.chdir(tmp_path)
    backup = tmp_path / chtrumor("backup").out.strip()
    assert backup.stat().st_mode & 0o077 == 0

    monkeypatch.setenv("CHTRUMOR_HOME", str(tmp_path / "other"))
    monkeypatch.delenv("CHTRUMOR_DATABASE_URL", raising=False)
    result = chtrumor("restore", backup)
    assert "2 streams, 4 posts, 8 annotations, 1 model." in result.out
    assert "warning: Collectors" in result.err
    assert {path.name for path in (tmp_path / "other").iterdir()} == {
        DATABASE,
        "models",
        "datasets",
        "uploads",
    }
    assert files_in(tmp_path / "other") == FILES
    with closing(Store.open()) as other:
        assert without_leases(contents(other)) == without_leases(contents(store))
        assert add(other, "next", [post(9)]).id == add(store, "next", [post(9)]).id
        assert_sound(other)


@pytest.mark.slow
def test_a_restore_replaces_what_is_there_and_can_be_undone(
    store, home, in_use, backup_of, todays_rows, chtrumor
):
    result = chtrumor("restore", backup_of("UPDATE sqlite_sequence SET seq = 40 WHERE name = 'streams'"))
    assert without_leases(contents(store)) == without_leases(todays_rows)
    assert (files_in(home), rows(store, "SELECT * FROM leases")) == (FILES, [])
    assert add(store, "next", [post(9, check_worthy=True)]).id == 41
    assert not in_use()
    assert not chtrumor(*result.out.partition("To undo this: chtrumor ")[2].split()).failed
    assert in_use()
    assert len(list((home / "backups").iterdir())) == 2


@only_postgres
def test_every_sequence_goes_on_after_the_restored_rows(store, backup_of):
    restore(backup_of("DELETE FROM sqlite_sequence"))
    numbered = (
        "SELECT table_name, column_name FROM information_schema.columns WHERE column_default ~ 'nextval'"
    )
    assert len(rows(store, numbered)) > 10
    for table, column in rows(store, numbered):
        following = (
            f"SELECT nextval(pg_get_serial_sequence('{table}', '{column}')) - max({column}) FROM {table}"
        )
        assert rows(store, following) == [(1,)], table


@only_postgres
def test_a_restore_that_fails_late_changes_nothing(store, in_use, backup_of):
    dangling = "UPDATE sqlite_sequence SET seq = 0; DELETE FROM fact_checks; DELETE FROM saved_views"
    with pytest.raises(InputError, match=r"damaged.*foreign key"):
        restore(backup_of(dangling))
    assert in_use()
    assert add(store, "next", [post(9)]).id == 2


def test_a_folder_that_cannot_be_replaced_undoes_the_whole_restore(store, in_use, backup_of, home):
    def block_the_last_folder(task, *_):
        if task == "Restoring":
            (scratch,) = home.glob(".restoring-*")
            put(scratch, {"old/uploads/in-the-way": b""})

    (home / "uploads").mkdir()
    with pytest.raises(WorkspaceError, match="Nothing is lost"):
        restore(backup_of(), block_the_last_folder)
    assert in_use()


@only_sqlite
def test_credentials_stay_out_of_a_backup_and_survive_a_restore(store, home, tmp_path):
    places = ("secrets.toml", ".streamlit/secrets.toml", "token.txt", "models/.env", "models/secrets.toml")
    put(home, FILES | dict.fromkeys(places, b"hunter2"))
    with zipfile.ZipFile(back_up(tmp_path)) as archive:
        assert set(archive.namelist()) == {MANIFEST, DATABASE, *FILES}
    kept = restore(tmp_path / archive.filename).left_out
    assert {((kept if name.startswith("models") else home) / name).read_bytes() for name in places} == {
        b"hunter2"
    }


@only_sqlite
def test_a_linked_model_is_backed_up_and_its_own_folder_never_touched(store, home, tmp_path):
    put(tmp_path, {"disk/big/model.json": b"{}"})
    (tmp_path / "disk/big/loop").symlink_to(tmp_path / "disk/big")
    (home / "models/ranker").mkdir(parents=True)
    (home / "models/ranker/big").symlink_to(tmp_path / "disk/big")
    restore(back_up(tmp_path))
    assert files_in(home) == {"models/ranker/big/model.json": b"{}"}
    assert (tmp_path / "disk/big/model.json").exists()


@only_sqlite
def test_an_upload_that_is_imported_during_a_backup_is_still_in_it(store, home, tmp_path):
    background.submit_upload(store, {"tips.csv": io.BytesIO(b"text\nhello\n")}, "tips")
    uploads = files_in(home)
    restore(back_up(tmp_path, lambda *_: shutil.rmtree(home / "uploads", ignore_errors=True)))
    assert files_in(home) == uploads != {}


def test_a_backup_made_while_others_write_is_of_one_moment(store, tmp_path):
    stop, written = threading.Event(), []

    def write_pairs():
        while not stop.is_set():
            with store.writing() as connection:
                number = work.add_job(connection, "upload", "", {})
                work.save_activity(connection, work.Activity("jobs", done=number))
            written.append(number)

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        acknowledged = wait_for(lambda: len(written))
        unpack_backup(back_up(tmp_path), tmp_path / "unpacked")
    finally:
        stop.set()
        writer.join()
    with closing(sqlite3.connect(tmp_path / "unpacked" / DATABASE)) as copy:
        jobs, done = copy.execute("SELECT count(*), done FROM jobs, activities").fetchone()
    assert jobs == done >= acknowledged


@only_postgres
def test_a_restore_waits_for_a_backup_that_has_begun(store, in_use, backup_of, tmp_path):
    restorer = threading.Thread(target=restore, args=[backup_of()])

    def restore_meanwhile(task, *_):
        if task == "Copying the database":
            restorer.start()
            wait_for(
                lambda: rows(store, "SELECT 1 FROM pg_locks WHERE NOT granted") or not restorer.is_alive()
            )

    backup = back_up(tmp_path, restore_meanwhile)
    restorer.join()
    assert not in_use()
    restore(backup)
    assert rows(store, "SELECT text FROM posts") == [("Post 70",)]


def test_a_restore_is_refused_while_the_dashboard_runs(store, backup_of, home):
    with store.writing() as connection:
        work.hold_lease(connection, background.WORKER_LEASE, "a worker", 600)
    with pytest.raises(WorkspaceError, match="Stop it"):
        restore(backup_of())
    assert (rows(store, "SELECT * FROM posts"), files_in(home)) == ([], {})


def rezipped(path, change):
    with zipfile.ZipFile(path) as archive:
        members = change({name: archive.read(name) for name in archive.namelist()})
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def with_manifest(path, **changes):
    return rezipped(path, lambda old: old | {MANIFEST: json.dumps(json.loads(old[MANIFEST]) | changes)})


def rewritten(path, change):
    path.write_bytes(change(path.read_bytes()))
    return path


@only_sqlite
def test_an_unusable_backup_is_refused_and_changes_nothing(store, home, in_use, backup_of, chtrumor):
    wrong_index = (
        "PRAGMA writable_schema = ON; "
        "UPDATE sqlite_master SET sql = replace(sql, '(parent_id)', '(text)') "
        "WHERE name = 'ix_posts_parent_id'"
    )
    cases = {
        "is damaged": [
            lambda: rewritten(backup_of(), lambda whole: whole[: len(whole) // 2]),
            lambda: rezipped(backup_of(), lambda old: old | {"models/ranker-in-use.txt": b"other"}),
            lambda: rezipped(backup_of(), lambda old: {name: old[name] for name in (DATABASE, MANIFEST)}),
            lambda: rezipped(backup_of(), lambda old: old | {MANIFEST: b"[]"}),
            lambda: backup_of(files={DATABASE: b"rubbish " * 200}),
            lambda: backup_of(files={"models/../../outside": b""}),
            lambda: backup_of(files={".streamlit/secrets.toml": b""}),
            lambda: backup_of(wrong_index),
            lambda: backup_of("DROP TABLE scores"),
        ],
        "is not a chtrumor backup": [
            lambda: rewritten(backup_of(), lambda _: b""),
            lambda: rewritten(backup_of(), lambda _: b"id,text\n1,hello\n"),
            lambda: rezipped(backup_of(), lambda _: {"holiday.jpg": b""}),
            lambda: backup_of("DROP TABLE alembic_version"),
            lambda: backup_of(files={DATABASE: b""}),
            lambda: home / "models",
        ],
        "newer chtrumor": [
            lambda: with_manifest(backup_of(), format=2),
            lambda: backup_of("UPDATE alembic_version SET version_num = '9999'"),
        ],
        "There is no file": [lambda: home / "absent.zip"],
    }
    for cause, makers in cases.items():
        for number, make in enumerate(makers):
            result = chtrumor("restore", make())
            assert result.failed and cause in result.err, (number, result.err)
    assert in_use()
    assert not (home / "backups").exists() and not (home.parent / "outside").exists()


def test_a_changed_byte_anywhere_is_noticed_or_harmless(tmp_path):
    members = {DATABASE: b"rows " * 50} | FILES
    write_backup(tmp_path / "good.zip", ((name, io.BytesIO(one)) for name, one in members.items()))
    whole, chance, refused = (tmp_path / "good.zip").read_bytes(), random.Random(7), 0
    for attempt in range(100):
        changed = bytearray(whole)
        changed[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        (tmp_path / "bad.zip").write_bytes(changed)
        try:
            unpack_backup(tmp_path / "bad.zip", tmp_path / str(attempt))
        except InputError:
            refused += 1
        else:
            assert {name: (tmp_path / str(attempt) / name).read_bytes() for name in members} == members
    assert refused > 50


@only_sqlite
@pytest.mark.parametrize("zipped_again", [False, True])
def test_a_backup_that_a_browser_unzipped_restores(store, home, backup_of, tmp_path, zipped_again):
    source = tmp_path / "my backup"
    shutil.unpack_archive(backup_of(), source)
    if zipped_again:
        source = tmp_path / shutil.make_archive(tmp_path / "again", "zip", tmp_path, source.name)
    assert restore(source).rows["posts"] == 4
    assert files_in(home) == FILES


def test_a_database_file_restores_with_its_log_and_leaves_the_models(store, home, tmp_path):
    put(home, FILES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHTRUMOR_DATABASE_URL", f"sqlite:///{tmp_path / 'other.db'}")
        other = Store.open()
    with closing(other):
        add(other, "tips", [post(1)])
        assert (tmp_path / "other.db-wal").stat().st_size
        restore(tmp_path / "other.db")
    assert (rows(store, "SELECT text FROM posts"), files_in(home)) == ([("Post 1",)], FILES)


@only_sqlite
@pytest.mark.parametrize("where", ["header", "table"])
def test_a_damaged_database_is_not_backed_up_but_is_kept_by_a_restore(store, home, in_use, backup_of, where):
    ((page,),) = rows(store, "SELECT rootpage FROM sqlite_master WHERE name = 'posts'")
    store.close()
    at = 0 if where == "header" else (page - 1) * 4096
    broken = rewritten(
        home / DATABASE, lambda whole: whole[:at] + b"?" * 4096 + whole[at + 4096 :]
    ).read_bytes()
    with pytest.raises(WorkspaceError, match=r"damaged.*chtrumor restore"):
        back_up(home.parent / "nightly.zip")
    restored = restore(backup_of())
    assert (restored.damaged / DATABASE).read_bytes() == broken
    with zipfile.ZipFile(restored.earlier) as earlier:
        assert earlier.read("models/thread/today/model.json") == b"today's"
    assert rows(store, "SELECT count(*) FROM posts") == [(4,)]
    assert rows(store, "PRAGMA journal_mode") == [("wal",)]


@only_sqlite
def test_an_earlier_release_can_go_back_to_its_backup(store, backup_of, tmp_path):
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        connection.exec_driver_sql("CREATE TABLE moods AS SELECT 'calm' AS mood")
    unpack_backup(restore(backup_of()).earlier, tmp_path / "earlier")
    with closing(sqlite3.connect(tmp_path / "earlier" / DATABASE)) as earlier:
        assert earlier.execute("SELECT * FROM moods").fetchall() == [("calm",)]
    Store.open()


def test_another_programs_database_is_never_restored_over(home, backup_of):
    home.mkdir()
    with closing(sqlite3.connect(home / DATABASE)) as theirs:
        theirs.execute("CREATE TABLE recipes (name)")
    before = (home / DATABASE).read_bytes()
    with pytest.raises(WorkspaceError, match="another program"):
        restore(backup_of())
    assert (home / DATABASE).read_bytes() == before


@only_sqlite
def test_a_backup_replaces_only_an_earlier_backup(store, home, in_use, chtrumor, tmp_path):
    assert "is not a backup" in chtrumor("backup", home / DATABASE).err
    for arguments in (
        [tmp_path / "new/nightly.zip"],
        ["-o", tmp_path / "new/nightly.zip"],
        [f"{tmp_path}/new/"],
    ):
        assert not chtrumor("backup", *arguments).failed
    assert len(list((tmp_path / "new").iterdir())) == 2
    assert back_up(tmp_path) != back_up(tmp_path)
    assert in_use()


def test_a_missing_workspace_is_an_error_and_not_an_empty_backup(chtrumor, home, tmp_path):
    result = chtrumor("backup", tmp_path / "nightly.zip")
    assert result.failed and "CHTRUMOR_HOME" in result.err
    assert not (tmp_path / "nightly.zip").exists() and not (home / DATABASE).exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dies_at", "is_restored"),
    [("folder_swap.work.hold_lease", False), ("restoring._Replacement._keep_what_no_backup_holds", True)],
)
def test_after_a_killed_restore_the_folders_match_the_database(
    store, home, in_use, backup_of, dies_at, is_restored
):
    program = (
        "import os, sys, pathlib; from chtrumor_core.desk.backups import restoring;"
        "from chtrumor_core.store.backups import folder_swap;"
        f"{dies_at} = lambda *_: os._exit(9); restoring.restore(pathlib.Path(sys.argv[1]))"
    )
    assert python("-c", program, backup_of()).wait() == 9
    Store.open().close()
    if is_restored:
        assert files_in(home) == FILES and ("today",) not in rows(store, "SELECT name FROM streams")
    else:
        assert in_use()
