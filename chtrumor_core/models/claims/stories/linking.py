"""Average-link clustering of a batch of new claims and the stories that are near them.

Two groups are linked by their mean cosine plus their shared words. The bar is higher where posts are crowded,
since all posts on one subject have a high cosine. The verifier reads the pairs that are near the bar.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.claims.matching.texts import query_for, stems
from chtrumor_core.models.claims.verifies import Verifies

CLAIMS_PER_BATCH = 256
ANCHORS = 12  # a story is compared by its first few claims, so that it can't drift
DOUBT_BELOW, DOUBT_ABOVE = 0.1, 0.3  # groups that are this near the bar go to the verifier
READINGS_PER_CLAIM = 2

_BAR, _HIGHEST_BAR = 0.52, 0.95
_MARGIN_WEIGHT, SAME_STORY_FROM = 40.0, 2.0  # in the verifier's log odds
# Among many posts on one subject, most have a chance neighbour. So a story of two claims needs more.
_PAIR_MARGIN_WEIGHT, _PAIR_FROM = 20.0, 4.5
_WORD_WEIGHT = 0.75
# Texts in two languages share no words, so this part of their cosine stands in for shared words.
_TRANSLATION_FROM = 0.7
# Crowding is the cosine of the neighbour at this share of all claims, or at this rank if that comes first.
_CROWD_SHARE, _CROWD_RANK = 0.4, 200
_CROWDED_FROM = 0.2
_FEWEST_FOR_A_CROWD = 100
_CANDIDATES = 3
_STEM_LENGTH = 5
_FEWEST_UNSPACED_LETTERS = 8


@dataclass(frozen=True, slots=True)
class Point:
    """A claim, by its first post."""

    text: str
    language: str | None
    vector: np.ndarray
    crowding: float  # what it adds to the bar


@dataclass(frozen=True, slots=True)
class Group:
    points: Sequence[Point]
    is_decided: bool = False  # a person has worked on it; two such groups are never linked
    is_new: bool = False  # a claim of this batch


def _log_odds(verifier: Verifies, one: str, other: str, margin: float) -> float:
    """Returns the log odds that two texts' groups are one story. Very similar texts skip the verifier."""
    if margin >= DOUBT_ABOVE:
        return np.inf
    (reading,) = verifier.read([(query_for(one), query_for(other))])
    return reading.same_claim


def says_enough(wording: Wording) -> bool:
    """A post of a few words stays a story by itself. Chinese, Japanese and Thai have no spaces."""
    return (
        not wording.is_short
        or sum(letter >= "\u0e00" and letter.isalpha() for letter in wording.text) >= _FEWEST_UNSPACED_LETTERS
    )


def survey(index: NeighbourIndex, vectors: np.ndarray) -> tuple[list[float], set[int]]:
    """Each new vector's crowding, and the keys of the indexed vectors whose stories the batch may join."""
    count = len(index) + len(vectors)
    rank = min(_CROWD_RANK, int(_CROWD_SHARE * count))
    found = index.search(vectors, max(rank, _CANDIDATES), _CROWDED_FROM)
    crowding = []
    for near, in_batch in zip(found, vectors @ vectors.T, strict=True):
        cosines = np.sort(np.concatenate([[cosine for _, cosine in near], in_batch]))[::-1]
        excess = max(0.0, float(cosines[rank]) - _CROWDED_FROM) if rank < len(cosines) else 0.0
        crowding.append(excess * min(1, count / _FEWEST_FOR_A_CROWD) ** 2)
    return crowding, {key for near in found for key, _ in near[:_CANDIDATES]}


