"""What a ranker can say about a post besides its score.

The store, the Queue's filters, the cards and the exports loop over these declarations.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Output:
    """A probability for each post. A ranker has it if one of its label sets is named `SET:name`."""

    name: str  # also its field in exports
    label: str
    threshold: float  # the post is marked from this probability
    in_address: str  # its name among the Queue's filters
    warning: str = ""  # if given, marked cards get a chip with this hint


CLAIM = Output("claim", "Makes a claim", 0.5, "claims")
HARM = Output(
    "harm",
    "May do harm",
    0.4,
    "harm",
    warning="The model's guess that believing this could hurt someone. Unmarked posts may do harm too",
)
OUTPUTS = (CLAIM, HARM)
