"""Tunes a trained thread model on a desk's labels: briefly, gently, and only above the encoder."""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace

import safetensors.torch
import torch
from torch import Tensor

from chtrumor_core.encoders.hardware import best_device
from chtrumor_core.learning.optimiser import Optimiser
from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.learning.weights import restore_weights
from chtrumor_core.models.folder import ModelFolder
from chtrumor_core.posts import Thread
from chtrumor_core.predictions import ThreadReading
from chtrumor_core.progress import Progress
from chtrumor_core.threads.network import CoupledHierarchicalTransformer, ThreadOutput
from chtrumor_core.threads.objective import Objective
from chtrumor_core.threads.readings import as_reading
from chtrumor_core.threads.settings import MAX_POSTS, ThreadSettings

EPOCHS, THREADS_PER_STEP = 3, 4
# Of the rate that the model was trained at.
_SHARE_OF_RATE = 0.2
_USUAL_RATE = 1e-3


class Tuner:
    """Encodes the threads once. Each `tune` starts again from the saved model."""

    def __init__(self, folder: ModelFolder, threads: Sequence[Thread], progress: Progress) -> None:
        folder.require_both_tasks()
        self._folder = folder
        self.threads = [Thread(thread.posts[:MAX_POSTS]) for thread in threads]
        rate = folder.training.get("schedule", {}).get("learning_rate", _USUAL_RATE)
        self.schedule = Schedule(EPOCHS, THREADS_PER_STEP, rate, 0.0, weight_decay=0.0)
        network = CoupledHierarchicalTransformer(folder.read_settings(ThreadSettings.from_record), progress)
        restore_weights(network, network.encoder, folder)
        network.encoder.requires_grad_(False)
        self._network = network.to(best_device()).eval()
        self._saved = {name: weight.clone() for name, weight in self._above_the_encoder().items()}
        self._states = []
        with torch.no_grad():
            for done, thread in enumerate(self.threads):
                progress("Reading the labelled threads", done, len(threads))
                self._states.append(network.encode(thread).to("cpu", torch.float16))
            self._before = [self._output(place) for place in range(len(self.threads))]

    def _above_the_encoder(self) -> dict[str, Tensor]:
        weights = self._network.state_dict()
        return {name: weight for name, weight in weights.items() if not name.startswith("encoder.")}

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
            """Where there is no label, the saved model's answer stands in, so that it is not unlearned."""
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
        """The saved model's, with the tuned ones in their places."""
        tuned = {name: weight.half().cpu().contiguous() for name, weight in self._above_the_encoder().items()}
        return safetensors.torch.save(safetensors.torch.load(self._folder.weights()) | tuned)


def _drift(logits: Tensor, before: Tensor) -> Tensor:
    """The cross-entropy, which is least where the probabilities have not moved."""
    return -(before.softmax(dim=-1) * logits.log_softmax(dim=-1)).sum(dim=-1)
