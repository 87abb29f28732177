import json
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits, read_posts
from chtrumor_core.records.phone_numbers import masked

EVENING = datetime(2023, 11, 25, 21, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "stamp",
    [
        "25/11/2023, 21:05 - ",
        "11/25/23, 9:05\u202fPM - ",
        "25.11.23, 21:05 - ",
        "25.11.23, 9:05 abends - ",
        "25/11/23 9:05\xa0p.\xa0m. - ",
        "25/11/2023, 9:05 de la noche - ",
        "25-11-2023 21:05 - ",
        "25/11/23 21.05 - ",
        "25.11.2023 klo 21.05 - ",
        "25/11/2023 à 21:05 - ",
        "2023-11-25, 21 h 05 - ",
        "2023/11/25 下午9:05 - ",
        "2023. 11. 25. 오후 9:05 - ",
        "25.11.2023 ÖS 9:05 - ",
        "25.11.23 г., 21:05 ч. - ",
        "25/11/66 21:05 - ",
        "25/11/23, रात 9:05 - ",
        "٢٥\u200f/١١\u200f/٢٠٢٣، ٩:٠٥ م - ",
        "21:05, 25/11/2023 - ",
        "[25/11/2023, 21:05:00] ",
        "[11/25/23, 9:05:00\u202fPM] ",
        "[2023/11/25 21:05:00] ",
        "[25.11.2023 klo 21.05.00] ",
        "[21:05, 25/11/2023] ",
        "[9:05 pm, 25/11/2023] ",
        "25/11/2023, 21:05:00: ",
    ],
)
def test_whatsapp_in_any_locale(read, report, stamp):
    first, second = read(
        f"{stamp}Ann Lee: Note: the bridge\r\n\r\nis shut\r\n{stamp}Bo: Fish &amp; chips\r\n"
    )
    assert (first.author, first.text, first.created_at) == ("Ann Lee", "Note: the bridge\n\nis shut", EVENING)
    assert second.text == "Fish &amp; chips"
    assert (report.formats, report.warnings) == (["WhatsApp chat"], [])


ANDROID, IOS = "25/11/2023, 21:05 - ", "\u200e[25/11/2023, 21:05:00] "


@pytest.mark.parametrize(
    ("stamp", "line", "kind"),
    [
        (ANDROID, 'Ann changed the subject from "Road" to "Road: closed"', "notices"),
        (ANDROID, "Ann: <Medien ausgeschlossen>", "media without text"),
        (ANDROID, "Ann: <Fichier omis>", "media without text"),
        (ANDROID, "Ann: <Без медиафайлов>", "media without text"),
        (ANDROID, "Ann: <メディアなし>", "media without text"),
        (ANDROID, "Ann: DOC-20231125-WA0001.pages (file attached)", "media without text"),
        (ANDROID, "Ann: <Без медиафайлов>", "media without text"),
        (ANDROID, "Ann: PTT-20231125-WA0001.opus (arquivo anexado)", "media without text"),
        (ANDROID, "Ann: Se eliminó este mensaje.", "deleted posts"),
        (ANDROID, "Ann: null", "notices"),
        (ANDROID, "Ann: location: https://maps.google.com/?q=1.5,2.5", "notices"),
        (IOS, "Ann: \u200eBild weggelassen", "media without text"),
        (IOS, "Ann: \u200e<pièce jointe : 00000012-AUDIO.opus>", "media without text"),
        (IOS, "Ann: plan.pdf • \u200e3 pages \u200edocument omitted", "media without text"),
        (IOS, "Street: \u200eAnn hat Bo hinzugefügt", "notices"),
        (IOS, "Ann: \u200eThis message was deleted.", "deleted posts"),
    ],
)
def test_whatsapps_own_words_are_counted_and_are_no_posts(read, report, stamp, line, kind):
    assert [post.text for post in read(f"{stamp}{line}\n{stamp}Bo: Hello\n")] == ["Hello"]
    assert report.left_out == {kind: 1}


