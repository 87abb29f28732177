"""Showing a stored picture, and correcting the text that was read from it."""

from dataclasses import replace

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.readers.pictures.shelf import with_picture
from chtrumor_core.readers.repair import checked_length, storable
from chtrumor_core.records.triage import Field
from chtrumor_core.store import Store
from chtrumor_core.store.claims import claims, triage
from chtrumor_core.store.pictures import pictures
from chtrumor_core.store.posts.derived import update_derived
from chtrumor_core.store.posts.posts import posts_showing, replace_post

picture_content = reads(pictures.content_of)
corrector_of = reads(pictures.corrector_of)


@needs(Right.IMPORT)
def correct_picture_text(store: Store, picture_id: str, text: str, by: str, seen: str) -> None:
    """Changes the text of every post that shows the picture. The worker then processes those posts again.

    `seen` is the text that the corrector started from.
    """
    text, by = storable(checked_length(text)).strip(), tidy_name(by, "person")
    with store.writing() as connection:
        stored = posts_showing(connection, picture_id)
        if stored and (theirs := stored[0].picture_text or "") not in (seen, text):
            raise InputError(
                f"{pictures.corrector_of(connection, picture_id) or 'Someone'} has changed the text to "
                f"“{theirs}”. Save again to replace that with yours."
            )
        corrected = [with_picture(replace(post, text=post.caption), picture_id, text) for post in stored]
        if not all(post.text for post in corrected):
            raise InputError("The post has no other text. Type what the picture says, or dismiss its claim.")
        pictures.correct(connection, picture_id, text, by)
        for old, new in zip(stored, corrected, strict=True):
            replace_post(connection, old, new)
        update_derived(connection, [post.id for post in stored])
        placed = claims.placements(connection, (post.id for post in stored if post.picture_text != text))
        action = triage.new_action()
        # The history can never be changed, so it quotes no text: that would outlive the post's deletion.
        for claim_id in sorted({one.claim_id for one in placed.values()}):
            triage.record(
                connection, claim_id, Field.PICTURE, "Corrected a picture's text", by, action=action
            )
