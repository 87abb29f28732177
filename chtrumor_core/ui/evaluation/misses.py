"""The posts that a ranker got most wrong."""

from collections.abc import Mapping, Sequence

import streamlit as st

from chtrumor_core.metrics.comparison import Miss, RankerResult
from chtrumor_core.records.predictions import two_places
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import chip, quiet, show_note
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts, trained_on_chip
from chtrumor_core.ui.shell.frame import THREAD, errors_shown

_AT_FIRST, _AT_MOST = 5, 25


@st.fragment
@errors_shown()
def misses_panel(stream: Stream, results: Mapping[str, RankerResult]) -> None:
    name = next(iter(results))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Worst misses", width="content")
        if len(results) > 1:
            name = st.selectbox("Misses of", list(results), label_visibility="collapsed", width=230)
        shown = _AT_MOST if st.toggle(f"Show up to {_AT_MOST}") else _AT_FIRST
    ranks = {
        other: {one.post.id: rank for rank, one in enumerate(result.ranked(), 1)}
        for other, result in results.items()
        if other != name
    }
    titles = ("Labelled check-worthy, ranked low", "Labelled not check-worthy, ranked high")
    for column, title, misses in zip(st.columns(2), titles, results[name].misses(), strict=True):
        with column, st.container(gap="xsmall"):
            st.html(f"<b>{title}</b> &nbsp; {quiet(f'{len(misses):,}')}")
            _cards(stream, misses[:shown], len(results[name].scored), ranks)


def _cards(
    stream: Stream, misses: Sequence[Miss], total: int, others: Mapping[str, Mapping[str, int]]
) -> None:
    if not misses:
        show_note("None: every check-worthy post comes before all others.")
    for miss in misses:
        post = miss.scored.post
        standing = [chip(f"rank {miss.rank:,} of {total:,}, score {two_places(miss.scored.score)}")]
        standing += [quiet(f"{name}: rank {ranks[post.id]:,}") for name, ranks in others.items()]
        standing += [trained_on_chip()] * miss.scored.trained_on
        with st.container(border=True, key=f"card-miss-{key_of(post.id)}", horizontal=True, wrap=False):
            st.html(post_body(post) + byline(standing + post_facts(post, with_reach=False)))
            where = {"stream": stream.name, "post": post.id}
            st.page_link(THREAD, label="Open", icon=":material/forum:", query_params=where)
