"""Makes each fragment's request wait until the run before it has wholly reached the browser.

On a busy server, Streamlit 1.69 lets such a request overtake that run. The run's last messages are then
dropped, which turns the page white. The request also carries the address as the browser last knew it, so a
poll can undo a click that turned the page or set a filter.
"""

from typing import Any

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import websocket_session_manager
from streamlit.runtime.app_session import AppSession

from chtrumor_core.ui.stale_fragments import drop_stale_fragment_runs

_NEEDED_FIELDS = {"_scriptrunner", "_browser_queue", "_client_state"}
_NEEDED_METHODS = {"request_rerun", "flush_browser_queue", "_handle_scriptrunner_event_on_event_loop"}


class TurnTakingSession(AppSession):
    """Streamlit calls all three hooks on its event loop, so the line needs no lock."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        self._line: list[ClientState] = []
        super().__init__(*arguments, **named)

    def request_rerun(self, client_state: ClientState | None) -> None:
        # A poll comes again anyway. So it gives way to a click, and to a later poll, which takes its place.
        clicks = [one for one in self._line if not one.is_auto_rerun]
        if client_state is None or not client_state.fragment_id:
            self._line = []
            for request in (*clicks, client_state):  # Streamlit folds these into one run of the page
                super().request_rerun(request)
            return
        polls = {one.fragment_id: one for one in self._line if one.is_auto_rerun}
        if client_state.is_auto_rerun:
            # It may have left between a click and the click's own request, which must be the one to report it.
            client_state.ClearField("widget_states")
            self._line = [*clicks, *(polls | {client_state.fragment_id: client_state}).values()]
        else:
            self._line = [*clicks, client_state]
        self._start_next()

    def flush_browser_queue(self) -> list[ForwardMsg]:
        messages = super().flush_browser_queue()
        self._start_next()
        return messages

    def _handle_scriptrunner_event_on_event_loop(self, *arguments: Any, **named: Any) -> None:
        super()._handle_scriptrunner_event_on_event_loop(*arguments, **named)
        self._start_next()

    def _start_next(self) -> None:
        # Streamlit starts nothing for a fragment that has left the page meanwhile.
        while self._line and self._scriptrunner is None and self._browser_queue.is_empty():
            request = self._line.pop(0)
            request.query_string = self._client_state.query_string
            request.page_script_hash = self._client_state.page_script_hash
            super().request_rerun(request)


def fits_this_streamlit() -> bool:
    return (
        getattr(websocket_session_manager, "AppSession", None) is AppSession
        and set(AppSession.__init__.__code__.co_names) >= _NEEDED_FIELDS
        and set(vars(AppSession)) >= _NEEDED_METHODS
    )


def make_fragments_take_turns() -> None:
    if fits_this_streamlit():
        vars(websocket_session_manager)["AppSession"] = TurnTakingSession
    else:
        drop_stale_fragment_runs()
