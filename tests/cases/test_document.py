"""The exported file, and its masking."""

import io
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.records.cases import Findings
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import Abstention
from chtrumor_core.ui.shared.palette import STANCE_COLOURS, STANCE_WORDS, VERACITY_COLOURS
from chtrumor_core.writers.case_study import STYLE, wording, write_html
from chtrumor_core.writers.case_study.masking import masked
from chtrumor_core.writers.case_study.timeline import Stretch
from tests.cases.saved import POSTS, case_of, reading_of
from tests.workspaces import post, tweet_id


def written(case, **options):
    write_html(case, out := io.BytesIO(), **options)
    return out.getvalue().decode()


def words(html, tag="body"):
    return [
        " ".join(re.sub("<[^>]+>", " ", one).split()) for one in re.findall(rf"(?s)<{tag}\b.*?</{tag}>", html)
    ]


def test_the_figure_has_the_source_then_the_five_heaviest_replies_with_their_effects():
    html = written(case_of())
    _, source, *replies = words(html, "tr")
    assert source.startswith("Source post @Harbour_Otter 14 Mar 2020, 12:00 UTC") and source.endswith("3.6%")
    assert [row.split()[1] for row in replies] == ["6", "5", "4", "3", "2"]
    assert replies[0].endswith("25.0% +15.0 points without it: no verdict")
    assert replies[2].endswith("not true here either ✕ denies 10% 70% 10% 10% 17.9% no change")
    (page,) = words(html)
    for said in (
        "not a fact-check. Right 6 of 10.",
        "encoder tiny/stand-in",
        "Leans false from about reply 6 on",
    ):
        assert said in page
    assert "mine is open" in words(html, "details")[0]
    assert "Invented" not in page and "Seen in training" not in page


def test_the_timeline_in_words_names_each_other_leaning_once():
    def said(*verdicts):
        return wording.history([Stretch(one, 0, 1, first) for first, one in enumerate(verdicts)])

    true, false = Veracity.TRUE, Veracity.FALSE
    assert said(None, false) == "Leans false from about reply 1 on."
    assert (
        said(None, true, false, true, false) == "Leans false from about reply 4 on. Earlier it leaned true."
    )
    assert said(true, false, None) == "No verdict from about reply 2 on. Earlier it leaned true, then false."


def test_the_models_verdict_and_peoples_stand_apart():
    findings = Findings(desk_verdict=Veracity.TRUE, stances={tweet_id(4): Stance.QUERY})
    _, model, desk, _ = words(html := written(case_of(findings=findings)), "section")
    assert (
        model.startswith("The model's verdict on the rumour Leans false")
        and desk == "The desk's verdict True"
    )
    assert "✕ denies labelled: ? questions" in words(html)[0]


def test_an_abstention_an_unread_reply_and_a_missing_study_are_said_plainly():
    posts = [replace(one, invented=True) for one in POSTS[:3]]
    reading = reading_of(
        Thread(tuple(posts[:2])), verdict=None, abstention=Abstention.FEW_REPLIES, left_out=1, trained_on=True
    )
    (page,) = words(html := written(case_of(posts, reading=reading, study=None)))
    for said in (
        "Too few replies",
        "False 60%",
        "not been measured",
        "not read",
        "Invented",
        "Seen in training",
    ):
        assert said in page
    assert "<svg" not in html and "Leans" not in page


def test_the_colours_and_words_are_the_dashboards():
    assert wording.STANCES == STANCE_WORDS
    for label, colour in (STANCE_COLOURS | VERACITY_COLOURS).items():
        assert re.search(rf"\.{label}\b[^{{]*{{ --tint: {colour};", STYLE), label


