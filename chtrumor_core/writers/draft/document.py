"""A draft of a fact-check, in Markdown and HTML. It holds only what people wrote or pinned."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from markupsafe import Markup

from chtrumor_core.phrasing import LEADING_HANDLES, day
from chtrumor_core.records.evidence import Kind, Pin, by_time, platform_name
from chtrumor_core.records.newsroom import Newsroom
from chtrumor_core.writers.briefing.documents import markdown_environment
from chtrumor_core.writers.claim_review import FinishedCheck, claim_review
from chtrumor_core.writers.links import is_web_address, split_at_links
from chtrumor_core.writers.phones import without_phones
from chtrumor_core.writers.templating import html_environment

_PACKAGE = "chtrumor_core.writers.draft"
_SECTIONS = {
    "Where and when it appeared": (Kind.SPREAD, Kind.APPEARANCE, Kind.ACCOUNT),
    "What people replied": (Kind.DENIAL, Kind.QUESTION),
    "What we found": (Kind.NOTE,),
    "Sources": (Kind.FACT_CHECK, Kind.LINK),
}
_MENTION = re.compile(r"@(\w(?:[\w.@-]*\w)?)")


@dataclass(frozen=True, slots=True)
class Draft:
    check: FinishedCheck
    newsroom: Newsroom
    invented: bool

    def markdown(self) -> str:
        return markdown_environment(_PACKAGE).get_template("draft.md.jinja").render(self._values())

    def article(self) -> str:
        """The HTML without a page around it."""
        return html_environment(_PACKAGE).get_template("article.html.jinja").render(self._values())

    def page(self) -> str:
        review = self.review()
        page = html_environment(_PACKAGE).get_template("page.html.jinja")
        return page.render(self._values() | {"review": review and Markup(review)})

    def review(self) -> str | None:
        """The ClaimReview, once the claim is stated and rated. The sample's posts never get one."""
        is_ready = self.check.state.statement and self.check.state.verdict and not self.invented
        return claim_review(self.check, self.newsroom) if is_ready else None

    def _values(self) -> dict[str, object]:
        pins = [
            pin for pin in by_time(self.check.pins) if not (pin.exhibit.post and pin.exhibit.post.deleted)
        ]
        public = {
            (post.author or "").casefold() for pin in pins if pin.shows_handle and (post := pin.exhibit.post)
        }
        sections = {
            title: [
                entry
                for kind in kinds
                for pin in pins
                if pin.exhibit.kind is kind
                for entry in _entries(pin, public)
            ]
            for title, kinds in _SECTIONS.items()
        }
        state = self.check.state
        return {
            "state": state,
            # Without the prefix, a shared link or a search result would show the rumour as a headline.
            "headline": f"Fact-check: “{state.statement}”"
            if state.statement
            else "The claim is not stated yet",
            "newsroom": self.newsroom,
            "invented": self.invented,
            "rated_on": state.verdict_at and day(state.verdict_at),
            "sections": {title: entries for title, entries in sections.items() if entries},
        }


@dataclass(frozen=True, slots=True)
class _Entry:
    text: str
    url: str | None = None
    quote: str | None = None


def _entries(pin: Pin, public: Collection[str]) -> list[_Entry]:
    if pin.exhibit.kind is not Kind.NOTE:
        return [_entry(pin, public)]
    lines = filter(None, map(str.strip, (pin.exhibit.text or "").splitlines()))
    return [
        _Entry("Source:", line) if is_web_address(line) and " " not in line else _Entry(line)
        for line in lines
    ]


def _entry(pin: Pin, public: Collection[str]) -> _Entry:
    exhibit, post = pin.exhibit, pin.exhibit.post
    if post is None:
        return _Entry(exhibit.text or "", exhibit.url)
    author = f"@{post.author}" if pin.shows_handle and post.author else "An account"
    place = f" on {name}" if (name := platform_name(post)) else ""
    url = post.url if pin.shows_link else None
    if exhibit.kind is Kind.ACCOUNT:
        return _Entry(f"{author}{place}: {exhibit.text}.", url)
    when = f", {day(post.created_at)}" if post.created_at else ""
    return _Entry(f"{author}{place}{when}:", url, _quoted(post.text, public, pin.shows_link))


def _quoted(text: str, public: Collection[str], with_links: bool) -> str:
    """Hides the mentions, links and phone numbers that nobody made public, since they identify people."""

    def masked(mention: re.Match[str]) -> str:
        return mention[0] if mention[1].casefold() in public else "@…"

    def words(part: str) -> str:
        return _MENTION.sub(masked, part if with_links else without_phones(part))

    return "".join(
        (part if with_links else "[link]") if is_link else words(part)
        for part, is_link in split_at_links(LEADING_HANDLES.sub("", text))
    )
