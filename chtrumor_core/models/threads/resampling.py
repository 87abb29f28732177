"""Training threads that make a verdict follow the replies, and not the topic."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from chtrumor_core.models.threads.local import LocalStates
from chtrumor_core.records.posts import Stance, Thread, Veracity

TELLS = {Veracity.TRUE: Stance.SUPPORT, Veracity.FALSE: Stance.DENY, Veracity.UNVERIFIED: Stance.QUERY}
_LEAST_KEPT = 0.6  # of a real thread's replies
_MOST_TELLING, _MOST_COMMENTS = 5, 5
_HEAVIEST = 4.0


def event_weights(threads: Sequence[Thread]) -> dict[str, float]:
    """Weighs each thread, by id, so that an event's verdicts weigh alike and its topic tells nothing.

    An event counts by the square root of its size.
    """
    kinds = Counter((thread.source.topic, thread.source.veracity) for thread in threads)
    events = Counter(thread.source.topic for thread in threads)
    weights = {}
    for thread in threads:
        event = thread.source.topic
        balancing = events[event] / len(Veracity) / kinds[event, thread.source.veracity]
        weights[thread.id] = min(_HEAVIEST, balancing) * max(events[event], 100) ** -0.25
    mean = sum(weights.values()) / max(1, len(weights))
    return {thread_id: weight / mean for thread_id, weight in weights.items()}


def varied(local: LocalStates, hidden_share: float, chance: random.Random) -> LocalStates:
    """A real thread with some of its replies left out, and at times with its source blanked."""
    replies = range(1, len(local.lengths))
    kept = chance.sample(replies, round(len(replies) * chance.uniform(_LEAST_KEPT, 1)))
    local = local.only([0, *kept])
    return blanked(local) if chance.random() < hidden_share else local


def blanked(copy: LocalStates) -> LocalStates:
    """Sets the source's own states to zero, in place. The replies' states have still seen it."""
    copy.tokens[: copy.lengths[0]] = 0
    return copy


class Resampler:
    """Makes threads whose replies lean one way, from real sources with their own labelled replies.

    Training blanks their source, so only the replies can tell the verdict.
    """

    def __init__(self, threads: Sequence[Thread], chance: random.Random) -> None:
        self._chance = chance
        self._telling: dict[Veracity, list[Thread]] = defaultdict(list)
        for thread in threads:
            for verdict, stance in TELLS.items():
                if len(_places(thread, stance)) >= 2:
                    self._telling[verdict].append(thread)

    def draw(self) -> tuple[Thread, list[int]] | None:
        """A thread that is labelled with the verdict, and the places of the posts to keep."""
        chance, verdict = self._chance, self._chance.choice(list(Veracity))
        if not self._telling[verdict]:
            return None
        thread = chance.choice(self._telling[verdict])
        telling, comments = _places(thread, TELLS[verdict]), _places(thread, Stance.COMMENT)
        places = [
            0,
            *chance.sample(telling, min(len(telling), _MOST_TELLING)),
            *chance.sample(comments, chance.randint(0, min(len(comments), _MOST_COMMENTS))),
        ]
        return Thread((replace(thread.source, veracity=verdict), *thread.replies)), places


def _places(thread: Thread, stance: Stance) -> list[int]:
    return [place for place, post in enumerate(thread.posts) if place and post.stance is stance]
