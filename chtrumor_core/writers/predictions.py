"""Predictions together with their posts and their model's id, as records that a workspace imports."""

import hashlib
from dataclasses import asdict

from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ScoredPost, ThreadReading
from chtrumor_core.writers.records import post_to_record


def text_hash(text: str) -> str:
    """Shows whether a text was edited after it was scored."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def score_details(scored: ScoredPost) -> dict[str, object]:
    return {
        "trained_on": scored.trained_on,
        **{output.name: scored.outputs.get(output.name) for output in OUTPUTS},
        "cant_judge": scored.cant_judge,
        "sentence": scored.sentence and asdict(scored.sentence),
    }


def phrase_records(scored: ScoredPost) -> list[dict[str, object]]:
    return [{"text": scored.post.text[one.start : one.end], **asdict(one)} for one in scored.phrases]


def score_record(scored: ScoredPost, model_id: str) -> dict[str, object]:
    return {
        **post_to_record(scored.post),
        "score": scored.score,
        **score_details(scored),
        "phrases": phrase_records(scored),
        "model_id": model_id,
        "text_hash": text_hash(scored.post.text),
    }


def reading_record(thread: Thread, reading: ThreadReading, model_id: str) -> dict[str, object]:
    return {
        **asdict(reading),
        "model_id": model_id,
        "thread_hash": thread.fingerprint(),
        "thread_posts": [post_to_record(post) for post in thread.posts],
    }
