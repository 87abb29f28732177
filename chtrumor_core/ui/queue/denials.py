"""Denials on the Queue: a card's count, and the threads that have none yet."""

from chtrumor_core.phrasing import counted
from chtrumor_core.records.denials import Denials
from chtrumor_core.records.posts import Stance
from chtrumor_core.ui.shared.markup import chip, quiet
from chtrumor_core.ui.shared.palette import STANCE_COLOURS


def denial_chip(count: Denials) -> str:
    if not count.known and count.is_read:
        return quiet("can't judge the replies", "The model can't read their language")
    if not count.known:
        return quiet(
            "replies not read yet", "Their denials will be counted here. The top of the queue goes first"
        )
    by_model, unknown = count.known - count.labelled, count.replies - count.known
    sources = [
        count.labelled and f"{count.labelled:,} labelled by people or the file",
        by_model and f"{by_model:,} read by the model, which can be wrong",
        unknown and f"{unknown:,} more {'not judged' if count.is_read else 'not read yet'}",
    ]
    hint = f"Replies that deny the rumour. Of {counted(count.replies, 'reply', 'replies')}: "
    which = " labelled" if unknown and not by_model else ""
    return chip(
        f"{count.denying:,} of {count.known:,}{which} {'denies' if count.denying == 1 else 'deny'}",
        hint=hint + "; ".join(str(words) for words in sources if words),
        tint=STANCE_COLOURS[Stance.DENY] if count.denying else "",
        outline=not by_model,
    )
