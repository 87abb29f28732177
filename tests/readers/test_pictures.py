import io

import pytest
from PIL import Image

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits, read_posts
from chtrumor_core.readers.pictures.opening import open_picture
from tests.screenshots import SAID, screenshot


@pytest.mark.parametrize(
    "look",
    [
        {},
        {"format": "JPEG", "ink": "white", "ground": "black", "scale": 0.6},
        {"format": "WEBP", "mode": "RGBA", "ground": (0, 0, 0, 0)},
    ],
)
def test_a_wrapped_sentence_is_read_whole(read, report, look):
    (post,) = read(screenshot(**look))
    assert (post.text, post.picture_text, report.formats) == (SAID, SAID, ["pictures"])


def test_a_turned_photo_is_set_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "The sender's phone"})
    picture = open_picture("a.jpg", screenshot(format="JPEG", exif=exif))
    assert picture.image.height == 480
    assert b"sender" not in picture.as_webp()


def test_a_chat_takes_its_own_pictures(write, tmp_path, report):
    messages = [
        "IMG-1.jpg (file attached)\nIs this true?",
        "IMG-2.jpg (file attached)",
        "../out.png (file attached)",
    ]
    write("export/chat.txt", "".join(f"25/11/2023, 21:05 - Ann: {one}\n" for one in messages))
    for name in ("export/IMG-1.jpg", "export/avatar.png", "out.png"):
        write(name, screenshot())
    write("export/IMG-2.jpg", screenshot([""]))
    (post,) = read_posts(tmp_path / "export", report=report)
    assert (post.text, post.caption, post.author) == (f"Is this true?\n\n{SAID}", "Is this true?", "Ann")
    assert report.left_out == {"media without text": 2, "pictures of an export that belong to no message": 1}


def test_telegram_and_discord_name_their_pictures_by_path(write, tmp_path):
    write("tips/photos/a b.png", screenshot())
    write(
        "tips/result.json",
        {"type": "private_group", "id": 1, "messages": [{"id": 1, "photo": "photos/a b.png"}]},
    )
    message = {"id": "7", "content": "", "attachments": [{"url": "photos\\a%20b.png"}] * 2}
    write("tips/general.json", {"guild": {}, "channel": {}, "messages": [message]})
    assert {post.id: post.text for post in read_posts(tmp_path / "tips")} == dict.fromkeys(
        ["7", "7-2", "1-1"], SAID
    )


def vast():
    out = io.BytesIO()
    Image.new("1", (8000, 8000)).save(out, "PNG")
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: screenshot()[:200], "is damaged"),
        (lambda: screenshot([""]), "No text could be read"),
        (vast, "50 million pixels"),
        (lambda: screenshot() + bytes(limits.PICTURE_BYTES), "20 MB"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content())
