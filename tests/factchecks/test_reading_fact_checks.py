import csv
import io
import json
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.errors import InputError
from chtrumor_core.factchecks.claim_review import fact_checks_in
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.readers import ReadOptions, ReadReport, limits
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.fact_checks import FactCheck


def review(number, **changes):
    return {
        "@type": "ClaimReview",
        "claimReviewed": f"Claim {number}",
        "url": f"https://example.org/{number}",
        "datePublished": "2020-03-31T23:30:00-05:00",
        "author": {"@type": "Organization", "name": "Checkers"},
        "reviewRating": {"@type": "Rating", "alternateName": "False"},
        "itemReviewed": {"@type": "Claim", "author": {"name": "The claimant"}, "datePublished": "2020-01-01"},
    } | changes


def expected(number):
    url = f"https://example.org/{number}"
    return FactCheck(
        id=url,
        claim=f"Claim {number}",
        publisher="Checkers",
        rating="False",
        url=url,
        published=date(2020, 3, 31),
    )


def feed(*items):
    elements = [{"@type": "DataFeedItem", "url": "https://example.org", "item": item} for item in items]
    maker = {"@type": "Organization", "name": "A feed's maker"}
    return {
        "@context": "http://schema.org",
        "@type": "DataFeed",
        "dataFeedElement": elements,
        "creator": maker,
    }


@pytest.fixture
def read(tmp_path):
    def run(content, name="checks.json", **options):
        path, report = tmp_path / name, ReadReport()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_fact_checks([path], report=report, options=ReadOptions(**options))), report

    return run


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([review(1), review(2)]),
        json.dumps(review(1)) + "\n" + json.dumps(review(2)),
        json.dumps({"@graph": [{"@type": "WebPage", "name": "Home"}, review(1), review(2)]}),
        json.dumps(feed([review(1)], review(2))),
        json.dumps(feed([review(1), review(2)]), indent=2),
        json.dumps(feed(review(1))) + "\n" + json.dumps(feed(review(2))),
        '<html><script type="application/ld+json">{"@type": "WebSite", "name": "Home"}</script>'
        f"<script type='application/ld+json'>{json.dumps([review(1), review(2)])}</script></html>",
    ],
    ids=["array", "lines", "graph", "feed", "indented feed", "two feeds", "saved page"],
)
def test_claim_review_reads_alike_in_every_wrapping(read, text):
    checks, report = read(text)
    assert (checks, report) == ([expected(1), expected(2)], ReadReport())


def test_a_feed_may_be_larger_than_any_one_record(read, monkeypatch):
    monkeypatch.setattr(limits, "JSON_RECORD_CHARACTERS", 2**20)
    monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", 2**20)
    checks, _ = read(json.dumps(feed(*(review(n, description="x" * 9000) for n in range(400)))))
    assert checks == [expected(n) for n in range(400)]


def test_an_unusable_element_costs_only_itself_and_is_reported(read):
    checks, report = read(json.dumps(feed(review(1), None, review(2, claimReviewed=" "), review(4))))
    assert checks == [expected(1), expected(4)]
    assert [row.reason[:14] for row in report.rejected] == ["it is not a JS", "it states no c"]


LINK, POST = "https://example.org/check", "https://example.org/post"
POYNTER = {
    "When did you see the claim?": "2020/03/31",
    "Organization": "Checkers",
    "What did you fact-check?": "Garlic cures it",
    "Link to the original piece": POST,
    "URL to fact-checked article (in your language)": LINK,
    "Language of your fact-check": "Spanish",
    "Final rating": "Half true",
}
CLAIMSKG = {
    "": "0",
    "rating_alternateName": "Half true",
    "creativeWork_datePublished": "2020-01-01",
    "claimReview_author_name": "Checkers",
    "claimReview_url": LINK,
    "claimReview_claimReviewed": "Garlic cures it",
    "claimReview_datePublished": "2020-03-31",
    "language": "es",
}
CLAIMREVIEW_DATA = {
    "claim_text": ["Garlic cures it"],
    "label": "uncertain",
    "review_url": LINK,
    "appearances": [POST],
    "fact_checker": {"name": "Checkers", "language": "Spanish"},
    "reviews": [{"original_label": "Half true", "date_published": "2020-03-31"}],
}
OWN = {"Said": "Garlic cures it", "Link": POST, "Ours": LINK, "Found": "Half true", "Day": "31.3.2020"}
OWN |= {"Publisher": "Checkers", "Lang": "es"}
CHOSEN = {"claim": "Said", "url": "Ours", "rating": "Found", "date": "Day"}


@pytest.mark.parametrize(
    ("record", "columns"), [(POYNTER, {}), (CLAIMSKG, {}), (CLAIMREVIEW_DATA, {}), (OWN, CHOSEN)]
)
def test_other_tools_link_to_the_check_and_not_to_the_post(read, record, columns):
    forms = [json.dumps([record]), delimited([record, record.values()])]
    for content in forms[: 1 if record is CLAIMREVIEW_DATA else 2]:
        [check], _ = read(content, "checks", columns=columns)
        assert (check.id, check.claim, check.rating, check.url) == (
            LINK,
            "Garlic cures it",
            "Half true",
            LINK,
        )
        assert (check.publisher, check.published, check.language) == ("Checkers", date(2020, 3, 31), "es")


