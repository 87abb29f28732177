"""The stories that are gaining posts."""

from pathlib import Path

import streamlit as st

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.queue.overview import RISING_FROM, blanked_count, rising
from chtrumor_core.desk.queue.standing import Standing, standings
from chtrumor_core.phrasing import counted, day
from chtrumor_core.records.spread import WINDOWS, Period
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue.cards import QueueEntry
from chtrumor_core.store.queue.query import Sort
from chtrumor_core.ui.overview.remembered import remembered
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_note
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts, trained_on_chip
from chtrumor_core.ui.shared.scores import claim_sentence, score_block
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import QUEUE, STORY, errors_shown


@st.fragment
@errors_shown()
def rising_panel(store: Store, stream: Stream, model_id: str) -> None:
    st.html(Path(__file__).with_name("rising.css"))
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.subheader("Rising stories")
    check_worthy = heading.toggle("Check-worthy only")
    view = QueueView(stream, sort=Sort.GROWTH, filters=("worthy",) * check_worthy)
    heading.page_link(QUEUE, label="All stories, by growth", query_params=view.parameters())
    found = remembered(
        store,
        rising,
        stream,
        model_id,
        follows=(triage.latest_event(store), blanked_count(store)),
        check_worthy=check_worthy,
    )
    if found.period is None:
        show_note("No source post has a time, so nothing can be seen to rise.")
        return
    end, window = found.period.last, WINDOWS[found.period.window]
    stretch = f"the {window} up to {minute(end)} UTC than in the {window} before"
    if not found.entries:
        show_note(
            f"No {'check-worthy ' * check_worthy}story has at least {RISING_FROM} more posts in {stretch}."
        )
        return
    show_note(f"How many more posts each has in {stretch}, beside its check-worthiness score.")
    known = standings(store, [entry.claim_id for entry in found.entries if entry.claim_id], by_story=True)
    for entry in found.entries:
        post_id = entry.scored.post.id
        with st.container(border=True, key=f"card-{key_of(post_id)}", horizontal=True, wrap=False):
            st.html(_face(entry, known.get(entry.claim_id or 0, Standing()), found.period))
            st.page_link(STORY, label="Open the story", query_params={**view.parameters(), "post": post_id})


def _face(entry: QueueEntry, standing: Standing, period: Period) -> str:
    spread, post, state = entry.spread, entry.scored.post, standing.state
    bars = "".join(f'<i style="height: {count / max(1, *spread.trend):.0%}"></i>' for count in spread.trend)
    hint = f"Its posts from {day(period.first)} to {day(period.last)}"
    growth = f'<b>{spread.growth:+,}</b><span role="img" aria-label="{hint}" title="{hint}">{bars}</span>'
    facts = [f"<b>{counted(spread.posts, 'post')}</b>", quiet(f"reach {spread.reach:,}")]
    facts += [chip(state.status.label, outline=True)] * (state.status is not Status.NEW)
    facts += [chip(f"Owner: {state.owner}", outline=True)] * bool(state.owner)
    facts += [*post_facts(post, with_reach=False), *[trained_on_chip()] * entry.scored.trained_on]
    title = f'<b class="post-text">{escape(standing.title)}</b>' if standing.title else ""
    body = post_body(post, (), claim_sentence(entry.scored), fold=True)
    return (
        f'<article class="rising"><div class="growth">{growth}</div>{score_block(entry.scored)}'
        f"<div>{title}{body}{byline(facts)}</div></article>"
    )
