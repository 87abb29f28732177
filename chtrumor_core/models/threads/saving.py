"""Saves the global layers with the changes to their encoders, and loads them again."""

from dataclasses import asdict
from pathlib import Path

import torch

from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.hardware import best_device
from chtrumor_core.models.encoders.settings import EncoderSpec
from chtrumor_core.models.learning.weights import (
    OTHER_LANGUAGES,
    load_weights,
    own_weights,
    packed,
    taken_from,
)
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.network import GlobalLayers
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import Progress


def save_thread_model(
    path: Path, layers: GlobalLayers, encoder: LocalEncoder, seen: SeenPosts
) -> ModelFolder:
    spec, second = encoder.spec, encoder.other_languages.changes if encoder.other_languages else {}
    own = own_weights(layers) | {OTHER_LANGUAGES + name: change for name, change in second.items()}
    settings, weights = asdict(layers.settings), packed(own, spec.changes)
    return save_model(
        path, ModelKind.THREAD, settings, weights, seen, fingerprint=spec.fingerprint, revision=spec.revision
    )


def load_thread_model(
    folder: ModelFolder, settings: ThreadSettings, progress: Progress, most_tokens: int
) -> tuple[GlobalLayers, LocalEncoder]:
    spec, weights = load_weights(folder, settings.encoder, settings.added_tokens)
    other_languages = None
    if second := settings.other_languages:
        changes = taken_from(weights, OTHER_LANGUAGES)
        other_languages = EncoderSpec(
            second.encoder, spec.added_tokens, second.revision, second.fingerprint, changes
        )
    encoder = LocalEncoder(settings, spec, other_languages, progress, most_tokens)
    layers = GlobalLayers(settings, encoder.width)
    try:
        layers.load_state_dict({name: torch.tensor(rows) for name, rows in weights.items()})
    except RuntimeError as error:
        raise folder.misfit() from error
    return layers.to(best_device()).eval(), encoder
