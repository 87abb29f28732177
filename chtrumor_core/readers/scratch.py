"""A mapping on disk, for posts that must wait and may not fit in memory."""

import pickle
import sqlite3
from collections.abc import Iterator, MutableMapping

from chtrumor_core.records.posts import Post


class PostsOnDisk(MutableMapping[str, Post]):
    """Keeps the order in which ids were first added. SQLite deletes the file when it is closed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE posts (id TEXT UNIQUE, post BLOB)")

    def __setitem__(self, post_id: str, post: Post) -> None:
        statement = "INSERT INTO posts VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET post = excluded.post"
        self._database.execute(statement, (post_id, pickle.dumps(post)))

    def __getitem__(self, post_id: str) -> Post:
        for (pickled,) in self._database.execute("SELECT post FROM posts WHERE id = ?", (post_id,)):
            return pickle.loads(pickled)
        raise KeyError(post_id)

    def __delitem__(self, post_id: str) -> None:
        self._database.execute("DELETE FROM posts WHERE id = ?", (post_id,))

    def __iter__(self) -> Iterator[str]:
        return (post_id for (post_id,) in self._database.execute("SELECT id FROM posts ORDER BY rowid"))

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM posts").fetchone()[0]

    def __del__(self) -> None:
        self._database.close()
