"""An invented conversation, and cases made of it without a model."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from chtrumor_core.desk.cases import cases
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.records.cases import Case, Findings, Reader, Snapshot
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import Abstention, PostReading, ThreadReading
from chtrumor_core.records.studies import Outcome, ThreadStudy
from chtrumor_core.store.predictions import predictions
from tests.workspaces import READER, post, thread_of, tweet_id

NOON = datetime(2020, 3, 14, 12, tzinfo=UTC)
SAID = [
    ("Harbour_Otter", None, "The town's wells have been closed https://t.co/aB3x"),
    ("heron42", 0, "@Harbour_Otter not true, mine is open"),
    ("vole.bsky.social", 0, "@harbour_otter who says so?"),
    ("Harbour_Otter", 2, "@vole.bsky.social the council, ask @TownClerk."),
    ("newt@pond.example", 1, "@heron42 not true here either"),
    ("heron42", 4, "@newt good to know"),
    ("stoat_9", 0, "Stay safe, all"),
]
POSTS = [
    post(
        number,
        parent,
        text=text,
        author=author,
        created_at=NOON + timedelta(minutes=7 * number),
        url=f"https://x.example/{author}/status/{tweet_id(number)}",
    )
    for number, (author, parent, text) in enumerate(SAID)
]


def model(model_id=READER):
    training = {"track_record": [{"threads": "new events", "verdict": "false", "given": 10, "right": 6}]}
    settings = {"encoder": {"name": "tiny/stand-in"}}
    return ModelFolder(Path("models/otter"), ModelKind.THREAD, model_id, settings, "", None, "", training)


def odds(false):
    return {Veracity.TRUE: 0.1, Veracity.FALSE: false, Veracity.UNVERIFIED: 0.9 - false}


def reading_of(thread, **changes):
    """Takes "not true" for a denial, and attends more to each later post."""
    total = sum(range(1, len(thread.posts) + 1))

    def read(number, one):
        likeliest = Stance.DENY if "not true" in one.text else Stance.COMMENT
        stance = {stance: 0.7 if stance is likeliest else 0.1 for stance in Stance}
        return PostReading(one.id, one.parent_id, stance, number / total)

    posts = tuple(read(number, one) for number, one in enumerate(thread.posts, 1))
    fields = {"id": thread.id, "veracity": odds(0.6), "verdict": Veracity.FALSE, "posts": posts}
    return ThreadReading(**fields | changes)


def study_of(thread):
    """Only the last reply matters."""
    replies = len(thread.replies)
    sure, unsure = (odds(0.6), Veracity.FALSE, None), (odds(0.45), None, Abstention.UNSURE)
    without = {one.id: Outcome(replies - 1, *sure) for one in thread.replies}
    without[thread.posts[-1].id] = Outcome(replies - 1, *unsure)
    timeline = (*(Outcome(count, *unsure) for count in range(replies)), Outcome(replies, *sure))
    return ThreadStudy(without, timeline, None)


def case_of(posts=POSTS, title="Wells", note="", claim=None, **changes):
    thread = Thread(tuple(posts))
    fields = {
        "thread": thread,
        "fingerprint": thread.fingerprint(),
        "reading": reading_of(thread),
        "study": study_of(thread),
        "reader": Reader(id=READER, name="otter", encoder="tiny/stand-in", track_record="Right 6 of 10."),
        "findings": Findings(claim=claim, stances={}),
        "taken_at": NOON,
    }
    return Case(id=3, title=title, note=note, by="ann", snapshot=Snapshot(**fields | changes))


def read(store, model_id=READER, source=0):
    thread = thread_of(store, tweet_id(source))
    reading = reading_of(thread)
    with store.writing() as connection:
        predictions.save_reading(connection, model_id, thread, reading)
    return thread, reading


def save(store, title="Wells", note="See the last reply"):
    return cases.save_case(store, *read(store), model(), title, note, "ann")
