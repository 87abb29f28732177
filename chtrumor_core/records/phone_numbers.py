"""Chats name a sender who is not a contact by phone number."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from chtrumor_core.records.posts import Post

# A bare run of digits is a platform's user id, unless it starts as only phone numbers do.
_NUMBER = re.compile(r"(?<![\w.])(?:[+(0]|\d{2,5}[\s.‐-―-])[\d\s().‐-―-]{6,22}\d(?!\w)")
_INTERNATIONAL = re.compile(r"(?<![\w.])\+\d[\d\s()‐-―-]{6,22}\d(?!\w)")
_MENTION = re.compile(r"(?<=@)\+?\d[\d ‐-―-]{7,18}\d")
_COUNTRY = re.compile(r"\+\d{1,3}(?=\s)")
_FEWEST_DIGITS, _SHOWN_DIGITS = 7, 3


def masked(name: str) -> str:
    """Keeps a number's country code and last three digits."""
    return _NUMBER.sub(_mask, name)


def masked_title(title: str) -> str:
    """Masks the name of a chat or its file, as in "WhatsApp Chat with +44 7700 900123". Dates stay."""
    return _INTERNATIONAL.sub(_mask, title) if "+" in title else title


def with_masked_senders(posts: Iterable[Post]) -> Iterator[Post]:
    """A second sender whose number ends alike gets "(2)" after it, and so on."""
    senders: dict[str, dict[str, int]] = {}

    def name_for(sender: str) -> str:
        if (mask := masked(sender)) == sender:
            return sender
        alike = senders.setdefault(mask, {})
        place = alike.setdefault(re.sub(r"\D", "", sender), len(alike) + 1)
        return mask if place == 1 else f"{mask} ({place})"

    for post in posts:
        author, origin = (name and name_for(name) for name in (post.author, post.forwarded_from))
        topic = post.topic and masked_title(post.topic)
        is_same = (author, origin, topic) == (post.author, post.forwarded_from, post.topic)
        yield post if is_same else replace(post, author=author, forwarded_from=origin, topic=topic)


def with_masked_mentions(text: str) -> str:
    return _MENTION.sub(_mask, text) if "@" in text else text


def _mask(number: re.Match[str]) -> str:
    digits = re.sub(r"\D", "", number[0])
    if len(digits) < _FEWEST_DIGITS:
        return number[0]
    country = _COUNTRY.match(number[0])
    return f"{country[0] + ' ' if country else ''}•••{digits[-_SHOWN_DIGITS:]}"
