"""Named ways to train a thread model."""

from dataclasses import dataclass, replace

from chtrumor_core.encoders.settings import EncoderSettings
from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.text.segments import Preprocessing
from chtrumor_core.threads.settings import ThreadSettings


@dataclass(frozen=True, slots=True)
class ThreadPreset:
    settings: ThreadSettings
    schedule: Schedule
    datasets: tuple[str, ...] = ("semeval2017",)


PAPER = ThreadSettings(
    EncoderSettings("google-bert/bert-base-uncased", tuning="full"), stance_weighting=0, veracity_weighting=0
)
_VERACITY_ALONE = replace(PAPER, tasks="veracity", cross_task=False, post_attention=False)


def _published(settings: ThreadSettings) -> ThreadPreset:
    """The paper gives no number of epochs."""
    batch_size = 2 if settings.tasks == "both" else 4
    return ThreadPreset(settings, Schedule(10, batch_size, learning_rate=5e-5, encoder_learning_rate=5e-5))


_DEFAULT = ThreadPreset(
    ThreadSettings(
        EncoderSettings("FacebookAI/roberta-base", layers=6),
        tokens_per_post=64,
        posts_per_subthread=1,
        training_subthreads=400,
        heads=4,
        dropout=0.2,
        preprocessing=Preprocessing(hashtag="keep", number="keep"),
        pack_posts=True,
        post_slot="mean",
        width=128,
        cues=True,
        more_cues=True,
        veracity_weighting=1.0,
        reply_vote=30.0,
        fewest_replies=5,
        least_confidence=0.4,
    ),
    Schedule(epochs=6, batch_size=4, learning_rate=1e-3, encoder_learning_rate=0.0),
)

PRESETS = {
    "default": ThreadPreset(
        _DEFAULT.settings,
        replace(_DEFAULT.schedule, epochs=4),
        ("semeval2017", "rumoureval2019", "pheme", "covid-rumor"),
    ),
    "semeval2017": _DEFAULT,
    "paper": _published(PAPER),
    "hierarchical-stance": _published(replace(PAPER, tasks="stance")),
    "hierarchical-veracity": _published(_VERACITY_ALONE),
    "mtl2": _published(replace(PAPER, cross_task=False, post_attention=False)),
    "truncated": _published(replace(_VERACITY_ALONE, global_layers=False)),
    "no-post-attention": _published(replace(PAPER, post_attention=False)),
    "no-cross-task": _published(replace(PAPER, cross_task=False)),
}
