import pytest

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.pictures.correcting import correct_picture_text, picture_content
from chtrumor_core.desk.posts.importing import import_files
from chtrumor_core.desk.posts.streams import delete_stream, deletion_effects, find_stream
from chtrumor_core.errors import InputError
from tests.embedders import group_all
from tests.screenshots import LINES, SAID, screenshot
from tests.workspaces import add, rows, store, stored_posts
from tests.workspaces import post as a_post

__all__ = ["store"]


@pytest.fixture
def folder(tmp_path):
    def write(files):
        (tmp_path / "tips").mkdir(exist_ok=True)
        for name, content in files.items():
            (tmp_path / "tips" / name).write_bytes(content)
        return [tmp_path / "tips"]

    return write


def test_copies_are_repeats_and_a_forgery_is_not(store, folder):
    forged = screenshot([LINES[0].replace("40", "90"), LINES[1]])
    copy = screenshot(scale=0.7, format="JPEG", quality=60)
    import_files(
        store, folder({"a.png": screenshot(), "b.jpg": copy, "c.png": forged, "d.png": screenshot([""])})
    )
    group_all(store)
    first, second, third = stored_posts(store)
    assert first.picture == second.picture != third.picture
    assert claim_of(store, first.id) == claim_of(store, second.id) != claim_of(store, third.id)
    assert len(rows(store, "SELECT id FROM pictures")) == 2
    delete_stream(store, find_stream(store, "tips"))
    assert picture_content(store, first.picture) is None


def test_a_chat_gains_its_pictures_and_keeps_a_correction(store, folder):
    chat = "25/11/2023, 21:05 - Ann: {}\nIs this what the clinic really said about its swabs?\n"
    import_files(store, folder({"chat.txt": chat.format("<Media omitted>").encode()}))
    paths = folder({"chat.txt": chat.format("IMG-1.png (file attached)").encode(), "IMG-1.png": screenshot()})
    import_files(store, paths)
    (post,) = stored_posts(store)
    assert (post.picture_text, picture_content(store, post.picture)[8:12]) == (SAID, b"WEBP")
    correct_picture_text(store, post.picture, "Corrected", "ann", SAID)
    with pytest.raises(InputError, match="ann has changed the text to “Corrected”"):
        correct_picture_text(store, post.picture, "From a stale page", "bo", SAID)
    assert import_files(store, paths).added == 0
    assert [one.text for one in stored_posts(store)] == [f"{post.caption}\n\nCorrected"]


def test_a_correction_shows_in_the_history_and_decides_nothing(store, folder):
    rumour = "Every village well was poisoned overnight by angry soldiers"
    add(store, "earlier", [a_post(1, text=rumour)])
    import_files(store, folder({"a.png": screenshot()}))
    group_all(store)
    earlier, post = stored_posts(store)
    own = claim_of(store, post.id)
    correct_picture_text(store, post.picture, SAID, "ann", SAID)
    assert triage.history(store, own) == []
    correct_picture_text(store, post.picture, rumour, "bo", SAID)
    assert [(one.by, one.new) for one in triage.history(store, own)] == [("bo", "Corrected a picture's text")]
    assert deletion_effects(store, find_stream(store, "tips").id).triaged_claims == 0
    group_all(store)
    assert claim_of(store, post.id) == claim_of(store, earlier.id)
    assert [one.by for one in triage.history(store, claim_of(store, post.id))] == ["bo"]
