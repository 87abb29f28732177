"""Named ways to train a ranker. This module needs no torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from chtrumor_core.models.encoders.settings import CT_BERT, MULTILINGUAL, ROBERTA, EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.records.posts import Post


@dataclass(frozen=True, slots=True)
class RankerPreset:
    """An output is named after the labels that train it: a public set's, or those of `recipes/graded.py`.

    A name that ends in ":claim" or ":harm" stands for another question about that set's posts.
    """

    settings: RankerSettings
    schedule: Schedule
    about: str = ""
    weights: Mapping[str, float] = field(default_factory=dict)  # of an output's loss, by default 1
    rates: Mapping[str, float] = field(default_factory=dict)  # how often an epoch shows a set's posts
    english_rate: float = 1.0  # below 1, English posts only help, and the ranker is measured on others
    combined: tuple[str, ...] = ()  # the sets whose labels the output "combined" prefers to the grades
    unreported: tuple[str, ...] = ()  # sets that only help in training
    hands_on_other_languages: bool = False  # to a copy of the multilingual ranker
    added: tuple[str, ...] = ()  # rumour sets, whose rows join those of the first output
    only_added: bool = False
    select_roots: bool = False
    teacher: str | None = None  # the model to learn from, in place of labels
    teachers_sets: tuple[str, ...] = ()  # whose posts the teacher labels, besides the graded ones
    compare: bool = False  # with the ranker in use, on dev data
    on_gpu: "RankerPreset | None" = None

    def rate(self, output: str, post: Post) -> float:
        is_english = post.language in (None, "en")
        return self.rates.get(output.partition(":")[0], 1.0) * (self.english_rate if is_english else 1.0)

    def judges(self, post: Post) -> bool:
        return self.english_rate == 1 or post.language not in (None, "en")


def _ranker(encoder: EncoderSettings, shares: Mapping[str, float], *helping: str) -> RankerSettings:
    """`shares` are the outputs that make the score."""
    return RankerSettings(
        encoder,
        Preprocessing(url="remove", account="mask", hashtag="keep", number="keep"),
        max_tokens=112,
        passage_characters=320,
        filters=64,
        outputs=(*shares, "graded:claim", "graded:harm", *helping),
        blend=(*shares.values(), *[0.0] * (2 + len(helping))),
    )


_ENGLISH_SHARES = {"combined": 0.55, "graded": 0.2, "checkthat2020": 0.25, "checkthat2022": 0.0}
_DEFAULT = RankerPreset(
    _ranker(
        EncoderSettings(ROBERTA, layers=6, tuning="layers", saved_bits=3),
        _ENGLISH_SHARES,
        *("checkthat2022:claim", "checkthat2022:harm", "claimbuster"),
    ),
    Schedule(epochs=2, batch_size=32, learning_rate=1e-3, encoder_learning_rate=7e-5),
    "For the posts that you bring: any topic, any length, and about 50 languages.",
    weights={
        **{"combined": 1.5, "graded": 1.5, "checkthat2020": 1.5, "checkthat2022": 1.5, "claimbuster": 0.5},
        **{"graded:claim": 0.3, "graded:harm": 0.7, "checkthat2022:claim": 0.2, "checkthat2022:harm": 0.7},
    },
    rates={"graded": 0.9, "combined": 0.9, "checkthat2020": 1.3, "checkthat2022": 1.3, "claimbuster": 0.02},
    combined=("checkthat2020", "checkthat2022"),
    unreported=("claimbuster",),
    hands_on_other_languages=True,
)

_LANGUAGES = "checkthat2022-languages"
_MULTILINGUAL = RankerPreset(
    _ranker(
        EncoderSettings(MULTILINGUAL, tuning="layers", saved_bits=3),
        {"combined": 0.3, "graded": 0.35, _LANGUAGES: 0.35},
        *("checkthat2020", "checkthat2022"),
    ),
    Schedule(epochs=2, batch_size=32, learning_rate=1e-3, encoder_learning_rate=1.2e-4),
    "The default ranker's part for other languages than English.",
    weights={"graded": 2.0, "graded:claim": 0.3, "graded:harm": 0.7},
    rates={"graded": 1.1, "combined": 0.3, _LANGUAGES: 0.3, "checkthat2020": 0.5, "checkthat2022": 0.5},
    english_rate=0.3,
    combined=(_LANGUAGES,),
    unreported=("checkthat2020", "checkthat2022"),
)

_CONTEST = RankerPreset(
    replace(
        _DEFAULT.settings,
        encoder=EncoderSettings(ROBERTA, layers=10, tuning="layers", saved_bits=2),
        preprocessing=Preprocessing(url="remove", account="keep", hashtag="keep", number="keep"),
        outputs=("checkthat2020",),
        blend=(1.0,),
    ),
    Schedule(epochs=2, batch_size=16, learning_rate=5e-4, encoder_learning_rate=3e-5),
    "Trained on the 2020 contest's data alone, to compare with its entries. It does badly on later tweets.",
)

_FAST = RankerPreset(
    replace(_ranker(EncoderSettings(MULTILINGUAL, layers=1, tuning="layers"), {"graded": 1.0}), dropout=0.0),
    Schedule(epochs=3, batch_size=64, learning_rate=1e-3, encoder_learning_rate=5e-4),
    "A small copy of the default ranker, which orders large streams first: much faster, and less good.",
    weights={"graded:claim": 0.2, "graded:harm": 0.3},
    teacher="default",
    teachers_sets=("checkthat2020", "checkthat2022", "checkthat2022:claim", _LANGUAGES),
)

_CT_BERT_CNN = replace(
    _DEFAULT,
    settings=replace(
        _DEFAULT.settings, encoder=EncoderSettings(CT_BERT, layers=6, tuning="layers", saved_bits=4)
    ),
    schedule=replace(_DEFAULT.schedule, encoder_learning_rate=5e-5),
    about="The paper's encoder, with the default ranker's data and recipe.",
    compare=True,
)
_CT_BERT_CNN = replace(
    _CT_BERT_CNN,
    on_gpu=replace(
        _CT_BERT_CNN,
        settings=replace(_DEFAULT.settings, encoder=EncoderSettings(CT_BERT, tuning="layers", saved_bits=4)),
        schedule=replace(_DEFAULT.schedule, encoder_learning_rate=2e-5),
    ),
)


def _paper(
    number: int,
    encoder: EncoderSettings,
    preprocessing: Preprocessing,
    windows: tuple[int, ...] = (2, 4),
    added: tuple[str, ...] = (),
) -> RankerPreset:
    """Builds a model of the paper's Table 2. Layers that start at random need a higher rate than its 2e-5."""
    rate = 1e-3 if encoder.substitute else 2e-5
    return RankerPreset(
        RankerSettings(encoder, preprocessing, windows=windows, outputs=("checkthat2020",)),
        Schedule(epochs=8, batch_size=10, learning_rate=rate, encoder_learning_rate=rate),
        f"The recipe of model {number} in Alkhalifa et al. 2020, for research.",
        added=added,
    )


