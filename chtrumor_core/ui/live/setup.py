"""The form that sets up a collector."""

from dataclasses import replace

import streamlit as st

from chtrumor_core.desk.live import collecting
from chtrumor_core.desk.live.collecting import SOURCES, Plan, SourceKind, dollars
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH, all_streams
from chtrumor_core.live import servers
from chtrumor_core.live.links import Service
from chtrumor_core.live.services import obstacle
from chtrumor_core.live.x import prices
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shell.frame import errors_shown

_X_COST = (
    f"X charges about {dollars(100 * prices.COLLECTED_POST)} for 100 posts with their authors, "
    "and more for the posts that they quote or answer."
)
_ABOUT = {
    SourceKind.X_SEARCH: f"Looks for new posts every 30 seconds. {_X_COST}",
    SourceKind.X_STREAM: f"Receives posts as they are written, for one query at a time. {_X_COST}",
    SourceKind.BLUESKY: "Looks for new posts every minute. It is free, but often needs a login.",
    SourceKind.MASTODON: "Looks for new posts every 30 seconds, among those the server knows. It is free.",
    SourceKind.REPLAY: "Plays a stream into a new one, oldest first, as if live. It needs no account.",
}
_EXAMPLES = {Service.X: "(covid OR vaccine) lang:en -is:retweet", Service.BLUESKY: "covid vaccine"}


@errors_shown()
def setup_form(store: Store) -> None:
    usable = (kind for kind, traits in SOURCES.items() if not (traits.service and obstacle(traits.service)))
    source = st.segmented_control(
        "Source",
        list(SOURCES),
        default=next(usable),
        required=True,
        format_func=lambda kind: SOURCES[kind].title,
        key="live-source",
        label_visibility="collapsed",
    )
    source = SourceKind(source)
    service = SOURCES[source].service
    show_note(_ABOUT[source])
    if service and (missing := obstacle(service)):
        show_message("info", missing)
        return
    names = [stream.name for stream in all_streams(store)]
    if not (service or names):
        show_message("info", "There is no stream to replay yet. Open the sample, or upload posts.")
        return
    with st.form(f"live-form-{source}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            plan = _search_fields(source, service) if service else _replay_fields(names)
            stream = st.text_input(
                "Into the stream",
                max_chars=MAX_NAME_LENGTH,
                placeholder="Automatic",
                key=f"into-{source}",
                width=220,
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.form_submit_button(
                "Start collecting" if service else "Start the replay", type="primary"
            )
            if SOURCES[source].poll_seconds:
                hint = "Otherwise it starts with the latest page of posts, and keeps the cap for new ones."
                plan = replace(
                    plan, past=st.checkbox("Go back to earlier posts too", help=hint, key=f"past-{source}")
                )
    if clicked:
        collecting.add_collector(store, replace(plan, stream=stream.strip() or None), annotator())
        st.rerun()


def _search_fields(source: SourceKind, service: Service) -> Plan:
    server = None
    if service is Service.MASTODON:
        query = st.text_input("Hashtag", placeholder="#covid")
        own = (servers.own_server() or "mastodon.social").removeprefix("https://")
        server = st.text_input("Server", own, width=220).strip()
    else:
        query = st.text_input("Search for", placeholder=_EXAMPLES[service], key=f"query-{source}")
    fewest, hint = SOURCES[source].smallest_request, "It stops by itself at this many posts."
    cap = st.number_input(
        "Cap",
        fewest,
        collecting.LARGEST_CAP,
        collecting.DEFAULT_CAP,
        100,
        key=f"cap-{source}",
        help=hint,
        width=150,
    )
    return Plan(source=source, query=query, cap=cap, server=server)


def _replay_fields(names: list[str]) -> Plan:
    origin = st.selectbox("Stream to replay", names, key="replay-origin")
    speed = st.number_input(
        "Posts a minute", 1, collecting.FASTEST_REPLAY, collecting.DEFAULT_PER_MINUTE, 10, width=150
    )
    return Plan(source=SourceKind.REPLAY, query=origin, per_minute=speed)
