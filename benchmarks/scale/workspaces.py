"""An imported workspace, finished as the worker would have: with synthetic scores, vectors and readings."""

import hashlib
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from sqlalchemy import func, select, update

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims.claims import claims_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.posts import Question, Stance, Thread, Veracity
from chtrumor_core.records.predictions import PostReading, ThreadReading
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims.claim_tables import claim_posts, claims, post_vectors
from chtrumor_core.store.engine.engines import sqlite_engine
from chtrumor_core.store.engine.statements import in_chunks, insert_columns, upsert
from chtrumor_core.store.posts import threads
from chtrumor_core.store.predictions.denials import read_denials
from chtrumor_core.store.queue import tallies
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import posts, readings, scores
from chtrumor_core.store.tables import threads as thread_rows
from chtrumor_core.worker.tasks.indexing import Indexer

STREAM = "benchmark"
_BATCH = 20_000
_LABELLED, _DISMISSED, _SHORTLISTED = 200, 100, 30


def opened(home: Path) -> "closing[Store]":
    return closing(Store(sqlite_engine(home / "chtrumor.db")))


def finish(store: Store, embedder_id: str, width: int) -> None:
    claim_of: dict[bytes, int] = {}
    for ids, texts in _batches(store):
        # Copies share their score and their claim.
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        with store.writing() as connection:
            _score(connection, ids, keys)
            _group(connection, ids, keys, claim_of, embedder_id, width)
    with store.writing() as connection:
        _read_threads(connection)
        connection.execute(update(posts).values(unscored=False, ungrouped=False))
    _work_a_morning(store)
    indexer = Indexer(store)
    while indexer.step():
        pass


def _batches(store: Store) -> Iterator[tuple[list[str], list[str]]]:
    with store.reading() as connection:
        latest = connection.scalar(select(func.max(sources.c.position))) or 0
    for start in range(0, latest + 1, _BATCH):
        query = select(posts.c.id, posts.c.text).join_from(sources, posts)
        with store.reading() as connection:
            rows = connection.execute(
                query.where(sources.c.position.between(start, start + _BATCH - 1))
            ).all()
        yield [row.id for row in rows], [row.text for row in rows]


class _Outputs(dict[str, float]):
    """`insert_columns` takes only hashable values."""

    __hash__ = object.__hash__  # type: ignore[assignment]


def _score(connection: Connection, ids: list[str], keys: list[bytes]) -> None:
    def chances(at: int, rarity: int) -> list[float]:
        return [(int.from_bytes(key[at : at + 5]) / 2**40) ** rarity for key in keys]

    model = {"model_id": [find_model(ModelKind.RANKER).id] * len(ids), "trained_on": [False] * len(ids)}
    pairs = zip(chances(5, 1), chances(10, 12), strict=True)
    outputs = {"score": chances(0, 4), "outputs": [_Outputs(claim=claim, harm=harm) for claim, harm in pairs]}
    with tallies.kept_true(connection, ids):
        insert_columns(connection, scores, {"post_id": ids, **model, **outputs})


def _group(
    connection: Connection,
    ids: list[str],
    keys: list[bytes],
    claim_of: dict[bytes, int],
    embedder: str,
    width: int,
) -> None:
    leads = []
    for post_id, key in zip(ids, keys, strict=True):
        if key not in claim_of:
            claim_of[key] = len(claim_of) + 1
            leads.append(post_id)
    # A third of the claims join an earlier one's story, which makes a few stories large.
    chance, numbers = random.Random(len(claim_of)), range(len(claim_of) - len(leads) + 1, len(claim_of) + 1)
    stories = [number if number % 3 else 3 * int(number / 3 * chance.random() ** 2) + 1 for number in numbers]
    made = {
        "created_at": [datetime.now(UTC)] * len(leads),
        "story_id": stories,
        "story_turn": [1] * len(leads),
    }
    insert_columns(connection, claims, {"post_id": leads, **made})
    placed = {"claim_id": [claim_of[key] for key in keys], "wording": [key.hex() for key in keys]}
    insert_columns(connection, claim_posts, {"post_id": ids, "pinned": [False] * len(ids), **placed})
    vectors = np.random.default_rng(len(claim_of)).standard_normal((len(ids), width), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    leading = set(leads)
    embedded = {
        "leads": [one in leading for one in ids],
        "vector": [row.tobytes() for row in vectors.astype("<f2")],
    }
    insert_columns(connection, post_vectors, {"post_id": ids, "embedder": [embedder] * len(ids), **embedded})


def _read_threads(connection: Connection) -> None:
    chance, model_id = random.Random(0), find_model(ModelKind.THREAD).id
    for ids in in_chunks(connection.scalars(select(thread_rows.c.id))):
        read, denied = [], []
        for thread in threads.threads_of(connection, ids):
            row = {"thread_id": thread.id, "model_id": model_id, "fingerprint": thread.fingerprint()}
            denying = [reply.id for reply in thread.replies if chance.random() < 0.1]
            read.append(row | {"reading": asdict(_reading(thread, denying))})
            denied.append(row | {"replies_read": len(thread.replies), "denying": denying})
        upsert(connection, readings, read)
        upsert(connection, read_denials, denied)
    connection.execute(update(thread_rows).values(unread=False))


def _reading(thread: Thread, denying: list[str]) -> ThreadReading:
    def stance(post_id: str) -> dict[Stance, float]:
        return {one: float(one is (Stance.DENY if post_id in denying else Stance.COMMENT)) for one in Stance}

    read = tuple(PostReading(p.id, p.parent_id, stance(p.id), 1 / len(thread.posts)) for p in thread.posts)
    return ThreadReading(thread.id, dict.fromkeys(Veracity, 1 / 3), None, read)


def _work_a_morning(store: Store) -> None:
    """Labels and decisions on posts near the top."""
    chance = random.Random(0)
    with store.reading() as connection:
        best = select(scores.c.post_id).order_by(scores.c.score.desc()).offset(60).limit(1000)
        top = list(connection.scalars(best))
    for post_id in chance.sample(top, _LABELLED):
        annotate(store, post_id, Question.CHECK_WORTHY, chance.choice(["yes", "no"]), "benchmark")
    for status, count in ((Status.DISMISSED, _DISMISSED), (Status.TO_CHECK, _SHORTLISTED)):
        change(store, set(claims_of(store, chance.sample(top, count)).values()), "benchmark", status=status)
