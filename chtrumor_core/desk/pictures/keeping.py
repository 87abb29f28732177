"""Stores the pictures of an import. A copy of a stored picture takes that one's id and text."""

import io

from PIL import Image

from chtrumor_core.progress import Progress, silent
from chtrumor_core.readers.pictures import likeness
from chtrumor_core.readers.pictures.ocr import PictureText, read_text
from chtrumor_core.readers.pictures.opening import Picture
from chtrumor_core.store import Store
from chtrumor_core.store.pictures import pictures


class PictureKeeper:
    def __init__(self, store: Store, progress: Progress = silent) -> None:
        self._store, self._progress = store, progress
        self._ids: list[str] | None = None
        self._thumbnails = bytearray()
        self._added: list[str] = []
        self._count = 0

    def keep(self, picture: Picture) -> tuple[str, PictureText]:
        self._count += 1
        self._progress("Reading pictures", self._count, None)
        if known := self.original_of(picture):
            return known
        read, thumbnail = read_text(picture.image), likeness.thumbnail(picture.image)
        content = picture.as_webp()
        with self._store.writing() as connection:
            pictures.add(connection, picture.id, content, thumbnail, read.text)
        self._added.append(picture.id)
        self._known_ids().append(picture.id)
        self._thumbnails += thumbnail
        return picture.id, read

    def original_of(self, picture: Picture) -> tuple[str, PictureText] | None:
        """Returns the id and text of the stored picture that this one equals or copies."""
        ids = self._known_ids()
        with self._store.reading() as connection:
            if (text := pictures.text_of(connection, picture.id)) is not None:
                return picture.id, PictureText(text)
            for place in likeness.candidates(likeness.thumbnail(picture.image), self._thumbnails):
                content = pictures.content_of(connection, ids[place])
                if content and likeness.are_copies(picture.image, Image.open(io.BytesIO(content))):
                    return ids[place], PictureText(pictures.text_of(connection, ids[place]) or "")
        return None

    def drop_unused(self) -> None:
        """Deletes the new pictures that no post shows, such as those without text.

        Call it when the import ends.
        """
        if self._added:
            with self._store.writing() as connection:
                pictures.drop_unused(connection, self._added)

    def _known_ids(self) -> list[str]:
        if self._ids is None:
            with self._store.reading() as connection:
                stored = pictures.thumbnails(connection)
            self._ids, self._thumbnails = list(stored), bytearray(b"".join(stored.values()))
        return self._ids
