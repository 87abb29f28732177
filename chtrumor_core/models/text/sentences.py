"""Splits a post into sentences, in any script."""

import re
from collections.abc import Sequence

Span = tuple[int, int]  # the start and end of a stretch of text

# Text without punctuation is cut between words at about this many characters, so that no part is unread.
LONGEST = 240
_SHORTEST = 20  # a shorter piece, such as "BREAKING!", stays with the next

_ABBREVIATIONS = "Dr|Dra|Mr|Mrs|Ms|Prof|St|Sr|Sra|Jr|Gov|Sen|Rep|Gen|Lt|Col|Inc|No|vs|approx|ca"
_BOUNDARY = re.compile(
    rf"""
      (?P<abbreviation>\b(?:{_ABBREVIATIONS}|[A-Z]|[a-z]\.[a-z])\.(?=\ ))
    | [.!?…؟।۔]++["'”’»)\]]*+(?=\s)
    | [。！？]++[」』”]*+
    | \n
    """,
    re.VERBOSE,
)
_PIECE = re.compile(rf"\S(?:.{{0,{LONGEST - 1}}}(?<=\S)(?!\S)|.{{{LONGEST - 1}}})", re.DOTALL)


def sentence_spans(text: str) -> list[Span]:
    """The spans are in order, and together they hold every character that is not white space."""
    ends = [0]
    for boundary in _BOUNDARY.finditer(text):
        if (
            not boundary["abbreviation"]
            and len(text[ends[-1] : boundary.end()].strip().encode(errors="replace")) >= _SHORTEST
        ):
            ends.append(boundary.end())
    return [
        piece.span()
        for start, end in zip(ends, [*ends[1:], len(text)], strict=True)
        for piece in _PIECE.finditer(text, start, end)
    ]


def passages(sentences: Sequence[Span], characters: int) -> list[Sequence[Span]]:
    """Runs of whole sentences that each fit in about `characters`, where a post doesn't fit as a whole.

    A run starts with the last sentence of the one before if there is room, since a claim may span two.
    """
    found, first = [], 0
    while first < len(sentences):
        last = first
        while last + 1 < len(sentences) and sentences[last + 1][1] - sentences[first][0] <= characters:
            last += 1
        found.append(sentences[first : last + 1])
        has_room = last + 1 < len(sentences) and sentences[last + 1][1] - sentences[last][0] <= characters
        first = last if has_room and last > first else last + 1
    return found
