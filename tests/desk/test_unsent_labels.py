"""An answer that waits in the browser belongs to whoever gave it."""

import json
from types import SimpleNamespace

import pytest

from chtrumor_core.errors import InputError
from chtrumor_core.ui.annotate import deck
from chtrumor_core.ui.shared.keys import Command, outbox
from tests.workspaces import add, post, rows, tweet_id


def answer(by):
    ticket = json.dumps([tweet_id(1), "check_worthy", "random", False, None, None])
    return Command(f"key-{by}", "yes", [ticket], None, by)


def test_it_keeps_its_name_and_never_passes_to_another_login(store, monkeypatch):
    add(store, "tips", [post(1)])
    monkeypatch.setattr(outbox, "annotator", lambda: "bo")
    deck._save(store, answer("ann"))
    deck._save(store, answer("bo"))
    monkeypatch.setattr(outbox, "member", lambda: SimpleNamespace(address="bo"))
    with pytest.raises(InputError, match="cy gave an answer"):
        deck._save(store, answer("cy"))
    assert rows(store, "select annotator from annotations order by number") == [("ann",), ("bo",)]
