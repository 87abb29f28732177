import shutil
from dataclasses import replace

import pytest
import safetensors.torch
import torch

from chtrumor_core.datasets import storage
from chtrumor_core.datasets.keys import text_key
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import place_for, use_model
from chtrumor_core.models.encoders.settings import CT_BERT
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.presets import PRESETS
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.ranker import ranker_recipe
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import run_recipe
from chtrumor_core.records.posts import Post
from tests.tiny_models import CLAIM_WORDS, ranker_posts, thread_posts, write_posts

pytestmark = pytest.mark.filterwarnings("ignore::chtrumor_core.errors.ChtrumorWarning")
QUICK = Schedule(epochs=4, batch_size=16, learning_rate=1e-2, encoder_learning_rate=1e-3)


@pytest.fixture(autouse=True)
def public_sets(monkeypatch, tmp_path):
    monkeypatch.setattr("chtrumor_core.datasets.download", lambda *_: pytest.fail("tried to download"))
    use_tiny_grades(tmp_path / "grades", monkeypatch)
    for name in (
        "default",
        "ct-bert-cnn",
    ):  # the tiny encoder has random weights, and few posts to learn from
        monkeypatch.setitem(PRESETS, name, replace(PRESETS[name], schedule=QUICK))
    tagged = [replace(p, text=f"{p.text} #italy") if p.check_worthy else p for p in ranker_posts()]
    storage.save("checkthat2020", {"train": tagged, "dev": ranker_posts(20, 1), "test": ranker_posts(10, 2)})
    later = {"train": ranker_posts(40, 3), "dev": ranker_posts(20, 4)}
    extras = {f"{label}-{split}": posts for label in ("claim", "harm") for split, posts in later.items()}
    storage.save("checkthat2022", later | extras)
    storage.save("checkthat2022-languages", {"train": ranker_posts(20, 11), "dev": ranker_posts(10, 12)})
    storage.save("claimbuster", {"train": ranker_posts(20, 13), "test": ranker_posts(10, 14)})
    no_rumour = Post(id="66000000001", text="a lovely morning")
    storage.save("pheme", {"all": [*thread_posts(4), no_rumour]})
    storage.save("twitter15-16", {"all": [*ranker_posts(6, 5), *ranker_posts(2, 2)]})


def use_tiny_grades(folder, monkeypatch):
    """Grades for some of the public posts, and for one that is held out; and written posts."""
    grades = {
        "labels/real.tsv": [*ranker_posts(20, 3), *ranker_posts(2, 2)],
        "labels/dev-real.tsv": ranker_posts(6, 5),
    }
    for name, posts in grades.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        lines = (f"{text_key(post.text)}\t{'5h' if post.check_worthy else 0}\n" for post in posts)
        (folder / name).write_text("key\tgrade\n" + "".join(lines))
    (folder / "written").mkdir()
    lines = (
        f"{'4h' if post.check_worthy else 1}\ten\t{'schools' if place < 10 else 'cures'}\t{post.text}\n"
        for place, post in enumerate(ranker_posts(120, 15))
    )
    (folder / "written" / "english.tsv").write_text("grade\tlanguage\ttopic\ttext\n" + "".join(lines))
    monkeypatch.setattr("chtrumor_core.recipes.graded.FOLDER", folder)
    monkeypatch.setattr("chtrumor_core.recipes.ranker_data.GRADED_SOURCES", ("checkthat2022", "twitter15-16"))


def trained(preset, name="new", **more):
    request = TrainingRequest(
        kind=ModelKind.RANKER, destination=place_for(ModelKind.RANKER, name), preset=preset, **more
    )
    return run_recipe(ranker_recipe(request, ReadReport(), silent), request, silent)


@pytest.mark.parametrize(
    ("number", "posts"),
    [(1, [60]), (2, [60]), (3, [60, 4]), (4, [60]), (5, [60, 6]), (6, [60, 5, 6]), (7, [60]), (8, [5, 6])],
)
def test_the_papers_models_train_on_their_data_and_never_on_a_test_post(encoder_folder, number, posts):
    model = trained(f"qmul-{number}", encoder=str(encoder_folder), epochs=1)
    assert [row["posts"] for row in model.training["data"]] == posts
    assert [row["split"] for row in model.training["results"]] == ["dev", "test"]
    assert ("#italy" in model.settings["preprocessing"]["roots"]) == (number == 1)
    assert (ranker_posts()[1] in model.seen_posts()) == (number != 8)


@pytest.mark.parametrize("on_gpu", [False, True])
@pytest.mark.slow
def test_ct_bert_cnn_loads_a_pickled_encoder_and_reports_beside_the_current_model(
    encoder_folder, tmp_path, monkeypatch, on_gpu
):
    folder = shutil.copytree(encoder_folder, tmp_path / "encoders" / CT_BERT)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    torch.save({f"bert.{name}": weight for name, weight in weights.items()}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    monkeypatch.setenv("CHTRUMOR_ENCODERS", str(tmp_path / "encoders"))
    if on_gpu:  # its recipe, on whatever device there is
        monkeypatch.setitem(PRESETS, "ct-bert-cnn", replace(PRESETS["ct-bert-cnn"].on_gpu, schedule=QUICK))
    trained("checkthat2020", "multilingual", encoder=str(encoder_folder), epochs=1)
    current = trained("checkthat2020", "current", encoder=str(encoder_folder), epochs=1)
    use_model(ModelKind.RANKER, "current")

    model = trained("ct-bert-cnn")

    assert (model.encoder_name, model.settings["encoder"]["layers"]) == (CT_BERT, None if on_gpu else 6)
    assert [row["posts"] for row in model.training["data"] if row["title"] == "Written examples"] == [110]
    assert ranker_posts(2, 2)[0] not in model.seen_posts()
    assert model.training["results"][0]["value"] > 0.9
    assert model.training["beside"]["results"][0]["value"] == current.training["results"][0]["value"]
    assert "The model “current”" in (model.path / "README.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_student_gives_its_teachers_scores(encoder_folder, tmp_path, monkeypatch):
    """A tiny teacher's own scores vary with filler words, so this one follows a rule that no label gives."""

    class Teacher(Ranker):
        def score(self, posts, *more, **options):
            claims, others = (
                {"score": 0.9, "outputs": {"harm": 0.3}},
                {"score": 0.1, "outputs": {"harm": 0.7}},
            )
            return [
                replace(one, **(claims if set(CLAIM_WORDS) & set(one.post.text.split()) else others))
                for one in super().score(posts, *more, **options)
            ]

    trained("default", "teacher", encoder=str(encoder_folder), epochs=1)
    monkeypatch.setattr("chtrumor_core.recipes.ranker.Ranker", Teacher)
    fast = PRESETS["fast"]
    schedule = replace(QUICK, epochs=10, encoder_learning_rate=1e-2)  # its encoder starts from nothing
    monkeypatch.setitem(PRESETS, "fast", replace(fast, teacher="teacher", schedule=schedule))
    test = ranker_posts(10, 2)
    unlabelled = [replace(post, check_worthy=None) for post in (*ranker_posts(600, 7), *test)]
    student = trained(
        "fast", encoder=str(encoder_folder), unlabelled=(write_posts(tmp_path / "u.jsonl", unlabelled),)
    )
    assert student.training["data"][-1]["posts"] <= 600
    assert [one.harm for one in Ranker(student).score(test)] == pytest.approx([0.3, 0.7] * 5, abs=0.05)
