"""Has anyone checked this claim? The best matches, for a person to confirm or reject."""

from collections.abc import Collection

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.factchecks import fact_checks
from chtrumor_core.desk.factchecks.archives import coverage, search_google
from chtrumor_core.desk.factchecks.fact_checks import LookUp, Match
from chtrumor_core.factchecks import google
from chtrumor_core.phrasing import counted, cut_to, day
from chtrumor_core.records.evidence import Exhibit, Kind
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, link, quiet, show_note, show_table
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import SOURCES, errors_shown
from chtrumor_core.ui.story.pinning import Pinboard

# Many true repeats score below the threshold, so a near miss is not folded away.
CLOSE = 0.1
_RATING_CHARACTERS = 160
_GOOGLE_RESULTS_SHOWN = 10
_DECISION_WORDS = {True: "Same claim", False: "Not the same", None: "Taken back"}
_SCORE_HINT = "How closely the texts match, from 0 to 1. A model's suggestion: read the fact-check first."


def already_checked_panel(
    store: Store, claim_id: int, fellows: Collection[int] = (), board: Pinboard | None = None
) -> None:
    """For a story, `fellows` are its claims. Their matches show too, and a decision holds for all."""
    found = fact_checks.look_up(store, claim_id, fellows)
    standing = [match for match in found.matches if match.stands]
    close = [match for match in found.matches if not match.rejected and (match.score or 0) >= CLOSE]
    shown = standing or close[:1]
    others = [match for match in found.matches if match not in shown]
    with st.container(key="already-checked", gap="small"):
        with st.container():  # one slot, so that what follows keeps its place
            if found.is_pending:
                _wait(store, claim_id)
            elif close and not standing:
                st.markdown("**No likely match,** but this one comes close.")
            elif not standing:
                st.markdown("**No match.**" if found.searched else "**No fact-checks to compare with yet.**")
        for match in shown:
            _row(store, found, match, "match", board)
        _coverage(found)
        if others:
            with st.expander("Closest other fact-checks", key=f"other-matches-{claim_id}"):
                for match in others:
                    _row(store, found, match, "match", board)
        if not found.is_invented and may(Right.IMPORT):
            _google(store, claim_id, found)
        _history(store, claim_id)


@st.fragment(run_every=0.4)
@errors_shown()
def _wait(store: Store, claim_id: int) -> None:
    if not fact_checks.look_up(store, claim_id).is_pending:
        st.rerun()
    show_work(store, Duty.MATCHING, "Looking for earlier fact-checks")


def _coverage(found: LookUp) -> None:
    if found.searched:
        show_note(
            "Searched: " + "; ".join(f"{one.name}, with {coverage(one)}" for one in found.searched) + "."
        )
    if not any(match.stands for match in found.matches) and not found.is_invented and may(Right.IMPORT):
        st.page_link(
            SOURCES, label="Add fact-checks", icon=":material/add:", query_params={"tab": "fact-checks"}
        )


def _row(store: Store, found: LookUp, match: Match, place: str, board: Pinboard | None = None) -> None:
    key = f"{place}-{found.claim_ids[0]}-{match.number}"
    choices = (
        [("Undo", None)] if match.decision else [(_DECISION_WORDS[value], value) for value in (True, False)]
    )
    with st.container(border=True, key=key, gap="xsmall"):
        st.html(described(match))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(f'<div class="chips">{"".join(standing_chips(match))}</div>')
            for label, value in choices if may(Right.TRIAGE) else ():
                st.button(
                    label, key=f"decide-{key}-{value}", on_click=_decide, args=(store, found, match, value)
                )
            if board:
                board.button(exhibit_of(match), place=f"-{match.number}")


