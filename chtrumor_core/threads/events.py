"""Leaves whole news events out of training, to see how a recipe does on a story that it has never met."""

from collections import Counter
from collections.abc import Collection, Sequence

from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.posts import Thread
from chtrumor_core.progress import Progress, silent
from chtrumor_core.threads.memory import FrozenEncoder
from chtrumor_core.threads.network import ThreadOutput
from chtrumor_core.threads.objective import has_stances
from chtrumor_core.threads.settings import MAX_POSTS, ThreadSettings
from chtrumor_core.threads.training import train_thread_model

_FEWEST_EVENTS = 3


def event_folds(threads: Sequence[Thread], most: int) -> list[set[str]]:
    """The events, dealt into folds of about one size. None where too few would be left to train on."""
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
    frozen: FrozenEncoder,
    progress: Progress = silent,
) -> list[tuple[Thread, ThreadOutput]]:
    """Trains without `events`, for stance as for veracity, and then reads their threads."""
    network = train_thread_model(settings, schedule, outside(threads, events), progress, frozen)
    unseen = [Thread(thread.posts[:MAX_POSTS]) for thread in threads if thread.source.topic in events]
    return [(thread, network.answer(frozen.read(settings, thread))) for thread in unseen]
