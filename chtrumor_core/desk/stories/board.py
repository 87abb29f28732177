"""The desk's work by status and owner, with how long each piece has waited."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from chtrumor_core.desk.stories.stories import checks_with_status
from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import SHORTLIST, Status
from chtrumor_core.store import Store
from chtrumor_core.store.claims import triage
from chtrumor_core.store.stories import stories

COLUMNS = (*SHORTLIST, Status.DONE)
DONE_STAYS = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Work:
    check: Story
    post: Post | None  # the most check-worthy, as on its card in the Queue
    posts: int  # in its whole story
    since: datetime  # when it got its status


def board(store: Store, ranker_id: str) -> dict[Status, list[Work]]:
    """Returns the work of all streams by status.

    Open work is listed oldest first, and done work newest first.
    """
    checks, now = checks_with_status(store, COLUMNS, None), datetime.now(UTC)
    columns: dict[Status, list[Work]] = {status: [] for status in COLUMNS}
    with store.reading() as connection:
        times = triage.status_times(connection, [one.head for one in checks])
        checks = [
            one
            for one in checks
            if one.state.status in SHORTLIST or now - times.get(one.head, now) < DONE_STAYS
        ]
        sizes = stories.sizes(connection, {one.id for one in checks})
        for check in checks:
            post = stories.best_post(connection, check.states, ranker_id)
            columns[check.state.status].append(
                Work(check, post, sizes.get(check.id, 1), times.get(check.head, now))
            )
    return {
        status: sorted(work, key=lambda one: one.since, reverse=status is Status.DONE)
        for status, work in columns.items()
    }
