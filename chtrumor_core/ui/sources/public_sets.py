"""The invented sample and the public data sets."""

import streamlit as st

from chtrumor_core import datasets
from chtrumor_core.desk.background import submit_dataset
from chtrumor_core.desk.posts.importing import import_sample
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.sources.imports import open_stream, watch


def sample_button(store: Store, *, primary: bool = False) -> None:
    if st.button("Open the sample", type="primary" if primary else "secondary"):
        open_stream(import_sample(store).stream)


def open_set_button(store: Store, name: str, label: str, split: str | None = None) -> None:
    icon = None if datasets.is_present(name) else ":material/download:"
    if st.button(label, key=f"open-{name}-{split}", icon=icon):
        watch(submit_dataset(store, name, split))
        st.rerun()


def public_sets(store: Store) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="wraps-sample"):
        with st.container(gap=None):
            st.markdown("**The sample.** About 180 invented COVID posts, a dozen of them with conversations.")
            show_note(
                "Its accounts and events don't exist, its labels are model-labelled, "
                "and nothing is trained on it."
            )
        sample_button(store)
    for name, dataset in datasets.CATALOG.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"wraps-{name}"):
            with st.container(gap=None):
                st.markdown(f"**{dataset.title}.** {dataset.summary}")
                show_note(f"By {dataset.credit}. {dataset.terms}.")
            if datasets.is_present(name):
                for split in datasets.available_splits(name):
                    open_set_button(store, name, "Open" if split == "all" else f"Open {split}", split)
            else:
                _own_copy(store, name)
                open_set_button(store, name, "Download")


def _own_copy(store: Store, name: str) -> None:
    with st.popover("I have a copy", type="tertiary", key=f"copy-of-{name}"):
        files = st.file_uploader(
            "Its archives and label files", accept_multiple_files=True, key=f"copy-{name}"
        )
        if st.button("Use this copy", key=f"adopt-{name}", disabled=not files, type="primary"):
            watch(submit_dataset(store, name, copy={file.name: file for file in files}))
            st.rerun()
