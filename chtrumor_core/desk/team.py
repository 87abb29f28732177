"""The allow-list: who is in the team, and in which role."""

import tomllib
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.paths import home
from chtrumor_core.text_files import decoded

LONGEST_ADDRESS = 100  # it is stored as a name
_EXAMPLE = '`admins = ["ana@example.org"]`'


class Role(IntEnum):
    """Each can do all that the ones before it can."""

    ANNOTATOR = 1
    EDITOR = 2
    ADMIN = 3

    @property
    def word(self) -> str:
        return self.name.lower()


def team_file() -> Path:
    return home() / "team.toml"


def standard(address: str) -> str:
    """Lowers only ASCII letters. Otherwise the Kelvin sign would become a k, and pass for someone else."""
    return "".join(letter.lower() if letter.isascii() else letter for letter in address)


def read_team() -> Mapping[str, Role]:
    """Reads the file each time, so that a change applies from the next click."""
    try:
        return _parsed(team_file().read_bytes())
    except FileNotFoundError:
        fault = f"is missing. Create it, with a line such as {_EXAMPLE}"
    except OSError as error:
        fault = f"can't be read: {error.strerror}. Check its permissions"
    except ValueError as error:
        fault = str(error)
    raise WorkspaceError(f"Nobody is let in, because the team list {team_file()} {fault}.")


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> Mapping[str, Role]:
    """Parses the file. Errors quote no address, because people outside the team may see them."""
    try:
        lists = tomllib.loads(decoded(content))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"is not valid TOML: {error}. Write lines such as {_EXAMPLE}") from None
    roles = {f"{role.word}s": role for role in Role}
    if lists.keys() - roles.keys():
        raise ValueError(f"has a list other than {', '.join(roles)}. Check the spelling")
    team: dict[str, Role] = {}
    for name, role in roles.items():
        addresses = lists.get(name, [])
        if not isinstance(addresses, list):
            raise ValueError(f"has no square brackets around its {name}. Write lines such as {_EXAMPLE}")
        for place, address in enumerate(addresses, 1):
            if not _is_one_address(address):
                raise ValueError(
                    f"has a fault in entry {place} of its {name}. Give each person's whole address, of up "
                    f"to {LONGEST_ADDRESS} characters, in quotes of its own"
                )
            team.setdefault(standard(address.strip()), role)  # listed twice: the lesser role
    if not team:
        raise ValueError(f"names nobody. Add a line such as {_EXAMPLE}")
    return team


def _is_one_address(entry: object) -> bool:
    if not isinstance(entry, str):
        return False
    address = entry.strip()
    is_pattern = "*" in address or address.startswith("@")
    is_several = any(separator in address for separator in " ,;")
    return 0 < len(address) <= LONGEST_ADDRESS and address.isprintable() and not (is_pattern or is_several)
