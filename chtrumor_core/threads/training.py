"""Alternating optimisation of equation 13: a veracity batch, then a stance batch."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial

import torch

from chtrumor_core.encoders.hardware import best_device, training_precision
from chtrumor_core.learning.optimiser import Optimiser
from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.posts import Thread
from chtrumor_core.progress import Progress, silent
from chtrumor_core.threads.calibration import fit_temperature
from chtrumor_core.threads.cues import thread_cues
from chtrumor_core.threads.memory import FrozenEncoder
from chtrumor_core.threads.network import CoupledHierarchicalTransformer
from chtrumor_core.threads.objective import Objective, has_stances, veracity_index
from chtrumor_core.threads.settings import ThreadSettings


def train_thread_model(
    settings: ThreadSettings,
    schedule: Schedule,
    train: Sequence[Thread],
    progress: Progress = silent,
    frozen: FrozenEncoder | None = None,
) -> CoupledHierarchicalTransformer:
    """An epoch is one pass over the threads that have stance labels, or for veracity alone, a verdict."""
    if frozen is None and settings.encoder.tuning == "frozen":
        frozen = FrozenEncoder(settings, progress)
    torch.manual_seed(schedule.seed)
    shuffler = random.Random(schedule.seed)
    device = best_device()
    network = CoupledHierarchicalTransformer(settings, progress, frozen.encoder if frozen else None)
    network.encoder.unfreeze()
    network.to(device)

    longest = settings.training_subthreads * settings.posts_per_subthread
    threads = [Thread(thread.posts[:longest]) for thread in train]
    encode = partial(frozen.read, settings) if frozen else network.encode
    for done, thread in enumerate(threads if frozen else ()):
        progress("Encoding the training threads", done, len(threads))
        encode(thread)

    objective = Objective(settings, threads, device)
    labelled = {
        "veracity": [thread for thread in threads if thread.source.veracity],
        "stance": [thread for thread in threads if has_stances(thread)],
    }
    tasks = list(labelled) if settings.tasks == "both" else [settings.tasks]
    batches = {task: _endless_batches(labelled[task], schedule.batch_size, shuffler) for task in tasks}
    steps = math.ceil(len(labelled[tasks[-1]]) / schedule.batch_size)
    optimiser = Optimiser(network, schedule, len(tasks) * steps * schedule.epochs)
    network.train()
    for epoch, step in itertools.product(range(1, schedule.epochs + 1), range(steps)):
        progress(f"Training, epoch {epoch} of {schedule.epochs}", step, steps)
        for task in tasks:
            batch = next(batches[task])
            with nullcontext() if frozen else training_precision(device):
                encoded = [encode(thread) for thread in batch]
            outputs = network.read_batch(encoded, stances_only=task == "stance")
            loss = objective.stance if task == "stance" else objective.veracity
            optimiser.step(torch.stack(list(map(loss, batch, outputs))).mean())
    if network.reply_vote and (told := labelled["veracity"]):
        cues = [torch.tensor(thread_cues(one, more=settings.more_cues), device=device) for one in told]
        events = [thread.source.topic for thread in told]
        network.reply_vote.fit(cues, list(map(veracity_index, told)), events, settings.reply_vote)
    return network.eval()


def _endless_batches(threads: Sequence[Thread], size: int, shuffler: random.Random) -> Iterator[list[Thread]]:
    while True:
        order = shuffler.sample(threads, len(threads))
        yield from (order[start : start + size] for start in range(0, len(order), size))


@torch.no_grad()
def calibrate(network: CoupledHierarchicalTransformer, dev: Sequence[Thread]) -> None:
    """Softens the veracity probabilities to fit held-out threads. It never changes a verdict."""
    labelled = [thread for thread in dev if thread.source.veracity and thread.replies]
    logits = [network.answer(network.encode(thread)).veracity_logits for thread in labelled]
    network.veracity_temperature.mul_(fit_temperature(labelled, logits))
