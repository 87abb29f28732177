"""Moves claims between stories. A story's id is always the id of one of its claims."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, bindparam, func, or_, select, update

from chtrumor_core.store.claims.claim_tables import claims
from chtrumor_core.store.engine.statements import in_chunks, rows_among

# A claim that the worker has yet to place is a story by itself.
STORY_ID = func.coalesce(claims.c.story_id, claims.c.id)


def story_ids(connection: Connection, claim_ids: Iterable[int]) -> dict[int, int]:
    query = select(claims.c.id, STORY_ID.label("story"))
    return {row.id: row.story for row in rows_among(connection, query, claims.c.id, claim_ids)}


def claims_in(connection: Connection, stories: Iterable[int], up_to: int | None = None) -> dict[int, int]:
    """Returns the story of each claim in these stories. `up_to` omits claims that joined after that turn."""
    query = select(claims.c.id, STORY_ID, claims.c.merged_into, claims.c.story_turn).order_by(claims.c.id)
    wanted = set(stories)
    return {
        claim_id: story_id
        for ids in in_chunks(sorted(wanted))
        for claim_id, story_id, merged_into, turn in connection.execute(
            query.where(or_(claims.c.story_id.in_(ids), claims.c.id.in_(ids)))
        )
        if story_id in wanted and not merged_into and (up_to is None or (turn or 0) <= up_to)
    }


def latest_turn(connection: Connection) -> int:
    """Returns a counter that rises whenever a claim joins a story.

    A page notes it, so that an action leaves alone the wordings that arrive after the page was drawn.
    """
    return connection.scalar(select(func.max(claims.c.story_turn))) or 0


def assign(connection: Connection, stories: Mapping[int, int]) -> None:
    """Moves each claim to the story given for it. Use `detach` for a claim that leaves others behind."""
    if stories:
        moved = update(claims).where(claims.c.id == bindparam("claim"))
        moved = moved.values(story_id=bindparam("story"), story_turn=latest_turn(connection) + 1)
        connection.execute(moved, [{"claim": claim, "story": story} for claim, story in stories.items()])


def detach(connection: Connection, leaving: Collection[int]) -> tuple[int, int | None]:
    """Makes a new story of some claims of one story. Returns its id, and that of the rest, if any is left."""
    first = min(leaving)
    old_id = story_ids(connection, [first])[first]
    staying = claims_in(connection, [old_id]).keys() - set(leaving)
    rest_id = old_id if old_id in staying else min(staying, default=None)
    if rest_id is not None and rest_id != old_id:
        rename(connection, rest_id, names(connection, [old_id]).get(old_id))
        rename(connection, old_id, None)
        for ids in in_chunks(staying):
            connection.execute(update(claims).where(claims.c.id.in_(ids)).values(story_id=rest_id))
    # A claim that was once a named story gives the new story its id, and so its name.
    new_id = old_id if old_id in leaving else min(names(connection, leaving), default=first)
    assign(connection, dict.fromkeys(leaving, new_id))
    return new_id, rest_id


def place_again(connection: Connection, claim_id: int) -> None:
    """Takes the claim out of its story, for the worker to place."""
    detach(connection, [claim_id])
    connection.execute(update(claims).where(claims.c.id == claim_id).values(story_id=None))


def names(connection: Connection, stories: Iterable[int]) -> dict[int, str]:
    named = select(claims.c.id, claims.c.story_name).where(claims.c.story_name.is_not(None))
    return {row.id: row.story_name for row in rows_among(connection, named, claims.c.id, stories)}


def rename(connection: Connection, story_id: int, name: str | None) -> None:
    connection.execute(update(claims).where(claims.c.id == story_id).values(story_name=name))
