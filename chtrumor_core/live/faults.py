"""Failures of live services, and how long to wait after a temporary one."""

import math
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar

from chtrumor_core.errors import ChtrumorError

Result = TypeVar("Result")

# Takes the reason to show and the seconds to wait.
Pause = Callable[[str, float], None]

_LONGEST_WAIT = 960  # a little over X's 15-minute window
_TRIES = 4


class LiveError(ChtrumorError):
    """A failure that a retry won't fix until someone acts."""


class BadRequestError(LiveError):
    """The service refused the request itself. The credentials are not the cause."""


class ForbiddenError(LiveError):
    """The account may not use this part of the service."""


class NotFoundError(LiveError):
    """The post is deleted, hidden or was never there."""


class Trouble(Enum):
    NETWORK = auto()
    SERVER = auto()
    RATE_LIMIT = auto()


class PassingError(LiveError):
    """A temporary failure. Retry after `wait` seconds if the service named a time."""

    def __init__(self, message: str, trouble: Trouble, wait: float | None = None) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.wait = wait


def timed_out(service: str) -> PassingError:
    return PassingError(f"{service} did not answer in time.", Trouble.NETWORK)


def unreachable(service: str) -> PassingError:
    return PassingError(f"The connection to {service} failed or was dropped.", Trouble.NETWORK)


def garbled(service: str) -> PassingError:
    return PassingError(f"{service} sent a reply that can't be read.", Trouble.SERVER)


def server_trouble(service: str, status: int) -> PassingError:
    return PassingError(f"{service} is having trouble (error {status}).", Trouble.SERVER)


def rate_limited(service: str, wait: float | None) -> PassingError:
    return PassingError(f"{service}'s rate limit was reached.", Trouble.RATE_LIMIT, wait)


class Backoff:
    """The waits that X documents, which suit the other services too."""

    def __init__(self) -> None:
        self._failures: Counter[Trouble] = Counter()

    def after(self, error: PassingError) -> float:
        earlier = self._failures[error.trouble]
        self._failures[error.trouble] += 1
        if error.wait is not None and error.wait > 0:
            return min(error.wait + 1, _LONGEST_WAIT)
        if error.trouble is Trouble.NETWORK:
            return min(0.25 * (earlier + 1), 16)
        first, longest = (5, 320) if error.trouble is Trouble.SERVER else (60, _LONGEST_WAIT)
        return min(first * 2 ** min(earlier, 10), longest)

    def reset(self) -> None:
        self._failures.clear()


def retry_notice(error: PassingError, seconds: float) -> str:
    if seconds < 2:
        return f"{error} Trying again."
    span = f"{seconds:.0f} seconds" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
    return f"{error} Trying again in {span}."


def persist(call: Callable[[], Result], pause: Pause) -> Result:
    """Retries a few times and then gives up, for work that a person is waiting for."""
    backoff = Backoff()
    for _ in range(_TRIES - 1):
        try:
            return call()
        except PassingError as error:
            seconds = backoff.after(error)
            pause(retry_notice(error, seconds), seconds)
    try:
        return call()
    except PassingError as error:
        raise LiveError(f"{error} Check the connection, and try again later.") from None
