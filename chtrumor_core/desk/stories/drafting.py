"""A story's check as a draft for publication."""

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.claims import claim_posts
from chtrumor_core.desk.claims.newsroom import the_newsroom
from chtrumor_core.desk.stories.evidence import pins_of
from chtrumor_core.desk.stories.stories import story_of
from chtrumor_core.store import Store
from chtrumor_core.writers.claim_review import FinishedCheck
from chtrumor_core.writers.draft.document import Draft


@needs(Right.EXPORT)
def draft_of(store: Store, story_id: int) -> Draft:
    story = story_of(store, story_id)
    check = FinishedCheck(claim_id=story.head, state=story.state, pins=pins_of(store, story))
    return Draft(
        check, the_newsroom(store), any(post.invented for post in claim_posts(store, story.head, limit=1))
    )
