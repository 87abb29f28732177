"""Declares the pages. Start it with `chtrumor serve`."""

import streamlit as st

# No icons: Streamlit would fetch them from Google, for the browser tab.
PAGES = {
    "": [
        st.Page("pages/queue.py", title="Queue", default=True),
        st.Page("pages/shortlist.py", title="Shortlist"),
        st.Page("pages/story.py", title="Story", visibility="hidden"),
        st.Page("pages/claim.py", title="Claim", visibility="hidden"),
        st.Page("pages/settings.py", title="Desk settings", visibility="hidden"),
        st.Page("pages/tip.py", title="Check a tip"),
        st.Page("pages/sources.py", title="Sources"),
    ],
    "Labelling": [
        st.Page("pages/annotate.py", title="Annotate"),
        st.Page("pages/review.py", title="Review"),
    ],
    "Research": [
        st.Page("pages/overview.py", title="Overview"),
        st.Page("pages/thread.py", title="Thread"),
        st.Page("pages/try_thread.py", title="Try a thread"),
        st.Page("pages/cases.py", title="Case studies"),
        st.Page("pages/evaluate.py", title="Evaluate"),
        st.Page("pages/models.py", title="Models"),
    ],
}

st.navigation(PAGES, position="top").run()
