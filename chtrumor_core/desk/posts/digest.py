"""Sums up a thread's replies for a journalist: their stances, the best objections and their links."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from chtrumor_core.phrasing import LEADING_HANDLES
from chtrumor_core.records.posts import Post, Stance, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.writers.links import split_at_links, without_links

_ENOUGH_CHARACTERS = 120  # a longer reply is taken to say no more
_LINK_BONUS = 0.3


@dataclass(frozen=True, slots=True)
class Digest:
    by_stance: Mapping[Stance, list[Post]]  # the most informative first
    unjudged: int
    labelled: int  # replies whose stance is a label, and not the model's

    @classmethod
    def of(cls, thread: Thread, reading: ThreadReading, labels: Mapping[str, Stance]) -> Self:
        """Groups the replies by stance. `labels` are by post id, and overrule the model."""
        sure = {
            one.id: (one.likeliest_stance, one.stance[one.likeliest_stance]) for one in reading.judged_replies
        }
        sure |= {post_id: (stance, 1.0) for post_id, stance in labels.items()}
        counted = [reply for reply in thread.replies if reply.id in sure]
        counted.sort(key=lambda reply: -sure[reply.id][1] * _substance(reply))
        return cls(
            {stance: [reply for reply in counted if sure[reply.id][0] is stance] for stance in Stance},
            unjudged=sum(one.id not in sure for one in reading.posts[1:]),
            labelled=sum(reply.id in labels for reply in counted),
        )

    def best(self, stance: Stance, count: int) -> list[Post]:
        """Returns the most informative replies with this stance. Replies with the same words count once."""
        distinct: dict[str, Post] = {}
        for reply in self.by_stance[stance]:
            if not reply.deleted:
                distinct.setdefault(_words(reply).casefold(), reply)
        return list(distinct.values())[:count]

    def links(self) -> list[tuple[str, Counter[Stance]]]:
        """Returns each cited address with its replies' stances. Addresses that denials cite come first."""
        cited: dict[str, Counter[Stance]] = defaultdict(Counter)
        for stance, replies in self.by_stance.items():
            for reply in replies:
                for address in _addresses(reply):
                    cited[address][stance] += 1
        return sorted(cited.items(), key=lambda one: (-one[1][Stance.DENY], -one[1].total(), one[0]))


def _addresses(reply: Post) -> set[str]:
    """Prefers the platform's own list, which has the addresses that the text shortens."""
    return set(reply.links) or {part for part, is_link in split_at_links(reply.text) if is_link}


def _words(reply: Post) -> str:
    return " ".join(re.findall(r"\w+", without_links(LEADING_HANDLES.sub("", reply.text))))


def _substance(reply: Post) -> float:
    """Scores a reply higher if it is long or has a link, so that a bare “Fake” comes last."""
    return 0.4 + 0.6 * min(1, len(_words(reply)) / _ENOUGH_CHARACTERS) + _LINK_BONUS * bool(_addresses(reply))
