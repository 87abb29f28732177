"""Splits posts or whole threads into parcels, runs them through Ray Data, and gathers each result once.

A parcel is a plain task without an actor, so any node can take over from a node that has died.
"""

import pickle
import socket
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from chtrumor_core.cluster import tasks
from chtrumor_core.cluster.connecting import ClusterError, last_words
from chtrumor_core.errors import ChtrumorError, ChtrumorWarning
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.progress import Progress
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import ScoredPost, ThreadReading

# A parcel takes a few seconds, which is far more than a task's overhead and is cheap to repeat.
_MOST_POSTS_PER_PARCEL = 256
_FEWEST_PARCELS_PER_CORE = 4

Item = TypeVar("Item")
Result = TypeVar("Result")


def rank(posts: Sequence[Post], model: ModelFolder, progress: Progress, *, why: bool) -> list[ScoredPost]:
    """Returns the posts best first. Posts with equal scores keep their order."""
    # Equal texts travel together, so they are scored once and tie exactly.
    by_text: dict[str, list[int]] = defaultdict(list)
    for place, post in enumerate(posts):
        by_text[post.text].append(place)
    parcels = _parcels([(places, 1) for places in by_text.values()])
    work = partial(tasks.score, tasks.WantedModel(model.kind, model.id, model.path), why=why)
    scored = _spread(work, posts, parcels, partial(progress, "Scoring posts on the cluster"))
    return sorted(scored, key=lambda one: -one.score)


def read_threads(threads: Sequence[Thread], model: ModelFolder, progress: Progress) -> list[ThreadReading]:
    """Returns the readings in the order of the threads."""
    model.require_both_tasks()
    parcels = _parcels([([place], len(thread.posts)) for place, thread in enumerate(threads)])
    work = partial(tasks.read, tasks.WantedModel(model.kind, model.id, model.path))
    return _spread(work, threads, parcels, partial(progress, "Reading threads on the cluster"))


def _parcels(groups: Sequence[tuple[list[int], int]]) -> list[list[int]]:
    """Packs groups into parcels. A group is the indexes that must stay together, and their size in posts."""
    import ray

    if not (cores := ray.cluster_resources().get("CPU")):
        raise ClusterError("The cluster has no CPUs. Add a node with `ray start --address HOST:PORT`.")
    share = sum(work for _, work in groups) / cores / _FEWEST_PARCELS_PER_CORE
    parcels: list[list[int]] = []
    room = 0.0
    for places, work in groups:
        if room <= 0:
            parcels.append([])
            room = min(share, _MOST_POSTS_PER_PARCEL)
        parcels[-1] += places
        room -= work
    return parcels


def _spread(
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    parcels: Sequence[Sequence[int]],
    progress: Callable[[int, int], None],
) -> list[Result]:
    results: dict[int, Result] = {}
    progress(0, len(items))
    for number, done in _run(work, ([items[place] for place in parcel] for parcel in parcels)):
        results.update(zip(parcels[number], done, strict=True))
        progress(len(results), len(items))
    return [results[place] for place in range(len(items))]


def _run(work: Callable[[Any], Any], parcels: Iterable[object]) -> Iterator[tuple[int, Any]]:
    """Yields each parcel's number and result as it finishes."""
    import ray.data

    ray.data.DataContext.get_current().enable_progress_bars = False
    # Pickling the posts here keeps Arrow from guessing the types of their fields.
    rows = [{"number": number, "parcel": pickle.dumps(parcel)} for number, parcel in enumerate(parcels)]
    try:
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
        del rows
        for row in dataset.map(_on_node, fn_args=(work,)).iter_rows():
            if row["failure"]:
                raise ClusterError(f"On the node {row['node']}: {row['failure']}")
            result, messages = pickle.loads(row["parcel"])
            for message in messages:
                warnings.warn(f"On the node {row['node']}: {message}", ChtrumorWarning, stacklevel=1)
            yield row["number"], result
    except (ray.exceptions.RayError, TimeoutError) as error:
        raise ClusterError(
            f"The cluster could not finish: {last_words(error)}. Check that its nodes are up, "
            "and that each has this version of chtrumor. Then run the command again."
        ) from error


def _on_node(row: dict[str, Any], work: Callable[[Any], Any]) -> dict[str, Any]:
    """Runs one parcel. Failures and warnings are returned as data, because Ray would bury them in a log."""
    result, failure = None, ""
    with warnings.catch_warnings(record=True) as caught:
        try:
            result = work(pickle.loads(row["parcel"]))
        except ChtrumorError as error:
            failure = str(error)
    messages = [str(one.message) for one in caught if one.category is ChtrumorWarning]
    parcel = pickle.dumps((result, messages))
    return {"number": row["number"], "parcel": parcel, "failure": failure, "node": socket.gethostname()}
