"""What the upload panel offers for a file of tweet ids alone."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.live.collecting import DEFAULT_CAP
from chtrumor_core.desk.live.fetching import cost_sentence, ids_to_fetch, submit_ids
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.live.links import Service
from chtrumor_core.live.services import obstacle
from chtrumor_core.live.x import prices
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.ui.live import jobs
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.sources.imports import open_stream


@errors_shown()
def offer_to_fetch_ids(store: Store, ids: Sequence[str], stream_name: str) -> None:
    show_message(
        "info", f"This file lists {counted(len(ids), 'tweet id')} without the texts. X can send them."
    )
    if missing := obstacle(Service.X):
        show_note(missing)
        return
    key = f"ids-{key_of(' '.join(ids))}"
    wanted, stored = ids_to_fetch(store, ids)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stream = st.text_input("Into the stream", stream_name, MAX_NAME_LENGTH, f"name-{key}", width=320)
        cap = st.number_input(
            "Most posts to fetch", 1, len(ids), min(len(ids), DEFAULT_CAP), key=f"cap-{key}", width=170
        )
        clicked = st.button("Fetch from X and rank", type="primary", key=key, disabled=jobs.is_running(key))
    free = f" The workspace already has {len(stored):,}, which cost nothing." if stored else ""
    cost = cost_sentence(min(cap, len(wanted)) * prices.COLLECTED_POST)
    show_note((cost + free).strip())
    if clicked:
        jobs.start(key, submit_ids(store, ids, stream, annotator(), cap))

    def open_queue(result: jobs.Result) -> None:
        if not (result["gone"] or result["notes"]):  # Otherwise the user should read the note first.
            open_stream(result["stream"])

    result = jobs.show_job(store, key, "Fetching posts from X", open_queue)
    jobs.show_result(result)
    if result and result["added"] and st.button("Open the queue", key=f"open-{key}"):
        open_stream(result["stream"])
