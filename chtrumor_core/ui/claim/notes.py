"""A note as HTML, with links to its sources."""

from datetime import datetime

from chtrumor_core.records.triage import Event
from chtrumor_core.ui.shared.markup import escape, link, quiet, with_links
from chtrumor_core.ui.shared.posts import byline
from chtrumor_core.ui.shared.times import minute


def signature(by: str, at: datetime) -> list[str]:
    return [f"<b>{escape(by)}</b>", quiet(minute(at), "UTC")]


def note_html(note: Event) -> str:
    sources = "".join(f'<div class="post-text small">{link(url, url)}</div>' for url in note.links)
    text = f'<div class="post-text">{with_links(note.new or "")}</div>'
    return f'<div class="note">{byline(signature(note.by, note.at))}{text}{sources}</div>'
