"""What grouping 90,000 tweets costs beside 9,000, and its precision. See docs/models/claims.md.

    OMP_NUM_THREADS=1 python benchmarks/grouping.py covidsenti/tweets.csv.gz --cache vectors.npz

Costs are CPU time. `--pairs FILE` writes the random merged pairs whose labels are in grouping-labels.tsv.
"""

import argparse
import csv
import hashlib
import os
import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.linalg import null_space
from scipy.stats import binomtest, ortho_group
from sqlalchemy import select, update

from chtrumor_core.desk.posts.importing import ImportReport, import_posts
from chtrumor_core.models.claims.embedding import Embedder
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.claims.stories.linking import SAME_STORY_FROM
from chtrumor_core.models.claims.verifies import Reading
from chtrumor_core.readers import read_posts
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Store, tables
from chtrumor_core.store.claims import grouping
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.worker.tasks.grouping import Grouper

LABELS = Path(__file__).with_name("grouping-labels.tsv")
HELD_OUT = slice(10_000, 19_000)  # the thresholds and guards were chosen on the posts before these
COPY_MARKS = "qa qb qc qd qe qf qg qh qi qj"
PAIRS = 100

Pair = tuple[Post, Post]


class MeteredEmbedder:
    """Remembers each text's vector and, as a last column, the time that it took. Every use is charged."""

    def __init__(self, cache: Path | None) -> None:
        self._embedder = Embedder()
        self.id, self.width = self._embedder.id, self._embedder.width
        self.charged = self.spent = 0.0
        self._cache = cache
        self._known: dict[str, np.ndarray] = {}
        if cache and cache.exists():
            with np.load(cache) as saved:
                self._known = dict(zip(saved["keys"].tolist(), saved["rows"], strict=True))

    def rows(self, texts: Sequence[str]) -> np.ndarray:
        started = time.process_time()
        keys = [_key(text) for text in texts]
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}:
            vectors = self._embedder.embed(list(new.values()))
            each = np.float32((time.process_time() - started) / len(new))
            self._known.update(zip(new, (np.append(vector, each) for vector in vectors), strict=True))
        return np.array([self._known[key] for key in keys]).reshape(len(keys), self.width + 1)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        started = time.process_time()
        rows = self.rows(texts)
        self.charged += float(rows[:, -1].sum())
        self.spent += time.process_time() - started
        return rows[:, :-1]

    def assume(self, texts: Sequence[str], rows: np.ndarray) -> None:
        self._known.update(zip(map(_key, texts), rows, strict=True))

    def save(self) -> None:
        if self._cache:
            np.savez(self._cache, keys=list(self._known), rows=np.stack(list(self._known.values())))


class NoVerifier:
    """Stories are timed by benchmarks/stories.py. Here their similarity alone decides, which costs little."""

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        return [Reading(SAME_STORY_FROM, debunks=False)] * len(pairs)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Run:
    embedding: float
    rest: float  # searching, guards and the database
    merged: list[Pair]  # each post that joined a claim, after that claim's first


def run(posts: Sequence[Post], embedder: MeteredEmbedder) -> Run:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHTRUMOR_HOME"] = home
        os.environ.pop("CHTRUMOR_DATABASE_URL", None)
        store = Store.open()
        import_posts(store, posts, ImportReport("benchmark"), "nobody")
        with store.writing() as connection:
            connection.execute(update(tables.posts).values(unscored=False))  # nothing to give way to
        embedder.charged = embedder.spent = 0.0
        started = time.process_time()
        grouper = Grouper(
            store, lambda progress: embedder, lambda progress: embedder, lambda progress: NoVerifier()
        )
        while grouper.step():
            pass
        rest = time.process_time() - started - embedder.spent
        with store.reading() as connection:
            assert not grouping.waiting(connection), "grouping failed"
            joined = select(claim_posts.c.post_id, claims.c.post_id).join_from(claim_posts, claims)
            first_of = {post_id: first for post_id, first in connection.execute(joined)}  # noqa: C416
        store.close()
    by_id = {post.id: post for post in posts}
    merged = [(by_id[first_of[post.id]], post) for post in posts if first_of[post.id] != post.id]
    counts = f"{len(posts):,} posts, {len(posts) - len(merged):,} claims"
    print(f"{counts}: embedding {embedder.charged:.1f} s, the rest {rest:.1f} s", flush=True)
    return Run(embedder.charged, rest, merged)