def test_a_masked_file_names_no_account_id_link_or_exact_time():
    posts = [*POSTS[:6], replace(POSTS[6], quoted_text="RT @TownClerk: see x.example/heron42")]
    case = case_of(
        posts, "Harbour_Otter and @heron42", f"Post {tweet_id(1)}, by HERON42", "townclerk shut them"
    )
    secrets = ["harbour_otter", "heron42", "vole", "newt", "pond", "stoat", "townclerk", "t.co", 'href="http']
    secrets += ["x.example", "124000000", "12:00"]
    plain, html = written(case).lower(), written(case, mask_handles=True)
    assert [secret for secret in secrets if secret not in plain] == []
    assert [secret for secret in secrets if secret in html.lower()] == []
    hidden = masked(case)
    assert (hidden.title, hidden.note) == ("@user1 and @user2", "Post [id], by @user2")
    assert [one.author for one in hidden.snapshot.thread.posts] == [f"user{n}" for n in (1, 2, 3, 1, 5, 2, 6)]
    assert hidden.snapshot.thread.posts[3].text == "@user3 the council, ask @user4."
    assert hidden.snapshot.thread.posts[5].text == "@user5 good to know"
    assert hidden.snapshot.findings.claim == "@user4 shut them"


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        ("ann", "@bob@ANN .@Bob's", "@user2@user1 .@user2's"),
        ("user2", "@user1 @user2", "@user2 @user1"),
        ("ann", "@ann.Really? @ann-ish", "@user1.Really? @user1-ish"),
        ("ann", "＠annさん、@bob.example.org", "@user1さん、@user2"),
        ("ann", "@john.Doe and @Alice.Example.com", "@user2 and @user3"),
        ("WHO", "WHO says who? #WHO", "@user1 says who? #@user1"),
        ("Zoë Lark", "ask zoë lark, or @Zoë Lark", "ask @user1, or @user1"),
        ("ann", "@иван и @zoë", "@user2 и @user3"),
        ("ann", "u/bob and /u/ann, you/me", "@user2 and @user1, you/me"),
        ("ann", "pic.twitter.com/a1 (https://e.org/bob). bob@e.org", "[link] ([link]). [address]"),
        ("ann", "+1 (613) 555-0100, (613) 555-0100 or 6135550100", "[phone], [phone] or [phone]"),
        ("ann", "2020-03-14 12:30, 1,200,000 cases", "2020-03-14 12:30, 1,200,000 cases"),
        ("drjane", "#IStandWithDrJane #drjaneforever", "#IStandWith@user1 #@user1forever"),
        ("dr_jane", "#TeamDrJane #dr_jane_lies", "#Team@user1 #@user1_lies"),
        ("ann", "#TeamAnn #Ann2020 #planning", "#Team@user1 #@user12020 #planning"),
        ("truth", "@truth: the truth. Truth! #TRUTH", "@user1: the truth. Truth! #TRUTH"),
        ("maria", "Maria is wrong", "@user1 is wrong"),
        ("ann", "call 612 345 678 now, or 6135550100 today", "call [phone] now, or [phone] today"),
        *(
            ("ann", f"It is {number}.", "It is [phone].")
            for number in (
                "07700 900123",
                "07700900123",
                "(020) 7946 0958",
                "06 39 98 12 34",
                "0171/3920045",
                "0044 7700 900123",
                "(11) 91234-5678",
                "98765 43210",
                "612 34 56 78",
            )
        ),
        ("ann", "Tel.555-0100, or call me on 9123 4567", "Tel.[phone], or call me on [phone]"),
        *(
            ("ann", amount, amount)
            for amount in (
                "1400000000, $1234567890 and 1234567890 doses",
                "100 000 000, 1.234.567.890 or 331 449 281 people",
                "100000000000 dollars",
                "01.02.2020 12:30, open 0900-1700, p = 0.000012345",
                "1234567 cases in 2019-2020, aged 18 2019-2020, or 60000-70000",
                "They call 5000000 deaths a hoax",
            )
        ),
        ("ann", "meet @ 5, 3.5/10 and/or $20", "meet @ 5, 3.5/10 and/or $20"),
    ],
)
def test_handles_as_people_write_them(author, text, expected):
    case = case_of([post(0, author=author, text=text), post(1, parent=0)])
    assert masked(case).snapshot.thread.source.text == expected


@given(
    st.lists(st.from_regex(r"zq[a-z0-9_]{3,10}", fullmatch=True), min_size=2, max_size=5, unique=True),
    st.lists(st.sampled_from([" ", ".", ", ", "-", "\n", "'s ", "(", "", ":", "咳"]), min_size=5, max_size=5),
)
@pytest.mark.slow
def test_no_handle_survives_whatever_stands_beside_it(handles, gaps):
    text = "".join(f"@{handle.upper()}{gap}" for handle, gap in zip(handles, gaps, strict=False))
    posts = [post(0, author=handles[0], text=text), post(1, parent=0, text=" ".join(handles))]
    source, reply = masked(case_of(posts)).snapshot.thread.posts
    numbered = [f"@user{number}" for number in range(1, len(handles) + 1)]
    assert re.findall(r"@user\d", source.text) == reply.text.split() == numbered
    assert "zq" not in source.text.lower()


def test_a_masked_case_hides_a_handle_that_is_written_without_its_sign():
    case = case_of([post(0, text="Ministry denies drjane99 claims"), post(1, parent=0, author="drjane99")])
    plain, hidden = (written(case, mask_handles=mask) for mask in (False, True))
    assert "denies drjane99 claims" in plain and "drjane99" not in hidden


@pytest.mark.parametrize("handles", ["", "@otter @heron ", ".@otter ", "@otter.bsky.social\n"])
def test_only_the_handles_that_open_a_reply_are_set_apart(handles):
    assert wording.addressed(f"{handles}ask @wren first") == (handles, "ask @wren first")
