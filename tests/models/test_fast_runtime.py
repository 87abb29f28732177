import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest
from scipy.stats import spearmanr
from transformers import (
    AutoTokenizer,
    DebertaV2Config,
    DebertaV2Model,
    DistilBertConfig,
    DistilBertModel,
    RobertaConfig,
    RobertaModel,
)

from chtrumor_core.errors import InputError, ModelError
from chtrumor_core.metrics.ranking import scored_report
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.encoders import graph
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.fast import GRAPH, WORDS, FastEncoder
from chtrumor_core.models.encoders.pool import shared_encoder
from chtrumor_core.models.encoders.settings import EncoderSettings, EncoderSpec
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.network import RankerNetwork
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.recipes import graded
from tests.tiny_models import ranker_posts, write_posts

pytestmark = pytest.mark.filterwarnings("error::chtrumor_core.errors.ChtrumorWarning")
TEXTS = [
    "",
    "the vaccine kills <number> people <url>",
    "[SEP] [PAD] typed",
    "口罩",
    "wow " * 600,
]


@pytest.fixture(autouse=True)
def prepared(tmp_path, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "onnx")
    return tmp_path / "cache" / "encoders"


@pytest.fixture
def folder(encoder_folder, save):
    return save(RankerNetwork(RankerSettings(EncoderSettings(str(encoder_folder)))))


def scores(ranker):
    return [one.score for one in ranker.score(ranker_posts(8))]


def other_encoder(encoder_folder, path, make):
    tokenizer = AutoTokenizer.from_pretrained(encoder_folder)
    tokenizer.save_pretrained(path)
    make(len(tokenizer)).save_pretrained(path)
    return path


def test_the_float_graph_gives_pytorchs_states_and_spans(encoder_folder, tmp_path):
    encoder = Encoder(EncoderSettings(str(encoder_folder)), ("<url>", "<number>")).eval()
    graph.write_inputs(encoder, tmp_path)
    graph.write_graph(encoder, tmp_path)
    for found, expected in zip(
        FastEncoder(tmp_path).encode(TEXTS, 999), encoder.encode(TEXTS, 999), strict=True
    ):
        assert found.states == pytest.approx(expected.states, abs=1e-4)
        assert found.spans == expected.spans


def test_debertas_graph_gives_pytorchs_states_for_texts_and_pairs(encoder_folder, tmp_path):
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    version_3 = {
        **{"relative_attention": True, "position_buckets": 16, "position_biased_input": False},
        **{"pos_att_type": ["p2c", "c2p"], "share_att_key": True, "norm_rel_ebd": "layer_norm"},
    }
    path = other_encoder(
        encoder_folder,
        tmp_path / "e",
        lambda size: DebertaV2Model(
            DebertaV2Config(vocab_size=size, initializer_range=0.3, **shape, **version_3)
        ),
    )
    encoder, texts = Encoder(EncoderSettings(str(path))).eval(), [*TEXTS, (TEXTS[1], "wow \ud83d")]
    graph.write_inputs(encoder, tmp_path)
    graph.write_graph(encoder, tmp_path)
    for found, expected in zip(
        FastEncoder(tmp_path).encode(texts, 999), encoder.encode(texts, 999), strict=True
    ):
        assert found.states == pytest.approx(expected.states, abs=1e-4)


@pytest.mark.slow
def test_once_prepared_the_command_needs_no_torch(folder, tmp_path):
    Ranker(folder)
    arguments = ["rank", str(write_posts(tmp_path / "p.jsonl", ranker_posts(4))), "--model", str(folder.path)]
    script = "import sys; sys.modules['torch'] = None; from chtrumor_core.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, *arguments, "--why"], capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines()), "warning" in done.stderr) == (0, 5, False)


