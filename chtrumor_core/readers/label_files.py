"""Files that hold only labels, by post id: SemEval's and RumourEval's keys, and Twitter15/16's label.txt."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.values import LABELS, label_word
from chtrumor_core.records.posts import Post, Question
from chtrumor_core.text_files import decoded

_JSON_START = re.compile(
    r'\s*\{\s*("subtask[ab]\w*"|"\w+"\s*:\s*"(support|deny|query|comment|true|false|unverified)")',
    re.IGNORECASE,
)
_TEXT_LINE = re.compile(r"^(true|false|unverified|non-rumou?r):(\d+)\s*$", re.MULTILINE)
_NEIGHBOURS = ("*subtask*.json", "*-key.json", "traindev/*.json")


class Labels:
    def __init__(self) -> None:
        self._by_id: dict[str, dict[str, Any]] = {}
        self.were_used = False

    def __bool__(self) -> bool:
        return bool(self._by_id)

    def apply(self, post: Post) -> Post:
        """The post with the labels that it lacks."""
        if not (labels := self._by_id.get(post.id)):
            return post
        self.were_used = True
        return replace(post, **{name: value for name, value in labels.items() if getattr(post, name) is None})

    def take(self, entry: Entry) -> bool:
        """Keep the labels in this file, and tell whether it is a label file."""
        head = decoded(entry.read(256))
        if entry.size > limits.SIDE_FILE_BYTES or not (_JSON_START.match(head) or _TEXT_LINE.match(head)):
            return False
        pairs = _pairs(decoded(entry.read()))
        found = [
            (post_id, question, LABELS[question][word])
            for post_id, word in pairs
            for question in (Question.STANCE, Question.VERACITY)
            if word in LABELS[question]
        ]
        if len(found) <= len(pairs) / 2 or any(key in ("id", "text") for key, _ in pairs):
            return False
        for post_id, question, label in found:
            self._by_id.setdefault(post_id, {}).setdefault(question.value, label)
        return True

    def take_beside(self, path: Path) -> None:
        """Look where data sets keep labels: beside the threads, or above an event's or thread's folder."""
        path = path.resolve()
        for folder in path.parents[: 3 if path.is_dir() else 1]:
            for file in sorted(file for pattern in _NEIGHBOURS for file in folder.glob(pattern)):
                try:
                    if file.is_file():
                        self.take(Entry.on_disk(file.name, file))
                except OSError:
                    continue  # not asked for, so not worth a failure


def _pairs(text: str) -> list[tuple[str, str]]:
    if _TEXT_LINE.match(text):
        return [(post_id, label_word(word)) for word, post_id in _TEXT_LINE.findall(text)]
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return []
    tasks = [task for name, task in document.items() if name.lower().startswith("subtask")] or [document]
    return [(key, label_word(word)) for task in tasks if isinstance(task, dict) for key, word in task.items()]
