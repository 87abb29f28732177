import pytest

from chtrumor_core.desk.factchecks.archives import import_fact_checks
from chtrumor_core.desk.pictures.correcting import picture_content
from chtrumor_core.desk.tips.tips import is_answered, keep_tip, send_tip, take_findings
from chtrumor_core.errors import DownloadError, InputError
from chtrumor_core.models.claims.verifier import Verifier
from chtrumor_core.worker.tasks.grouping import Grouper
from chtrumor_core.worker.tasks.matching import Matching
from chtrumor_core.worker.tasks.scoring import Scorer
from chtrumor_core.worker.tasks.tips import TipReader
from tests.embedders import group_all, grouper_with
from tests.screenshots import SAID, screenshot
from tests.workspaces import add, only_sqlite, post, rows, stored_posts

pytestmark = [pytest.mark.real_encoder, only_sqlite]

GARLIC = "Boiled garlic water cures the coronavirus overnight"


@pytest.fixture
def look(store, loaded, tmp_path):
    add(store, "monday", [post(1, text=GARLIC), post(2, text="The mayor has sold the harbour bridge")])
    group_all(store)
    (tmp_path / "checks.csv").write_text(
        "claim,rating\nDrinking boiled garlic water cures coronavirus.,False\n"
    )
    import_fact_checks(store, [tmp_path / "checks.csv"])
    tasks = {Scorer: Scorer(store), Matching: Matching(store), Grouper: grouper_with(store)}
    assert tasks[Matching].step()

    def run(text, picture=None):
        tip = send_tip(store, text, picture)
        assert not is_answered(store, tip)
        assert TipReader(store, tasks.get).step()
        return tip, take_findings(store, tip)

    return run


def test_a_tip_finds_its_story_and_fact_check_and_leaves_nothing(store, look):
    _, found = look(f"[09:15, 25/11/2023] Ann: Hello all, I hope that you slept well. {GARLIC}, they say")
    assert found.scored.sentence.text == f"{GARLIC}, they say"
    assert found.scored.post.text.startswith("Hello")
    assert (found.story.post.text, found.matches[0].check.rating, found.matches[0].likely) == (
        GARLIC,
        "False",
        True,
    )
    assert (rows(store, "SELECT id FROM tips"), len(stored_posts(store))) == ([], 2)


def test_a_tip_is_scored_while_the_verifier_cant_be_downloaded(look, monkeypatch):
    def offline(*_):
        raise DownloadError("The hub can't be reached.")

    monkeypatch.setattr(Verifier, "read", offline)
    _, found = look(GARLIC)
    assert (found.scored.score > 0.5, found.story.post.text) == (True, GARLIC)
    assert (found.matches, found.matching_error) == ([], "The hub can't be reached.")


def test_a_picture_is_kept_once(store, look):
    tip, found = look("", screenshot())
    assert (found.scored.post.text, found.story) == (SAID, None)
    assert not any(match.likely for match in found.matches)
    assert [keep_tip(store, tip, found, "Tips").added for _ in range(2)] == [1, 0]
    assert picture_content(store, stored_posts(store)[-1].picture)
    with pytest.raises(InputError, match="No text could be read"):
        look("", screenshot([""]))
