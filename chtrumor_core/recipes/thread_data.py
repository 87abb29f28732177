"""The threads that a thread model learns from, and those that it is measured on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from chtrumor_core.cautions import debunking_words
from chtrumor_core.conversations import find_threads
from chtrumor_core.errors import InputError
from chtrumor_core.posts import Post, Stance, Thread
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import Corpus, distinct, gather

COVID, PHEME = "covid-rumor", "pheme"
_DEV_EVENT = "germanwings-crash"  # as in SemEval-2017
_ON_PHEMES_EVENTS = ("semeval2017", "rumoureval2019")


def thread_corpora(
    wanted: Sequence[str], data: Sequence[Path], report: ReadReport, progress: Progress
) -> list[Corpus]:
    corpora = gather(wanted, data, report, progress, threads=True)
    needs_dev = not any(corpus.dev for corpus in corpora if corpus.name not in (COVID, PHEME))

    def resplit(corpus: Corpus) -> Corpus:
        if corpus.name == PHEME:  # a random fifth would share its events with the rest, and flatter
            posts = levelled([*corpus.train, *corpus.dev])
            dev = [post for post in posts if needs_dev and post.topic == _DEV_EVENT]
            held_out = {post.id for post in dev}
            return replace(corpus, train=[post for post in posts if post.id not in held_out], dev=dev)
        if corpus.name == COVID and not needs_dev:  # the fifth that is held out then decides nothing
            return replace(corpus, dev=[], test=corpus.dev)
        return corpus

    return list(map(resplit, corpora))


def levelled(posts: Iterable[Post]) -> list[Post]:
    """Some copies of PHEME lack replies' authors and parents in the small events, which gives labels away."""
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
        posts |= {post.id: post for post in distinct(corpus, getattr(corpus, split))}
    return [thread for thread in find_threads(posts.values()) if thread.is_labelled]


def with_source_stance(thread: Thread) -> Thread:
    """For training. Where a set labels only replies, the model would otherwise say anything of a source."""
    source = thread.source
    if source.stance or not any(reply.stance for reply in thread.replies) or debunking_words(source.text):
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
