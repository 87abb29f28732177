"""Alternating optimisation of equation 13: a veracity batch, then a stance batch."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from torch import Tensor

from chtrumor_core.models.encoders.hardware import best_device, training_precision
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.threads.local import LocalStates
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.network import CoupledHierarchicalTransformer, GlobalLayers
from chtrumor_core.models.threads.objective import Objective, has_stances, veracity_index
from chtrumor_core.models.threads.resampling import Resampler, blanked, event_weights, varied
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Thread

Encode = Callable[[Thread], LocalStates]


def train_thread_model(
    settings: ThreadSettings, schedule: Schedule, train: Sequence[Thread], progress: Progress = silent
) -> CoupledHierarchicalTransformer:
    """Trains the encoder and the global layers at once, as the paper does."""
    torch.manual_seed(schedule.seed)
    network = CoupledHierarchicalTransformer(settings, progress)
    network.encoder.unfreeze()

    def encode(thread: Thread) -> LocalStates:
        with training_precision(best_device()):
            return network.encode(thread)

    _fit(network, encode, schedule, _shortened(settings, train), progress)
    return network


def train_global_layers(
    settings: ThreadSettings,
    schedule: Schedule,
    train: Sequence[Thread],
    encoder: LocalEncoder,
    progress: Progress = silent,
    local_stance: Tensor | None = None,
) -> GlobalLayers:
    """Trains the layers above a finished encoder. `local_stance` is the output that it was tuned with."""
    torch.manual_seed(schedule.seed)
    layers, threads = GlobalLayers(settings, encoder.width), _shortened(settings, train)
    if local_stance is not None:
        layers.local_stance.copy_(local_stance)
    encode = partial(encoder.read, settings=settings)
    for done, thread in enumerate(threads):
        progress("Encoding the training threads", done, len(threads))
        encode(thread)
    if settings.pooled == "stances" and settings.tasks != "stance":
        layers.source_scores.fit([layers.source_slot(encode(one)) for one in threads if one.source.veracity])
    _fit(layers, encode, schedule, threads, progress)
    return layers


def _shortened(settings: ThreadSettings, threads: Sequence[Thread]) -> list[Thread]:
    longest = settings.training_subthreads * settings.posts_per_subthread
    return [Thread(thread.posts[:longest]) for thread in threads]


def _fit(
    network: GlobalLayers, encode: Encode, schedule: Schedule, threads: Sequence[Thread], progress: Progress
) -> None:
    """An epoch is one pass over the threads that have stance labels, or for veracity alone, a verdict."""
    settings, chance = network.settings, random.Random(schedule.seed)
    labelled = {
        "veracity": [thread for thread in threads if thread.source.veracity],
        "stance": [thread for thread in threads if has_stances(thread)],
    }
    objective = Objective(settings, threads, best_device())
    weights, resampler = event_weights(labelled["veracity"]), Resampler(labelled["stance"], chance)

    def stance_loss(batch: Sequence[Thread]) -> Tensor:
        outputs = network.read_batch(list(map(encode, batch)), stances_only=True)
        return torch.stack(list(map(objective.stance, batch, outputs))).mean()

    def veracity_loss(batch: Sequence[Thread]) -> Tensor:
        states = list(map(encode, batch))
        if not settings.balances_events:
            return torch.stack(list(map(objective.veracity, batch, network.read_batch(states)))).mean()
        shown = [
            (thread, varied(local, settings.source_hidden, chance), weights[thread.id])
            for thread, local in zip(batch, states, strict=True)
        ]
        for _ in range(int(settings.resampled * len(batch) + chance.random())):
            if made := resampler.draw():
                shown.append((made[0], blanked(encode(made[0]).only(made[1])), 1.0))
        outputs = network.read_batch([local for _, local, _ in shown])
        losses = [
            -weight * output.veracity_logits.log_softmax(dim=0)[veracity_index(thread)]
            for (thread, _, weight), output in zip(shown, outputs, strict=True)
        ]
        return torch.stack(losses).mean()

    tasks = list(labelled) if settings.tasks == "both" else [settings.tasks]
    tasks = [task for task in tasks if labelled[task]]  # sources alone may have no stances
    batches = {task: _endless_batches(labelled[task], schedule.batch_size, chance) for task in tasks}
    steps = math.ceil(len(labelled[tasks[-1]]) / schedule.batch_size)
    optimiser = Optimiser(network.to(best_device()).train(), schedule, len(tasks) * steps * schedule.epochs)
    for epoch, step in itertools.product(range(1, schedule.epochs + 1), range(steps)):
        progress(f"Training, epoch {epoch} of {schedule.epochs}", step, steps)
        for task in tasks:
            optimiser.step((stance_loss if task == "stance" else veracity_loss)(next(batches[task])))
    network.eval()


def _endless_batches(threads: Sequence[Thread], size: int, chance: random.Random) -> Iterator[list[Thread]]:
    while True:
        order = chance.sample(threads, len(threads))
        yield from (order[start : start + size] for start in range(0, len(order), size))
