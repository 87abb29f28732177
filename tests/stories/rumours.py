"""Posts that `WordEmbedder` puts into known stories: a rumour's wordings share most of their words."""

from datetime import UTC, datetime, timedelta

from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.desk.stories import stories
from chtrumor_core.records.triage import Status
from chtrumor_core.store.claims.triage import new_action
from chtrumor_core.store.queue.query import QueueQuery
from tests.embedders import group_all
from tests.workspaces import RANKER, add, post, score, tweet_id

WELLS = "every village well was poisoned overnight by"
BANKS = "all banks will freeze savings accounts from"
START = datetime(2024, 5, 1, tzinfo=UTC)


def arrive(store, texts, **fields):
    """`texts` are by post number. A lower number scores higher and is older."""
    posts = [
        post(
            number,
            **{"text": text, "author": f"user{number % 3}", "created_at": START + timedelta(hours=number)}
            | fields,
        )
        for number, text in texts.items()
    ]
    stream = add(store, "tips", posts)
    score(store, {number: 0.9 - number / 1000 for number in texts})
    group_all(store)
    return stream


def two_rumours(store):
    wells = {1: f"{WELLS} angry soldiers", 2: f"{WELLS} some farmers", 3: f"{WELLS} some farmers"}
    return arrive(store, wells | {4: f"{BANKS} next monday", 5: f"{BANKS} tomorrow morning"})


def claim(store, number):
    return claim_of(store, tweet_id(number))


def story(store, number):
    return stories.story_of(store, claim(store, number))


def decide(store, number, status, turn=None):
    action = new_action()
    stories.decide(store, [tweet_id(number)], status, "Ann", action, turn or stories.latest_turn(store))
    return action


def cards(store, stream, **asked):
    """Each card's post number, and how many posts it holds."""
    shown = {"statuses": frozenset(Status) - {Status.DISMISSED}, "grouped": True, "by_story": True}
    page = queue_page(store, QueueQuery(stream_id=stream.id, model_id=RANKER, **shown | asked), 1)
    return [(int(one.scored.post.id) - int(tweet_id(0)), one.spread.posts) for one in page.entries]
