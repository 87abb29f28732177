"""Alerts tell a chat when a story enters a saved view, or grows sharply in it.

An alert's address is a secret. It is kept in a private file, so it is in no database, backup or export.
"""

import os
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.triage import web_address
from chtrumor_core.desk.posts.conversation import excerpt
from chtrumor_core.desk.posts.streams import find_stream, tidy_name
from chtrumor_core.desk.queue import queue
from chtrumor_core.desk.queue.view import Show, View
from chtrumor_core.desk.queue.views import saved_views
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.live import notifying
from chtrumor_core.live.notifying import Channel, Item, UnconfirmedError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.paths import home
from chtrumor_core.phrasing import counted, one_line
from chtrumor_core.records.stories import has_grown_sharply
from chtrumor_core.store import Store
from chtrumor_core.store.queue import cards
from chtrumor_core.store.queue.queue import Listing
from chtrumor_core.store.queue.views import SavedView
from chtrumor_core.store.stories import alerts, stories
from chtrumor_core.store.stories.alerts import Alert

_WATCHED_PAGES = 250  # of a stream that is too large to be listed whole
_STORIES_PER_MESSAGE = 10
_QUOTED_CHARACTERS = 280


all_alerts = reads(alerts.all_alerts)


@needs(Right.ALERT)
def add_alert(store: Store, view_id: int, channel: Channel, address: str, dashboard: str, by: str) -> None:
    """Sends a first message, which tests the address. What the view holds now is not announced."""
    by, address, dashboard = tidy_name(by, "person"), address.strip(), web_address(dashboard).rstrip("/")
    notifying.check_address(channel, address)
    view = _view_numbered(store, view_id)
    _, sizes = _listed(store, view)
    notifying.send(
        channel, address, f"chtrumor will announce the new and growing stories of “{view.name}” here.", []
    )
    secret = uuid.uuid4().hex
    _addresses().mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(
        _addresses() / secret, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
    ) as file:
        file.write(address)
    with store.writing() as connection:
        alert_id = alerts.add(
            connection, view_id=view_id, channel=channel, secret=secret, dashboard=dashboard, by=by
        )
        alerts.remember(connection, alert_id, sizes)


@needs(Right.ALERT)
def remove_alert(store: Store, alert: Alert) -> None:
    with store.writing() as connection:
        alerts.remove(connection, alert.id)
    (_addresses() / Path(alert.secret).name).unlink(missing_ok=True)


def announce(store: Store, alert: Alert) -> None:
    """Sends one message for all that is new. A failure is saved with the alert."""
    try:
        outcome: dict[str, object] = (
            {"sent_at": datetime.now(UTC), "error": None} if _announce(store, alert) else {}
        )
    except ChtrumorError as error:
        outcome = {"error": str(error)} if str(error) != alert.error else {}
    if outcome:
        with store.writing() as connection:
            alerts.change(connection, alert.id, **outcome)


def _announce(store: Store, alert: Alert) -> bool:
    """Returns whether it sent a message. The stories are recorded first, so that a crash can't repeat it."""
    view = _view_numbered(store, alert.view_id)
    listed, sizes = _listed(store, view)
    with store.reading() as connection:
        known = alerts.announced(connection, alert.id)
    news = {
        key: size for key, size in sizes.items() if key not in known or has_grown_sharply(known[key], size)
    }
    if not news:
        return False
    title = f"{counted(len(news), 'story', 'stories')} in “{view.name}”"
    if len(news) > _STORIES_PER_MESSAGE:
        title += f", of which these are the first {_STORIES_PER_MESSAGE}"
    address, items = _address_of(alert), _items(store, alert, view, listed, news, known)
    with store.writing() as connection:
        if alert.id not in (one.id for one in alerts.all_alerts(connection)):
            return False
        alerts.remember(connection, alert.id, news)
    try:
        notifying.send(Channel(alert.channel), address, title, items)
    except UnconfirmedError:
        raise
    except ChtrumorError:
        with store.writing() as connection:
            alerts.forget(connection, alert.id, news)
            alerts.remember(connection, alert.id, {key: known[key] for key in news if key in known})
        raise
    return True


def _items(
    store: Store, alert: Alert, view: SavedView, listed: Listing, news: dict[int, int], known: dict[int, int]
) -> list[Item]:
    items, places = [], [place for place, key in enumerate(listed.keys) if key in news]
    for place in places[:_STORIES_PER_MESSAGE]:
        with store.reading() as connection:
            key, entries = listed.keys[place], cards.entries(connection, listed, [place])
        for entry in entries:
            post, size = entry.scored.post, counted(news[key], "post")
            heading = f"Growing: from {known[key]:,} to {size}" if key in known else f"New: {size}"
            text = one_line(excerpt(store, post, _QUOTED_CHARACTERS))
            link = f"{alert.dashboard}/story?{urlencode({'stream': view.stream, 'story': key})}"
            items.append(Item(heading + " (invented)" * post.invented, text or "(no text)", link))
    return items


def _view_numbered(store: Store, view_id: int) -> SavedView:
    if view := next((one for one in saved_views(store) if one.id == view_id), None):
        return view
    raise InputError("That view has been deleted. Save it again under Views on the Queue.")


def _listed(store: Store, view: SavedView) -> tuple[Listing, dict[int, int]]:
    """Returns the view's stories, and how many posts each has."""
    if view.stream is None:
        raise InputError(
            f"The stream of “{view.name}” has been deleted. Save the view again on another stream."
        )
    asked = replace(View.from_parameters(find_stream(store, view.stream), view.parameters), show=Show.STORIES)
    listed = queue.reaching(
        store, queue.listing(store, asked.query(id_in_use(ModelKind.RANKER))), _WATCHED_PAGES
    )
    with store.reading() as connection:
        return listed, stories.sizes(connection, (key for key in listed.keys if key > 0))


def _addresses() -> Path:
    return home() / "alert-addresses"


def _address_of(alert: Alert) -> str:
    try:
        return (_addresses() / Path(alert.secret).name).read_text(encoding="utf-8")
    except OSError:
        raise InputError(
            "Its address is not on this machine, since backups leave it out. Add the alert again."
        ) from None
