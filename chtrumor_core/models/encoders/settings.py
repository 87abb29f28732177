"""Which pretrained encoder a model uses, and how much of it is trained."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

CT_BERT = "digitalepidemiologylab/covid-twitter-bert-v2"
ROBERTA = "FacebookAI/roberta-base"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
MULTILINGUAL_ENTAILMENT = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Those that MULTILINGUAL was trained on. XLM-R and multilingual BERT know them too.
_MANY_LANGUAGES = frozenset(
    re.findall(
        r"\w+",
        "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my "
        "nb nl pl pt ro ru sk sl sq sr sv th tr uk ur vi zh",
    )
)


@dataclass(frozen=True, slots=True)
class EncoderSettings:
    name: str  # on the Hugging Face hub, or a folder
    layers: int | None = None  # keep only the lowest; None keeps all
    tuning: Literal["frozen", "adapters", "layers", "full"] = "frozen"  # "layers" spares the embeddings
    adapter_layers: int | None = None  # how many of the highest layers are adapted or tuned; None is all
    adapter_rank: int = 16
    # The ranker's research presets replace the transformer layers; see substitutes.py.
    substitute: Literal["trained embeddings", "lstm"] | None = None
    # A tuned matrix is saved as its difference from the pretrained one, with this many bits for each weight.
    # None saves the matrix itself, in half precision.
    saved_bits: int | None = None

    @property
    def languages(self) -> frozenset[str]:
        """An encoder that is not known to be multilingual is taken to know English alone."""
        return (
            _MANY_LANGUAGES
            if re.search("multilingual|xlm", self.name.rpartition("/")[2])
            else frozenset({"en"})
        )


VERIFIER = EncoderSettings(MULTILINGUAL_ENTAILMENT, tuning="adapters", adapter_layers=7)


@dataclass(frozen=True)
class EncoderSpec:
    """Everything that decides an encoder's output. Models with equal specs share one loaded encoder."""

    settings: EncoderSettings
    added_tokens: tuple[str, ...] = ()
    revision: str | None = None  # on the hub; None stands for the one that hub.py pins
    fingerprint: str = ""  # the pretrained encoder's must start with this
    changes: Mapping[str, np.ndarray] = field(default_factory=dict)  # what training changed; see changes.py
    int8: bool = True  # whether the fast runtime may round the weights
    largest_error: float = 0.1  # that it may make, as a mean share of each state dimension's spread

    @cached_property
    def key(self) -> str:
        plain = (self.settings, self.added_tokens, self.revision, self.fingerprint, self.int8)
        digest = hashlib.sha256(repr(plain).encode())
        for name in sorted(self.changes):
            digest.update(self.changes[name].tobytes())
        return digest.hexdigest()
