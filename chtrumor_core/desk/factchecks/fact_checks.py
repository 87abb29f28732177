"""Matches claims with earlier fact-checks. The matcher suggests, and people confirm or reject."""

from collections.abc import Iterable
from dataclasses import dataclass

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.errors import InputError
from chtrumor_core.models.claims.matching.judging import matcher_id
from chtrumor_core.records.fact_checks import Match
from chtrumor_core.records.triage import Field
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, triage
from chtrumor_core.store.factchecks import archives, fact_checks, look_ups
from chtrumor_core.store.factchecks.archives import Archive


@dataclass(frozen=True, slots=True)
class LookUp:
    matches: list[Match]
    searched: list[Archive]
    is_pending: bool  # the worker has yet to compare the claim with some of the fact-checks
    is_invented: bool
    claim_ids: list[int]  # the claim, and then the others of its story


def best_matches(store: Store, claim_ids: Iterable[int]) -> dict[int, Match]:
    """Returns each claim's confirmed match, or else its best likely one. Claims with neither are left out."""
    with store.reading() as connection:
        found = fact_checks.matches_of(connection, list(claim_ids))
    return {
        claim_id: best
        for claim_id, some in found.items()
        if (best := next((m for m in some if m.stands), None))
    }


def pooled(matches: Iterable[Match]) -> list[Match]:
    """Keeps one match for each fact-check, best first. A person's decision counts before any score."""
    best = sorted(
        matches, key=lambda one: (one.confirmed, one.rejected, one.likely, not one.debunks, one.score or 0)
    )
    distinct = {match.number: match for match in best}.values()
    return sorted(distinct, key=lambda one: (not one.confirmed, one.rejected, -(one.score or 0)))


def best_of(matches: Iterable[Match]) -> Match | None:
    return max(
        matches, key=lambda match: (match.confirmed, not match.debunks, match.score or 0), default=None
    )


@needs(Right.LOOK)
def look_up(store: Store, claim_id: int, fellows: Iterable[int] = ()) -> LookUp:
    """Returns the claim's stored matches. If they are out of date, it asks the worker to redo them next."""
    with store.reading() as connection:
        claim_id = claims.resolve(connection, claim_id) or 0
        claim_ids = list(dict.fromkeys([claim_id, *fellows]))
        found = pooled(one for some in fact_checks.matches_of(connection, claim_ids).values() for one in some)
        post = claims.first_post(connection, claim_id)
        if post is None:
            return LookUp(found, [], False, False, claim_ids)
        searched = [archive for archive in archives.archives(connection) if archive.invented == post.invented]
        newest, ready = look_ups.edition(connection, post.invented)
        is_pending = bool(searched) and (
            ready < sum(archive.size for archive in searched)
            or not look_ups.is_fresh(connection, post.id, newest, matcher_id())
        )
        must_ask = is_pending and not look_ups.is_wanted(connection, post.id)
    if must_ask:
        with store.writing() as connection:
            if claims.first_post_id(connection, claim_id) == post.id:
                look_ups.want(connection, post.id)
    return LookUp(found, searched, is_pending, post.invented, claim_ids)


@needs(Right.TRIAGE)
def decide(
    store: Store, claim_id: int, number: int, confirmed: bool | None, by: str, fellows: Iterable[int] = ()
) -> None:
    """Confirms or rejects the fact-check with this number; None takes that back. Nothing is overwritten."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        save_decision(connection, [claim_id, *fellows], number, confirmed, by)


def save_decision(
    connection: Connection, claim_ids: Iterable[int], number: int, confirmed: bool | None, by: str
) -> None:
    current = [claims.resolve(connection, one) for one in claim_ids]
    match = fact_checks.numbered(connection, [number]).get(number)
    if None in current or match is None:
        raise InputError("That claim or fact-check is no longer in the workspace. Reload the page.")
    standing, action = sorted(set(filter(None, current))), triage.new_action()
    shown = fact_checks.matches_of(connection, standing)
    verb = {True: "Confirmed", False: "Rejected", None: "Reopened"}[confirmed]
    # The desk's own check may quote a post, and the history could not forget that text if it is blanked.
    own_id = match.own_claim_id
    check = f"the desk's check of claim {own_id}" if own_id else f"“{match.check.claim}”"
    for key in standing:
        score = next((one.score for one in shown.get(key, ()) if one.number == number), None)
        fact_checks.add_decision(connection, key, number, confirmed, by, score)
        triage.record(connection, key, Field.MATCH, f"{verb} the match with {check}", by, action=action)


def decisions(store: Store, claim_id: int) -> list[Match]:
    """Returns every decision about the claim's matches, newest first."""
    with store.reading() as connection:
        return fact_checks.decisions_about(connection, claims.resolve(connection, claim_id) or 0)
