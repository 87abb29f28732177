"""Fills the two templates. Each escapes every value, unless a filter has done so."""

from typing import BinaryIO

from jinja2 import Environment
from markupsafe import Markup

from chtrumor_core.writers.briefing import wording
from chtrumor_core.writers.briefing.contents import Briefing
from chtrumor_core.writers.briefing.markdown_text import markdown_line, markdown_link, markdown_quote
from chtrumor_core.writers.templating import environment, html_environment


def write_html(briefing: Briefing, out: BinaryIO) -> None:
    """One file, which runs no script and fetches nothing."""
    _render(html_environment(__package__ or ""), "briefing.html.jinja", briefing, out)


def write_markdown(briefing: Briefing, out: BinaryIO) -> None:
    _render(markdown_environment(__package__ or ""), "briefing.md.jinja", briefing, out)


def markdown_environment(package: str) -> Environment:
    templates = environment(
        package, finalize=lambda value: value if isinstance(value, Markup) else markdown_line(value)
    )
    templates.filters |= {
        "link": lambda label, url: Markup(markdown_link(label, url)),
        "quote": lambda text: Markup(markdown_quote(text)),
    }
    return templates


def _render(templates: Environment, template: str, briefing: Briefing, out: BinaryIO) -> None:
    text = templates.get_template(template).render(briefing=briefing, say=wording)
    out.write(text.encode(errors="replace"))
