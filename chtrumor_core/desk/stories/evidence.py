"""What the desk already holds about a story, and pinning it to the check. Nothing here contacts anyone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.digest import Digest
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.stories.stories import standing_story
from chtrumor_core.errors import InputError
from chtrumor_core.records.evidence import Exhibit, Pin, site_of
from chtrumor_core.records.posts import Post, Question, Stance
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import Field
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.claims import triage
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions
from chtrumor_core.store.stories import pins
from chtrumor_core.store.stories.stories import Appearance

MOST_THREADS = 20
_REPLIES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class Carrier:
    """An account, by its post that went furthest."""

    post: Post
    posts: int
    reach: int  # its posts, with their replies, reposts and likes


@dataclass(slots=True)
class Replies:
    denials: list[Post] = field(default_factory=list)
    questions: list[Post] = field(default_factory=list)
    # By site and then by address, the citing replies' stances. Sites that denials cite come first.
    sites: dict[str, dict[str, Counter[Stance]]] = field(default_factory=dict)
    unread: int = 0  # threads that the model has yet to read


def grouped(
    seen: Sequence[Appearance], name: Callable[[Appearance], str | None]
) -> dict[str, list[Appearance]]:
    """Groups the posts by `name`, the largest group first. Posts without a name are left out."""
    groups = defaultdict(list)
    for one in seen:
        if key := name(one):
            groups[key].append(one)
    return dict(sorted(groups.items(), key=lambda pair: -len(pair[1])))


def carriers(seen: Sequence[Appearance]) -> list[Carrier]:
    """Returns the accounts, the widest reach first.

    Likes and reposts count for originals, not for reposts.
    """

    def reach(one: Appearance) -> int:
        is_repost = one.post.text.startswith("RT @")
        return 1 + one.replies + (0 if is_repost else (one.post.reposts or 0) + (one.post.likes or 0))

    accounts = grouped(seen, lambda one: (one.post.author or "").casefold()).values()
    found = [Carrier(max(some, key=reach).post, len(some), sum(map(reach, some))) for some in accounts]
    return sorted(found, key=lambda one: (-one.reach, -(one.post.followers or 0)))


def replies_to(store: Store, seen: Sequence[Appearance], model_id: str, stream: Stream | None) -> Replies:
    """Sums up the story's longest threads. Each thread's best reply comes before any second best."""
    longest = sorted((one for one in seen if one.replies), key=lambda one: -one.replies)[:MOST_THREADS]
    ids, digests = [one.post.id for one in longest], []
    with store.reading() as connection:
        readings = predictions.readings_of(connection, model_id, ids)
        for thread in sorted(threads.threads_of(connection, readings), key=lambda one: -len(one.posts)):
            labels = annotations.labels_of(
                connection, [one.id for one in thread.replies], stream.id if stream else None
            )
            stances = {key: Stance(label.value) for key, label in labels.on(Question.STANCE) if label.value}
            if thread.id in readings:
                digests.append(Digest.of(thread, readings[thread.id], stances))

    def strongest(stance: Stance) -> list[Post]:
        rounds = zip_longest(*(digest.best(stance, _REPLIES_SHOWN) for digest in digests))
        return [reply for some in rounds for reply in some if reply][:_REPLIES_SHOWN]

    return Replies(strongest(Stance.DENY), strongest(Stance.QUERY), _sites(digests), len(ids) - len(digests))


def _sites(digests: Sequence[Digest]) -> dict[str, dict[str, Counter[Stance]]]:
    sites: dict[str, dict[str, Counter[Stance]]] = defaultdict(lambda: defaultdict(Counter))
    for address, stances in (link for digest in digests for link in digest.links()):
        sites[site_of(address)][address] += stances

    def weight(site: str) -> tuple[int, int, str]:
        stances = sum(sites[site].values(), Counter[Stance]())
        return -stances[Stance.DENY], -stances.total(), site

    return {site: dict(sites[site]) for site in sorted(sites, key=weight)}


def pins_of(store: Store, story: Story) -> list[Pin]:
    with store.reading() as connection:
        return pins.pins_of(connection, story.states)


@needs(Right.TRIAGE)
def pin(store: Store, story_id: int, exhibit: Exhibit, by: str, claim_id: int | None = None) -> None:
    """Pins evidence to a story. With `claim_id`, the pin follows that claim if it is split off."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        story = standing_story(connection, story_id)
        if exhibit.post and not posts_by_id(connection, [exhibit.post.id]):
            raise InputError("That post is no longer in the workspace. Reload the page.")
        if exhibit.key not in (one.key for one in pins.pins_of(connection, story.states)):
            holder = claim_id if claim_id and claim_id in story.states else story.head
            pins.add(connection, holder, exhibit, by)
            triage.record(connection, holder, Field.STORY, f"Pinned evidence: {exhibit.kind}", by)


@needs(Right.TRIAGE)
def unpin(store: Store, story_id: int, key: str, by: str) -> None:
    by = tidy_name(by, "person")
    with store.writing() as connection:
        story = standing_story(connection, story_id)
        if old := next((one for one in pins.pins_of(connection, story.states) if one.key == key), None):
            pins.remove(connection, story.states, key)
            triage.record(connection, story.head, Field.STORY, f"Unpinned evidence: {old.exhibit.kind}", by)


@needs(Right.TRIAGE)
def disclose(store: Store, story_id: int, key: str, **shown: bool) -> None:
    """Sets `shows_link` or `shows_handle`."""
    with store.writing() as connection:
        pins.disclose(connection, standing_story(connection, story_id).states, key, **shown)