def test_a_bad_link_or_date_costs_only_that(read):
    [check], report = read(json.dumps(review(1, url="javascript:alert(1)", datePublished="soon")))
    assert (check.claim, check.url, check.published, check.id) == ("Claim 1", None, None, "row-1")
    assert len(report.warnings) == 2


def test_the_newsroom_is_the_publisher_and_a_bare_number_keeps_its_scale(read):
    changes = {
        "author": {"@type": "Person", "name": "A reporter"},
        "publisher": {"name": "Checkers"},
        "reviewRating": [{"ratingValue": 2, "bestRating": "5"}],
        "claimReviewed": {"@value": "Salt &amp; vinegar", "@language": "en"},
    }
    [check], _ = read(json.dumps(review(1, **changes)))
    assert (check.claim, check.publisher, check.rating) == ("Salt & vinegar", "Checkers", "2 of 5")


ROWS = [
    ["ID", "Claim", "Verdict", "Fact-checker", "Date", "Link"],
    ["007", 'Café owners say "masks, not jabs"', "False", "Checkers", "02/03/2020", "https://example.org/1"],
    ["a-2", "Garlic cures it", "Half true", "", "25/03/2020", "www.example.org/2"],
]
IN_ROWS = [
    ("007", ROWS[1][1], "False", "Checkers", date(2020, 3, 2), "https://example.org/1"),
    ("a-2", ROWS[2][1], "Half true", "example.org", date(2020, 3, 25), "https://www.example.org/2"),
]


def delimited(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        delimited(ROWS),
        delimited(ROWS, ";").encode("cp1252"),
        delimited(ROWS, "\t").encode("utf-16"),
        delimited([["Our checks, 2020"], [], *ROWS[:2], [""] * 6, ROWS[0], ROWS[2]]),
        workbook([["Our checks"], *ROWS]),
    ],
    ids=["csv", "semicolons", "utf-16 tabs", "titles and gaps", "xlsx"],
)
def test_a_table_reads_alike_however_it_was_saved(read, content):
    checks, report = read(content, "checks.csv")
    assert [(c.id, c.claim, c.rating, c.publisher, c.published, c.url) for c in checks] == IN_ROWS
    assert not report.rejected


def test_bad_rows_are_reported_by_line(read):
    checks, report = read("claim,rating\nOne,False\n,True\nTwo, with a comma,False\nThree,True\n", "a.csv")
    assert [check.claim for check in checks] == ["One", "Three"]
    assert [row.line for row in report.rejected] == [3, 4]


def test_an_ambiguous_date_is_never_guessed(read):
    text = "claim,date\nGarlic cures it,02/03/2020\n"
    [unsure], report = read(text, "a.csv")
    [told], _ = read(text, "a.csv", day_first=False)
    assert (unsure.published, told.published) == (None, date(2020, 2, 3))
    assert "day or month first" in report.warnings[0]


def test_the_snopes_archive_gives_its_claims_and_not_its_tweets(read):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("v3/verified_claims.docs.tsv", '\tvclaim\ttitle\n0\t"A ""cat"" votes."\tCats?\n')
        archive.writestr("v3/dev/tweets.queries.tsv", "\ttext\n0\tA tweet\n")
    checks, _ = read(packed.getvalue(), "v3.zip")
    assert checks == [FactCheck(id="0", claim='A "cat" votes.', title="Cats?", publisher="Snopes")]


def test_the_whole_snopes_set(shared):
    report = ReadReport()
    checks = list(read_fact_checks([shared / "data" / "checkthat2020-claims"], report=report))
    assert [check.id for check in checks] == list(map(str, range(10_375)))
    assert report == ReadReport()


@pytest.mark.parametrize(
    ("content", "name", "advice"),
    [
        ("", "a.csv", "is empty"),
        ("name,colour\nAnn,red\nBo,blue\n", "a.csv", "no column of claims .found: 'name', 'colour'"),
        ('{"error": "quota"}', "a.json", "holds no fact-checks. Line 1: it states no claim"),
        ("<html>Sign in</html>", "a.html", "holds no fact-checks"),
        (b"%PDF-1.7", "a.pdf", "PDF., not a file of fact-checks"),
    ],
)
def test_a_file_without_fact_checks_says_why(read, content, name, advice):
    with pytest.raises(InputError, match=advice):
        read(content, name)


KEYS = st.sampled_from(
    [*review(0), "claimReview", "text", "item", "@graph", "name", "@value", "publisher", "id"]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(ANY_JSON, KEYS)
def test_no_value_in_one_record_harms_its_neighbours(value, key):
    found = list(
        fact_checks_in([review(1), value, review(0, **{key: value}), review(2)], FileLog("a", ReadReport()))
    )
    assert (found[0], found[-1]) == (expected(1), expected(2))
    assert all(check.claim.strip() for check in found)
