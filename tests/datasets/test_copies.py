import shutil
import tarfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from chtrumor_core import datasets
from chtrumor_core.datasets import CATALOG, copies
from chtrumor_core.errors import InputError, WorkspaceError


def unpack_all(folder):
    while archives := [*folder.rglob("*.zip"), *folder.rglob("*.bz2")]:
        for archive in archives:
            if archive.suffix == ".zip":
                shutil.unpack_archive(archive, archive.parent)
            else:
                with tarfile.open(archive) as tar:
                    tar.extractall(archive.parent, filter="data")
            archive.unlink()


def everything(name, copy=None):
    return {split: datasets.load(name, split, copy=copy) for split in CATALOG[name].splits}


@pytest.mark.parametrize("name", CATALOG)
def test_every_form_of_a_copy_gives_the_same_posts(name, saved, tmp_path):
    datasets.adopt(name, sorted((saved / name).iterdir()))
    expected = everything(name)

    assert everything(name, saved) == expected
    assert everything(name, Path(shutil.make_archive(tmp_path / "packed", "zip", saved / name))) == expected
    unpack_all(saved / name)
    assert everything(name, saved / name) == expected
    assert everything(name, Path(shutil.make_archive(tmp_path / "again", "gztar", saved / name))) == expected


@pytest.mark.parametrize("name", ["semeval2017", "rumoureval2019"])
def test_the_answer_keys_make_the_splits(name, saved):
    labelled = {
        split: [(post.text, post.stance, post.veracity) for post in posts]
        for split, posts in everything(name, saved).items()
    }
    assert labelled == {
        "train": [("Invented tweet 0", "support", "true"), ("Invented tweet 1", "query", None)],
        "dev": [("Invented tweet 10", "support", "unverified"), ("Invented tweet 11", "query", None)],
        "test": [("Invented tweet 20", "support", "false"), ("Invented tweet 21", "query", None)],
    }


@pytest.mark.parametrize(
    ("name", "split", "expected"),
    [
        (
            "checkthat2025",
            "all",
            [("An invented post that its publisher has stored three times over.", True, None)],
        ),
        ("claimbuster", "test", [("Wages fell by half.", True, None), ("Thank you.", False, None)]),
        ("factchecktweet", "dev", [("Two\nlines", True, None)]),
        ("covidsenti", "all", [("Soup & bread", None, None)]),
        ("srq", "all", [("The dam broke", None, None), ("It did not", None, "deny")]),
        ("reddit-agreement", "all", [("Masks itch", None, None), ("They do", None, "support")]),
    ],
)
def test_plain_tables(name, split, expected, saved):
    posts = datasets.load(name, split, copy=saved / name)
    assert [(post.text, post.check_worthy, post.stance) for post in posts] == expected


def test_checkthat_tweets_get_their_details_from_the_json(saved):
    posts = datasets.load("checkthat2020", "train", copy=saved)
    assert [(post.text, post.check_worthy, post.author, post.followers) for post in posts] == [
        ("Table text 0", True, "account0", 100),
        ("Table text 1", False, None, None),
    ]


def test_extra_labels_are_kept_apart(saved):
    datasets.adopt("checkthat2022", saved)
    claims = datasets.load_extra_labels("checkthat2022", "claim", "train")
    assert [(post.text, post.check_worthy) for post in claims] == [
        ("Table text 40", True),
        ("Table text 41", False),
    ]
    with pytest.raises(InputError, match=r"harm-train .* not in the workspace"):
        datasets.load_extra_labels("checkthat2022", "harm", "train")
    with pytest.raises(InputError, match="Only the checkthat2022"):
        datasets.load_extra_labels("pheme", "claim", "all")


def test_covid_claims_are_joined_with_their_replies(saved):
    posts = datasets.load("covid-rumor", "all", copy=saved)
    assert [(post.id, post.parent_id, post.text, post.stance, post.veracity) for post in posts] == [
        ("c2", None, "They say that soup, hot, cures it", None, "false"),
        ("c2-1", "c2", "Says who?", "query", None),
        ("c2-2", "c2", "I like soup", None, None),
    ]
    assert "qwertyu" in posts[0].raw_text
    assert posts[1].created_at == datetime(2020, 3, 12, 20, 52, 38, tzinfo=UTC)


def test_recognise_names_whole_copies_only(saved, tmp_path):
    assert datasets.recognise(saved) == list(CATALOG)
    assert datasets.recognise(saved / "semeval2017") == ["semeval2017"]
    assert datasets.recognise(saved / "checkthat2020" / "v2.zip") == []
    renamed = (saved / "pheme" / "PHEME_veracity.tar.bz2").rename(tmp_path / "11767817")
    assert datasets.recognise(renamed) == ["pheme"]


