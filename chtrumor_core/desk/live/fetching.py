"""Fetching conversations and posts by id. Pages hand these to the worker; commands run them directly."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.background import JobKind
from chtrumor_core.desk.live.collecting import LARGEST_CAP, dollars
from chtrumor_core.desk.live.receiving import save_batch
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.live import services
from chtrumor_core.live.batches import Batch
from chtrumor_core.live.faults import LiveError, NotFoundError, Pause
from chtrumor_core.live.links import Address, Service, address_of, is_tweet_id, parse_link
from chtrumor_core.live.x.prices import SMALLEST_PAGE
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.conversations import is_reply, reply_tree
from chtrumor_core.records.posts import Post, X
from chtrumor_core.store import Store, work
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts import streams, threads
from chtrumor_core.store.posts.posts import posts_by_id

CONVERSATIONS_STREAM = "Fetched conversations"
DEFAULT_REPLIES = 200


@dataclass
class FetchReport:
    stream: str
    added: int = 0
    gone: int = 0
    cost: float = 0.0
    post_id: str | None = None  # of a conversation: where to open it
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        gone = f", {self.gone:,} deleted or not public" if self.gone else ""
        return f"{self.stream}: {self.added:,} added{gone}.{cost_sentence(self.cost)}"


latest_fetch = reads(origins.latest_fetch)


def cost_sentence(cost: float) -> str:
    return f" X charges about {dollars(cost)} for this." if cost else ""


def pausing(progress: Progress) -> Pause:
    def pause(reason: str, seconds: float) -> None:
        progress(reason.rstrip("."), 0, None)
        time.sleep(seconds)

    return pause


def address_in(posts: Sequence[Post]) -> Address | None:
    """Returns the address of the first post that has one. Blanked posts are tried last."""
    found = map(address_of, sorted(posts, key=lambda post: post.deleted))
    return next(filter(None, found), None)


def locate(store: Store, link_or_id: str) -> Address:
    """Finds a post's address.

    Stored ids are tried first, because a bare number would be taken for a tweet's.
    """
    with store.reading() as connection:
        stored = list(posts_by_id(connection, [link_or_id.strip()]).values())
    if not stored:
        return parse_link(link_or_id)
    if address := address_in(stored):
        return address
    raise InputError(
        "That stored post is not known to be from X, Bluesky or Mastodon. Paste a link to it instead."
    )


@needs(Right.COLLECT)
def submit_conversation(
    store: Store, address: Address, stream: str | None, by: str, cap: int = DEFAULT_REPLIES
) -> int:
    """Returns the job's id."""
    services.require(address.service)
    arguments = {"address": asdict(address), "stream": _stream_name(stream), "cap": _checked(cap), "by": by}
    with store.writing() as connection:
        return work.add_job(
            connection, JobKind.CONVERSATION, f"A conversation on {address.service}", arguments
        )


@needs(Right.COLLECT)
def submit_ids(store: Store, ids: Sequence[str], stream: str, by: str, cap: int) -> int:
    """Returns the job's id."""
    services.require(Service.X)
    arguments = {"ids": list(ids), "stream": tidy_name(stream, "stream"), "cap": cap, "by": by}
    with store.writing() as connection:
        return work.add_job(connection, JobKind.IDS, "Posts from X, by id", arguments)


def _stream_name(stream: str | None) -> str:
    return tidy_name(stream or CONVERSATIONS_STREAM, "stream")


def _checked(cap: int) -> int:
    if not SMALLEST_PAGE <= cap <= LARGEST_CAP:
        raise InputError(f"Choose a cap from {SMALLEST_PAGE} to {LARGEST_CAP:,} replies.")
    return cap


def fetch_conversation(
    store: Store,
    address: Address,
    stream: str | None,
    cap: int = DEFAULT_REPLIES,
    progress: Progress = silent,
) -> FetchReport:
    """Fetches and stores a thread. After a failure, it keeps what has arrived and marks it as incomplete."""
    report = FetchReport(_stream_name(stream))
    progress("Fetching the conversation", 0, None)
    try:
        for batch in services.conversation(address, _checked(cap), pausing(progress)):
            stored_ids = _save(store, batch, report)
            report.post_id = report.post_id or next(iter(stored_ids), None)
            progress("Fetching the conversation", report.added, None)
    except LiveError as error:
        if report.post_id:
            _record(store, report.post_id, ["Fetching it stopped early.", str(error)])
        raise
    if not report.post_id:
        raise NotFoundError("That post has no text that can be read. Try one of its replies.")
    report.notes = _record(store, report.post_id, report.notes)
    return report


def _record(store: Store, post_id: str, notes: list[str]) -> list[str]:
    with store.writing() as connection:
        if thread := threads.thread_of(connection, post_id):
            has_holes = is_reply(thread.source) or any(branch.parent_missing for branch in reply_tree(thread))
            if has_holes and not notes:
                notes = ["Some replies answer posts that are deleted or not public."]
            origins.record_fetch(connection, post_id, " ".join(notes) or None)
    return notes


def ids_to_fetch(store: Store, ids: Iterable[str]) -> tuple[list[str], list[Post]]:
    """Returns the tweet ids that X would charge for, and the posts that are already stored in full."""
    wanted = [post_id for post_id in dict.fromkeys(ids) if is_tweet_id(post_id)]
    with store.reading() as connection:
        stored = posts_by_id(connection, wanted)
    whole = {
        post.id: post
        for post in stored.values()
        if post.namespace == X and not (post.deleted or post.cut_off or post.context)
    }
    return [post_id for post_id in wanted if post_id not in whole], list(whole.values())


def fetch_ids(
    store: Store, ids: Iterable[str], stream: str, cap: int, progress: Progress = silent
) -> FetchReport:
    """Asks X for at most `cap` posts that are not stored yet, so a second run continues the first."""
    report = FetchReport(tidy_name(stream, "stream"))
    missing, stored = ids_to_fetch(store, ids)
    batches = services.look_up(missing[:cap], pausing(progress))
    _save(store, Batch(stored), report)
    asked = 0
    for batch in batches:
        _save(store, batch, report)
        asked += (batch.counted or 0) + len(batch.gone)
        progress("Fetching posts from X", asked, min(cap, len(missing)))
    if len(missing) > cap:
        report.notes.append(
            f"The cap left out {len(missing) - cap:,} ids. Fetch the same list again to go on."
        )
    return report


def _save(store: Store, batch: Batch, report: FetchReport) -> list[str]:
    """Returns the ids under which the posts are stored."""
    ids: list[str] = []
    if batch.posts:
        with store.writing() as connection:
            ids, added = save_batch(connection, batch, streams.ensure_stream(connection, report.stream).id)
        report.added += added
    report.gone += len(batch.gone)
    report.cost += batch.cost
    if batch.note and batch.note not in report.notes:
        report.notes.append(batch.note)
    return ids
