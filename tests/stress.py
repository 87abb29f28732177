"""Hard use by real processes: small in the tests, at full size in benchmarks/durability.py."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from subprocess import PIPE

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.posts import importing
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store import Store
from chtrumor_core.store.predictions import backlog, predictions
from tests.workspaces import RANKER, add, assert_sound, post, python, rows, tweet_id, wait_for

_POSTS_TO_LABEL = 50
_FIRST_IMPORTED = 1000


@dataclass
class Crowd:
    waits: list[float]  # for each label, the seconds until it was acknowledged
    import_seconds: float
    scored_during_import: int


def crowd(store, folder, *, writers, labels, posts, scorer):
    """Processes label during an import and scoring, a burst after each batch. Any error fails the run."""
    add(store, "to label", map(post, range(_POSTS_TO_LABEL)))
    file = folder / "crowd.jsonl"
    with file.open("w") as out:
        for one in _invented(_FIRST_IMPORTED, posts):
            print(json.dumps({"id": one.id, "text": one.text, "parent_id": one.parent_id}), file=out)
    with ExitStack() as running:
        scoring = running.enter_context(_process(scorer))
        labellers = [running.enter_context(_process("label_on_cue", f"writer {n}")) for n in range(writers)]
        assert [one.stdout.readline() for one in labellers] == ["ready\n"] * writers
        wait_for(lambda: _count(store, "scores"), seconds=300)

        def cue(_task, done, _total):
            for labeller in labellers:
                print(labels * done // posts, file=labeller.stdin, flush=True)

        started = time.monotonic()
        importing.import_files(store, [file], "imported", progress=cue)
        seconds, scored = time.monotonic() - started, _count(store, "scores")
        acknowledged = [json.loads(line) for one in labellers for line in one.communicate()[0].splitlines()]
        while scoring.poll() is None and _count(store, "posts WHERE unscored"):
            time.sleep(posts / 20_000)  # counting takes longer, the more there are
        assert [one.returncode for one in (scoring, *labellers)] == [None] + [0] * writers
    assert len(acknowledged) == writers * labels
    assert sorted(_stored_labels(store)) == sorted(tuple(label) for *label, _ in acknowledged)
    assert _count(store, "posts") == posts + _POSTS_TO_LABEL
    assert _count(store, "scores") == _count(
        store, "posts WHERE thread_id = id OR id IN (SELECT post_id FROM annotations)"
    )
    assert_sound(store)
    return Crowd([wait for *_, wait in acknowledged], seconds, scored)


def kills(store, *, times, within_seconds):
    """Kills a process that labels, imports and scores. Returns how many labels it had acknowledged."""
    add(store, "to label", map(post, range(_POSTS_TO_LABEL)))
    chance, acknowledged = random.Random(9), set()
    for attempt in range(times):
        store.close()  # so that the next to open the database has to recover it
        with _process("do_everything", attempt) as victim:
            first = victim.stdout.readline()
            time.sleep(chance.uniform(0, within_seconds))
            victim.kill()
            said = first + victim.stdout.read()
            assert victim.wait() == -signal.SIGKILL
        acknowledged |= {tuple(json.loads(line)[:-1]) for line in said.split("\n")[:-1]}
        Store.open()
        assert acknowledged <= set(_stored_labels(store))
        assert _count(store, "posts") == _count(store, "memberships")  # no half of a batch
        assert_sound(store)
    return len(acknowledged)


class SmallDisk:
    """A real file system where mounting is allowed, and otherwise a limit on the size of files."""

    def __init__(self, folder, *, mount=True, megabytes=8):
        folder.mkdir(parents=True)
        self.folder = folder
        command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        can_try = mount and sys.platform == "linux" and os.geteuid() == 0
        self.is_real = can_try and not subprocess.run(command, capture_output=True).returncode

    @contextmanager
    def nearly_full(self, room=100_000):
        if self.is_real:
            space = os.statvfs(self.folder)
            (self.folder / "filler").write_bytes(bytes(space.f_bavail * space.f_frsize - room))
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, limits if self.is_real else (room, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            (self.folder / "filler").unlink(missing_ok=True)

    def close(self):
        if self.is_real:
            subprocess.run(["umount", "--lazy", self.folder], check=True)


@contextmanager
def _process(role, *arguments):
    root = Path(__file__).resolve().parents[1]
    with python("-m", "tests.stress", role, *arguments, stdin=PIPE, stdout=PIPE, cwd=root) as process:
        try:
            yield process
        finally:
            process.kill()


def _count(store, rows_in):
    return rows(store, f"SELECT count(*) FROM {rows_in}")[0][0]


def _stored_labels(store):
    return rows(store, "SELECT action, post_id, value FROM annotations")


def _invented(first, how_many):
    """Every fifth is a reply."""
    for number in range(first, first + how_many):
        text = f"People in town {number} say that the hospital has closed {number % 97} wards this morning"
        yield post(number, parent=number - 1 if number % 5 == 4 else None, text=text)


# What the processes do.


def _label(store, name, number):
    label = f"{name} {number}", tweet_id(number % _POSTS_TO_LABEL), "yes" if number % 3 else "no"
    started = time.monotonic()
    annotate(store, label[1], Question.CHECK_WORTHY, label[2], name, action=label[0])
    print(json.dumps([*label, round(time.monotonic() - started, 4)]), flush=True)


def label_on_cue(store, name):
    print("ready", flush=True)
    done = 0
    for due in map(int, sys.stdin):
        for number in range(done, due):
            _label(store, name, number)
        done = due


def score_with_the_ranker(store):
    from tests.workspaces import Predictor

    predictor = Predictor(store)
    while True:
        predictor.step() or time.sleep(0.25)


def score_without_a_model(store):
    while True:
        with store.reading() as connection:
            waiting = backlog.unscored_posts(connection, RANKER, 500)
        time.sleep(0.05)  # in the model's place
        with store.writing() as connection:
            predictions.save_scores(connection, RANKER, [ScoredPost(one, 0.5, False) for one in waiting])
            backlog.unflag_scored(connection, RANKER)


def do_everything(store, attempt):
    importing._POSTS_PER_TRANSACTION = 100  # so that a kill often meets a label, not always a batch
    threading.excepthook = lambda failure: (threading.__excepthook__(failure), os._exit(1))
    posts = _invented(_FIRST_IMPORTED + int(attempt) * 10**6, 10**6)
    threading.Thread(target=add, args=(store, "imported", posts), daemon=True).start()
    threading.Thread(target=score_without_a_model, args=(store,), daemon=True).start()
    for number in count():
        _label(store, f"victim {attempt}", number)


if __name__ == "__main__":
    globals()[sys.argv[1]](Store.open(), *sys.argv[2:])
