"""A post as HTML, the same wherever it is shown."""

import re
from collections.abc import Sequence

from chtrumor_core.desk.posts.conversation import sentence_in
from chtrumor_core.models.text.sentences import sentence_spans
from chtrumor_core.phrasing import LEADING_HANDLES, counted
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import Phrase, Sentence
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import chip, escape, link, quiet, with_links
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.times import minute

# A card shows a post of up to this many characters whole, and of a longer one, this many around its sentence.
_LONGEST_UNFOLDED, _KEPT_AROUND = 420, 80
_PICTURE_ID = re.compile("[0-9a-f]{32}")
_HANDLE = re.compile(r"[\w.@-]+")


def post_body(
    post: Post,
    phrases: Sequence[Phrase] = (),
    sentence: Sentence | None = None,
    *,
    dim_handles: bool = False,
    fold: bool = False,
) -> str:
    """`sentence` is highlighted if the post has others. With `fold`, a long post is folded around it."""

    def part(start: int, end: int) -> str:
        html = ""
        for phrase in phrases:
            first, last = max(start, phrase.start), min(end, phrase.end)
            if first < last:
                kind = "raises" if phrase.contribution > 0 else "lowers"
                marked = f'<mark class="{kind}">{with_links(post.text[first:last])}</mark>'
                html, start = html + with_links(post.text[start:first]) + marked, last
        return html + with_links(post.text[start:end])

    def folded(start: int, end: int) -> str:
        summary = '<summary title="Show the rest" aria-label="Show the rest of the post"></summary>'
        return f'<details class="fold">{summary}{part(start, end)}</details>' if start < end else ""

    handles = found[0] if dim_handles and (found := LEADING_HANDLES.match(post.text)) else ""
    length = len(post.text)
    start, end = (sentence.start, sentence.end) if sentence else (len(handles), len(handles))
    first, last = len(handles), length
    if fold and length > _LONGEST_UNFOLDED:
        first = post.text.rfind(" ", 0, max(0, start - _KEPT_AROUND)) + 1
        last = post.text.find(" ", max(end + _KEPT_AROUND, first + _LONGEST_UNFOLDED // 2)) % (length + 1)
    stands_out = sentence and len(sentence_spans(post.text)) > 1
    text = "".join(
        [
            quiet(handles) if handles else folded(0, first),
            part(first, start),
            f'<span class="carries-claim">{part(start, end)}</span>' if stands_out else part(start, end),
            part(end, last),
            folded(last, length),
        ]
    )
    quote = (
        f'<div class="post-text quote quiet">{with_links(post.quoted_text)}</div>' if post.quoted_text else ""
    )
    body = f'<div class="post-text">{text or quiet("(no text)")}</div>{quote}'
    return f'<div class="pictured"><div>{body}</div>{_picture(post)}</div>' if post.picture else body


def folded_body(store: Store, post: Post) -> str:
    """For a list of posts without their scores."""
    return post_body(post, sentence=sentence_in(store, post, _LONGEST_UNFOLDED), fold=True)


def _picture(post: Post) -> str:
    if not _PICTURE_ID.fullmatch(post.picture or ""):  # an imported file can name anything
        return ""
    address = f"pictures/{post.picture}.webp"
    image = f'<img src="{address}" alt="The post’s picture" loading="lazy">'
    return f'<a class="picture" href="{address}" target="_blank" title="Open the picture">{image}</a>'


def post_facts(post: Post, *, with_reach: bool = True) -> list[str]:
    facts = []
    if post.author:
        is_handle = _HANDLE.fullmatch(post.author)  # a chat gives names and numbers
        facts.append(f"<b>{'@' * bool(is_handle)}{escape(post.author)}</b>")
    if post.forwarded_from:
        facts.append(quiet(f"forwarded from {post.forwarded_from}"))
    if post.created_at:
        facts.append(quiet(minute(post.created_at), "UTC"))
    if with_reach and post.reposts:
        facts.append(quiet(counted(post.reposts, "repost")))
    if post.url:
        facts.append(link(post.url, "Original ↗"))
    if post.picture_text:
        facts.append(
            chip("read from a picture", hint="Read by a program, which can mistake letters and digits")
        )
    elif post.has_media:
        facts.append(chip("has media", hint="The models read only the text"))
    if post.context:
        facts.append(chip("context", hint="Not in the import itself: it came inside the record of a reply"))
    if post.cut_off:
        facts.append(chip("cut off", hint="The file holds only the start of this text"))
    if post.invented:
        facts.append(chip("invented", hint="From the sample: no such post or account exists", tint=CAUTION))
    return facts


def trained_on_chip() -> str:
    hint = "The model was trained or tuned on this, so its reading of it says little about new posts"
    return chip("seen in training", hint=hint, tint=CAUTION)


def byline(parts: list[str]) -> str:
    return f'<div class="byline">{"".join(parts)}</div>'
