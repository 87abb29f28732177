"""The network against the equations of Yu et al. (2020), written out in full."""

import math
import random
from dataclasses import astuple, replace

import pytest
import torch

from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.layers import TransformerLayer
from chtrumor_core.models.threads.local import encode_subthreads
from chtrumor_core.models.threads.network import CoupledHierarchicalTransformer
from chtrumor_core.models.threads.presets import PRESETS
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Thread
from tests.tiny_models import thread_posts

(THREAD,) = find_threads(thread_posts(1))
VARIANT = ("tasks", "global_layers", "cross_task", "post_attention")


@pytest.fixture
def network(encoder_folder):
    def build(**changes):
        settings = ThreadSettings(EncoderSettings(str(encoder_folder)), 10, 3, heads=4)
        return CoupledHierarchicalTransformer(replace(settings, **changes)).eval().requires_grad_(False)

    return build


def full_layer(layer, queries, h, heads):
    q, k, v = (rows.chunk(heads, dim=1) for rows in (layer.query(queries), layer.key(h), layer.value(h)))
    scale = math.sqrt(h.shape[1] / heads)
    attended = torch.cat([(q[i] @ k[i].T / scale).softmax(dim=1) @ v[i] for i in range(heads)], dim=1)
    between = layer.attention_norm(queries + layer.merge_heads(attended))
    return layer.output_norm(between + layer.feed_forward(between))


def test_computing_only_the_cls_rows_is_exact(network):
    model = network()
    local = model.encode(THREAD)
    h = local.tokens
    cls = [sum(local.lengths.tolist()[:post]) for post in range(len(THREAD.posts))]

    stance_specific = full_layer(model.stance_transformer, h, h, 4)  # 2 and 3
    p = model.stance_output(stance_specific[cls]).softmax(dim=1)  # 4
    hybrid = full_layer(model.cross_task_transformer, stance_specific, h, 4)  # 6 to 8
    joined = torch.cat([hybrid[cls], p], dim=1)
    w_h, v = model.post_level_attention.hidden.weight, model.post_level_attention.importance.weight[0]
    u = torch.stack([v @ torch.tanh(w_h @ post) for post in joined])  # 9
    alpha = u.exp() / u.exp().sum()  # 10
    thread = sum(weight * post for weight, post in zip(alpha, joined, strict=True))  # 11
    veracity = model.veracity_output(torch.cat([hybrid[0], thread]))  # 12

    output = model(local)
    torch.testing.assert_close(output.stance_logits.softmax(dim=1), p)
    torch.testing.assert_close(output.attention, alpha)
    torch.testing.assert_close(output.veracity_logits, veracity)


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in ("default", "semeval2017")])
def test_each_of_the_papers_models_follows_its_own_equations(network, preset):
    shape = PRESETS[preset].settings
    model = network(**{name: getattr(shape, name) for name in VARIANT})
    local = model.encode(THREAD)
    h, cls, output = local.tokens, local.lengths.cumsum(0) - local.lengths, model(local)
    assert len(cls) == (3 if preset == "truncated" else 5)

    def layer(name, queries=h):
        return full_layer(getattr(model, name), queries, h, 4)

    if preset not in ("hierarchical-veracity", "truncated"):
        stances = model.stance_output(layer("stance_transformer")[cls])
        torch.testing.assert_close(output.stance_logits, stances)
    if preset == "hierarchical-stance":
        assert not output.veracity_logits.numel()
        return
    if preset == "truncated":
        hybrid = h
    elif preset in ("paper", "no-post-attention"):
        hybrid = layer("cross_task_transformer", layer("stance_transformer"))
    else:
        hybrid = layer("cross_task_transformer")
    summary = hybrid[0]
    if preset in ("paper", "no-cross-task"):
        summary = torch.cat([summary, output.attention @ torch.cat([hybrid[cls], stances.softmax(1)], 1)])
    torch.testing.assert_close(output.veracity_logits, model.veracity_output(summary))


@pytest.mark.parametrize("changes", [{}, {"pack_posts": True, "post_slot": "mean", "width": 8, "cues": True}])
def test_batch_neighbours_change_nothing(network, changes):
    model, chance = network(**changes), random.Random(0)
    threads = [Thread(one.posts[: chance.randint(1, 5)]) for one in find_threads(thread_posts(8))]
    states = [model.encode(thread) for thread in threads]
    for local, in_batch in zip(states, model.read_batch(states), strict=True):
        torch.testing.assert_close(astuple(in_batch), astuple(model(local)))


def test_padding_changes_nothing(network):
    model = network(pack_posts=True)
    short, long = ("wow",), ("wow " * 7, "why " * 7, "fake " * 7)
    (alone,), (beside_a_longer, _) = (
        encode_subthreads(model.encoder, model.settings, batch) for batch in ([short], [short, long])
    )
    torch.testing.assert_close(beside_a_longer, alone)

    # The paper's layout pads each post. Whatever the padding's embedding, no real token may notice.
    model = network()
    before = model(model.encode(THREAD))
    assert model.encode(THREAD).lengths.min() < 10
    model.encoder.transformer.get_input_embeddings().weight[model.encoder.padding_id] = torch.randn(
        model.encoder.width
    )
    torch.testing.assert_close(astuple(model(model.encode(THREAD))), astuple(before))


@pytest.mark.parametrize(("asked", "used"), [(4, 4), (12, 8)])
def test_long_threads_and_heads_that_do_not_divide_the_width(asked, used):
    layer = TransformerLayer(16, asked, dropout=0)
    queries, tokens = torch.randn(600, 16), torch.randn(40, 16)
    torch.testing.assert_close(layer(queries, tokens), full_layer(layer, queries, tokens, used))


@pytest.mark.parametrize("packed", [False, True])
def test_local_encoding_is_bert_on_each_subthread(network, packed):
    model = network(pack_posts=packed)
    tokenizer, expected = model.encoder.tokenizer, []
    for subthread in (THREAD.posts[:3], THREAD.posts[3:]):
        padding = False if packed else "max_length"
        posts = tokenizer([post.text for post in subthread], padding=padding, truncation=True, max_length=10)
        ids = torch.tensor([[token for post in posts.input_ids for token in post]])
        segments = torch.tensor([[n % 2 for n, post in enumerate(posts.input_ids) for _ in post]])
        real = ids != tokenizer.pad_token_id
        states = model.encoder.transformer(ids, attention_mask=real, token_type_ids=segments)
        expected.append(states.last_hidden_state[real])
        assert packed == bool(real.all())
    torch.testing.assert_close(model.encode(THREAD).tokens, torch.cat(expected))


def test_the_papers_subthreads_fit_the_encoder_even_when_every_post_is_long(network):
    model = network(tokens_per_post=64, posts_per_subthread=17)
    thread = Thread(tuple(Post(id=str(number), text="wow " * 99) for number in range(18)))
    assert model.encode(thread).lengths.tolist() == [30] * 18


def test_a_posts_slot_can_be_the_mean_of_its_tokens(network):
    model = network(post_slot="mean")
    local = model.encode(THREAD)
    tokens, slots = model.global_inputs(local)
    means = [post.mean(dim=0) for post in local.tokens.split(local.lengths.tolist())]
    torch.testing.assert_close(tokens[slots], torch.stack(means))


def test_the_handles_that_open_a_reply_are_not_read(network):
    model = network(preprocessing=Preprocessing())
    plain, addressed = (
        model.encode(Thread((Post(id="1", text=text),))).tokens
        for text in ("fake @who", ".@ann" + " @bo" * 8000 + " fake @who")
    )
    assert torch.equal(plain, addressed)
