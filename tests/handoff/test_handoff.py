"""From a desk's work to its exports, through the command."""

import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import handoff
from chtrumor_core.desk.claims.claims import claim_of, claims_of, merge
from chtrumor_core.desk.claims.triage import add_note, change
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.desk.stories.arranging import rename
from chtrumor_core.errors import ModelError
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.models.catalog import library
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.records.triage import Verdict
from tests.workspaces import RANKER, READER, add, post, read_thread, score, thread_of, tweet_id


@pytest.fixture(autouse=True)
def models(monkeypatch):
    ids = {"ranker": RANKER, "thread": READER}
    monkeypatch.setattr(
        library, "find_model", lambda kind: SimpleNamespace(id=ids[kind], encoder_name="tiny")
    )


def decide(store, number, **fields):
    claim_id = claim_of(store, tweet_id(number))
    change(store, [claim_id], "Ana", **fields)
    return claim_id


def table(result):
    return list(csv.DictReader(io.StringIO(result.out.removeprefix("\ufeff"))))


def test_the_shortlist_holds_open_claims_by_harm_then_score(store, chtrumor):
    add(store, "monday", [post(number) for number in range(7)])
    add(store, "tuesday", [post(7)])
    score(store, {0: 0.9, 1: 0.2, 2: 0.6, 3: 0.7})
    decide(store, 0, status="to-check", harm="low")
    decide(store, 1, status="checking", harm="high")
    for number, status in {2: "to-check", 3: "checking", 4: "done", 5: "dismissed", 7: "to-check"}.items():
        decide(store, number, status=status)

    def texts(*options):
        return [row["text"] for row in table(chtrumor("export", "shortlist", "--format", "csv", *options))]

    assert texts("--stream", "monday") == ["Post 1", "Post 3", "Post 2", "Post 0"]
    assert texts() == ["Post 1", "Post 3", "Post 2", "Post 7", "Post 0"]


def test_a_merged_claim_is_briefed_once_with_all_its_notes_and_its_longest_thread(store, chtrumor):
    replies = [post(2, parent=0), post(3, parent=1), post(4, parent=1)]
    add(store, "monday", [post(0, reposts=5), post(1, reposts=7), *replies])
    score(store, {0: 0.3, 1: 0.8})
    first, second = (decide(store, number, status="to-check") for number in (0, 1))
    for number, claim_id in enumerate((first, second)):
        read_thread(store, thread_of(store, tweet_id(number)))
        add_note(store, claim_id, "Ben", f"Call {number}", [f"https://example.org/{number}"])
    merge(store, [second], first, "Ana")

    (row,) = table(chtrumor("export", "shortlist", "--format", "csv"))
    assert [row[name] for name in ("post_count", "reposts", "model_reply_count")] == ["2", "12", "2"]
    assert (float(row["model_score"]), row["model_leaning"], row["verdict"]) == (0.8, "false", "")
    assert "Call 0 https://example.org/0" in row["notes"] and "Call 1" in row["notes"]


def test_the_shortlist_has_the_name_the_rating_and_the_denials_that_the_card_shows(store, chtrumor):
    replies = [post(1, parent=0, stance=Stance.DENY), post(2, parent=0), post(3, parent=0)]
    add(store, "monday", [post(0), *replies])
    score(store, {0: 0.8})
    read_thread(store, thread_of(store, tweet_id(0)))  # as comments
    annotate(store, tweet_id(2), Question.STANCE, Stance.DENY, "Ana")
    story_id = decide(store, 0, status="checking", verdict="mostly-false", rating="Three Pinocchios")
    rename(store, story_id, "Salt gargle", "Ana")

    for options in ((), ("--stream", "monday")):
        (row,) = table(chtrumor("export", "shortlist", "--format", "csv", *options))
        assert (row["story_name"], row["rating"]) == ("Salt gargle", "Three Pinocchios")
        counts = ("denial_count", "reply_count", "labelled_reply_count", "model_denial_count")
        assert [row[name] for name in counts] == ["2", "3", "2", "0"]
    briefing = chtrumor("export", "shortlist").out
    assert "**Name:** Salt gargle" in briefing and "2 of 3 deny (2 labelled)" in briefing


def test_the_shortlist_counts_the_denials_under_the_cards_post_even_before_it_is_read(store, chtrumor):
    longer = [post(1), *(post(number, parent=1) for number in (3, 4, 5))]
    add(store, "monday", [post(0), post(2, parent=0, stance=Stance.DENY), *longer])
    score(store, {0: 0.8, 1: 0.3})
    read_thread(store, thread_of(store, tweet_id(1)))
    first, second = (decide(store, number, status="to-check") for number in (0, 1))
    merge(store, [second], first, "Ana")

    (row,) = table(chtrumor("export", "shortlist", "--format", "csv"))
    assert [row[name] for name in ("denial_count", "reply_count", "model_reply_count")] == ["1", "1", "3"]


def test_the_shortlist_comes_out_without_a_model(store, chtrumor, monkeypatch):
    def damaged(kind):
        raise ModelError("damaged")

    add(store, "monday", [post(0)])
    decide(store, 0, status="to-check", owner="Ben")
    monkeypatch.setattr(library, "find_model", damaged)
    assert "**Owner:** Ben" in chtrumor("export", "shortlist").out


