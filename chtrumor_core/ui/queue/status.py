"""The line above the cards: MAP, the model in use, and how the worker is getting on."""

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.claims.related import waiting_count
from chtrumor_core.desk.queue.headline import Basis, Headline
from chtrumor_core.desk.queue.queue import provisional_count, scoring_state
from chtrumor_core.metrics.ranking import RankingReport
from chtrumor_core.metrics.wording import ranking_headline
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.encoders.settings import CT_BERT
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue.queue import MOST_NEWER
from chtrumor_core.ui.queue.held import HeldList, Moment
from chtrumor_core.ui.queue.live import live_chips
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_chips
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown

_POLL_SECONDS = 1.5
# A backlog this small is scored in moments, before anyone has settled into reading.
_FOLLOWED_BACKLOG = 1000
_METRICS_HINT = (
    "MAP: how well the order puts check-worthy posts first, where 1 is perfect. "
    "P@k: the share of the top k labelled posts that are check-worthy."
)


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def status_line(store: Store, view: QueueView, model: ModelFolder, held: HeldList) -> None:
    stream, now, then = view.stream, Moment.now(store), held.moment
    state = scoring_state(store, stream, model.id, then.scores, then.members)
    backlog = state.sources - state.scored
    ungrouped = 0 if backlog > _FOLLOWED_BACKLOG else waiting_count(store)
    regrouped = (now.repeats, now.stories) != (then.repeats, then.stories)
    nobody_acted = (now.annotations, now.triage) == (then.annotations, then.triage)
    screen_is_empty = state.scored == state.newer or held.is_blank
    if now.members != then.members and not screen_is_empty:
        held.filling = False  # posts that arrive while the list is open are announced
    following = held.filling and nobody_acted and max(backlog, ungrouped) <= _FOLLOWED_BACKLOG
    unread = held.unread(store)
    recounted = held.has_old_denials(unread, now)
    fills_empty_list = (state.newer and screen_is_empty) or (recounted and held.is_empty)
    if fills_empty_list or (following and (state.newer or regrouped)):
        held.move_to(now)
        st.rerun()
    # Not at once: the last repeats may have been grouped after `now`.
    if held.filling and not (backlog or ungrouped) and now == Moment.now(store):
        held.filling = False

    provisional = provisional_count(store, stream.id, model.id)
    report, basis = _headline(store, id(store), stream, model.id).now()
    ranked_by = quiet(
        f"Ranked by “{model.name}” ({model.encoder_name} + CNN)", f"Encoder: {model.encoder_names}"
    )
    with st.container(horizontal=True, vertical_alignment="center", key="status-line"):
        show_chips(
            [
                *_metric_parts(report, basis, view),
                ranked_by,
                _other_models(model),
                *live_chips(store, stream),
            ]
        )
        is_behind = (
            state.newer
            or regrouped
            or recounted
            or provisional < held.provisional
            or now.triage != then.triage
        )
        if is_behind and _update_button(state.newer):
            held.move_to(now)
            st.rerun()
    if backlog:
        show_work(store, Duty.SCORING, "Scoring posts", state.scored, state.sources)
    elif provisional:
        doing = f"Rescoring from the top: {provisional:,} scores, marked ≈, are still provisional"
        show_work(store, Duty.SCORING, doing, state.scored - provisional, state.scored)
    elif ungrouped:
        show_work(store, Duty.GROUPING, f"Grouping repeats and stories: {counted(ungrouped, 'post')} to go")
    elif unread:
        show_work(store, Duty.READING, f"Counting denials: {counted(unread, 'thread')} to read")


def _other_models(model: ModelFolder) -> str:
    if model.encoder_name == CT_BERT:
        return ""
    return '<a href="models" title="Build the ranker on the encoder of the paper">Get CT-BERT-CNN</a>'


def _update_button(newer: int) -> bool:
    if newer:
        label = f"Show {counted(newer, 'new post')}" if newer < MOST_NEWER else "Show the new posts"
        return st.button(label, key="update", type="primary", size="small")
    hint = "Cards keep their places while you work. This clears dismissed ones, and takes in what is new."
    icon = ":material/refresh:"
    return st.button("Update the list", key="update", icon=icon, type="tertiary", size="small", help=hint)


def _metric_parts(report: RankingReport, basis: Basis, view: QueueView) -> list[str]:
    if basis.trained_on and not report.labelled:
        return [quiet("No MAP: the ranker saw every labelled post in training")]
    if not report.labelled:
        address = escape(view.address(label=1))
        offer = f'<a href="{address}" title="To measure how good the order is (MAP and P@k)">Label posts</a>'
        return [] if basis.pending or view.labelling else [offer]
    parts = [f'<b class="headline" title="{_METRICS_HINT}">{escape(ranking_headline(report))}</b>']
    if basis.invented:
        hint = "The sample's posts are invented and model-labelled, so these figures prove nothing"
        parts.append(chip("its posts are invented", hint=hint, tint=CAUTION))
    if basis.by_people:
        hint = "Labels given to the top of this queue flatter the model that ordered it"
        parts.append(quiet(f"{basis.by_people:,} labelled here", hint))
    if basis.pending:
        parts.append(quiet(f"{basis.pending:,} more to be scored"))
    if basis.trained_on:
        hint = "They would flatter the figures. The Evaluate page can include them."
        parts.append(quiet(f"{basis.trained_on:,} left out as seen in training", hint))
    return parts


@st.cache_resource(max_entries=16, show_spinner=False)
def _headline(_store: Store, store_id: int, stream: Stream, model_id: str) -> Headline:
    return Headline(_store, stream.id, model_id)
