"""A thread as people type it: a post on each line or in each paragraph, with authors and nesting or not."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from chtrumor_core.readers.pasted.drafts import Draft

_TAB = 4
_SMALLEST_INDENT = 2  # one stray space nests nothing
_MOST_LINES_PER_PARAGRAPH = 2.5  # on average; beyond that, blank lines only group the posts
# ">5000 cases" is no quotation mark.
_MARGIN = re.compile(r"(?:[\s│|]*+(?:>|&gt;)(?!\d))*+[\s│]*+")
_BULLET = re.compile(r"(?:[-*•◦▪–]|\d{1,3}[.)])\s+|(?:[↳⤷]|[└├]─*)\s*")
_HANDLE = re.compile(r"(?:@([\w.@-]{1,100})|[^@:]{1,50}\(@([\w.@-]{1,100})\))\s?[:：]\s*")
_NAME = re.compile(r"(\w[\w.'’-]{0,30}(?: \w[\w.'’-]{0,30}){0,2})[:：]\s+")


class Split(StrEnum):
    LINES = "a post on each line"
    PARAGRAPHS = "a post in each paragraph"


@dataclass(frozen=True, slots=True)
class _Line:
    whole: str  # without its margin
    depth: int
    after_blank: bool
    has_bullet: bool
    author: str | None
    text: str


def read_typed(lines: Sequence[str], split: Split | None) -> tuple[list[Draft], Split]:
    parsed = _parsed(lines)
    paragraphs = sum(line.after_blank for line in parsed)
    goes_on: Collection[int] = ()
    if split is None:
        is_prose = paragraphs > 2 and len(parsed) <= _MOST_LINES_PER_PARAGRAPH * paragraphs
        split = Split.PARAGRAPHS if is_prose else Split.LINES
        goes_on = _continuing_lines(parsed)

    posts: list[list[_Line]] = []
    for at, line in enumerate(parsed):
        if not posts or (at not in goes_on and _starts_a_post(line, posts[-1], split)):
            posts.append([])
        posts[-1].append(line)

    drafts: list[Draft] = []
    open_branch: list[tuple[int, int]] = []  # the depth and place of each reply that a later one may answer
    for first, post in zip(_with_plain_names([post[0] for post in posts]), posts, strict=True):
        while open_branch and open_branch[-1][0] + _SMALLEST_INDENT > first.depth:
            open_branch.pop()
        parent = open_branch[-1][1] if open_branch else 0
        open_branch.append((first.depth, len(drafts)))
        drafts.append(Draft([first.text, *(line.whole for line in post[1:])], first.author, parent))
    return drafts, split


def _continuing_lines(lines: Sequence[_Line]) -> Collection[int]:
    """The places of the lines that belong to the post above them, even with a post on each line."""
    named = [at for at, line in enumerate(lines) if line.author]
    if not named:
        named = [at for at, line in enumerate(lines) if _NAME.match(line.text)]
        named *= len(named) > 2 and 2 * len(named) > len(lines)  # "Update: ..." looks the same
    if len(named) > 1 or (named and named[0] > 0):  # replies have authors, so a line without one is no reply
        return set(range(1, len(lines))) - set(named)
    first_blank = next((at for at, line in enumerate(lines) if at and line.after_blank), 0)
    source = lines[1:first_blank]
    if all(line.depth < lines[0].depth + _SMALLEST_INDENT and not line.author for line in source):
        return range(1, first_blank)
    return ()


def _parsed(lines: Sequence[str]) -> list[_Line]:
    parsed, after_blank = [], True
    for line in lines:
        margin = found[0] if (found := _MARGIN.match(line)) else ""
        if whole := line[len(margin) :].rstrip():
            bullet = _BULLET.match(whole)
            text = whole[bullet.end() :] if bullet else whole
            handle = _HANDLE.match(text)
            author, text = (handle[1] or handle[2], text[handle.end() :]) if handle else (None, text)
            parsed.append(_Line(whole, _depth(margin), after_blank, bool(bullet), author, text))
        after_blank = not whole
    return parsed


def _depth(margin: str) -> int:
    """Each ">" is a level, however the marks are spaced."""
    margin = margin.replace("&gt;", ">")
    return len(margin.partition(">")[0].expandtabs(_TAB)) + _TAB * margin.count(">")


def _starts_a_post(line: _Line, post: Sequence[_Line], split: Split) -> bool:
    first = post[0]
    if line.author:
        return True
    if len(post) == 1 and not first.text:  # its author stood on a line of their own
        return False
    if split is Split.LINES or line.after_blank:
        return True
    if first.has_bullet:
        return line.has_bullet
    return abs(line.depth - first.depth) >= _SMALLEST_INDENT and not line.has_bullet


def _with_plain_names(firsts: Sequence[_Line]) -> Sequence[_Line]:
    """Reads "Ann: ..." as an author only if every reply has a name, since "Update: ..." looks the same."""
    names = [None if line.author else _NAME.match(line.text) for line in firsts]
    if len(firsts) < 3 or not all(
        line.author or name for line, name in zip(firsts[1:], names[1:], strict=True)
    ):
        return firsts
    if not any(names[1:]) or (names[0] and names[0][1].isupper()):  # as in "BREAKING: ..."
        names[0] = None
    return [
        replace(line, author=name[1], text=line.text[name.end() :]) if name else line
        for line, name in zip(firsts, names, strict=True)
    ]