@pytest.mark.parametrize(
    ("stamp", "body"),
    [
        (ANDROID, "<Media omitted>\nLook at this"),
        (ANDROID, "VID-20231125-WA0001.mp4 (file attached)\nLook at this"),
        (ANDROID, "Look at this <This message was edited>"),
        (IOS, "Look at this \u200eimage omitted"),
        (IOS, "Look at this \u200e<attached: 00000012-VIDEO.mp4>"),
        (IOS, "Look at this \u200e<Mensagem editada>"),
        (IOS, "\u200e[Forwarded] Look at this"),
    ],
)
def test_a_caption_is_a_post(read, stamp, body):
    (post,) = read(f"{stamp}\u202a~\u202fAnn\u202c: {body}\n")
    assert (post.author, post.text) == ("Ann", "Look at this")


@pytest.mark.parametrize(
    ("stamp", "body"),
    [
        (ANDROID, "See gov.example (official)"),
        (ANDROID, "The cure is at https://example.org/cure.pdf (share now)\nbefore they delete it"),
        (ANDROID, "<They are lying to us>"),
        (ANDROID, "<MEDIA LIES>"),
        (ANDROID, "<The media is lying>"),
        (ANDROID, "<Они нам врут>"),
        (IOS, "Proof <see: example.org>"),
        (IOS, "\u200eUMFRAGE:\nIst das Wasser giftig?\n\u200eOPTION: Ja (2 Stimmen)"),
    ],
)
def test_words_that_look_like_whatsapps_own_are_kept(read, stamp, body):
    (post,) = read(f"{stamp}Ann: {body}\n")
    assert post.text == body.replace("\u200e", "")


def test_a_chat_with_no_break_spaces_is_still_a_chat(read):
    (post,) = read("25/11/2023,\xa021:05\xa0-\xa0Ann:\xa0Closed\n")
    assert (post.author, post.text, post.created_at) == ("Ann", "Closed", EVENING)


def test_messenger(read):
    message = {"sender_name": "Ann", "timestamp_ms": 1700946300000, "content": "The bridge is shut"}
    (post,) = read(json.dumps({"participants": [{"name": "Ann"}], "messages": [message]}), "message_1.json")
    assert (post.author, post.text, post.created_at) == ("Ann", "The bridge is shut", EVENING)


def test_whatsapps_date_order_is_shown_by_the_chat_or_left_out(read, report):
    def chat(*dates):
        return "".join(f"{date}, 09:00 - Ann: Post {n}\n" for n, date in enumerate(dates))

    assert read(chat("03/04/2024", "01/05/2024"))[0].created_at.month == 4
    assert read(chat("04/03/2024", "05/01/2024"))[0].created_at.month == 4
    assert not report.warnings
    unsure, told = (
        read(chat("03/04/2024", "05/04/2024")),
        read(chat("03/04/2024", "05/04/2024"), day_first=True),
    )
    assert [post.created_at for post in unsure] == [None, None]
    assert "read both ways" in report.warnings[0] and "and 1 more" in report.warnings[0]
    assert [post.id for post in unsure] == [post.id for post in told]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.text('ab :,;"\n-😷', max_size=30).map("So {} ok".format), min_size=1, max_size=5))
def test_any_messages_come_back_whole(read, texts):
    assert [post.text for post in read("".join(f"{ANDROID}Ann: {text}\n" for text in texts))] == texts


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("+44 7700 900123", "+44 •••123"),
        ("+1 (555) 010‑0123", "+1 •••123"),
        ("+447700900123", "•••123"),
        ("Plumber 07700 900123", "Plumber •••123"),
        ("user5000001", "user5000001"),
        ("5000001234", "5000001234"),
        ("Class of 2019", "Class of 2019"),
    ],
)
def test_masking(name, shown):
    assert masked(name) == masked(shown) == shown


def telegram_chat(number, kind):
    messages = [
        {"id": 1, "type": "service", "action": "pin_message", "text": ""},
        {"id": 2, "type": "message", "from": "Ann", "date_unixtime": "1700946300", "forwarded_from": "News"}
        | {"text": ["Shut: ", {"type": "text_link", "text": "see", "href": "https://example.org/a"}]},
        {"id": 3, "type": "message", "date": "2023-11-25T21:05:00", "reply_to_message_id": 2, "text": "No"},
    ]
    return {"name": "Street", "type": kind, "id": number, "messages": messages}


