"""Tunes a trained thread model on a desk's labels: briefly, gently, and only above the encoder."""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace

import safetensors.numpy
import torch
from torch import Tensor

from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.encoders.hardware import best_device
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import own_weights
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.objective import Objective
from chtrumor_core.models.threads.readings import as_reading
from chtrumor_core.progress import Progress
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ThreadReading

EPOCHS, THREADS_PER_STEP = 3, 4
# Of the rate that the model was trained at.
_SHARE_OF_RATE = 0.2
_USUAL_RATE = 1e-3


class Tuner:
    """Encodes the threads once. Each `tune` starts again from the saved model."""

    def __init__(self, folder: ModelFolder, threads: Sequence[Thread], progress: Progress) -> None:
        folder.require_both_tasks()
        self._folder = folder
        rate = folder.training.get("schedule", {}).get("learning_rate", _USUAL_RATE)
        self.schedule = Schedule(EPOCHS, THREADS_PER_STEP, rate, 0.0, weight_decay=0.0)
        model = ThreadModel(folder, progress)
        self.threads = list(map(model.judged, threads))
        self._network = model.layers
        self._saved = {name: weight.clone() for name, weight in self._network.state_dict().items()}
        self._states = []
        with torch.no_grad():
            for done, thread in enumerate(self.threads):
                progress("Reading the labelled threads", done, len(threads))
                self._states.append(model.encode(thread).to("cpu", torch.float16))
            self._before = [self._output(place) for place in range(len(self.threads))]

    def _output(self, place: int) -> ThreadOutput:
        return self._network(self._states[place].to(best_device(), torch.float32))

    @torch.no_grad()
    def read(self, places: Sequence[int]) -> list[ThreadReading]:
        network = self._network
        outputs = (network.answer(self._states[place].to(best_device(), torch.float32)) for place in places)
        return [
            as_reading(network.settings, self.threads[place], output)
            for place, output in zip(places, outputs, strict=True)
        ]

    def tune(self, places: Sequence[int], progress: Progress, task: str) -> None:
        network, schedule = self._network, self.schedule
        network.load_state_dict(self._saved, strict=False)
        torch.manual_seed(schedule.seed)
        shuffler = random.Random(schedule.seed)
        threads = [self.threads[place] for place in places]
        objective = Objective(network.settings, threads, best_device())

        def loss(place: int) -> Tensor:
            """An unlabelled post is trained towards the saved model's answer, which limits forgetting."""
            thread, output, before = self.threads[place], self._output(place), self._before[place]
            unlabelled = output.stance_logits.new_tensor([not post.stance for post in thread.posts])
            stances = (unlabelled * _drift(output.stance_logits, before.stance_logits)).mean()
            verdict = (
                objective.veracity(thread, output)
                if thread.source.veracity
                else _drift(output.veracity_logits, before.veracity_logits)
            )
            return objective.stance(thread, output) + stances + verdict

        steps = schedule.epochs * math.ceil(len(places) / schedule.batch_size)
        gentle = replace(schedule, learning_rate=_SHARE_OF_RATE * schedule.learning_rate)
        optimiser, done = Optimiser(network, gentle, steps), itertools.count()
        network.train()
        for _ in range(schedule.epochs):
            order = shuffler.sample(places, len(places))
            for start in range(0, len(order), schedule.batch_size):
                progress(task, next(done), steps)
                batch = order[start : start + schedule.batch_size]
                optimiser.step(torch.stack(list(map(loss, batch))).mean())
        network.eval()

    def weights(self) -> bytes:
        """Returns the saved model's weights, with the tuned ones in their places."""
        saved = safetensors.numpy.load(self._folder.weights())
        return safetensors.numpy.save(saved | own_weights(self._network))


def _drift(logits: Tensor, before: Tensor) -> Tensor:
    """The cross-entropy, which is least where the probabilities have not moved."""
    return -(before.softmax(dim=-1) * logits.log_softmax(dim=-1)).sum(dim=-1)
