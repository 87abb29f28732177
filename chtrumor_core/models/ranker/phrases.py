"""Why this score: moves what each token and n-gram contributed onto the words of the original text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from chtrumor_core.models.text.tracing import TracedText
from chtrumor_core.records.predictions import Phrase

_WORD = re.compile(r"\S+")
_MOST_PHRASES = 6
_SHARE_OF_STRONGEST = 0.3  # weaker words would turn the whole post into one highlight


def strongest_phrases(
    original: str, prepared: TracedText, contributions: Iterable[tuple[tuple[int, int], float]]
) -> tuple[Phrase, ...]:
    """`contributions`: stretches of the prepared text, each with its signed part of the log-odds."""
    words = [found.span() for found in _WORD.finditer(original)]
    starts, ends = [start for start, _ in words], [end for _, end in words]
    weights = [0.0] * len(words)
    for (start, end), contribution in contributions:
        if start < end:
            start, end = prepared.origin(start, end)
            touched = range(bisect_right(ends, start), bisect_left(starts, end))
            for index in touched:
                weights[index] += contribution / len(touched)

    least = _SHARE_OF_STRONGEST * max(map(abs, weights), default=0)
    phrases: list[Phrase] = []
    for index, ((start, end), weight) in enumerate(zip(words, weights, strict=True)):
        if abs(weight) <= least:
            continue
        if phrases and phrases[-1].end == ends[index - 1] and phrases[-1].contribution * weight > 0:
            before = phrases.pop()
            start, weight = before.start, before.contribution + weight
        phrases.append(Phrase(start, end, weight))
    strongest = sorted(phrases, key=lambda phrase: -abs(phrase.contribution))[:_MOST_PHRASES]
    return tuple(sorted(strongest, key=lambda phrase: phrase.start))
