"""Tunes the local encoder on stances, one post at a time, before the global layers are trained.

Most stance labels are in sets of single replies, and a whole thread would be a costly way to show them.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from chtrumor_core.models.encoders.chains import Chain, ChainLimits
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.hardware import best_device, training_precision
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.context import SOURCE_TOKENS, prepared_chains
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Stance

_LIMITS = ChainLimits(SOURCE_TOKENS, 56)  # replies are cut shorter than in reading, to save time
_POSTS_PER_SOURCE = 5  # in a batch; more would share more work, and make the batch less varied
_SMOOTHING = 0.05


@dataclass(frozen=True, slots=True)
class StanceExample:
    texts: Chain  # as `with_context` gives them
    stance: Stance
    rules: str  # by which it was labelled; each set of rules has an output of its own
    rate: float  # how often an epoch shows it, before rare stances are favoured


class LocalStanceNetwork(nn.Module):
    """An example's logits are the sum of a shared output and the output for its rules."""

    def __init__(self, encoder: Encoder, preprocessing: Preprocessing | None, rules: Sequence[str]) -> None:
        super().__init__()
        self.encoder, self.preprocessing, self.rules = encoder, preprocessing, list(rules)
        self.shared = nn.Linear(encoder.width, len(Stance), bias=False)
        self.by_rules = nn.Parameter(torch.zeros(len(rules), len(Stance), encoder.width))
        self.dropout = nn.Dropout(0.1)

    def slots(self, chains: Sequence[Chain]) -> Tensor:
        """(posts, width): the mean of each post's [CLS] and of its tokens' mean."""
        with training_precision(best_device()):
            states = self.encoder.chain_states(prepared_chains(self.preprocessing, chains), _LIMITS)
        return torch.stack([rows[0].float() + rows.float().mean(dim=0) for rows in states]) / 2

    def forward(self, chains: Sequence[Chain], rules: Sequence[str]) -> Tensor:
        slots = self.dropout(self.slots(chains))
        own = self.by_rules[[self.rules.index(name) for name in rules]]
        return self.shared(slots) + (own @ slots[:, :, None])[:, :, 0]

    def blended(self, shares: Mapping[str, float]) -> Tensor:
        """One output, (stances, width), that is a weighted mean of those named."""
        weights = self.by_rules.new_tensor([shares.get(name, 0.0) for name in self.rules])
        own = (weights[:, None, None] * self.by_rules).sum(dim=0) / weights.sum().clamp(min=1e-6)
        return (self.shared.weight + own).detach()


def tune_on_stances(
    network: LocalStanceNetwork,
    schedule: Schedule,
    examples: Sequence[StanceExample],
    progress: Progress = silent,
) -> None:
    torch.manual_seed(schedule.seed)
    chance = random.Random(schedule.seed)
    batches = _batches(examples, schedule, chance)
    optimiser = Optimiser(network.to(best_device()).train(), schedule, len(batches))
    for step, batch in enumerate(batches):
        progress("Tuning the encoder on stances", step, len(batches))
        logits = network([one.texts for one in batch], [one.rules for one in batch])
        targets = torch.tensor([list(Stance).index(one.stance) for one in batch], device=logits.device)
        optimiser.step(nn.functional.cross_entropy(logits, targets, label_smoothing=_SMOOTHING))
    network.eval()


def _batches(
    examples: Sequence[StanceExample], schedule: Schedule, chance: random.Random
) -> list[list[StanceExample]]:
    """Posts under one source come a few at a time. An example that is shown twice comes in two groups."""
    passes: dict[tuple[str, int], list[StanceExample]] = defaultdict(list)
    for one, rate in zip(examples, _favouring_rare_stances(examples), strict=True):
        for showing in range(int(schedule.epochs * rate + chance.random())):
            passes[one.texts[0], showing].append(one)
    groups = []
    for posts in passes.values():
        chance.shuffle(posts)
        count = math.ceil(len(posts) / _POSTS_PER_SOURCE)
        groups += [posts[start::count] for start in range(count)]
    chance.shuffle(groups)
    shown, size = [one for group in groups for one in group], schedule.batch_size
    return [shown[start : start + size] for start in range(0, len(shown), size)]


def _favouring_rare_stances(examples: Sequence[StanceExample]) -> list[float]:
    """Under each set of rules, a stance is shown in proportion to the square root of its frequency."""
    counts: dict[tuple[str, Stance], float] = defaultdict(float)
    for one in examples:
        counts[one.rules, one.stance] += one.rate
    rates = {}
    for (rules, stance), count in counts.items():
        its = [counts.get((rules, other), 0.0) for other in Stance]
        rates[rules, stance] = min(3.0, sum(its) / sum(other**0.5 for other in its) / max(count, 1) ** 0.5)
    return [one.rate * rates[one.rules, one.stance] for one in examples]
