"""The decision on the fact-checks that were retrieved for a post."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.models.claims.matching.weights import WORTH_READING, Features, Weights, bundled_weights
from chtrumor_core.models.claims.verifies import Reading, Verifies
from chtrumor_core.records.fact_checks import THIS_DESK, FactCheck

_EDITION = 4  # raise it when `judge` or the verifier changes, and the worker looks every claim up again
_MOST_VERIFIED = 5
_SUREST = 0.999  # keeps the log odds of a retrieval score finite


@dataclass(frozen=True, slots=True)
class Hit:
    """A fact-check that was found for a post."""

    position: int  # in the index
    score: float  # from 0 to 1
    likely: bool = False  # the post is about this very claim
    debunks: bool = False  # it argues against the claim, instead of spreading it


def matcher_id() -> str:
    return f"{bundled_weights().id}-{_EDITION}"


def judge(
    verifier: Verifies, post: str, hits: Sequence[Hit], checks: Sequence[FactCheck], weights: Weights
) -> list[Hit]:
    """Rescores the retrieved hits, which come best first, and keeps their order. `checks` are the index's."""
    by_claim = _verified(verifier, post, hits, [checks[hit.position].claim for hit in hits], weights)
    judged = []
    for retrieved, hit in zip(hits, by_claim, strict=True):
        check = checks[hit.position]
        # The desk's statement may be terse. Its own checks have the checked post as their title.
        if check.publisher == THIS_DESK and check.title and not hit.likely:
            (by_title,) = _verified(verifier, post, [retrieved], [check.title], weights)
            hit = replace(hit, score=max(hit.score, by_title.score), likely=by_title.likely)
        judged.append(replace(hit, debunks=hit.debunks and not check.is_a_headline))
    return judged


def _verified(
    verifier: Verifies, post: str, hits: Sequence[Hit], claims: Sequence[str], weights: Weights
) -> list[Hit]:
    """A hit that the verifier doesn't read is never likely, and never outranks one that it has read."""
    scores = [hit.score for hit in hits]
    readings = verify(verifier, post, claims, scores)
    verified = weights.verified.chances(features_of(readings, scores)).tolist()
    read = [
        Hit(hit.position, score, score >= weights.threshold, reading.debunks)
        for hit, score, reading in zip(hits, verified, readings, strict=False)
    ]
    return read + [Hit(hit.position, min([hit.score, WORTH_READING, *verified])) for hit in hits[len(read) :]]


def verify(verifier: Verifies, post: str, claims: Sequence[str], scores: Sequence[float]) -> list[Reading]:
    """Has the verifier read the first few claims, except those with a low retrieval score."""
    count = sum(score >= WORTH_READING for score in scores[:_MOST_VERIFIED])
    return verifier.read([(post, query_for(claim)) for claim in claims[:count]])


def features_of(readings: Sequence[Reading], scores: Sequence[float]) -> Features:
    retrieved = np.minimum(scores[: len(readings)], _SUREST)
    return {
        "retrieval": np.log(retrieved / (1 - retrieved)),
        "verifier": np.array([reading.same_claim for reading in readings]),
    }
