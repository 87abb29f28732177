"""The Thread page's panels, without a browser or a worker."""

import json
import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from chtrumor_core.desk import access
from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import known_claims
from chtrumor_core.desk.posts.conversation import Conversation
from chtrumor_core.desk.team import team_file
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.catalog.track_record import track_record
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import Abstention
from chtrumor_core.store.predictions import probes
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import escape
from chtrumor_core.ui.thread.charts import graph_panel, timeline_panel
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.ui.thread.decision import desk_verdict
from chtrumor_core.ui.thread.effects import attention_with_effects
from chtrumor_core.ui.thread.heatmap import attention_panel
from chtrumor_core.ui.thread.tree import show_tree
from chtrumor_core.ui.thread.verdict import reading_panel, show_cautions
from tests.thread_page.readings import reading_of, study_of
from tests.workspaces import add, blank_sqlite_store, post, tweet_id


def drawn(panel, *arguments):
    def script(panel, arguments):
        panel(*arguments)

    app = AppTest.from_function(script, args=(panel, arguments), default_timeout=120).run()
    assert not app.exception
    return app


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def columns(app):
    """Of the last heatmap, by their headings."""
    figure = json.loads(app.get("plotly_chart")[-1].proto.spec)
    cells = ([row[0].replace("&#37;", "%") for row in trace["text"]] for trace in figure["data"])
    return dict(zip(figure["layout"]["xaxis"]["ticktext"], cells, strict=True))


def thread_with(replies):
    return Thread((post(0, text="Garlic  cures\nit"), *(post(n, 0) for n in range(1, replies + 1))))


@pytest.fixture
def opened():
    store, thread = blank_sqlite_store(), thread_with(3)
    conversation = Conversation(thread, None, reading_of(thread, Veracity.FALSE))
    yield OpenThread(store, add(store, "Posts", thread.posts), conversation, *map(find_model, ModelKind))
    store.close()


@pytest.mark.parametrize(
    ("replies", "abstention", "why"),
    [
        (1, Abstention.FEW_REPLIES, "1 reply is too few"),
        (9, Abstention.UNSURE, "not sure enough"),
        (0, None, "no replies"),
    ],
)
def test_without_a_verdict_it_says_why_and_still_shows_the_probabilities(replies, abstention, why):
    reading = reading_of(thread := thread_with(replies), None, abstention)
    shown = html(
        drawn(reading_panel, Conversation(thread, None, reading), reading, find_model(ModelKind.THREAD))
    )
    assert "No verdict" in shown and why in shown and "Leans" not in shown and "was right" not in shown
    assert re.findall(r"<span>(\d+)%</span>", shown) == ["20", "50", "30"]


def test_a_leaning_comes_with_its_track_record_and_is_not_the_desks_verdict(opened):
    shown = html(drawn(reading_panel, opened.conversation, opened.conversation.reading, opened.model))
    assert "Leans false" in shown
    assert escape(f"Not a fact-check. {track_record(opened.model.training, Veracity.FALSE)}") in shown
    assert "None yet" in html(drawn(desk_verdict, opened))


def test_it_says_what_was_left_out_and_who_filled_the_thread():
    thread = Thread(tuple(replace(one, author="<b>bo") for one in thread_with(9).posts))
    shown = html(drawn(show_cautions, thread, reading_of(thread, left_out=2)))
    assert "limit of 8 posts. It left out the latest 2 replies" in shown and "@&lt;b&gt;bo" in shown


def test_the_heatmap_shows_five_posts_and_then_every_one():
    thread = thread_with(59)
    app = drawn(attention_panel, thread, reading_of(thread))
    assert re.findall(r">Post (\d+)<", html(app)) == ["59", "58", "57", "56", "55"]
    assert columns(app)["Comment"] == ["70%"] * 5 and "Effect" not in columns(app)
    app.toggle[0].set_value(True).run()
    seen = []
    for number in (1, 2, 3):
        app.session_state[f"heatmap-page-{key_of(thread.id)}"] = number
        seen += re.findall(r">Post (\d+)<", html(app.run()))
    assert seen == [str(number) for number in range(59, 0, -1)] and "Source:" in html(app)


def test_effects_are_asked_for_and_then_stand_beside_the_weights(opened):
    app = drawn(attention_with_effects, opened, opened.conversation.reading)
    assert columns(app)["Effect"] == ["…", "…", "…", "–"]
    with opened.store.writing() as connection:
        key, _ = probes.latest_waiting(connection)
        probes.save_answer(connection, key, study_of({tweet_id(3): 0.42, tweet_id(2): 0.515}))
    shown = columns(app.run())
    assert shown["Attention"] == ["40.0%", "30.0%", "20.0%", "10.0%"]
    assert shown["Effect"] == ["+8.0", "−1.5", "–", "–"]


def test_a_thread_that_is_not_stored_gets_a_read_only_tree(home):
    thread = thread_with(2)
    (tree,) = drawn(show_tree, thread, reading_of(thread)).get("bidi_component")
    data = json.loads(tree.proto.json)
    assert ([row["weight"] for row in data["rows"]], data["correctable"]) == (["33.3%", "50.0%"], False)
    assert not home.exists()


def test_charts_are_drawn_only_once_unfolded(opened):
    graph, timeline = drawn(graph_panel, opened, opened.conversation.reading), drawn(timeline_panel, opened)
    for app, key in ((graph, "fold-graph"), (timeline, "fold-stances")):
        assert not app.get("plotly_chart")
        app.session_state[key] = True
        assert len(app.run().get("plotly_chart")) == 1


def test_the_claim_starts_as_the_source_and_only_other_words_are_stored(opened):
    def statements():
        found = triage.states(opened.store, known_claims(opened.store, [tweet_id(0)]))
        return [state.statement for state in found.values()]

    app = drawn(desk_verdict, opened)
    assert (app.text_area[0].value, statements()) == ("Garlic cures it", [])
    for typed, stored in [("Ours", "Ours"), ("Garlic cures it ", None), ("Again", "Again"), ("", None)]:
        app.text_area[0].set_value(typed).run()
        assert (app.text_area[0].value, statements()) == (stored or "Garlic cures it", [stored])
    app.text_area[0].set_value("long " * 300).run()
    assert "Not saved" in html(app) and (app.text_area[0].value, statements()) == ("long " * 300, [None])


@pytest.mark.parametrize("role", ["annotators", "editors"])
def test_only_an_editor_can_reword_the_claim(opened, monkeypatch, role):
    team_file().write_text(f'{role} = ["ann@example.org"]\nadmins = ["ada@example.org"]\n')
    monkeypatch.setattr(access, "_identify", lambda: "ann@example.org")
    assert drawn(desk_verdict, opened).text_area[0].disabled == (role == "annotators")
