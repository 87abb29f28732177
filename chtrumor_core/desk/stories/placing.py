"""Puts new claims into stories, a batch at a time."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from chtrumor_core.models.claims.embeds import Embeds
from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.claims.stories import linking
from chtrumor_core.models.claims.stories.linking import ANCHORS, Group, Point
from chtrumor_core.models.claims.verifies import Verifies
from chtrumor_core.models.text.language import language_of
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import triage
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions.predictions import claim_sentences
from chtrumor_core.store.stories import membership, placing
from chtrumor_core.store.stories.placing import Anchor

_READ_AT_ONCE = 10_000


class Placing:
    """Places either the real posts' claims or the sample's. The two kinds never share a story."""

    def __init__(self, store: Store, embedder: Embeds, verifier: Verifies, invented: bool) -> None:
        self._verifier = verifier
        self._store, self._embedder, self._invented = store, embedder, invented
        self._index = NeighbourIndex(embedder.width)
        self._read_up_to = 0
        self._searching = threading.RLock()

    def place(self, claims: Mapping[int, Post | None]) -> None:
        """Puts the claims into stories.

        If a story or a post's text changes meanwhile, it saves nothing, and they are retried.
        """
        known = {claim_id: post for claim_id, post in claims.items() if post}
        with self._store.reading() as connection:
            wordings = _wordings(connection, list(known.values()))
        told = {key: post for key, post in known.items() if linking.says_enough(wordings[post.id])}
        vectors = self._embedder.embed([wordings[post.id].text for post in told.values()])
        with self._searching, self._store.reading() as connection:
            turn, event = membership.latest_turn(connection), triage.latest_number(connection)
            crowding, anchors = self._survey(connection, vectors)
            for (claim_id, post), vector, crowded in zip(told.items(), vectors, crowding, strict=True):
                anchors[claim_id] = [Anchor(post, language_of(post), vector, crowded)]
            wordings = _wordings(connection, [one.post for some in anchors.values() for one in some])
            decided = placing.decided(connection, anchors)
        keys = list(anchors)
        groups = [_group(anchors[key], wordings, key in decided, key in told) for key in keys]
        linked = (
            [[keys[at] for at in story] for story in linking.link(groups, self._verifier)] if groups else []
        )
        linked += [[claim_id] for claim_id in claims if claim_id not in told]
        with self._store.writing() as connection:
            if triage.latest_number(connection) != event:
                decided = placing.decided(connection, anchors)
            now = posts_by_id(connection, (post.id for post in known.values()))
            is_unchanged = all(one.id in now and now[one.id].text == one.text for one in known.values())
            if is_unchanged and turn == membership.latest_turn(connection):
                self._save(connection, linked, anchors, set(claims), decided)
                placing.save_languages(connection, {key: anchors[key][0].language for key in told})

    def story_for(self, post: Post, wording: Wording) -> int | None:
        """Returns the story that a post would join now, and saves nothing."""
        if not linking.says_enough(wording):
            return None
        vectors = self._embedder.embed([wording.text])
        with self._searching, self._store.reading() as connection:
            (crowding,), anchors = self._survey(connection, vectors)
            wordings = _wordings(connection, [one.post for some in anchors.values() for one in some])
        own = _group([Anchor(post, language_of(post), vectors[0], crowding)], {post.id: wording}, False, True)
        # As decided, the stories stay apart, and the post joins the nearest one or none.
        linked = linking.link(
            [own, *(_group(some, wordings, True, False) for some in anchors.values())], self._verifier
        )
        return next(
            (list(anchors)[max(story) - 1] for story in linked if 0 in story and len(story) > 1), None
        )

    def _survey(
        self, connection: Connection, vectors: np.ndarray
    ) -> tuple[list[float], dict[int, list[Anchor]]]:
        """Returns each vector's crowding, and the anchors of the stories that are near any of the vectors."""
        embedder = self._embedder.id
        while new := placing.vectors_after(
            connection, embedder, self._invented, self._read_up_to, _READ_AT_ONCE
        ):
            self._index.add(np.array([number for number, _ in new]), np.stack([vector for _, vector in new]))
            self._read_up_to = new[-1][0]
        crowding, near = linking.survey(self._index, vectors)
        holders = placing.stories_holding(connection, near)
        if deleted := near - holders.keys():
            self._index.discard(deleted)
            return self._survey(connection, vectors)
        anchors = placing.anchors_of(connection, embedder, set(holders.values()))
        return crowding, {story_id: anchors[story_id][:ANCHORS] for story_id in sorted(anchors)}

    def _save(
        self,
        connection: Connection,
        linked: Sequence[Sequence[int]],
        anchors: Mapping[int, list[Anchor]],
        new: set[int],
        decided: set[int],
    ) -> None:
        targets: dict[int, int] = {}
        kept = []
        for keys in linked:
            # A story that a person has worked on keeps its id. Someone may have started since the linking.
            first, *others = sorted(keys, key=lambda key: (key not in decided, key in new, key))
            targets |= {key: key if key in decided else first for key in keys}
            joined = [key for key in (first, *others) if targets[key] == first and key in anchors]
            room = max(0, ANCHORS - sum(len(anchors[key]) for key in joined if key not in new))
            anchoring = [key for key in joined if key in new][:room]
            anchoring += [key for key in others if key in new and key in decided]
            kept += [anchors[key][0] for key in anchoring]
        absorbed = membership.claims_in(
            connection, (key for key in targets.keys() - new if targets[key] != key)
        )
        moves = {claim_id: targets[story_id] for claim_id, story_id in absorbed.items()}
        membership.assign(connection, moves | {claim_id: targets[claim_id] for claim_id in new})
        placing.save_anchors(connection, self._embedder.id, kept)


def _group(
    anchors: Sequence[Anchor], wordings: Mapping[str, Wording], is_decided: bool, is_new: bool
) -> Group:
    points = [Point(wordings[one.post.id].text, one.language, one.vector, one.crowding) for one in anchors]
    return Group(points, is_decided, is_new)


def _wordings(connection: Connection, posts: Sequence[Post]) -> dict[str, Wording]:
    sentences = claim_sentences(connection, posts)
    return {post.id: Wording.of(post, sentences.get(post.id)) for post in posts}
