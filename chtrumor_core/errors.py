"""Failures that a user can do something about. Each message names the cause and the next step."""


class ChtrumorError(Exception):
    """Shown to users as it is, without a traceback."""


class InputError(ChtrumorError):
    """A file or an argument can't be used."""


class AccessError(InputError):
    """The person is not signed in, is not in the team, or lacks the role."""


class NameNeededError(ChtrumorError):
    """Work can't be saved until the person has said who they are."""

    def __init__(self) -> None:
        super().__init__("Enter your name first.")


class DownloadError(ChtrumorError):
    """An encoder or a data set could not be fetched."""


class ModelError(ChtrumorError):
    """A model is missing, damaged or of the wrong kind."""


class WorkspaceError(ChtrumorError):
    """The workspace folder or its database can't be used."""


class ChtrumorWarning(UserWarning):
    """The work goes on, but the user should know."""
