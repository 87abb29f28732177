"""Gathers the lessons for a training, once their posts are grouped into claims."""

import logging

from chtrumor_core.desk.claims.grouping import Grouping
from chtrumor_core.desk.predictions.lessons import gather_lessons
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.claims.embedding import Embedder
from chtrumor_core.models.learning.lessons import Lessons
from chtrumor_core.progress import Progress
from chtrumor_core.store import Store
from chtrumor_core.store.claims import claims
from chtrumor_core.store.engine.statements import in_chunks
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions.backlog import queue_posts

logger = logging.getLogger(__name__)


def grouped_lessons(store: Store, kind: ModelKind, people_only: bool, progress: Progress) -> Lessons:
    """Groups repeats first. Otherwise the comparison would test a model on rewordings of its lessons."""
    progress("Gathering the labels", 0, None)
    lessons = gather_lessons(store, kind, people_only=people_only)
    if not lessons.ungrouped or lessons.shortfall():
        return lessons
    with store.reading() as connection:
        ids = {lesson.thread.id for lesson in lessons.all}
        waiting = (ids & threads.source_ids(connection, ids)) - claims.placements(connection, ids).keys()
        posts = posts_by_id(connection, waiting)
    try:
        grouping = Grouping(store, Embedder(progress))
    except ChtrumorError as error:  # The comparison's cautions tell the user.
        logger.warning("Repeats can't be grouped. %s", error)
        return lessons
    progress("Grouping repeats", 0, None)
    for some in in_chunks(sorted(posts)):
        grouping.group([posts[post_id] for post_id in some])
        with store.writing() as connection:
            queue_posts(connection, some)  # the worker looks again once it knows each post's main sentence
    return gather_lessons(store, kind, people_only=people_only)
