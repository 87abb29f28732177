"""Credentials and service addresses, from the environment or else Streamlit's secrets.toml."""

import os
import tomllib
from pathlib import Path

from chtrumor_core.live.faults import LiveError
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.phrasing import one_line

X_TOKEN = "X_BEARER_TOKEN"
BLUESKY_HANDLE = "BLUESKY_HANDLE"
BLUESKY_PASSWORD = "BLUESKY_APP_PASSWORD"
MASTODON_SERVER = "MASTODON_SERVER"
MASTODON_TOKEN = "MASTODON_ACCESS_TOKEN"

X_URL = "CHTRUMOR_X_URL"
BLUESKY_URL = "CHTRUMOR_BLUESKY_URL"
TRUSTED_SERVERS = "CHTRUMOR_TRUSTED_SERVERS"

WHERE = "in the environment or in ~/.streamlit/secrets.toml"
_LONGEST_QUOTE = 300


def setting(name: str) -> str | None:
    """Returns a setting. It is read each time, so a token that is added to the file needs no restart."""
    if value := os.environ.get(name, "").strip():
        return value
    for path in secrets_files():
        found = _secrets(path).get(name)
        if isinstance(found, str) and found.strip():
            return found.strip()
    return None


def section(name: str) -> dict[str, object]:
    """A table of secrets.toml, such as [auth]. The first file that has it counts, as in Streamlit."""
    found = next((table[name] for table in map(_secrets, secrets_files()) if name in table), None)
    return found if isinstance(found, dict) else {}


def secrets_files() -> list[Path]:
    """Returns the secrets files in Streamlit's order of precedence."""
    return [folder / ".streamlit" / "secrets.toml" for folder in (APP_ROOT, Path.cwd(), Path.home())]


def token(name: str) -> str | None:
    """Returns a token after checking its characters, because HTTP libraries quote a rejected header."""
    value = setting(name)
    value = value and value.removeprefix("Bearer ").strip()
    if value and not (value.isascii() and value.isprintable() and " " not in value):
        raise LiveError(f"{name} holds spaces or other characters that no token has. Copy it again.")
    return value


def x_token() -> str:
    if bearer := token(X_TOKEN):
        return bearer
    raise LiveError(f"X needs a bearer token. Get one from X's developer console, and set {X_TOKEN} {WHERE}.")


def quoted(said: object) -> str:
    """Prepares a service's message for storing and showing: short, on one line, and without credentials."""
    text = str(said)
    stored = (setting(name) or "" for name in (X_TOKEN, BLUESKY_PASSWORD, MASTODON_TOKEN))
    for secret in filter(None, stored):
        text = text.replace(secret.removeprefix("Bearer ").strip(), "[hidden]")
    line = one_line(text)
    return f"“{line[:_LONGEST_QUOTE]}”"


def _secrets(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise LiveError(f"Can't read {path}: {error.strerror}. Check its permissions.") from None
    except ValueError:  # The parser's message may quote the file.
        raise LiveError(f'{path} is not valid TOML. Write each line as NAME = "value", in UTF-8.') from None
