from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch
from scipy.special import expit

from chtrumor_core.metrics.ranking import scored_report
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import own_weights
from chtrumor_core.models.ranker.head import Head
from chtrumor_core.models.ranker.linear import fit_calibration
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.network import NGramFeatures, RankerNetwork
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.ranker.training import train_ranker
from chtrumor_core.records.posts import Post
from tests.tiny_models import WIDTH, label_sets, network_logits, ranker_posts

SCHEDULE = Schedule(epochs=8, batch_size=12, learning_rate=2e-2, encoder_learning_rate=5e-3)
AWKWARD = [
    Post(id=str(number), text=text)
    for number, text in enumerate(
        ["", "a", "12 deaths @who #news https://example.org", "[PAD] [SEP]", "口罩 😷", "wow " * 900]
    )
]


@pytest.fixture
def settings(encoder_folder):
    return RankerSettings(EncoderSettings(str(encoder_folder)), filters=8)


def scores(ranker, posts):
    return [one.score for one in ranker.score(posts)]


def test_features_are_the_max_of_each_convolution_over_real_tokens():
    features = NGramFeatures(width=5, windows=(2, 4), filters=6)
    states = [torch.randn(4, 5), torch.randn(30, 5)]
    for post, found in zip(states, features(states), strict=True):
        expected = [convolution(post.T).relu().amax(dim=1) for convolution in features.convolutions]
        torch.testing.assert_close(found, torch.cat(expected))


def test_a_score_does_not_depend_on_its_batch(settings, save):
    ranker = Ranker(save(RankerNetwork(settings)))
    posts = [*AWKWARD, *ranker_posts(12)]
    alone = [scores(ranker, [post])[0] for post in posts]
    assert len(set(alone)) == len(posts)
    assert scores(ranker, [*ranker_posts(300, seed=5), *posts])[300:] == pytest.approx(alone, abs=1e-6)
    assert ranker.score([]) == []


def test_half_an_emoji_is_scored(settings, save):
    ranker = Ranker(save(RankerNetwork(settings)))
    assert 0 < scores(ranker, [Post(id="1", text="cut off \ud83d")])[0] < 1


