"""Leaves whole news events out of training, to see how a recipe does on a story that it has never met."""

from collections import Counter
from collections.abc import Collection, Sequence

from torch import Tensor

from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.objective import has_stances
from chtrumor_core.models.threads.settings import MAX_POSTS, ThreadSettings
from chtrumor_core.models.threads.training import train_global_layers
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Thread

_FEWEST_EVENTS = 3


def event_folds(threads: Sequence[Thread], most: int) -> list[set[str]]:
    """Deals the events into folds of about one size, or into none if too few would be left to train on."""
    sizes = Counter(event for one in threads if (event := one.source.topic) and one.source.veracity)
    if len(sizes) < _FEWEST_EVENTS:
        return []
    folds: list[set[str]] = [set() for _ in range(min(most, len(sizes)))]
    for event in sorted(sizes, key=lambda event: (-sizes[event], event)):
        min(folds, key=lambda fold: sum(sizes[other] for other in fold)).add(event)
    return [fold for fold in folds if any(map(has_stances, outside(threads, fold)))]


def outside(threads: Sequence[Thread], events: Collection[str]) -> list[Thread]:
    return [thread for thread in threads if thread.source.topic not in events]


def answer_unseen(
    settings: ThreadSettings,
    schedule: Schedule,
    threads: Sequence[Thread],
    events: Collection[str],
    encoder: LocalEncoder,
    progress: Progress = silent,
    local_stance: Tensor | None = None,
) -> list[tuple[Thread, ThreadOutput]]:
    """Trains without `events`, for stance as for veracity, and reads their threads that have a verdict."""
    network = train_global_layers(
        settings, schedule, outside(threads, events), encoder, progress, local_stance
    )
    unseen = [
        Thread(one.posts[:MAX_POSTS]) for one in threads if one.source.topic in events and one.source.veracity
    ]
    return [(thread, network.answer(encoder.read(thread, settings))) for thread in unseen]
