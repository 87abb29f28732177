"""The tables of claims, which gather a post with its repeats, and of stories, which gather claims."""

from collections.abc import Sequence

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Select,
    Table,
    Text,
    select,
)

from chtrumor_core.store.tables import UtcTime, metadata

# Claims are never deleted, so that links to them and people's work on them last.
claims = Table(
    "claims",
    metadata,
    Column("id", Integer, primary_key=True),
    # Its first post, which stands for it. Null once all its posts have been deleted.
    Column("post_id", ForeignKey("posts.id", ondelete="SET NULL"), index=True),
    Column("merged_into", ForeignKey("claims.id"), index=True),  # always a claim that is not merged itself
    Column("created_at", UtcTime, nullable=False),
    # A story goes by the id of one of its claims. Null until the worker has placed this claim.
    Column("story_id", Integer, index=True),
    Column("story_turn", Integer, index=True),  # a counter that tells when the claim joined its story
    Column("story_name", Text),  # set only on the claim whose id the story has
    Column("language", Text),  # of its first post, as stated or detected
    sqlite_autoincrement=True,
)


def with_merged(claim_ids: Sequence[int]) -> Select[int]:
    """Selects these claims' ids, and those of the claims that were merged into them."""
    return select(claims.c.id).where(claims.c.id.in_(claim_ids) | claims.c.merged_into.in_(claim_ids))


claim_posts = Table(
    "claim_posts",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("claim_id", ForeignKey("claims.id"), nullable=False, index=True),  # never a merged claim
    Column("pinned", Boolean, nullable=False),  # placed by a person, so the worker leaves it there
    Column("wording", Text, nullable=False, index=True),  # equal for exact copies
)

post_vectors = Table(
    "post_vectors",
    metadata,
    Column("number", Integer, primary_key=True),  # lets an index in memory read only what is new
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("embedder", Text, nullable=False),
    Column("leads", Boolean, nullable=False),  # new posts are compared with it
    Column("vector", LargeBinary, nullable=False),  # little-endian float16, of unit length
    Index(None, "leads", "number"),
    sqlite_autoincrement=True,
)

# New claims are compared with these. A story has a few of them at most.
story_vectors = Table(
    "story_vectors",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("embedder", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # as in post_vectors
    Column("crowding", Float, nullable=False),  # see models/claims/stories/linking.py
    sqlite_autoincrement=True,
)

# The claims that are dismissed or done.
settled_claims = Table(
    "settled_claims",
    metadata,
    Column("claim_id", ForeignKey("claims.id"), primary_key=True, autoincrement=False),
    Column("posts", Integer, nullable=False),  # how many it had when someone last decided on it
    Column("has_grown", Boolean, nullable=False),  # its story has grown sharply since
)
