"""Twitter15 and Twitter16 (Ma, Gao and Wong 2017): a file of labels and one of source tweets for each."""

import html
from pathlib import Path

from chtrumor_core.datasets.copies import Copy, Wanted
from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Post, Veracity

_FILES = tuple((f"{year}/label.txt", f"{year}/source_tweets.txt") for year in ("twitter15", "twitter16"))
_LABELS = {"non-rumor": None, **{veracity.value: veracity for veracity in Veracity}}

WANTED = Wanted(
    files=tuple(name for pair in _FILES for name in pair), archives=("rumdetect2017*", "twitter15*")
)


def find_files(copy: Copy) -> list[tuple[Path, Path]] | None:
    found = [(copy.file(labels), copy.file(texts)) for labels, texts in _FILES]
    pairs = [(labels, texts) for labels, texts in found if labels and texts]
    return pairs if len(pairs) == len(found) else None


def read(pairs: list[tuple[Path, Path]]) -> list[Post]:
    """As in the ranker's paper, a rumour counts as check-worthy. Tweets in both sets come once."""
    posts: dict[str, Post] = {}
    for labels, texts in pairs:
        try:
            text_of = dict(line.split("\t", 1) for line in _lines(texts))
            for label, post_id in (line.split(":") for line in _lines(labels)):
                veracity, text = _LABELS[label], html.unescape(text_of[post_id])
                posts.setdefault(
                    post_id, Post(id=post_id, text=text, check_worthy=bool(veracity), veracity=veracity)
                )
        except (ValueError, KeyError) as error:
            raise InputError(
                f"The files in {labels.parent.name} are damaged or incomplete. Download them again."
            ) from error
    return list(posts.values())


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
