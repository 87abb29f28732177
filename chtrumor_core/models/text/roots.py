"""Segment2Root's choice: which hashtags and accounts say enough about the label to keep their meaning."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from chtrumor_core.errors import InputError
from chtrumor_core.models.text.segments import tags_and_accounts, words_of
from chtrumor_core.paths import ASSETS
from chtrumor_core.text_files import decoded

ROOTS = ASSETS / "roots.tsv"
_SIGNIFICANT = 3.841  # chi-squared with one degree of freedom, at p = 0.05
_FEWEST_POSTS = 3
_LARGEST_TABLE = 1_000_000  # bytes
_ROW = re.compile(r'"?([#@][^\s,;"]+)"?[\s,;]+"?([^\t"]*[^\s,;"])[\s,;"]*')


def read_roots(path: Path = ROOTS) -> dict[str, str]:
    """A row is a hashtag or an account, then the words that it stands for. A header is optional."""
    if path.stat().st_size > _LARGEST_TABLE:
        raise InputError(f"{path} is over 1 MB, too large for a table of roots. Check the path.")
    text = decoded(path.read_bytes())
    lines = [
        (number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip(' \t,;"')
    ]
    if lines and not lines[0][1].lstrip('"').startswith(("#", "@")):
        del lines[0]
    roots = {}
    for number, line in lines:
        if not (row := _ROW.fullmatch(line)):
            raise InputError(
                f"{path}, line {number}: write a #hashtag or an @account, a tab, and the words for it."
            )
        roots[row[1].casefold()] = row[2]
    if not roots:
        raise InputError(f"{path} holds no roots. Start from a copy of {ROOTS}.")
    return roots


def select_roots(texts: Sequence[str], labels: Sequence[bool], table: Mapping[str, str]) -> dict[str, str]:
    """The segments whose root depends on the label. One that the table lacks is its own root."""
    roots = dict(table)
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for text, label in zip(texts, labels, strict=True):
        found = {roots.setdefault(tag.casefold(), words_of(tag)) for tag in tags_and_accounts(text)}
        counts[label].update(found)
    positives = sum(labels)

    def tells(root: str) -> bool:
        yes, no = counts[True][root], counts[False][root]
        others = (positives - yes, len(labels) - positives - no)
        return yes + no >= _FEWEST_POSTS and chi_squared(yes, no, *others) >= _SIGNIFICANT

    return {segment: root for segment, root in sorted(roots.items()) if tells(root)}


def chi_squared(a: int, b: int, c: int, d: int) -> float:
    """Computes the statistic of the table [[a, b], [c, d]]."""
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    return (a + b + c + d) * (a * d - b * c) ** 2 / margins if margins else 0.0
