"""Notices when a story that was dismissed or done grows sharply."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, select, update

from chtrumor_core.records.stories import has_grown_sharply
from chtrumor_core.store.claims.claim_tables import claim_posts, settled_claims
from chtrumor_core.store.engine.statements import in_chunks, rows_among, upsert
from chtrumor_core.store.stories.membership import claims_in, story_ids

GROWN = select(settled_claims.c.claim_id).where(settled_claims.c.has_grown)


def settle(connection: Connection, claim_id: int) -> None:
    """Records the claim's size, from which its growth is counted."""
    size = connection.scalar(select(func.count()).where(claim_posts.c.claim_id == claim_id))
    upsert(connection, settled_claims, [{"claim_id": claim_id, "posts": size, "has_grown": False}])


def unsettle(connection: Connection, claim_id: int) -> None:
    connection.execute(delete(settled_claims).where(settled_claims.c.claim_id == claim_id))


def grown(connection: Connection, claim_ids: Iterable[int]) -> set[int]:
    return {row.claim_id for row in rows_among(connection, GROWN, settled_claims.c.claim_id, claim_ids)}


def note_growth(connection: Connection, claim_ids: Iterable[int]) -> None:
    """Marks these claims' stories if they are settled and have grown sharply.

    Call it when claims gain posts.
    """
    watched = select(settled_claims.c.claim_id).where(
        settled_claims.c.claim_id.in_(list(claim_ids)), ~settled_claims.c.has_grown
    )
    members = claims_in(connection, set(story_ids(connection, connection.scalars(watched)).values()))
    size = select(func.count()).where(claim_posts.c.claim_id == settled_claims.c.claim_id).scalar_subquery()
    sizes = defaultdict(list)
    query = select(*settled_claims.c["claim_id", "posts"], size)
    for row in rows_among(connection, query, settled_claims.c.claim_id, members):
        sizes[members[row.claim_id]].append(tuple(row))
    for rows in sizes.values():
        settled, then, now = zip(*rows, strict=True)
        if has_grown_sharply(sum(then), sum(now)):
            for ids in in_chunks(settled):
                marked = update(settled_claims).where(settled_claims.c.claim_id.in_(ids))
                connection.execute(marked.values(has_grown=True))
