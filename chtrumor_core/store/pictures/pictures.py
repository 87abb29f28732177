"""Stored pictures. A post names its picture by id, and copies of one picture name the same."""

from collections.abc import Iterable

from sqlalchemy import Column, Connection, LargeBinary, Table, Text, delete, exists, select, update

from chtrumor_core.store.engine.statements import in_chunks, insert_new
from chtrumor_core.store.tables import metadata, posts

pictures = Table(
    "pictures",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thumbnail", LargeBinary, nullable=False),  # see readers/pictures/likeness.py
    Column("text", Text, nullable=False),
    Column("corrected_by", Text),
    Column("content", LargeBinary, nullable=False),  # WebP
)


def add(connection: Connection, picture_id: str, content: bytes, thumbnail: bytes, text: str) -> None:
    insert_new(
        connection, pictures, [{"id": picture_id, "content": content, "thumbnail": thumbnail, "text": text}]
    )


def content_of(connection: Connection, picture_id: str) -> bytes | None:
    return connection.scalar(select(pictures.c.content).where(pictures.c.id == picture_id))


def text_of(connection: Connection, picture_id: str) -> str | None:
    return connection.scalar(select(pictures.c.text).where(pictures.c.id == picture_id))


def corrector_of(connection: Connection, picture_id: str) -> str | None:
    return connection.scalar(select(pictures.c.corrected_by).where(pictures.c.id == picture_id))


def thumbnails(connection: Connection) -> dict[str, bytes]:
    return {row.id: row.thumbnail for row in connection.execute(select(*pictures.c["id", "thumbnail"]))}


def correct(connection: Connection, picture_id: str, text: str, by: str) -> None:
    connection.execute(update(pictures).where(pictures.c.id == picture_id).values(text=text, corrected_by=by))


def drop_unused(connection: Connection, picture_ids: Iterable[str]) -> None:
    """Deletes those of these pictures that no post shows."""
    unused = delete(pictures).where(~exists().where(posts.c.picture == pictures.c.id))
    for ids in in_chunks(picture_ids):
        connection.execute(unused.where(pictures.c.id.in_(ids)))
