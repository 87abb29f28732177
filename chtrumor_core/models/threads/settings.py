"""The shape of a thread model. A saved model that lacks a setting was made with its default."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.text.segments import Preprocessing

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
    # What stands for a post: its [CLS], the mean of its tokens, or the mean of those two.
    post_slot: Literal["cls", "mean", "both"] = "cls"
    # Each reply makes a subthread with its source and its parent. The encoder is then tuned on stances first,
    # and the global layers are trained on its finished states; see local_tuning.py.
    reads_context: bool = False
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
    reply_vote: float = 0.0  # above 0 in models of folder format 1, which have the vote of vote.py
    # With "stances", the post-level attention pools the stances alone, and not the posts' states.
    pooled: Literal["states", "stances"] = "states"
    # These three keep the verdict from learning which topics turned out true; see resampling.py.
    balances_events: bool = False
    source_hidden: float = 0.0  # the share of training threads whose source is blanked
    resampled: float = 0.0  # threads that are made from labelled replies, for each real one
    highest_temperature: float = 16.0  # of the calibration; a high one would hide what the replies change
    # The model abstains below either of these.
    fewest_replies: int = 1
    least_confidence: float = 0.0
    other_languages: "SecondEncoder | None" = None

    @property
    def added_tokens(self) -> tuple[str, ...]:
        return self.preprocessing.added_tokens if self.preprocessing else ()

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "encoder": EncoderSettings(**record["encoder"]),
            "preprocessing": Preprocessing(**record["preprocessing"]) if record["preprocessing"] else None,
        }
        if second := record.get("other_languages"):
            nested["other_languages"] = SecondEncoder(
                **{**second, "encoder": EncoderSettings(**second["encoder"])}
            )
        return cls(**{**record, **nested})


@dataclass(frozen=True, slots=True)
class SecondEncoder:
    """Reads the posts that are not in English. Training fills in all but `encoder`."""

    encoder: EncoderSettings
    width: int = 0
    fingerprint: str = ""
    revision: str | None = None
