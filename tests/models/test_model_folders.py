import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from chtrumor_core.errors import InputError, ModelError
from chtrumor_core.models.catalog import library
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.network import RankerNetwork
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.records.posts import Post
from tests.tiny_models import ranker_posts, save_tiny_encoder

RANKER = ModelKind.RANKER


@pytest.fixture
def network(encoder_folder):
    return RankerNetwork(RankerSettings(EncoderSettings(str(encoder_folder))))


@pytest.fixture(autouse=True)
def assets(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "ASSETS", tmp_path / "assets")
    return tmp_path / "assets"


@pytest.mark.parametrize("file", ["model.json", "weights.safetensors", "trained_on.txt"])
def test_a_missing_file_is_named(network, save, file):
    path = save(network).path
    (path / file).unlink()
    with pytest.raises(ModelError, match=f"{file} is missing or damaged"):
        Ranker(ModelFolder.open(path))


@pytest.mark.parametrize("file", ["model.json", "weights.safetensors"])
def test_a_cut_off_file_is_named(network, save, file):
    path = save(network).path
    (path / file).write_bytes((path / file).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"{file} is missing or damaged"):
        Ranker(ModelFolder.open(path))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda manifest: manifest.update(format=3), "newer chtrumor"),
        (lambda manifest: manifest.update(format="one"), "damaged"),
        (lambda manifest: manifest.update(kind="oracle"), "damaged"),
        (lambda manifest: manifest.update(settings=None), "damaged"),
        (lambda manifest: manifest["settings"].pop("encoder"), "damaged"),
        (lambda manifest: manifest["settings"].pop("windows"), "damaged"),
        (lambda manifest: manifest["settings"].update(novelty=1), "newer chtrumor"),
        (lambda manifest: manifest["settings"].update(filters=3), "don't fit"),
        (lambda manifest: manifest["settings"]["preprocessing"].update(url="keep"), "don't fit"),
    ],
)
def test_a_manifest_that_cannot_be_followed(network, save, edit, cause):
    file = save(network).path / "model.json"
    manifest = json.loads(file.read_text())
    edit(manifest)
    file.write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=cause):
        Ranker(ModelFolder.open(file.parent))


def test_a_moved_encoder_is_found_and_another_of_its_shape_is_refused(
    encoder_folder, save, tmp_path, monkeypatch
):
    first = shutil.copytree(encoder_folder, tmp_path / "old" / "bert")
    folder = save(RankerNetwork(RankerSettings(EncoderSettings(str(first)))))
    before = Ranker(folder).score(ranker_posts(2))
    first.parent.rename(tmp_path / "new")
    with pytest.raises(ModelError, match="CHTRUMOR_ENCODERS"):
        Ranker(folder)
    monkeypatch.setenv("CHTRUMOR_ENCODERS", str(tmp_path / "new"))
    assert Ranker(folder).score(ranker_posts(2)) == before
    save_tiny_encoder(tmp_path / "new" / "bert", seed=1)
    with pytest.raises(ModelError, match="not those that the model"):
        Ranker(folder)


def test_the_bundled_model_is_in_use_until_another_is_chosen(network, save, assets, home):
    save(network, assets / "models" / "ranker" / "default")
    mine = save(network, library.place_for(RANKER, "mine"))
    assert library.model_names(RANKER) == ["default", "mine"]
    assert library.is_bundled(library.find_model(RANKER))
    library.use_model(RANKER, "mine")
    assert library.find_model(RANKER) == library.find_model(RANKER, mine.path) == mine
    (home / "models" / "ranker-in-use.txt").write_text("")
    assert library.find_model(RANKER).name == "default"


def test_only_a_listed_model_of_the_right_kind_is_used(network, save, tmp_path, monkeypatch):
    stray = save(network, tmp_path / "default")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ModelError, match="chtrumor train ranker"):
        library.find_model(RANKER)
    with pytest.raises(ModelError, match="no ranker model called"):
        library.use_model(RANKER, str(stray.path))
    with pytest.raises(ModelError, match="holds a ranker model"):
        library.find_model(ModelKind.THREAD, stray.path)


@pytest.mark.parametrize("name", ["", "..", "../out", "a/b", "x" * 65, "mine", "MINE"])
def test_a_new_model_needs_a_plain_new_name(network, save, name):
    save(network, library.place_for(RANKER, "mine"))
    with pytest.raises(InputError):
        library.place_for(RANKER, name)


def test_a_seen_post_is_known_by_platform_id_or_by_its_words():
    tweet = Post(id="1235000000000000001", text="Is this true?")
    row = Post(id="7", text="The harbour clinic has run out of masks and gloves https://example.org/a")
    seen = SeenPosts.of([tweet, row])
    assert replace(tweet, text="edited") in seen
    assert Post(id="8", text="@ann THE harbour clinic has run out of masks, and gloves!") in seen
    assert replace(tweet, id="9") not in seen
    assert replace(row, text="Another file's seventh row says something else entirely") not in seen


def test_a_linked_model_goes_by_its_listed_name(network, save, tmp_path):
    link = library.place_for(RANKER, "mine")
    link.parent.mkdir(parents=True)
    link.symlink_to(save(network, tmp_path / "disk" / "run-7").path)
    assert library.use_model(RANKER, "mine").name == library.find_model(RANKER).name == "mine"


def test_a_path_is_a_folder_even_if_a_model_has_that_name(network, save, assets, tmp_path, monkeypatch):
    bundled, own = save(network, assets / "models" / "ranker" / "fast"), save(network, tmp_path / "fast")
    monkeypatch.chdir(tmp_path)
    assert library.find_model(RANKER, "fast").path == bundled.path
    assert library.find_model(RANKER, Path("./fast")).path == own.path
