import json
from dataclasses import asdict, replace

import pytest
import torch

from chtrumor_core.errors import ModelError
from chtrumor_core.metrics.threads import thread_report
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.learning.optimiser import Optimiser
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.calibration import fit_temperature
from chtrumor_core.models.threads.memory import Memory
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.models.threads.network import CoupledHierarchicalTransformer
from chtrumor_core.models.threads.readings import as_outcome
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.models.threads.training import train_thread_model
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Thread, Veracity
from chtrumor_core.records.predictions import Abstention, ThreadReading
from tests.tiny_models import thread_posts

UNSEEN = find_threads(thread_posts(12, seed=1))
BRIEF = Schedule(epochs=1, batch_size=3, learning_rate=1e-2, encoder_learning_rate=1e-2)


@pytest.fixture(scope="module")
def paper(encoder_folder):
    return ThreadSettings(EncoderSettings(str(encoder_folder)), 12, 3, heads=2)


@pytest.fixture(scope="module")
def packed(paper):
    changes = {"pack_posts": True, "post_slot": "mean", "width": 24, "cues": True}
    return replace(paper, posts_per_subthread=1, preprocessing=Preprocessing(), **changes)


@pytest.fixture(scope="module")
def taught(packed):
    threads = find_threads(thread_posts(48))
    # As with PHEME beside SemEval, some threads have a verdict and no stances.
    threads[30:] = [Thread(tuple(replace(post, stance=None) for post in one.posts)) for one in threads[30:]]
    return train_thread_model(packed, replace(BRIEF, epochs=12), threads)


@pytest.mark.slow
def test_one_checkpoint_learns_both_tasks(taught, save):
    report = thread_report(UNSEEN, ThreadModel(save(taught)).read_all(UNSEEN))
    assert report.reply_stance.macro_f1.value > 0.8  # chance is 0.25
    assert report.veracity.accuracy.value > 0.8  # chance is 0.33


def test_veracity_and_stance_batches_alternate(packed, monkeypatch):
    taught_veracity = []
    step = Optimiser.step

    def watched(optimiser, loss):
        (head, _) = optimiser._adam.param_groups
        (bias,) = (weight for weight in head["params"] if weight.shape == (len(Veracity),))
        taught_veracity.append(torch.autograd.grad(loss, bias, retain_graph=True, allow_unused=True)[0])
        step(optimiser, loss)

    monkeypatch.setattr(Optimiser, "step", watched)
    train_thread_model(packed, BRIEF, UNSEEN[:6])
    assert [gradient is not None for gradient in taught_veracity] == [True, False, True, False]


@pytest.mark.parametrize(
    ("shape", "tuning"), [("paper", "full"), ("paper", "frozen"), ("packed", "adapters")]
)
def test_a_saved_model_reads_as_it_did_in_memory(request, save, shape, tuning):
    settings = request.getfixturevalue(shape)
    settings = replace(settings, encoder=replace(settings.encoder, tuning=tuning))
    network = train_thread_model(settings, BRIEF, UNSEEN[:6])
    network.veracity_temperature.fill_(2)
    output = network(network.encode(UNSEEN[7]))
    reading = ThreadModel(save(network)).read(UNSEEN[7])
    for found, expected in (
        ([list(post.stance.values()) for post in reading.posts], output.stance_logits.softmax(dim=1)),
        ([post.attention for post in reading.posts], output.attention),
        (list(reading.veracity.values()), output.veracity_logits.softmax(dim=0)),
    ):
        torch.testing.assert_close(torch.tensor(found), expected, atol=2e-3, rtol=0)


@pytest.mark.parametrize("shape", ["paper", "packed"])
@pytest.mark.parametrize("replies", [0, 1, 300])
def test_every_post_is_read_and_attention_sums_to_one(request, save, shape, replies):
    model = ThreadModel(save(CoupledHierarchicalTransformer(request.getfixturevalue(shape))))
    texts = ("", "@ann", "why?", "cut off \ud83d")
    posts = [Post(id=str(n), text=texts[n % 4], parent_id="gone") for n in range(replies)]
    reading = model.read(Thread((Post(id="s", text="wow"), *posts)))
    assert [post.parent_id for post in reading.posts] == [None] + ["s"] * replies
    assert sum(post.attention for post in reading.posts) == pytest.approx(1, abs=1e-5)
    assert all(sum(post.stance.values()) == pytest.approx(1) for post in reading.posts)
    assert reading.verdict is (reading.likeliest_veracity if replies else None)
    assert ThreadReading.from_record(json.loads(json.dumps(asdict(reading)))) == reading


