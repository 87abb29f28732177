"""Turns the network's output into plain objects, and decides when to abstain."""

from torch import Tensor

from chtrumor_core.conversations import reply_tree
from chtrumor_core.posts import Stance, Thread, Veracity
from chtrumor_core.predictions import Abstention, PostReading, ThreadReading
from chtrumor_core.studies import Outcome
from chtrumor_core.threads.network import ThreadOutput
from chtrumor_core.threads.settings import ThreadSettings


def as_outcome(settings: ThreadSettings, replies: int, logits: Tensor) -> Outcome:
    if not len(logits):  # a model of stances alone
        return Outcome(replies, {}, None, None)
    veracity = dict(zip(Veracity, logits.float().softmax(dim=0).tolist(), strict=True))
    likeliest = max(veracity, key=veracity.__getitem__)
    abstention = None
    if not replies:  # the verdict is a reading of the replies
        abstention = Abstention.NO_REPLIES
    elif replies < settings.fewest_replies:
        abstention = Abstention.FEW_REPLIES
    elif veracity[likeliest] < settings.least_confidence:
        abstention = Abstention.UNSURE
    return Outcome(replies, veracity, None if abstention else likeliest, abstention)


def as_reading(
    settings: ThreadSettings, thread: Thread, output: ThreadOutput, *, trained_on: bool = False
) -> ThreadReading:
    """A single-task model leaves the other task's probabilities empty."""
    stances = output.stance_logits.float().softmax(dim=1).tolist()
    weights = output.attention.tolist() or [0.0] * len(stances)
    parents = {branch.post.id: branch.parent_id for branch in reply_tree(thread)}
    posts = tuple(
        PostReading(post.id, parents.get(post.id), dict(zip(Stance, stance, strict=False)), attention)
        for post, stance, attention in zip(thread.posts, stances, weights, strict=False)
    )
    outcome = as_outcome(settings, len(posts) - 1, output.veracity_logits)
    left_out = len(thread.posts) - len(posts)
    return ThreadReading(
        thread.id, outcome.veracity, outcome.verdict, posts, left_out, trained_on, outcome.abstention
    )
