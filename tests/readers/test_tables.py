import csv
import io
from datetime import UTC, datetime

import clevercsv
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from chtrumor_core.errors import InputError
from chtrumor_core.readers import ColumnsError, IdsOnlyError, ReadOptions, preview_table
from chtrumor_core.records.posts import Stance, Veracity

A, B, C = "1240111222333444555", "1240111222333444666", "1240111222333444777"
WORDS = st.text(st.sampled_from([*"abc xyz,;|\t\n\"'=#é", "😷", "—"]), max_size=30).map("So {} ok".format)


def texts(posts):
    return [post.text for post in posts]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    written=st.lists(WORDS, min_size=1, max_size=5),
    headers=st.permutations(["Tweet ID", "Tweet Text", "Check-worthy", "notes"]),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    title=st.sampled_from(["", "Tweets\n\n", "Export of 3 May, desk B\n"]),
)
def test_any_dialect_reads_the_same(read, written, headers, delimiter, quoting, line_end, encoding, title):
    out = io.StringIO()
    writer = csv.DictWriter(out, headers, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writeheader()
    expected = [(str(int(A) + n), text, n % 2 == 0) for n, text in enumerate(written)]
    for post_id, text, worthy in expected:
        writer.writerow({"Tweet ID": post_id, "Tweet Text": text, "Check-worthy": "Yes" if worthy else "0.0"})
    posts = read((title + out.getvalue()).encode(encoding))
    assert [(post.id, post.text, post.check_worthy) for post in posts] == expected


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Café says “it’s flu”"),
        ("mac_roman", "Café says “it’s flu”"),
        ("cp1251", "В городской больнице сегодня закончились маски и перчатки, говорят врачи"),
        ("cp932", "市内の病院ではマスクと手袋がなくなったと医師が話しています"),
    ],
)
def test_code_pages(read, report, encoding, text):
    assert texts(read(f'id,text\n1,"{text}"\n'.encode(encoding))) == [text]
    assert "--encoding" in report.warnings[0]


def test_chosen_encoding(read):
    assert texts(read("text\nŘíká".encode("iso8859-2"), encoding="iso8859-2")) == ["Říká"]
    with pytest.raises(InputError, match="no encoding called"):
        read("text\nhello", encoding="hex")


def test_checkthat_label_is_not_the_claim_column(read):
    header = "topic_id\ttweet_id\ttweet_url\ttweet_text\tclaim\tclaim_worthiness\n"
    (post,) = read(f"{header}covid-19\t{A}\thttps://twitter.com/user/status/{A}\tTea &amp; salt\t1\t0\n")
    assert (post.text, post.check_worthy, post.topic, post.author) == ("Tea & salt", False, "covid-19", None)
    assert post.created_at == datetime(2020, 3, 18, 3, 2, 10, tzinfo=UTC)


def test_other_checkthat_tasks_labels_are_not_check_worthiness(read, report):
    (post,) = read(f"tweet_id\ttweet_text\tclass_label\n{A}\tHello\t1\n", "CT22_english_1C_harmful_dev.tsv")
    assert (post.check_worthy, post.makes_claim, post.harmful) == (None, None, True)
    assert "not check-worthiness" in report.warnings[0]


@pytest.mark.parametrize(
    ("labels", "field", "expected"),
    [
        (["Supporting", "deny"], "stance", [Stance.SUPPORT, Stance.DENY]),
        (["T", "U"], "veracity", [Veracity.TRUE, Veracity.UNVERIFIED]),
        (["1", "0"], "check_worthy", [True, False]),
        (["true", "false"], "check_worthy", [None, None]),
    ],
)
def test_a_column_called_label(read, labels, field, expected):
    posts = read("text,label\n" + "".join(f"Post {n},{label}\n" for n, label in enumerate(labels)))
    assert [getattr(post, field) for post in posts] == expected


@pytest.mark.parametrize("label", ["maybe", "-1", "2"])
def test_unknown_label_costs_only_itself(read, report, label):
    (post,) = read(f"text,check_worthy\nHello,{label}\n")
    assert post.check_worthy is None
    assert f"'{label}' on line 2" in report.warnings[0]


@pytest.mark.parametrize(
    "written",
    [
        "2020-03-18T10:15:00+01:00",
        "2020-03-18 09:15:00 UTC",
        "Wed Mar 18 09:15:00 +0000 2020",
        "18.03.2020 09:15",
        "3/18/20 9:15 AM",
        "March 18, 2020 5:15 AM EDT",
        "2020/03/18 10:15 GMT+1",
        "9:15 AM · Mar 18, 2020",
        "1584522900",
        "1584522900000",
        "43908.385416667",
    ],
)
def test_time_spellings(read, written):
    assert read(f'text,date\nHello,"{written}"\n')[0].created_at == datetime(2020, 3, 18, 9, 15, tzinfo=UTC)


def test_date_and_time_in_two_columns(read):
    assert read("text,date,time\nHi,2020-03-18,09:15:00\n")[0].created_at == datetime(
        2020, 3, 18, 9, 15, tzinfo=UTC
    )