@pytest.mark.slow
def test_replies_past_the_limit_are_counted(taught, save, monkeypatch):
    monkeypatch.setattr("chtrumor_core.models.threads.model.MAX_POSTS", 3)
    reading = ThreadModel(save(taught)).read(UNSEEN[0])
    assert (len(reading.posts), reading.left_out) == (3, 2)


def test_calibration_softens_a_model_as_far_as_it_is_wrong():
    sure_of_true = [torch.tensor([8.0, 0.0, 0.0])] * 4
    true, false = UNSEEN[0], UNSEEN[1]
    assert (true.source.veracity, false.source.veracity) == (Veracity.TRUE, Veracity.FALSE)
    assert fit_temperature([true] * 4, sure_of_true, 16) == 1
    # Right three times in four: e^(8/T) = 6 gives 4.5.
    assert fit_temperature([true, true, true, false], sure_of_true, 16) in (4, 5)
    assert fit_temperature([true, true, true, false], sure_of_true, 1.25) == 1.25


@pytest.mark.parametrize(
    ("replies", "lead", "abstention"),
    [
        (0, 5.0, Abstention.NO_REPLIES),
        (4, 5.0, Abstention.FEW_REPLIES),
        (5, 0.6, Abstention.UNSURE),
        (5, 0.8, None),
    ],
)
def test_it_abstains_and_still_gives_the_probabilities(paper, replies, lead, abstention):
    settings = replace(paper, fewest_replies=5, least_confidence=0.5)
    outcome = as_outcome(settings, replies, torch.tensor([0.0, lead, 0.0]))
    assert (outcome.abstention, outcome.verdict) == (abstention, None if abstention else Veracity.FALSE)
    assert sum(outcome.veracity.values()) == pytest.approx(1)


@pytest.mark.slow
def test_a_study_matches_reading_each_smaller_thread(taught, save):
    model, thread = ThreadModel(save(taught)), UNSEEN[1]
    study = model.study(thread)
    for reply in thread.replies:
        rest = Thread(tuple(post for post in thread.posts if post is not reply))
        assert study.without[reply.id].veracity == pytest.approx(model.read(rest).veracity)
    assert [moment.replies for moment in study.timeline] == [0, 1, 2, 3, 4]
    for moment in study.timeline:
        assert moment.veracity == pytest.approx(
            model.read(Thread(thread.posts[: moment.replies + 1])).veracity
        )
    for head in study.heads.weights:
        assert [sum(row) for row in head] == pytest.approx([1] * 5, abs=1e-3)


@pytest.mark.slow
def test_leaving_out_the_denials_moves_the_verdict(taught, save):
    model, thread = ThreadModel(save(taught)), UNSEEN[1]
    denials = [reply.id for reply in thread.replies if reply.stance == "deny"]
    before, after = model.read(thread).veracity, model.without(thread, denials).veracity
    assert after[Veracity.FALSE] < before[Veracity.FALSE] - 0.3


def test_a_post_is_encoded_once_until_it_is_crowded_out():
    asked = []

    def encode(subthreads):
        asked.extend(text for (text,) in subthreads)
        return [[torch.zeros(2, 1)] for _ in subthreads]

    memory = Memory(encode, most_tokens=6)
    for texts in ("aab", "bc", "a", "d", "ab", "vwxyz"):
        assert len(memory([(text,) for text in texts])) == len(texts)
    assert "".join(asked) == "abcdbvwxyz"


@pytest.mark.parametrize("task", ["stance", "veracity"])
@pytest.mark.slow
def test_a_single_task_model_learns_its_task_and_reads_no_thread_for_users(packed, save, task):
    settings = replace(packed, tasks=task, cross_task=False, post_attention=False)
    network = train_thread_model(settings, replace(BRIEF, epochs=12), find_threads(thread_posts(48)))
    model = ThreadModel(save(network))
    report = thread_report(UNSEEN, model.answers(UNSEEN))
    learned, other = (report.stance, report.likeliest_veracity)[:: 1 if task == "stance" else -1]
    assert (learned.accuracy.value > 0.7, other, report.without_verdict) == (True, None, 0)
    with pytest.raises(ModelError, match=f"predicts {task} alone"):
        model.read(UNSEEN[0])
