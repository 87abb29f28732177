"""Reads the sets in which a post comes with a claim, and says which of their rows training may not see."""

import csv
import gzip
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from chtrumor_core.datasets.keys import text_key
from chtrumor_core.datasets.plain_tables import QAZVINIAN_RUMOURS, said_once
from chtrumor_core.records.predictions import LONG_POST_CHARACTERS

Linked = list[tuple[str, str]]  # each post with its claim

TESTS = Path(__file__).parents[1] / "claim-tests"
_MEASURED_FILES = (
    *("train-ara", "train-deu", "train-fra", "train-hi"),
    *("train-msa", "train-por", "train-tha", "dev-spa"),
)
_CLAIMS_PER_LANGUAGE = 100
_TWEETS_PER_STANCE = 30  # of each rumour
_ONE_CLAIM_IN = 6  # of CheckThat! 2020's train claims is kept for choosing thresholds


def rows(path: Path, delimiter: str = "\t", quoted: bool = True) -> list[list[str]]:
    csv.field_size_limit(2**24)
    with (gzip.open if path.suffix == ".gz" else open)(
        path, "rt", encoding="utf-8", errors="replace", newline=""
    ) as file:
        return list(
            csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
        )


def written(path: Path) -> list[dict[str, list[str]]]:
    """For each claim, its texts by their role."""
    claims = defaultdict(lambda: defaultdict(list))
    for claim, role, text in rows(path, quoted=False)[1:]:
        claims[claim][role].append(text)
    return list(claims.values())


def snopes_claims(data: Path) -> dict[str, str]:
    return {row[0]: row[1] for row in rows(data / "checkthat2020-claims/verified_claims.docs.tsv")[1:]}


def snopes(data: Path, split: str) -> Linked:
    """CheckThat! 2020 task 2. Its dev tweets are our "test", and a part of its train tweets is our "dev"."""
    claims = snopes_claims(data)

    def linked(name: str) -> Linked:
        folder = data / "checkthat2020-claims" / name
        tweets = dict(rows(folder / "tweets.queries.tsv"))
        links = {row[0]: row[2] for row in rows(folder / "tweet-vclaim-pairs.qrels")}
        return [(tweets[tweet], claims[claim]) for tweet, claim in links.items()]

    if split == "test":
        return linked("dev")
    tested = {text_key(claim) for _, claim in linked("dev")}
    return [
        (tweet, claim)
        for tweet, claim in linked("train")
        if text_key(claim) not in tested
        and (int(text_key(claim), 16) % _ONE_CLAIM_IN == 0) == (split == "dev")
    ]


def normalised(data: Path, split: str) -> Linked:
    """CheckThat! 2025 task 2. Dev and test posts are short, and don't spell their claim out word for word."""
    folder = data / "checkthat2025-normalisation"
    if split == "train":
        measured = {
            text_key(text) for name in ("dev", "test") for pair in normalised(data, name) for text in pair
        }
        every = [pair for path in sorted(folder.iterdir()) for pair in rows(path, ",")[1:]]
        return [
            (said_once(post), claim)
            for post, claim in every
            if not measured & {text_key(post), text_key(claim)}
        ]
    pairs = []
    for name in _MEASURED_FILES:
        posts = {
            claim: post
            for post, claim in rows(folder / f"{name}.csv.gz", ",")[1:]
            if len(post) <= LONG_POST_CHARACTERS and claim.casefold()[:40] not in post.casefold()
        }
        chosen = random.Random(0).sample(sorted(posts.items()), min(len(posts), _CLAIMS_PER_LANGUAGE))
        pairs += [(post, claim) for claim, post in chosen[split == "test" :: 2]]
    return pairs


def headlines(data: Path) -> Linked:
    """FactCheckTweet's train tweets, without Snopes and the fact-checks that benchmarks/stories.py uses."""
    folder = data / "factchecktweet"
    tweets = dict(rows(folder / "FC-EN-Train_Queries.tsv.gz"))
    links = [(row[0], row[2]) for row in rows(folder / "FC-EN-Train_QRELs.tsv")]
    tweets_per_check, checks_per_tweet = Counter(check for _, check in links), Counter(t for t, _ in links)
    with gzip.open(folder / "vclaims.jsonl.gz", "rt", encoding="utf-8") as file:
        titles = {
            one["vclaim_id"]: one["title"] for one in map(json.loads, file) if "snopes" not in one["url"]
        }
    return [
        (tweets[tweet], titles[check])
        for tweet, check in links
        if check in titles and tweets_per_check[check] < 3 and checks_per_tweet[tweet] == 1
    ]


def stances(data: Path, role: str, split: str) -> Linked:
    """Tweets that spread or deny one of Qazvinian's three rumours, by its annotators. None is trained on."""
    label, linked = {"repeats": "11", "debunks": "12"}[role], []
    for rumour, statement in QAZVINIAN_RUMOURS.items():
        (path,) = (data / "qazvinian2011").glob(f"{rumour}.txt*")
        tweets = sorted({row[2] for row in rows(path, quoted=False) if row[3:] == [label]})
        chosen = random.Random(0).sample(tweets, min(len(tweets), 2 * _TWEETS_PER_STANCE))
        linked += [(tweet, statement) for tweet in chosen[split == "test" :: 2]]
    return linked
