"""What the documents' templates share."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from chtrumor_core.writers.links import is_web_address, split_at_links


def environment(package: str, **options: Any) -> Environment:
    """For the package's `templates` folder."""
    made = Environment(
        loader=PackageLoader(package, "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    made.tests["web_address"] = is_web_address
    return made


def html_environment(package: str) -> Environment:
    made = environment(package, autoescape=True)
    made.filters |= {"link": _link, "with_links": _with_links}
    return made


def _link(label: str, url: str) -> Markup:
    return Markup('<a class="{}" href="{}" rel="noopener noreferrer">{}</a>').format(
        "address" if label == url else "named", url, label
    )


def _with_links(text: str) -> Markup:
    return Markup().join(_link(part, part) if is_link else part for part, is_link in split_at_links(text))
