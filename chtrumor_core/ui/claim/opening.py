"""Which claim the address asks for, and the post that is shown for it."""

from dataclasses import dataclass

import streamlit as st

from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.posts.conversation import Conversation, open_conversation
from chtrumor_core.desk.queue.view import whole_number
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.ui.queue.card import thread_link
from chtrumor_core.ui.shared.location import QueueView, story_link
from chtrumor_core.ui.shared.markup import quiet, show_chips, show_note
from chtrumor_core.ui.shared.pictures import correct_text_button
from chtrumor_core.ui.shared.scores import score_line, source_html


@dataclass(frozen=True, slots=True)
class OpenClaim:
    id: int
    conversation: Conversation | None  # None if all its posts have been deleted

    @property
    def sentence(self) -> str | None:
        scored = self.conversation and self.conversation.scored
        return scored.sentence.text if scored and scored.sentence else None

    @property
    def post_id(self) -> str | None:
        return self.conversation.thread.id if self.conversation else None


def conversation_of(store: Store, ranker_id: str, post_id: str) -> Conversation | None:
    """Returns the post's thread and score, without a reading. The id may come from an address."""
    return open_conversation(store, post_id.replace("\0", ""), ranker_id, thread_model_id="")


def requested_claim(store: Store, ranker_id: str) -> OpenClaim | None:
    """Returns the claim that the address names with `claim=NUMBER` or `post=ID`."""
    asked = conversation_of(store, ranker_id, st.query_params.get("post", ""))
    holder = claims.claim_of(store, asked.thread.id) if asked else None
    number = whole_number(st.query_params.get("claim", ""))
    try:
        claim_id = claims.resolve(store, number or holder or 0)
    except InputError:
        return None
    if holder == claim_id:
        return OpenClaim(claim_id, asked)
    first = claims.claim_posts(store, claim_id, limit=1)
    return OpenClaim(claim_id, conversation_of(store, ranker_id, first[0].id) if first else None)


def post_panel(store: Store, claim: OpenClaim, view: QueueView | None) -> None:
    if claim.conversation is None:
        show_note(f"The posts of claim {claim.id} have been deleted. What the desk wrote about it is kept.")
        return
    thread, scored = claim.conversation.thread, claim.conversation.scored
    st.html(source_html(thread.source, scored))
    about = quiet(f"Claim {claim.id} · {counted(claims.claim_size(store, claim.id), 'post')}")
    with st.container(horizontal=True, vertical_alignment="center"):
        show_chips([*score_line(scored), about, story_link(claim.id, "Open its story", view)])
        correct_text_button(store, thread.source)
        if view:
            thread_link(view, thread.id, len(thread.replies))
