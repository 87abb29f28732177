"""A quick stand-in for the sentence encoder: texts are near when they share most of their words."""

import re
import zlib

import numpy as np

from chtrumor_core.models.claims.stories.linking import SAME_STORY_FROM
from chtrumor_core.models.claims.verifies import Reading
from chtrumor_core.worker.tasks.grouping import Grouper


class WordEmbedder:
    width = 256

    def __init__(self, name="words"):
        self.id = name
        self.embedded = []

    def embed(self, texts):
        self.embedded += texts
        vectors = np.full((len(texts), self.width), 1e-4, dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[zlib.crc32(word.encode()) % self.width] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class ExactEmbedder:
    """Only equal texts are near."""

    id, width = "exact", 256

    def embed(self, texts):
        seeds = (zlib.crc32(text.encode()) for text in texts)
        vectors = [np.random.default_rng(seed).normal(size=self.width) for seed in seeds]
        return [(vector / np.linalg.norm(vector)).astype(np.float32) for vector in vectors]


class UnsureVerifier:
    """Leaves the decision on stories to the similarity."""

    def __init__(self):
        self.pairs = []

    def read(self, pairs):
        self.pairs += pairs
        return [Reading(SAME_STORY_FROM, debunks=False)] * len(pairs)


def grouper_with(store, load=lambda progress: WordEmbedder()):
    return Grouper(store, load, lambda progress: WordEmbedder(), lambda progress: UnsureVerifier())


def group_all(store, embedder=None):
    """As a worker would that has just started, and whose ranker has nothing to do."""
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE posts SET unscored = false")
    grouper = grouper_with(store, lambda progress: embedder or WordEmbedder())
    while grouper.step():
        pass
    with store.reading() as connection:
        assert (
            connection.exec_driver_sql("SELECT error FROM activities WHERE duty = 'grouping'").scalar()
            is None
        )
