"""A case study: a thread as it stood when someone saved it, with what was said about it then."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from chtrumor_core.phrasing import day
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.records.triage import Verdict


@dataclass(frozen=True, slots=True, kw_only=True)
class Reader:
    """The thread model, described so that the case outlives it."""

    id: str
    name: str
    encoder: str
    track_record: str | None  # of the verdict given; None where it gave none


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """What people had decided."""

    claim: str | None = None  # the claim being checked
    claim_verdict: Verdict | None = None
    desk_verdict: Veracity | None = None  # on the conversation
    file_verdict: Veracity | None = None  # likewise, as the imported file labelled it
    stances: Mapping[str, Stance]  # by post, from the desk or the file


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    thread: Thread
    fingerprint: str  # of the thread that was read, before any of its posts was blanked
    reading: ThreadReading
    study: ThreadStudy | None  # until the worker has made it
    reader: Reader
    findings: Findings
    taken_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    id: int  # never given out twice, so a link can't come to mean another case
    title: str
    note: str
    by: str
    snapshot: Snapshot

    @property
    def dated_ending(self) -> str:
        """The end of the title under which this version is kept when the case is refreshed."""
        return f" (as of {day(self.snapshot.taken_at)})"

    @property
    def is_earlier_version(self) -> bool:
        return self.title.endswith(self.dated_ending)
