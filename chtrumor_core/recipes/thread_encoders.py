"""Makes the encoders on which a thread model's global layers are trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.text.language import ENGLISH, is_foreign
from chtrumor_core.models.threads.context import with_context
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.local_tuning import LocalStanceNetwork, StanceExample, tune_on_stances
from chtrumor_core.models.threads.presets import LocalTuning, Round
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import Progress, labelled
from chtrumor_core.recipes.corpus import OWN, Corpus
from chtrumor_core.recipes.thread_data import COVID, PAIR_SETS, PHEME, WRITTEN, with_source_stance
from chtrumor_core.records.conversations import find_threads

# The sets that are not named here follow SemEval's rules, or are the user's own.
_RULES = {**dict.fromkeys((PHEME, COVID, WRITTEN), "guideline"), **{name: name for name in PAIR_SETS}}
_OUTPUTS = ("people", "guideline", *PAIR_SETS)
_FEWEST_FOREIGN = 50  # labelled posts, for a second encoder to be trained


@dataclass(frozen=True, slots=True)
class FinishedEncoder:
    encoder: LocalEncoder
    stance_output: Tensor | None = None  # with which it was tuned
    known_events: frozenset[str] = frozenset()  # whose stances tuned it, so that they can't be left out


def finished_encoders(
    settings: ThreadSettings, tuning: LocalTuning | None, corpora: Sequence[Corpus], progress: Progress
) -> tuple[FinishedEncoder, FinishedEncoder | None]:
    """The model's encoder and, if there is one, an encoder that has learned nothing from the news events."""
    if tuning is None:
        spec = Encoder(settings.encoder, settings.added_tokens, progress).spec()
        frozen = FinishedEncoder(LocalEncoder(settings, spec, None, progress))
        return frozen, frozen

    def tuned(network: LocalStanceNetwork, its_round: Round, name: str, seed: int = 0) -> bool:
        knows_english_alone = network.encoder.settings.languages == ENGLISH
        examples = _examples(corpora, its_round, english_alone=knows_english_alone)
        if examples:
            tune_on_stances(network, its_round.schedule(seed), examples, labelled(progress, name))
        return bool(examples)

    def alone(network: LocalStanceNetwork) -> FinishedEncoder:
        encoder = LocalEncoder(
            replace(settings, other_languages=None), network.encoder.spec(), None, progress
        )
        return FinishedEncoder(encoder, network.blended(tuning.shares))

    main = _untuned(settings, settings.encoder, progress)
    without_events = None
    if (first := tuning.without_events) and tuned(main, first, "Round without the news events"):
        shown = (post for corpus in corpora if first.rates.get(corpus.name) for post in corpus.train)
        without_events = replace(
            alone(main), known_events=frozenset(post.topic for post in shown if post.topic)
        )
    for seed, one in enumerate(tuning.rounds):
        tuned(main, one, f"Round {seed + 1} of {len(tuning.rounds)}", seed)
    second, its_rounds = settings.other_languages, tuning.other_languages
    if not (
        second
        and its_rounds
        and settings.encoder.languages == ENGLISH
        and _has_foreign_posts(corpora, its_rounds[0])
    ):
        return alone(main), without_events
    other = _untuned(settings, second.encoder, progress)
    for seed, one in enumerate(its_rounds):
        tuned(other, one, f"Other languages, round {seed + 1} of {len(its_rounds)}", seed)
    spec = other.encoder.spec()
    second = replace(second, width=other.encoder.width, fingerprint=spec.fingerprint, revision=spec.revision)
    encoder = LocalEncoder(replace(settings, other_languages=second), main.encoder.spec(), spec, progress)
    output = torch.cat([main.blended(tuning.shares), other.blended(tuning.shares)], dim=1)
    return FinishedEncoder(encoder, output), without_events


def _untuned(settings: ThreadSettings, its_own: EncoderSettings, progress: Progress) -> LocalStanceNetwork:
    torch.manual_seed(0)
    encoder = Encoder(its_own, settings.added_tokens, progress)
    encoder.unfreeze()
    return LocalStanceNetwork(encoder, settings.preprocessing, _OUTPUTS)


def _has_foreign_posts(corpora: Sequence[Corpus], its_round: Round) -> bool:
    every, english = (len(_examples(corpora, its_round, english_alone=alone)) for alone in (False, True))
    return every - english >= _FEWEST_FOREIGN


def _examples(corpora: Sequence[Corpus], its_round: Round, *, english_alone: bool) -> list[StanceExample]:
    """Lists the round's labelled posts. Where sets repeat a post, the first set's label holds."""
    found: dict[tuple[str, ...], StanceExample] = {}
    for corpus in corpora:
        rules, rate = _RULES.get(corpus.name, "people"), its_round.rates.get(corpus.name, 0)
        for thread in find_threads(corpus.train if rate else ()):
            may_be_foreign = english_alone and corpus.name in (OWN, WRITTEN)
            if may_be_foreign and is_foreign(thread.source):
                continue
            posts = (with_source_stance(thread) if corpus.name == OWN else thread).posts
            for post, texts in zip(posts, with_context(thread), strict=True):
                if post.stance and not (may_be_foreign and is_foreign(post)):
                    found.setdefault(texts, StanceExample(texts, post.stance, rules, rate))
    return list(found.values())
