"""Readings whose every figure a test can foresee."""

from chtrumor_core.records.posts import Stance, Veracity
from chtrumor_core.records.predictions import PostReading, ThreadReading
from chtrumor_core.records.studies import Outcome, ThreadStudy

VERACITY = {Veracity.TRUE: 0.2, Veracity.FALSE: 0.5, Veracity.UNVERIFIED: 0.3}
_TELLING = {"fake": Stance.DENY, "why": Stance.QUERY}


def reading_of(thread, verdict=None, abstention=None, left_out=0):
    """A post's first word gives its stance. Each post has more attention than the one before."""
    posts = thread.posts[: len(thread.posts) - left_out]
    total = len(posts) * (len(posts) + 1) / 2
    read = []
    for number, post in enumerate(posts, 1):
        stance = _TELLING.get(post.text.partition(" ")[0], Stance.COMMENT)
        chances = {one: 0.7 if one is stance else 0.1 for one in Stance}
        read.append(PostReading(post.id, post.parent_id, chances, number / total))
    return ThreadReading(thread.id, VERACITY, verdict, tuple(read), left_out, abstention=abstention)


def study_of(false_without):
    """From each reply's id to the probability of "false" without it."""
    outcomes = {
        post_id: Outcome(1, VERACITY | {Veracity.FALSE: false, Veracity.TRUE: 0.7 - false}, None, None)
        for post_id, false in false_without.items()
    }
    return ThreadStudy(outcomes, (), None)
