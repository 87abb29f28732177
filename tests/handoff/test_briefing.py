"""The briefing and the table, from plain objects."""

import csv
import io
from dataclasses import replace
from datetime import UTC, date, datetime
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from chtrumor_core.desk.claims.handoff import ShortlistFormat, write_shortlist
from chtrumor_core.records.fact_checks import Decision, FactCheck, Match
from chtrumor_core.records.posts import Post, Stance, Veracity
from chtrumor_core.records.predictions import Abstention, PostReading, ScoredPost, ThreadReading
from chtrumor_core.records.triage import ClaimState, Harm, Note, Status, Verdict
from chtrumor_core.writers.briefing import BriefedClaim, Briefing
from chtrumor_core.writers.briefing.markdown_text import markdown_line, markdown_link, markdown_quote

NOON = datetime(2020, 3, 9, 12, tzinfo=UTC)
MARKUP = [
    "*not* _confirmed_ :red[yet] :smile: [see](https://example.org) ![x](https://example.org/p.png)",
    '<img src=x onerror="document.title=1"> <b>bold</b> &amp; more </title></style> {{ 7 * 7 }}',
    "# one | two ~~gone~~ `code` $40 or $90 \\ [a](javascript:alert(1)) wow!https://example.org/a_b_c #",
]
PIECES = [*"\\`*_[]()<>|~^$&#;!:=-+.%{}\"' \t\n", "a", "1", "amp", "    ", "---", "https://a.example/", "é"]
typed = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
markdown.normalizeLinkText = lambda text: text


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def written(format, *claims, stream="Monday"):
    out = io.BytesIO()
    briefing = Briefing(
        stream=stream, made_at=NOON, claims=claims, ranker="ranker-1", thread_model="thread-1"
    )
    write_shortlist(briefing, ShortlistFormat(format), out)
    return out.getvalue()


def page(format, *claims, **options):
    text = written(format, *claims, **options).decode()
    return Page(text if format == "html" else markdown.render(text))


def full_claim(text="Garlic cures it", link="https://example.org/source", confirmed=False):
    """With `text` in every field that holds someone's words."""
    post = Post(id="1240000000000000001", text=text, quoted_text=text, author=text, url=link, created_at=NOON)
    stances = (Stance.SUPPORT, Stance.DENY, Stance.DENY, Stance.QUERY)
    read = tuple(PostReading(str(n), None, {stance: 1.0}, 0.25) for n, stance in enumerate(stances))
    return BriefedClaim(
        id=7,
        state=ClaimState(
            status=Status.CHECKING,
            owner=text,
            harm=Harm.HIGH,
            statement=text,
            verdict=Verdict.MISLEADING,
            verdict_by=text,
            verdict_at=NOON,
        ),
        notes=[Note(text=text, links=("https://example.org/note",), by=text, at=NOON)],
        posts=[post],
        earlier=Match(
            number=1,
            archive="checks",
            decision=Decision(confirmed=confirmed or None, by="Ann", at=NOON),
            check=FactCheck(
                id="1", claim=text, publisher=text, rating=text, url=link, published=date(2020, 2, 1)
            ),
        ),
        best_scored=ScoredPost(post, 0.879, True),
        reading=ThreadReading(post.id, {Veracity.FALSE: 0.6}, Veracity.FALSE, read),
    )


@pytest.mark.parametrize("format", ["html", "md"])
@pytest.mark.parametrize("text", MARKUP)
def test_words_in_any_field_stay_words(format, text):
    plain = page(format, full_claim("WORDS"), full_claim("WORDS"), stream="WORDS")
    marked = page(format, full_claim(text), full_claim(text), stream=text)
    assert marked.text == plain.text.replace("WORDS", text)
    assert [tag for tag in marked.tags if tag != "a"] == [tag for tag in plain.tags if tag != "a"]
    assert all(link.startswith("https://example.org") for link in set(marked.links) - set(plain.links))


@pytest.mark.parametrize("format", ["html", "md"])
def test_only_web_addresses_are_links(format):
    assert page(format, full_claim()).links.count("https://example.org/source") == 2
    assert not any("script" in link for link in page(format, full_claim(link="javascript:alert(1)")).links)


