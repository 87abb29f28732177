"""Sends an alert to Slack, Teams or any address that apprise knows. No error ever quotes the address."""

import html
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import requests

from chtrumor_core.errors import InputError
from chtrumor_core.live.faults import LiveError
from chtrumor_core.live.servers import guarded_session
from chtrumor_core.live.sessions import network_fault
from chtrumor_core.writers.links import is_web_address

# Chat services read these as the start of a mention, a tag or a link's address.
_MARKUP = re.compile(r"[@<\]]")


class Channel(StrEnum):
    SLACK = "Slack"
    TEAMS = "Teams"
    APPRISE = "apprise"


class UnconfirmedError(LiveError):
    """The message was sent, and may have arrived."""


@dataclass(frozen=True, slots=True)
class Item:
    heading: str
    text: str  # a post's, which must stay text
    link: str


def check_address(channel: Channel, address: str) -> None:
    if channel is not Channel.APPRISE:
        if not is_web_address(address) or not address.isprintable() or " " in address:
            raise InputError(
                f"That is not a {channel} webhook's address. Paste the one that starts with https://."
            )
        return
    import apprise

    logging.getLogger("apprise").disabled = True  # its messages may hold the address
    if not apprise.Apprise().add(address):
        raise InputError(
            "apprise doesn't know that address. Its documentation lists the forms, such as mailto://."
        )


def send(channel: Channel, address: str, title: str, items: Sequence[Item]) -> None:
    if channel is Channel.APPRISE:
        _through_apprise(address, title, items)
        return
    message = (_for_slack if channel is Channel.SLACK else _for_teams)(title, items)
    try:
        with guarded_session(address, channel) as session:
            status = session.post(address, json=message).status_code
    except requests.ReadTimeout:
        raise UnconfirmedError(f"{channel} did not confirm the last message, so it may be missing.") from None
    except (requests.RequestException, ValueError) as error:
        raise network_fault(channel, error) from None
    if not 200 <= status < 300:
        raise LiveError(f"{channel} refused the message (HTTP {status}). If that goes on, check its webhook.")


def _for_slack(title: str, items: Sequence[Item]) -> dict[str, Any]:
    def escaped(text: str) -> str:
        return html.escape(text, quote=False)

    def plain(text: str) -> dict[str, Any]:
        return {"type": "section", "text": {"type": "plain_text", "text": escaped(text), "emoji": False}}

    blocks = [plain(title)]
    for item in items:
        opens = {"type": "mrkdwn", "text": f"<{escaped(item.link)}|Open the story>", "verbatim": True}
        blocks += [plain(f"{item.heading}\n{item.text}"), {"type": "context", "elements": [opens]}]
    return {"text": escaped(title), "mrkdwn": False, "unfurl_links": False, "blocks": blocks}


def _for_teams(title: str, items: Sequence[Item]) -> dict[str, Any]:
    def plain(text: str, **style: object) -> dict[str, Any]:
        """A TextBlock would read Markdown."""
        return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, **style}]}

    body = [plain(title, weight="Bolder")]
    for item in items:
        opens = {"type": "Action.OpenUrl", "url": item.link}
        body += [plain(item.heading, weight="Bolder", selectAction=opens), plain(item.text)]
    card = {"type": "AdaptiveCard", "version": "1.4", "body": body}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }


def _through_apprise(address: str, title: str, items: Sequence[Item]) -> None:
    """Sends the message. Zero-width spaces keep each service from reading a post as markup."""
    import apprise

    def inert(text: str) -> str:
        return _MARKUP.sub("\\g<0>\u200b", text)

    check_address(Channel.APPRISE, address)
    body = "\n\n".join(f"{inert(item.heading)}\n{inert(item.text)}\n{item.link}" for item in items)
    if not apprise.Apprise(address).notify(
        body or inert(title), inert(title), body_format=apprise.NotifyFormat.TEXT
    ):
        raise LiveError("apprise could not deliver the message. If that goes on, check the address.")
