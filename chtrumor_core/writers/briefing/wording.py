"""A briefing's sentences, as plain text that each format then escapes."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from chtrumor_core.phrasing import counted, day, first_words
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.posts import Post, Stance
from chtrumor_core.records.predictions import two_places
from chtrumor_core.records.triage import SHORTLIST
from chtrumor_core.writers.briefing.contents import BriefedClaim, Briefing
from chtrumor_core.writers.links import without_links

INVENTED = "Invented for the sample: no such posts or accounts exist."
_EXAMPLES = 3
_HEADLINE_CHARACTERS = 110
_STANCE_WORDS = {
    Stance.DENY: "denying",
    Stance.QUERY: "questioning",
    Stance.SUPPORT: "supporting",
    Stance.COMMENT: "commenting",
}


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    text: str
    url: str | None = None


def moment(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M} UTC"


def title(briefing: Briefing) -> str:
    return f"Shortlist: {briefing.stream}" if briefing.stream else "Shortlist"


def summary(briefing: Briefing) -> str:
    statuses = Counter(claim.state.status for claim in briefing.claims)
    unowned = sum(not claim.state.owner for claim in briefing.claims)
    counts = [f"{statuses[status]:,} {status.label.lower()}" for status in SHORTLIST if statuses[status]]
    counts += [f"{unowned:,} without an owner"] * bool(unowned)
    total = counted(len(briefing.claims), "story", "stories")
    stories = f"{total}: {', '.join(counts)}" if counts else "No stories"
    return f"{stories}. As of {moment(briefing.made_at)}."


def headline(claim: BriefedClaim) -> str:
    """The stated claim, else the start of its post in quotation marks."""
    if claim.state.statement:
        return claim.state.statement
    words = without_links(claim.posts[0].text) if claim.posts else ""
    return f"“{first_words(words, _HEADLINE_CHARACTERS)}”" if words else f"Story {claim.id}"


def decisions(claim: BriefedClaim) -> list[Fact]:
    """Only what people have entered."""
    state = claim.state
    facts = [Fact("Name", claim.name)] if claim.name else []
    facts += [
        Fact("Status", state.status.label),
        Fact("Owner", state.owner or "Nobody yet"),
        Fact("Harm", state.harm.label if state.harm else "Not rated"),
    ]
    if state.verdict:
        given = f" ({state.verdict_by}, {day(state.verdict_at)})" if state.verdict_at else ""
        facts.append(Fact("Verdict so far", f"{state.rated}{given}"))
    if state.published_url:
        facts.append(Fact("Published at", state.published_url))
    if claim.earlier and claim.earlier.confirmed:
        facts.append(Fact("Already checked", earlier_check(claim.earlier.check), claim.earlier.check.url))
    return facts


def suggestions(claim: BriefedClaim) -> list[Fact]:
    """Only what models have worked out."""
    facts = []
    if scored := claim.best_scored:
        # Rounded down, as in the Queue.
        score = f"{two_places(scored.score)} of 1"
        facts.append(Fact("Check-worthiness", score + _if_trained_on(scored.trained_on)))
    if reading := claim.reading:
        stances = claim.reply_stances
        counts = ", ".join(f"{stances[one]:,} {word}" for one, word in _STANCE_WORDS.items() if stances[one])
        facts.append(Fact("Replies", counts))
        if reading.verdict:
            leaning = f"{reading.leaning} ({reading.veracity[reading.verdict]:.0%}); not a fact-check"
            facts.append(Fact("From the replies", leaning + _if_trained_on(reading.trained_on)))
        elif reading.abstention:
            facts.append(Fact("From the replies", f"No leaning: {reading.abstention}"))
    if claim.earlier and not claim.earlier.confirmed:
        facts.append(Fact("Possibly checked", earlier_check(claim.earlier.check), claim.earlier.check.url))
    return facts


def earlier_check(check: FactCheck) -> str:
    known = (check.publisher, check.published and day(check.published), check.invented and "invented")
    source = ", ".join(part for part in known if part)
    return f"“{check.claim}”" + f" rated {check.rating}" * bool(check.rating) + f" ({source})" * bool(source)


def spread(claim: BriefedClaim) -> str:
    if not claim.posts:
        return "Its posts have been deleted"
    days = dict.fromkeys(day(when) for when in claim.times[:1] + claim.times[-1:])
    reposts = counted(claim.reposts, "repost") if claim.reposts else ""
    facts = [counted(len(claim.posts), "post"), reposts, " to ".join(days)]
    if (denials := claim.denials) and denials.labelled:
        share = f"{denials.denying:,} of {denials.known:,}"
        facts.append(f"under the first post, {share} deny ({denials.labelled:,} labelled)")
    return " · ".join(filter(None, facts))


def examples(claim: BriefedClaim) -> list[Post]:
    """The claim's first post, then its most reposted other wordings."""
    different: dict[str, Post] = {}
    for post in (*claim.posts[:1], *sorted(claim.posts[1:], key=lambda post: -(post.reposts or 0))):
        different.setdefault(without_links(post.text).casefold(), post)
    return list(different.values())[:_EXAMPLES]


def byline(post: Post) -> str:
    facts = (
        post.invented and "Invented",
        post.author and f"@{post.author}",
        post.created_at and moment(post.created_at),
        counted(post.reposts, "repost") if post.reposts else "",
        post.has_media and "has media",
        post.cut_off and "cut off in its source",
    )
    return " · ".join(fact for fact in facts if fact) or f"Post {post.id}"


def method(briefing: Briefing) -> list[str]:
    lines = ["Stories are in order of the harm that a person rated, then of check-worthiness."]
    if any(len(claim.posts) > 1 for claim in briefing.claims):
        lines.append(f"A model helps to gather a story's posts. Up to {_EXAMPLES} wordings are shown.")
    if any(claim.best_scored for claim in briefing.claims):
        lines.append(
            "Check-worthiness estimates whether a post deserves a check, not whether it is false. "
            f"A story has its best post's score. Model: {briefing.ranker}."
        )
    if any(claim.reading for claim in briefing.claims):
        lines.append(
            "Replies are those of the story's longest thread. What they lean towards is often wrong about "
            f"new events. Model: {briefing.thread_model}."
        )
    return lines


def _if_trained_on(trained_on: bool) -> str:
    return "; the model saw this in training" * trained_on
