"""`chtrumor cases`, and the case study's part of `chtrumor export`."""

from typing import TYPE_CHECKING, BinaryIO

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import note, warn
from chtrumor_core.cli.tables import print_table

if TYPE_CHECKING:
    from chtrumor_core.store import Store


def cases() -> None:
    """List the saved case studies, newest first. `chtrumor export case ID` writes one out."""
    from chtrumor_core.desk.cases.cases import all_cases

    rows = [
        (str(case.id), f"{case.taken_at:%Y-%m-%d}", f"{case.replies:,}", case.title)
        for case in all_cases(workspace())
    ]
    if not rows:
        note("There are no case studies yet. Save one from the dashboard's Thread page.")
        return
    print_table(("id", "saved", "replies", "title"), rows)


def write_case(store: "Store", case_id: int, mask_handles: bool, out: BinaryIO) -> None:
    from chtrumor_core.desk.cases.cases import export_case

    if export_case(store, case_id, out, mask_handles=mask_handles).snapshot.study is None:
        warn("The case lacks the measured effects and the verdict over time. Open it in the dashboard first.")
