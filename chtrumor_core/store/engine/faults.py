"""Turns a database's errors into a cause and a next step."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.store.engine.engines import URL_VARIABLE, place_of

_FREE_SPACE = "Free some disk space and try again; what was saved before is safe."
_NEEDS_OWNER = f"Make the user in {URL_VARIABLE} the database's owner."
# By PostgreSQL's error code, or its first two characters.
_POSTGRESQL_STEPS = {
    "53100": _FREE_SPACE,
    "55P03": "Something else has been writing to it for a minute. Try again when that has finished.",
    "42501": _NEEDS_OWNER,
    "3F000": _NEEDS_OWNER,
    "22": "Check the value that you gave.",
    "54": "Shorten the id or the name, and try again.",
}


class DamagedDatabaseError(WorkspaceError):
    """SQLite can't make sense of its file."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(
            f"The database {place} is damaged: {cause}. Bring back a backup with `chtrumor restore FILE`, "
            "which keeps the damaged file."
        )


@contextmanager
def explained(engine: Engine) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        cause = " ".join(str(error.orig).partition("\n")[0].split()).rstrip(".")
        if engine.name == "sqlite" and ("not a database" in cause or "malformed" in cause):
            raise DamagedDatabaseError(place_of(engine), cause) from error
        step = _sqlite_step(error, cause) if engine.name == "sqlite" else _postgresql_step(error)
        if step is None:
            raise  # This is a bug in chtrumor.
        raise WorkspaceError(f"Can't use the database {place_of(engine)}: {cause}. {step}") from error


def _postgresql_step(error: DBAPIError) -> str | None:
    code = getattr(error.orig, "sqlstate", None) or ""  # the driver's own errors have none
    if step := _POSTGRESQL_STEPS.get(code) or _POSTGRESQL_STEPS.get(code[:2]):
        return step
    if code and isinstance(error, IntegrityError | ProgrammingError):
        return None
    return f"Check that the server is running and has that database, and that {URL_VARIABLE} is right."


def _sqlite_step(error: DBAPIError, cause: str) -> str | None:
    if isinstance(error, IntegrityError | ProgrammingError):
        return None
    if "full" in cause or "I/O" in cause:
        return _FREE_SPACE
    if "locked" in cause:
        return "Close other programs that have it open, and try again."
    return (
        "Check that you can write to it and that its disk has room, "
        f"or set CHTRUMOR_HOME or {URL_VARIABLE} to another place."
    )