def test_day_order_is_never_guessed(read, report):
    table = "text,date\nHello,01/02/2020\n"
    assert read(table + "Later,13/02/2020\n")[0].created_at.month == 2
    assert read(table, day_first=False)[0].created_at.month == 1
    assert not report.warnings
    assert read(table)[0].created_at is None
    assert "--day-first" in report.warnings[0]


@pytest.mark.parametrize(
    "damaged", ["1.24E+18", "1,24011E+18", "1.2401112223334446e+18", "1240111222333440000"]
)
def test_damaged_ids_never_merge_posts(read, report, damaged):
    posts = read(
        f"id;text;url\n{damaged};One;\n{damaged};Two;\n{damaged};Three;https://x.com/ann/status/{A}\n"
    )
    assert texts(posts) == ["One", "Two", "Three"]
    assert [post.id[:2] for post in posts[:2]] == ["p-", "p-"]
    assert (posts[2].id, posts[2].author) == (A, "ann")
    assert len(report.warnings) == 2


def test_replies_follow_a_rounded_id_that_is_still_unique(read):
    source, reply = read(
        "id,text,parent_id\n1240111222333440000,One,\n1240999222333440000,Two,1240111222333440000\n"
    )
    assert reply.parent_id == source.id != "1240111222333440000"


@pytest.mark.parametrize(
    "written", [f"'{A}", f'"=""{A}"""', f"{A}.0", f"ID:{A}", f"x.com/ann/status/{A}?s=20"]
)
def test_wrapped_ids(read, written):
    assert read(f"id,text\n{written},Hello\n")[0].id == A


def test_own_numbering_is_kept_and_loses_nothing(read, report):
    posts = read("id,text,parent_id\n007,One,\n007,One,\n007,Two,\nc1-2,Reply,007\n")
    assert texts(posts) == ["One", "Two", "Reply"]
    assert (posts[0].id, posts[2].id, posts[2].parent_id) == ("007", "c1-2", posts[1].id)
    assert report.repeated_count == 1


def test_identical_rows_without_ids_stay_apart(read):
    first, second = read("text\nSame\nSame\n"), read("text\nOther\nSame\nSame\n")
    assert len(first) == 2
    assert first == second[1:]


def test_stray_quotes_swallow_no_rows(read):
    table = f'id,text\n{A},"Stay home\n{B},Plain\n{C},He is 6"\n'
    assert texts(read(table.replace(",", "\t"))) == ['"Stay home', "Plain", 'He is 6"']
    quoted = table.replace(",", "\t").replace("Plain", "Plain\0").replace('6"', 'six"')
    assert texts(read(quoted)) == ['"Stay home', "Plain", 'He is six"']
    for damaged in (table, table.replace('6"', "6")):
        with pytest.raises(InputError, match="from line 2 on"):
            read(damaged)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_first_quoted_cell_may_come_late(read, delimiter):
    rows = "".join(f"{n}{delimiter}{'plain words ' * 100}\r\n" for n in range(300))
    posts = read(f'id{delimiter}text\r\n{rows}x{delimiter}"Two\nlines, ""café"""\r\n'.encode("cp1252"))
    assert (len(posts), posts[-1].text) == (301, 'Two\nlines, "café"')


def test_an_over_long_cell_of_many_lines_is_one_rejected_row(read, report):
    cell = "one more, line\n" * 160_000
    assert texts(read(f'id,text\n1,One\n2,"{cell}"\n3,Three\n')) == ["One", "Three"]
    assert report.rejected_count == 1


def test_a_column_of_raw_json_is_no_text(read):
    with pytest.raises(ColumnsError, match="'content'"):
        read('id,content\n1,"{""said"": ""One""}"\n2,"{""said"": ""Two""}"\n')


def test_quotes_escaped_with_backslashes(read):
    assert texts(read('id,text\n1,"He said \\"no\\", twice"\n2,"Fine, then"\n')) == [
        'He said "no", twice',
        "Fine, then",
    ]


def test_unquoted_tsv_keeps_its_quotes(read):
    assert texts(read('id\ttext\n1\t"All quoted"\n2\tA "few" quoted\n')) == ['"All quoted"', 'A "few" quoted']


def test_bad_rows_cost_only_themselves(read, report):
    table = 'id,text,likes\n1,"Two\nlines",1.2K\n2,too, many,3\n3,,4'
    table += f'\n,,\nid,text,likes\n4,{"x" * 32_001},\n5,Last\n6,"Cut sh'
    posts = read(table)
    assert [(post.text, post.likes) for post in posts] == [("Two\nlines", 1200), ("Last", None)]
    assert [rejection.line for rejection in report.rejected] == [4, 5, 8, 10]


def test_the_sniffer_is_shown_no_long_word(read, monkeypatch):
    shown, sniff = [], clevercsv.Sniffer.sniff
    monkeypatch.setattr(
        clevercsv.Sniffer, "sniff", lambda self, text, **more: shown.append(text) or sniff(self, text, **more)
    )
    text = "口罩没有用" * 6000
    assert texts(read(f'id;text\n1;"One; two"\n2;{text}\n')) == ["One; two", text]
    assert 0 < max(map(len, shown)) < 200


