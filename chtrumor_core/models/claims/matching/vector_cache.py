"""Keeps the vectors of large files of fact-checks, so that only the first `chtrumor match` waits for them."""

import hashlib
import uuid
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from chtrumor_core.models.claims.embeds import Embeds
from chtrumor_core.paths import home
from chtrumor_core.progress import Progress

_FEWEST_WORTH_KEEPING = 200
_MOST_KEPT = 100_000  # about 160 MB, unless one file has more
_TEXTS_PER_STEP = 512


def cache_file() -> Path:
    return home() / "cache" / "fact-check-vectors.npz"


def embed_with_cache(embedder: Embeds, texts: Sequence[str], progress: Progress) -> np.ndarray:
    """(texts, width), rounded to float16 whether or not they were kept, so that results repeat."""
    keys = [_key(embedder, text) for text in texts]
    is_large = len(texts) >= _FEWEST_WORTH_KEEPING
    known = _load() if is_large else {}
    new = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
    try:
        for start in range(0, len(new), _TEXTS_PER_STEP):
            progress("Indexing fact-checks", start, len(new))
            batch = dict(new[start : start + _TEXTS_PER_STEP])
            known.update(zip(batch, embedder.embed(list(batch.values())).astype(np.float16), strict=True))
    finally:  # An interrupted run keeps what it has done.
        if new and is_large and known:
            wanted = set(keys)
            kept = sorted(known, key=wanted.__contains__)[-max(_MOST_KEPT, len(wanted)) :]
            _save({key: known[key] for key in kept})
    return np.array([known[key] for key in keys], dtype=np.float32)


def _key(embedder: Embeds, text: str) -> bytes:
    return hashlib.sha256(ascii((embedder.id, text)).encode()).hexdigest()[:32].encode()


def _load() -> dict[bytes, np.ndarray]:
    try:
        with cache_file().open("rb") as file, np.load(file) as saved:
            return dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return {}  # missing or damaged, and made again


def _save(vectors: dict[bytes, np.ndarray]) -> None:
    draft = cache_file().with_name(f"{uuid.uuid4().hex}.npz")
    with suppress(OSError):  # a full or read-only disk costs only time
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            np.savez(draft, keys=list(vectors), vectors=np.stack(list(vectors.values())))
            draft.replace(cache_file())
        finally:
            draft.unlink(missing_ok=True)
