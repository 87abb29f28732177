"""These only choose a door: no server is started."""

import pytest

from chtrumor_core.desk.team import team_file
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.live import settings
from chtrumor_core.ui.shell.door import Door, choose_door

AUTH = {
    "redirect_uri": "https://desk.example.org/oauth2callback",
    "cookie_secret": "c" * 32,
    "client_id": "chtrumor",
    "client_secret": "not-a-real-secret",
    "server_metadata_url": "https://login.example.org/.well-known/openid-configuration",
}


@pytest.fixture(autouse=True)
def set_up_login(tmp_path, home, monkeypatch):
    monkeypatch.setattr(settings, "secrets_files", lambda: [tmp_path / "secrets.toml"])
    home.mkdir()
    team_file().write_text('admins = ["ada@example.org"]')

    def write(**changes):
        lines = [f'{key} = "{value}"' for key, value in (AUTH | changes).items()]
        (tmp_path / "secrets.toml").write_text("\n".join(["[auth]", *lines]))

    return write


def door(host="127.0.0.1", login=False, behind_proxy=False, user_header=None):
    return choose_door(host, login=login, behind_proxy=behind_proxy, user_header=user_header)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "desk.example.org"])
def test_any_other_address_needs_a_login_or_a_proxy(host, set_up_login):
    with pytest.raises(InputError, match=r"set up a login.*--behind-proxy"):
        door(host)
    assert door(host, behind_proxy=True) == Door(behind_proxy=True)
    set_up_login()
    assert door(host) == Door(login_url="https://desk.example.org")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_has_a_login_only_when_asked(host, set_up_login):
    set_up_login()
    assert not door(host).has_roles
    assert door(host, login=True).has_roles


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"client_id": "", "client_secret": " "}, "lacks client_id, client_secret"),
        ({"cookie_secret": "xxx"}, "32 or more"),
        ({"redirect_uri": "https://desk.example.org"}, "then /oauth2callback"),
        ({"redirect_uri": "http://desk.example.org/oauth2callback"}, "redirect_uri.*https://"),
        ({"server_metadata_url": "http://[login"}, "server_metadata_url.*https://"),
    ],
)
def test_a_faulty_login_is_reported_before_the_server_starts(set_up_login, changes, fault):
    set_up_login(**changes)
    with pytest.raises(InputError, match=fault):
        door(login=True)


def test_roles_need_the_team_list(set_up_login):
    set_up_login()
    team_file().unlink()
    for options in ({"login": True}, {"behind_proxy": True, "user_header": "X-Email"}):
        with pytest.raises(WorkspaceError, match=r"team\.toml is missing"):
            door(**options)


def test_a_header_is_believed_only_behind_a_proxy():
    with pytest.raises(InputError, match="goes with --behind-proxy"):
        door(user_header="X-Email")
    with pytest.raises(InputError, match="name alone"):
        door(behind_proxy=True, user_header="")
