import shutil
import sys
from types import SimpleNamespace

import pytest

from chtrumor_core.cli import main
from tests.tiny_models import ranker_posts, thread_posts, write_posts


@pytest.fixture
def models(trained, home):
    shutil.copytree(trained.models, home / "models")
    return trained


@pytest.fixture
def chtrumor(capsys, monkeypatch):
    """Runs a command in this process. An exception that would be a traceback fails the test."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["chtrumor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return SimpleNamespace(failed=bool(code), out=out, err=err + (code if isinstance(code, str) else ""))

    return run


@pytest.fixture
def tweets(tmp_path):
    return write_posts(tmp_path / "tweets.jsonl", ranker_posts(12, seed=7))


@pytest.fixture
def threads(tmp_path):
    return write_posts(tmp_path / "threads.jsonl", thread_posts(3, seed=7))
