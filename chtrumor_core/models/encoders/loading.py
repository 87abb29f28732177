"""Builds a spec's encoder in PyTorch."""

from chtrumor_core.errors import ModelError
from chtrumor_core.models.encoders.changes import apply_changes
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.hub import ENCODERS_VARIABLE
from chtrumor_core.models.encoders.settings import EncoderSpec
from chtrumor_core.models.encoders.substitutes import make_encoder
from chtrumor_core.progress import Progress, silent


def load_encoder(spec: EncoderSpec, progress: Progress = silent) -> Encoder:
    """Loads a new copy of the encoder, which the caller may change."""
    name = spec.settings.name
    encoder = make_encoder(spec.settings, spec.added_tokens, progress, spec.revision)
    if not encoder.fingerprint.startswith(spec.fingerprint):
        raise ModelError(
            f"The files of {name} in {encoder.folder} are not those that the model was trained on. "
            f"Check {ENCODERS_VARIABLE}, remove that folder to download them, or retrain the model."
        )
    try:
        apply_changes(spec.changes, encoder)
    except (AttributeError, KeyError, RuntimeError) as error:
        raise ModelError(f"The model's weights don't fit {name}. Copy the model again.") from error
    return encoder.eval()
