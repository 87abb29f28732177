"""Fits and measures the matcher outside English, on CheckThat! 2025 task 2 (Sundriyal et al. 2025).

    python -m benchmarks.matching_languages DATA [--fit]

Each post comes with the claim that a fact-checker wrote for it. Half of the claims are for fitting, and
half for measuring. For matching across languages, the posts of benchmarks/story-tests/written-test.tsv that
are not in English are looked up among one English wording of each story.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks import stories
from benchmarks.matching import RIVALS, Tweet, logistic, look_up, precision, save, show
from benchmarks.verifier.sources import normalised
from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.matcher import Matcher
from chtrumor_core.models.claims.matching.texts import is_english, query_for
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.records.fact_checks import FactCheck


def prepared(
    matcher: Matcher, pairs: list[tuple[str, str]], others: list[str]
) -> tuple[ArchiveIndex, list[Tweet]]:
    claims = list(dict.fromkeys([*(claim for _, claim in pairs), *others]))
    checks = [FactCheck(id=str(number), claim=claim) for number, claim in enumerate(claims)]
    queries = [query_for(post) for post, _ in pairs]
    asked = zip(pairs, queries, matcher.embedder.embed(queries), strict=True)
    tweets = [Tweet(query, vector, frozenset([claims.index(claim)])) for (_, claim), query, vector in asked]
    return ArchiveIndex(checks, matcher.embed_checks(checks)), tweets


def fit(index: ArchiveIndex, tweets: list[Tweet]) -> None:
    nearest = []
    for tweet in tweets:
        features = index.compare(tweet.query, tweet.vector)
        rivals = np.unique([np.argsort(-values)[:RIVALS] for values in features.values()])
        rivals = rivals[~index.both_english(tweet.vector)[rivals]]
        nearest.append((rivals, {name: values[rivals] for name, values in features.items()}))
    by_cosine = [(rivals, {"cosine": features["cosine"]}) for rivals, features in nearest]
    learned = {"other_language": logistic(tweets, nearest), "translated": logistic(tweets, by_cosine)}
    source = f"{len(tweets)} posts in 8 languages of CheckThat! 2025 task 2 (Sundriyal et al. 2025)"
    save("other languages", source, {name: asdict(model) for name, model in learned.items()})


def report(name: str, matcher: Matcher, index: ArchiveIndex, tweets: list[Tweet]) -> None:
    weights = bundled_weights()
    hits = [look_up(matcher, index, tweet, weights) for tweet in tweets]
    print(f"{name}: {len(tweets)} posts, {len(index.checks)} claims")
    ranked = ([hit.position for hit in found] for found in hits)
    show("MAP@5", [precision(tweet.true, found) for tweet, found in zip(tweets, ranked, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments, matcher = parser.parse_args(), Matcher()
    if arguments.fit:
        fit(*prepared(matcher, normalised(arguments.data, "dev"), []))
    report("In one language", matcher, *prepared(matcher, normalised(arguments.data, "test"), []))
    written = stories.written(arguments.data, "test")
    claims = {story: text for text, story in reversed(written) if is_english(text)}
    pairs = [(text, claims[story]) for text, story in written if story in claims and not is_english(text)]
    report("Across languages", matcher, *prepared(matcher, pairs, list(claims.values())))


if __name__ == "__main__":
    main()
