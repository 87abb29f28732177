"""Fits the matcher on the train tweets of CheckThat! 2020 task 2, and measures it.

    OMP_NUM_THREADS=1 python benchmarks/matching.py checkthat2020-claims --fit --cache logits.jsonl

Without `--fit` it measures the bundled weights. Copies of a claim count as one.
benchmarks/verifier/matches.py fits and measures which matches are likely.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.metrics.intervals import bootstrap
from chtrumor_core.models.claims.matching.cross_encoder import CrossEncoder
from chtrumor_core.models.claims.matching.files import copies_of_each, index_of
from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.judging import Hit
from chtrumor_core.models.claims.matching.matcher import Matcher
from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.models.claims.matching.weights import (
    WEIGHTS_FILE,
    Features,
    Logistic,
    Weights,
    bundled_weights,
)
from chtrumor_core.progress import silent
from chtrumor_core.readers import read_posts

TOP = 5
RIVALS = 30  # by each feature: the wrong claims that the first stage learns from
TIMED = 40
OTHER_POSTS = 500


@dataclass(frozen=True)
class Tweet:
    query: str
    vector: np.ndarray
    true: frozenset[int]  # positions in the index


class RememberingCrossEncoder(CrossEncoder):
    def __init__(self, cache: Path | None) -> None:
        super().__init__()
        self._cache = cache
        saved = map(json.loads, cache.read_text().splitlines()) if cache and cache.exists() else ()
        self._known = {(first, second): logit for first, second, logit in saved}

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        new = [pair for pair in pairs if pair not in self._known]
        self._known.update(zip(new, super().relevance(new).tolist(), strict=True))
        if self._cache:
            with self._cache.open("a") as file:
                file.writelines(json.dumps([*pair, self._known[pair]]) + "\n" for pair in new)
        return np.array([self._known[pair] for pair in pairs], dtype=np.float32)


def read_tweets(folder: Path, positions: dict[str, int], matcher: Matcher) -> list[Tweet]:
    true = defaultdict(set)
    for line in (folder / "tweet-vclaim-pairs.qrels").read_text().splitlines():
        tweet_id, _, claim_id, _ = line.split()
        true[tweet_id].add(positions[claim_id])
    posts = [post for post in read_posts(folder / "tweets.queries.tsv") if post.id in true]
    queries = [query_for(post.text) for post in posts]
    rows = zip(posts, queries, matcher.embedder.embed(queries), strict=True)
    return [Tweet(query, vector, frozenset(true[post.id])) for post, query, vector in rows]


def logistic(tweets: Sequence[Tweet], candidates: Sequence[tuple[np.ndarray, Features]]) -> Logistic:
    names = list(candidates[0][1])
    rows = np.concatenate([np.column_stack(list(features.values())) for _, features in candidates])
    right = [at in tweet.true for tweet, (some, _) in zip(tweets, candidates, strict=True) for at in some]
    scale = rows.std(axis=0)
    model = LogisticRegression(max_iter=1000).fit(rows / scale, right)
    weights = {name: round(float(w), 4) for name, w in zip(names, model.coef_[0] / scale, strict=True)}
    return Logistic(round(float(model.intercept_[0]), 4), weights)


def fit(matcher: Matcher, index: ArchiveIndex, tweets: Sequence[Tweet]) -> None:
    nearest = []
    for tweet in tweets:
        features = index.compare(tweet.query, tweet.vector)
        rivals = np.unique([np.argsort(-values)[:RIVALS] for values in features.values()])
        nearest.append((rivals, {name: values[rivals] for name, values in features.items()}))
    first = logistic(tweets, nearest)
    weights = replace(bundled_weights(), first=first)
    shortlists = [matcher.shortlist(index, tweet.query, tweet.vector, weights) for tweet in tweets]
    final = logistic(tweets, [(one.positions[one.is_read], one.read) for one in shortlists])
    source = f"the {len(tweets)} train tweets of CheckThat! 2020 task 2 (Shaar et al. 2020)"
    save("English", source, {"first": asdict(first), "final": asdict(final)})


def save(part: str, source: str, learned: dict[str, object]) -> None:
    saved = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    saved["fitted_on"][part] = source
    saved["learned"] |= learned
    WEIGHTS_FILE.write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")
    bundled_weights.cache_clear()


def precision(true: frozenset[int], ranked: Sequence[int]) -> float:
    """Average precision at TOP."""
    ranks = [rank for rank, position in enumerate(ranked[:TOP], 1) if position in true]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(true)


def show(name: str, values: Sequence[float] | np.ndarray) -> None:
    print(f"  {name}: {bootstrap(lambda drawn: float(np.average(values, weights=drawn)), len(values))}")


def look_up(matcher: Matcher, index: ArchiveIndex, tweet: Tweet, weights: Weights) -> list[Hit]:
    return matcher.match(index, tweet.query, tweet.vector, weights, TOP)


def report(matcher: Matcher, index: ArchiveIndex, tweets: Sequence[Tweet], weights: Weights) -> None:
    plain = defaultdict(list)
    for tweet in tweets:
        features = index.compare(tweet.query, tweet.vector)
        for name, values in (
            features | {"first stage": index.first_scores(features, tweet.vector, weights)}
        ).items():
            plain[name].append(precision(tweet.true, np.argsort(-values)[:TOP].tolist()))
    hits = [look_up(matcher, index, tweet, weights) for tweet in tweets]
    full = [precision(t.true, [hit.position for hit in found]) for t, found in zip(tweets, hits, strict=True)]
    for tweet in tweets:
        read = matcher.retrieve(index, tweet.query, tweet.vector, weights)
        plain["cross-encoder"].append(precision(tweet.true, [hit.position for hit in read]))
    for name, precisions in (plain | {"matcher": full}).items():
        show(f"MAP@5, {name}", precisions)
    show("gain from the verifier", np.subtract(full, plain["cross-encoder"]))


def report_speed(
    name: str, matcher: Matcher, index: ArchiveIndex, queries: Sequence[str], weights: Weights
) -> None:
    """In CPU time, one text at a time, with nothing remembered."""
    embedding, whole = [], []
    for query in queries:
        started = time.process_time()
        [vector] = matcher.embedder.embed([query])
        embedding.append(time.process_time() - started)
        matcher.match(index, query, vector, weights, TOP)
        whole.append(time.process_time() - started)
    print(
        f"  a look-up of {name}: median {np.median(whole) * 1000:.0f} ms, "
        f"slowest {max(whole) * 1000:.0f} ms, in all {sum(whole) / sum(embedding):.1f} times its embedding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with verified_claims.docs.tsv, train/ and dev/")
    parser.add_argument("--fit", action="store_true", help=f"write {WEIGHTS_FILE.name} first")
    parser.add_argument("--split", choices=("train", "dev"), default="dev")
    parser.add_argument("--cache", type=Path, help="a file that keeps the cross-encoder's logits")
    parser.add_argument("--others", type=Path, help="posts that the Snopes set has not checked")
    arguments = parser.parse_args()
    copies = copies_of_each(read_fact_checks([arguments.folder]))
    positions = {check.id: position for position, same in enumerate(copies) for check in same}
    checks = [same[0] for same in copies]
    matcher = Matcher()
    index = index_of(matcher, checks, silent)
    forgetful, remembering = matcher.cross_encoder, RememberingCrossEncoder(arguments.cache)
    matcher.cross_encoder = remembering
    if arguments.fit:
        fit(matcher, index, read_tweets(arguments.folder / "train", positions, matcher))
    weights = bundled_weights()
    tweets = read_tweets(arguments.folder / arguments.split, positions, matcher)
    print(f"{len(tweets)} {arguments.split} tweets, {len(checks):,} claims, threshold {weights.threshold}")
    report(matcher, index, tweets, weights)
    others = []
    if arguments.others:
        others = [query_for(post.text) for post in islice(read_posts(arguments.others), OTHER_POSTS)]
        pairs = zip(others, matcher.embedder.embed(others), strict=True)
        best = [matcher.match(index, query, vector, weights, TOP)[0].score for query, vector in pairs]
        show("other posts with a match", np.array(best) >= weights.threshold)
    if arguments.split == "dev":
        matcher.cross_encoder = forgetful
        for name, queries in (("a dev tweet", [tweet.query for tweet in tweets]), ("another post", others)):
            if queries:
                report_speed(name, matcher, index, queries[:TIMED], weights)


if __name__ == "__main__":
    main()
