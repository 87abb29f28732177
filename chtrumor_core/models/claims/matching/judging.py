"""The decision on the fact-checks that were retrieved for a post."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.models.claims.matching.weights import WORTH_READING, Features, Weights, bundled_weights
from chtrumor_core.models.claims.verifies import Reading, Verifies

_EDITION = 4  # raise it when `judge` or the verifier changes, and the worker looks every claim up again
_MOST_VERIFIED = 5
_SUREST = 0.999  # keeps the log odds of a retrieval score finite


@dataclass(frozen=True, slots=True)
class Judgement:
    score: float  # from 0 to 1
    likely: bool = False  # the post is about this very claim
    debunks: bool = False  # it argues against the claim, instead of spreading it


def matcher_id() -> str:
    return f"{bundled_weights().id}-{_EDITION}"


def judge(
    verifier: Verifies, post: str, claims: Sequence[str], scores: Sequence[float], weights: Weights
) -> list[Judgement]:
    """For each fact-check's claim, given its retrieval score. The best comes first."""
    readings = verify(verifier, post, claims, scores)
    verified = weights.verified.chances(features_of(readings, scores)).tolist()
    judged = [
        Judgement(score, score >= weights.threshold, reading.debunks)
        for score, reading in zip(verified, readings, strict=True)
    ]
    return judged + [Judgement(min([score, WORTH_READING, *verified])) for score in scores[len(judged) :]]


def verify(verifier: Verifies, post: str, claims: Sequence[str], scores: Sequence[float]) -> list[Reading]:
    """Of the first few claims, while their retrieval scores are worth it."""
    count = sum(score >= WORTH_READING for score in scores[:_MOST_VERIFIED])
    return verifier.read([(post, query_for(claim)) for claim in claims[:count]])


def features_of(readings: Sequence[Reading], scores: Sequence[float]) -> Features:
    retrieved = np.minimum(scores[: len(readings)], _SUREST)
    return {
        "retrieval": np.log(retrieved / (1 - retrieved)),
        "verifier": np.array([reading.same_claim for reading in readings]),
    }
