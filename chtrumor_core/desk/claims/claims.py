"""Finds, splits and merges claims. The worker never undoes what a person decides here."""

from collections.abc import Sequence
from dataclasses import replace

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Post
from chtrumor_core.records.triage import SETTLED, Field
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, merges, triage, vectors
from chtrumor_core.store.claims.claims import Placement
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.stories import coming_back

merged_in = reads(merges.made_into)


def claim_of(store: Store, post_id: str) -> int:
    """Returns the post's claim. An ungrouped post joins an exact copy's claim at once, or gets a new one."""
    return claims_of(store, [post_id])[post_id]


@needs(Right.LOOK)
def claims_of(store: Store, post_ids: Sequence[str]) -> dict[str, int]:
    """Does what `claim_of` does for many posts, in one transaction."""
    with store.reading() as connection:
        placed = claims.placements(connection, post_ids)
    if len(placed) < len(set(post_ids)):
        with store.writing() as connection:
            placed = {post_id: _placed(connection, post_id) for post_id in post_ids}
    return {post_id: placed[post_id].claim_id for post_id in post_ids}


def known_claims(store: Store, post_ids: Sequence[str]) -> list[int]:
    """Returns the claims of those posts that already have one."""
    with store.reading() as connection:
        return [placement.claim_id for placement in claims.placements(connection, post_ids).values()]


def _placed(connection: Connection, post_id: str) -> Placement:
    if known := claims.placements(connection, [post_id]).get(post_id):
        return known
    post = posts_by_id(connection, [post_id]).get(post_id)
    if post is None:
        raise InputError(f"There is no post {post_id!r} in this workspace. Import it first.")
    key = Wording.of(post).key
    copy = claims.post_worded(connection, key)
    placement = Placement(
        post_id, copy.claim_id if copy else claims.add_claim(connection, post_id), False, key
    )
    claims.place(connection, [placement])
    return placement


def current_id(connection: Connection, claim_id: int) -> int:
    """Returns the claim's id, or the id of the claim that a colleague has merged it into."""
    current = claims.resolve(connection, claim_id)
    if current is None:
        raise InputError(f"There is no claim {claim_id} in this workspace. Choose one from the Queue.")
    return current


resolve = reads(current_id)


def claim_posts(store: Store, claim_id: int, limit: int | None = None, offset: int = 0) -> list[Post]:
    """Returns the post that stands for the claim, and then the others from the oldest."""
    with store.reading() as connection:
        return claims.posts_of(connection, current_id(connection, claim_id), limit, offset)


def claim_size(store: Store, claim_id: int) -> int:
    with store.reading() as connection:
        claim_id = current_id(connection, claim_id)
        return claims.sizes(connection, [claim_id]).get(claim_id, 0)


@needs(Right.TRIAGE)
def split(store: Store, claim_id: int, post_ids: Sequence[str], by: str) -> int:
    """Moves the posts to one new claim, and returns its id. A note on each claim says who did it."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        claim_id = current_id(connection, claim_id)
        leaving = list(claims.placements(connection, post_ids).values())
        if (
            not leaving
            or len(leaving) < len(set(post_ids))
            or {one.claim_id for one in leaving} != {claim_id}
        ):
            raise InputError("Those posts are not all in this claim now. Reload the page and choose again.")
        staying = claims.sizes(connection, [claim_id])[claim_id] - len(leaving)
        if not staying:
            raise InputError("That would leave the claim empty. Leave at least one post in it.")
        new_id = claims.add_claim(connection, post_ids[0])
        claims.place(connection, [replace(one, claim_id=new_id, pinned=True) for one in leaving])
        vectors.promote(connection, post_ids[0])
        claims.replace_lost_first_posts(connection, [claim_id])
        if staying == 1:  # Otherwise the worker could merge the lone post back.
            claims.pin(connection, claims.posts_of(connection, claim_id)[0].id)
        count = counted(len(leaving), "post")
        triage.record(connection, claim_id, Field.NOTE, f"Split off {count} as claim {new_id}.", by)
        triage.record(connection, new_id, Field.NOTE, f"Split off from claim {claim_id}.", by)
    return new_id


class ClashError(InputError):
    """A merge would drop a check, and nobody has said which one stands."""


@needs(Right.TRIAGE)
def merge(store: Store, claim_ids: Sequence[int], into: int, by: str, keep: int | None = None) -> int:
    """Moves the claims' posts into another claim, and returns its id. No claim's history is lost.

    Where their checks clash, `keep` must name the claim whose check stands.
    """
    by = tidy_name(by, "person")
    with store.writing() as connection:
        into = current_id(connection, into)
        others = {current_id(connection, claim_id) for claim_id in claim_ids} - {into}
        # The check that stands goes first, so that the others fill in nothing that contradicts it.
        for claim_id in sorted(others, key=lambda other: (other != keep, other)):
            refuse_mixing_invented(connection, claim_id, into)
            states = triage.states(connection, [claim_id, into])
            if keep not in {into, *others} and states[claim_id].clashes_with(states[into]):
                raise ClashError("These claims have different checks. Choose the one that stands.")
            merges.remember(
                connection, claim_id, into, triage.carry_over(connection, claim_id, into, by, keep)
            )
            if first_id := claims.first_post_id(connection, into):
                claims.pin(connection, first_id)
            claims.merge(connection, claim_id, into, pinned=True)
            _settle_afresh(connection, into)
    return into


def refuse_mixing_invented(connection: Connection, *claim_ids: int) -> None:
    firsts = (claims.first_post(connection, claim_id) for claim_id in claim_ids)
    if len({post.invented for post in firsts if post}) > 1:
        raise InputError("The sample's invented posts can't join real ones. Merge within either.")


def _settle_afresh(connection: Connection, claim_id: int) -> None:
    """Counts growth from now, so that posts which a person has moved don't bring the claim back."""
    if triage.states(connection, [claim_id])[claim_id].status in SETTLED:
        coming_back.settle(connection, claim_id)


@needs(Right.TRIAGE)
def undo_merge(store: Store, claim_id: int, into: int, by: str) -> None:
    """Gives both claims their posts and checks back. A field that someone has changed since is left alone."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        made = next((one for one in merges.made_into(connection, into) if one.claim_id == claim_id), None)
        if made is None:
            return  # a colleague was quicker
        if (standing := current_id(connection, into)) != into:
            raise InputError(f"This claim has been merged into claim {standing}. Undo that merge first.")
        merges.reverse(connection, made)
        undoing = triage.new_action()
        triage.record(connection, into, Field.MERGE, None, by, old=str(claim_id), action=undoing)
        triage.revert(connection, made.action, by, undoing)
        for either in (claim_id, into):
            _settle_afresh(connection, either)
