"""A ranker that learns from a desk's check-worthiness labels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import safetensors.numpy

from chtrumor_core.metrics.intervals import Estimate, bootstrap
from chtrumor_core.metrics.ranking import map_statistic, topic_orders
from chtrumor_core.metrics.significance import map_difference
from chtrumor_core.models.catalog.folder import CORRECTION, ModelFolder
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.learning.lessons import Lessons
from chtrumor_core.models.ranker.correcting import FOLDS, Corrector, Features
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.progress import Progress
from chtrumor_core.recipes.learned import Learned, Measure

# Those of the model's hashes of posts that only corrections, and not its network, were trained on.
_CORRECTED_ON = f"{CORRECTION}posts"


def learn_ranker(old: ModelFolder, lessons: Lessons, compared: Sequence[int], progress: Progress) -> Learned:
    """The new correction replaces any earlier one, so a label that was changed since leaves no trace."""
    posts = [one.thread.source for one in lessons.all]
    labels, claims = [bool(post.check_worthy) for post in posts], [one.claim for one in lessons.all]
    progress("Loading the ranker", 0, None)
    ranker = Ranker(old, progress)
    distinct = {post.text: post for post in posts}
    texts = {text: place for place, text in enumerate(distinct)}
    features = Features.of(ranker.in_steps(list(distinct.values()), progress, "Reading the labelled posts"))
    features = features.at([texts[post.text] for post in posts])

    weights = safetensors.numpy.load(old.weights())
    earlier = {f"{key:012x}" for key in weights.get(_CORRECTED_ON, ())}
    by_network = SeenPosts(old.seen_posts().hashes - earlier)
    corrector = Corrector(features, labels, claims, [post in by_network for post in posts])
    held_out = np.zeros(len(posts))
    for fold in range(FOLDS):
        progress("Learning, and testing on held-out claims", fold, FOLDS)
        held_out[corrector.folds == fold] = corrector.held_out(fold)
    correction, prior = corrector.correction()
    corrected_on = sorted((earlier | SeenPosts.of(posts).hashes) - by_network.hashes)
    weights |= correction.weights() | {_CORRECTED_ON: np.array([int(key, 16) for key in corrected_on], "i8")}

    measures = []
    if len({labels[place] for place in compared}) == 2:
        columns: list[list[Any]] = [features.scores.tolist(), held_out.tolist(), labels, claims]
        measures.append(_measure(*([column[place] for place in compared] for column in columns)))
    chosen = {"prior": asdict(prior), "trust": round(float(correction.trust[0]), 3)}
    return Learned(safetensors.numpy.save(weights), chosen, measures)


def _measure(old: list[float], new: list[float], labels: list[bool], claims: list[str]) -> Measure:
    _, claim_of = np.unique(claims, return_inverse=True)

    def estimate(scores: Sequence[float]) -> Estimate:
        of_posts = map_statistic(topic_orders(scores, labels), labels)
        found = bootstrap(lambda counts: of_posts(counts[claim_of]), len(set(claims)))
        assert found
        return found

    difference = map_difference(old, new, labels, groups=claims)
    assert difference
    return Measure("MAP", len(labels), estimate(old), estimate(new), difference.gain)
