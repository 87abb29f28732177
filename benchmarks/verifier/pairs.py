"""The pairs that the verifier is trained on."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import bm25s
import numpy as np

from benchmarks.verifier import sources
from benchmarks.verifier.sources import Linked
from chtrumor_core.datasets.keys import text_key
from chtrumor_core.models.claims.matching.texts import query_for, share_repeated, stems
from chtrumor_core.paths import ASSETS
from chtrumor_core.readers import read_posts

OWN = ASSETS / "training" / "claims"
# Which of the classes "repeats", "other" and "debunks" are right. Most public sets don't give the stance.
REPEATS, OTHER, DEBUNKS, ABOUT = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1)

_LONGEST_POST, _LONGEST_CLAIM = 280, 160  # characters
_RIVALS = 6
_SAME_CLAIM_FROM = 0.5  # the sets hold many claims twice, in slightly different words
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")
_NAME = re.compile(r"(?<![.?!:] )(?<=\s)[A-Z][a-zà-ÿ]{2,}(?: [A-Z][a-zà-ÿ]{2,})*")
_HEADLINES = ("Fact check: {}", "False: {}", "No, it is not true that {}", "Posts falsely claim: {}")


class Pair(NamedTuple):
    post: str
    claim: str
    right: tuple[int, int, int]


class Mix(NamedTuple):
    """How many claims of each written file, and how many posts of each public set, a round shows."""

    written: dict[str, int]
    snopes: int
    normalised: int
    headlines: int


def training_pairs(data: Path, mix: Mix, chance: random.Random) -> list[Pair]:
    pairs = []
    for name, most in mix.written.items():
        claims = sources.written(OWN / name)
        for claim in claims if most >= len(claims) else chance.sample(claims, most):
            pairs += _written(claim, chance)
    archive = [query_for(claim) for claim in sources.snopes_claims(data).values()]
    pairs += _real(_cleaned(sources.snopes(data, "train"), 0.15), ABOUT, mix.snopes, chance, archive)
    pairs += _real(_cleaned(sources.normalised(data, "train"), 0.3), REPEATS, mix.normalised, chance)
    pairs += _real(_cleaned(sources.headlines(data), 0.35), ABOUT, mix.headlines, chance)
    return [*pairs, *_labelled_tweets(data), *_paraphrases(data, 40, chance)]


def _written(texts: dict[str, list[str]], chance: random.Random) -> Iterator[Pair]:
    """Each post is read with its claim, and most also with another post, as stories need."""
    (claim,), repeats = texts["claim"], texts["repeats"]
    for role, right in (("repeats", REPEATS), ("debunks", DEBUNKS), ("other", OTHER)):
        for post in texts[role]:
            partner = chance.choice([text for text in (*repeats, claim) if text != post])
            made = [Pair(post, claim, right)]
            if role == "debunks":
                rival = Pair(post, chance.choice(texts["other"]), OTHER)
                made.append(chance.choice([Pair(post, partner, right), Pair(partner, post, ABOUT), rival]))
            elif chance.random() < 0.7:
                made.append(Pair(*chance.sample([post, partner], 2), right))
            if chance.random() < (0.7 if texts["headline"] else 0.03):
                made.append(
                    Pair(post, (texts["headline"] or [chance.choice(_HEADLINES).format(claim)])[0], right)
                )
            yield from (Pair(query_for(one.post), query_for(one.claim), one.right) for one in made)


def _cleaned(linked: Linked, least_shared: float) -> Linked:
    """Without long posts, near copies, and posts whose claim is only in a picture."""
    pairs = dict.fromkeys((query_for(post), query_for(claim)) for post, claim in linked)
    return [
        (post, claim)
        for post, claim in pairs
        if len(post) <= _LONGEST_POST
        and len(claim) <= _LONGEST_CLAIM
        and least_shared <= share_repeated(claim, post) < 0.9
    ]


def _real(
    linked: Linked,
    right: tuple[int, int, int],
    most: int,
    chance: random.Random,
    archive: list[str] | None = None,
) -> Iterator[Pair]:
    """Each post with its claim, and with a wrong one: the nearest by BM25, or its own, changed."""
    claims = archive or sorted({claim for _, claim in linked})
    names = names_in(claims)
    search = bm25s.BM25()
    search.index([stems(claim) or ["-"] for claim in claims], show_progress=False)
    for post, claim in chance.sample(linked, min(most, len(linked))):
        yield Pair(post, claim, right)
        if chance.random() < 0.5 and (changed := changed_detail(post, claim, names, chance)):
            yield Pair(post, changed, OTHER)
            continue
        nearest = (claims[at] for at in np.argsort(-search.get_scores(stems(post) or ["-"]))[:_RIVALS])
        for rival in nearest:
            if max(share_repeated(rival, claim), share_repeated(claim, rival)) < _SAME_CLAIM_FROM:
                yield Pair(post, rival, OTHER)
                break


def names_in(claims: list[str]) -> list[str]:
    return [name for claim in claims for name in _NAME.findall(claim)]


def changed_detail(post: str, claim: str, names: list[str], chance: random.Random) -> str | None:
    """The claim with another number or name in place of one that the post has too."""
    if numbers := sorted(set(_NUMBER.findall(claim)) & set(_NUMBER.findall(post)) - {"19"}):
        old = chance.choice(numbers)
        if re.fullmatch(r"(19|20)\d\d", old):
            new = str(int(old) - chance.randint(2, 12))
        else:
            new = str((int(old[0]) + chance.randint(2, 5)) % 9 + 1) + old[1:]
        return re.sub(rf"\b{re.escape(old)}\b", new, claim)
    if shared := [name for name in _NAME.findall(claim) if name.split()[-1] in post]:
        new = chance.choice(names)
        return None if new in post else claim.replace(chance.choice(shared), new)
    return None


def _labelled_tweets(data: Path) -> Iterator[Pair]:
    tweets = {text_key(post.text): post.text for post in read_posts([data / "covidsenti/tweets.csv.gz"])}
    for one, other, same in sources.rows(OWN / "covidsenti.tsv")[1:]:
        yield Pair(query_for(tweets[one]), query_for(tweets[other]), ABOUT if same == "1" else OTHER)


def _paraphrases(data: Path, each: int, chance: random.Random) -> Iterator[Pair]:
    """PIT-2015's sentences about one trending topic, where all five voters agreed."""
    table = sources.rows(data / "pit2015/dev.data", quoted=False)
    for votes, right in (("(5, 0)", REPEATS), ("(0, 5)", OTHER)):
        yield from (
            Pair(row[2], row[3], right) for row in chance.sample([r for r in table if r[4] == votes], each)
        )
