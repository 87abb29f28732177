"""The source that a collector's row describes."""

from collections.abc import Sequence

from chtrumor_core.desk.live.collecting import SourceKind
from chtrumor_core.errors import InputError
from chtrumor_core.live.batches import Source
from chtrumor_core.live.replay import Replay
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Store
from chtrumor_core.store.live import replays
from chtrumor_core.store.live.collectors import Collector
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.posts.streams import post_count


def open_source(store: Store, collector: Collector) -> Source:
    query, options = collector.query, collector.options
    match collector.source:
        case SourceKind.X_SEARCH:
            from chtrumor_core.live.x.search import RecentSearch

            return RecentSearch(query, past=options["past"])
        case SourceKind.X_STREAM:
            from chtrumor_core.live.x.stream import FilteredStream

            return FilteredStream(query)
        case SourceKind.BLUESKY:
            from chtrumor_core.live.bluesky import BlueskySearch

            return BlueskySearch(query, past=options["past"])
        case SourceKind.MASTODON:
            from chtrumor_core.live.mastodon import HashtagTimeline

            return HashtagTimeline(query, options["server"], past=options["past"])
    return _replay(store, collector)


def _replay(store: Store, collector: Collector) -> Replay:
    options = collector.options
    with store.reading() as connection:
        order = replays.threads_in_time(connection, options["origin_id"], options["up_to"])

    def read(played: int, count: int) -> Sequence[Sequence[Post]]:
        due = order[played : played + count]
        with store.reading() as connection:
            if not post_count(connection, options["origin_id"]):
                raise InputError("The stream that was being replayed has been deleted. Set up a new replay.")
            stored = posts_by_id(connection, (post_id for ids in due for post_id in ids))
        return [[stored[post_id] for post_id in ids if post_id in stored] for ids in due]

    return Replay(read, options["per_minute"])
