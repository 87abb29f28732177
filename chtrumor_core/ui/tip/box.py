"""The box that takes a tip, and the wait for the worker."""

import time

import streamlit as st

from chtrumor_core.desk.background import Duty, activity
from chtrumor_core.desk.tips.tips import Findings, Tip, is_answered, send_tip, take_findings, warm_up
from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown

_TIP, _FINDINGS, _WARMED_AT, _POLLED = "tip", "tip-findings", "tip-warmed-at", "tip-polled"
_SECONDS_WARM = 120
# Most answers come this soon, and waiting for them here spares drawing the page again.
_SECONDS_IN_PLACE, _SECONDS_BETWEEN_LOOKS = 3.0, 0.05


def tip_box(store: Store) -> Tip | None:
    """Returns the latest tip, which lives in the session and goes with it."""
    with st.container():  # outside a container, Streamlit pins it to the foot of the page
        sent = st.chat_input(
            "Paste a message, or drop a picture",
            key="tip-box",
            max_chars=limits.TEXT_CHARACTERS // 2,
            accept_file=True,
            file_type=["png", "jpg", "jpeg", "webp"],
            max_upload_size=limits.PICTURE_BYTES // limits.MEBIBYTE,
        )
    if sent:
        for key in (_TIP, _FINDINGS, _POLLED):
            st.session_state.pop(key, None)
        st.session_state[_WARMED_AT] = time.time()
        st.session_state[_TIP] = send_tip(store, sent.text, sent.files[0].getvalue() if sent.files else None)
    elif time.time() - st.session_state.get(_WARMED_AT, 0) > _SECONDS_WARM:
        st.session_state[_WARMED_AT] = time.time()
        warm_up(store)
    return st.session_state.get(_TIP)


def findings_for(store: Store, tip: Tip) -> Findings | None:
    """Returns the worker's findings. Until they are ready, it shows the progress and returns None."""
    if _FINDINGS not in st.session_state:
        deadline = time.monotonic() + _SECONDS_IN_PLACE * (_POLLED not in st.session_state)
        with st.spinner("Reading the tip…"):
            while not is_answered(store, tip) and time.monotonic() < deadline:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        if not is_answered(store, tip):
            st.session_state[_POLLED] = True
            _wait(store, tip)
            return None
        try:
            st.session_state[_FINDINGS] = take_findings(store, tip)
        except InputError:
            del st.session_state[_TIP]
            raise
    return st.session_state[_FINDINGS]


@st.fragment(run_every=0.5)
@errors_shown()
def _wait(store: Store, tip: Tip) -> None:
    if is_answered(store, tip):
        st.rerun()
    duties = (Duty.SCORING, Duty.MATCHING, Duty.GROUPING)  # their models may be downloading
    loading = (one for one in duties if (activity(store, one).task or "").startswith(("Loading", "Download")))
    show_work(store, next(loading, Duty.TIPS), "Reading the tip")