def link(groups: Sequence[Group], verifier: Verifies) -> list[list[int]]:
    """Returns the stories, each as a list of its groups' positions.

    Each new claim allows its story a few comparisons. So two old stories are compared again only when one
    has just grown, and the verifier's work is proportional to the number of new claims.
    """
    margins = _margins(groups)
    is_open = ~np.eye(len(groups), dtype=bool)
    decided = np.array([group.is_decided for group in groups])
    is_open[np.ix_(decided, decided)] = False
    readings = np.array([READINGS_PER_CLAIM * group.is_new for group in groups])
    sizes = [len(group.points) for group in groups]
    stories = {at: [at] for at in range(len(groups))}
    weak_pairs: list[list[int]] = []
    choices = np.where(is_open & (readings[:, None] + readings > 0), margins, -np.inf)
    while True:
        one, other = sorted(divmod(int(choices.argmax()), len(groups)))
        if choices[one, other] < -DOUBT_BELOW:
            return [
                part
                for story in stories.values()
                for part in ([[at] for at in story] if story in weak_pairs else [story])
            ]
        readings[other if readings[other] >= readings[one] else one] -= 1
        ours, theirs = (_most_typical([groups[at] for at in stories[either]]) for either in (one, other))
        margin = float(margins[one, other])
        log_odds = _log_odds(verifier, theirs, ours, margin)
        if log_odds + _MARGIN_WEIGHT * margin >= SAME_STORY_FROM:
            if sizes[one] + sizes[other] == 2 and log_odds + _PAIR_MARGIN_WEIGHT * margin < _PAIR_FROM:
                weak_pairs.append([one, other])
            merged = np.average(margins[[one, other]], axis=0, weights=(sizes[one], sizes[other]))
            margins[one] = margins[:, one] = merged
            is_open[one] = is_open[:, one] = is_open[one] & is_open[other]
            is_open[other] = is_open[:, other] = False
            readings[one] += readings[other]
            sizes[one] += sizes[other]
            stories[one] += stories.pop(other)
        else:
            is_open[one, other] = is_open[other, one] = False
        for either in (one, other):
            can_be_read = is_open[either] & (readings[either] + readings > 0)
            choices[either] = choices[:, either] = np.where(can_be_read, margins[either], -np.inf)


def _most_typical(groups: Sequence[Group]) -> str:
    points = [point for group in groups for point in group.points]
    vectors = np.stack([point.vector for point in points])
    return points[int((vectors @ vectors.mean(axis=0)).argmax())].text


def _margins(groups: Sequence[Group]) -> np.ndarray:
    """(groups, groups): how far the mean similarity of their points is above the bar."""
    centres = np.stack([np.mean([point.vector for point in group.points], axis=0) for group in groups])
    crowding = np.array([np.mean([point.crowding for point in group.points]) for group in groups])
    cosines = centres @ centres.T
    shared_words = _mean_products(groups, _weighted_words(groups))
    translated = _in_different_languages(groups) * np.maximum(0, cosines - _TRANSLATION_FROM)
    bars = np.minimum(_BAR + (crowding[:, None] + crowding) / 2, _HIGHEST_BAR)
    return (cosines + _WORD_WEIGHT * (shared_words + translated) - bars).astype(np.float32)


def _weighted_words(groups: Sequence[Group]) -> list[dict[str, float]]:
    """Each point's word stems as a vector of unit length. Stems that are rare in these groups weigh more."""
    texts = [
        {stem[:_STEM_LENGTH] for stem in stems(point.text)} for group in groups for point in group.points
    ]
    counts = Counter(stem for text in texts for stem in text)
    rarity = {stem: float(np.log((len(texts) + 20) / count)) for stem, count in counts.items()}
    lengths = (sum(rarity[stem] ** 2 for stem in text) ** 0.5 for text in texts)
    return [
        {stem: rarity[stem] / length for stem in text if counts[stem] > 1}
        for text, length in zip(texts, lengths, strict=True)
    ]


def _in_different_languages(groups: Sequence[Group]) -> np.ndarray:
    """(groups, groups): the share of their pairs of points that are known to differ in language."""
    languages = [point.language for group in groups for point in group.points]
    both_known = _mean_products(groups, [{"known": 1.0} if code else {} for code in languages])
    return both_known - _mean_products(groups, [{code: 1.0} if code else {} for code in languages])


def _mean_products(groups: Sequence[Group], sparse: Sequence[dict[str, float]]) -> np.ndarray:
    """(groups, groups): the mean dot product of their points. `sparse` has a vector for each point."""
    columns = {name: at for at, name in enumerate(sorted({name for vector in sparse for name in vector}))}
    means, vectors = np.zeros((len(groups), len(columns)), dtype=np.float32), iter(sparse)
    for row, group in zip(means, groups, strict=True):
        for _ in group.points:
            for name, value in next(vectors).items():
                row[columns[name]] += value / len(group.points)
    return means @ means.T
