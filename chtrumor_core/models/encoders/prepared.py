"""Prepares an encoder for ONNX Runtime once, and keeps the files in the cache with their checksums."""

import hashlib
import os
import shutil
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chtrumor_core import paths
from chtrumor_core.errors import ChtrumorError, ModelError
from chtrumor_core.models.encoders.encoded import TextEncoder
from chtrumor_core.models.encoders.settings import EncoderSpec
from chtrumor_core.progress import Progress

if TYPE_CHECKING:
    from chtrumor_core.models.encoders.encoder import Encoder

# The architectures that graph.py writes, each with the first row of its position embeddings.
FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}

_LAYOUT = 3  # raise it when the prepared files change
_CHECKSUMS = "checksums.txt"
_PROBES = (
    "Officials say that <number> people have died in one hospital since Monday <url>",
    "good morning everyone, stay safe and drink some water!",
    "<account> Is it true that the vaccine was never tested on children? Café, naïve, 口罩",
    "BREAKING: the government will close every school, shop and airport for 3 weeks",
)
_CHECKS = (
    "A new study claims that masks cut the spread by <number>, but doctors are not so sure <url>",
    "can't believe my nan finally got her second jab today, so happy for her <account>",
)


def open_prepared(spec: EncoderSpec, pretrained: Path, progress: Progress) -> TextEncoder:
    """Files that are missing or damaged are prepared again."""
    from chtrumor_core.models.encoders.fast import FastEncoder

    folder = paths.cache() / "encoders" / _identity(spec, pretrained)
    try:
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            _prepare(spec, folder, progress)
        return FastEncoder(folder)
    except ChtrumorError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base class.
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ModelError(
            f"Can't prepare {spec.settings.name} for ONNX Runtime in {folder.parent}: {cause}. Free some "
            "space, set CHTRUMOR_CACHE to another folder, or set CHTRUMOR_RUNTIME=torch, which is slower."
        ) from error


def _identity(spec: EncoderSpec, pretrained: Path) -> str:
    files = [
        (str(file), file.stat().st_size, file.stat().st_mtime_ns)
        for file in sorted(pretrained.resolve().iterdir())
        if file.is_file()
    ]
    return hashlib.sha256(repr((_LAYOUT, files, spec.key)).encode()).hexdigest()[:24]


def _is_whole(folder: Path) -> bool:
    return (folder / _CHECKSUMS).is_file() and (folder / _CHECKSUMS).read_bytes() == _checksums(folder)


def _checksums(folder: Path) -> bytes:
    """CRC-32 finds accidental damage, and is quick enough to run at every start."""
    lines = []
    for name in sorted(set(os.listdir(folder)) - {_CHECKSUMS}):  # noqa: PTH208 (only the names are needed)
        checksum = 0
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        lines.append(f"{checksum:08x} {name}\n")
    return "".join(lines).encode()


def _prepare(spec: EncoderSpec, folder: Path, progress: Progress) -> None:
    from chtrumor_core.models.encoders.loading import load_encoder

    encoder = load_encoder(spec, progress)
    progress("Preparing the encoder for fast scoring (first use only)", 0, None)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".preparing-") as scratch:
        draft = Path(scratch) / folder.name
        draft.mkdir()
        if not (spec.int8 and _write(encoder, draft, spec.largest_error, int8=True)) and not _write(
            encoder, draft, spec.largest_error, int8=False
        ):
            raise ValueError("its results differ from PyTorch's")
        (draft / _CHECKSUMS).write_bytes(_checksums(draft))
        with suppress(OSError):  # another process was quicker
            draft.rename(folder)


def _write(encoder: "Encoder", folder: Path, largest_error: float, *, int8: bool) -> bool:
    """Returns whether the written encoder stays close to PyTorch's on this machine."""
    from chtrumor_core.models.encoders.fast import FastEncoder
    from chtrumor_core.models.encoders.graph import write_graph, write_inputs

    def states(runner: TextEncoder) -> np.ndarray:
        return np.concatenate([text.states for text in runner.encode(_CHECKS, encoder.max_tokens)])

    write_inputs(encoder, folder, half=int8)
    write_graph(encoder, folder, _PROBES if int8 else ())
    expected = states(encoder)
    error = np.abs(states(FastEncoder(folder)) - expected).mean()
    return bool(error <= largest_error * expected.std(axis=0).mean())
