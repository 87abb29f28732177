"""What an empty workspace offers."""

import streamlit as st

from chtrumor_core.desk.access import Right, refusal
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import SOURCES
from chtrumor_core.ui.sources.imports import watch_imports
from chtrumor_core.ui.sources.public_sets import open_set_button, sample_button
from chtrumor_core.ui.sources.upload import upload_panel


def welcome(store: Store) -> None:
    st.title("What should be fact-checked first?")
    st.write(
        "chtrumor ranks posts by how much they deserve a fact-check, and shows what their replies say. "
        "Your posts and labels stay on this machine."
    )
    if reason := refusal(Right.IMPORT):
        show_message("info", f"There are no posts yet. {reason}")
        return
    watch_imports(store)
    sample, public = st.columns(2, border=True)
    with sample:
        st.subheader("Try the sample")
        st.write("About 180 invented COVID posts, a dozen of them with conversations. A good first look.")
        sample_button(store, primary=True)
    with public:
        st.subheader("Open real public data")
        st.write("CheckThat! tweets have gold labels but no replies. The other two sets are conversations.")
        with st.container(horizontal=True):
            open_set_button(store, "checkthat2020", "CheckThat! 2020")
            open_set_button(store, "semeval2017", "SemEval-2017 threads")
            open_set_button(store, "covid-rumor", "COVID threads")
        st.page_link(
            SOURCES,
            label="Their terms, more sets, or use your own copy",
            icon=":material/arrow_forward:",
            query_params={"tab": "public"},
        )
    with st.container(border=True):
        st.subheader("Bring your own posts")
        upload_panel(store)
