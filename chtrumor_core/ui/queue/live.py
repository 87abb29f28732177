"""Tells a reader of the Queue whether its stream is still being fed."""

from chtrumor_core.desk.live.collecting import all_collectors, traits
from chtrumor_core.store import Store
from chtrumor_core.store.live.collectors import CollectorState
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.markup import chip
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION


def live_chips(store: Store, stream: Stream) -> list[str]:
    chips = []
    for collector, status in all_collectors(store):
        if collector.stream_id == stream.id:
            troubled = status in ("retrying", CollectorState.FAILED)
            label = f"{traits(collector).title}: {status}, {collector.count:,} of {collector.cap:,}"
            hint = f"{collector.message or ''} Manage it under Live, on the Sources page.".strip()
            chips.append(chip(label, hint=hint, tint=CAUTION if troubled else ACCENT * collector.started))
    return chips
