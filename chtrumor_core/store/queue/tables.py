"""Derived tables about each stream, which spare the pages from scanning it."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from chtrumor_core.store.tables import UtcTime, metadata

# The source of each of a stream's threads, even one that was imported into another stream.
sources = Table(
    "sources",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),  # of the thread's first member
    Column("stream_id", ForeignKey("streams.id", ondelete="CASCADE"), nullable=False),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False),
    Column("created_at", UtcTime),
    Column("language", Text),
    UniqueConstraint("post_id", "stream_id"),
    Index(None, "stream_id", "created_at"),
    Index(None, "stream_id", "language"),
)

tallies = Table(
    "tallies",
    metadata,
    Column("stream_id", ForeignKey("streams.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
)