@settings(max_examples=500)
@given(typed)
def test_markdown_shows_any_text_as_typed(text):
    for source, tags in [
        (markdown_quote(text), {"blockquote", "p", "br"}),
        (f"## {markdown_line(text)}", {"h2"}),
        (f"- {markdown_line(text)}", {"ul", "li"}),
        (markdown_link(text, "https://a.example/(1)"), {"p"}),
    ]:
        shown = Page(markdown.render(source))
        assert set(shown.tags) <= tags | {"a"}
        assert shown.text.replace("%5C", "\\").split() == text.split()
        assert all(link.startswith("https://a.example/") for link in shown.links)


def test_markdown_keeps_lines_and_leaves_ordinary_prose_alone():
    prose = "At 12:30, @port_health said (again!) that #COVID19 is 3.5% deadlier & faster: no."
    assert markdown_line(prose) == prose
    assert markdown.render(markdown_quote("one\r\n  two\n\n1. three")) == (
        "<blockquote>\n<p>one<br />\n\xa0\xa0two</p>\n<p>1. three</p>\n</blockquote>\n"
    )


@pytest.mark.parametrize("format", ["html", "md"])
@pytest.mark.parametrize("confirmed", [True, False])
def test_what_models_suggest_is_apart_from_what_people_decided(format, confirmed):
    text = page(format, full_claim(confirmed=confirmed)).text
    desk, models = text.split("Decided by the desk")[1].split("Suggested by models")
    for decided in ("Checking", "High", "Misleading", "https://example.org/note"):
        assert decided in desk and decided not in models
    for suggested in ("0.87 of 1; the model saw this in training", "2 denying, 1 questioning", "Leans false"):
        assert suggested in models and suggested not in desk
    assert "supporting" not in text  # the source is no reply
    assert ("1 Feb 2020" in desk, "1 Feb 2020" in models) == (confirmed, not confirmed)


def test_a_reading_without_a_verdict_says_why_and_gives_no_leaning():
    claim = full_claim()
    unsure = replace(claim.reading, verdict=None, abstention=Abstention.UNSURE)
    text = page("html", replace(claim, reading=unsure)).text
    assert "No leaning: the model is unsure" in text and "Leans" not in text


@pytest.mark.parametrize("format", ["html", "md"])
def test_an_unstated_claim_is_quoted_with_three_wordings_and_invention_is_marked(format):
    texts = ["Masks fail https://t.example/1", "masks FAIL https://t.example/2", "Rare", "Loud", "Louder"]
    posts = [Post(id=str(n), text=text, reposts=n * 10, invented=True) for n, text in enumerate(texts)]
    claim = BriefedClaim(
        id=3, state=ClaimState(status=Status.TO_CHECK), posts=posts, invented=True, reposts=100
    )
    text = page(format, claim).text
    assert "“Masks fail”" in text and "5 posts · 100 reposts" in text
    assert "1 story: 1 to check, 1 without an owner" in text
    assert [one for one in texts if one in text] == [texts[0], "Loud", "Louder"]
    assert text.count("Invented") == 4 and "Suggested by models" not in text
    assert "Its posts have been deleted" in page(format, replace(claim, posts=[])).text
    assert "Invented" not in page(format, full_claim()).text


def test_tables_hold_no_formula_and_keep_ids_whole():
    claim = full_claim("=SUM(1,2) doctors say")
    (row,) = csv.DictReader(io.StringIO(written("csv", claim).decode("utf-8-sig")))
    assert row["statement"] == row["owner"] == "'=SUM(1,2) doctors say"
    assert (row["post_id"], row["model_denial_count"], row["verdict"]) == (
        "'1240000000000000001",
        "2",
        "misleading",
    )
    assert row["model_match"] and not row["already_checked"]

    long_notes = [Note(text="x" * 20_000, links=(), by="Ana", at=NOON)] * 2
    names, cells = load_workbook(io.BytesIO(written("xlsx", replace(claim, notes=long_notes)))).active.rows
    row = {name.value: cell.value for name, cell in zip(names, cells, strict=True)}
    assert not any(cell.data_type == "f" for cell in cells)
    assert (row["post_id"], row["model_score"], row["post_count"]) == ("1240000000000000001", 0.879, 1)
    assert row["notes"].endswith("the briefing has the rest)")
