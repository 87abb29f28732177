"""A text that is read after others, in PyTorch and on ONNX Runtime."""

import random

import pytest

from chtrumor_core.models.encoders import graph
from chtrumor_core.models.encoders.chains import ChainLimits, openings, packed_rows
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.fast import FastEncoder
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.threads.context import with_context
from chtrumor_core.records.posts import Post, Thread

LIMITS = ChainLimits(500, 40)
TEXTS = ["", "the vaccine kills", "fake", "why is this", "[SEP] typed", "wow " * 30, "say " * 600]


@pytest.fixture(scope="module")
def encoder(encoder_folder):
    return Encoder(EncoderSettings(str(encoder_folder))).eval()


def random_chains(seed, count=40):
    chance = random.Random(seed)
    return [tuple(chance.choices(TEXTS, k=chance.randint(1, 3))) for _ in range(count)]


def test_both_runtimes_read_a_chain_alike_whatever_comes_with_it(encoder, tmp_path):
    graph.write_inputs(encoder, tmp_path)
    graph.write_graph(encoder, tmp_path)
    chains = random_chains(0, 20)
    together, fast = (one.encode_chains(chains, LIMITS) for one in (encoder, FastEncoder(tmp_path)))
    for chain, *found in zip(chains, together, fast, strict=True):
        (alone,) = encoder.encode_chains([chain], LIMITS)
        assert all(abs(states - alone).max() < 1e-4 for states in found)


def test_a_text_sees_the_earlier_ones_and_never_a_later_one(encoder):
    first, under_one, under_other = encoder.encode_chains(
        [("wow",), ("wow", "fake"), ("why", "fake")], LIMITS
    )
    assert first == pytest.approx(encoder.encode(["wow"], 9)[0].states, abs=1e-5)
    assert abs(under_one - under_other).max() > 1e-3


@pytest.mark.parametrize("seed", range(5))
def test_every_chain_is_in_a_row_with_its_openings(seed):
    tokens = {chain: range(len(chain[-1]) % 90 + 2) for chain in openings(random_chains(seed))}
    rows = list(packed_rows(tokens, 100))
    assert len(rows) > 1 and {chain for row in rows for chain in row} == tokens.keys()
    assert all(sorted(row) == openings(row) for row in rows)


def test_a_reply_comes_after_its_source_and_its_parent_and_a_long_source_keeps_its_close():
    source = Post(id="s", text="Dear all. " + "Some words. " * 400 + "The dam broke.")
    replies = Post(id="a", text="No", parent_id="s"), Post(id="b", text="Agreed", parent_id="a")
    (read,), first, second = with_context(Thread((source, *replies)))
    assert (first, second) == ((read, "No"), (read, "No", "Agreed"))
    assert read.startswith("Dear all.") and read.endswith("The dam broke.") and len(read) < 1400
