"""The stored posts, as `records/identity.py` asks about them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection, func, insert, select

from chtrumor_core.records.identity import Link
from chtrumor_core.records.posts import FILE, Post
from chtrumor_core.store.engine.statements import in_chunks, rows_among
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.tables import file_namespaces, posts

Transaction = Callable[[], AbstractContextManager[Connection]]


@dataclass(frozen=True, slots=True)
class StoredPosts:
    reading: Transaction
    writing: Transaction

    @classmethod
    def within(cls, connection: Connection) -> Self:
        return cls(lambda: nullcontext(connection), lambda: nullcontext(connection))

    def posts(self, ids: Iterable[str]) -> Mapping[str, Post]:
        with self.reading() as connection:
            return posts_by_id(connection, ids)

    def links_to(self, ids: Iterable[str]) -> Iterable[Link]:
        with self.reading() as connection:
            return [
                Link(target, namespace, link is posts.c.parent_id)
                for chunk in in_chunks(ids)
                for link in (posts.c.parent_id, posts.c.conversation_id)
                for target, namespace in connection.execute(
                    select(link, posts.c.namespace).where(link.in_(chunk), link != posts.c.id).distinct()
                )
            ]

    def namespaces_with_rows(self, row_keys: Iterable[int]) -> Counter[str]:
        named = select(posts.c.namespace).where(posts.c.row_key.is_not(None))
        with self.reading() as connection:
            if connection.scalar(select(posts.c.row_key).where(posts.c.row_key > 0).limit(1)) is None:
                return Counter()
            return Counter(row.namespace for row in rows_among(connection, named, posts.c.row_key, row_keys))

    def has_suffixed_posts(self, namespace: str) -> bool:
        suffixed = select(posts.c.row_key).where(posts.c.namespace == namespace, posts.c.row_key > 0)
        with self.reading() as connection:
            return connection.scalar(suffixed.limit(1)) is not None

    def size(self, namespace: str, at_most: int) -> int:
        some = select(posts.c.namespace).where(posts.c.namespace == namespace).limit(at_most).subquery()
        with self.reading() as connection:
            return connection.execute(select(func.count()).select_from(some)).scalar_one()

    def new_file_namespace(self) -> str:
        with self.writing() as connection:
            number = (connection.scalar(select(func.max(file_namespaces.c.number))) or 0) + 1
            connection.execute(insert(file_namespaces).values(number=number))
        return f"{FILE}{number}"
