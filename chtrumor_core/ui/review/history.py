"""Everything that anyone has said about a post."""

from datetime import datetime

import streamlit as st

from chtrumor_core.desk.annotation.disputes import History, history_of, latest_answers
from chtrumor_core.phrasing import cut_to
from chtrumor_core.records.labels import Annotation, Origin, PickedBy, Remark, RemarkKind
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.annotate.guidelines import NAMES
from chtrumor_core.ui.annotate.items import page_link
from chtrumor_core.ui.annotate.toolbar import QUEUES
from chtrumor_core.ui.shared.labelling import answer_word
from chtrumor_core.ui.shared.markup import escape, show_message, show_note, show_table
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts
from chtrumor_core.ui.shared.widgets import showing

_LATEST_SHOWN = 50
_EXCERPT = 90
_PLACES = {
    PickedBy.QUEUE: "on the Queue page",
    PickedBy.THREAD: "on the Thread page",
    **{queue: f"in the “{name}” queue" for queue, name in QUEUES.items()},
}
_REMARKS = {
    RemarkKind.COMMENT: "Commented",
    RemarkKind.FLAG: "Flagged it",
    RemarkKind.UNFLAG: "Lifted the flag",
    RemarkKind.SKIP: "Skipped it",
    RemarkKind.UNSKIP: "Undid the skip",
}


def history_panel(store: Store, stream: Stream) -> None:
    def look_up() -> None:
        st.query_params["post"] = st.session_state["history-post"].strip()

    post_id = st.query_params.get("post", "")
    showing(
        post_id,
        st.text_input,
        "Post id",
        key="history-post",
        on_change=look_up,
        placeholder="A post's id",
        label_visibility="collapsed",
        width=420,
    )
    if history := history_of(store, stream, post_id):
        with st.container(border=True):
            facts = [*post_facts(history.post), page_link("thread", "Thread ↗", stream, post=post_id)]
            st.html(post_body(history.post) + byline(facts))
            history_table(history)
    elif post_id:
        show_message(
            "warning", f"The post {post_id} is not in this workspace. Check its id, or pick one below."
        )
    _latest(store, stream)


def history_table(history: History) -> None:
    if not history.events:
        show_note("Nobody has labelled this post yet.")
        return
    show_table(
        [
            {
                "When (UTC)": _when(event.created_at),
                "Who": event.annotator,
                "Question": NAMES.get(event.question, event.question.replace("_", " ").capitalize()),
                "What": _REMARKS[event.kind] if isinstance(event, Remark) else _what(event),
                "Details": (event.comment or "") if isinstance(event, Remark) else _circumstances(event),
            }
            for event in history.events
        ]
    )


def _latest(store: Store, stream: Stream) -> None:
    st.subheader("Latest answers and rulings")
    rows = ""
    for one, text in latest_answers(store, stream.id, _LATEST_SHOWN):
        cells = (_when(one.created_at), one.annotator, NAMES[one.question], _what(one))
        excerpt = cut_to(text, _EXCERPT) or one.post_id
        link = page_link("review", excerpt, stream, view="history", post=one.post_id)
        rows += f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}<td>{link}</td></tr>"
    if not rows:
        show_note("Nobody has labelled a post in this stream yet.")
        return
    head = "".join(f"<th>{name}</th>" for name in ("When (UTC)", "Who", "Question", "What", "Post"))
    st.html(f'<table class="plain flows"><tr>{head}</tr>{rows}</table>')


def _when(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M:%S}"


def _what(annotation: Annotation) -> str:
    if annotation.value is None:
        return f"Took the {'ruling' if annotation.origin is Origin.RULING else 'answer'} back"
    verb = {Origin.PERSON: "Answered", Origin.FILE: "Came labelled", Origin.RULING: "Ruled"}[
        annotation.origin
    ]
    return f"{verb}: {answer_word(annotation.value)}"


def _circumstances(annotation: Annotation) -> str:
    parts = [
        annotation.picked_by and _PLACES.get(annotation.picked_by),
        "blind" * annotation.blind,
        annotation.suggestion and f"the model suggested {answer_word(annotation.suggestion)}",
    ]
    return ", ".join(filter(None, parts))
