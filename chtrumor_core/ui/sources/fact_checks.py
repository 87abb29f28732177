"""The archives of earlier fact-checks that claims are compared with."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.background import Duty, activity, submit_fact_checks, submit_snopes
from chtrumor_core.desk.factchecks.archives import (
    OWN_ARCHIVE,
    all_archives,
    archive_name_for,
    coverage,
    remove_archive,
)
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.factchecks import google
from chtrumor_core.factchecks.snopes import SNOPES
from chtrumor_core.readers import ColumnsError, ReadOptions
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.sources.feeds import feeds_panel
from chtrumor_core.ui.sources.imports import watch
from chtrumor_core.ui.sources.looking import Upload, look_at
from chtrumor_core.ui.sources.preview import FACT_CHECKS, column_chooser, show_look

_UPLOADS = "fact-check-uploads"
_LARGEST_UPLOAD_MB = 500  # the public ClaimReview feed is about 200


def fact_checks_tab(store: Store) -> None:
    show_note(
        "Every claim is compared with these fact-checks, and with the claims that this desk has marked done."
    )
    _archives(store)
    if not allowed(Right.IMPORT):
        return
    with st.container(border=True, key="feeds"):
        feeds_panel(store)
    with st.container(border=True), errors_shown():
        st.subheader("Import fact-checks")
        _upload(store)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{SNOPES.title}.** {SNOPES.summary}")
            show_note(f"By {SNOPES.credit}. {SNOPES.terms}. If you have a copy, import it above.")
        if st.button("Download", key="download-snopes", icon=":material/download:"):
            watch(submit_snopes(store))
            st.rerun()
    with st.container(border=True, gap=None), errors_shown():
        st.markdown(f"**{google.SERVICE}.** Search the world's fact-checkers from a claim's page.")
        show_note(
            "Your key is set. Nothing is sent until you search." if google.has_key() else google.HOW_TO_SET_UP
        )


def _archives(store: Store) -> None:
    with st.container(key="archives"):
        for place, archive in enumerate(all_archives(store)):
            with st.container(
                border=True, horizontal=True, vertical_alignment="center", key=f"archive-{place}"
            ):
                marks = chip("invented", hint="Compared only with the sample's posts.", tint=CAUTION)
                name = f"<b>{escape(archive.name)}</b>"
                st.html(f"{name}&ensp;{quiet(coverage(archive))} {marks * archive.invented}")
                if archive.name != OWN_ARCHIVE:
                    _remove_button(store, archive.name, f"{archive.invented}-{archive.name}")
        _progress(store)


def _remove_button(store: Store, name: str, key: str) -> None:
    with st.popover("Remove", type="tertiary", key=f"remove-archive-{key}"):
        if not allowed(Right.DELETE):
            return
        show_note("Fact-checks that someone confirmed or rejected stay on those claims.")
        if st.button("Remove this archive", key=f"really-remove-archive-{key}", type="primary"):
            remove_archive(store, name)
            st.rerun()


@st.fragment(run_every=2)
@errors_shown()
def _progress(store: Store) -> None:
    current = activity(store, Duty.MATCHING)
    if current.error or (current.task and current.updated_at):
        show_work(store, Duty.MATCHING, "Comparing claims with fact-checks")


def _upload(store: Store) -> None:
    turn = st.session_state.get(_UPLOADS, 0)  # a new key empties the uploader
    files = st.file_uploader(
        "ClaimReview JSON, a feed or a saved article; Poynter's, ClaimsKG's or any other table of claims",
        accept_multiple_files=True,
        key=f"fact-check-files-{turn}",
        max_upload_size=_LARGEST_UPLOAD_MB,
    )
    if not files:
        return
    upload = Upload({file.name: file for file in files}, "".join(file.file_id for file in files))
    look, question = look_at(upload, FACT_CHECKS, ReadOptions()), st.empty()
    options = column_chooser(upload, FACT_CHECKS, look, expanded=bool(look.table and look.fault))
    look = look_at(upload, FACT_CHECKS, options)
    if look.fault:
        with question:
            if isinstance(look.fault, ColumnsError) and look.table:
                show_message("warning", "Which column holds the claims? Choose it below.")
            else:
                show_message("error", str(look.fault))
        return
    show_look(look, FACT_CHECKS, options)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Into the archive", archive_name_for(files[0].name), max_chars=MAX_NAME_LENGTH)
        if st.button("Import fact-checks", key="add-fact-checks", type="primary"):
            watch(submit_fact_checks(store, upload.files, name, options))
            st.session_state[_UPLOADS] = turn + 1
            st.rerun()
