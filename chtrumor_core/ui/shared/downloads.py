"""Buttons that make their file only when they are clicked."""

import io
import re
import time
from collections.abc import Callable
from typing import BinaryIO

import streamlit as st
from streamlit.runtime import media_file_manager

from chtrumor_core.desk.access import on_behalf
from chtrumor_core.store.posts.streams import Stream

_SECONDS_TO_FETCH = 120


class _KeptForTheBrowser(media_file_manager.MediaFileMetadata):
    """Keeps a generated file for two minutes.

    Streamlit would delete it after any two runs, even a colleague's.
    """

    def __init__(self, kind: media_file_manager.MediaFileKind) -> None:
        super().__init__(kind)
        self._expires_at = time.monotonic() + _SECONDS_TO_FETCH

    @property
    def is_marked_for_delete(self) -> bool:
        return super().is_marked_for_delete and time.monotonic() > self._expires_at


vars(media_file_manager)["MediaFileMetadata"] = _KeptForTheBrowser


def download(
    label: str, write: Callable[[BinaryIO], object], stream: Stream | None, ending: str, key: str
) -> None:
    """Draws a download button. The file's name is the stream's name followed by `ending`."""

    def content() -> bytes:
        out = io.BytesIO()
        write(out)
        return out.getvalue()

    stem = re.sub(r"[^A-Za-z0-9]+", "-", stream.name if stream else "").strip("-").lower() or "chtrumor"
    st.download_button(label, on_behalf(content), f"{stem}-{ending}", key=key, on_click="ignore")
