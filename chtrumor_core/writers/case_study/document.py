"""Fills the templates, which escape every value unless a filter has done so."""

from importlib.resources import files
from typing import BinaryIO

from markupsafe import Markup

from chtrumor_core.metrics.wording import weight
from chtrumor_core.records.cases import Case
from chtrumor_core.records.cautions import cautions
from chtrumor_core.writers.case_study import rows, timeline, wording
from chtrumor_core.writers.case_study.masking import masked
from chtrumor_core.writers.templating import html_environment

STYLE = (files(__package__) / "templates" / "case.css").read_text(encoding="utf-8")

_ENVIRONMENT = html_environment(__package__ or "")


def write_html(case: Case, out: BinaryIO, *, mask_handles: bool = False) -> None:
    """One file, which runs no script and fetches nothing."""
    out.write(_rendered("file.html.jinja", case, mask_handles).encode(errors="replace"))


def body_html(case: Case, *, mask_handles: bool = False) -> str:
    """Returns the document's body, for a page that supplies STYLE itself."""
    return _rendered("case.html.jinja", case, mask_handles)


def file_name(case_id: int, *, mask_handles: bool = False) -> str:
    """Returns a file name without the title, because the title may name an account."""
    return f"case-study-{case_id}{'-masked' * mask_handles}.html"


def _rendered(template: str, case: Case, mask_handles: bool) -> str:
    found = cautions(case.snapshot.thread, case.snapshot.reading)
    case = masked(case) if mask_handles else case
    snapshot = case.snapshot
    all_rows = rows.conversation(snapshot)
    return _ENVIRONMENT.get_template(template).render(
        case=case,
        snapshot=snapshot,
        is_masked=mask_handles,
        cautions=[caution.message for caution in found],
        top_rows=rows.most_attended(all_rows),
        all_rows=all_rows,
        chart=timeline.chart(snapshot.study.timeline) if snapshot.study else None,
        say=wording,
        weight=weight,
        style=Markup(STYLE),
    )
