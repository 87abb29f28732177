"""What the worker found out about a tip, and the button that keeps it."""

from dataclasses import replace

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.factchecks.archives import all_archives
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.desk.tips.tips import Findings, KnownStory, Tip, keep_tip
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.already_checked import CLOSE, described, standing_chips
from chtrumor_core.ui.queue.card_face import desk_chips
from chtrumor_core.ui.queue.held import forget_held_list
from chtrumor_core.ui.shared.location import story_link
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_chips, show_message, show_note
from chtrumor_core.ui.shared.posts import byline, folded_body, post_facts
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shared.scores import score_line, source_html
from chtrumor_core.ui.shell.frame import QUEUE, SOURCES, errors_shown

_DEFAULT_STREAM = "Tips"
_MATCHES_SHOWN = 3


def show_findings(store: Store, tip: Tip, findings: Findings) -> None:
    left, right = st.container(key="stacks").columns(2)
    with left, st.container(border=True):
        show_chips(score_line(findings.scored))
        # The picture is not stored yet, so it has no address.
        st.html(source_html(replace(findings.scored.post, picture=None, created_at=None), findings.scored))
        if findings.unread_lines:
            show_note(f"{counted(findings.unread_lines, 'line')} of the picture could not be read.")
        _keeping(store, tip, findings)
        if tip.picture:
            st.image(tip.picture.image, width=260, alt="The tip’s picture")
    with right:
        with st.container(border=True, key="tip-story"):
            st.subheader("Its story")
            if findings.story_error:
                show_message("warning", f"Its story can't be looked for. {findings.story_error}")
            else:
                _story(store, findings.story)
        with st.container(border=True, key="tip-checks"):
            st.subheader("Already checked?")
            if findings.matching_error:
                show_message("warning", f"It can't be compared with fact-checks. {findings.matching_error}")
            else:
                _matches(store, findings)


def _story(store: Store, known: KnownStory | None) -> None:
    if known is None:
        show_note("It belongs to no story so far. Kept, it starts one.")
        return
    story = known.story
    title = f'<b class="post-text">{escape(story.title)}</b>' if story.title else ""
    about = [
        chip(story.status.label, outline=True),
        quiet(counted(known.size, "post")),
        *desk_chips(story.state),
    ]
    link = story_link(story.id, "Open the story", None)
    st.html(title + folded_body(store, known.post) + byline(post_facts(known.post)) + byline([*about, link]))


def _matches(store: Store, findings: Findings) -> None:
    likely = [match for match in findings.matches if match.likely][:_MATCHES_SHOWN]
    close = [match for match in findings.matches[:1] if (match.score or 0) >= CLOSE]
    if not likely:
        show_note("No likely match, but this one comes close." if close else "No match.")
    for match in likely or close:
        st.html(described(match) + byline(standing_chips(match)))
    if not any(not archive.invented for archive in all_archives(store)):
        st.page_link(
            SOURCES, label="Add fact-checks", icon=":material/add:", query_params={"tab": "fact-checks"}
        )


@errors_shown()
def _keeping(store: Store, tip: Tip, findings: Findings) -> None:
    kept = f"kept-{tip.id}"
    if kept not in st.session_state and allowed(Right.IMPORT):
        with st.form("keep-tip", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "A new name makes a new stream; an existing one is added to."
            name = st.text_input(
                "Into the stream",
                st.session_state.get("tip-stream", _DEFAULT_STREAM),
                MAX_NAME_LENGTH,
                help=hint,
                width=200,
            )
            if st.form_submit_button("Keep", type="primary", icon=":material/bookmark_add:"):
                st.session_state[kept] = st.session_state["tip-stream"] = keep_tip(
                    store, tip, findings, name
                ).stream
                forget_held_list()
                st.rerun()
    elif stream := st.session_state.get(kept):
        show_message("success", f"Kept in “{stream}”.")
        st.page_link(
            QUEUE, label="Open that stream", icon=":material/arrow_forward:", query_params={"stream": stream}
        )
