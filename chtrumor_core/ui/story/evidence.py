"""A story's evidence: its first appearances, its spread, who carries it, and what the replies say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

import streamlit as st

from chtrumor_core.desk.claims.triage import draft_statement
from chtrumor_core.desk.stories import evidence
from chtrumor_core.desk.stories.evidence import Replies
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.phrasing import counted, cut_to, day
from chtrumor_core.records.evidence import Exhibit, Kind, platform_name
from chtrumor_core.records.languages import language_name
from chtrumor_core.records.posts import Post, Stance
from chtrumor_core.records.spread import Period, language_code
from chtrumor_core.store.stories.stories import Appearance
from chtrumor_core.ui.shared.location import QueueView, address_of
from chtrumor_core.ui.shared.markup import chip, escape, link, quiet, show_chips, show_note
from chtrumor_core.ui.shared.palette import STANCE_COLOURS, STANCE_WORDS
from chtrumor_core.ui.shared.posts import byline, folded_body, post_body, post_facts
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.story.opening import OpenStory
from chtrumor_core.ui.story.pinning import Pinboard

_EARLIEST, _ACCOUNTS, _GROUPS, _SITES, _LINKS_PER_SITE = 4, 5, 6, 6, 3
_LONGEST_SEARCH, _LONGEST_ADDRESS = 200, 70


def evidence_panel(board: Pinboard, opened: OpenStory, view: QueueView | None) -> None:
    seen = [one for one in opened.appearances if not one.post.deleted]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Evidence")
        st.html(f'<div class="chips">{_search_link(opened)}</div>', width="content")
    if not seen:
        return
    first, spread, accounts, replies = st.tabs(
        ["First seen", "Spread", "Accounts", "Replies"], key="evidence-tabs"
    )
    with first, st.container(gap=None):
        show_note(
            "The first post of the earliest wordings here. The rumour may be older."
            if seen[0].post.created_at
            else "These posts have no time."
        )
        firsts = {one.claim_id: one.post.id for one in reversed(seen)}
        for one in [one for one in seen if firsts[one.claim_id] == one.post.id][:_EARLIEST]:
            facts = [*opened.facts_of(one), *_archive_links(one.post)]
            board.row(
                folded_body(board.store, one.post) + byline(facts),
                Exhibit(Kind.APPEARANCE, one.post),
                one.claim_id,
            )
    with spread:
        _spread(board, seen)
    with accounts, st.container(gap=None):
        _accounts(board, [one for one in seen if one.claim_id not in opened.disputing])
    with replies, st.container(gap=None):
        found = evidence.replies_to(
            board.store, seen, id_in_use(ModelKind.THREAD), view.stream if view else None
        )
        _replies(board, found, sum(bool(one.replies) for one in seen), view)


def _search_link(opened: OpenStory) -> str:
    """Returns a link that searches the web. Nothing is sent until someone clicks it."""
    conversation = opened.top.conversation
    said = opened.top.sentence or (conversation.thread.source.text if conversation else "")
    query = urlencode({"q": (opened.story.state.statement or draft_statement(said))[:_LONGEST_SEARCH]})
    return link(f"https://duckduckgo.com/?{query}", "Search the web ↗")


def _archive_links(post: Post) -> list[str]:
    if not post.url:
        return []
    when = f"{post.created_at:%Y%m%d%H%M%S}" if post.created_at else "*"
    return [
        link(f"https://web.archive.org/web/{when}/{post.url}", "Archived copy ↗"),
        link(f"https://web.archive.org/save/{post.url}", "Archive it now ↗"),
    ]


def _spread(board: Pinboard, seen: Sequence[Appearance]) -> None:
    times = [one.post.created_at for one in seen if one.post.created_at]
    platforms = evidence.grouped(seen, lambda one: platform_name(one.post))
    languages = evidence.grouped(seen, lambda one: language_code(one.language))
    period = Period(times[0], times[-1]) if times else None
    said = counted(len(seen), "post")
    if period:
        days = dict.fromkeys(map(day, (period.first, period.last)))
        said += f" {'from' if len(days) > 1 else 'on'} {' to '.join(days)}"
    if platforms:
        said += f", on {', '.join(list(platforms)[:_GROUPS])}"
    if len(languages) > 1:
        said += f", in {len(languages)} languages"
    board.row(f'<div class="post-text">{escape(said)}.</div>', Exhibit(Kind.SPREAD, text=f"{said}."))
    if period and period.first < period.last:
        rows = {"All posts": seen, **dict(list(platforms.items())[:_GROUPS])}
        rows |= {
            language_name(code): some
            for code, some in list(languages.items())[:_GROUPS]
            if len(languages) > 1
        }
        st.html(_timelines(rows, period))


def _timelines(rows: Mapping[str, Sequence[Appearance]], period: Period) -> str:
    """All rows share one scale."""
    trends = {
        name: period.trend(one.post.created_at for one in some if one.post.created_at)
        for name, some in rows.items()
    }
    highest, cells = max(map(max, trends.values())), []
    for name, counts in trends.items():
        bars = "".join(
            f'<i style="height: {count / highest:.0%}" title="{counted(count, "post")}"></i>'
            for count in counts
        )
        label = escape(f"{name}, over time: {', '.join(map(str, counts))}")
        cells.append(f"<span>{escape(name)}</span><b>{len(rows[name]):,}</b>")
        cells.append(f'<div role="img" aria-label="{label}">{bars}</div>')
    ends = f"<p>{quiet(minute(period.first), 'UTC')}{quiet(minute(period.last), 'UTC')}</p>"
    return f'<div class="timelines">{"".join(cells)}{ends}</div>'


def _accounts(board: Pinboard, seen: Sequence[Appearance]) -> None:
    found = evidence.carriers(seen)[:_ACCOUNTS]
    show_note(
        "By reach: an account's posts, with their replies, reposts and likes."
        if found
        else "No post that spreads it names its author."
    )
    for one in found:
        said = f"{counted(one.posts, 'post')}, with a reach of {one.reach:,}"
        if one.post.followers:
            said += f" and {counted(one.post.followers, 'follower')}"
        parts = [
            f"<b>@{escape(one.post.author)}</b>",
            quiet(said),
            link(one.post.url, "Top post ↗") if one.post.url else "",
        ]
        board.row(byline(parts), Exhibit(Kind.ACCOUNT, one.post, said))


def _replies(board: Pinboard, found: Replies, threads: int, view: QueueView | None) -> None:
    if not threads:
        show_note("No post of this story has replies here.")
        return
    longest = (
        f"its {evidence.MOST_THREADS} longest threads"
        if threads > evidence.MOST_THREADS
        else counted(threads, "thread")
    )
    unread = f" The model has yet to read {found.unread:,}." * bool(found.unread)
    show_note(f"From {longest}, by people's labels or else by the model, which can be wrong.{unread}")
    for kind, stance, replies in (
        (Kind.DENIAL, Stance.DENY, found.denials),
        (Kind.QUESTION, Stance.QUERY, found.questions),
    ):
        for reply in replies:
            address = address_of("thread", view, post=reply.id)
            facts = [
                *_stances(Counter([stance])),
                *post_facts(reply),
                f'<a href="{escape(address)}">In its thread</a>',
            ]
            board.row(post_body(reply, dim_handles=True) + byline(facts), Exhibit(kind, reply))
    for site, addresses in list(found.sites.items())[:_SITES]:
        with st.container(key=f"site-{Exhibit(Kind.LINK, text=site).key}"):
            show_chips(
                [f"<b>Links to {escape(site)}</b>", *_stances(sum(addresses.values(), Counter[Stance]()))]
            )
        for address in sorted(addresses, key=lambda one: (-addresses[one][Stance.DENY], one))[
            :_LINKS_PER_SITE
        ]:
            shown = cut_to(address, _LONGEST_ADDRESS)
            stances = _stances(addresses[address]) if len(addresses) > 1 else []
            board.row(byline([link(address, shown), *stances]), Exhibit(Kind.LINK, url=address))


def _stances(counts: Counter[Stance]) -> list[str]:
    return [
        chip(STANCE_WORDS[stance] + f" ({count:,})" * (count > 1), tint=STANCE_COLOURS[stance])
        for stance, count in counts.most_common()
    ]
