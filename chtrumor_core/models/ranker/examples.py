"""Turns sets of labelled posts into the token sequences and targets that a ranker trains on."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.sentences import Span, passages, sentence_spans
from chtrumor_core.records.posts import Post

# The outputs whose labels hold for a sentence too, so that a post's target is that of its best sentence.
GRADED, COMBINED = "graded", "combined"

_LONGEST_PART, _LONGEST_COMPOSED = 42, 96  # tokens
_FILLER_BELOW, _CLAIM_FROM = 0.2, 0.8
_SENTENCE_WEIGHT = 0.25


@dataclass(frozen=True, slots=True)
class Labelled:
    post: Post
    target: float  # from 0 to 1
    rate: float = 1.0  # how often an epoch shows it
    claim: Span | None = None  # of a long post, the part that the target is about

    @classmethod
    def of(cls, post: Post) -> "Labelled":
        return cls(post, float(bool(post.check_worthy)))


LabelSets = Mapping[str, Sequence[Labelled]]  # by the name of the output that they teach
Tokenize = Callable[[Sequence[str]], list[list[int]]]


@dataclass(frozen=True, slots=True)
class Example:
    """The CNN pools over each stretch of tokens: first the whole text, then any sentences."""

    ids: Sequence[int]
    stretches: Sequence[Span]
    targets: np.ndarray  # (stretches, columns), NaN where unknown
    rate: float = 1.0
    language: str = "en"

    @property
    def weights(self) -> np.ndarray:
        return np.array([1.0] + [_SENTENCE_WEIGHT] * (len(self.stretches) - 1))[:, None]


def examples_from(sets: LabelSets, settings: RankerSettings, tokenize: Tokenize) -> list[Example]:
    """Makes one example of each post, with a target for each output that labels it."""
    first: dict[str, Labelled] = {}
    rates: dict[str, float] = defaultdict(float)
    rows: dict[str, np.ndarray] = defaultdict(lambda: np.full(settings.columns, math.nan))
    for column, output in enumerate(settings.outputs):
        for one in sets[output]:
            first.setdefault(one.post.id, one)
            rates[one.post.id] = max(rates[one.post.id], one.rate)
            rows[one.post.id][column] = one.target
    examples: list[Example] = []
    for one, ids in zip(first.values(), tokenize([one.post.text for one in first.values()]), strict=True):
        row, rate = rows[one.post.id], rates[one.post.id]
        if one.claim is not None and settings.passage_characters:
            examples += _passages_of(one, row, settings, tokenize)
        else:
            examples.append(Example(ids, [(0, len(ids))], row[None], rate, one.post.language or "en"))
    return examples


def _passages_of(
    one: Labelled, row: np.ndarray, settings: RankerSettings, tokenize: Tokenize
) -> Iterator[Example]:
    text, (first, last) = one.post.text, one.claim or (0, 0)
    for run in passages(sentence_spans(text), settings.passage_characters or len(text)):
        rows = [row if start < last and end > first else 0 * row for start, end in run]
        yield _joined(tokenize([text[start:end] for start, end in run]), _sentence_targets(rows, settings))


def _sentence_targets(rows: Sequence[np.ndarray], settings: RankerSettings) -> np.ndarray:
    targets = np.array(rows)
    for column, output in enumerate(settings.outputs):
        if output == COMBINED:
            targets[:, column] = targets[:, settings.outputs.index(GRADED)]
        elif not output.startswith(GRADED):
            targets[:, column] = math.nan
    return targets


def _joined(parts: Sequence[Sequence[int]], targets: np.ndarray) -> Example:
    """One text of several, each of which starts with [CLS] and ends with [SEP]."""
    ids, stretches, kept = [parts[0][0]], [], []
    for place, part in enumerate(parts):
        if len(part) > 2:
            stretches.append((len(ids), len(ids) + len(part) - 2))
            kept.append(place)
            ids += part[1:-1]
    ids.append(parts[0][-1])
    return Example(ids, [(0, len(ids)), *stretches], np.vstack([targets.max(axis=0), targets[kept]]))


def composed(
    examples: Sequence[Example], settings: RankerSettings, count: int, chance: random.Random
) -> list[Example]:
    """Joins a short post with harmless ones, so that the ranker learns to find a claim anywhere in a text."""
    if GRADED not in settings.outputs:
        return []
    column = settings.outputs.index(GRADED)
    short = [one for one in examples if len(one.stretches) == 1 and len(one.ids) <= _LONGEST_PART]
    fillers = defaultdict(list)
    for one in short:
        if one.targets[0, column] < _FILLER_BELOW:
            fillers[one.language].append(one)
    mains = [one for one in short if one.targets[0, column] >= 0 and one.language in fillers]
    odds = [one.rate * (5 if one.targets[0, column] >= _CLAIM_FROM else 1) for one in mains]
    made = []
    for main in chance.choices(mains, odds, k=count) if mains else ():
        parts = [main, *chance.choices(fillers[main.language], k=chance.randint(1, 3))]
        while sum(len(part.ids) for part in parts) > _LONGEST_COMPOSED:
            parts.pop()
        chance.shuffle(parts)
        targets = _sentence_targets([part.targets[0] for part in parts], settings)
        made.append(_joined([part.ids for part in parts], targets))
    return made


def one_epoch(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    return [one for one in examples for _ in range(math.floor(one.rate + chance.random()))]
