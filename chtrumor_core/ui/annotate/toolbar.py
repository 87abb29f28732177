"""What to annotate, and how."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.annotation.queues import SECOND_LOOKS, Assignment
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.annotate.guidelines import NAMES
from chtrumor_core.ui.shared.annotator import annotator, name_field
from chtrumor_core.ui.shared.location import current_stream
from chtrumor_core.ui.shared.url_choices import url_choice, url_toggle

QUEUES = {
    PickedBy.UNCERTAIN: "Most uncertain",
    PickedBy.TOP: "Top ranked",
    PickedBy.MODEL_DISAGREES: "Model disagrees",
    PickedBy.ANNOTATORS_DISAGREE: "Annotators disagree",
    PickedBy.RANDOM: "Random",
}


def stream_choice(streams: Sequence[Stream]) -> Stream:
    """Draws a stream picker that keeps the other choices, such as blind mode.

    The Queue's picker resets them.
    """
    stream = current_stream(streams)
    url_choice("stream", "Stream", {one.name: one.name for one in streams}, dropdown=True)
    return stream


def toolbar(streams: Sequence[Stream]) -> Assignment:
    with st.container(horizontal=True, vertical_alignment="center"):
        stream = stream_choice(streams)
        question = url_choice("question", "Question", NAMES)
        queue = url_choice("queue", "Queue", QUEUES, dropdown=True)
        blind = url_toggle("blind", "Blind", "Hide the model's suggestions, and others' labels and comments.")
        unlabelled = url_toggle(
            "unlabelled",
            "Unlabelled only",
            "Leave out what someone else or a file has labelled. Agreement needs some overlap.",
            disabled=queue in SECOND_LOOKS,
        )
        name_field()
    return Assignment(
        stream=stream,
        question=question,
        queue=queue,
        annotator=annotator(),
        blind=blind,
        unlabelled=unlabelled,
    )
