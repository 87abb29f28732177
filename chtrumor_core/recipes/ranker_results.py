"""A ranker's figures on the held-out splits of its recipe."""

from collections.abc import Sequence

from chtrumor_core.metrics.ranking import ranking_report, scored_report
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.progress import Progress
from chtrumor_core.recipes.corpus import Corpus
from chtrumor_core.recipes.seeds import Result, result


def ranker_results(ranker: Ranker, corpora: Sequence[Corpus], split: str, progress: Progress) -> list[Result]:
    posts = [post for corpus in corpora for post in getattr(corpus, split)]
    scored = iter(ranker.score(posts, progress, why=False))
    results = []
    for corpus in corpora:
        own = [next(scored) for _ in getattr(corpus, split)]
        if not corpus.extra:
            metric, found = "MAP", scored_report(own)
        elif None not in (chances := [getattr(one, corpus.extra) for one in own]):
            labels = [bool(one.post.check_worthy) for one in own]
            metric, found = f"AP of the {corpus.extra} output", ranking_report(chances, labels)
        else:
            continue
        if found.map:
            results.append(result(corpus, split, metric, found.labelled, found.map))
    return results
