"""Adds the three invented case studies to a workspace.

Their readings are the bundled thread model's own, saved by recipes/example_cases.py. So each note stays true
of its case, whichever model a workspace has in use.
"""

import json
from datetime import UTC, datetime

from chtrumor_core.datasets.example_cases import NOTES, READINGS, example_threads
from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.importing import ImportReport, import_posts
from chtrumor_core.records.cases import Findings, Reader, Snapshot
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.store import Store
from chtrumor_core.store.cases import cases

STREAM = "Example cases (invented)"
AUTHOR = "chtrumor"


def missing_examples(store: Store) -> list[Thread]:
    with store.reading() as connection:
        return [thread for thread in example_threads() if not cases.listed(connection, thread.id)]


@needs(Right.PRESENT)
def add_examples(store: Store) -> None:
    """Imports the threads too, so that their attention can be tested on the Thread page."""
    notes, readings = (json.loads(file.read_text(encoding="utf-8")) for file in (NOTES, READINGS))
    threads = example_threads()
    posts = [post for thread in threads for post in thread.posts]
    import_posts(store, posts, ImportReport(STREAM), "the examples' author")
    with store.writing() as connection:
        for thread in reversed(threads):  # the newest case is listed first
            if cases.listed(connection, thread.id):
                continue
            saved, wording = readings[thread.id], notes[thread.id]
            snapshot = Snapshot(
                thread=thread,
                fingerprint=thread.fingerprint(),
                reading=ThreadReading.from_record(saved["reading"]),
                study=ThreadStudy.from_record(saved["study"]),
                reader=Reader(**saved["reader"]),
                findings=Findings(file_verdict=thread.source.veracity, stances={}),
                taken_at=datetime.now(UTC),
            )
            cases.add(connection, wording["title"], wording["note"], AUTHOR, snapshot)
