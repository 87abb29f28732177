"""Setting up and removing alerts."""

from functools import partial
from urllib.parse import urljoin

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.queue.views import saved_views
from chtrumor_core.desk.stories import alerts
from chtrumor_core.live.notifying import Channel
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.roles import allowed, may
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import errors_shown

_CHANNELS = {Channel.SLACK: "Slack", Channel.TEAMS: "Teams", Channel.APPRISE: "Another service (apprise)"}


def alerts_panel(store: Store) -> None:
    show_note(
        "An alert sends a message when a story enters a saved view, or its posts double. "
        "The message quotes one post of each story, so that text leaves this machine."
    )
    names, listed = {view.id: view.name for view in saved_views(store)}, st.container()
    if not names:
        show_message("info", "Save a view first, under Views on the Queue.")
    elif allowed(Right.ALERT):
        _form(store, names)
    with listed:
        for alert in alerts.all_alerts(store):
            sent = f"last sent {minute(alert.sent_at)} UTC" if alert.sent_at else "nothing announced yet"
            with st.container(horizontal=True, vertical_alignment="center", key=f"reply-alert-{alert.id}"):
                about = quiet(f"to {alert.channel}, by {alert.by}, {sent}")
                st.html(f"<b>{escape(names.get(alert.view_id))}</b> {about}")
                if may(Right.ALERT):
                    remove = partial(errors_shown()(alerts.remove_alert), store, alert)
                    with st.popover("Remove", type="tertiary", key=f"removing-alert-{alert.id}"):
                        show_note("Its address is deleted too. This can't be undone.")
                        st.button("Remove the alert", key=f"remove-alert-{alert.id}", on_click=remove)
            if alert.error:
                show_message("error", alert.error)


def _form(store: Store, names: dict[int, str]) -> None:
    turn = st.session_state.get("alert-turn", 0)  # a new key empties the address
    with st.form(f"alert-{turn}", border=False):
        with st.container(horizontal=True):
            view_id = st.selectbox("Saved view", list(names), format_func=names.__getitem__)
            channel = st.selectbox("Send to", list(Channel), format_func=_CHANNELS.__getitem__)
        hint = "It is kept in a private file on the server, and never shown again."
        address = st.text_input(
            "Webhook or apprise address",
            type="password",
            autocomplete="off",
            help=hint,
            key=f"alert-address-{turn}",
        )
        is_adding = st.form_submit_button("Add the alert, and send a test")
    with errors_shown():
        if is_adding and view_id and channel:
            alerts.add_alert(
                store, view_id, channel, address, urljoin(st.context.url or "", "."), annotator()
            )
            st.session_state["alert-turn"] = turn + 1
            st.rerun()
