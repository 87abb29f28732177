"""Asks the services about stored posts. Those that are gone are blanked, and keep their labels."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.background import JobKind
from chtrumor_core.desk.live.fetching import cost_sentence, pausing
from chtrumor_core.live import services
from chtrumor_core.live.batches import Batch
from chtrumor_core.live.faults import LiveError
from chtrumor_core.live.links import Service, address_of
from chtrumor_core.live.x import prices
from chtrumor_core.progress import Progress, silent
from chtrumor_core.store import Store, work
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts.posts import posts_by_id


@dataclass(frozen=True, slots=True)
class RecheckPlan:
    # By service and server, the stored id for each of the service's ids.
    ids: dict[tuple[Service, str | None], dict[str, str]]
    blanked: set[str]  # stored ids; these posts are restored if they are public again

    def count(self, service: Service | None = None) -> int:
        asked = (ids for (holder, _), ids in self.ids.items() if service in (None, holder))
        return sum(stored_id not in self.blanked for ids in asked for stored_id in ids.values())

    def summary(self) -> str:
        if not self.ids:
            return "No post here is known to be from X, Bluesky or Mastodon, so there is nothing to recheck."
        counts = [f"{self.count(one):,} on {one}" for one in Service if self.count(one)]
        if self.blanked:
            counts.append(f"{len(self.blanked):,} blanked earlier")
        return f"Posts to recheck: {', '.join(counts)}.{cost_sentence(self.count(Service.X) * prices.POST)}"


@dataclass
class RecheckReport:
    checked: int = 0
    blanked: int = 0
    restored: int = 0
    cost: float = 0.0
    notes: list[str] = field(default_factory=list)  # why some posts could not be rechecked

    def summary(self) -> str:
        counts = f"{self.checked:,} rechecked, {self.blanked:,} gone and now blanked"
        if self.restored:
            counts += f", {self.restored:,} public again and restored"
        return f"{counts}.{cost_sentence(self.cost)}"


def plan_recheck(store: Store, stream_id: int | None) -> RecheckPlan:
    ids: defaultdict[tuple[Service, str | None], dict[str, str]] = defaultdict(dict)
    blanked = set()
    with store.reading() as connection:
        for post in origins.platform_posts(connection, stream_id):
            if address := address_of(post):
                ids[address.service, address.server][address.id] = post.id
                if post.deleted:
                    blanked.add(post.id)
    return RecheckPlan(dict(ids), blanked)


@needs(Right.DELETE)
def submit_recheck(store: Store, stream_id: int | None, by: str) -> int:
    """Returns the job's id."""
    with store.writing() as connection:
        return work.add_job(
            connection, JobKind.RECHECK, "Recheck for deleted posts", {"stream_id": stream_id, "by": by}
        )


def recheck(store: Store, plan: RecheckPlan, progress: Progress = silent) -> RecheckReport:
    """Asks each service in turn. If one fails, the others are still asked."""
    report = RecheckReport()
    for (service, server), ids in plan.ids.items():
        shown = [one for one in ids if ids[one] not in plan.blanked]
        blanked = [one for one in ids if ids[one] in plan.blanked]
        try:
            for batch in services.recheck(service, server, shown, blanked, pausing(progress)):
                _apply(store, batch, ids, plan, report)
                progress("Rechecking posts", report.checked, plan.count() + len(plan.blanked))
        except LiveError as error:
            report.notes.append(f"Not every post on {service} was rechecked. {error}")
    report.notes = list(dict.fromkeys(report.notes))
    return report


def _apply(store: Store, batch: Batch, ids: dict[str, str], plan: RecheckPlan, report: RecheckReport) -> None:
    gone = [ids[one] for one in batch.gone if ids[one] not in plan.blanked]
    back = [replace(post, id=ids[post.id]) for post in batch.posts if ids.get(post.id) in plan.blanked]
    if gone or back:
        with store.writing() as connection:
            origins.blank(connection, list(posts_by_id(connection, gone).values()))
            report.restored += origins.restore(connection, back)
    report.checked += batch.counted or 0
    report.blanked += len(gone)
    report.cost += batch.cost
    if batch.note:
        report.notes.append(batch.note)
