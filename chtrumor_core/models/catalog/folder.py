"""The model folder: model.json, weights.safetensors, trained_on.txt and a generated README.md."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Self, TypeVar

from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.card import second_encoder, write_card
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.catalog.track_record import track_record
from chtrumor_core.records.cases import Reader
from chtrumor_core.records.posts import Veracity

FORMAT = 2
MANIFEST, WEIGHTS, TRAINED_ON, CARD = "model.json", "weights.safetensors", "trained_on.txt", "README.md"
CORRECTION = "correction."  # starts the names of the weights that a ranker has learned from a desk

# For the encoders of the models that were bundled in format 1, by their short fingerprint and their depth.
_REST_OF_FINGERPRINT = {
    ("e74fff5a69b4cd08", 6): "4fa65c045b8f8c43a39a0aecf10a3ff9",
    ("c7d92dc93957a2f4", 3): "dede12ef1977791d749c02f1c89a8832",
}

Settings = TypeVar("Settings")


class ModelKind(StrEnum):
    RANKER = "ranker"
    THREAD = "thread"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    kind: ModelKind
    id: str  # from the weights and settings: every stored prediction carries it
    settings: dict[str, Any]
    encoder_fingerprint: str
    encoder_revision: str | None
    weights_sha256: str
    training: dict[str, Any]  # the command, data, schedule and results, for the card

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def encoder_name(self) -> str:
        return self.settings["encoder"]["name"]

    @property
    def encoder_names(self) -> str:
        """Names the model's one or two encoders, for a message."""
        second = second_encoder(self.settings)
        return self.encoder_name + (f" (other languages: {second['name']})" if second else "")

    def as_reader(self, verdict: Veracity | None) -> Reader:
        """Describes the model for a case study, with its track record on the verdict that it gave."""
        record = track_record(self.training, verdict) if verdict else None
        return Reader(id=self.id, name=self.name, encoder=self.encoder_names, track_record=record)

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
            if manifest["format"] > FORMAT:
                raise ModelError(f"The model in {path} was saved by a newer chtrumor. Upgrade to use it.")
            manifest = _from_format_1(manifest) if manifest["format"] == 1 else manifest
            fields = (
                "id",
                "settings",
                "encoder_fingerprint",
                "encoder_revision",
                "weights_sha256",
                "training",
            )
            model = cls(path, ModelKind(manifest["kind"]), *(manifest[field] for field in fields))
            if not (isinstance(model.encoder_name, str) and isinstance(model.training, dict)):
                raise TypeError("not a model's manifest")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{path} is not a chtrumor model: its {MANIFEST} is missing or damaged. "
                "`chtrumor models` lists the ones that you can use."
            ) from error
        return model

    def read_settings(self, from_record: Callable[[dict[str, Any]], Settings]) -> Settings:
        try:
            return from_record(self.settings)
        except (KeyError, TypeError) as error:
            raise ModelError(
                f"The settings in {self.path / MANIFEST} are damaged, or were saved by a newer chtrumor. "
                "Copy the model again, or upgrade."
            ) from error

    def require_both_tasks(self) -> None:
        if (task := self.settings.get("tasks", "both")) != "both":
            raise ModelError(
                f"The model {self.name!r} is a single-task model, and predicts {task} alone. "
                "`chtrumor evaluate thread` can measure it; to read threads, choose another model."
            )

    def weights(self) -> bytes:
        content = self._read(WEIGHTS)
        if hashlib.sha256(content).hexdigest() != self.weights_sha256:
            raise self._damaged(WEIGHTS)
        return content

    def seen_posts(self) -> SeenPosts:
        return SeenPosts(frozenset(self._read(TRAINED_ON).decode(errors="replace").split()))

    def _read(self, file: str) -> bytes:
        try:
            return (self.path / file).read_bytes()
        except OSError as error:
            raise self._damaged(file) from error

    def misfit(self) -> ModelError:
        return ModelError(f"The weights in {self.path} don't fit its settings. Copy the model again.")

    def _damaged(self, file: str) -> ModelError:
        return ModelError(f"{self.path / file} is missing or damaged. Copy the model again, or retrain it.")

    def with_training(self, training: dict[str, Any]) -> Self:
        """Records how the model was trained and what it scored, and writes its card."""
        manifest = json.loads(self._read(MANIFEST))
        _write_manifest(self.path, {**manifest, "training": training})
        card = write_card(self.kind, self.id, self.settings, training)
        (self.path / CARD).write_text(card, encoding="utf-8")
        return self.open(self.path)


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 names no revision, and its fingerprint is only the start of today's."""
    short, layers = manifest["encoder_fingerprint"], manifest["settings"]["encoder"]["layers"]
    rest = _REST_OF_FINGERPRINT.get((short, layers), "")
    return manifest | {"encoder_fingerprint": short + rest, "encoder_revision": None}


def save_model(
    path: Path,
    kind: ModelKind,
    settings: dict[str, Any],
    weights: bytes,
    seen: SeenPosts,
    *,
    fingerprint: str,
    revision: str | None,
) -> ModelFolder:
    """Writes a new folder, whole or not at all."""
    checksum = hashlib.sha256(weights).hexdigest()
    identity = hashlib.sha256(json.dumps([checksum, settings], sort_keys=True).encode()).hexdigest()
    manifest = {
        "format": FORMAT,
        "kind": kind,
        "id": f"{kind}-{identity[:12]}",
        "settings": settings,
        "encoder_fingerprint": fingerprint,
        "encoder_revision": revision,
        "weights_sha256": checksum,
        "training": {},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
        draft = Path(scratch) / path.name
        draft.mkdir()
        (draft / WEIGHTS).write_bytes(weights)
        (draft / TRAINED_ON).write_text("".join(f"{key}\n" for key in sorted(seen.hashes)), encoding="ascii")
        _write_manifest(draft, manifest)
        if path.is_dir():
            path.rmdir()  # fails unless the folder is empty
        shutil.move(draft, path)
    return ModelFolder.open(path)


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    draft = folder / f".{MANIFEST}"
    draft.write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    draft.replace(folder / MANIFEST)
