"""Finds an encoder's files: in a chosen folder, in the cache, or on the Hugging Face hub."""

import io
import os
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tqdm import tqdm

from chtrumor_core.errors import DownloadError, ModelError
from chtrumor_core.progress import Progress

ENCODERS_VARIABLE = "CHTRUMOR_ENCODERS"
_TIMEOUT_SECONDS = 20
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
_SMALL_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "bpe.codes",
    "spm.model",
    "spiece.model",
    "sentencepiece.bpe.model",
)


def locate(name: str, progress: Progress) -> Path:
    """The folder that holds the encoder. The network is used only when it is nowhere on this machine."""
    try:
        return find(name) or _download(name, progress)
    except HFValidationError as error:
        raise ModelError(
            f"{name!r} is neither a folder nor an encoder's name. Try one like FacebookAI/roberta-base."
        ) from error


def find(name: str) -> Path | None:
    """The same, without the network."""
    candidates = [Path(os.path.expanduser(name))]  # noqa: PTH111 (Path's raises on ~typo)
    if chosen := os.environ.get(ENCODERS_VARIABLE):
        root = Path(chosen).expanduser()
        candidates += [root / name, root / Path(name).name]
    for folder in candidates:
        if _holds_encoder(folder):
            return folder
    if candidates[0].is_absolute() or candidates[0].is_dir():
        raise ModelError(
            f"{name} holds no encoder: it needs config.json and {' or '.join(_WEIGHT_FILES)}. "
            "Choose a folder saved by transformers, or a name on the Hugging Face hub. "
            f"If the folder has moved, set {ENCODERS_VARIABLE} to the one above it."
        )
    return _cached(name)


def _holds_encoder(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / file).is_file() for file in _WEIGHT_FILES)


def _cached(name: str) -> Path | None:
    config = hub.try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) and _holds_encoder(Path(config).parent) else None


def _download(name: str, progress: Progress) -> Path:
    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(task, int(self.n), self.total)

    task = f"Downloading the encoder {name} (first use only)"
    progress(task, 0, None)
    try:
        offered = {file.rfilename for file in hub.model_info(name, timeout=_TIMEOUT_SECONDS).siblings or ()}
        weights = next((file for file in _WEIGHT_FILES if file in offered), None)
        if weights is None:
            raise ModelError(f"{name} has no PyTorch weights in one file. Choose another encoder.")
        for file in offered.intersection(_SMALL_FILES):
            hub.hf_hub_download(name, file, tqdm_class=Reporter)
        # Last, so that weights in the cache mean that everything else is there too.
        return Path(hub.hf_hub_download(name, weights, tqdm_class=Reporter)).parent
    except (ModelError, HFValidationError):
        raise
    except Exception as error:  # The hub's client raises the errors of whichever HTTP library it uses.
        raise DownloadError(_explain(name, error)) from error


def _explain(name: str, error: Exception) -> str:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status in (401, 403, 404):
        cause = f"the Hugging Face hub refused it (HTTP {status}). Check its name and your access"
    elif isinstance(error, OSError) and error.filename:
        cause = f"{error.strerror} ({error.filename}). Free some space or point HF_HOME elsewhere"
    elif hub.is_offline_mode():
        cause = "HF_HUB_OFFLINE is set. Unset it and try again"
    else:
        detail = f"HTTP {status}" if status else type(error).__name__
        cause = f"the Hugging Face hub can't be reached ({detail}). Check the connection and try again"
    return (
        f"Can't download the encoder {name}: {cause}, or copy its files into a folder named "
        f"{Path(name).name} and set {ENCODERS_VARIABLE} to the folder above it."
    )
