"""Hands a tip to the worker, reads what it found, and keeps the tip if someone asks."""

import io
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from PIL import Image, ImageDraw

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.importing import ImportReport, import_posts
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadReport
from chtrumor_core.readers.pictures import likeness
from chtrumor_core.readers.pictures.opening import Picture, open_picture
from chtrumor_core.readers.pictures.shelf import with_picture
from chtrumor_core.readers.predictions import score_in
from chtrumor_core.readers.repair import repaired
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.whatsapp import without_stamps
from chtrumor_core.records.fact_checks import Match
from chtrumor_core.records.posts import Post, content_id
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.records.stories import Story
from chtrumor_core.store import Store
from chtrumor_core.store.claims import claims
from chtrumor_core.store.factchecks import fact_checks
from chtrumor_core.store.pictures import pictures
from chtrumor_core.store.stories import stories
from chtrumor_core.store.tips import tips

_WORDINGS_COMPARED = 30
_FOR_WARMING_UP = "This sentence makes the worker load its models."


@dataclass(frozen=True, slots=True)
class Tip:
    id: str
    text: str
    picture: Picture | None
    received_at: datetime


@dataclass(frozen=True, slots=True)
class KnownStory:
    story: Story
    post: Post  # the wording that shares most words with the tip
    size: int  # in posts


@dataclass(frozen=True, slots=True)
class Findings:
    scored: ScoredPost
    unread_lines: int  # of its picture
    story: KnownStory | None
    matches: list[Match]  # best first
    story_error: str | None  # why its story could not be looked for
    matching_error: str | None


@needs(Right.LOOK)
def send_tip(store: Store, text: str, picture: bytes | None = None) -> Tip:
    text = without_stamps(repaired(text, escaped=False)[0]).strip()
    if not (text or picture):
        raise InputError("Paste a message, or drop a picture.")
    opened = open_picture("The picture", picture) if picture else None
    tip = Tip(uuid.uuid4().hex, text, opened, datetime.now(UTC).replace(microsecond=0))
    with store.writing() as connection:
        tips.add(connection, tips.Waiting(tip.id, text, picture))
    return tip


def warm_up(store: Store) -> None:
    """Sends a dummy tip, so that the worker loads its models while someone is still pasting."""
    image, content = Image.new("L", (320, 48), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((8, 8), "Loading the models", "black", font_size=28)
    image.save(content, "PNG")
    send_tip(store, _FOR_WARMING_UP, content.getvalue())


def is_answered(store: Store, tip: Tip) -> bool:
    with store.reading() as connection:
        return tips.answer_to(connection, tip.id) is not None


@needs(Right.LOOK)
def take_findings(store: Store, tip: Tip) -> Findings:
    """Returns the worker's answer and deletes the tip's row. If the worker failed, it raises InputError."""
    with store.writing() as connection:
        answer = tips.answer_to(connection, tip.id) or {"error": "The tip has not been read yet."}
        tips.forget(connection, tip.id)
    if "error" in answer:
        raise InputError(answer["error"])
    post = Post(id=content_id(tip.id), text=tip.text, created_at=tip.received_at)
    post = with_picture(post, *answer["picture"]) if answer["picture"] else post
    carried = score_in(answer["score"], post, FileLog("", ReadReport()))
    if carried is None:
        raise InputError("The ranker gave no usable score. Send the tip again.")
    return Findings(
        carried.scored,
        answer["unread_lines"],
        _story(store, answer.get("claim_id"), post),
        _matches(store, answer.get("matches", [])),
        answer.get("story_error"),
        answer.get("matching_error"),
    )


def _story(store: Store, claim_id: int | None, tip: Post) -> KnownStory | None:
    with store.reading() as connection:
        if not (claim_id := claim_id and claims.resolve(connection, claim_id)):
            return None
        story = stories.stories_of(connection, [claim_id])[claim_id]
        compared = [claim_id, *story.states][:_WORDINGS_COMPARED]
        firsts = [post for one in compared for post in claims.posts_of(connection, one, limit=1)]
        size = sum(claims.sizes(connection, list(story.states)).values())
    words = set(tip.text.casefold().split())
    nearest = max(
        firsts, key=lambda post: len(words.intersection(post.text.casefold().split())), default=None
    )
    return KnownStory(story, nearest, size) if nearest else None


def _matches(store: Store, matches: list[dict[str, Any]]) -> list[Match]:
    with store.reading() as connection:
        found = fact_checks.numbered(connection, [one["number"] for one in matches])
    return [replace(found[one["number"]], **one) for one in matches if one["number"] in found]


@needs(Right.IMPORT)
def keep_tip(store: Store, tip: Tip, findings: Findings, stream: str) -> ImportReport:
    """Adds the tip to a stream. Keeping it again adds nothing."""
    post, report = findings.scored.post, ImportReport(tidy_name(stream, "stream"))
    if tip.picture and post.picture:
        content, thumbnail = tip.picture.as_webp(), likeness.thumbnail(tip.picture.image)
        with store.writing() as connection:  # does nothing if the picture is a copy of a stored one
            pictures.add(connection, post.picture, content, thumbnail, post.picture_text or "")
    return import_posts(store, [post], report, "a tip")
