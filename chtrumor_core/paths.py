"""Where the bundled files and the user's workspace are."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries app.py, pages/, db/ and assets/ inside the package; a checkout has them beside it.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"
SAMPLE = ASSETS / "sample.jsonl"


def home() -> Path:
    """The workspace folder. It may not exist yet."""
    chosen = os.environ.get("CHTRUMOR_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("chtrumor")


def private_home() -> Path:
    """Creates the workspace folder if need be, and closes it to other users, unless it is one like /tmp."""
    folder = home()
    folder.mkdir(parents=True, exist_ok=True)
    if not folder.stat().st_mode & stat.S_ISVTX:
        make_private(folder)
    return folder


def make_private(path: Path) -> None:
    with suppress(PermissionError):  # it belongs to another user, who has chosen to share it
        path.chmod(stat.S_IMODE(path.stat().st_mode) & stat.S_IRWXU)


def cache() -> Path:
    """For files that can be made again, shared by all workspaces. It may not exist yet."""
    chosen = os.environ.get("CHTRUMOR_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("chtrumor")
