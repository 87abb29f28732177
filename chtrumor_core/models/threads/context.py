"""The texts that the encoder reads for each post: the post itself and, for a reply, what it answers."""

from collections.abc import Sequence

from chtrumor_core.models.encoders.chains import Chain
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.cues import LEADING_HANDLES
from chtrumor_core.records.posts import Thread

SOURCE_TOKENS = 320  # with a parent and a reply, this fills the 512 positions that encoders have
_SOURCE_CHARACTERS = 1300  # of a longer source, the opening and the close are read
_LONGEST_TEXT = 4000  # characters; more than any encoder's 512 tokens hold


def prepared(preprocessing: Preprocessing | None, text: str) -> str:
    # The handles that open a reply are addressing, and would crowd out its words.
    return preprocessing.apply(LEADING_HANDLES.sub("", text)[:_LONGEST_TEXT]) if preprocessing else text


def prepared_chains(preprocessing: Preprocessing | None, chains: Sequence[Chain]) -> list[Chain]:
    texts = {text: prepared(preprocessing, text) for text in {text for chain in chains for text in chain}}
    return [tuple(texts[text] for text in chain) for chain in chains]


def with_context(thread: Thread) -> list[Chain]:
    """For each post in order: (source,), (source, reply) or (source, parent, reply), not yet preprocessed."""
    source = _shortened(thread.source.text, _SOURCE_CHARACTERS)
    replies = {reply.id: reply for reply in thread.replies}
    chains: list[Chain] = [(source,)]
    for reply in thread.replies:
        parent = replies.get(reply.parent_id or "", reply)
        chains.append((source, reply.text) if parent is reply else (source, parent.text, reply.text))
    return chains


def _shortened(text: str, characters: int) -> str:
    text = LEADING_HANDLES.sub("", text).strip()
    if text.count(" ") < len(text) / 20:  # scripts without spaces take about three times as many tokens
        characters //= 3
    if len(text) <= characters:
        return text
    opening, close = text[: characters // 2], text[-characters // 2 :]
    return f"{opening.rpartition(' ')[0] or opening} ... {close.partition(' ')[2] or close}"
