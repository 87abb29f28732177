"""Has a large ranker label posts for a small one."""

import random
from collections.abc import Sequence
from pathlib import Path

from chtrumor_core import datasets
from chtrumor_core.models.ranker.examples import Labelled, LabelSets
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport, read_posts
from chtrumor_core.recipes.corpus import Corpus, held_out
from chtrumor_core.recipes.graded import keyed
from chtrumor_core.recipes.ranker_data import RankerData
from chtrumor_core.records.posts import Post

MOST_UNLABELLED = 24_000


def unlabelled_corpus(paths: Sequence[Path], data: RankerData, report: ReadReport) -> Corpus:
    """Draws posts for the teacher to label from the user's files, or else from the public sets."""
    if paths:
        own = (post for post in read_posts(paths, report=report) if not (post.invented or post.deleted))
        posts = datasets.without({post.text: post for post in own}.values(), held_out(data.corpora))
    else:  # the test streams of benchmarks/ were drawn from the keys that this leaves out
        posts = [post for post in data.ungraded if int(post.id[:6], 16) % 20 > 1]
    drawn = random.Random(0).sample(posts, min(len(posts), MOST_UNLABELLED))
    title = ", ".join(path.resolve().name for path in paths) or "Further posts of those sets"
    return Corpus("unlabelled", title, "Labelled by the teacher", list(map(keyed, drawn)), [], [])


def taught_by(
    teacher: Ranker, student: RankerSettings, data: RankerData, unlabelled: Sequence[Post], progress: Progress
) -> LabelSets:
    """The student's first output learns the teacher's score, and each further one the output of its name."""
    labelled = (one for its in data.sets.values() for one in its if one.rate >= 0.25 and not one.claim)
    posts = {post.id: post for post in (*(one.post for one in labelled), *unlabelled)}
    scored = teacher.score(list(posts.values()), progress, why=False)
    score, *further = student.outputs
    sets = {score: [Labelled(one.post, one.score) for one in scored]}
    for output in further:
        name = output.partition(":")[2]
        sets[output] = [Labelled(one.post, one.outputs[name]) for one in scored if name in one.outputs]
    return sets
