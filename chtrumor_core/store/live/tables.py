"""Collectors, and what is known about where posts came from."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, Table, Text

from chtrumor_core.store.tables import UtcTime, metadata

collectors = Table(
    "collectors",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("stream_id", ForeignKey("streams.id", ondelete="CASCADE"), nullable=False),
    Column("options", JSON, nullable=False),
    Column("cap", Integer, nullable=False),
    Column("count", Integer, nullable=False),
    Column("cost", Float, nullable=False),
    Column("cursor", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("message", Text),
    Column("note", Text),
    Column("heard_at", UtcTime),
    Column("changed_by", Text),
    sqlite_autoincrement=True,
)

# A row is stored under the post that was asked for, because a later fetch may find another source post.
fetched_threads = Table(
    "fetched_threads",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("note", Text),  # why the thread may be incomplete
    Column("fetched_at", UtcTime, nullable=False),
)

# A quotation carries no id, so one that is imported later is known by a hash of its text.
blanked_texts = Table("blanked_texts", metadata, Column("digest", Text, primary_key=True))
