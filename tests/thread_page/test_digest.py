"""What the replies say, and what the verdict is about."""

import re
from dataclasses import replace

from chtrumor_core.desk.posts.conversation import Conversation
from chtrumor_core.desk.posts.digest import Digest
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import Abstention, CantJudge, PostReading, ThreadReading
from chtrumor_core.ui.thread.digest import digest_panel
from chtrumor_core.ui.thread.verdict import reading_panel
from tests.thread_page.test_panels import drawn, html

SAID = {
    "The <b>dam</b> broke https://example.org/photo": Stance.SUPPORT,
    "Fake": Stance.DENY,
    "@ann FAKE!": Stance.DENY,
    "The water board shows normal levels: https://example.org/levels": Stance.DENY,
    "Which dam? <script>": Stance.QUERY,
    "Look https://example.org/cat https://example.org/levels": Stance.COMMENT,
    "Si kweli": Stance.COMMENT,
}
THREAD = Thread(tuple(Post(id=str(n), text=text) for n, text in enumerate(SAID)))
READ = [PostReading(str(n), None, {stance: 0.9}, 0.1) for n, stance in enumerate(SAID.values())]
READ[-1] = replace(READ[-1], cant_judge=CantJudge.UNKNOWN_LANGUAGE)
READING = ThreadReading("0", {Veracity.FALSE: 1.0}, Veracity.FALSE, tuple(READ))


def test_reasons_come_before_bare_denials_and_copies_are_listed_once():
    digest = Digest.of(THREAD, READING, {})
    assert [post.id for post in digest.best(Stance.DENY, 3)] == ["3", "1"]
    assert digest.links() == [
        ("https://example.org/levels", {Stance.DENY: 1, Stance.COMMENT: 1}),
        ("https://example.org/cat", {Stance.COMMENT: 1}),
    ]


def test_a_label_counts_before_the_model_and_an_unjudged_reply_only_with_one():
    counts = re.compile(r">(?:\W )?(\d+ (?:den|quest|in supp|comm)\w+)<")
    shown = html(drawn(digest_panel, THREAD, READING, {}))
    assert counts.findall(shown) == ["3 denials", "1 question", "0 in support", "1 comment"]
    assert "1 reply is not counted" in shown and "<script>" not in shown
    shown = html(drawn(digest_panel, THREAD, READING, {"6": Stance.DENY, "1": Stance.SUPPORT}))
    assert counts.findall(shown) == ["3 denials", "1 question", "1 in support", "1 comment"]
    assert "2 stances are labels" in shown and "not counted" not in shown


def test_the_verdict_names_its_rumour():
    def shown(reading):
        model = find_model(ModelKind.THREAD)
        return html(drawn(reading_panel, Conversation(THREAD, None, reading), reading, model))

    assert "“<bdi>The &lt;b&gt;dam&lt;/b&gt; broke</bdi>”" in shown(READING)
    debunk = shown(replace(READING, posts=(replace(READ[0], stance={Stance.DENY: 1.0}), *READ[1:])))
    assert "This post denies the rumour." in debunk and "The rumour leans false" in debunk
    unknown = shown(replace(READING, verdict=None, abstention=Abstention.UNKNOWN_LANGUAGE))
    assert "no stances and no verdict" in unknown and "%" not in unknown
