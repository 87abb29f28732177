import os
from contextlib import closing
from unittest import mock

import pytest

from chtrumor_core.store import Store
from chtrumor_core.store.engine.engines import sqlite_engine
from tests.commands.conftest import chtrumor
from tests.store.schemas import contents, freeze
from tests.workspaces import store

__all__ = ["chtrumor", "store"]


@pytest.fixture(scope="session")
def frozen_today(tmp_path_factory):
    """A database file of today's schema, with rows in every table."""
    folder = tmp_path_factory.mktemp("frozen")
    with mock.patch.dict(os.environ, CHTRUMOR_HOME=str(folder / "home"), CHTRUMOR_DATABASE_URL=""):
        return freeze(folder)[0]


@pytest.fixture(scope="session")
def todays_rows(frozen_today):
    with closing(Store(sqlite_engine(frozen_today))) as frozen:
        return contents(frozen)
