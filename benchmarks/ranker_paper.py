"""Runs the eight models of Alkhalifa et al. 2020 and the baselines once, beside the published figures.

python benchmarks/ranker_paper.py [--as-published]
"""

import argparse
import random

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from chtrumor_core.metrics.ranking import ranking_report
from chtrumor_core.models.catalog.card import describe_encoder
from chtrumor_core.models.catalog.folder import MANIFEST, ModelFolder, ModelKind
from chtrumor_core.models.encoders.settings import SENTENCE_ENCODER
from chtrumor_core.paths import home
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import gather
from chtrumor_core.recipes.ranker import ranker_recipe
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import run_recipe

TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
# The paper's dev and test AP, and an encoder that keeps the run under ten minutes on a CPU.
MODELS = {
    1: ("0.81", "0.71", SENTENCE_ENCODER),
    2: ("0.80", "0.78", SENTENCE_ENCODER),
    3: ("0.75", "0.73", TINY_BERT),
    4: ("0.74", "", None),
    5: ("0.65", "", TINY_BERT),
    6: ("0.56", "", TINY_BERT),
    7: ("0.53", "", None),
    8: ("0.45", "", TINY_BERT),
}


def trained(number: int, encoder: str | None) -> ModelFolder:
    """Finished models are kept in the workspace, so that a run resumes."""
    folder = home() / "paper" / f"qmul-{number}{'-small' if encoder else ''}"
    if (folder / MANIFEST).is_file():
        return ModelFolder.open(folder)
    request = TrainingRequest(
        kind=ModelKind.RANKER, destination=folder, preset=f"qmul-{number}", encoder=encoder
    )
    return run_recipe(ranker_recipe(request, ReadReport(), silent), request, silent)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def baselines() -> None:
    (corpus,) = gather(["checkthat2020"], (), ReadReport(), silent, threads=False)
    svm = make_pipeline(TfidfVectorizer(), SVC(C=1, gamma=0.75))
    svm.fit([post.text for post in corpus.train], [post.check_worthy for post in corpus.train])
    chance = random.Random(0)
    scorers = (
        ("n-gram SVM", "0.69", svm.decision_function),
        ("Random", "0.35", lambda texts: [chance.random() for _ in texts]),
    )
    for name, published, score in scorers:
        dev, test = (
            ranking_report(
                score([post.text for post in posts]), [bool(post.check_worthy) for post in posts]
            ).map
            for posts in (corpus.dev, corpus.test)
        )
        row(name, "", dev, published, test, "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--as-published", action="store_true", help="CT-BERT and BERT-base: bring a GPU")
    options = parser.parse_args()
    row("Model", "Encoder used here", "Dev AP", "Paper", "Test AP", "Paper")
    row(*["---"] * 6)
    for number, (paper_dev, paper_test, small) in MODELS.items():
        model = trained(number, None if options.as_published else small)
        dev, test = (
            f"{r['value']:.3f} ({r['low']:.2f} to {r['high']:.2f})" for r in model.training["results"]
        )
        row(f"`qmul-{number}`", describe_encoder(model.settings["encoder"]), dev, paper_dev, test, paper_test)
    baselines()
