"""The one owner of the encoders that models score with. A process loads each spec once.

An encoder stays loaded for as long as a model holds it.
"""

import json
import os
import platform
import shutil
import threading
from collections import defaultdict
from pathlib import Path
from weakref import WeakValueDictionary

from chtrumor_core.errors import InputError
from chtrumor_core.models.encoders.encoded import TextEncoder
from chtrumor_core.models.encoders.hub import locate
from chtrumor_core.models.encoders.prepared import FIRST_POSITION, open_prepared
from chtrumor_core.models.encoders.settings import VERIFIER, EncoderSpec
from chtrumor_core.progress import Progress, silent

RUNTIME_VARIABLE = "CHTRUMOR_RUNTIME"

_loaded: WeakValueDictionary[tuple[str, Path, str], TextEncoder] = WeakValueDictionary()
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def shared_encoder(spec: EncoderSpec, progress: Progress = silent) -> TextEncoder:
    """The encoder runs on a GPU if there is one, and else on ONNX Runtime if its shape allows."""
    asked = os.environ.get(RUNTIME_VARIABLE, "").strip().lower()
    if asked not in ("", "onnx", "torch"):
        raise InputError(f"{RUNTIME_VARIABLE} is {asked!r}. Set it to onnx or torch, or unset it.")
    with _locks[spec.key]:
        pretrained = locate(spec.settings.name, progress, spec.revision)
        key = spec.key, pretrained, asked
        if (encoder := _loaded.get(key)) is None:
            if asked != "torch" and _has_graph(spec, pretrained) and (asked or not _has_gpu()):
                encoder = open_prepared(spec, pretrained, progress)
            else:
                from chtrumor_core.models.encoders.hardware import best_device
                from chtrumor_core.models.encoders.loading import load_encoder

                encoder = load_encoder(spec, progress)
                try:
                    encoder.to(best_device())
                except RuntimeError:  # the GPU has no room for it
                    encoder.cpu()
            _loaded[key] = encoder
        return encoder


def _has_graph(spec: EncoderSpec, pretrained: Path) -> bool:
    """Whether graph.py can write this encoder. A damaged file is reported when PyTorch loads it."""
    try:
        config = json.loads((pretrained / "config.json").read_bytes())
    except ValueError:
        return False
    return (  # DeBERTa's graph reads no chains, so it serves only the verifier
        not spec.settings.substitute
        and (config.get("model_type") in FIRST_POSITION or spec.settings == VERIFIER)
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not (pretrained / "bpe.codes").exists()  # BERTweet's tokenizer runs only in Python
    )


def _has_gpu() -> bool:
    """Torch is slow to import, so it is asked only on a machine that may have one."""
    if not shutil.which("nvidia-smi") and (platform.system(), platform.machine()) != ("Darwin", "arm64"):
        return False
    from chtrumor_core.models.encoders.hardware import best_device

    return best_device().type != "cpu"
