"""Named ways to train a thread model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from chtrumor_core.models.encoders.settings import ENTAILMENT, MULTILINGUAL, EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.settings import SecondEncoder, ThreadSettings


@dataclass(frozen=True, slots=True)
class Round:
    """One run of tuning an encoder on stances."""

    encoder_learning_rate: float
    rates: Mapping[str, float]  # how often it shows each set's posts

    def schedule(self, seed: int) -> Schedule:
        return Schedule(1, 32, 5e-4, self.encoder_learning_rate, seed=seed)


@dataclass(frozen=True, slots=True)
class LocalTuning:
    rounds: tuple[Round, ...]
    # This round comes before those, and has no posts on PHEME's events. The encoder as it stands after it
    # measures the verdict on events that are left out.
    without_events: Round | None = None
    other_languages: tuple[Round, ...] = ()  # for the second encoder
    shares: Mapping[str, float] = field(default_factory=lambda: {"people": 1.0})  # of each output in a stance


@dataclass(frozen=True, slots=True)
class ThreadPreset:
    settings: ThreadSettings
    schedule: Schedule
    datasets: tuple[str, ...] = ("semeval2017",)
    tuning: LocalTuning | None = None  # for settings with `reads_context`


PAPER = ThreadSettings(
    EncoderSettings("google-bert/bert-base-uncased", tuning="full"), stance_weighting=0, veracity_weighting=0
)
_VERACITY_ALONE = replace(PAPER, tasks="veracity", cross_task=False, post_attention=False)


def _published(settings: ThreadSettings) -> ThreadPreset:
    """The paper gives no number of epochs."""
    batch_size = 2 if settings.tasks == "both" else 4
    return ThreadPreset(settings, Schedule(10, batch_size, learning_rate=5e-5, encoder_learning_rate=5e-5))


def _rates(
    semeval: float, pheme: float, covid: float, written: float, srq: float, others: float
) -> dict[str, float]:
    return {
        **{"semeval2017": semeval, "rumoureval2019": semeval, "own": 2 * semeval, "pheme": pheme},
        **{"covid-rumor": covid, "written": written, "srq": srq},
        **{"qazvinian2011": 0.6 * others, "reddit-agreement": others},
    }


_DEFAULT = ThreadPreset(
    ThreadSettings(
        EncoderSettings(ENTAILMENT, tuning="layers", adapter_layers=4, saved_bits=3),
        tokens_per_post=96,
        posts_per_subthread=1,
        training_subthreads=21,
        heads=4,
        dropout=0.2,
        preprocessing=Preprocessing(account="mask", hashtag="keep", number="keep"),
        pack_posts=True,
        post_slot="both",
        reads_context=True,
        width=64,
        pooled="stances",
        balances_events=True,
        source_hidden=0.3,
        resampled=0.5,
        highest_temperature=1.25,
        fewest_replies=3,
        least_confidence=0.45,
        other_languages=SecondEncoder(
            EncoderSettings(MULTILINGUAL, tuning="layers", adapter_layers=8, saved_bits=3)
        ),
    ),
    Schedule(epochs=2, batch_size=16, learning_rate=1e-3, encoder_learning_rate=0.0),
    ("semeval2017", "rumoureval2019", "pheme", "covid-rumor", "srq", "qazvinian2011", "reddit-agreement"),
    LocalTuning(
        without_events=Round(9e-5, _rates(0, 0, covid=0.9, written=1.6, srq=0.9, others=0.25)),
        rounds=(
            Round(9e-5, _rates(2, 1.2, covid=0.7, written=1.9, srq=1, others=0.3)),
            Round(7e-5, _rates(0.4, 0.25, covid=0.5, written=2, srq=0.15, others=0)),
            Round(7e-5, _rates(0.9, 0.35, covid=0.8, written=1, srq=0.4, others=0.05)),
        ),
        other_languages=(
            Round(1.5e-4, _rates(0.4, 0.2, covid=0.2, written=1.3, srq=0.2, others=0)),
            Round(1.5e-4, _rates(0.15, 0.1, covid=0.2, written=1.6, srq=0, others=0)),
            Round(1.2e-4, _rates(0.1, 0.05, covid=0.15, written=1, srq=0, others=0)),
        ),
        shares={"people": 1.0, "guideline": 1.0},
    ),
)

PRESETS = {
    "default": _DEFAULT,
    "semeval2017": ThreadPreset(
        replace(_DEFAULT.settings, training_subthreads=400, other_languages=None),
        replace(_DEFAULT.schedule, epochs=6, batch_size=4),
        tuning=LocalTuning((Round(5e-5, {"semeval2017": 3, "rumoureval2019": 3, "own": 3}),)),
    ),
    "paper": _published(PAPER),
    "hierarchical-stance": _published(replace(PAPER, tasks="stance")),
    "hierarchical-veracity": _published(_VERACITY_ALONE),
    "mtl2": _published(replace(PAPER, cross_task=False, post_attention=False)),
    "truncated": _published(replace(_VERACITY_ALONE, global_layers=False)),
    "no-post-attention": _published(replace(PAPER, post_attention=False)),
    "no-cross-task": _published(replace(PAPER, cross_task=False)),
}
