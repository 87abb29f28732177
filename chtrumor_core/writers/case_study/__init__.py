"""A case study as HTML: one file to take away, or the same picture for the dashboard."""

from chtrumor_core.writers.case_study.document import STYLE, body_html, file_name, write_html

__all__ = ["STYLE", "body_html", "file_name", "write_html"]
