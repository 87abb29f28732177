"""Finds an encoder's files: in a chosen folder, in the cache, or on the Hugging Face hub."""

import hashlib
import io
import os
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from chtrumor_core.errors import DownloadError, ModelError
from chtrumor_core.models.encoders.settings import (
    ENTAILMENT,
    MULTILINGUAL,
    MULTILINGUAL_ENTAILMENT,
    ROBERTA,
    SENTENCE_ENCODER,
)
from chtrumor_core.progress import Progress

ENCODERS_VARIABLE = "CHTRUMOR_ENCODERS"
# The commits of the encoders that presets name. A model that is trained on another records its commit.
PINNED = {
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENTAILMENT: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    MULTILINGUAL_ENTAILMENT: "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    SENTENCE_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
}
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


def locate(name: str, progress: Progress, revision: str | None = None) -> Path:
    """The folder that holds the encoder. The network is used only when it is nowhere on this machine."""
    try:
        return find(name, revision) or _download(name, revision or PINNED.get(name), progress)
    except HFValidationError as error:
        raise ModelError(
            f"{name!r} is neither a folder nor an encoder's name. Try one like FacebookAI/roberta-base."
        ) from error


def locate_undamaged(name: str, progress: Progress, revision: str | None = None) -> Path:
    """Like `locate`, but downloaded files are checked, and fetched again if they are damaged."""
    folder = locate(name, progress, revision)
    if damaged := [file for file in folder.iterdir() if revision_of(folder) and _is_damaged(file)]:
        for file in damaged:
            file.resolve().unlink(missing_ok=True)
            file.unlink()
        # Without its weights the folder is incomplete, so a download that fails now is tried again later.
        for weights in _WEIGHT_FILES:
            (folder / weights).unlink(missing_ok=True)
        return _download(name, revision_of(folder), progress)
    return folder


def revision_of(folder: Path) -> str | None:
    """The commit of a folder in the hub's cache."""
    return folder.name if folder.parent.name == "snapshots" else None


def _is_damaged(file: Path) -> bool:
    """The hub's cache links each file to a blob that is named after its SHA-256 or its git hash."""
    if not file.is_symlink():
        return False
    blob = file.resolve()
    if not blob.is_file():
        return True
    if len(blob.name) == 40:
        content = blob.read_bytes()
        return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() != blob.name
    with blob.open("rb") as stored:
        return hashlib.file_digest(stored, "sha256").hexdigest() != blob.name


def find(name: str, revision: str | None = None) -> Path | None:
    """The encoder's folder, if it is on this machine."""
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
    return _cached(name, revision or PINNED.get(name))


def _holds_encoder(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / file).is_file() for file in _WEIGHT_FILES)


def _cached(name: str, revision: str | None) -> Path | None:
    config = hub.try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent if isinstance(config, str) and _holds_encoder(Path(config).parent) else None


def _download(name: str, revision: str | None, progress: Progress) -> Path:
    from tqdm import tqdm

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
        listing = hub.model_info(name, revision=revision, timeout=_TIMEOUT_SECONDS)
        offered = {file.rfilename for file in listing.siblings or ()}
        weights = next((file for file in _WEIGHT_FILES if file in offered), None)
        if weights is None:
            raise ModelError(f"{name} has no PyTorch weights in one file. Choose another encoder.")
        for file in offered.intersection(_SMALL_FILES):
            hub.hf_hub_download(name, file, revision=revision, tqdm_class=Reporter)
        # Last, so that weights in the cache mean that everything else is there too.
        return Path(hub.hf_hub_download(name, weights, revision=revision, tqdm_class=Reporter)).parent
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
