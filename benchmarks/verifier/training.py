"""Trains the verifier, and writes assets/verifier.safetensors.

    python -m benchmarks.verifier.training DATA

DATA holds checkthat2020-claims/, checkthat2025-normalisation/, factchecktweet/, pit2015/ and covidsenti/.
"""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn

from benchmarks.verifier.pairs import Mix, Pair, training_pairs
from chtrumor_core.models.claims.verifier import MAX_TOKENS, WEIGHTS_FILE
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.hardware import best_device, training_precision
from chtrumor_core.models.encoders.settings import VERIFIER
from chtrumor_core.models.learning.batching import batches_of_like_length
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import own_weights, packed

SCHEDULE = Schedule(epochs=1, batch_size=16, learning_rate=1e-4, encoder_learning_rate=8e-4, warm_up=0.05)
ROUNDS = (
    Mix({"written.tsv": 178}, snopes=230, normalised=220, headlines=40),
    Mix({"written.tsv": 80}, snopes=474, normalised=1400, headlines=300),
    Mix({"written.tsv": 178, "written-loose.tsv": 140}, snopes=200, normalised=300, headlines=60),
)
_STEPS_PER_REPORT = 25


class Network(nn.Module):
    """The pretrained entailment, neutral and contradiction classes become repeats, other and debunks."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(VERIFIER)
        self.encoder.unfreeze()
        width = self.encoder.width
        self.dense, self.classifier = nn.Linear(width, width), nn.Linear(width, 3)
        with safe_open(self.encoder.folder / "model.safetensors", "pt") as saved:
            for layer, name in ((self.dense, "pooler.dense"), (self.classifier, "classifier")):
                layer.load_state_dict(
                    {part: saved.get_tensor(f"{name}.{part}") for part in ("weight", "bias")}
                )

    def forward(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """Logits, (pairs, 3)."""
        self._keep_distances_below(max(map(len, sequences)))
        first_states = torch.stack([states[0] for states in self.encoder(sequences)])
        return self.classifier(nn.functional.gelu(self.dense(first_states))).float()

    def _keep_distances_below(self, length: int) -> None:
        """DeBERTa attends to 512 distances between tokens. Dropping the unused ones changes only the time."""
        stack = self.encoder.transformer.encoder
        middle = stack.position_buckets
        stack.get_rel_embedding = lambda: stack.LayerNorm(
            stack.rel_embeddings.weight[middle - length : middle + length]
        )
        for layer in stack.layer:
            layer.attention.self.pos_ebd_size = length


def train(network: Network, pairs: Sequence[Pair], chance: random.Random) -> None:
    """Dropout stays off, since it is slow on a CPU and few pairs are shown twice."""
    device = best_device()
    network.to(device).eval()
    ids = network.encoder.token_ids([(pair.post, pair.claim) for pair in pairs], MAX_TOKENS)
    batches = batches_of_like_length(range(len(pairs)), lambda at: len(ids[at]), SCHEDULE.batch_size, chance)
    optimiser, losses, started = Optimiser(network, SCHEDULE, len(batches)), [], time.process_time()
    for step, batch in enumerate(batches, 1):
        with training_precision(device):
            chances = network([ids[at] for at in batch]).log_softmax(dim=1)
        right = torch.tensor([pairs[at].right for at in batch], dtype=torch.float32, device=device)
        loss = -(chances + right.log()).logsumexp(dim=1).mean()
        optimiser.step(loss)
        losses.append(loss.item())
        if step % _STEPS_PER_REPORT == 0:
            mean, minutes = (
                sum(losses[-_STEPS_PER_REPORT:]) / _STEPS_PER_REPORT,
                (time.process_time() - started) / 60,
            )
            print(f"Step {step} of {len(batches)}: loss {mean:.3f}, {minutes:.1f} CPU minutes", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    torch.manual_seed(SCHEDULE.seed)
    chance, network = random.Random(SCHEDULE.seed), Network()
    for mix in ROUNDS:
        train(network, training_pairs(parser.parse_args().data, mix, chance), chance)
    WEIGHTS_FILE.write_bytes(packed(own_weights(network), network.encoder.changes()))


if __name__ == "__main__":
    main()
