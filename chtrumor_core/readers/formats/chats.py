"""Chat exports. whatsapp.py splits that app's text into records first."""

import re

from chtrumor_core.readers.formats.declaration import NOTICES, Format, From, join_texts
from chtrumor_core.readers.values import dig, records
from chtrumor_core.records.posts import DISCORD, TELEGRAM, WHATSAPP

UNNAMED = "an unnamed sender"
_STICKER_NAME = re.compile("^STK-|-STICKER-")
_DISCORD_POSTS = ("Default", "Reply", "0", "19", "20", "21", "23")  # the numbers are the API's
# DiscordChatExporter's CSV has no type, and words each notice in one of these ways.
_DISCORD_NOTICE = re.compile(
    r"(Joined the server|Pinned a message|Started a thread|Left the group|Changed the channel icon"
    r"|Started a call that lasted \S+ minutes|Added .+ to the group|Removed .+ from the group)\."
    r"|Changed the channel name(\.|: .*)"
)


def _telegram_text(text: object, question: object) -> str:
    """A formatted text is a list of pieces."""
    pieces = text if isinstance(text, list) else [text]
    words = (piece.get("text") if isinstance(piece, dict) else piece for piece in pieces)
    return join_texts("".join(word for word in words if isinstance(word, str)), question)


def _telegram_id(chat: object, number: object, other_chat: object = None) -> str | None:
    """Each chat numbers its own messages."""
    return f"{str(other_chat or chat or 'chat').removeprefix('channel')}-{number}" if number else None


def _is_channel(kind: object) -> bool:
    """Only channels and supergroups show the same message numbers to every member."""
    return str(kind).endswith(("channel", "supergroup"))


def _discord_text(content: object, forwarded: object, snapshots: object, embeds: object) -> str:
    """Bots write in embeds. An embed beside a text is only a link's preview."""
    text = join_texts(content, forwarded, *(dig(one, "message.content") for one in records(snapshots)))
    return text or join_texts(*(one.get(key) for one in records(embeds) for key in ("title", "description")))


def _is_forward(reference: object) -> bool:
    return dig(reference, "type") in ("Forward", 1)


def _total(reactions: object) -> int | None:
    return sum(count for one in records(reactions) if isinstance(count := one.get("count"), int)) or None


_DISCORD_FIELDS: dict[str, str | From] = {
    "id": "id",
    "text": From(_discord_text, "content", "forwardedMessage.content", "message_snapshots", "embeds"),
    "created_at": "timestamp",
    "author": "author.name|author.username",
    "parent_id": From(
        lambda reference: None if _is_forward(reference) else dig(reference, "messageId", "message_id"),
        "reference|message_reference",
    ),
    "forwarded_from": From(lambda one: UNNAMED if _is_forward(one) else None, "reference|message_reference"),
    "url": From(
        lambda guild, channel, message: (
            channel and f"https://discord.com/channels/{'@me' if guild == '0' else guild}/{channel}/{message}"
        ),
        *("^.guild.id", "^.channel.id", "id"),
    ),
    "topic": "^.channel.name",
    "has_media": "attachments",
    "likes": From(_total, "reactions"),
}
_DISCORD_LEFT_OUT = From(lambda kind: None if str(kind or 0) in _DISCORD_POSTS else NOTICES, "type")


WHATSAPP_CHAT = Format(
    "WhatsApp chat",
    "",
    {name: name for name in ("id", "text", "created_at", "author", "has_media", "forwarded_from")},
    WHATSAPP,
    left_out=From(lambda kind: kind, "left_out"),
    pictures=From(lambda name: [name] if name and not _STICKER_NAME.search(name) else [], "attachment"),
)

FORMATS = (
    Format(
        "Telegram export",
        "type, messages | name, id, messages | chats.list | left_chats.list",
        records="messages|chats.list.messages|left_chats.list.messages",
        namespace=From(lambda kind: TELEGRAM * _is_channel(kind), "^.type"),
        left_out=From(lambda kind: NOTICES if kind == "service" else None, "type"),
        pictures=From(
            lambda path, kind: [str(path)] if path and not kind else [], "photo|file", "media_type"
        ),
        fields={
            "id": From(_telegram_id, "^.id|^.name", "id"),
            "text": From(_telegram_text, "text", "poll.question"),
            "created_at": "date_unixtime|date",
            "author": "from|from_id",
            "parent_id": From(_telegram_id, "^.id|^.name", "reply_to_message_id", "reply_to_peer_id"),
            "forwarded_from": "forwarded_from|saved_from",
            "url": From(
                lambda kind, chat, number: f"https://t.me/c/{chat}/{number}" if _is_channel(kind) else None,
                *("^.type", "^.id", "id"),
            ),
            "topic": "^.name",
            "has_media": "photo|file",
            "links": From(lambda text: [one.get("href") or one.get("text") for one in records(text)], "text"),
            "likes": From(_total, "reactions"),
        },
    ),
    Format(
        "Telegram API",
        "message, peer_id, date",
        namespace=From(lambda channel: TELEGRAM if channel else "", "peer_id.channel_id"),
        in_tables=False,
        fields={
            "id": From(_telegram_id, "peer_id.channel_id|peer_id.chat_id|peer_id.user_id", "id"),
            "text": "message",
            "created_at": "date",
            "author": "_sender.username|post_author|_chat.username|from_id.user_id",
            "parent_id": From(
                _telegram_id,
                "peer_id.channel_id|peer_id.chat_id|peer_id.user_id",
                *("reply_to.reply_to_msg_id|reply_to_msg_id", "reply_to.reply_to_peer_id.channel_id"),
            ),
            "forwarded_from": From(lambda one: one and (dig(one, "from_name") or UNNAMED), "fwd_from"),
            "url": "https://t.me/c/{peer_id.channel_id}/{id}",
            "has_media": "media",
            "reposts": "forwards",
        },
    ),
    Format(
        "Messenger export",
        "participants, messages",
        {
            "text": "content",
            "created_at": "timestamp_ms",
            "author": "sender_name",
            "has_media": "photos|videos",
        },
        records="messages",
    ),
    Format(
        "DiscordChatExporter",
        "guild, channel, messages",
        _DISCORD_FIELDS,
        DISCORD,
        records="messages",
        pictures=From(lambda files: [str(one.get("url")) for one in records(files)], "attachments"),
        left_out=_DISCORD_LEFT_OUT,
    ),
    Format(
        "Discord API",
        "channel_id, content, author.username, timestamp",
        _DISCORD_FIELDS,
        DISCORD,
        left_out=_DISCORD_LEFT_OUT,
    ),
    Format(
        "DiscordChatExporter",
        "AuthorID, Author, Date, Content, Attachments",
        {"text": "Content", "created_at": "Date", "author": "Author", "has_media": "Attachments"},
        left_out=From(lambda text: NOTICES if _DISCORD_NOTICE.fullmatch(str(text)) else None, "Content"),
    ),
    Format(
        "Discord data package",
        "ID, Timestamp, Contents, Attachments",
        {"id": "ID", "text": "Contents", "created_at": "Timestamp", "has_media": "Attachments"},
        DISCORD,
    ),
)
