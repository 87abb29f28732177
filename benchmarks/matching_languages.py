"""Fits and measures the matcher outside English, on CheckThat! 2025 task 2 (Sundriyal et al. 2025).

    python -m benchmarks.matching_languages checkthat2025-normalisation [--fit]

Each post comes with the claim that a fact-checker wrote for it. Half of the claims are for fitting, and
half for measuring. For matching across languages, the posts of benchmarks/story-tests/written-test.tsv that
are not in English are looked up among one English wording of each story.
"""

import argparse
import csv
import gzip
import random
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks import stories
from benchmarks.matching import RIVALS, Tweet, errors, logistic, look_up, precision, save, show
from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.matcher import Matcher
from chtrumor_core.models.claims.matching.texts import is_english, query_for
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.predictions import LONG_POST_CHARACTERS

FILES = ("train-ara", "train-deu", "train-fra", "train-hi", "train-msa", "train-por", "train-tha", "dev-spa")
CLAIMS_PER_LANGUAGE = 100


def claims_and_posts(folder: Path, half: int) -> list[tuple[str, str]]:
    """Posts that spell their claim out word for word are left out, and so are long ones."""
    csv.field_size_limit(2**24)
    pairs = []
    for name in FILES:
        with gzip.open(folder / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
            posts = {
                claim: post
                for post, claim in list(csv.reader(file))[1:]
                if len(post) <= LONG_POST_CHARACTERS and claim.casefold()[:40] not in post.casefold()
            }
        chosen = random.Random(0).sample(sorted(posts.items()), min(len(posts), CLAIMS_PER_LANGUAGE))
        pairs += chosen[half::2]
    return pairs


def prepared(
    matcher: Matcher, pairs: list[tuple[str, str]], others: list[str]
) -> tuple[ArchiveIndex, list[Tweet]]:
    claims = list(dict.fromkeys([*(claim for claim, _ in pairs), *others]))
    checks = [FactCheck(id=str(number), claim=claim) for number, claim in enumerate(claims)]
    queries = [query_for(post) for _, post in pairs]
    asked = zip(pairs, queries, matcher.embedder.embed(queries), strict=True)
    tweets = [Tweet(query, vector, frozenset([claims.index(claim)])) for (claim, _), query, vector in asked]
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
    source = (
        f"{len(tweets)} posts in {len(FILES)} languages of CheckThat! 2025 task 2 (Sundriyal et al. 2025)"
    )
    save("other languages", source, {name: asdict(model) for name, model in learned.items()})


def report(name: str, matcher: Matcher, index: ArchiveIndex, tweets: list[Tweet]) -> None:
    weights = bundled_weights()
    hits = [look_up(matcher, index, tweet, weights) for tweet in tweets]
    print(f"{name}: {len(tweets)} posts, {len(index.checks)} claims")
    ranked = ([hit.position for hit in found] for found in hits)
    show("MAP@5", [precision(tweet.true, found) for tweet, found in zip(tweets, ranked, strict=True)])
    for error, made in errors(tweets, hits, weights.threshold).items():
        show(error, made)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments, matcher = parser.parse_args(), Matcher()
    if arguments.fit:
        fit(*prepared(matcher, claims_and_posts(arguments.folder, 0), []))
    report("In one language", matcher, *prepared(matcher, claims_and_posts(arguments.folder, 1), []))
    written = stories.written(arguments.folder, "test")
    claims = {story: text for text, story in reversed(written) if is_english(text)}
    pairs = [(claims[story], text) for text, story in written if story in claims and not is_english(text)]
    report("Across languages", matcher, *prepared(matcher, pairs, list(claims.values())))


if __name__ == "__main__":
    main()