@pytest.mark.parametrize(
    ("tuning", "layers"),
    [("frozen", None), ("adapters", None), ("adapters", 1), ("layers", None), ("full", None)],
)
def test_it_learns_and_scores_the_same_once_saved(settings, save, tuning, layers, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    encoder = replace(settings.encoder, tuning=tuning, adapter_layers=layers, adapter_rank=2)
    settings = replace(settings, encoder=encoder)
    lessons = [replace(post, text=f"{post.text} 12 @who") for post in ranker_posts()]
    network = train_ranker(settings, SCHEDULE, label_sets(check_worthy=lessons))
    folder = save(network, seen=lessons)
    ranker = Ranker(folder)

    posts = [*AWKWARD, *ranker_posts(seed=2)]
    assert scored_report(ranker.score(posts), interval=False).map.value > 0.8  # chance is 0.5
    in_memory = network_logits(network, posts)[:, 0].sigmoid().tolist()
    assert scores(ranker, posts) == pytest.approx(in_memory, abs=3e-3)
    assert [one.trained_on for one in ranker.score([lessons[0], AWKWARD[1]])] == [True, False]

    saved = safetensors.torch.load(folder.weights())
    (added,) = (name for name in saved if name.endswith(".added"))
    untouched = RankerNetwork(settings).get_parameter(added).half()
    assert torch.equal(saved[added], untouched) == (tuning == "frozen" or layers == 1)
    assert any("position_embeddings" in name for name in saved) == (tuning == "full")
    adapted = {name.split(".layer.")[1][0] for name in saved if "lora_B" in name and saved[name].any()}
    assert adapted == ({"1"} if layers else {"0", "1"} if tuning == "adapters" else set())


def test_each_set_of_labels_teaches_its_own_output(settings, save, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    flipped = [replace(post, check_worthy=not post.check_worthy) for post in ranker_posts(seed=1)]
    settings = replace(settings, outputs=("plain", "flipped"), blend=(0.0, 1.0))
    network = train_ranker(settings, SCHEDULE, label_sets(plain=ranker_posts(), flipped=flipped))
    logits = network_logits(network, ranker_posts(20, seed=2)).numpy()
    plain, reverse = logits[::2].mean(axis=0) - logits[1::2].mean(axis=0)
    assert reverse < -1 < 1 < plain
    assert scores(Ranker(save(network)), ranker_posts(20, seed=2)) == pytest.approx(
        expit(logits[:, 1]), abs=3e-3
    )


def test_a_seed_decides_the_model(settings, save, tmp_path):
    first, again, other = (
        save(
            train_ranker(
                settings, replace(SCHEDULE, epochs=1, seed=seed), label_sets(check_worthy=ranker_posts())
            ),
            tmp_path / str(run),
        ).id
        for run, seed in enumerate((0, 0, 1))
    )
    assert first == again != other


def test_claim_and_harm_come_from_their_own_outputs(settings, save):
    settings = replace(settings, outputs=("set", "set:harm"), blend=(1.0, 0.0), ngram_vote=1.0)
    flipped = [replace(post, check_worthy=not post.check_worthy) for post in ranker_posts()]
    ranker = Ranker(
        save(train_ranker(settings, SCHEDULE, label_sets(**{"set": ranker_posts(), "set:harm": flipped})))
    )
    worthy, other = ranker.score(ranker_posts(2, seed=2))
    assert (worthy.claim, worthy.score > 0.5 > worthy.harm, other.score < 0.5 < other.harm) == (
        None,
        True,
        True,
    )


@pytest.mark.parametrize("substitute", ["trained embeddings", "lstm"])
def test_the_papers_models_without_a_transformer_learn(settings, save, substitute):
    settings = replace(settings, encoder=replace(settings.encoder, tuning="full", substitute=substitute))
    folder = save(train_ranker(settings, SCHEDULE, label_sets(check_worthy=ranker_posts())))
    ranker = Ranker(folder)
    assert scored_report(ranker.score(ranker_posts(seed=2)), interval=False).map.value > 0.8
    assert not any("transformer.encoder" in name for name in safetensors.torch.load(folder.weights()))


def test_calibration_fits_the_share_of_positives_and_never_reverses_the_order():
    log_odds = np.linspace(-4, 4, 300)
    targets = (log_odds + 3 * np.sin(np.arange(300)) > 2.5).astype(float)
    slope, intercept = fit_calibration(log_odds, targets)
    assert expit(slope * log_odds + intercept).mean() == pytest.approx(targets.mean(), abs=0.01)
    assert fit_calibration(log_odds, 1 - targets).tolist() == [1, 0]


def test_the_numpy_head_gives_the_networks_logits_for_texts_and_for_stretches(settings):
    network = RankerNetwork(replace(settings, windows=(2, 4, 7), outputs=("a", "b"), blend=(0.5, 0.5))).eval()
    head = Head(network.settings, own_weights(network))
    states = [torch.randn(length, WIDTH) for length in (2, 3, 7, 30)]
    stretches = [*((place, 0, len(text)) for place, text in enumerate(states)), (3, 4, 6), (3, 10, 22)]
    texts, starts, ends = np.array(stretches).T
    activations = head.activations([text.numpy() for text in states])
    found = head.logits(activations, activations.starts[texts] + starts, ends - starts)
    assert found == pytest.approx(network(states, stretches).detach().numpy(), abs=2e-3)


def test_the_ngram_vote_can_rank_alone(settings, save):
    settings = replace(settings, cnn_vote=0.0, ngram_vote=1.0)
    network = train_ranker(settings, replace(SCHEDULE, epochs=1), label_sets(check_worthy=ranker_posts(200)))
    assert scored_report(Ranker(save(network)).score(ranker_posts(seed=2)), interval=False).map.value > 0.7


def test_a_tuned_encoder_that_is_saved_in_three_bits_still_ranks(settings, save, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    settings = replace(settings, encoder=replace(settings.encoder, tuning="layers", saved_bits=3))
    network = train_ranker(settings, SCHEDULE, label_sets(check_worthy=ranker_posts()))
    folder, posts = save(network), ranker_posts(seed=2)
    assert any(name.endswith(".levels") for name in safetensors.torch.load(folder.weights()))
    expected = network_logits(network, posts)[:, 0].sigmoid().numpy()
    assert np.abs(scores(Ranker(folder), posts) - expected).mean() < 0.03 < expected.std()
