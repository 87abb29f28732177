"""Makes a browser's requests take turns.

On a busy server, Streamlit 1.69 lets a fragment's request overtake the run before it. That run's last
messages are then dropped, which turns the page white. A request also carries the address as the browser last
knew it, so a poll that runs beside a click, or just after it, can turn the page back or clear a filter.
"""

import asyncio
from typing import Any

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import websocket_session_manager
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent
from streamlit.runtime.state import SessionState

from chtrumor_core.ui.stale_fragments import drop_stale_fragment_runs

# A run that is cut short goes on for a moment beside the next, so only a slow one is.
_PATIENCE_SECONDS = 1
_NEEDED_FIELDS = {"_scriptrunner", "_client_state", "_session_state"}
_NEEDED_METHODS = {
    "request_rerun",
    "has_fragment",
    "_clear_queue",
    "_handle_scriptrunner_event_on_event_loop",
}


class TurnTakingSession(AppSession):
    """Streamlit calls all these hooks on its event loop, so the line needs no lock."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        self._line: list[ClientState] = []
        self._patience: asyncio.TimerHandle | None = None
        self._is_page_slow = False
        super().__init__(*arguments, **named)

    def request_rerun(self, client_state: ClientState | None) -> None:
        if client_state is None or self._is_for_a_vanished_fragment(client_state):
            super().request_rerun(client_state)
        else:
            self._line = _joined(self._line, client_state)
            self._start_next()

    def _handle_scriptrunner_event_on_event_loop(
        self, sender: ScriptRunner | None, event: ScriptRunnerEvent, *more: Any, **named: Any
    ) -> None:
        if sender is self._scriptrunner and event is not ScriptRunnerEvent.ENQUEUE_FORWARD_MSG:
            self._be_patient_again()
        super()._handle_scriptrunner_event_on_event_loop(sender, event, *more, **named)
        self._start_next()

    def _clear_queue(self, fragment_ids_this_run: list[str] | None = None) -> None:
        """Streamlit does this once a run has begun, and has read its address."""
        if not fragment_ids_this_run:  # a fragment still needs all that was to be sent before it
            super()._clear_queue()
            self._patience = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._lose_patience)

    def _lose_patience(self) -> None:
        self._is_page_slow = True
        self._start_next()

    def _be_patient_again(self) -> None:
        self._is_page_slow = False
        if self._patience:
            self._patience.cancel()

    def _start_next(self) -> None:
        while self._line and self._may_start(self._line[0]):
            request = self._line.pop(0)
            if request.fragment_id:
                if request.page_script_hash not in ("", self._client_state.page_script_hash):
                    continue
                request.query_string = self._client_state.query_string
                if not request.is_auto_rerun and self._reaches_past_its_fragment(request):
                    request.fragment_id = ""
            self._be_patient_again()
            try:
                super().request_rerun(request)
            except Exception as error:  # or it would end the loop that serves everyone
                self.handle_backmsg_exception(error)

    def _may_start(self, request: ClientState) -> bool:
        return self._scriptrunner is None or (self._is_page_slow and not request.fragment_id)

    def _reaches_past_its_fragment(self, click: ClientState) -> bool:
        """What was clicked may have moved. And a tap that leaves a field is sent as part of that field."""
        pressed = (state.id for state in click.widget_states.widgets if state.trigger_value)
        buttons = filter(None, map(self._session_state.get_widget_metadata, pressed))
        is_elsewhere = any(button.fragment_id != click.fragment_id for button in buttons)
        return is_elsewhere or self._is_for_a_vanished_fragment(click)

    def _is_for_a_vanished_fragment(self, request: ClientState) -> bool:
        return bool(request.fragment_id) and not self.has_fragment(request.fragment_id)


def _joined(line: list[ClientState], request: ClientState) -> list[ClientState]:
    """A poll comes again anyway. So it gives way to a click, and to a later poll, which takes its place."""
    clicks = [one for one in line if not one.is_auto_rerun]
    if request.is_auto_rerun:
        # It may have left between a click and the click's own request, which has to report the change.
        request.ClearField("widget_states")
        return [*clicks, *{one.fragment_id: one for one in (*line, request) if one.is_auto_rerun}.values()]
    if clicks and request.fragment_id and clicks[-1].fragment_id == request.fragment_id:
        states = clicks[-1].widget_states.widgets
        if not any("trigger" in str(state.WhichOneof("value")) for state in states):
            clicks.pop()  # every other value is sent again each time
    return [*clicks, request]


def fits_this_streamlit() -> bool:
    return (
        getattr(websocket_session_manager, "AppSession", None) is AppSession
        and set(AppSession.__init__.__code__.co_names) >= _NEEDED_FIELDS
        and set(vars(AppSession)) >= _NEEDED_METHODS
        and hasattr(SessionState, "get_widget_metadata")
    )


def make_fragments_take_turns() -> None:
    if fits_this_streamlit():
        vars(websocket_session_manager)["AppSession"] = TurnTakingSession
    else:
        drop_stale_fragment_runs()
