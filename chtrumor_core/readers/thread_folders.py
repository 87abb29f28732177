"""SemEval-2017, RumourEval 2019 and PHEME: a folder for each thread, and a file for each post."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.formats.platforms import REDDIT_POSTS
from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.platforms.x_v1 import post_from_x_v1
from chtrumor_core.readers.report import ReadReport
from chtrumor_core.readers.values import Record, dig, records, string, web_links
from chtrumor_core.records.posts import REDDIT, Post, Veracity

_SOURCE = re.compile(r"(.*)/source-tweets?/[^/]+\.json")
_REPLY_FOLDERS = ("replies", "reactions")
_PHEME_EVENT = re.compile(r"([^/]+?)(?:-all-rnr-threads)?/(?:non-)?rumours/[^/]+$")
_SEMEVAL_EVENT = re.compile(
    r"(?:(?:rumoureval-data|twitter-english|threads/en)/([^/]+)|(reddit)-\w+-data)/[^/]+$"
)
_PHEME_VERACITY = {("1", "0"): Veracity.FALSE, ("0", "1"): Veracity.TRUE, ("0", "0"): Veracity.UNVERIFIED}


@dataclass
class ThreadFolder:
    name: str
    source: Entry
    replies: list[Entry] = field(default_factory=list)
    others: dict[str, Entry] = field(default_factory=dict)


def split_off_threads(entries: list[Entry]) -> tuple[list[ThreadFolder], list[Entry]]:
    """The thread folders, and the files outside them."""
    folders = {
        found[1]: ThreadFolder(found[1], entry)
        for entry in entries
        if (found := _SOURCE.fullmatch(entry.name))
    }
    outside = []
    for entry in entries:
        parent, _, name = entry.name.rpartition("/")
        grandparent, _, kind = parent.rpartition("/")
        if parent in folders:
            folders[parent].others[name] = entry
        elif grandparent not in folders:
            outside.append(entry)
        elif kind in _REPLY_FOLDERS and name.endswith(".json"):
            folders[grandparent].replies.append(entry)
    return list(folders.values()), outside


def read_threads(folders: list[ThreadFolder], report: ReadReport) -> Iterator[Post]:
    """Each source, then its replies in time order."""
    sources = [_post(folder.source, report) for folder in folders]
    source_ids = {source.id for source in sources if source}
    for folder, source in zip(folders, sources, strict=True):
        thread_id = source.id if source else folder.source.file_name.removesuffix(".json")
        topic = _event(folder.name)
        if source:
            veracity = _veracity(_side_file(folder, "annotation.json", report))
            yield replace(source, parent_id=None, conversation_id=thread_id, topic=topic, veracity=veracity)
        parents = _parents(_side_file(folder, "structure.json", report))
        replies = [reply for entry in folder.replies if (reply := _post(entry, report))]
        known = {thread_id, *(reply.id for reply in replies)}
        for reply in sorted(replies, key=_time_order):
            if reply.id in source_ids:  # it leads this thread or another
                report.repeated_count += 1
                continue
            stated = [parent for parent in (reply.parent_id, parents.get(reply.id)) if parent]
            parent_id = next(
                (parent for parent in stated if parent in known), stated[0] if stated else thread_id
            )
            url = (
                reply.url if reply.author else None
            )  # some copies make up ids for replies that have only text
            yield replace(reply, url=url, parent_id=parent_id, conversation_id=thread_id, topic=topic)


def _time_order(post: Post) -> tuple[float, int, str]:
    return post.created_at.timestamp() if post.created_at else float("inf"), len(post.id), post.id


def _load(entry: Entry) -> Any:
    if entry.size > limits.JSON_RECORD_CHARACTERS:
        raise RecordError("too large for one record")
    try:
        return json.loads(entry.read(), strict=False)
    except (ValueError, RecursionError) as error:
        raise RecordError(f"not valid JSON: {error}") from error


def _post(entry: Entry, report: ReadReport) -> Post | None:
    try:
        record = _load(entry)
        if not isinstance(record, dict):
            raise RecordError("not a post")
        return _reddit_post(record) if "data" in record else post_from_x_v1(record)
    except RecordError as error:
        report.reject(entry.name, 1, str(error))
        return None


def _reddit_post(thing: Record) -> Post:
    """A removed comment stays as a stub, since it has a label and replies."""
    children = records(dig(thing, "data.children"))
    data = dig(children[0] if children else thing, "data")
    if not isinstance(data, dict):
        raise RecordError("not a post")
    values = REDDIT_POSTS.values(data)
    text = "\n\n".join(filter(None, (string(data.get(key)) for key in ("title", "selftext", "body"))))
    values |= {"text": text or ("[deleted]" if data.get("id") else None), "links": web_links(values["links"])}
    return build_post(namespace=REDDIT, escaped=True, **values)


def _side_file(folder: ThreadFolder, name: str, report: ReadReport) -> Any:
    try:
        return _load(folder.others[name]) if name in folder.others else None
    except RecordError as error:
        report.warn(f"Skipped {folder.name}/{name}: {error}.")
        return None


def _parents(structure: object) -> dict[str, str | None]:
    parents: dict[str, str | None] = {}
    pending: list[tuple[str | None, object]] = [(None, structure)]
    while pending:
        parent, children = pending.pop()
        if isinstance(children, dict):
            parents.update(dict.fromkeys(children, parent))
            pending.extend(children.items())
    return parents


def _veracity(annotation: object) -> Veracity | None:
    """PHEME's own rule, in which a missing `true` counts as 0."""
    return _PHEME_VERACITY.get((str(dig(annotation, "misinformation")), str(dig(annotation, "true") or 0)))


def _event(folder: str) -> str | None:
    found = _PHEME_EVENT.search(folder) or _SEMEVAL_EVENT.search(folder)
    return next(filter(None, found.groups())) if found else None
