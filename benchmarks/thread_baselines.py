"""What a thread model has to beat. Each gives its guesses for the labelled posts of `test`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from chtrumor_core.metrics.threads import Guess
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity

_DENYING = re.compile(r"\b(?:fake|false|hoax|lie|lies|wrong|untrue|debunked|no|not)\b", re.IGNORECASE)
_REGULARISATION = 1e-3


def majority_stance(train: Sequence[Thread], test: Sequence[Thread]) -> list[Guess]:
    stances = Counter(post.stance for thread in train for post in thread.posts if post.stance)
    return _stances(test, lambda *_: stances.most_common(1)[0][0])


def keyword_stance(test: Sequence[Thread]) -> list[Guess]:
    return _stances(test, _by_keywords)


def majority_veracity(train: Sequence[Thread], test: Sequence[Thread]) -> list[Guess]:
    verdicts = Counter(thread.source.veracity for thread in train if thread.source.veracity)
    return _verdicts(test, lambda _: verdicts.most_common(1)[0][0])


def keyword_veracity(test: Sequence[Thread]) -> list[Guess]:
    """Guesses true if under a fifth of the replies doubt, and else by whether denials or questions lead."""

    def verdict(thread: Thread) -> Veracity:
        stances = Counter(_by_keywords(thread, reply) for reply in thread.replies)
        if 5 * (stances[Stance.DENY] + stances[Stance.QUERY]) <= len(thread.replies):
            return Veracity.TRUE
        return Veracity.FALSE if stances[Stance.DENY] > stances[Stance.QUERY] else Veracity.UNVERIFIED

    return _verdicts(test, verdict)


def source_only_veracity(
    train: Sequence[Thread], test: Sequence[Thread], embed: Callable[[Post], np.ndarray]
) -> list[Guess]:
    """A logistic regression that never sees a reply."""
    sources = [thread.source for thread in train if thread.source.veracity]
    probe = make_pipeline(StandardScaler(), LogisticRegression(C=_REGULARISATION, class_weight="balanced"))
    probe.fit([embed(source) for source in sources], [str(source.veracity) for source in sources])
    return _verdicts(test, lambda thread: Veracity(probe.predict([embed(thread.source)])[0]))


def _by_keywords(thread: Thread, post: Post) -> Stance:
    if post is thread.source:
        return Stance.SUPPORT
    if _DENYING.search(post.text):
        return Stance.DENY
    return Stance.QUERY if "?" in post.text else Stance.COMMENT


def _stances(test: Sequence[Thread], guess: Callable[[Thread, Post], Stance]) -> list[Guess]:
    return [
        Guess(post.id, thread.id, post.stance, guess(thread, post))
        for thread in test
        for post in thread.posts
        if post.stance
    ]


def _verdicts(test: Sequence[Thread], guess: Callable[[Thread], Veracity]) -> list[Guess]:
    return [Guess(one.id, one.id, one.source.veracity, guess(one)) for one in test if one.source.veracity]
