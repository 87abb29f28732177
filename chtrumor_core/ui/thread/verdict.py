"""The model's reading of a thread: a leaning and its track record, or why there is none."""

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.posts.conversation import Conversation, open_conversation, read_next
from chtrumor_core.models.catalog.card import describe_network, second_encoder
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.catalog.track_record import track_record
from chtrumor_core.phrasing import counted, first_words
from chtrumor_core.records.cautions import CautionKind, cautions
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import Abstention, CantJudge, ThreadReading
from chtrumor_core.ui.shared.markup import escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.palette import VERACITY_COLOURS
from chtrumor_core.ui.shared.posts import trained_on_chip
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.writers.links import split_at_links

_RUMOUR_CHARACTERS = 110


def model_verdict(opened: OpenThread) -> None:
    thread, reading = opened.conversation.thread, opened.conversation.reading
    if not thread.replies:
        show_message("info", "This post has no replies here, so the model gives no verdict.")
        if opened.conversation.scored is None:
            _wait(opened, Duty.SCORING, "Scoring the post")
    elif reading is None:
        read_next(opened.store, thread)
        _wait(opened, Duty.READING, "Reading the replies")
    else:
        reading_panel(opened.conversation, reading, opened.model)


def reading_panel(conversation: Conversation, reading: ThreadReading, model: ModelFolder) -> None:
    if reading.abstention is Abstention.UNKNOWN_LANGUAGE:
        message = "The model can't read this post's language, so it gives no stances and no verdict."
        if second_encoder(model.settings) and reading.posts[0].cant_judge is CantJudge.NOT_ENGLISH:
            message += " Its encoder for other languages could not be downloaded. Go online, and restart."
        show_message("info", message)
        return
    if reading.verdict:
        why = ""
        footing = f"Not a fact-check. {track_record(model.training, reading.verdict)} Chance is 1 in 3."
    else:
        why = f"<div>{escape(_why_not(reading))}</div>"
        footing = "This is common. The figures are a rough reading, and not a fact-check."
    bars = "".join(
        f'<span>{name.capitalize()}</span><div class="bar" style="--tint: {VERACITY_COLOURS[name]}">'
        f'<i style="width: {probability:.1%}"></i></div><span>{probability:.0%}</span>'
        for name, probability in reading.veracity.items()
    )
    seen = trained_on_chip() if reading.trained_on else ""
    st.html(
        f'<div class="quiet small">The model\'s reading of the replies</div>'
        f'<div class="chips"><div class="verdict model">{reading.leaning}</div>{seen}</div>{why}'
        f'<div class="rumour">{_rumour(conversation, reading)}</div>'
        f'<div class="bars{" withheld" * (not reading.verdict)}">{bars}</div>'
        f'<div class="quiet small footing">{escape(footing)}</div>'
    )


def _rumour(conversation: Conversation, reading: ThreadReading) -> str:
    if reading.source_denies:
        return "<b>This post denies the rumour.</b> The verdict is on that rumour, not on the post."
    scored = conversation.scored
    text = scored.sentence.text if scored and scored.sentence else conversation.thread.source.text
    words = "".join(part for part, is_link in split_at_links(text) if not is_link)
    quoted = first_words(words, _RUMOUR_CHARACTERS)
    return f"{quiet('The rumour:')} “<bdi>{escape(quoted)}</bdi>”" if quoted else ""


def show_cautions(thread: Thread, reading: ThreadReading | None) -> None:
    """What to know before quoting the reading."""
    for caution in cautions(thread, reading):
        if caution.kind is not CautionKind.SOURCE_DENIES:  # that stands beside the verdict
            show_message(
                "warning", caution.message + (f" It is @{caution.account}." if caution.account else "")
            )
    if reading and reading.left_out:
        show_message(
            "warning",
            f"This thread is past the model's limit of {len(reading.posts):,} posts. It left out the latest "
            f"{counted(reading.left_out, 'reply', 'replies')}, which the tree marks “not read”.",
        )


def show_credit(model: ModelFolder) -> None:
    show_note(
        f"Read by the model “{model.name}”, {describe_network(model.settings)} on {model.encoder_names}."
    )


def _why_not(reading: ThreadReading) -> str:
    replies = len(reading.judged_replies)
    if not replies:
        return "There are no replies that the model can read."
    if reading.abstention is Abstention.FEW_REPLIES:
        return f"{counted(replies, 'reply is', 'replies are')} too few to go on."
    return "The model is not sure enough of any answer."


@st.fragment(run_every=1)
@errors_shown()
def _wait(opened: OpenThread, duty: Duty, task: str) -> None:
    now = open_conversation(opened.store, opened.conversation.thread.id, opened.ranker.id, opened.model.id)
    if now != opened.conversation:
        st.rerun()
    show_work(opened.store, duty, task)
