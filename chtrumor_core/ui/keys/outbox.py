"""The server's half of the outbox: it runs the commands that a browser sends, and acknowledges them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

import streamlit as st

from chtrumor_core.desk.access import member
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.ui.annotator import annotator


@dataclass(frozen=True, slots=True)
class Command:
    id: str  # may come twice, after a restart: store it with the change
    value: str | None  # the key's, or None for an undo
    items: Sequence[str]
    undoes: str | None  # the id of an earlier command
    by: str | None = None  # the name in use when it was given

    def giver(self) -> str:
        """It stays theirs, even if the name changes while it waits to be sent."""
        name = self.by or annotator()
        if member() and name != annotator():
            raise InputError(
                f"{name} gave an answer in this tab before you signed in. They need to give it again."
            )
        return name


@dataclass(slots=True)
class _Receipts:
    acknowledged: list[str] = field(default_factory=list)
    message: str = ""
    failed: bool = False


def receive(name: str, handle: Callable[[Command], str]) -> None:
    """Runs the commands that have arrived, in order. `handle` returns what to tell the user."""
    receipts = st.session_state.setdefault(f"{name}-receipts", _Receipts())
    outbox = (st.session_state.get(name) or {}).get("outbox") or {}
    commands = [Command(**command) for command in outbox.get("commands", ())]
    if not commands:
        return
    # The browser never sends a command again once it has stopped sending it.
    receipts.acknowledged = [command.id for command in commands if command.id in receipts.acknowledged]
    for command in commands:
        if command.id in receipts.acknowledged:
            continue
        try:
            message = handle(command)
            receipts.message, receipts.failed = message or receipts.message * (not receipts.failed), False
        except InputError as error:
            receipts.message, receipts.failed = f"Not saved. {error}", True
        except WorkspaceError as error:
            receipts.message, receipts.failed = f"Not saved yet. {error}", True
            return  # it will be sent again
        receipts.acknowledged.append(command.id)


def receipts_for(name: str) -> dict[str, object]:
    """What `Outbox.acknowledge` takes in the browser."""
    return asdict(st.session_state.get(f"{name}-receipts", _Receipts())) | {"annotator": annotator()}
