"""Setting up, starting and stopping collectors. The worker runs them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH, find_stream, tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.live import servers, services, settings
from chtrumor_core.live.links import Service
from chtrumor_core.live.x.prices import SMALLEST_PAGE
from chtrumor_core.phrasing import JOINER, one_line
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.live import collectors, replays
from chtrumor_core.store.live.collectors import Collector, CollectorState
from chtrumor_core.store.posts import deletion, streams
from chtrumor_core.store.predictions import backlog

DEFAULT_CAP = 500
LARGEST_CAP = 1_000_000
DEFAULT_PER_MINUTE, FASTEST_REPLAY = 30, 60_000
_LONGEST_POLL = 86_400
_HASHTAG = re.compile(r"[^\s#/?%.,\\]{1,100}")


class SourceKind(StrEnum):
    X_SEARCH = "x-search"
    X_STREAM = "x-stream"
    BLUESKY = "bluesky"
    MASTODON = "mastodon"
    REPLAY = "replay"


@dataclass(frozen=True, slots=True)
class Traits:
    title: str
    service: Service | None
    longest_query: int
    poll_seconds: float = 0  # 0 for those that don't poll
    smallest_request: int = 1


SOURCES = {
    SourceKind.X_SEARCH: Traits("X search", Service.X, 512, 30, SMALLEST_PAGE),
    SourceKind.X_STREAM: Traits("X stream", Service.X, 1024),
    SourceKind.BLUESKY: Traits("Bluesky search", Service.BLUESKY, 512, 60),
    SourceKind.MASTODON: Traits("Mastodon hashtag", Service.MASTODON, 101, 30),
    SourceKind.REPLAY: Traits("Replay", None, MAX_NAME_LENGTH),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    source: SourceKind
    query: str  # a search, a hashtag, or the name of the stream to replay
    stream: str | None = None
    cap: int | None = None
    past: bool = False  # go back beyond the latest page, as far as the service and the cap allow
    every: float | None = None  # seconds between polls
    server: str | None = None
    per_minute: float = DEFAULT_PER_MINUTE


has_unscored_posts = reads(backlog.has_flagged_posts)


def traits(collector: Collector) -> Traits:
    return SOURCES[SourceKind(collector.source)]


def is_spent(collector: Collector) -> bool:
    return collector.cap - collector.count < traits(collector).smallest_request


@needs(Right.COLLECT)
def add_collector(store: Store, plan: Plan, by: str, *, start: bool = True) -> Collector:
    """Creates the collector and its stream. If anything is invalid, nothing is stored."""
    query = _checked_query(plan)
    cap = _checked_cap(DEFAULT_CAP if plan.cap is None else plan.cap, SOURCES[plan.source].smallest_request)
    origin = find_stream(store, query) if plan.source is SourceKind.REPLAY else None
    with store.writing() as connection:
        name = tidy_name(plan.stream, "stream") if plan.stream else _default_name(connection, plan, query)
        if origin:
            options, size = _replay_options(connection, plan, origin.id, name)
            cap = min(cap, size) if plan.cap else size
        else:
            options = _polling_options(plan)
        stream = streams.ensure_stream(connection, name)
        for other in collectors.all_collectors(connection):
            same_search = (other.source, other.query) == (plan.source, query)
            if (
                same_search
                and other.stream_id == stream.id
                and other.options.get("server") == options.get("server")
            ):
                raise InputError(f"Collector {other.id} already follows this. Start that one, or remove it.")
        number = collectors.add(connection, plan.source, query, stream.id, cap, options)
        collectors.change(connection, number, changed_by=by)
        if start:
            _start(connection, _numbered(connection, number), cap, by)
        return _numbered(connection, number)


def _checked_query(plan: Plan) -> str:
    source = SOURCES[plan.source]
    query = one_line(plan.query, keep=JOINER)
    if plan.source is SourceKind.MASTODON:
        if not _HASHTAG.fullmatch(tag := query.removeprefix("#")):
            raise InputError("Mastodon follows one hashtag, without spaces or punctuation, such as #covid.")
        return f"#{tag}"
    if not query:
        raise InputError("Say what to search for." if source.service else "Name the stream to replay.")
    if len(query) > source.longest_query:
        raise InputError(
            f"{source.title} takes {source.longest_query:,} characters at most. Shorten the query."
        )
    return query


def _checked_cap(cap: int, smallest: int) -> int:
    if not smallest <= cap <= LARGEST_CAP:
        raise InputError(f"Choose a cap from {smallest:,} to {LARGEST_CAP:,} posts.")
    return cap


def _default_name(connection: Connection, plan: Plan, query: str) -> str:
    service = SOURCES[plan.source].service
    name = first = tidy_name(f"{service}: {query}"[:80] if service else f"Replay of {query[:80]}", "stream")
    copies = 1
    while not service and streams.stream_named(connection, name):
        copies += 1
        name = f"{first} ({copies})"
    return name


def _polling_options(plan: Plan) -> dict[str, Any]:
    if plan.every is not None and not 1 <= plan.every <= _LONGEST_POLL:
        raise InputError(f"Choose from 1 to {_LONGEST_POLL:,} seconds between polls.")
    options = {"past": plan.past, "every": plan.every or SOURCES[plan.source].poll_seconds}
    if plan.source is not SourceKind.MASTODON:
        return options
    server = servers.origin_of(plan.server) if plan.server else servers.own_server()
    if not server:
        raise InputError(
            f"Name a Mastodon server, such as mastodon.social, or set {settings.MASTODON_SERVER}."
        )
    return {**options, "server": server}


def _replay_options(
    connection: Connection, plan: Plan, origin_id: int, name: str
) -> tuple[dict[str, Any], int]:
    if not 1 <= plan.per_minute <= FASTEST_REPLAY:
        raise InputError(f"Choose a speed from 1 to {FASTEST_REPLAY:,} posts a minute.")
    if streams.stream_named(connection, name):
        raise InputError(f"A replay fills a new stream, and {name!r} exists. Choose another name.")
    up_to = streams.latest_position(connection)
    if not (size := len(replays.threads_in_time(connection, origin_id, up_to))):
        raise InputError("That stream has no posts to replay. Choose another.")
    return {"origin_id": origin_id, "up_to": up_to, "per_minute": plan.per_minute}, size


def _numbered(connection: Connection, number: int) -> Collector:
    if 0 < number < 2**31 and (collector := collectors.numbered(connection, number)):
        return collector
    raise InputError(f"There is no collector {number}. `chtrumor collect list` shows them.")


@needs(Right.COLLECT)
def start_collector(store: Store, number: int, by: str, cap: int | None = None) -> Collector:
    """Resumes the collector from where it stopped. The cap includes what it has already collected."""
    with store.writing() as connection:
        collector = _numbered(connection, number)
        _start(connection, collector, collector.cap if cap is None else _checked_cap(cap, 1), by)
        return _numbered(connection, number)


def _start(connection: Connection, collector: Collector, cap: int, by: str) -> None:
    source = traits(collector)
    if source.service:
        services.require(source.service)
    if cap < (needed := collector.count + source.smallest_request):
        step = f"Raise the cap to {needed:,} or more." if source.service else "Set up a new replay."
        raise InputError(f"This collector has reached its cap. {step}")
    for other in collectors.started(connection):
        if other.source == collector.source == SourceKind.X_STREAM and other.id != collector.id:
            raise InputError(
                f"X allows one stream connection, and collector {other.id} has it. "
                "Stop that one, join both queries with OR, or use X search."
            )
    collectors.change(
        connection, collector.id, state=CollectorState.STARTED, cap=cap, message=None, changed_by=by
    )


@needs(Right.COLLECT)
def stop_collector(store: Store, number: int, by: str) -> Collector:
    with store.writing() as connection:
        if _numbered(connection, number).started:
            collectors.change(connection, number, state=CollectorState.STOPPED, message=None, changed_by=by)
        return _numbered(connection, number)


@needs(Right.COLLECT)
def remove_collector(store: Store, number: int) -> None:
    """Removes the collector. Its stream is deleted only if it is empty and has no other collector."""
    with store.writing() as connection:
        stream_id = _numbered(connection, number).stream_id
        collectors.remove(connection, number)
        is_fed = any(other.stream_id == stream_id for other in collectors.all_collectors(connection))
        if not (is_fed or streams.post_count(connection, stream_id)):
            deletion.delete_some(connection, stream_id, 1)


def all_collectors(store: Store) -> list[tuple[Collector, str]]:
    """Returns the collectors, newest first, each with a word for its state."""
    with store.reading() as connection:
        return [(one, _status(connection, one)) for one in collectors.all_collectors(connection)]


def _status(connection: Connection, collector: Collector) -> str:
    if not collector.started:
        return collector.state
    if not work.is_leased(connection, collector.lease):
        return "waiting"
    return "retrying" if collector.message else "collecting"


def describe(collector: Collector) -> str:
    """Describes the search, hashtag or stream that the collector follows."""
    if server := collector.options.get("server"):
        return f"{collector.query} on {server.partition('://')[2]}"
    if per_minute := collector.options.get("per_minute"):
        return f"{collector.query}, {per_minute:,g} a minute"
    return collector.query


def tally(collector: Collector) -> str:
    cost = f", about {dollars(collector.cost)}" if collector.cost else ""
    return f"{collector.count:,} of {collector.cap:,} posts in {collector.stream!r}{cost}"


def dollars(cost: float) -> str:
    return f"${max(cost, 0.01) if cost else 0:,.2f}"
