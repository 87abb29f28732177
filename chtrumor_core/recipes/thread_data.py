"""The threads that a thread model learns from, and those that it is measured on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from chtrumor_core.datasets.keys import text_key
from chtrumor_core.errors import InputError
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import Corpus, distinct, gather
from chtrumor_core.recipes.stances import FOLDER, relabelled, stances_in, with_plain_replies, written_threads
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, Thread

COVID, PHEME, WRITTEN = "covid-rumor", "pheme", "written"
_DEV_EVENT = "germanwings-crash"  # as in SemEval-2017
_ON_PHEMES_EVENTS = ("semeval2017", "rumoureval2019")
PAIR_SETS = ("srq", "qazvinian2011", "reddit-agreement")  # of single replies; they tune only the encoder
_DEV_PER_CENT = 8


def thread_corpora(
    wanted: Sequence[str], data: Sequence[Path], report: ReadReport, progress: Progress
) -> list[Corpus]:
    corpora = gather(wanted, data, report, progress, threads=True)
    needs_dev = not any(corpus.dev for corpus in corpora if corpus.name not in (COVID, PHEME, *PAIR_SETS))

    def resplit(corpus: Corpus) -> Corpus:
        if corpus.name == PHEME:  # a random fifth would share its events with the rest, and flatter
            posts = [*corpus.train, *corpus.dev]
            dev = [post for post in posts if needs_dev and post.topic == _DEV_EVENT]
            held_out = {post.id for post in dev}
            return replace(corpus, train=[post for post in posts if post.id not in held_out], dev=dev)
        if corpus.name == COVID and not needs_dev:  # the fifth that is held out then decides nothing
            return replace(corpus, dev=[], test=corpus.dev)
        return corpus

    return list(map(resplit, corpora))


def with_own_labels(corpora: Sequence[Corpus]) -> list[Corpus]:
    """Gives PHEME and the COVID training threads the project's stances, and adds the written threads."""
    stances = stances_in(sorted((FOLDER / "labels").glob("*.tsv")))
    credit = "Invented, and model-labelled by the project"
    posts = written_threads(sorted((FOLDER / "written").glob("*.tsv")))
    found = []
    for corpus in (*corpora, Corpus(WRITTEN, "Written threads", credit, posts, [], [])):
        if corpus.name in (COVID, PHEME):
            train, credit = (
                relabelled(corpus.train, stances),
                f"{corpus.credit}. Stances model-labelled by the project",
            )
            corpus = replace(corpus, train=train, credit=credit)
        if corpus.name in (COVID, WRITTEN) and not corpus.dev:
            corpus = _with_dev(corpus)
        if corpus.name == WRITTEN:
            corpus = replace(corpus, train=with_plain_replies(corpus.train))
        found.append(corpus)
    return found


def _with_dev(corpus: Corpus) -> Corpus:
    parts: tuple[list[Post], list[Post]] = [], []
    for thread in find_threads(corpus.train):
        parts[int(text_key(thread.source.text)[:6], 16) % 100 < _DEV_PER_CENT].extend(thread.posts)
    return replace(corpus, train=parts[0], dev=parts[1])


def levelled(posts: Iterable[Post]) -> list[Post]:
    """Drops the replies' authors and parents.

    Some copies of PHEME lack those only in the small events, which would give their labels away.
    """
    return [
        post
        if post is thread.source
        else replace(post, author=None, parent_id=thread.id, topic=thread.source.topic)
        for thread in find_threads(posts)
        for post in thread.posts
    ]


def pooled(corpora: Sequence[Corpus], split: str) -> list[Thread]:
    """The labelled threads. Where sets repeat a post, the first one's labels hold."""
    posts: dict[str, Post] = {}
    for corpus in reversed(corpora):
        its = distinct(corpus, getattr(corpus, split))
        posts |= {post.id: post for post in (levelled(its) if corpus.name == PHEME else its)}
    return [thread for thread in find_threads(posts.values()) if thread.is_labelled]


def with_source_stance(thread: Thread) -> Thread:
    """Takes an unlabelled source to support its rumour, so that training has examples of sources."""
    source = thread.source
    if source.stance or not any(reply.stance for reply in thread.replies):
        return thread
    return Thread((replace(source, stance=Stance.SUPPORT), *thread.replies))


def has_seen_events(corpus: Corpus, corpora: Sequence[Corpus]) -> bool:
    """Whether training holds hundreds of threads on this set's held-out stories, which gives them away."""
    return corpus.name in _ON_PHEMES_EVENTS and any(other.name == PHEME for other in corpora)


def require_labels(threads: Sequence[Thread], tasks: str) -> None:
    if tasks != "stance" and not any(thread.source.veracity for thread in threads):
        raise InputError("No source post has a veracity label. Add the label files, or a veracity column.")
    if tasks != "veracity" and not any(post.stance for thread in threads for post in thread.posts):
        raise InputError(
            "No post has a stance label. Add a set that has them, such as semeval2017, to --data."
        )
