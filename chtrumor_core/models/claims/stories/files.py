"""Groups posts that are not in the workspace, as the worker would."""

from collections.abc import Sequence

import numpy as np

from chtrumor_core.models.claims.embeds import Embeds
from chtrumor_core.models.claims.grouping.guards import MERGE_FROM, NEIGHBOURS, difference
from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.claims.sentences import long_posts_sentences
from chtrumor_core.models.claims.stories import linking
from chtrumor_core.models.claims.stories.linking import ANCHORS, CLAIMS_PER_BATCH, Group, Point
from chtrumor_core.models.claims.verifies import Verifies
from chtrumor_core.models.text.language import language_of
from chtrumor_core.progress import Progress
from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import GroupedPost


def group_posts(
    posts: Sequence[Post], english: Embeds, multilingual: Embeds, verifier: Verifies, progress: Progress
) -> list[GroupedPost]:
    sentences = long_posts_sentences(posts, progress)
    wordings = [Wording.of(post, sentences.get(post.text)) for post in posts]
    claims = _claims(wordings, english, progress)
    stories: dict[int, int] = {}
    for invented in (False, True):
        leads = [at for at in sorted(set(claims)) if posts[at].invented == invented]
        leads = [at for at in leads if linking.says_enough(wordings[at])]
        stories |= _stories(
            {at: (wordings[at].text, posts[at]) for at in leads}, multilingual, verifier, progress
        )
    return [
        GroupedPost(post, f"c{claim + 1}", f"s{stories.get(claim, claim) + 1}")
        for post, claim in zip(posts, claims, strict=True)
    ]


def _claims(wordings: Sequence[Wording], embedder: Embeds, progress: Progress) -> list[int]:
    """For each post, the position of its claim's first post."""
    firsts = sorted({wording.key: at for at, wording in reversed(list(enumerate(wordings)))}.values())
    index, leads = NeighbourIndex(embedder.width), {}
    for start in range(0, len(firsts), CLAIMS_PER_BATCH):
        progress("Grouping repeats", start, len(firsts))
        batch = firsts[start : start + CLAIMS_PER_BATCH]
        vectors = embedder.embed([wordings[at].text for at in batch])
        new: list[int] = []  # the rows of this batch that lead a claim
        for row, near in enumerate(index.search(vectors, NEIGHBOURS, MERGE_FROM)):
            wording = wordings[batch[row]]
            near += zip([batch[lead] for lead in new], (vectors[new] @ vectors[row]).tolist(), strict=True)
            same = (
                lead
                for lead, cosine in sorted(near, key=lambda pair: -pair[1])
                if cosine >= MERGE_FROM
                and wordings[lead].is_invented == wording.is_invented
                and not difference(wording, wordings[lead])
            )
            leads[wording.key] = next(same, batch[row])
            new += [row] * (leads[wording.key] == batch[row])
        index.add(np.array(batch)[new], vectors[new])
    return [leads[wording.key] for wording in wordings]


def _stories(
    claims: dict[int, tuple[str, Post]], embedder: Embeds, verifier: Verifies, progress: Progress
) -> dict[int, int]:
    """For each claim, its story's first claim."""
    index, keys = NeighbourIndex(embedder.width), list(claims)
    story_of = {key: key for key in keys}
    members = {key: [key] for key in keys}
    anchors: dict[int, Point] = {}
    for start in range(0, len(keys), CLAIMS_PER_BATCH):
        progress("Grouping stories", start, len(keys))
        batch = keys[start : start + CLAIMS_PER_BATCH]
        vectors = embedder.embed([claims[key][0] for key in batch])
        crowding, near = linking.survey(index, vectors)
        for key, vector, crowded in zip(batch, vectors, crowding, strict=True):
            anchors[key] = Point(claims[key][0], language_of(claims[key][1]), vector, crowded)
        stories = [*sorted({story_of[key] for key in near}), *batch]
        groups = [
            Group([anchors[key] for key in members[story][:ANCHORS]], is_new=story >= batch[0])
            for story in stories
        ]
        for linked in linking.link(groups, verifier):
            first, *others = sorted(stories[at] for at in linked)
            members[first] = sorted(members[first] + [key for other in others for key in members.pop(other)])
            story_of |= dict.fromkeys(members[first], first)
        kept = [row for row, key in enumerate(batch) if key in members[story_of[key]][:ANCHORS]]
        index.add(np.array(batch)[kept], vectors[kept])
    return story_of
