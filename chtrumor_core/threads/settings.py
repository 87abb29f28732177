"""The shape of a thread model. A saved model that lacks a setting was made with its default."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from chtrumor_core.encoders.settings import EncoderSettings
from chtrumor_core.text.segments import Preprocessing

# Attention costs posts x tokens. Replies past this many, the latest, are left out and counted.
MAX_POSTS = 5000


@dataclass(frozen=True, slots=True)
class ThreadSettings:
    encoder: EncoderSettings
    tokens_per_post: int = 30  # m
    posts_per_subthread: int = 17  # n
    training_subthreads: int = 6  # k; it bounds only training, and a trained model reads every post
    heads: int = 12  # z; fewer if they don't divide the width
    dropout: float = 0.1
    preprocessing: Preprocessing | None = None
    pack_posts: bool = False  # no padding between a subthread's posts: quicker, but positions differ
    post_slot: Literal["cls", "mean"] = "cls"  # a frozen encoder's [CLS] says little about its post
    width: int | None = None  # of the global layers, when narrower than the encoder
    cues: bool = False  # add each post's place in the thread, and a few lexical cues, to its states
    more_cues: bool = False  # sixteen more, on its wording
    # The paper's single-task models, its baseline and its ablations differ in these four.
    tasks: Literal["both", "stance", "veracity"] = "both"
    global_layers: bool = True  # without them, only the first subthread is read
    cross_task: bool = True  # else the veracity layer is a plain Transformer
    post_attention: bool = True
    # In training a class weighs its inverse frequency to this power. The paper's is 0.
    stance_weighting: float = 0.5
    veracity_weighting: float = 0.5
    reply_vote: float = 0.0  # the gain of a linear vote on the verdict, beside the network; see vote.py
    # The model abstains below either of these.
    fewest_replies: int = 1
    least_confidence: float = 0.0

    @property
    def reads_posts_alone(self) -> bool:
        """Then a post's states never change, so they can be kept, and made on the fast runtime."""
        return self.posts_per_subthread == 1 and self.encoder.tuning == "frozen"

    @property
    def added_tokens(self) -> tuple[str, ...]:
        return self.preprocessing.added_tokens if self.preprocessing else ()

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        nested = {
            "encoder": EncoderSettings(**record["encoder"]),
            "preprocessing": Preprocessing(**record["preprocessing"]) if record["preprocessing"] else None,
        }
        return cls(**{**record, **nested})
