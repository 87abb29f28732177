"""A label shown as saved is on disk."""

import shutil
import threading
from contextlib import closing, suppress

import pytest
from filelock import FileLock, Timeout

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.backups.backups import back_up
from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.desk.posts import importing
from chtrumor_core.errors import WorkspaceError
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from tests import stress
from tests.store.schemas import contents
from tests.workspaces import add, assert_sound, post, postgres_server, rows, tweet_id, wait_for

pytestmark = pytest.mark.slow

MANY = [post(number) for number in range(2, 2000)]


def test_no_label_is_lost_during_an_import_and_scoring(store, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 200)
    run = stress.crowd(store, tmp_path, writers=2, labels=25, posts=1000, scorer="score_without_a_model")
    assert len(run.waits) == 50


def test_a_waiting_label_goes_before_the_next_batch(store, home):
    def is_waiting():
        if store.engine.name != "sqlite":
            return rows(store, "SELECT 1 FROM pg_locks WHERE NOT granted")
        with suppress(Timeout), FileLock(home / "chtrumor.db-next", timeout=0):
            return False
        return True

    add(store, "tips", [post(1)])
    labeller = threading.Thread(target=annotate, args=(store, tweet_id(1), Question.VERACITY, "false", "ann"))
    with store.writing():
        labeller.start()
        wait_for(is_waiting)
    with store.writing():
        assert rows(store, "SELECT value FROM annotations") == [("false",)]
    labeller.join()


def test_every_acknowledged_label_survives_kill_9(store):
    assert stress.kills(store, times=2, within_seconds=0.5) >= 2


def label_until_the_disk_is_full(store):
    saved = 0
    with pytest.raises(WorkspaceError, match="Free some disk space"):
        while saved < 5000:
            annotate(store, tweet_id(1), Question.VERACITY, "false", "ann", action=f"{saved:0500}")
            saved += 1
    return saved


def assert_unharmed(store, labels):
    assert rows(store, "SELECT count(*) FROM annotations") == [(labels,)]
    assert_sound(store)
    annotate(store, tweet_id(1), Question.VERACITY, "true", "ann")
    add(store, "many", MANY)


@pytest.mark.parametrize("mount", [True, False], ids=["tmpfs where allowed", "file size limit"])
def test_a_full_disk_gives_a_message_and_harms_nothing(tmp_path, monkeypatch, mount, frozen_today):
    with closing(stress.SmallDisk(tmp_path / "disk", mount=mount)) as disk:
        monkeypatch.setenv("CHTRUMOR_HOME", str(disk.folder))
        with closing(Store.open()) as store:
            add(store, "tips", [post(1)])
            nightly = back_up(disk.folder / "nightly.zip")
            earlier = nightly.read_bytes()
            store.close()
            with disk.nearly_full():
                labels = label_until_the_disk_is_full(store)
                before = contents(store)
                for attempt in (
                    lambda: add(store, "many", MANY),
                    lambda: back_up(nightly),
                    lambda: restore(nightly),
                    lambda: restore(frozen_today),
                ):
                    with pytest.raises(WorkspaceError, match=r"(free|disk) space"):
                        attempt()
                if disk.is_real:
                    assert restore_count(back_up(tmp_path), tmp_path) == labels
            assert labels and contents(store) == before
            assert nightly.read_bytes() == earlier
            assert not list(disk.folder.glob(".*"))
            assert_unharmed(store, labels)


def restore_count(backup, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHTRUMOR_HOME", str(folder / "elsewhere"))
        return restore(backup).rows["annotations"]


def test_a_full_disk_under_postgres(request, monkeypatch):
    server = postgres_server(request)
    with closing(stress.SmallDisk(server.folder / "disk", megabytes=20)) as disk:
        if not disk.is_real:
            pytest.skip("needs to mount a small file system")
        shutil.chown(disk.folder, "nobody")
        server.run(f"CREATE TABLESPACE small LOCATION '{disk.folder}'")
        name = server.new_database("TEMPLATE migrated TABLESPACE small")
        monkeypatch.setenv("CHTRUMOR_DATABASE_URL", server.url(name))
        with closing(Store.open()) as store:
            add(store, "tips", [post(1)])
            with disk.nearly_full():
                labels = label_until_the_disk_is_full(store)
            assert_unharmed(store, labels)
        server.run(f"DROP DATABASE {name} WITH (FORCE)")
        server.run("DROP TABLESPACE small")
