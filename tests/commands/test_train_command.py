import json

import pytest

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.ranker.presets import PRESETS as RANKER_PRESETS
from chtrumor_core.models.threads.presets import PRESETS as THREAD_PRESETS
from tests.tiny_models import ranker_posts, thread_posts, write_posts

# The others need more than the user's files, and test_ranker_presets.py gives them that.
PLAIN = [name for name, one in RANKER_PRESETS.items() if not (one.added or one.teacher or one.compare)]
PRESETS = [*(("ranker", name) for name in PLAIN), *(("thread", name) for name in THREAD_PRESETS)]


@pytest.fixture
def train(chtrumor, models, tmp_path):
    """Always with data and an encoder of its own, so that nothing is downloaded."""

    def run(kind, *more):
        posts = ranker_posts(24, seed=3) if kind == "ranker" else thread_posts(6, seed=3)
        halves = write_posts(tmp_path / "a.jsonl", posts[:10]), write_posts(tmp_path / "b.jsonl", posts[10:])
        return chtrumor("train", kind, "--encoder", models.encoder, "--epochs", 1, "--data", *halves, *more)

    return run


@pytest.mark.parametrize(("kind", "preset"), PRESETS)
def test_a_preset_trains_on_another_encoder_and_own_files(
    chtrumor, train, models, tweets, threads, tmp_path, kind, preset
):
    folder = tmp_path / "new" / "model"
    run = train(kind, "--preset", preset, "-o", folder)
    assert not run.failed, run.err
    assert "Your files dev" in run.out
    assert "Training, epoch 1 of 1" in run.err
    files = {"README.md", "model.json", "trained_on.txt", "weights.safetensors"}
    assert {file.name for file in folder.iterdir()} == files
    report = json.loads(chtrumor("evaluate", kind, tweets, threads, "--model", folder, "--json").out)
    assert report["encoder"] == str(models.encoder)
    assert report["model"] not in (models.ranker.id, models.thread.id)


def test_a_new_model_is_listed_and_used_only_once_chosen(chtrumor, train, tweets, home):
    assert "`chtrumor models use ranker mine`" in train("ranker", "--name", "mine").out
    mine = find_model(ModelKind.RANKER, "mine")
    assert "Model: tiny" in chtrumor("rank", tweets).err
    assert "now mine" in chtrumor("models", "use", "ranker", "mine").out
    assert f"Model: mine ({mine.id})" in chtrumor("rank", tweets).err

    (home / "models" / "ranker" / "tiny" / "model.json").write_text("{")
    listing = chtrumor("models")
    assert ["ranker", "mine", "yes", mine.id] in [line.split()[:4] for line in listing.out.splitlines()]
    assert listing.err.startswith("warning:")
    for name in ("tiny", "absent"):
        assert chtrumor("models", "use", "ranker", name).failed
    assert find_model(ModelKind.RANKER) == mine


def test_refusals_save_nothing(train, tmp_path, home):
    for arguments, cause in (
        (["--preset", "absent"], "no ranker preset 'absent'"),
        (["--name", "tiny"], "already exists"),
        (["--name", "a b"], "can't name a model"),
        (["--name", "mine", "-o", tmp_path / "new"], "not both"),
        (["-o", tmp_path], "already exists"),
        (["-o", tmp_path / "a.jsonl" / "model"], "a.jsonl"),
        (["--encoder", tmp_path], "holds no encoder"),
        ([tmp_path / "absent.csv"], "absent.csv"),
    ):
        run = train("ranker", *arguments)
        assert run.failed
        assert cause in run.err.partition("error: ")[2]
    assert [path.name for path in (home / "models" / "ranker").iterdir()] == ["tiny"]


def test_the_hint_leads_to_the_new_folder_and_not_to_a_model_of_its_name(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hinted = train("ranker", "-o", "tiny").out.partition("--model ")[2].removesuffix(".\n")
    assert find_model(ModelKind.RANKER, hinted).path == tmp_path / "tiny"


def test_a_single_task_model_is_measured_and_compared_but_never_used(chtrumor, train, threads, tmp_path):
    assert "--model" in train("thread", "--preset", "hierarchical-stance", "--name", "stances").out
    for arguments in (["models", "use", "thread", "stances"], ["thread", threads, "--model", "stances"]):
        assert "predicts stance alone" in chtrumor(*arguments).err

    taught = tmp_path / "a.jsonl"
    compare = "evaluate", "thread", threads, taught, "--against", "stances", "--unseen"
    run = chtrumor(*compare, "--json")
    first = json.loads(run.out)
    (second,) = first["against"]
    assert "Left out 2 of 5" in run.err
    assert (second["threads"], second["veracity"], list(second["mcnemar"])) == (3, None, ["stance"])
    test = second["mcnemar"]["stance"]
    gain = second["stance"]["accuracy"]["value"] - first["stance"]["accuracy"]["value"]
    assert test["only_second"] - test["only_first"] == round(15 * gain)
    assert "tiny on stance accuracy: right on" in chtrumor(*compare).out
    assert "All 2" in chtrumor("evaluate", "thread", taught, "--model", "stances", "--unseen").err
