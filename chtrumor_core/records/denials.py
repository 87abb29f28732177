"""How many of a post's replies deny it, as its card and the briefing show."""

from dataclasses import dataclass

# A thread is sorted as if it had this many more replies that deny nothing.
_DOUBTING_REPLIES = 10


@dataclass(frozen=True, slots=True)
class Denials:
    denying: int
    known: int  # replies with a stance: from a label, or else from the model
    labelled: int
    replies: int
    is_read: bool  # whether the model has read the current version of the thread

    @property
    def share(self) -> float | None:
        return self.denying / self.known if self.known else None

    @property
    def weight(self) -> float | None:
        """The share, lowered when there are few replies: 12 of 30 weighs more than 4 of 4."""
        return self.denying / (self.known + _DOUBTING_REPLIES) if self.known else None
