"""Each page, run without app.py and without a server."""

from functools import partial

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from chtrumor_core.desk import access
from chtrumor_core.errors import AccessError
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.ui.shell import login
from chtrumor_core.ui.shell.door import Door

PAGES = sorted((APP_ROOT / "pages").glob("*.py"))


@pytest.fixture
def with_login(monkeypatch):
    monkeypatch.setattr(access, "_identify", None)  # so that they are put back
    monkeypatch.setattr(login, "_door", None)
    login.use_door(Door(login_url="https://desk.example.org"))


def opened(page):
    app = AppTest.from_file(str(page), default_timeout=120).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_visitor_is_only_offered_the_login(page, with_login, home):
    assert [button.label for button in opened(page).button] == ["Sign in"]
    assert not home.exists()


def test_a_thread_outside_any_session_is_refused(with_login):
    with pytest.raises(AccessError, match="not known who asked"):
        access.member()


def test_streamlit_run_on_another_address_shows_nothing(home, request):
    request.addfinalizer(partial(config.set_option, "server.address", config.get_option("server.address")))
    config.set_option("server.address", "192.0.2.1")  # nothing listens
    assert [title.value for title in opened(PAGES[0]).title] == ["No access"]
    assert not home.exists()
