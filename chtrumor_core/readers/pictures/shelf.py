"""The pictures among the files being read. A chat's messages take theirs, and the others are posts."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.pictures.ocr import PictureText, read_text
from chtrumor_core.readers.pictures.opening import Picture, check_size, is_picture, open_picture
from chtrumor_core.readers.report import FileLog, ReadReport
from chtrumor_core.records.posts import PICTURE, Post, content_id

_PICTURE_NAME = re.compile(r"\.(png|jpe?g|webp)$", re.IGNORECASE)

# Gives a picture's id and text. Those are an earlier picture's, if this one is its copy.
OnPicture = Callable[[Picture], tuple[str, PictureText]]


def read_picture(picture: Picture) -> tuple[str, PictureText]:
    return picture.id, read_text(picture.image)


def post_of_picture(file_id: str, picture_id: str, text: str) -> Post:
    """One file is one post, wherever and whenever it is imported."""
    return with_picture(Post(id=content_id(file_id), text="", namespace=PICTURE), picture_id, text)


def with_picture(post: Post, picture_id: str, text: str) -> Post:
    whole = "\n\n".join(filter(None, (post.text, text)))
    return replace(post, text=whole, picture=picture_id, picture_text=text or None, has_media=True)


class Shelf:
    def __init__(self, report: ReadReport, on_picture: OnPicture | None) -> None:
        self._report, self._on_picture = report, on_picture or read_picture
        self._entries: dict[str, Entry] = {}  # by path
        self._untaken: dict[Entry, bool] = {}  # whether the user named it
        self._export_folders: set[str] = set()
        self.has_read_any = False

    def take(self, entry: Entry, *, is_named: bool) -> bool:
        """Keeps the file if it is a picture, and tells whether it is."""
        if not (_PICTURE_NAME.search(entry.name) and not is_named) and not is_picture(entry.read(12)):
            return False
        self._entries[posixpath.normpath(entry.name)] = entry
        self._untaken[entry] = is_named
        return True

    def mark_export(self, file: Entry, levels_up: int = 0) -> None:
        """The other pictures in this file's folder are avatars, stickers and thumbnails."""
        self._export_folders.add(posixpath.normpath(file.name).rsplit("/", 1 + levels_up)[0] + "/")

    def attached(self, chat: Entry, paths: Iterable[str]) -> list[tuple[str, str]]:
        """The id and text of each picture that a message names. Only the files being read are looked up."""
        if not self._entries:
            return []
        self.mark_export(chat)
        found = []
        for path in paths:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(chat.name), path.replace("\\", "/")))
            if entry := self._entries.get(path) or self._entries.get(unquote(path)):
                self._untaken.pop(entry, None)
                if read := self._read(entry, is_named=False):
                    found.append(read[1:])
        return found

    def posts(self) -> Iterator[Post]:
        """Call it once the other files have been read."""
        log, seen = FileLog("", self._report), set()
        for entry, is_named in self._untaken.items():
            if not is_named and posixpath.normpath(entry.name).startswith(tuple(self._export_folders)):
                log.leave_out("pictures of an export that belong to no message")
            elif not (read := self._read(entry, is_named=is_named and len(self._entries) == 1)):
                continue
            elif not read[2]:
                log.leave_out("pictures without legible text")
            elif read[0] in seen:
                self._report.repeated_count += 1
            else:
                seen.add(read[0])
                log.recognise("pictures")
                yield post_of_picture(*read)

    def _read(self, entry: Entry, *, is_named: bool) -> tuple[str, str, str] | None:
        """The file's id, the picture's id and its text."""
        self.has_read_any = True
        try:
            check_size(entry.name, entry.size)
            picture = open_picture(entry.name, entry.read())
        except InputError as error:
            if is_named:
                raise
            self._report.reject(entry.name, 1, "it" + str(error).removeprefix(entry.name).rstrip("."))
            return None
        picture_id, (text, unread) = self._on_picture(picture)
        if unread:
            FileLog("", self._report).leave_out(
                "blurred lines in pictures, or lines in another script", unread
            )
        return picture.id, picture_id, text[: limits.TEXT_CHARACTERS // 2]
