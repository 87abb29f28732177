"""Puts new source posts into claims, a batch at a time.

The first post of each claim is its lead. A new post joins the claim of an exact copy, or of the nearest lead
that says the same. Otherwise it leads a new claim. Posts are compared only with leads, so that a chain of
small changes can't drift away from the claim.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chtrumor_core.desk.claims.related import LeadIndex
from chtrumor_core.models.claims.embeds import Embeds
from chtrumor_core.models.claims.grouping.guards import MERGE_FROM, NEIGHBOURS, difference
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.records.posts import Post
from chtrumor_core.records.triage import Field
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, grouping, triage, vectors
from chtrumor_core.store.claims.claim_tables import story_vectors
from chtrumor_core.store.claims.claims import Placement
from chtrumor_core.store.claims.vectors import PostVector
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions.predictions import claim_sentences
from chtrumor_core.store.stories import coming_back, membership, placing


@dataclass(frozen=True, slots=True)
class _Arrival:
    post: Post
    wording: Wording
    vector: np.ndarray
    near: list[tuple[Post, float]]  # leading posts, with their cosines


class Grouping:
    def __init__(self, store: Store, embedder: Embeds) -> None:
        self._store = store
        self._embedder = embedder
        self._leads = LeadIndex(embedder.id, embedder.width)
        with store.reading() as connection:  # looking takes seconds in a large workspace, and holds up no one
            is_mixed = grouping.is_any_embedded_otherwise(connection, embedder.id)
        if is_mixed:
            with store.writing() as connection:
                grouping.flag_embedded_otherwise(connection, embedder.id)

    def group(self, posts: Sequence[Post]) -> None:
        with self._store.reading() as connection:
            sentences = claim_sentences(connection, posts)
        wordings = [Wording.of(post, sentences.get(post.id)) for post in posts]
        embedded = self._vectors(wordings)
        with self._store.reading() as connection:
            found = self._leads.search(connection, embedded, NEIGHBOURS, MERGE_FROM)
        arrivals = [
            _Arrival(post, wording, vector, [(lead.post, cosine) for lead, cosine in near])
            for post, wording, vector, near in zip(posts, wordings, embedded, found, strict=True)
        ]
        with self._store.writing() as connection:
            # A post may have been deleted or rewritten while the model ran.
            now = posts_by_id(connection, (post.id for post in posts))
            arrivals = [one for one in arrivals if now.get(one.post.id) == one.post]
            placed = claims.placements(connection, now)
            leads = []
            for arrival in arrivals:
                if (old := placed.get(arrival.post.id)) and self._update(connection, arrival, old):
                    leads.append(arrival)
            self._add(connection, [one for one in arrivals if one.post.id not in placed], leads)
            grouping.unflag(connection, (one.post.id for one in arrivals))
            coming_back.note_growth(
                connection, {one.claim_id for one in claims.placements(connection, now).values()}
            )

    def _vectors(self, wordings: Sequence[Wording]) -> np.ndarray:
        """Returns a vector for each wording. A wording that many posts share is embedded once."""
        texts = {wording.key: wording.text for wording in reversed(wordings)}
        with self._store.reading() as connection:
            copies = claims.copies(connection, texts)
            stored = vectors.vectors_of(connection, (copy.post_id for copy in copies.values()))
        known = {
            key: stored[copy.post_id].vector
            for key, copy in copies.items()
            if copy.post_id in stored and stored[copy.post_id].embedder == self._embedder.id
        }
        missing = [key for key in texts if key not in known]
        known.update(zip(missing, self._embedder.embed([texts[key] for key in missing]), strict=True))
        return np.stack([known[wording.key] for wording in wordings])

    def _update(self, connection: Connection, arrival: _Arrival, old: Placement) -> bool:
        """Regroups a post that already has a claim. Returns whether it is a lead with a new vector."""
        post_id = arrival.post.id
        old_vector = vectors.vectors_of(connection, [post_id]).get(post_id)
        is_news = old_vector is None or old.wording != arrival.wording.key
        if old_vector and not is_news and old_vector.embedder == self._embedder.id:
            return False
        claim_id = old.claim_id
        # Such as a cut-off text that has been completed, or a post that was opened before its turn.
        if is_news and _is_undecided(connection, old):
            copy = claims.post_worded(connection, arrival.wording.key)
            others = [(post, cosine) for post, cosine in arrival.near if post.id != post_id]
            match = (
                copy.post_id
                if copy and copy.post_id != post_id
                else _nearest(connection, arrival.wording, others)
            )
            claim_id = _move(connection, old, match)
        claims.place(connection, [replace(old, claim_id=claim_id, wording=arrival.wording.key)])
        led = old_vector.leads and claim_id == old.claim_id if old_vector else old.pinned
        leads = led or claims.first_post_id(connection, claim_id) == post_id
        vectors.save(connection, [PostVector(post_id, self._embedder.id, leads, arrival.vector)])
        return leads

    def _add(self, connection: Connection, arrivals: Sequence[_Arrival], leads: list[_Arrival]) -> None:
        """Gives claims to new posts. `leads` are this batch's leads, which are not in the index yet."""
        nearby = {post.id for one in arrivals for post, _ in one.near} | {one.post.id for one in leads}
        claim_of = {post_id: one.claim_id for post_id, one in claims.placements(connection, nearby).items()}
        copies = claims.copies(connection, {one.wording.key for one in arrivals})
        placed, embedded = [], []
        for arrival in arrivals:
            post_id, key = arrival.post.id, arrival.wording.key
            if key in copies:
                claim_of[post_id] = copies[key].claim_id
            else:
                near = [(post, cosine) for post, cosine in arrival.near if post.id in claim_of]
                near += [(lead.post, float(lead.vector @ arrival.vector)) for lead in leads]
                if match := _nearest(connection, arrival.wording, near):
                    claim_of[post_id] = claim_of[match]
                else:
                    claim_of[post_id] = claims.add_claim(connection, post_id)
                    leads.append(arrival)
            placed.append(Placement(post_id, claim_of[post_id], False, key))
            copies.setdefault(key, placed[-1])
            is_lead = bool(leads) and leads[-1] is arrival
            embedded.append(PostVector(post_id, self._embedder.id, is_lead, arrival.vector))
        claims.place(connection, placed)
        vectors.save(connection, embedded)


