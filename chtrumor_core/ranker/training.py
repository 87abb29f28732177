"""Trains a ranker: one shared encoder and CNN, with an output for each set of labels."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from chtrumor_core.encoders.hardware import best_device
from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.posts import Post
from chtrumor_core.progress import Progress, silent
from chtrumor_core.ranker.fitting import StateCache, descend, states_of
from chtrumor_core.ranker.linear import LEAST_SPREAD, MEAN_STATE_FREEDOM, NGRAM_FREEDOM, fit_columns, tf_idf
from chtrumor_core.ranker.network import RankerNetwork
from chtrumor_core.ranker.settings import RankerSettings
from chtrumor_core.text.ngrams import NGrams, inverse_frequencies

# An output's name -> the posts that teach it, each with its label in `check_worthy`.
LabelSets = Mapping[str, Sequence[Post]]

_POSTS_FOR_SPREAD = 500


def train_ranker(
    settings: RankerSettings,
    schedule: Schedule,
    train: LabelSets,
    progress: Progress = silent,
    cache: StateCache | None = None,
) -> RankerNetwork:
    cache = {} if cache is None else cache
    network = new_network(settings, schedule, progress)
    texts, targets = _examples(settings, train)
    token_ids = network.token_ids(texts)
    frozen = states_of(network, token_ids, cache, progress) if settings.encoder.tuning == "frozen" else None
    standardise(network, token_ids, cache, progress)

    labels = torch.tensor(targets, dtype=torch.float32, device=best_device())
    sizes = (~labels.isnan()).sum(dim=0).clamp(min=1)
    weights = ~labels.isnan() * (sizes.max() / sizes).sqrt()  # so that large sets don't drown small ones

    def loss(logits: Tensor, batch: list[int]) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(
            logits, labels[batch].nan_to_num(), weights[batch], reduction="sum"
        )

    descend(network, token_ids, frozen, loss, schedule, progress)
    with torch.no_grad():
        network.output.weight.mul_(settings.cnn_vote)
        network.output.bias.mul_(settings.cnn_vote)
        if settings.mean_state_vote:
            _fit_mean_state(network, states_of(network, token_ids, cache, progress), targets)
        if settings.ngram_vote:
            _fit_ngrams(network, texts, targets)
        if settings.gate:
            # Sets differ in how strict they are. Left so, a post that the gate is unsure of would be
            # ranked by which set it resembles, so each output starts from even odds.
            for column in (*np.flatnonzero(settings.blend), -1):
                share = float(np.clip(np.nanmean(targets[:, column]), 0.01, 0.99))
                network.output.bias[column] -= math.log(share / (1 - share))
    return network


def new_network(settings: RankerSettings, schedule: Schedule, progress: Progress) -> RankerNetwork:
    torch.manual_seed(schedule.seed)
    network = RankerNetwork(settings, progress)
    network.encoder.unfreeze()
    return network.to(best_device())


def standardise(
    network: RankerNetwork, token_ids: Sequence[Sequence[int]], cache: StateCache, progress: Progress
) -> None:
    if network.settings.standardise:
        sample = token_ids[:: max(1, len(token_ids) // _POSTS_FOR_SPREAD)]
        tokens = torch.cat(states_of(network, sample, cache, progress)).float()
        # Rounded now as they will be when saved.
        network.centre.copy_(tokens.mean(dim=0).half())
        network.spread.copy_(tokens.std(dim=0).clamp(min=LEAST_SPREAD).half())


def _examples(settings: RankerSettings, sets: LabelSets) -> tuple[list[str], np.ndarray]:
    """Each post once, with targets (posts, columns) that are NaN where a set doesn't label it."""
    texts: dict[str, str] = {}
    rows: dict[str, list[float]] = {}
    for column, output in enumerate(settings.outputs):
        for post in sets[output]:
            texts.setdefault(post.id, post.text)
            rows.setdefault(post.id, [math.nan] * settings.columns)[column] = float(bool(post.check_worthy))
    targets = np.array(list(rows.values()))
    for column, output in enumerate(settings.outputs):
        # A set that labels only claims never shows its output what small talk looks like.
        if f"{output}:claim" in settings.outputs:
            no_claim = targets[:, settings.outputs.index(f"{output}:claim")] == 0
            targets[no_claim & np.isnan(targets[:, column]), column] = 0
    if settings.gate:
        is_first = ~np.isnan(targets[:, 0])
        targets[:, -1] = is_first
        # A later set's output learns from its own posts, not from those that it repeats.
        for column in np.flatnonzero(settings.blend)[1:]:
            if not np.isnan(targets[~is_first, column]).all():
                targets[is_first, column] = math.nan
    return list(texts.values()), targets


def _fit_mean_state(network: RankerNetwork, states: Sequence[Tensor], targets: np.ndarray) -> None:
    means = torch.stack([post.float().mean(dim=0) for post in states]).to(best_device())
    features = network.standardised(means).cpu().numpy()
    centre, spread = features.mean(axis=0), features.std(axis=0).clip(min=LEAST_SPREAD)
    weights, biases = fit_columns((features - centre) / spread, targets, MEAN_STATE_FREEDOM)
    weights /= spread[:, None]
    _vote(network, network.mean_state, weights, biases - centre @ weights, network.settings.mean_state_vote)


def _fit_ngrams(network: RankerNetwork, texts: Sequence[str], targets: np.ndarray) -> None:
    ngrams = _ngrams(network, texts)
    idf = inverse_frequencies(ngrams)
    network.idf.copy_(torch.from_numpy(idf))
    weights, biases = fit_columns(tf_idf(ngrams, idf), targets, NGRAM_FREEDOM)
    _vote(network, network.ngrams, weights, biases, network.settings.ngram_vote)


def _vote(
    network: RankerNetwork, place: Tensor, weights: np.ndarray, biases: np.ndarray, vote: float
) -> None:
    place.copy_(torch.from_numpy(vote * weights))
    network.output.bias.add_(place.new_tensor(vote * biases))


def _ngrams(network: RankerNetwork, texts: Sequence[str]) -> list[NGrams]:
    return [NGrams.of(network.settings.preprocessing.apply(text)) for text in texts]


def output_logits(
    network: RankerNetwork, posts: Sequence[Post], cache: StateCache | None = None
) -> np.ndarray:
    """(posts, columns)"""
    texts = [post.text for post in posts]
    states = states_of(network, network.token_ids(texts), {} if cache is None else cache, silent)
    evidence = network.head().read([post.numpy() for post in states], _ngrams(network, texts))
    return np.stack([one.logits for one in evidence])


def calibrate(network: RankerNetwork, dev: Sequence[Post], cache: StateCache | None = None) -> None:
    """Platt scaling, so that 0.5 means even odds on held-out posts. It never changes the order."""
    labels = [bool(post.check_worthy) for post in dev]
    if len(set(labels)) < 2:
        return
    blended = network.head().blended(output_logits(network, dev, cache))
    fit = LogisticRegression().fit(blended[:, None], labels)
    if fit.coef_[0, 0] > 0:
        network.calibration.copy_(torch.tensor([fit.coef_[0, 0], fit.intercept_[0]]))
