"""Cross-validates the `checkthat2020` recipe over the contest's train and dev tweets.

python benchmarks/ranker_folds.py [--layers 10] [--epochs 2] [--rate 4e-5]
"""

import argparse
from dataclasses import replace
from statistics import fmean, stdev

import torch
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold

from chtrumor_core import datasets
from chtrumor_core.models.ranker.examples import Labelled
from chtrumor_core.models.ranker.presets import PRESETS
from chtrumor_core.models.ranker.training import train_ranker

FOLDS = 4


def main() -> None:
    preset = PRESETS["checkthat2020"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--layers", type=int, default=preset.settings.encoder.layers)
    parser.add_argument("--epochs", type=int, default=preset.schedule.epochs)
    parser.add_argument("--rate", type=float, default=preset.schedule.encoder_learning_rate)
    options = parser.parse_args()
    settings = replace(preset.settings, encoder=replace(preset.settings.encoder, layers=options.layers))
    schedule = replace(preset.schedule, epochs=options.epochs, encoder_learning_rate=options.rate)
    posts = [post for split in ("train", "dev") for post in datasets.load("checkthat2020", split)]
    labels, found = [post.check_worthy for post in posts], []
    for train, held_out in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(labels, labels):
        network = train_ranker(
            settings, schedule, {"checkthat2020": [Labelled.of(posts[at]) for at in train]}
        )
        with torch.no_grad():
            logits = network(network.encoder(network.token_ids([posts[at].text for at in held_out])))
        found.append(average_precision_score([labels[at] for at in held_out], logits[:, 0].cpu()))
        print(f"Fold {len(found)}: AP {found[-1]:.3f}", flush=True)
    print(f"AP {fmean(found):.3f}, standard error over folds {stdev(found) / FOLDS**0.5:.3f}")


if __name__ == "__main__":
    main()