def _nearest(connection: Connection, wording: Wording, near: Iterable[tuple[Post, float]]) -> str | None:
    """Returns the id of the nearest post that says the same, if there is one."""
    for post, _ in sorted((pair for pair in near if pair[1] >= MERGE_FROM), key=lambda pair: -pair[1]):
        theirs = Wording.of(post, claim_sentences(connection, [post]).get(post.id))
        if post.invented == wording.is_invented and not difference(wording, theirs):
            return post.id
    return None


def _move(connection: Connection, old: Placement, match: str | None) -> int:
    """Merges a lone post's claim into its match's, or has its story found again. Returns the post's claim.

    The post never leaves a story that a person has worked on.
    """
    there = claims.placements(connection, [match]).get(match) if match else None
    claim_id = there.claim_id if there else old.claim_id
    story_of = membership.story_ids(connection, {old.claim_id, claim_id})
    is_same_story = there is not None and story_of[claim_id] == story_of[old.claim_id]
    if not is_same_story and placing.decided(connection, [story_of[old.claim_id]]):
        return old.claim_id
    if there:
        claims.merge(connection, old.claim_id, claim_id, pinned=False)
    else:
        membership.place_again(connection, claim_id)
    vectors.forget(connection, [old.post_id], story_vectors)
    return claim_id


def _is_undecided(connection: Connection, placement: Placement) -> bool:
    """Returns whether the post is alone in a claim that no person has done anything to."""
    is_alone = claims.sizes(connection, [placement.claim_id])[placement.claim_id] == 1
    if placement.pinned or not is_alone:
        return False
    return all(event.field is Field.PICTURE for event in triage.history(connection, placement.claim_id))