def exhibit_of(match: Match) -> Exhibit:
    """Our own check's claim may be a post's words, which a pin must not keep once the post is deleted."""
    check = match.check
    claim = "this claim" if match.own_claim_id and not check.title else f"“{check.claim}”"
    rated = f"rated {claim} as {check.rating}" if check.rating else f"checked {claim}"
    when = f" on {day(check.published)}" if check.published else ""
    return Exhibit(Kind.FACT_CHECK, text=f"{check.publisher or match.archive} {rated}{when}.", url=check.url)


@errors_shown()
def _decide(store: Store, found: LookUp, match: Match, confirmed: bool | None) -> None:
    claim_id, *fellows = found.claim_ids
    fact_checks.decide(store, claim_id, match.number, confirmed, annotator(), fellows)


def described(match: Match) -> str:
    check = match.check
    rating = cut_to(check.rating or "", _RATING_CHARACTERS)
    byline = [
        f"<b>Rated: {escape(rating)}</b>" if rating else quiet("no rating given"),
        quiet(check.publisher or match.archive, f"From the archive {match.archive}"),
    ]
    if check.published:
        byline.append(quiet(day(check.published)))
    if check.url:
        byline.append(link(check.url, "Read the fact-check"))
    if match.own_claim_id:
        byline.append(f'<a href="claim?claim={match.own_claim_id}">Open that claim</a>')
    if check.invented:
        byline.append(chip("invented", hint="Part of the sample. No such fact-check exists.", tint=CAUTION))
    shows_title = check.title and check.title != check.claim and not match.own_claim_id
    title = f'<div class="post-text quiet small">{escape(check.title)}</div>' if shows_title else ""
    claim = f'<div class="post-text">{escape(check.claim)}</div>'
    return f'{claim}{title}<div class="byline">{"".join(byline)}</div>'


def standing_chips(match: Match) -> list[str]:
    chips = []
    if match.score is not None:
        label = f"{'Likely' if match.likely else 'Weak'} match {match.score:.2f}"
        chips.append(chip(label, hint=_SCORE_HINT, tint=ACCENT if match.likely else ""))
    if match.debunks and match.stands:
        chips.append(chip("The post seems to dispute it", hint="It is left out of the known falsehoods"))
    if decision := match.decision:
        label = f"{'Confirmed' if decision.confirmed else 'Rejected'} by {decision.by}"
        chips.append(chip(label, hint=f"{minute(decision.at)} UTC", outline=True))
    return chips


def _google(store: Store, claim_id: int, found: LookUp) -> None:
    remembered = f"google-results-{claim_id}"
    with errors_shown():
        if not google.has_key():
            return
        with st.expander("Search Google's fact-checks", key=f"google-{claim_id}"), errors_shown():
            with st.form(f"google-form-{claim_id}", border=False):
                query = st.text_input(
                    "A few key words",
                    max_chars=google.LONGEST_QUERY,
                    help="Only these words are sent to Google. What it finds is kept in the workspace.",
                )
                asked = st.form_submit_button("Search")
            if asked:
                st.session_state.pop(remembered, None)
                st.session_state[remembered] = search_google(store, query)
                st.rerun()
            if remembered in st.session_state:
                results, report = st.session_state[remembered]
                unread = report.reading.rejected_count
                show_note(
                    f"Google found {counted(len(results), 'fact-check')}."
                    + (f" {unread:,} more could not be read." if unread else "")
                    + ("" if results else " Try fewer words.")
                )
                known = {match.number: match for match in found.matches}
                for match in results[:_GOOGLE_RESULTS_SHOWN]:
                    _row(store, found, known.get(match.number, match), "result")


def _history(store: Store, claim_id: int) -> None:
    rows = [
        {
            "When (UTC)": minute(match.decision.at),
            "Who": match.decision.by,
            "Decision": _DECISION_WORDS[match.decision.confirmed],
            "Fact-check": match.check.claim,
        }
        for match in fact_checks.decisions(store, claim_id)
        if match.decision
    ]
    if len(rows) > 1:
        with st.expander("Decisions about matches", key=f"decisions-{claim_id}"):
            show_table(rows)
