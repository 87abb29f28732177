"""Finished checks as schema.org ClaimReview. No post's text and no model's reading goes into one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from chtrumor_core.records.evidence import Kind, Pin, by_time
from chtrumor_core.records.newsroom import Newsroom
from chtrumor_core.records.triage import ClaimState

# A review gets pasted into a page's <script> element, which "</script>" in a claim would end.
_NOT_IN_SCRIPT = str.maketrans({sign: f"\\u{ord(sign):04x}" for sign in "<>&\x85\u2028\u2029"})


@dataclass(frozen=True, slots=True, kw_only=True)
class FinishedCheck:
    claim_id: int
    state: ClaimState
    pins: Sequence[Pin] = ()


def write_claim_reviews(checks: Iterable[FinishedCheck], newsroom: Newsroom, out: BinaryIO) -> None:
    """A JSON-LD array, each of whose items can also stand alone."""
    out.write(_as_json([_review(check, newsroom) for check in checks]).encode(errors="replace") + b"\n")


def claim_review(check: FinishedCheck, newsroom: Newsroom) -> str:
    """JSON-LD that is safe inside a script element."""
    return _as_json(_review(check, newsroom))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2).translate(_NOT_IN_SCRIPT)


def _review(check: FinishedCheck, newsroom: Newsroom) -> dict[str, object]:
    state = check.state
    rating: dict[str, object] = {"@type": "Rating", "alternateName": state.rated}
    if place := newsroom.place_on_scale(state):
        rating |= {"ratingValue": place[0], "worstRating": 1, "bestRating": place[1]}
    author = {"@type": "Organization", "name": newsroom.name, "url": newsroom.url}
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": f"claim-{check.claim_id}",
        "url": state.published_url,
        "datePublished": state.verdict_at and state.verdict_at.date().isoformat(),
        "author": newsroom.name and _known(author),
        "claimReviewed": state.statement,
        "itemReviewed": _item_reviewed(check.pins),
        "reviewRating": rating,
    }
    return _known(review)


def _item_reviewed(pins: Sequence[Pin]) -> dict[str, object]:
    """Describes the pinned appearances. A link or a handle is given only if a person made it public."""
    works = [
        _known(
            {
                "@type": "SocialMediaPosting",
                "url": pin.shows_link and post.url,
                "datePublished": post.created_at and post.created_at.date().isoformat(),
                "author": pin.shows_handle and post.author and {"@type": "Person", "name": f"@{post.author}"},
            }
        )
        for pin in by_time(pins)
        if pin.exhibit.kind is Kind.APPEARANCE and (post := pin.exhibit.post) and not post.deleted
    ]
    first, linked = works[0] if works else {}, [work for work in works if "url" in work]
    item = {
        "@type": "Claim",
        "author": first.get("author"),
        "datePublished": first.get("datePublished"),
        "firstAppearance": "url" in first and first,
        "appearance": linked,
    }
    return _known(item)


def _known(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
