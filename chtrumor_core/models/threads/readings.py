"""Turns the network's output into plain objects, and decides when to abstain."""

from collections.abc import Mapping

from torch import Tensor

from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.records.conversations import reply_tree
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import Abstention, CantJudge, PostReading, ThreadReading
from chtrumor_core.records.studies import Outcome

_NO_STANCE = {stance: float(stance is Stance.COMMENT) for stance in Stance}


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
    settings: ThreadSettings,
    thread: Thread,
    output: ThreadOutput,
    *,
    trained_on: bool = False,
    unjudged: Mapping[str, CantJudge] | None = None,
) -> ThreadReading:
    """`output` covers the source and the replies that are not `unjudged`, up to the model's limit.

    A single-task model leaves the other task's probabilities empty.
    """
    unjudged = unjudged or {}
    stances = output.stance_logits.float().softmax(dim=1).tolist()
    answers = zip(stances, output.attention.tolist() or [0.0] * len(stances), strict=True)
    parents = {branch.post.id: branch.parent_id for branch in reply_tree(thread)}
    posts = []
    for post in thread.posts[: len(stances) + len(unjudged.keys() - {thread.id})]:
        reason = unjudged.get(post.id)
        chances, attention = ([], 0.0) if reason and post is not thread.source else next(answers)
        stance = _NO_STANCE if reason else dict(zip(Stance, chances, strict=False))
        posts.append(PostReading(post.id, parents.get(post.id), stance, attention, reason))
    outcome = as_outcome(settings, len(stances) - 1, output.veracity_logits)
    abstention = Abstention.UNKNOWN_LANGUAGE if thread.id in unjudged else outcome.abstention
    if abstention is Abstention.NO_REPLIES and unjudged:
        abstention = Abstention.FEW_REPLIES
    left_out = len(thread.posts) - len(posts)
    return ThreadReading(
        thread.id, outcome.veracity, outcome.verdict, tuple(posts), left_out, trained_on, abstention
    )
