"""Leave any replies out, and see the verdict before and after."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import Outcome
from chtrumor_core.store import Store
from chtrumor_core.store.predictions.probes import Probe, ProbeKind
from chtrumor_core.ui.probe.labels import NumberedPost, headline, numbered_posts, signed
from chtrumor_core.ui.probe.waiting import answer_to
from chtrumor_core.ui.shared.markup import escape, show_note
from chtrumor_core.ui.shared.palette import STANCE_WORDS, VERACITY_COLOURS

_MOST_ATTENDED = 5
_STANCE_SHORTCUTS = {Stance.DENY: "Denials", Stance.QUERY: "Questions", Stance.SUPPORT: "Support"}
_ROW_PIXELS, _ROWS_IN_VIEW = 32, 7


def show_leaving_out(store: Store, thread: Thread, reading: ThreadReading, model_id: str) -> None:
    replies = [one for one in numbered_posts(thread, reading).values() if one.number]
    replies.sort(key=lambda one: -one.read.attention)
    # A selection is of rows, so it must not outlive the thread and the model that put them in this order.
    key = f"left-out-{Probe(ProbeKind.WITHOUT, thread, model_id).key}"
    _shortcuts(replies, key)
    show_note("The stances here are the model's own, even where a reply has a label.")
    left_out = frozenset(replies[row].post.id for row in _chosen_rows(replies, key))

    result, wait = st.empty(), st.container()
    after = None
    if left_out:
        with wait:
            probe = Probe(ProbeKind.WITHOUT, thread, model_id, left_out)
            after = answer_to(store, probe, Outcome, "Reading the thread without them", "left-out")
    before = _outcome_html(f"With {counted(len(replies), 'reply', 'replies')}", reading)
    if after:
        other = _outcome_html(f"Without {len(left_out):,} of them", after, reading)
    else:
        other = f'<div class="quiet">{"" if left_out else "Tick replies above to leave them out."}</div>'
    result.html(f'<div class="outcomes">{before}{other}</div>')
    if after:
        show_note("The changes are in percentage points. The thread and its stored reading stay as they are.")


def _shortcuts(replies: Sequence[NumberedPost], key: str) -> None:
    def choose(rows: list[int]) -> None:
        st.session_state[key] = {"selection": {"rows": rows}}

    def choose_account() -> None:
        choose([row for row, one in enumerate(replies) if _account(one) == st.session_state[f"by-{key}"]])
        st.session_state[f"by-{key}"] = None

    top = min(_MOST_ATTENDED, len(replies))
    groups = {f"The {top} most attended": list(range(top))} if top > 1 else {}
    for stance, name in _STANCE_SHORTCUTS.items():
        rows = [row for row, one in enumerate(replies) if one.read.likeliest_stance is stance]
        groups[f"{name} ({len(rows):,})"] = rows
    accounts = Counter(filter(None, map(_account, replies)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, rows in groups.items():
            st.button(label, on_click=choose, args=(rows,), disabled=not rows)
        if accounts:
            st.selectbox(
                "One account's replies",
                [account for account, _ in accounts.most_common()],
                index=None,
                format_func=lambda account: f"@{account} ({accounts[account]:,})",
                key=f"by-{key}",
                on_change=choose_account,
                placeholder="One account",
                label_visibility="collapsed",
                width=190,
            )
        st.button("Put all back", on_click=choose, args=([],), type="tertiary", icon=":material/undo:")


def _account(reply: NumberedPost) -> str:
    return (reply.post.author or "").casefold()


def _chosen_rows(replies: Sequence[NumberedPost], key: str) -> list[int]:
    table = [
        {
            "No.": one.number,
            "Reply": one.words,  # early, since a phone has room for only two columns
            "Stance": STANCE_WORDS[one.read.likeliest_stance],
            "Attention": 100 * one.read.attention,
            "Account": f"@{one.post.author}" if one.post.author else "",
        }
        for one in replies
    ]
    digits = 1 if replies[0].read.attention >= 0.01 else 2
    chosen = st.dataframe(
        table,
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        column_order=[name for name in table[0] if any(row[name] != "" for row in table)],
        column_config={
            "No.": st.column_config.NumberColumn(width=50, help="Its place in time: the first reply is 1"),
            "Attention": st.column_config.NumberColumn(width=80, format=f"%.{digits}f%%"),
            "Stance": st.column_config.TextColumn(width=95, help="As the model reads it"),
            "Account": st.column_config.TextColumn(width=130),
            "Reply": st.column_config.TextColumn(width=740, help="Double-click a reply to read all of it"),
        },
        row_height=_ROW_PIXELS,
        height="content" if len(table) <= _ROWS_IN_VIEW else int(_ROW_PIXELS * (_ROWS_IN_VIEW + 1.5)),
        alt="The replies, most attention first. Tick those to leave out.",
    )
    return list(chosen["selection"]["rows"])


def _outcome_html(title: str, outcome: Outcome | ThreadReading, before: ThreadReading | None = None) -> str:
    rows = ""
    for name in Veracity:
        probability = outcome.veracity[name]
        # Between the figures as they are shown, so that the row adds up.
        change = signed(round(100 * probability) - round(100 * before.veracity[name])) if before else ""
        rows += (
            f'<span>{name.capitalize()}</span><div class="bar" style="--tint: {VERACITY_COLOURS[name]}">'
            f'<i style="width: {probability:.1%}"></i></div><span class="number">{probability:.0%}</span>'
            f'<b class="number">{change}</b>'
        )
    return (
        f'<div><div class="quiet small">{title}</div><div class="headline">{escape(headline(outcome))}</div>'
        f'<div class="outcome">{rows}</div></div>'
    )
