"""Trains a ranker: one shared encoder and CNN, with an output for each set of labels."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn

from chtrumor_core.models.encoders.hardware import best_device, training_precision
from chtrumor_core.models.learning.batching import batches_of_like_length
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.ranker.examples import Example, LabelSets, composed, examples_from, one_epoch
from chtrumor_core.models.ranker.linear import fit_ngrams
from chtrumor_core.models.ranker.network import RankerNetwork
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.ngrams import NGrams, inverse_frequencies
from chtrumor_core.progress import Progress, silent

_COMPOSED_SHARE = 0.08


def train_ranker(
    settings: RankerSettings,
    schedule: Schedule,
    sets: LabelSets,
    progress: Progress = silent,
    weights: Mapping[str, float] | None = None,
) -> RankerNetwork:
    """`weights`: of each output's loss, by default 1."""
    torch.manual_seed(schedule.seed)
    chance, device = random.Random(schedule.seed), best_device()
    network = RankerNetwork(settings, progress)
    network.encoder.unfreeze()
    examples = examples_from(sets, settings, network.token_ids)
    epochs = []
    for _ in range(schedule.epochs):
        shown = one_epoch(examples, chance)
        shown += composed(examples, settings, round(_COMPOSED_SHARE * len(shown)), chance)
        epochs.append(batches_of_like_length(shown, lambda one: len(one.ids), schedule.batch_size, chance))
    by_column = np.array([(weights or {}).get(output, 1.0) for output in settings.outputs])
    optimiser = Optimiser(network.to(device).train(), schedule, sum(map(len, epochs)))
    for epoch, batches in enumerate(epochs, 1):
        for step, batch in enumerate(batches):
            progress(f"Training, epoch {epoch} of {schedule.epochs}", step, len(batches))
            optimiser.step(_loss(network, batch, by_column) / schedule.batch_size)
    if settings.ngram_vote:
        _add_ngram_vote(network, sets)
    return network.eval()


def _loss(network: RankerNetwork, batch: Sequence[Example], by_column: np.ndarray) -> torch.Tensor:
    with training_precision(best_device()):
        states = network.encoder([one.ids for one in batch])
    logits = network(states, [(place, *span) for place, one in enumerate(batch) for span in one.stretches])
    targets = logits.new_tensor(np.concatenate([one.targets for one in batch]))
    weights = logits.new_tensor(np.concatenate([one.weights for one in batch]) * by_column)
    return nn.functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), weights * ~targets.isnan(), reduction="sum"
    )


@torch.no_grad()
def _add_ngram_vote(network: RankerNetwork, sets: LabelSets) -> None:
    settings = network.settings
    texts = {one.post.id: one.post.text for labelled in sets.values() for one in labelled}
    ngrams = {post_id: NGrams.of(settings.preprocessing.apply(text)) for post_id, text in texts.items()}
    idf = inverse_frequencies(list(ngrams.values()))
    network.idf.copy_(torch.from_numpy(idf))
    network.output.weight.mul_(settings.cnn_vote)
    network.output.bias.mul_(settings.cnn_vote)
    for column, output in enumerate(settings.outputs):
        targets = np.array([one.target for one in sets[output]])
        weights, bias = fit_ngrams([ngrams[one.post.id] for one in sets[output]], idf, targets)
        network.ngrams[:, column] = torch.from_numpy(settings.ngram_vote * weights)
        network.output.bias[column] += settings.ngram_vote * bias
