"""Saving a sort and filters under a name, for the whole desk."""

from collections.abc import Mapping

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue import views
from chtrumor_core.store.stories import alerts

saved_views = reads(views.all_views)


@needs(Right.ORGANISE)
def save_view(store: Store, name: str, stream: Stream, parameters: Mapping[str, str], by: str) -> None:
    """Saves a view. It survives a renaming of its stream, and opens on the first page."""
    name, by = tidy_name(name, "view"), tidy_name(by, "person")
    kept = {key: value for key, value in parameters.items() if key not in ("stream", "page")}
    with store.writing() as connection:
        if not views.add(connection, name, stream.id, kept, by):
            raise InputError(f"There is already a view called “{name}”. Choose another name, or delete it.")


@needs(Right.ORGANISE)
def delete_view(store: Store, view_id: int, by: str) -> None:
    """Deletes the view. Links to it keep working, because they contain its filters."""
    with store.writing() as connection:
        if any(alert.view_id == view_id for alert in alerts.all_alerts(connection)):
            raise InputError("This view has an alert. Remove that in Desk settings first.")
        views.remove(connection, view_id)
