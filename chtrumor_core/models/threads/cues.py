"""Plain facts about a post that an encoder can't see, or needs far more labels to learn."""

import math
import re
from functools import lru_cache

from chtrumor_core.records.posts import Post, Thread

# Saved models depend on these patterns and their order.
_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\?",
        r"https?://",
        r"\b(?:fake|false|hoax|lie[sd]?|liars?|lying|untrue|wrong|debunk\w*|nonsense|rubbish|bullshit|bs"
        r"|misleading|misinformation|myth|propaganda|incorrect|fabricat\w+|made up|no (?:evidence|proof))\b"
        r"|(?:\bnot|n['’]t) (?:true|real|correct|confirmed|believe)\b",
        r"\b(?:no|not|never|nope|nobody|nothing)\b|n['’]t\b",
        r"\b(?:source|proof|evidence|confirm\w*|verif\w+|really|sure)\b",
    )
)
_MORE_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\?\s*(?:https?://\S+\s*)?$",
        r"!",
        r"^\W*(?:no|nope|not|wrong|false|um+|uh+)\b",
        r"\b(?:what|why|how|who|where|when)\b",
        r"^\W*(?:is|are|was|were|do|does|did|has|have|can|any)\b",
        r"\b(?:but|actually|however|though)\b",
        r"\b(?:you|your|u)\b",
        r"\b(?:rt|mt|via)\b|[“\"]@",
        r"\b(?:stop|delete|retract|correction|spreading|facts?|irresponsible|speculat\w+|rumou?rs?|check"
        r"|report\w*)\b",
        r"\b(?:doubt|unlikely|impossible|bogus|photoshop\w*|staged|disagree|denie[sd]|deny|unconfirmed"
        r"|misinform\w*|inaccurate|mistake\w*|error)\b",
        r"\b(?:yes|yep|yeah|true|agree\w*|indeed|exactly|confirmed|correct)\b",
        r"\b(?:pray\w*|rip|sad|thoughts|hope|god|omg|wow|lol|lmao|haha\w*|thank\w*)\b",
        r"\b(?:breaking|update|police|says?|said)\b",
        r"#\w",
        r"\d",
    )
)
# Saved models were trained with this pattern, so it can't follow the one that pages use.
LEADING_HANDLES = re.compile(r"^(?:\s*\.?@\w+)+")
# Past what the encoder reads. It also bounds the patterns' time.
_LONGEST_TEXT = 600
_WORD = re.compile(r"(?<![@\w/.])[^\W\d]{3,}")

PLACE_CUES = 3  # the first ones say where a post stands in its thread, and the rest what it says
CUE_COUNT = len(_PATTERNS) + 4
MORE_CUE_COUNT = CUE_COUNT + len(_MORE_PATTERNS) + 1


def thread_cues(thread: Thread, *, more: bool = False) -> list[list[float]]:
    """(posts, CUE_COUNT or MORE_CUE_COUNT)"""
    source = thread.source
    source_words = _words(source)

    def cues(post: Post) -> list[float]:
        is_source = post is source
        return [
            float(is_source),
            float(not is_source and post.parent_id in (None, source.id)),
            float(not is_source and post.author is not None and post.author == source.author),
            0.0 if is_source else len(_words(post) & source_words) / max(1, len(source_words)),
            *(float(bool(pattern.search(post.text))) for pattern in _PATTERNS),
            *(_wording(post.text[:_LONGEST_TEXT]) if more else ()),
        ]

    return [cues(post) for post in thread.posts]


@lru_cache(maxsize=5000)  # a study reads a thread dozens of times
def _wording(text: str) -> tuple[float, ...]:
    said = LEADING_HANDLES.sub("", text)
    length = math.log1p(len(said.split())) / 2 - 1
    return (*(float(bool(pattern.search(said))) for pattern in _MORE_PATTERNS), length)


def _words(post: Post) -> set[str]:
    return set(_WORD.findall(post.text.casefold()))
