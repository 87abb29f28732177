"""The hand-off half of `chtrumor export`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

from chtrumor_core.cli.output import note, warn
from chtrumor_core.desk.claims import handoff
from chtrumor_core.desk.claims.newsroom import the_newsroom
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream


def export_shortlist(store: Store, stream: Stream | None, format: str, out: BinaryIO) -> None:
    listed = handoff.shortlist(store, stream)
    handoff.write_shortlist(listed, handoff.ShortlistFormat(format), out)
    if not listed.claims:
        warn("Nothing is shortlisted. Shortlist stories in the dashboard's Queue first.")


def export_checks(store: Store, stream: Stream | None, newsroom: str, out: BinaryIO) -> None:
    checks = handoff.finished_checks(store, stream)
    author = the_newsroom(store)
    if newsroom.strip():
        author = replace(author, name=tidy_name(newsroom, "newsroom"))
    handoff.write_checks(checks, author, out)
    for obstacle, claim_ids in checks.left_out.items():
        warn(f"Left out {_named(claim_ids)}: {obstacle}.")
    if checks.without_link:
        warn(f"No link to a published check for {_named(checks.without_link)}. Google requires one.")
    if checks.ready and not author.name:
        warn("The checks name no author. Add --newsroom NAME.")
    done = len(checks.ready) + sum(map(len, checks.left_out.values()))
    if done:
        note(f"Exported {len(checks.ready):,} of {counted(done, 'finished check')}.")
    else:
        warn("No check is finished. In the dashboard, state a claim, give a verdict and mark it done.")


def _named(claim_ids: Sequence[int]) -> str:
    return f"claim{'s' * (len(claim_ids) > 1)} {', '.join(map(str, claim_ids))}"
