"""Backups that 05df81e and 3fa593c made, after importing the files beside them and teaching a ranker."""

import zipfile

import pytest

from chtrumor_core import rank, read_posts
from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.live.rechecking import plan_recheck
from chtrumor_core.desk.posts.importing import import_files
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from tests.store.schemas import RELEASED
from tests.workspaces import assert_sound, assert_sources_are_true, only_sqlite, stored_posts

FOLDER = RELEASED / "05df81e"
FILES = [FOLDER / name for name in ("a.csv", "b.csv", "discord.csv", "plain.txt", "tweets.jsonl")]


def test_its_files_add_nothing_when_imported_again(store):
    restore(FOLDER / "backup.zip")
    before = [(post.id, post.text, post.parent_id) for post in stored_posts(store)]
    assert len(before) == 68
    for file in FILES:
        assert import_files(store, [file]).added == 0
        import_files(store, [file], "another stream")
    assert [(post.id, post.text, post.parent_id) for post in stored_posts(store)] == before


def test_only_its_tweet_is_rechecked_on_x(store):
    restore(FOLDER / "backup.zip")
    assert [list(ids) for ids in plan_recheck(store, None).ids.values()] == [["1240000000000000077"]]


@only_sqlite
@pytest.mark.real_encoder
def test_its_taught_ranker_scores_as_it_did(store, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    restore(FOLDER / "backup.zip")
    model = find_model(ModelKind.RANKER)
    assert (model.name, len(model.encoder_fingerprint)) == ("taught", 48)
    scored = rank(read_posts(FOLDER / "plain.txt"), why=True)
    found = [value for one in scored for value in (one.score, one.claim, one.harm)]
    assert found == pytest.approx([0.38827, 0.88751, 0.05404, 0.00339, 0.14002, 0.00153], abs=1e-4)


EARLIER = RELEASED / "3fa593c"


def assert_the_earlier_desks_work_is_whole(store):
    assert import_files(store, [EARLIER / "tips.csv"]).added == 0
    labels = current_labels(store, [post.id for post in stored_posts(store)], None)
    assert len(list(labels.on(Question.CHECK_WORTHY))) == 12
    assert labels.of("2", Question.STANCE).votes == {"ann": "query"}
    assert labels.of("5", Question.CHECK_WORTHY).value == "no"
    claim_id = claims.claim_of(store, "1")
    state, (note,) = triage.states(store, [claim_id])[claim_id], triage.notes(store, claim_id)
    assert (state.status, state.statement, state.verdict) == ("done", "The north bridge is closed", "false")
    assert (note.text, note.links) == ("The council denies it", ("https://example.org/notice",))
    assert find_model(ModelKind.RANKER).name == "taught"
    assert_sound(store)
    assert_sources_are_true(store)


def test_the_earlier_backup_restores_whole(store):
    restore(EARLIER / "backup.zip")
    assert_the_earlier_desks_work_is_whole(store)


def test_the_earlier_workspace_opens_in_place_and_is_closed_to_other_users(home):
    zipfile.ZipFile(EARLIER / "backup.zip").extractall(home)
    assert_the_earlier_desks_work_is_whole(Store.open())
    assert [path.stat().st_mode & 0o077 for path in (home, home / "chtrumor.db")] == [0, 0]


@pytest.mark.real_encoder
def test_the_earlier_taught_ranker_scores_as_it_did(home, monkeypatch):
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    zipfile.ZipFile(EARLIER / "backup.zip").extractall(home)
    scores = {one.post.id: one.score for one in rank(read_posts(EARLIER / "tips.csv"))}
    assert [scores[one] for one in "1257"] == pytest.approx([0.78277, 0.48054, 0.07366, 0.92281], abs=1e-4)
