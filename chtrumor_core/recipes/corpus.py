"""Training data: public sets in their official splits, and a user's own files, split here."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, cast

from chtrumor_core import datasets
from chtrumor_core.errors import InputError
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport, read_posts
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.identity import with_ids
from chtrumor_core.records.posts import Post, is_distinctive_id

OWN = "own"
_DEV_SHARE = 0.2
_EXTRA_TITLES = {"claim": "1B, makes a claim", "harm": "1C, harmful"}


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str
    title: str
    credit: str
    train: list[Post]
    dev: list[Post]
    test: list[Post]
    reserved: list[Post] = field(default_factory=list)  # any further held-out split

    @property
    def extra(self) -> str:
        """Names the question, "claim" or "harm", if the set's labels are not about check-worthiness."""
        label = self.name.partition(":")[2]
        return label if label in _EXTRA_TITLES else ""


def gather(
    wanted: Sequence[str], data: Sequence[Path], report: ReadReport, progress: Progress, *, threads: bool
) -> list[Corpus]:
    """The public sets `wanted`, or else what `data` holds, with no post in two splits."""
    if not data:
        return _without_overlaps(_public_sets(wanted, None, report, progress))

    corpora, own = [], []
    for path in data:
        found = [name for name in datasets.recognise(path) if datasets.CATALOG[name].has_threads == threads]
        # A folder of many sets gives the preset's own; a set given by itself is used as asked.
        names = [name for name in wanted if name.partition(":")[0] in found] or found
        corpora += _public_sets(names, path, report, progress)
        if not found:
            own.append(path)
    if own:
        corpora.append(_split(OWN, "Your files", "Your own labels", _own_posts(own, report, threads=threads)))
    return _without_overlaps(list({corpus.name: corpus for corpus in corpora}.values()))


def _public_sets(
    names: Sequence[str], copy: Path | None, report: ReadReport, progress: Progress
) -> list[Corpus]:
    corpora = []
    for name in names:
        try:
            corpora.append(_public(name, copy, progress))
        except InputError:
            set_name, _, extra = name.partition(":")
            if not extra or len(names) == 1:
                raise
            # These labels come in files of their own, which a whole copy may lack.
            title = datasets.CATALOG[set_name].title
            report.warn(f"Left out, as missing or unreadable: {title} ({_EXTRA_TITLES[extra]}).")
    return corpora


def _public(name: str, copy: Path | None, progress: Progress) -> Corpus:
    set_name, _, extra = name.partition(":")
    dataset = datasets.CATALOG[set_name]
    if copy is None and not datasets.is_present(set_name):
        datasets.download(set_name, progress)
    progress(f"Reading {dataset.title}", 0, None)
    credit = f"{dataset.credit}. {dataset.terms}"
    if extra:
        labels = cast(Literal["claim", "harm"], extra)
        train = datasets.load_extra_labels(set_name, labels, "train", copy)
        try:
            dev = datasets.load_extra_labels(set_name, labels, "dev", copy)
        except InputError:
            dev = []  # the output is still trained, but not measured
        return Corpus(name, f"{dataset.title} ({_EXTRA_TITLES[extra]})", credit, train, dev, [])
    splits = {
        split: datasets.load(set_name, split, copy=copy)
        for split in datasets.available_splits(set_name, copy)
    }
    if "all" in splits:
        return _split(name, dataset.title, credit, splits["all"])
    train, dev, test = splits.pop("train"), splits.pop("dev", []), splits.pop("test", [])
    reserved = [post for posts in splits.values() for post in posts]
    return Corpus(name, dataset.title, credit, train, dev, test, reserved)


def _own_posts(paths: Sequence[Path], report: ReadReport, *, threads: bool) -> list[Post]:
    posts = list(read_posts(paths, report=report))
    real = [post for post in posts if not (post.invented or post.deleted)]
    if not real:
        raise InputError(
            "The sample is invented, so nothing is trained on it. Give --data real labelled posts."
        )
    if len(real) < len(posts):
        report.warn(f"Invented posts are never trained on. Left out: {len(posts) - len(real):,}.")
    return real if threads else [post for post in real if post.check_worthy is not None]


def _split(name: str, title: str, credit: str, posts: Sequence[Post]) -> Corpus:
    """Holds out a fifth of the threads, the same ones every time."""
    threads = find_threads(posts)
    random.Random(0).shuffle(threads)
    cut = round(len(threads) * _DEV_SHARE)
    dev, train = (
        [post for thread in part for post in thread.posts] for part in (threads[:cut], threads[cut:])
    )
    return Corpus(name, title, credit, train, dev, [])


def _without_overlaps(corpora: Sequence[Corpus]) -> list[Corpus]:
    """A post that one set tests on, or tunes on, leaves every set's earlier splits."""
    tested = [post for corpus in corpora for post in (*corpus.test, *corpus.reserved)]
    cleaned: list[Corpus] = []
    for corpus in corpora:
        # An earlier set keeps its splits: later releases repeat its training posts in their dev sets.
        earlier = [post for other in cleaned for post in other.train]
        if not corpus.extra:  # other labels for the same dev posts are no repeat
            earlier += [post for other in cleaned for post in other.dev]
        cleaned.append(replace(corpus, dev=datasets.without(corpus.dev, [*tested, *earlier])))
    held_out = [*tested, *(post for corpus in cleaned for post in corpus.dev)]
    return [replace(corpus, train=datasets.without(corpus.train, held_out)) for corpus in cleaned]


def held_out(corpora: Sequence[Corpus]) -> list[Post]:
    return [post for corpus in corpora for post in (*corpus.dev, *corpus.test, *corpus.reserved)]


def distinct(corpus: Corpus, posts: Sequence[Post]) -> list[Post]:
    """Marks a set's own row numbers with its name, so that sets can be pooled."""

    def marked(post_id: str) -> str:
        return post_id if is_distinctive_id(post_id) else f"{corpus.name}/{post_id}"

    return [with_ids(post, marked) for post in posts]