def test_rankers_on_one_frozen_encoder_share_its_files_and_a_tuned_one_has_its_own(
    encoder_folder, save, prepared, tmp_path
):
    for name, tuning, expected in (
        ("a", "frozen", 1),
        ("b", "frozen", 1),
        ("c", "layers", 2),
        ("d", "layers", 3),
    ):
        network = RankerNetwork(RankerSettings(EncoderSettings(str(encoder_folder), tuning=tuning)))
        network.encoder.unfreeze()
        network.encoder.transformer.encoder.layer[0].output.dense.bias.data.normal_()
        Ranker(save(network, tmp_path / name))
        assert len(list(prepared.iterdir())) == expected


def test_another_architecture_runs_on_pytorch(encoder_folder, save, tmp_path):
    shape = {"dim": 16, "n_layers": 1, "n_heads": 2, "hidden_dim": 16}
    path = other_encoder(
        encoder_folder,
        tmp_path / "e",
        lambda size: DistilBertModel(DistilBertConfig(vocab_size=size, **shape)),
    )
    folder = save(RankerNetwork(RankerSettings(EncoderSettings(str(path)))))
    assert len(set(scores(Ranker(folder)))) == 8


def test_a_graph_that_disagrees_with_pytorch_is_never_used(encoder_folder, save, tmp_path):
    # Its positions start at 1, where the graph expects RoBERTa's usual 2.
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "pad_token_id": 0}
    path = other_encoder(
        encoder_folder, tmp_path / "e", lambda size: RobertaModel(RobertaConfig(vocab_size=size, **shape))
    )
    folder = save(RankerNetwork(RankerSettings(EncoderSettings(str(path)))))
    with pytest.raises(ModelError, match="differ from PyTorch"):
        Ranker(folder)


@pytest.mark.parametrize("name", [GRAPH, WORDS, "weights.bin"])
def test_a_partly_zeroed_file_is_made_again(folder, prepared, name):
    before = scores(Ranker(folder))
    (file,) = prepared.glob(f"*/{name}")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    gc.collect()
    assert (scores(Ranker(folder)), file.read_bytes()) == (before, whole)


def test_models_on_one_encoder_share_it_until_the_last_is_dropped(encoder_folder):
    first, second = (shared_encoder(EncoderSpec(EncoderSettings(str(encoder_folder)))) for _ in range(2))
    assert first is second
    held = weakref.ref(first)
    del first, second
    assert held() is None


def test_a_cache_that_cannot_be_written_is_an_error_with_a_way_out(folder, prepared, monkeypatch):
    prepared.parent.write_text("a file where the cache should be")
    with pytest.raises(ModelError, match="CHTRUMOR_RUNTIME=torch"):
        Ranker(folder)
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    assert len(set(scores(Ranker(folder)))) == 8
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "quick")
    with pytest.raises(InputError, match="onnx or torch"):
        Ranker(folder)


@pytest.mark.real_encoder
@pytest.mark.parametrize("name", ["default", "fast"])
def test_the_bundled_rankers_agree_with_pytorch(name, monkeypatch, cache):
    monkeypatch.setenv("CHTRUMOR_CACHE", str(cache))
    tests = APP_ROOT / "benchmarks" / "ranker-tests"
    posts = [
        one.post
        for one in graded.written_posts(tests / f"written-{kind}.tsv" for kind in ("english", "languages"))
    ]
    ranker = Ranker(find_model(ModelKind.RANKER, name))
    fast = ranker.score(posts, why=False)
    assert [ranker.score([post])[0].score for post in posts[:5]] == pytest.approx(
        [one.score for one in fast[:5]], abs=1e-5
    )
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    plain = Ranker(ranker.folder).score(posts, why=False)
    assert np.mean([abs(a.score - b.score) for a, b in zip(fast, plain, strict=True)]) < 0.01
    assert spearmanr([one.score for one in fast], [one.score for one in plain]).statistic > 0.99
    assert scored_report(fast).map.value == pytest.approx(scored_report(plain).map.value, abs=0.005)
    assert scored_report(fast).map.value > 0.7
