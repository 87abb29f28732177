"""Stories that may be the same rumour as another, for a person to merge."""

from dataclasses import dataclass

from chtrumor_core.desk.claims.related import more_like_this
from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import Story
from chtrumor_core.store import Store
from chtrumor_core.store.claims import claims
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue.query import QueueQuery
from chtrumor_core.store.stories import stories

_MOST = 8
_WORDINGS_ASKED = 3
_CLAIMS_PER_WORDING = 100
_ALIKE_FROM = 0.35


@dataclass(frozen=True, slots=True)
class Neighbour:
    story: Story
    post: Post


def nearby_stories(store: Store, story: Story, stream: Stream | None, search: str = "") -> list[Neighbour]:
    """Returns the closest stories.

    With `search`, it returns those with that number or those words instead.
    """
    found = _searched(store, stream, search.strip()) if search.strip() else _closest(store, story)
    with store.reading() as connection:
        holders = stories.stories_of(connection, (claim_id for claim_id, _ in found))
    distinct: dict[int, Neighbour] = {}
    for claim_id, post in found:
        if (other := holders.get(claim_id)) and other.id != story.id:
            distinct.setdefault(other.id, Neighbour(other, post))
    return list(distinct.values())[:_MOST]


def _closest(store: Store, story: Story) -> list[tuple[int, Post]]:
    with store.reading() as connection:
        firsts = [
            claims.first_post_id(connection, claim_id) for claim_id in list(story.states)[:_WORDINGS_ASKED]
        ]
    alike = [
        one
        for post_id in filter(None, firsts)
        for one in more_like_this(store, post_id, len(story.states) + _CLAIMS_PER_WORDING, _ALIKE_FROM) or ()
    ]
    return [(one.claim_id, one.post) for one in sorted(alike, key=lambda one: -one.cosine)]


def _searched(store: Store, stream: Stream | None, search: str) -> list[tuple[int, Post]]:
    found = []
    with store.reading() as connection:
        if search.isdecimal() and (claim_id := claims.resolve(connection, int(search[:12]))):
            found = [(claim_id, post) for post in claims.posts_of(connection, claim_id, limit=1)]
    if stream:
        model_id = id_in_use(ModelKind.RANKER)
        query = QueueQuery(stream_id=stream.id, model_id=model_id, grouped=True, by_story=True, search=search)
        found += [
            (one.claim_id, one.scored.post) for one in queue_page(store, query, 1).entries if one.claim_id
        ]
    return found
