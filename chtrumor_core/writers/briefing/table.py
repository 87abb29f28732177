"""A shortlisted claim as a row. Columns that start `model_` hold what no person has decided."""

from chtrumor_core.records.posts import Stance
from chtrumor_core.writers.briefing.contents import BriefedClaim
from chtrumor_core.writers.briefing.wording import earlier_check, moment
from chtrumor_core.writers.guards import CELL_CHARACTERS

SHORTLIST_COLUMNS = (
    *("claim_id", "invented", "statement", "text", "status", "owner", "harm", "verdict", "verdict_by"),
    *("published_url", "notes", "already_checked", "already_checked_url"),
    *("post_id", "author", "url", "post_count", "reposts", "first_posted_at", "last_posted_at"),
    *("model_score", "model_saw_in_training", "model_reply_count", "model_denial_count", "model_leaning"),
    *("model_match", "model_match_url"),
    *("story_name", "rating", "reply_count", "denial_count", "labelled_reply_count"),
)
# A workbook spells a control character with seven characters, so this leaves room for some.
_LONGEST_CELL = CELL_CHARACTERS - 2000
_CUT = " … (cut here; the briefing has the rest)"


def shortlist_row(claim: BriefedClaim) -> dict[str, str]:
    state, stances = claim.state, claim.reply_stances
    values: dict[str, object] = {
        "claim_id": claim.id,
        "invented": int(claim.invented),
        "notes": "\n".join(
            " ".join([f"{note.by}, {moment(note.at)}: {note.text}", *note.links]) for note in claim.notes
        ),
        "post_count": len(claim.posts),
        "reposts": claim.reposts,
        "story_name": claim.name,
        "rating": state.rated,
    }
    for name in ("statement", "status", "owner", "harm", "verdict", "verdict_by", "published_url"):
        values[name] = getattr(state, name)
    if claim.posts:
        post = claim.posts[0]
        values |= {"text": post.text, "post_id": post.id, "author": post.author, "url": post.url}
    if times := claim.times:
        values |= {"first_posted_at": times[0].isoformat(), "last_posted_at": times[-1].isoformat()}
    if match := claim.earlier:
        column = "already_checked" if match.confirmed else "model_match"
        values |= {column: earlier_check(match.check), f"{column}_url": match.check.url}
    if scored := claim.best_scored:
        values |= {"model_score": f"{scored.score:.6f}", "model_saw_in_training": int(scored.trained_on)}
    if claim.reading:
        values |= {"model_reply_count": stances.total(), "model_denial_count": stances[Stance.DENY]}
        values["model_leaning"] = claim.reading.verdict
    if (denials := claim.denials) and denials.known:
        values |= {"reply_count": denials.known, "denial_count": denials.denying}
        values["labelled_reply_count"] = denials.labelled
    return {name: _cell(values.get(name)) for name in SHORTLIST_COLUMNS}


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + _CUT
