"""Telegram Desktop's default export, which is HTML, to the records of its JSON export."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import Any

from chtrumor_core.readers.values import Record

_PAGE = re.compile(r'class="page_wrap".*class="history".*class="message ', re.DOTALL)
_MESSAGE_NUMBER = re.compile(r"message(\d+)$")


def is_telegram_page(head: str) -> bool:
    return bool(_PAGE.search(head[:5000]))


def telegram_chat(lines: Iterable[str]) -> Record:
    """A page holds at most 1,000 messages, so it is read whole."""
    page = _Page()
    for line in lines:
        page.feed(line)
    messages = [{key: value.strip() for key, value in one.items()} for one in page.messages]
    return {"name": page.chat.get("name", "").strip(), "type": "html", "messages": messages}


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.chat: dict[str, Any] = {}
        self.messages: list[dict[str, str]] = []
        self._open: list[tuple[str, str | None]] = []  # each div and span, with the field that takes its text
        self._sender = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        classes, message = named.get("class", ""), self.messages[-1] if self.messages else self.chat
        number = _MESSAGE_NUMBER.search(named.get("id") or named.get("href", ""))
        within = [classes for classes, _ in self._open[-20:]]
        field = self._open[-1][1] if self._open else None
        if classes.startswith("message ") and number:  # a day's heading has no number
            self._sender = message.get("from", self._sender)
            kind = "service" if "service" in classes else "message"
            self.messages.append(
                {"id": number[1], "type": kind} | ({"from": self._sender} if "joined" in classes else {})
            )
        elif classes == "text bold" and not self.messages:
            field = "name"
        elif classes == "from_name":
            field = "forwarded_from" if "forwarded body" in within else "from"
        elif classes in ("text", "question bold"):
            field = "text"
        elif classes.endswith("details"):
            field = None
            if classes == "pull_right date details":
                message["date"] = named.get("title", "")
        elif tag == "a" and number and "reply_to details" in within:
            message["reply_to_message_id"] = number[1]
        elif classes.startswith("photo_wrap"):
            message["photo"] = named.get("href", "")
        elif classes.startswith("media_wrap"):
            message["file"] = "media"
        elif tag == "br":
            self.handle_data("\n")
        if tag in ("div", "span"):
            self._open.append((classes, field))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("div", "span") and self._open:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._open and (field := self._open[-1][1]):
            record = self.messages[-1] if self.messages else self.chat
            record[field] = record.get(field, "") + data
