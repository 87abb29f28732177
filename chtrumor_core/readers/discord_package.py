"""Discord's data package keeps each channel's messages among much JSON that holds no posts."""

import re

from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.report import FileLog, ReadReport

# The folder above the channels is named in the account's language.
_MESSAGES = re.compile(r"(?P<channel>(?P<package>(?:.*/)?)[^/]+/c?\d+/)messages\.(?:json|csv)")


def without_account_files(entries: list[Entry], report: ReadReport) -> list[Entry]:
    """Of the files in a package's folders, keeps the messages. The rest is profile, servers and analytics."""
    channels = {entry.name for entry in entries if entry.file_name == "channel.json"}
    found = (_MESSAGES.fullmatch(entry.name) for entry in entries if channels)
    packages = {one["package"] for one in found if one and f"{one['channel']}channel.json" in channels}
    if not packages:
        return entries
    in_a_folder = re.compile(f"(?:{'|'.join(map(re.escape, packages))})[^/]+/")
    kept = [one for one in entries if _MESSAGES.fullmatch(one.name) or not in_a_folder.match(one.name)]
    FileLog("", report).leave_out("files of a Discord package without messages", len(entries) - len(kept))
    return kept
