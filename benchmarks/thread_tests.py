"""Measures thread models on the test sets in thread-tests/.

    python benchmarks/thread_tests.py default

It needs the set covid-rumor in the workspace. No model was trained on these threads. Their stances are
model-labelled, and the written threads are on topics that training lacks.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from chtrumor_core import datasets
from chtrumor_core.metrics.ranking import ranking_report
from chtrumor_core.metrics.threads import guess_report, reply_guesses
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.recipes.stances import relabelled, stances_in, written_threads
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Stance, Thread, Veracity

TESTS = Path(__file__).with_name("thread-tests")
LEAST_SHIFT = 0.1


def stances(name: str, model: ThreadModel, threads: Sequence[Thread]) -> None:
    readings = model.read_all(threads)
    report = guess_report(reply_guesses(threads, readings), Stance)
    assert report
    denying = {reply.id: reply.stance[Stance.DENY] for one in readings for reply in one.posts[1:]}
    labelled = [reply for thread in threads for reply in thread.replies if reply.stance]
    ranking = ranking_report(
        [denying[reply.id] for reply in labelled], [reply.stance is Stance.DENY for reply in labelled]
    )
    deny, support = report.classes[Stance.DENY], report.classes[Stance.SUPPORT]
    print(
        f"{name}: {report.labelled} of {len(labelled)} replies judged, macro-F1 {report.macro_f1}; "
        f"deny AP {ranking.map}; found {deny.recall or 0:.0%} of {deny.count} denials "
        f"({deny.precision or 0:.0%} right) and {support.recall or 0:.0%} of {support.count} confirmations"
    )


def sources(model: ThreadModel, threads: Sequence[Thread]) -> None:
    pairs = [(one.source.stance is Stance.DENY, model.read(one).source_denies) for one in threads]
    debunks, others = ([said for gold, said in pairs if gold is kind] for kind in (True, False))
    print(f"Read as denying: {sum(debunks)} of {len(debunks)} debunks, {sum(others)} of {len(others)} others")


def shifts(model: ThreadModel, threads: Sequence[Thread]) -> None:
    """Each source is read once with only its denials, and once with only its confirmations."""

    def false_given(thread: Thread, stance: Stance) -> float:
        replies = (reply for reply in thread.replies if reply.stance is stance)
        return model.read(Thread((thread.source, *replies))).veracity[Veracity.FALSE]

    usable = [
        one for one in threads if {Stance.DENY, Stance.SUPPORT} <= {post.stance for post in one.replies}
    ]
    moved = [false_given(one, Stance.DENY) - false_given(one, Stance.SUPPORT) for one in usable]
    print(
        f"Denials lean the verdict {LEAST_SHIFT:.0%} further to false than confirmations in "
        f"{sum(shift >= LEAST_SHIFT for shift in moved)} of {len(moved)} threads"
    )


def main(names: Sequence[str]) -> None:
    english, others = (
        find_threads(written_threads([TESTS / f"written-{kind}.tsv"])) for kind in ("english", "languages")
    )
    covid = relabelled(datasets.load("covid-rumor", "all"), stances_in([TESTS / "agree-covid-test.tsv"]))
    real = [thread for thread in find_threads(covid) if any(reply.stance for reply in thread.replies)]
    for name in names:
        print(f"\n{name}")
        model = ThreadModel(find_model(ModelKind.THREAD, name))
        stances("Written, English", model, english)
        stances("Written, other languages", model, others)
        for language in sorted({str(one.source.language) for one in others}):
            stances(f"  {language}", model, [one for one in others if one.source.language == language])
        stances("Real COVID replies", model, [one for one in real if not model.has_seen(one)])
        sources(model, [*english, *others])
        shifts(model, english)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="MODEL")
    main(parser.parse_args().models)
