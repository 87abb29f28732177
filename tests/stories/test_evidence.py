"""Evidence, the draft that is made from it, and the board."""

import json
import re
from dataclasses import replace

from markdown_it import MarkdownIt

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import handoff, triage
from chtrumor_core.desk.claims.newsroom import name_newsroom
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.desk.stories import arranging, evidence, stories
from chtrumor_core.desk.stories.board import board
from chtrumor_core.desk.stories.drafting import draft_of
from chtrumor_core.records.evidence import Exhibit, Kind
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.records.triage import Status
from chtrumor_core.store.live import origins
from tests.stories.rumours import START, WELLS, arrive, claim, decide, story, two_rumours
from tests.workspaces import (
    RANKER,
    READER,
    add,
    copies,
    only_sqlite,
    post,
    read_thread,
    thread_of,
    tweet_id,
)


@only_sqlite
def test_replies_give_denials_and_links_by_site_and_accounts_go_by_reach(store):
    stream = two_rumours(store)
    replies = [
        post(20, 2, text="Tests found nothing https://t.co/a", links=("https://www.water.example/tests",)),
        post(21, 2, text="See https://blog.example/1 and https://blog.example/2"),
        post(22, 1, text="Says who?"),
    ]
    add(store, "tips", replies)
    read_thread(store, thread_of(store, tweet_id(2)))
    annotate(store, tweet_id(20), Question.STANCE, "deny", "Ann")
    seen = stories.appearances(store, story(store, 1))
    found = evidence.replies_to(store, seen, READER, stream)
    assert ([one.id for one in found.denials], found.unread) == ([tweet_id(20)], 1)
    assert list(found.sites) == ["water.example", "blog.example"]
    assert found.sites["water.example"] == {"https://www.water.example/tests": {Stance.DENY: 1}}
    assert [(one.post.author, one.reach) for one in evidence.carriers(seen)] == [
        ("user2", 3),
        ("user1", 2),
        ("user0", 1),
    ]


def test_a_draft_holds_what_was_pinned_and_only_the_links_and_handles_that_were_chosen(store):
    stream = two_rumours(store)
    arrive(
        store,
        {6: f"{WELLS} @neighbour 07700 900123 </script> *agents*"},
        url="https://x.com/secretive/status/6",
        author="secretive",
    )
    name_newsroom(store, "The Bugle", "https://bugle.example")
    key = claim(store, 1)
    triage.change(
        store,
        story(store, 1).states,
        "Ann",
        status="done",
        verdict="false",
        statement="Wells </script> *bad*",
    )
    triage.add_note(store, key, "Ann", "Our source is Deep Well")
    appearance = Exhibit(Kind.APPEARANCE, *copies(store, 6))
    for exhibit in (appearance, appearance, Exhibit(Kind.LINK, url="https://water.example/tests")):
        evidence.pin(store, key, exhibit, "Bo", claim(store, 6))
    assert [pin.by for pin in evidence.pins_of(store, story(store, 1))] == ["Bo", "Bo"]

    draft = draft_of(store, key)
    for page in (draft.page(), MarkdownIt().render(draft.markdown())):
        shown = (
            "Fact-check: “Wells &lt;/script&gt; *bad*”",
            "@… [phone]",
            "Rating: False",
            "An account on X, 1 May 2024",
            "Reviewed by Ann for",
        )
        assert [words for words in (*shown, 'href="https://water.example/tests"') if words not in page] == []
        assert [words for words in ("secretive", "neighbour", "Deep Well", "soldiers") if words in page] == []
    assert draft.page().count("</script>") == 1
    assert json.loads(draft.review())["itemReviewed"] == {
        "@type": "Claim",
        "datePublished": START.date().isoformat(),
    }
    assert replace(draft, invented=True).review() is None

    evidence.disclose(store, key, appearance.key, shows_link=True, shows_handle=True)
    delete_stream(store, stream)
    item = json.loads(draft_of(store, key).review())["itemReviewed"]
    assert (item["author"]["name"], item["appearance"]) == ("@secretive", [item["firstAppearance"]])
    assert item["firstAppearance"]["url"] == "https://x.com/secretive/status/6"
    assert handoff.finished_checks(store, None).ready[0].pins == draft_of(store, key).check.pins

    with store.writing() as connection:
        origins.blank(connection, copies(store, 6))
    assert "secretive" not in draft_of(store, key).page()
    evidence.unpin(store, key, appearance.key, "Bo")
    assert len(evidence.pins_of(store, story(store, 1))) == 1


@only_sqlite
def test_a_pin_goes_along_with_its_wording(store):
    two_rumours(store)
    evidence.pin(store, claim(store, 1), Exhibit(Kind.APPEARANCE, *copies(store, 2)), "Bo", claim(store, 2))
    arranging.split(store, claim(store, 1), [claim(store, 2)], "Bo")
    assert [len(evidence.pins_of(store, story(store, number))) for number in (1, 2)] == [0, 1]


def test_the_board_has_a_card_for_each_story_and_an_undo_does_not_restart_its_wait(store):
    two_rumours(store)
    decide(store, 4, Status.TO_CHECK)
    decide(store, 1, Status.TO_CHECK)
    waiting = board(store, RANKER)[Status.TO_CHECK]
    assert [(one.check.id, one.posts) for one in waiting] == [(claim(store, 4), 2), (claim(store, 1), 3)]
    triage.undo(store, decide(store, 4, Status.DISMISSED), "Ann")
    assert board(store, RANKER)[Status.TO_CHECK] == waiting


def test_the_board_shows_the_post_of_the_storys_card(store):
    two_rumours(store)
    arrive(store, {0: f"{WELLS} foreign agents"})  # the last to come, and the best
    decide(store, 1, Status.TO_CHECK)
    assert [one.post.id for one in board(store, RANKER)[Status.TO_CHECK]] == [tweet_id(0)]


@only_sqlite
def test_a_pinned_note_is_in_the_draft_with_its_sources(store):
    two_rumours(store)
    note = Exhibit(Kind.NOTE, text="The <b>lab</b> found *nothing*.\n\nhttps://water.example/tests")
    evidence.pin(store, claim(store, 1), note, "Bo")
    draft = draft_of(store, claim(store, 1))
    for page in (draft.page(), MarkdownIt().render(draft.markdown())):
        assert "<h2>What we found</h2>\n<p>The &lt;b&gt;lab&lt;/b&gt; found *nothing*.</p>" in page
        assert re.search('Source: <a [^>]*href="https://water.example/tests"', page)
