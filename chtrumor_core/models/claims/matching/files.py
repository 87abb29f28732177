"""Matches posts with fact-checks that are not in the workspace."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.judging import Hit
from chtrumor_core.models.claims.matching.matcher import Matcher
from chtrumor_core.models.claims.matching.texts import document_for, query_for
from chtrumor_core.models.claims.matching.vector_cache import embed_with_cache
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.models.claims.sentences import long_posts_sentences
from chtrumor_core.progress import Progress
from chtrumor_core.records.fact_checks import FactCheck, MatchedPost, Suggestion
from chtrumor_core.records.posts import Post

_POSTS_PER_STEP = 64


def copies_of_each(checks: Iterable[FactCheck]) -> list[list[FactCheck]]:
    copies = defaultdict(list)
    for check in checks:
        copies[check.fingerprint()].append(check)
    return list(copies.values())


def index_of(matcher: Matcher, checks: Sequence[FactCheck], progress: Progress) -> ArchiveIndex:
    documents = [document_for(check) for check in checks]
    return ArchiveIndex(checks, embed_with_cache(matcher.embedder, documents, progress))


def match_posts(
    posts: Sequence[Post], checks: Sequence[FactCheck], top: int, progress: Progress
) -> list[MatchedPost]:
    matcher, weights, copies = Matcher(progress), bundled_weights(), copies_of_each(checks)
    index = index_of(matcher, [some[0] for some in copies], progress)
    sentences = long_posts_sentences(posts, progress)
    queries = [query_for(sentences.get(post.text, post.text), post.quoted_text) for post in posts]
    distinct, found = list(dict.fromkeys(queries)), {}
    for start in range(0, len(distinct), _POSTS_PER_STEP):
        progress("Matching posts", start, len(distinct))
        batch = distinct[start : start + _POSTS_PER_STEP]
        for query, vector in zip(batch, matcher.embedder.embed(batch), strict=True):
            hits = matcher.match(index, query, vector, weights, top)
            found[query] = _suggestions(hits, copies, top)
    return [MatchedPost(post, found[query]) for post, query in zip(posts, queries, strict=True)]


def _suggestions(
    hits: Sequence[Hit], copies: Sequence[Sequence[FactCheck]], top: int
) -> tuple[Suggestion, ...]:
    """A fact-check's other copies take a place only where too few different ones are left to fill `top`."""
    spare, suggestions = top - len(hits), []
    for hit in hits:
        same = copies[hit.position]
        shown = same[: 1 + spare]
        spare -= len(shown) - 1
        for check in shown:
            others = tuple(dict.fromkeys(copy.id for copy in same if copy.id != check.id))
            suggestions.append(Suggestion(check, hit.score, not hit.likely, others, hit.debunks))
    return tuple(suggestions)
