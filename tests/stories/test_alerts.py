"""Alerts, to a webhook of our own."""

import json
import stat

import pytest

from chtrumor_core.desk.queue.views import delete_view, save_view, saved_views
from chtrumor_core.desk.stories import alerts, arranging
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.live import sessions, settings
from chtrumor_core.live.notifying import Channel
from chtrumor_core.records.predictions import ScoredPost, Sentence
from chtrumor_core.store.predictions import predictions
from chtrumor_core.worker.tasks import alerting
from tests.embedders import group_all
from tests.live.fakes.server import STALL, FakeServer, Reply
from tests.stories.rumours import WELLS, arrive, claim, two_rumours
from tests.workspaces import RANKER, add, copies, only_sqlite, post

PING = "<!channel> @everyone <at>Bo</at> the [harbour](https://example.org) bridge is sold"


class Webhook(FakeServer):
    def answer(self, request):
        return Reply(b"ok")

    def sent(self):
        """Since it was last asked."""
        bodies, self.requests = [json.dumps(one.body, ensure_ascii=False) for one in self.requests], []
        return bodies


@pytest.fixture
def webhook(monkeypatch):
    monkeypatch.setattr(alerting, "SECONDS_BETWEEN_ROUNDS", 0)
    monkeypatch.setattr(alerts, "id_in_use", lambda kind: RANKER)
    with Webhook() as server:
        monkeypatch.setenv(settings.TRUSTED_SERVERS, server.url)
        monkeypatch.setenv("no_proxy", "*")
        yield server


def watch(store, webhook, channel=Channel.SLACK):
    save_view(store, "Everything", two_rumours(store), {}, "Ann")
    address = f"{webhook.url}/hook/s3cret".replace(
        "http:", "json:" if channel is Channel.APPRISE else "http:"
    )
    alerts.add_alert(store, saved_views(store)[0].id, channel, address, "http://desk.example/", "Ann")
    assert len(webhook.sent()) == 1


def round_of(store, webhook):
    """By a worker that has just started."""
    assert alerting.Alerter(store).step()
    return webhook.sent()


def test_a_story_is_announced_once_and_again_when_it_doubles(store, webhook):
    watch(store, webhook)
    assert round_of(store, webhook) == []
    arrive(store, {6: PING, 7: "sharks swim down flooded motorways today", 8: f"{WELLS} foreign agents"})
    [message] = round_of(store, webhook)
    assert "2 stories in “Everything”" in message and WELLS not in message
    assert f"<http://desk.example/story?stream=tips&amp;story={claim(store, 6)}|" in message
    arranging.merge(store, claim(store, 6), claim(store, 7), "Ann")
    assert round_of(store, webhook) == []
    arrive(store, dict.fromkeys(range(10, 14), f"{WELLS} some farmers"))
    [message] = round_of(store, webhook)
    assert "Growing: from 3 to 8 posts" in message
    assert round_of(store, webhook) == []


@only_sqlite
@pytest.mark.parametrize(
    ("channel", "present", "absent"),
    [
        (Channel.SLACK, "&lt;!channel&gt;", ["<!channel>"]),
        (Channel.TEAMS, f'"TextRun", "text": "{PING}"', ['"TextBlock"']),
        (Channel.APPRISE, "bridge is sold", ["<!channel>", "@everyone", "<at>", "]("]),
    ],
)
def test_a_posts_text_stays_text(store, webhook, channel, present, absent):
    watch(store, webhook, channel)
    arrive(store, {6: PING})
    [message] = round_of(store, webhook)
    assert present in message and not [markup for markup in absent if markup in message]


@only_sqlite
def test_a_refused_message_is_sent_again_and_an_unconfirmed_one_is_not(store, webhook, monkeypatch):
    watch(store, webhook)
    arrive(store, {6: PING})
    webhook.fail(Reply(b"no", 500))
    refused = round_of(store, webhook)
    assert "HTTP 500" in alerts.all_alerts(store)[0].error
    assert round_of(store, webhook) == refused
    assert alerts.all_alerts(store)[0].error is None
    arrive(store, {7: "sharks swim down flooded motorways today"})
    webhook.fail(STALL)
    monkeypatch.setattr(sessions, "TIMEOUT_SECONDS", 1)
    round_of(store, webhook)
    assert "did not confirm" in alerts.all_alerts(store)[0].error
    assert round_of(store, webhook) == []


@only_sqlite
def test_the_address_is_in_one_private_file_until_the_alert_is_removed(store, webhook, home):
    def holders():
        return [file for file in home.rglob("*") if file.is_file() and b"s3cret" in file.read_bytes()]

    watch(store, webhook)
    assert [stat.S_IMODE(file.stat().st_mode) for file in holders()] == [0o600]
    with pytest.raises(InputError, match="has an alert"):
        delete_view(store, saved_views(store)[0].id, "Ann")
    alerts.remove_alert(store, *alerts.all_alerts(store))
    webhook.fail(Reply(b"no", 404))
    for channel, address in ((Channel.TEAMS, f"{webhook.url}/s3cret"), (Channel.APPRISE, "nothing://s3cret")):
        with pytest.raises(ChtrumorError) as refusal:
            alerts.add_alert(store, saved_views(store)[0].id, channel, address, "http://desk.example", "Ann")
        assert "s3cret" not in str(refusal.value)
    assert (holders(), alerts.all_alerts(store)) == ([], [])


@only_sqlite
def test_a_long_post_is_quoted_from_its_claim(store, webhook):
    watch(store, webhook)
    greeting, said = "Good morning to you all. " * 14, "The harbour bridge is sold."
    add(store, "tips", [post(6, text=greeting + said)])
    sentence = Sentence(said, len(greeting), len(greeting + said))
    with store.writing() as connection:
        predictions.save_scores(
            connection, RANKER, [ScoredPost(*copies(store, 6), 0.9, False, sentence=sentence)]
        )
    group_all(store)
    [message] = round_of(store, webhook)
    assert f"…{said}" in message and "Good morning" not in message