@pytest.mark.parametrize("file", ["twitter.csv", "threads.csv", "threads.csv.gz", "posts.jsonl"])
def test_a_users_own_file_is_no_public_set(file, tmp_path):
    (tmp_path / file).write_text("id,text\n1,hello\n")
    assert datasets.recognise(tmp_path / file) == []


def test_part_of_a_set_can_be_loaded_but_not_adopted(saved):
    part = saved / "checkthat2020" / "v2.zip"
    assert datasets.available_splits("checkthat2020", part) == ["train", "dev"]
    assert len(datasets.load("checkthat2020", "dev", copy=part)) == 2
    with pytest.raises(InputError, match=r"the test split .*test-input\.zip"):
        datasets.adopt("checkthat2020", part)
    assert not datasets.is_present("checkthat2020")


def test_a_smaller_copy_keeps_the_stored_test_split(saved):
    smaller = saved / "checkthat2022" / "CT22_english_1A_checkworthy.zip"
    datasets.adopt("checkthat2022", smaller)
    assert CATALOG["checkthat2022"].showcase_split == "dev"
    datasets.adopt("checkthat2022", saved)
    datasets.adopt("checkthat2022", smaller)
    assert CATALOG["checkthat2022"].showcase_split == "test"


def replace_file(pattern, content):
    return lambda folder: next(folder.rglob(pattern)).write_text(content)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        (
            "checkthat2020",
            replace_file("test-gold.tsv", "tweet_id\ttweet_text\n1\tNo label\n"),
            "Gold labels",
        ),
        ("semeval2017", replace_file("subtaskb.json", '{"5": "true"}'), "lacks 1 of the 1 threads"),
        ("semeval2017", replace_file("subtaska.json", '{"5": "maybe"}'), "answer key"),
        ("semeval2017", replace_file("subtaska.json", "[]"), "answer key"),
        ("covid-rumor", lambda folder: next(folder.rglob("222.csv")).unlink(), "No tables of replies"),
        ("pheme", replace_file("annotation.json", "{}"), "Gold labels"),
        ("pheme", shutil.rmtree, "no file or folder"),
    ],
)
def test_a_bad_copy_replaces_nothing(name, damage, cause, saved, workspace_files):
    datasets.adopt(name, saved)
    before = workspace_files()
    unpack_all(saved / name)
    damage(saved / name)

    with pytest.raises(InputError, match=cause):
        datasets.adopt(name, saved / name)
    assert workspace_files() == before


@pytest.mark.parametrize(
    "name", [name for name, one in CATALOG.items() if one.files[0].name.endswith((".zip", ".bz2"))]
)
def test_a_truncated_archive_is_refused(name, saved):
    archive = saved / name / CATALOG[name].files[0].name
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(InputError):
        datasets.adopt(name, saved / name)
    assert not datasets.is_present(name)


def test_a_member_cannot_choose_where_it_is_written(tmp_path):
    with zipfile.ZipFile(tmp_path / "v2.zip", "w") as archive:
        archive.writestr(f"{tmp_path}/dev_v2.tsv", "text")
        archive.writestr("../../training_v2.tsv", "text")
    with copies.opened([tmp_path / "v2.zip"], copies.Wanted(files=("*.tsv",))) as copy:
        assert [copy.scratch in file.resolve().parents for file in copy.files("*.tsv")] == [True]


def test_an_archive_that_unpacks_too_large_is_refused(saved, monkeypatch):
    monkeypatch.setattr(copies, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        datasets.adopt("checkthat2020", saved)


@pytest.mark.parametrize(
    ("name", "split", "message"),
    [
        ("checkthat", "train", "Choose one of: checkthat2020"),
        ("pheme", "train", "Choose one of: all"),
        ("pheme", "all", "chtrumor datasets download pheme"),
    ],
)
def test_loading_what_is_not_there(name, split, message):
    with pytest.raises(InputError, match=message):
        datasets.load(name, split)


@pytest.mark.parametrize("content", ["", '{"id": "1", "te', '{"id": "1"}', "[]"])
def test_a_damaged_stored_set_says_how_to_get_it_again(content, saved):
    (datasets.adopt("pheme", saved) / "all.jsonl").write_text(content)
    with pytest.raises(WorkspaceError, match="download pheme --again"):
        datasets.load("pheme", "all")
