"""The server's half of the outbox: it runs the commands that a browser sends, and acknowledges them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

import streamlit as st

from chtrumor_core.desk.access import member
from chtrumor_core.errors import InputError, NameNeededError, WorkspaceError
from chtrumor_core.ui.shared.annotator import annotator


@dataclass(frozen=True, slots=True)
class Command:
    id: str  # may come twice, after a restart: store it with the change
    value: str | None  # the key's, or None for an undo
    items: Sequence[str]
    undoes: str | None  # the id of an earlier command
    by: str  # the name in use when the command was given, if there was one

    def author(self) -> str:
        """The name to store with the change. With a login, it must be the person who is signed in."""
        if member() and self.by != annotator():
            raise InputError(
                f"{self.by} gave an answer in this tab before you signed in. They need to give it again."
            )
        if not (name := self.by or annotator()):
            raise NameNeededError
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
    # Receipts are kept only for the commands that the browser is still sending.
    receipts.acknowledged = [command.id for command in commands if command.id in receipts.acknowledged]
    for command in commands:
        if command.id in receipts.acknowledged:
            continue
        try:
            message = handle(command)
            receipts.message, receipts.failed = message or receipts.message * (not receipts.failed), False
        except (WorkspaceError, NameNeededError) as error:
            receipts.message, receipts.failed = f"Not saved yet. {error}", True
            return  # it will be sent again
        except InputError as error:
            receipts.message, receipts.failed = f"Not saved. {error}", True
        receipts.acknowledged.append(command.id)


def receipts_for(name: str) -> dict[str, object]:
    """Returns the data for `Outbox.acknowledge` in the browser."""
    return asdict(st.session_state.get(f"{name}-receipts", _Receipts())) | {"annotator": annotator()}
