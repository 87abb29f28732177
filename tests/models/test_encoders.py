import json
import shutil

import pytest
import safetensors.torch
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from chtrumor_core.errors import ModelError
from chtrumor_core.models.encoders.changes import apply_changes, rounded_difference
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.ranker.training import train_ranker
from chtrumor_core.records.posts import Post
from tests.tiny_models import label_sets, network_logits, ranker_posts

SHAPE = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}


@pytest.fixture
def copy(encoder_folder, tmp_path):
    return shutil.copytree(encoder_folder, tmp_path / "copy")


def load(folder, added=(), **settings):
    return Encoder(EncoderSettings(str(folder), **settings), added).eval()


def save_family(family, folder):
    """Over the tiny BERT's files. RoBERTa brings a tokenizer of its own."""
    tokens = {"pad_token_id": 0, "vocab_size": 300}
    if family == "roberta":
        shutil.rmtree(folder)
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
        vocabulary = {piece: index for index, piece in enumerate(pieces)}
        transformers.RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
        options = SHAPE | {"vocab_size": 300, "type_vocab_size": 1, "max_position_embeddings": 66}
    elif family == "distilbert":
        options = tokens | {"dim": 16, "n_layers": 3, "n_heads": 2, "hidden_dim": 32}
    else:
        special = {"cls_token_id": 2, "bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3}
        options = SHAPE | tokens | special | {"local_attention": 8}
    config = transformers.AutoConfig.for_model(family, **options)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)


@pytest.mark.parametrize("family", ["roberta", "distilbert", "modernbert"])
def test_other_families_are_cut_adapted_saved_and_loaded(family, copy, save, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    save_family(family, copy)
    settings = RankerSettings(EncoderSettings(str(copy), layers=2, tuning="adapters", adapter_rank=2))
    network = train_ranker(settings, Schedule(2, 6, 1e-2, 1e-2), label_sets(check_worthy=ranker_posts(12)))
    posts = [Post(id=text, text=text) for text in ("12 deaths @who", "", "wow " * 300)]
    trained = network_logits(network, posts)[:, 0].sigmoid().tolist()
    ranker = Ranker(save(network))
    assert [ranker.score([post])[0].score for post in posts] == pytest.approx(trained, abs=2e-3)
    assert network.encoder.token_ids(["<url>"], 9)[0][
        1:-1
    ] == network.encoder.tokenizer.convert_tokens_to_ids(["<url>"])


def test_weights_in_the_older_format_are_the_same_encoder(encoder_folder, copy):
    torch.save(safetensors.torch.load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    old, new = load(copy), load(encoder_folder)
    assert old.fingerprint == new.fingerprint
    assert torch.equal(old([[2, 9, 3]])[0], new([[2, 9, 3]])[0])


def test_fewer_layers_give_the_lower_layers_states(encoder_folder):
    whole = transformers.AutoModel.from_pretrained(encoder_folder)
    expected = whole(torch.tensor([[2, 9, 3]]), output_hidden_states=True).hidden_states[1][0]
    torch.testing.assert_close(load(encoder_folder, layers=1)([[2, 9, 3]])[0], expected)


def test_an_added_token_is_one_token_that_starts_as_its_word(encoder_folder):
    encoder = load(encoder_folder, ["<url>"])
    added, pieces = (ids[1:-1] for ids in encoder.token_ids(["<url>", "url"], 10))
    embed = encoder.transformer.get_input_embeddings()
    assert (len(added), len(pieces)) == (1, 3)
    torch.testing.assert_close(embed(torch.tensor(added))[0], embed(torch.tensor(pieces)).mean(dim=0))


def test_typed_control_tokens_are_text(encoder_folder):
    encoder = load(encoder_folder)
    (ids,) = encoder.token_ids(["[SEP] [PAD] [CLS]"], 50)
    assert set(ids[1:-1]).isdisjoint(encoder.tokenizer.all_special_ids)


def test_the_fingerprint_covers_the_layers_and_the_vocabulary(encoder_folder, copy):
    weights = safetensors.torch.load_file(copy / "model.safetensors")
    weights["encoder.layer.1.output.dense.bias"] += 1e-3
    safetensors.torch.save_file(weights, copy / "model.safetensors")
    with_other_layer = load(copy).fingerprint
    (copy / "tokenizer.json").write_text((copy / "tokenizer.json").read_text().replace('"wow"', '"oh"'))
    assert len({load(encoder_folder).fingerprint, with_other_layer, load(copy).fingerprint}) == 3


@pytest.mark.parametrize(("bits", "error"), [(1, 0.62), (2, 0.36), (3, 0.2), (4, 0.12)])
def test_a_rounded_difference_loses_what_the_best_even_steps_lose(bits, error):
    layer, difference = torch.nn.Linear(1001, 50), torch.randn(50, 1001) * torch.rand(50, 1)
    before = layer.weight.detach().clone()
    saved = rounded_difference("weight", difference.numpy(), bits)
    apply_changes(saved, layer)
    assert (layer.weight - before - difference).norm() / difference.norm() < error
    assert saved["weight.levels"].nbytes == bits * 50 * 126


def drop_a_weight(folder):
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    del weights["encoder.layer.1.output.dense.weight"]
    safetensors.torch.save_file(weights, folder / "model.safetensors")


def change_config(folder, **changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "holds no encoder"),
        (lambda folder: (folder / "model.safetensors").unlink(), "holds no encoder"),
        (lambda folder: (folder / "model.safetensors").write_text("version 1"), "Can't load"),
        (lambda folder: (folder / "config.json").write_text("{"), "Can't load"),
        (lambda folder: change_config(folder, hidden_size=32), "Can't load"),
        (lambda folder: change_config(folder, is_encoder_decoder=True), "not a BERT-style"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "lacks its vocabulary"),
        (drop_a_weight, "lacks encoder.layer.1.output.dense.weight"),
    ],
)
def test_a_broken_encoder_is_refused_rather_than_filled_with_random_weights(copy, damage, cause):
    damage(copy)
    with pytest.raises(ModelError, match=cause):
        load(copy)