def test_checks_read_back_as_the_desk_stated_them(store, chtrumor, tmp_path):
    add(store, "monday", [post(number, author="someone") for number in range(len(Verdict))])
    expected = [
        (
            f"Café {number} cures it </script> for $5 & less",
            verdict.label,
            f"https://example.org/{number}?a=1&b=2",
        )
        for number, verdict in enumerate(Verdict)
    ]
    for number, (verdict, (statement, _, url)) in enumerate(zip(Verdict, expected, strict=True)):
        decide(store, number, status="done", statement=statement, verdict=verdict, published_url=url)
    path = tmp_path / "checks.json"
    result = chtrumor("export", "checks", "--newsroom", "The Desk", "-o", path)
    assert result.err == "Exported 6 of 6 finished checks.\n"

    read = list(read_fact_checks([path]))
    assert [(check.claim, check.rating, check.url) for check in read] == expected
    assert {(check.publisher, check.published) for check in read} == {("The Desk", datetime.now(UTC).date())}
    text = path.read_text(encoding="utf-8")
    assert [review["reviewRating"].get("ratingValue") for review in json.loads(text)] == [1, 2, 3, 4, 5, None]
    assert not any(private in text for private in ("Post ", "someone", "Ana", "</script"))


def test_each_finished_check_that_is_left_out_is_named_with_the_reason(store, chtrumor):
    add(store, "monday", [*(post(number) for number in range(5)), post(5, invented=True), post(6, parent=2)])
    read_thread(store, thread_of(store, tweet_id(2)))  # the model's verdict is no verdict
    whole = {"statement": "Garlic cures it", "verdict": "false"}
    kept = decide(store, 0, status="done", **whole)
    unstated = decide(store, 1, status="done", verdict="false")
    undecided = decide(store, 2, status="done", statement="Heat kills it")
    bare = decide(store, 3, status="done")
    decide(store, 4, status="checking", **whole)
    invented = decide(store, 5, status="done", **whole)

    result = chtrumor("export", "checks")
    (review,) = json.loads(result.out)
    assert review["identifier"] == f"claim-{kept}" and not {"author", "url"} & set(review)
    for expected in [
        f"warning: Left out claim {unstated}: no stated claim;",
        f"warning: Left out claim {undecided}: no verdict;",
        f"warning: Left out claim {bare}: no stated claim and no verdict",
        f"warning: Left out claim {invented}: invented",
        f"warning: No link to a published check for claim {kept}.",
        "Add --newsroom NAME",
        "Exported 1 of 5",
    ]:
        assert expected in result.err


def test_deleting_the_sample_does_not_make_its_checks_real(store, chtrumor):
    sample = add(store, "sample", [post(0, invented=True)])
    claim_id = decide(store, 0, status="done", statement="Garlic cures it", verdict="false")
    delete_stream(store, sample)
    result = chtrumor("export", "checks")
    assert json.loads(result.out) == [] and f"Left out claim {claim_id}" in result.err


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["shortlist", "-o", "a.HTML"], b"<!doctype"),
        (["shortlist", "-o", "a.md"], b"# Shortlist"),
        (["shortlist", "--format", "markdown", "-o", "a.html"], b"# Shortlist"),
        (["shortlist", "-o", "a.xlsx"], b"PK"),
        (["checks", "-o", "a.jsonld"], b"[]"),
        (["posts", "-o", "a.json"], b"\xef\xbb\xbfid,"),
    ],
)
def test_the_format_follows_the_option_or_else_the_name(chtrumor, tmp_path, arguments, start):
    path = tmp_path / arguments[-1]
    assert not chtrumor("export", *arguments[:-1], path).failed
    assert path.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("what", "options", "name"),
    [("shortlist", [], "a.pdf"), ("checks", ["--format", "csv"], "a"), ("posts", ["--format", "html"], "a")],
)
def test_a_format_that_does_not_fit_is_refused_and_the_file_kept(chtrumor, tmp_path, what, options, name):
    (tmp_path / name).write_text("earlier")
    result = chtrumor("export", what, *options, "-o", tmp_path / name)
    assert result.failed and "Use --format" in result.err
    assert (tmp_path / name).read_text() == "earlier"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_failed_export_names_its_file(store, chtrumor):
    add(store, "monday", [post(0)])
    result = chtrumor("export", "posts", "-o", "/dev/full")
    assert result.failed and "Can't write /dev/full: No space left" in result.err


def test_the_briefing_agrees_with_the_card_and_keeps_links_apart(store, chtrumor):
    copies = [post(number, text="Garlic cures it", reposts=100) for number in range(3)]
    stream = add(store, "monday", [*copies, post(3, text="Eat garlic to be cured", reposts=5)])
    score(store, {0: 0.5, 1: 0.5, 2: 0.5, 3: 0.9})
    *_, other = ids = claims_of(store, [tweet_id(number) for number in range(4)]).values()
    claim_id = merge(store, [other], min(ids), "Ana")
    change(store, [claim_id], "Ana", status="to-check")
    add_note(
        store,
        claim_id,
        "Ana",
        "See https://a.example/1,https://b.example",
        ["https://c.example,www.d.example"],
    )
    (briefed,) = handoff.shortlist(store, stream).claims
    assert (briefed.reposts, briefed.posts[0].id) == (105, tweet_id(3))
    page = chtrumor("export", "shortlist", "--format", "html").out
    for address in ("a.example/1", "b.example", "c.example", "www.d.example"):
        assert f'href="https://{address}"' in page
