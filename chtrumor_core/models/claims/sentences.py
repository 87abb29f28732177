"""Long posts that are not in the workspace are grouped and matched by a sentence too."""

from collections.abc import Sequence

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.progress import Progress
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import LONG_POST_CHARACTERS


def long_posts_sentences(posts: Sequence[Post], progress: Progress) -> dict[str, str]:
    """Returns the sentence that carries each long post's claim, keyed by the post's text."""
    if not (long := [post for post in posts if len(post.text) > LONG_POST_CHARACTERS]):
        return {}
    from chtrumor_core.models.ranker.model import Ranker

    scored = Ranker(find_model(ModelKind.RANKER), progress).score(long, progress, why=False)
    return {one.post.text: one.sentence.text for one in scored if one.sentence}
