"""Who is at the browser, and what they see until they are let in."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from chtrumor_core.desk import access
from chtrumor_core.desk.access import Member
from chtrumor_core.errors import AccessError, ChtrumorError
from chtrumor_core.ui.shared.markup import escape, show_message, show_note
from chtrumor_core.ui.shell.door import Door, is_loopback

PROXY_USER = "proxy_user"  # its key in st.user

# The provider sends everyone back to the first page, so the tab remembers the link that was opened.
_REMEMBER_LINK = (
    '<script>sessionStorage.setItem("chtrumor-link", location.pathname + location.search)</script>'
)
_FOLLOW_LINK = """<script>{
const link = sessionStorage.getItem("chtrumor-link")
sessionStorage.removeItem("chtrumor-link")
const here = location.pathname + location.search
if (link?.startsWith("/") && link !== "/" && link !== here) location.replace(location.origin + link)
}</script>"""

_door: Door | None = None


def use_door(door: Door) -> None:
    global _door
    _door = door
    if door.has_roles:
        access.restrict(_verified_address)


def _verified_address() -> str:
    if _door is None or get_script_run_ctx(suppress_warning=True) is None:
        raise AccessError("It is not known who asked for this. Reload the page.")
    if header := _door.user_header:
        # If the header comes twice, the browser may have forged one.
        if not (named := st.user.get(PROXY_USER)) or len(st.context.headers.get_all(header)) > 1:
            raise AccessError(
                f"The proxy did not say who you are. Open the dashboard through it, or ask an admin to "
                f"have it set {header}, once."
            )
        return str(named)
    if not _is_signed_in():
        raise AccessError("You are not signed in. Reload the page to sign in.")
    address, verified = st.user.get("email"), st.user.get("email_verified")
    if not (isinstance(address, str) and (verified is True or verified == "true")):
        raise AccessError(
            "Your login provider has not verified your email address. Verify it there, and sign in again."
        )
    return address


def _is_signed_in() -> bool:
    return st.user.get("is_logged_in") is True


def admit() -> None:
    """Stops the script, unless the person may see the workspace."""
    try:
        # This server was started by `streamlit run`, which sets up no login.
        if _door is None and (host := st.get_option("server.address")) is not None and not is_loopback(host):
            raise AccessError("Other machines can reach this server. Start it with `chtrumor serve`.")
        person = access.member()
    except ChtrumorError as error:
        _turn_away(str(error))
        st.stop()
    if person:
        _account_menu(person)


def _has_login() -> bool:
    return bool(_door and _door.login_url)


def _turn_away(reason: str) -> None:
    st.html(Path(__file__).with_name("login.css"))
    with st.container(border=True, key="door"):
        if _has_login() and not _is_signed_in():
            st.title("Sign in")
            st.write("This desk is for its team. Use the account that your admin has listed.")
            st.button("Sign in", type="primary", on_click=st.login)
            st.html(_REMEMBER_LINK, unsafe_allow_javascript=True)
            return
        st.title("No access")
        show_message("error", reason)
        with st.container(horizontal=True):
            st.button("Try again")
            if _has_login():
                st.button("Sign out", on_click=st.logout)


def _account_menu(person: Member) -> None:
    st.html(Path(__file__).with_name("login.css"))
    with st.container(key="account", gap=None):
        with st.popover(person.role.word.capitalize(), icon=":material/person:", type="tertiary"):
            st.html(f"<b>{escape(person.address)}</b>")
            show_note("Your labels and decisions are saved under this name.")
            if _has_login():
                st.button("Sign out", on_click=st.logout)
        if _has_login():
            st.html(_FOLLOW_LINK, unsafe_allow_javascript=True)
