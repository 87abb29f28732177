"""What a read has to tell besides its posts."""

from dataclasses import dataclass, field
from typing import NamedTuple

from chtrumor_core.records.phone_numbers import masked_title

KEPT_REJECTIONS = 1000
KEPT_WARNINGS = 100
KEPT_FORMATS = 10


class Rejection(NamedTuple):
    file: str
    line: int
    reason: str


@dataclass
class ReadReport:
    """Filled while posts are read, so it is complete only after the last one."""

    warnings: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)  # the first KEPT_REJECTIONS
    rejected_count: int = 0
    repeated_count: int = 0
    formats: list[str] = field(default_factory=list, compare=False)  # those that were recognised
    left_out: dict[str, int] = field(default_factory=dict)  # what is no post, such as notices, by kind

    def overview(self) -> list[str]:
        """Sentences that name the formats, and count what is no post."""
        counts = self.left_out | (
            {"repeats of an earlier post": self.repeated_count} if self.repeated_count else {}
        )
        left_out = ", ".join(f"{kind} ({count:,})" for kind, count in counts.items())
        formats = "; ".join(self.formats)
        return [f"Read as: {formats}."] * bool(formats) + [f"Left out: {left_out}."] * bool(left_out)

    def warn(self, message: str) -> None:
        if len(self.warnings) == KEPT_WARNINGS:
            self.warnings.append("Further warnings are left out.")
        elif len(self.warnings) < KEPT_WARNINGS and message not in self.warnings:
            self.warnings.append(message)

    def reject(self, file: str, line: int, reason: str) -> None:
        self.rejected_count += 1
        if len(self.rejected) < KEPT_REJECTIONS:
            self.rejected.append(Rejection(file, line, reason))


class FileLog:
    """One file's entries in a report. A fault that many rows share becomes one warning."""

    def __init__(self, name: str, report: ReadReport) -> None:
        self.name = masked_title(name)  # Reports are stored.
        self.report = report
        self.line = 1  # where the record being read starts
        self.place = "line"  # what that number counts
        self._faults: dict[str, tuple[int, int, str]] = {}

    def reject(self, reason: str) -> None:
        if self.place == "line":
            self.report.reject(self.name, self.line, reason)
        else:  # the parser gives no line for a record inside a document
            self.report.reject(self.name, 1, f"{reason}, in record {self.line:,} of the document")

    def recognise(self, name: str) -> None:
        if name not in self.report.formats and len(self.report.formats) < KEPT_FORMATS:
            self.report.formats.append(name)

    def leave_out(self, kind: str, count: int = 1) -> None:
        self.report.left_out[kind] = self.report.left_out.get(kind, 0) + count

    def warn(self, message: str) -> None:
        self.report.warn(f"{self.name}: {message}")

    def note(self, fault: str, value: object) -> None:
        count, line, example = self._faults.get(fault) or (0, self.line, shortened(value))
        self._faults[fault] = (count + 1, line, example)

    def close(self) -> None:
        for fault, (count, line, example) in self._faults.items():
            others = f", and {count - 1:,} more" if count > 1 else ""
            self.warn(f"{fault} ({example} on {self.place} {line}{others}).")
        self._faults.clear()


def shortened(value: object) -> str:
    """A value as messages quote it."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:39] + "…")
