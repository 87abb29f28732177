"""The dialog that drafts a check, and asks which links, handles and notes it may make public."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.stories import evidence, stories
from chtrumor_core.desk.stories.drafting import draft_of
from chtrumor_core.phrasing import first_words
from chtrumor_core.records.evidence import Exhibit, Kind, Pin, by_time
from chtrumor_core.records.triage import Field
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.settings import name_form
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.downloads import download
from chtrumor_core.ui.shared.markup import escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.widgets import showing
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.writers.draft.document import Draft


def draft_button(store: Store, story_id: int) -> None:
    if may(Right.EXPORT) and st.button("Draft the check", key="draft-check", type="primary"):
        _dialog(store, story_id)


@st.dialog("Draft the check", width="large", on_dismiss="rerun")
@errors_shown()
def _dialog(store: Store, story_id: int) -> None:
    draft = draft_of(store, story_id)
    choices, preview = st.container(key="stacks-draft").columns([1, 1.3])
    with choices, st.container(gap=None):
        st.markdown("**What may be public**")
        show_note("Links, handles and notes stay private unless you tick them. A link shows a post's author.")
        for pin in by_time(draft.check.pins):
            _choices(store, story_id, pin)
        for note in _notes(store, story_id) if may(Right.TRIAGE) else ():
            _note_choice(store, story_id, note, any(pin.key == note.key for pin in draft.check.pins))
    with choices, st.container():
        if not draft.newsroom.name:
            show_note("A check names its newsroom. You are asked only once.")
            if name_form(store, "draft-newsroom"):
                st.rerun(scope="fragment")
    with preview, st.container(border=True):
        st.html(draft.article())
    with st.container():
        if gaps := _gaps(draft):
            show_message("info", f"Before you publish: {'; '.join(gaps)}.")
    # The files hold the draft that is on screen.
    files = {
        "Markdown": ("md", draft.markdown()),
        "HTML": ("html", draft.page()),
        "ClaimReview": ("json", draft.review()),
    }
    with st.container(horizontal=True):
        for label, (ending, text) in files.items():
            if text:
                _download(label, text, f"check-{story_id}.{ending}")


def _download(label: str, text: str, name: str) -> None:
    download(label, lambda out: out.write(text.encode(errors="replace")), None, name, f"draft-{label}")


def _choices(store: Store, story_id: int, pin: Pin) -> None:
    post = pin.exhibit.post
    if post is None or post.deleted or not (post.url or post.author):
        return

    def choice(label: str, field: str) -> None:
        key = f"{field}-{pin.key}"

        @errors_shown()
        def save() -> None:
            evidence.disclose(store, story_id, pin.key, **{field: st.session_state[key]})

        showing(getattr(pin, field), st.checkbox, label, key=key, on_change=save)

    with st.container(key=f"reply-public-{pin.key}", gap=None):
        words = pin.exhibit.text if pin.exhibit.kind is Kind.ACCOUNT else post.text
        name = f"<b>@{escape(post.author)}</b> " if post.author else ""
        st.html(f'<div class="small">{name}{quiet(first_words(words or "", 90))}</div>')
        with st.container(horizontal=True):
            if post.url:
                choice("Link to it", "shows_link")
            if post.author:
                choice("Name the account", "shows_handle")


def _notes(store: Store, story_id: int) -> list[Exhibit]:
    events = stories.history(store, stories.story_of(store, story_id))
    texts = ("\n".join([one.new or "", *one.links]) for one in events if one.field is Field.NOTE)
    return [Exhibit(Kind.NOTE, text=text) for text in dict.fromkeys(texts)]


def _note_choice(store: Store, story_id: int, note: Exhibit, is_pinned: bool) -> None:
    key = f"publish-{note.key}"

    @errors_shown()
    def save() -> None:
        if st.session_state[key]:
            evidence.pin(store, story_id, note, annotator())
        else:
            evidence.unpin(store, story_id, note.key, annotator())

    with st.container(key=f"reply-public-{note.key}", gap=None):
        st.html(f'<div class="small">{quiet(first_words(note.text or "", 90))}</div>')
        showing(is_pinned, st.checkbox, "Include this note", key=key, on_change=save)


def _gaps(draft: Draft) -> list[str]:
    state = draft.check.state
    appears = any(pin.exhibit.kind is Kind.APPEARANCE for pin in draft.check.pins)
    every = [
        not state.statement and "state the claim",
        not state.verdict and "give a verdict",
        not appears and "pin a post under First seen",
        not state.published_url and "add the link to your published check, which a ClaimReview needs",
    ]
    return [gap for gap in every if gap]