_CT = EncoderSettings(CT_BERT, tuning="full")
_BERT = EncoderSettings("google-bert/bert-base-uncased", tuning="full")
_DIGITS = Preprocessing(url="keep", account="keep", hashtag="keep", virus_root=False)
_BARE = Preprocessing(url="remove", account="remove", hashtag="remove")
_RUMOURS = ("pheme:sources", "twitter15-16")
_TRAINED = _paper(
    4, replace(_BERT, layers=1, substitute="trained embeddings"), replace(_BARE, number="remove")
)

PRESETS = {
    "default": _DEFAULT,
    "multilingual": _MULTILINGUAL,
    "checkthat2020": _CONTEST,
    "fast": _FAST,
    "ct-bert-cnn": _CT_BERT_CNN,
    "qmul-1": replace(_paper(1, _CT, Preprocessing(), windows=(2, 4, 7)), select_roots=True),
    "qmul-2": _paper(2, _CT, _BARE),
    "qmul-3": _paper(3, _BERT, _DIGITS, added=("pheme:rumours",)),
    "qmul-4": replace(_TRAINED, settings=replace(_TRAINED.settings, cnn_vote=0.5, ngram_vote=0.5)),
    "qmul-5": _paper(5, _BERT, _DIGITS, added=("twitter15-16",)),
    "qmul-6": _paper(6, _BERT, _DIGITS, added=_RUMOURS),
    "qmul-7": _paper(7, replace(_BERT, layers=1, substitute="lstm"), replace(_DIGITS, number="keep")),
    "qmul-8": replace(_paper(8, _BERT, _DIGITS, added=_RUMOURS), only_added=True),
}
