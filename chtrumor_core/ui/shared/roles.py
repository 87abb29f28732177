"""Hides or disables the controls that a role can't use. The real check is in `desk/access.py`."""

from typing import Any

from chtrumor_core.desk import access
from chtrumor_core.desk.access import Right
from chtrumor_core.ui.shared.markup import show_note


def may(right: Right) -> bool:
    return access.refusal(right) is None


def allowed(right: Right) -> bool:
    """Like `may`, but says why not, in place of the controls."""
    if reason := access.refusal(right):
        show_note(reason)
    return reason is None


def lock(right: Right) -> dict[str, Any]:
    """A button's arguments: disabled, with the reason as its tooltip, for a role that lacks the right."""
    reason = access.refusal(right)
    return {"disabled": bool(reason), "help": reason}
