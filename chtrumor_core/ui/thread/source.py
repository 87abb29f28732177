"""The source post, at the top of the page."""

import streamlit as st

from chtrumor_core.records.conversations import is_reply
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import Question
from chtrumor_core.ui.queue.card import score_suggestion
from chtrumor_core.ui.shared.labelling import Suggestion, label_chips, label_control
from chtrumor_core.ui.shared.markup import quiet, show_chips, show_note
from chtrumor_core.ui.shared.scores import score_line, source_html
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread, stance_chip


@st.fragment
@errors_shown()
def source_panel(opened: OpenThread) -> None:
    thread, scored = opened.conversation.thread, opened.conversation.scored
    post = thread.source
    st.html(source_html(post, scored))
    if is_reply(post):
        show_note("This is itself a reply. It stands in for the source, which has not been imported.")

    label = opened.label(post, Question.CHECK_WORTHY)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="source-worth"):
        show_chips([*score_line(scored), *label_chips(post, label)])
        suggestion = score_suggestion(scored, opened.ranker.id)
        label_control(opened.store, post.id, Question.CHECK_WORTHY, label, suggestion, PickedBy.THREAD)
    if thread.replies:
        label, read = opened.label(post, Question.STANCE), opened.readings.get(post.id)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="source-stance"):
            show_chips([quiet("Stance"), stance_chip(read) if read else "", *label_chips(post, label)])
            suggestion = Suggestion(read.likeliest_stance, opened.model.id) if read else None
            label_control(opened.store, post.id, Question.STANCE, label, suggestion, PickedBy.THREAD)
