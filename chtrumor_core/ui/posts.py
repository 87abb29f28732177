"""A post as HTML, the same wherever it is shown."""

from collections.abc import Sequence

from chtrumor_core.phrasing import LEADING_HANDLES, counted
from chtrumor_core.posts import Post
from chtrumor_core.predictions import Phrase
from chtrumor_core.ui.markup import chip, escape, link, quiet, with_links
from chtrumor_core.ui.palette import CAUTION
from chtrumor_core.ui.times import minute


def post_body(post: Post, phrases: Sequence[Phrase] = (), *, dim_handles: bool = False) -> str:
    handles = found[0] if dim_handles and (found := LEADING_HANDLES.match(post.text)) else ""
    text, done = quiet(handles) if handles else "", len(handles)
    for phrase in phrases:
        kind = "raises" if phrase.contribution > 0 else "lowers"
        before, marked = post.text[done : phrase.start], post.text[max(done, phrase.start) : phrase.end]
        text += f'{with_links(before)}<mark class="{kind}">{with_links(marked)}</mark>'
        done = max(done, phrase.end)
    text += with_links(post.text[done:])
    quote = (
        f'<div class="post-text quote quiet">{with_links(post.quoted_text)}</div>' if post.quoted_text else ""
    )
    return f'<div class="post-text">{text or quiet("(no text)")}</div>{quote}'


def post_facts(post: Post, *, with_reach: bool = True) -> list[str]:
    facts = []
    if post.author:
        facts.append(f"<b>@{escape(post.author)}</b>")
    if post.created_at:
        facts.append(quiet(minute(post.created_at), "UTC"))
    if with_reach and post.reposts:
        facts.append(quiet(counted(post.reposts, "repost")))
    if post.url:
        facts.append(link(post.url, "Original ↗"))
    if post.has_media:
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
