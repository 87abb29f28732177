"""Decides who may do what.

Everything is allowed until `restrict` is called, as it is by a server with a login. After that, each thread
must identify its user, and pages can write only inside a function that is marked `@needs`.
"""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from enum import Enum
from functools import wraps
from typing import ParamSpec, TypeVar

from chtrumor_core.desk.team import Role, read_team, standard
from chtrumor_core.errors import AccessError, NameNeededError
from chtrumor_core.store import Connection, Store

P = ParamSpec("P")
T = TypeVar("T")

_SIGNATURES = ("by", "annotator")  # the arguments that say who did something


class Right(Enum):
    LOOK = Role.ANNOTATOR, "open pages"  # A page may ask the worker for a missing prediction.
    LABEL = Role.ANNOTATOR, "label posts and write notes"
    TRIAGE = Role.EDITOR, "decide on claims"
    RULE = Role.EDITOR, "rule on disputes"
    ORGANISE = Role.EDITOR, "rename streams and change saved views"
    PRESENT = Role.EDITOR, "save, change and delete case studies"
    IMPORT = Role.EDITOR, "add posts and fact-checks"
    COLLECT = Role.EDITOR, "collect from live sources"
    EXPORT = Role.EDITOR, "export"
    TRAIN = Role.EDITOR, "train and switch models"
    ALERT = Role.ADMIN, "set up alerts"  # they send posts out of the workspace
    DELETE = Role.ADMIN, "delete streams, archives and models, or blank posts"

    def __init__(self, role: Role, doing: str) -> None:
        self.role, self.doing = role, doing


@dataclass(frozen=True, slots=True)
class Member:
    address: str
    role: Role


_identify: Callable[[], str] | None = None
_acting_for: ContextVar[str | None] = ContextVar("acting_for", default=None)
_may_write: ContextVar[bool] = ContextVar("may_write", default=False)


def restrict(identify: Callable[[], str]) -> None:
    """Turns roles on. `identify` returns the verified address of the thread's user, or raises AccessError."""
    global _identify
    _identify = identify


def member() -> Member | None:
    """Returns the current user, or None if there is no login. Raises for someone outside the team."""
    if _identify is None:
        return None
    return member_at(_acting_for.get() or _identify())


def member_at(address: str) -> Member:
    address = standard(address)
    if (role := read_team().get(address)) is None:
        raise AccessError(f"{address} is not in this team. Ask an admin to add it, or use another account.")
    return Member(address, role)


def refusal(right: Right) -> str | None:
    """Returns why the current user lacks the right, or None if they have it."""
    person = member()
    if person is None or person.role >= right.role:
        return None
    allowed = " and ".join(f"{role.word}s" for role in Role if role >= right.role)
    return f"Only {allowed} can {right.doing}. You are an {person.role.word}."


def needs(right: Right) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Checks the role, and replaces the name that the function is given with the verified one."""

    def guard(function: Callable[P, T]) -> Callable[P, T]:
        signature = inspect.signature(function)

        @wraps(function)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
            person, call = member(), signature.bind_partial(*args, **kwargs)
            signed = [name for name in _SIGNATURES if name in signature.parameters]
            if person is None:
                if right is not Right.LOOK and any(call.arguments.get(name) == "" for name in signed):
                    raise NameNeededError
                return function(*args, **kwargs)
            if reason := refusal(right):
                raise AccessError(reason)
            call.arguments.update(dict.fromkeys(signed, person.address))
            context = copy_context()
            context.run(_may_write.set, True)
            return context.run(function, *call.args, **call.kwargs)

        guarded.right = right  # type: ignore[attr-defined]
        return guarded

    return guard


def on_behalf(later: Callable[[], T]) -> Callable[[], T]:
    """Wraps a function that another thread will run for the current user.

    The role is checked when it runs.
    """
    if (person := member()) is None:
        return later

    def run() -> T:
        context = copy_context()
        context.run(_acting_for.set, person.address)
        return context.run(later)

    return run


class GuardedStore(Store):
    """The store that pages use.

    It checks the user at every transaction, because fragments and callbacks keep it after their page has run.
    """

    def reading(self) -> AbstractContextManager[Connection]:
        member()
        return super().reading()

    def writing(self) -> AbstractContextManager[Connection]:
        if member() and not _may_write.get():
            raise AccessError("No role allows this from a browser. Use the command line on the server.")
        return super().writing()
