"""The shape of a ranker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.text.segments import Preprocessing


@dataclass(frozen=True, slots=True)
class RankerSettings:
    encoder: EncoderSettings
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    max_tokens: int = 96
    # A longer post is read in passages of about this length. None reads only its first `max_tokens`.
    passage_characters: int | None = None
    windows: tuple[int, ...] = (2, 4)
    filters: int = 32
    dropout: float = 0.1
    # Data sets label by different rules, so each has an output of its own; the score blends them.
    outputs: tuple[str, ...] = ("check_worthy",)
    blend: tuple[float, ...] = (1.0,)
    # The paper's model 4 adds a linear model of words and word pairs. These are the two parts' weights.
    cnn_vote: float = 1.0
    ngram_vote: float = 0.0
    other_languages: "Companion | None" = None  # it scores the posts that are not in English
    # Only rankers saved in folder format 1, and those taught from them, use the last four.
    state_dropout: float = 0.0
    gate: bool = False  # one more output tells how like the first set's posts a post is, and sets its share
    standardise: bool = False  # the states, by their mean and spread in training
    mean_state_vote: float = 0.0  # the weight of a linear model of the mean state

    @property
    def columns(self) -> int:
        return len(self.outputs) + self.gate

    def column_of(self, output: str) -> int | None:
        """Where one of `records/outputs.py` is among the logits."""
        return next((at for at, name in enumerate(self.outputs) if name.endswith(f":{output}")), None)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "encoder": EncoderSettings(**record["encoder"]),
            "preprocessing": Preprocessing(**record["preprocessing"]),
            **{name: tuple(record[name]) for name in ("windows", "outputs", "blend")},
        }
        if part := record.get("other_languages"):
            nested["other_languages"] = Companion(**{**part, "settings": cls.from_record(part["settings"])})
        return cls(**{**record, **nested})


@dataclass(frozen=True, slots=True)
class Companion:
    """A second network in a ranker's folder, on an encoder of its own."""

    settings: RankerSettings
    fingerprint: str
    revision: str | None
