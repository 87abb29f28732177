"""Runs a browser's requests one at a time.

On a busy server, Streamlit 1.69 lets a fragment's request overtake the run before it. That run's last
messages are then dropped, and the page turns white. A request also carries the URL as the browser last knew
it, so a poll that overlaps a click can turn the page back or clear a filter.
"""

import asyncio
from typing import Any

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import websocket_session_manager
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent

# A full run may be interrupted only after this long, because it briefly overlaps the next run.
_PATIENCE_SECONDS = 1


class TurnTakingSession(AppSession):
    """Queues the requests. Streamlit calls all these hooks on its event loop, so the queue needs no lock."""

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
        """Streamlit calls this when a run has begun and has read its URL."""
        if not fragment_ids_this_run:  # A fragment's run must not drop the messages that are waiting.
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
            except Exception as error:  # An error would end the event loop of every session.
                self.handle_backmsg_exception(error)

    def _may_start(self, request: ClientState) -> bool:
        return self._scriptrunner is None or (self._is_page_slow and not request.fragment_id)

    def _reaches_past_its_fragment(self, click: ClientState) -> bool:
        """Returns whether a click needs a full run.

        The clicked button may have moved to another fragment. Also, a tap that leaves a text field is sent
        with that field's fragment.
        """
        pressed = (state.id for state in click.widget_states.widgets if state.trigger_value)
        buttons = filter(None, map(self._session_state.get_widget_metadata, pressed))
        is_elsewhere = any(button.fragment_id != click.fragment_id for button in buttons)
        return is_elsewhere or self._is_for_a_vanished_fragment(click)

    def _is_for_a_vanished_fragment(self, request: ClientState) -> bool:
        return bool(request.fragment_id) and not self.has_fragment(request.fragment_id)


def _joined(line: list[ClientState], request: ClientState) -> list[ClientState]:
    """Queues a request. A click discards waiting polls, and a poll replaces its fragment's previous one."""
    clicks = [one for one in line if not one.is_auto_rerun]
    if request.is_auto_rerun:
        # A poll may already carry a click's new value, and only the click's own request should report it.
        request.ClearField("widget_states")
        return [*clicks, *{one.fragment_id: one for one in (*line, request) if one.is_auto_rerun}.values()]
    if clicks and request.fragment_id and clicks[-1].fragment_id == request.fragment_id:
        states = clicks[-1].widget_states.widgets
        if not any("trigger" in str(state.WhichOneof("value")) for state in states):
            clicks.pop()  # Values other than triggers are sent again with each request.
    return [*clicks, request]


def make_fragments_take_turns() -> None:
    vars(websocket_session_manager)["AppSession"] = TurnTakingSession
