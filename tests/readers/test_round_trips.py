import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from chtrumor_core.records.posts import Post, Stance, Veracity
from chtrumor_core.writers import POST_COLUMNS, post_to_record, post_to_row, write_json_lines, write_table

PIECES = [
    *"=+-@'\", \t\r\n;\x0b\x85\u2028\ufeff",
    "&amp;",
    "â€™",
    "NA",
    "_x000D_",
    "_x005F_",
    "x005F_",
    "\\n",
    "-5",
    "😷",
    "a",
]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
IDS = st.sampled_from(
    ["1", "007", "1-2", "c1-2", "'9", "=1", "NA", "mar-1", "1240000000000000000", "at://a/b"]
)
LINK = st.sampled_from(["https://example.org/a,b?c='d'", "https://x.com/ann/status/1240000000000000123"])
COUNT = st.none() | st.integers(0, 2**31 - 1)
POSTS = st.lists(
    st.builds(
        Post,
        id=IDS,
        text=TEXT | st.just(""),
        created_at=st.none() | st.datetimes(timezones=st.just(UTC)),
        check_worthy=st.none() | st.booleans(),
        harmful=st.none() | st.booleans(),
        stance=st.none() | st.sampled_from(Stance),
        veracity=st.none() | st.sampled_from(Veracity),
        url=st.none() | LINK,
        links=st.lists(LINK, unique=True).map(tuple),
        **dict.fromkeys(("parent_id", "conversation_id"), st.none() | IDS),
        **dict.fromkeys(("author", "topic", "language", "raw_text", "quoted_text"), st.none() | TEXT),
        **dict.fromkeys(("reposts", "likes", "followers"), COUNT),
        **dict.fromkeys(("has_media", "cut_off", "invented", "context"), st.booleans()),
    ),
    min_size=1,
    max_size=4,
    unique_by=lambda post: post.id,
)
RISKY = [Post(id="1240000000000000123", text=text) for text in ("=SUM(1,2)", "+44 is fake", "@ann", " -1+2")]


def exported(posts, format, columns=POST_COLUMNS):
    out = io.BytesIO()
    if format == "jsonl":
        write_json_lines(map(post_to_record, posts), out)
    else:
        write_table(map(post_to_row, posts), columns, format, out)
    return out.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(posts=POSTS)
def test_exports_read_back_exactly(read, format, posts):
    assert read(exported(posts, format)) == posts


def test_record_starts_with_the_nine_keys():
    record = post_to_record(Post(id="1", text="One", created_at=datetime(2020, 3, 18, tzinfo=UTC)))
    unknown = ["author", "parent_id", "conversation_id", "check_worthy", "stance", "veracity"]
    assert list(record.items())[:9] == [
        ("id", "1"),
        ("text", "One"),
        ("created_at", "2020-03-18T00:00:00+00:00"),
        *dict.fromkeys(unknown).items(),
    ]


def test_csv_holds_no_formula_and_no_bare_long_id():
    rows = list(csv.reader(io.StringIO(exported(RISKY, "csv", ["id", "text"]).decode("utf-8-sig"))))
    assert rows[1:] == [[f"'{post.id}", f"'{post.text}"] for post in RISKY]


def test_xlsx_cells_are_text():
    sheet = load_workbook(io.BytesIO(exported(RISKY, "xlsx", ["id", "text"]))).active
    cells = [[(cell.value, cell.data_type) for cell in row] for row in sheet.iter_rows(min_row=2)]
    assert cells == [[(post.id, "s"), (post.text, "s")] for post in RISKY]


@pytest.mark.parametrize("post_id", ["1240000000000000123", "7"])
def test_a_shorter_export_reads_back(read, post_id):
    (post,) = read(exported([Post(id=post_id, text="@ann is it so?")], "csv", ["id", "text"]))
    assert (post.id, post.text) == (post_id, "@ann is it so?")