def tenfold(posts: Sequence[Post], embedder: MeteredEmbedder) -> list[Post]:
    """Ten marked copies, each with the real vectors turned at random about their mean.

    That keeps every cosine within a copy, and leaves the copies on one subject but with no claim in common.
    """
    rows = embedder.rows([Wording.of(post).text for post in posts])
    vectors, costs = rows[:, :-1], rows[:, -1:]
    across = null_space(vectors.mean(axis=0, keepdims=True))
    spread = vectors @ across
    copies = []
    for seed, mark in enumerate(COPY_MARKS.split()):
        turned = vectors + (spread @ ortho_group.rvs(across.shape[1], random_state=seed) - spread) @ across.T
        copy = [replace(post, id=f"{post.id}-{mark}", text=f"{post.text} {mark}") for post in posts]
        embedder.assume([Wording.of(post).text for post in copy], np.hstack([turned, costs], dtype="f4"))
        copies += copy
    return copies


def is_reworded(pair: Pair) -> bool:
    return Wording.of(pair[0]).key != Wording.of(pair[1]).key


def samples(merged: Sequence[Pair]) -> dict[str, list[Pair]]:
    shuffled = random.Random(0).sample(merged, len(merged))
    reworded = list(filter(is_reworded, shuffled))
    print(f"{len(merged):,} merged pairs, {len(reworded):,} of them not exact copies")
    return {"any": shuffled[:PAIRS], "reworded": reworded[:PAIRS]}


def report_precision(name: str, pairs: Sequence[Pair]) -> None:
    with LABELS.open(newline="") as file:
        labels = {(row["first"], row["post"]): row["same"] for row in csv.DictReader(file, delimiter="\t")}
    found = [labels.get((first.id, post.id)) for first, post in pairs]
    if None in found:
        print(f"{name}: {found.count(None)} of these pairs have no label. Write them out with --pairs.")
        return
    low, high = binomtest(found.count("1"), len(found)).proportion_ci(method="wilson")
    print(
        f"{name}: precision {found.count('1')}/{len(found)} (95% interval {low:.2f} to {high:.2f}), "
        f"model-labelled; {sum(map(is_reworded, pairs))} are not exact copies"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tweets", type=Path)
    parser.add_argument("--cache", type=Path, help="an .npz file that keeps vectors and their costs")
    parser.add_argument("--pairs", type=Path, help="where to write the sampled pairs, with their texts")
    arguments = parser.parse_args()
    posts = list(read_posts(arguments.tweets))[HELD_OUT]
    embedder = MeteredEmbedder(arguments.cache)
    small = run(posts, embedder)
    embedder.save()
    drawn = samples(small.merged)
    if arguments.pairs:
        with arguments.pairs.open("w", newline="", encoding="utf-8") as file:
            distinct = dict.fromkeys(pair for pairs in drawn.values() for pair in pairs)
            csv.writer(file, delimiter="\t").writerows((a.id, b.id, a.text, b.text) for a, b in distinct)
    for name, pairs in drawn.items():
        report_precision(name, pairs)
    large = run(tenfold(posts, embedder), embedder)
    ratio = (large.embedding + large.rest) / (small.embedding + small.rest)
    print(
        f"Ten times the posts cost {ratio:.1f} times as much, {large.rest / small.rest:.1f} without embedding"
    )


if __name__ == "__main__":
    main()