@pytest.mark.parametrize("largest_whole_document", [0, limits.JSON_DOCUMENT_BYTES])
def test_a_telegram_account(read, report, monkeypatch, largest_whole_document):
    monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", largest_whole_document)
    chats = [telegram_chat(7, "public_channel"), telegram_chat(8, "private_group")]
    contacts = {"list": [{"first_name": "Private", "phone_number": "+447700900123"}]}
    posts = read({"contacts": contacts, "chats": {"list": chats[:1]}, "left_chats": {"list": chats[1:]}})
    assert [(post.id, post.parent_id, post.platform) for post in posts] == [
        ("7-2", None, "telegram"),
        ("7-3", "7-2", "telegram"),
        ("8-2", None, None),
        ("8-3", "8-2", None),
    ]
    assert {post.created_at for post in posts} == {EVENING}
    first = posts[0]
    assert (first.text, first.author, first.forwarded_from) == ("Shut: see", "Ann", "News")
    assert (first.links, first.url) == (("https://example.org/a",), "https://t.me/c/7/2")
    assert report.overview() == ["Read as: Telegram export.", "Left out: notices (2)."]


def test_telegrams_html_export(write, tmp_path, report):
    date = '<div class="pull_right date details" title="25.11.2023 22:05:00 UTC+01:00">22:05</div>'
    write(
        "export/messages.html",
        f"""<!DOCTYPE html><html><body><div class="page_wrap"><div class="page_header">
        <div class="text bold"> Street </div></div><div class="history">
        <div class="message service" id="message-1"><div class="body details">25 November 2023</div></div>
        <div class="message service" id="message1"><div class="body details">Ann joined</div></div>
        <div class="message default clearfix" id="message2"><div class="body">{date}
        <div class="from_name">Ann</div><div class="forwarded body">
        <div class="from_name">News <span class="date details"> 24.11.2023</span></div>
        <div class="text">Bridge <strong>shut</strong><br>&lt;today&gt;</div></div></div></div>
        <div class="message default clearfix joined" id="message3"><div class="body">{date}
        <div class="reply_to details">In reply to <a href="#go_to_message2">this message</a></div>
        <div class="text">No</div></div></div></div></div></body></html>""",
    )
    write("export/css/style.css", "body { margin: 0 }")
    first, reply = read_posts(tmp_path / "export", report=report)
    assert (first.text, first.forwarded_from, first.created_at) == ("Bridge shut\n<today>", "News", EVENING)
    assert (reply.author, reply.parent_id, reply.topic) == ("Ann", first.id, "Street")
    assert report.overview() == ["Read as: Telegram export.", "Left out: notices (1)."]


def test_a_discord_forward_is_no_reply(read):
    message = {"type": "Default", "timestamp": "2023-11-25T22:05:00+01:00", "author": {"name": "ann"}}
    messages = [
        message
        | {"id": "11", "content": "", "reference": {"type": "Forward", "messageId": "5"}}
        | {"forwardedMessage": {"content": "The bridge is shut"}},
        message | {"id": "12", "type": "Reply", "content": "No", "reference": {"messageId": "11"}},
        message | {"id": "13", "type": "ChannelPinnedMessage", "content": "Pinned a message."},
    ]
    forward, reply = read({"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": messages})
    assert (forward.text, forward.parent_id, forward.created_at) == ("The bridge is shut", None, EVENING)
    assert forward.forwarded_from
    assert (reply.parent_id, reply.url) == ("11", "https://discord.com/channels/1/2/12")


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (f"{'=' * 62}\nGuild: Street\nChannel: general\n", "Export it again as JSON"),
        (json.dumps(telegram_chat(7, "private_group") | {"messages": [{"type": "service"}]}), "notices .1."),
    ],
)
def test_a_chat_that_cannot_be_read_says_why(read, content, advice):
    with pytest.raises(InputError, match=advice):
        read(content)
