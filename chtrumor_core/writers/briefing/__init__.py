"""The shortlist as a briefing in HTML or Markdown, and as a table."""

from chtrumor_core.writers.briefing.contents import BriefedClaim, Briefing
from chtrumor_core.writers.briefing.documents import write_html, write_markdown
from chtrumor_core.writers.briefing.table import SHORTLIST_COLUMNS, shortlist_row

__all__ = [
    "SHORTLIST_COLUMNS",
    "BriefedClaim",
    "Briefing",
    "shortlist_row",
    "write_html",
    "write_markdown",
]
