"""A model's saved weights: those of its own layers, and its changes to the encoder. It needs no torch."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.settings import EncoderSettings, EncoderSpec

# The prefixes of weights' names.
ENCODER, OTHER_LANGUAGES = "encoder.", "other_languages."

Weights = dict[str, np.ndarray]


def own_weights(network: Any) -> Weights:
    """The weights above the encoder of a network in PyTorch, in half precision."""
    state = network.state_dict()
    return {name: state[name].half().cpu().numpy() for name in state if not name.startswith(ENCODER)}


def packed(own: Mapping[str, np.ndarray], encoder_changes: Mapping[str, np.ndarray]) -> bytes:
    weights = {**own, **{ENCODER + name: change for name, change in encoder_changes.items()}}
    return safetensors.numpy.save({name: np.asarray(rows, order="C") for name, rows in weights.items()})


def save_network(path: Path, kind: ModelKind, network: Any, seen: SeenPosts) -> ModelFolder:
    """`network` has `settings` and an `encoder`."""
    encoder = network.encoder
    weights = packed(own_weights(network), encoder.changes())
    settings = asdict(network.settings)
    return save_model(
        path, kind, settings, weights, seen, fingerprint=encoder.fingerprint, revision=encoder.revision
    )


def load_weights(
    folder: ModelFolder, settings: EncoderSettings, added_tokens: tuple[str, ...]
) -> tuple[EncoderSpec, Weights]:
    """Returns the model's encoder, and its other weights."""
    own = safetensors.numpy.load(folder.weights())
    changes = taken_from(own, ENCODER)
    spec = EncoderSpec(settings, added_tokens, folder.encoder_revision, folder.encoder_fingerprint, changes)
    return spec, own


def taken_from(weights: Weights, prefix: str) -> Weights:
    """Removes the weights whose names have the prefix, and returns them without it."""
    return {name.removeprefix(prefix): weights.pop(name) for name in list(weights) if name.startswith(prefix)}
