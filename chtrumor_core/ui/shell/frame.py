"""What surrounds every page."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import GuardedStore
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.paths import ASSETS, home
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.annotator import name_prompt
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.login import admit
from chtrumor_core.worker.supervisor import ensure_worker

QUEUE, THREAD, SOURCES = "pages/queue.py", "pages/thread.py", "pages/sources.py"
CLAIM, STORY, TIP, CASES = "pages/claim.py", "pages/story.py", "pages/tip.py", "pages/cases.py"
SHORTLIST = "pages/shortlist.py"
_SCRIPTS = "".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.js")))


@contextmanager
def page(title: str) -> Iterator[Store]:
    """Every page runs inside this: it checks the login, whether or not app.py has run."""
    st.set_page_config(page_title=f"{title} · chtrumor", page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(Path(__file__).with_name("style.css"))
    admit()
    st.html(f"<script>{_SCRIPTS}</script>", unsafe_allow_javascript=True)
    with errors_shown():
        name_prompt()
        store = _store(str(home()))
        ensure_worker()
        yield store
        return
    st.stop()  # an error was shown, perhaps before there was a store to yield


def streams_or_stop(store: Store, consequence: str) -> list[Stream]:
    """In an empty workspace, says what follows from that, offers the next step and ends the page."""
    streams = all_streams(store)
    if not streams:
        show_message("info", f"There are no posts yet, so {consequence}.")
        st.page_link(QUEUE, label="Open the sample or add posts", icon=":material/add:")
        st.stop()
    return streams


@contextmanager
def errors_shown() -> Iterator[None]:
    """Also a decorator, for fragments, which rerun outside their page."""
    try:
        yield
    except ChtrumorError as error:
        show_message("error", str(error))


@st.cache_resource(show_spinner=False, max_entries=1)
def _store(workspace: str) -> Store:
    return GuardedStore(Store.open().engine)