def test_hand_typed_tables(read):
    assert texts(read("id,text\n1,One, two, three\n")) == ["One, two, three"]
    assert texts(read('id, text, likes\n1, "One, two", 3\n')) == ["One, two"]
    assert texts(read("sep=;\nid;text\n1;One, two\n")) == ["One, two"]


def test_mojibake_is_repaired_and_kept(read):
    mac, windows, clean = read("text\nThat‚Äôs true\nItâ€™s here\nSÃO PAULO “é”…\n")
    assert (mac.text, mac.raw_text) == ("That’s true", "That‚Äôs true")
    assert windows.text == "It’s here"
    assert (clean.text, clean.raw_text) == ("SÃO PAULO “é”…", None)


def test_cut_off_texts_are_marked(read):
    posts = read(f"text\n{'word ' * 23}… https://t.co/abc\nWait for it…\n")
    assert [post.cut_off for post in posts] == [True, False]


def test_twarc_csv(read):
    header = "id,text,author.username,referenced_tweets,public_metrics.like_count,entities.urls\n"
    references = (
        f'"[{{""type"": ""quoted"", ""id"": ""{C}""}}, {{""type"": ""replied_to"", ""id"": ""{B}""}}]"'
    )
    links = '"[{""url"": ""https://t.co/a"", ""expanded_url"": ""https://example.org/a""}]"'
    (post,) = read(f"{header}{A},One\\nTwo,ann,{references},5,{links}\n")
    assert (post.text, post.author, post.parent_id, post.likes) == ("One\nTwo", "ann", B, 5)
    assert post.links == ("https://example.org/a",)


def test_whole_text_column_may_be_sparse(read):
    assert texts(read("text,extended_tweet.full_text\nShort,\nLon…,Long one\n")) == ["Short", "Long one"]


def test_ambiguous_columns_are_previewed_and_chosen(read, write):
    table = "tweet,message,,who\nOne here,Two there,,ann\n"
    with pytest.raises(ColumnsError, match="--column text=") as refusal:
        read(table)
    assert refusal.value.headers == ("tweet", "message", "", "who")
    preview = preview_table(write("table.csv", table))
    assert (preview.headers, preview.columns) == (("tweet", "message", "3", "who"), {})
    assert preview.rows == (("One here", "Two there", "", "ann"),)
    chosen = {"text": "Message", "author": "4"}
    assert preview_table(write("table.csv", table), ReadOptions(columns=chosen)).columns == {
        "text": "message",
        "author": "who",
    }
    assert [(post.text, post.author) for post in read(table, columns=chosen)] == [("Two there", "ann")]
    assert preview_table(write("posts.json", {"text": "Hello"})) is None
    with pytest.raises(ColumnsError, match="no column 'body'"):
        read(table, columns={"text": "body"})


def test_tables_without_a_header(read):
    assert [(post.id, post.text) for post in read(f"{A}\tMasks sold out\n{B}\tIs that so?\n")] == [
        (A, "Masks sold out"),
        (B, "Is that so?"),
    ]
    assert texts(read('"Masks, gloves"\nSold out\n', "posts.csv")) == ["Masks, gloves", "Sold out"]


@pytest.mark.parametrize(
    "lines",
    [
        ["[BREAKING] Masks, they say", "Comment", '"Gloves, too"', "Nice, tweet"],
        ["Masks sold out", "Likes, retweets, comment, all bought", "Is it so?", "Yes"],
        ["Masks sold out, they say", "Gloves too, I hear"],
        ["Masks sold out", "Is it so?", "Nice, tweet"],
    ],
)
def test_plain_text_keeps_every_line(read, lines):
    assert texts(read("\r\n\r\n".join(lines), "pasted.txt")) == lines


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n",
        f"tweet_id,label\n{A},1\n{B},0\n",
        f"https://x.com/a/status/{A}\nx.com/b/status/{B}",
        f"[{A}, {B}]",
        f"{A},{B}",
    ],
)
def test_ids_alone(read, content):
    with pytest.raises(IdsOnlyError) as refusal:
        read(content)
    assert refusal.value.ids == (A, B)


def test_workbook(read, report):
    book = Workbook()
    book.active.append(["Collected in March"])
    sheet = book.create_sheet("Tips")
    posted = datetime(2020, 3, 18, 9, 15, tzinfo=UTC)
    for row in (
        ["Tips"],
        [],
        ["ID", "Text", "Date", "Check-worthy"],
        [A, "=SUM(1) they say", posted.replace(tzinfo=None), True],
        [int(B), "Two"],
    ):
        sheet.append(row)
    book.save(out := io.BytesIO())
    first, second = read(out.getvalue())
    assert (first.id, first.text, first.created_at, first.check_worthy) == (
        A,
        "=SUM(1) they say",
        posted,
        True,
    )
    assert second.id.startswith("p-")
    assert "--sheet" in report.warnings[0]
    assert texts(read(out.getvalue(), sheet="1")) == ["Collected in March"]
    with pytest.raises(InputError, match="Choose from: 'Sheet', 'Tips'"):
        read(out.getvalue(), sheet="Other")
