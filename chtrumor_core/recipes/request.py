"""What a user asks of a training run."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.encoders.settings import CT_BERT, EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule

Preset = TypeVar("Preset")


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingRequest:
    kind: ModelKind
    destination: Path
    preset: str = "default"
    encoder: str | None = None
    data: tuple[Path, ...] = ()
    epochs: int | None = None
    seeds: int = 1
    roots: Path | None = None
    unlabelled: tuple[Path, ...] = ()

    def preset_from(self, presets: Mapping[str, Preset]) -> Preset:
        if self.preset not in presets:
            raise InputError(
                f"There is no {self.kind} preset {self.preset!r}. Choose one of {', '.join(presets)}."
            )
        return presets[self.preset]

    def encoder_for(self, preset: EncoderSettings) -> EncoderSettings:
        if self.encoder in (None, preset.name):
            return preset
        folder = Path(os.path.expanduser(str(self.encoder)))  # noqa: PTH111 (Path's raises on ~typo)
        # A preset's depth was chosen for its own encoder, but CT-BERT's is there to bound the time.
        layers = preset.layers if preset.name == CT_BERT or preset.substitute else None
        return replace(preset, name=str(folder.resolve() if folder.is_dir() else self.encoder), layers=layers)

    def schedule_for(self, preset: Schedule) -> Schedule:
        return replace(preset, epochs=self.epochs or preset.epochs)

    def command(self) -> str:
        """Writes the command for the model's card. It names no local folder, since cards are shared."""
        options = {
            "--preset": self.preset,
            "--encoder": self.encoder
            and (Path(self.encoder).name if Path(self.encoder).is_dir() else self.encoder),
            "--data": " ".join(path.resolve().name for path in self.data),
            "--unlabelled": " --unlabelled ".join(path.resolve().name for path in self.unlabelled),
            "--roots": self.roots and self.roots.name,
            "--epochs": self.epochs,
            "--seeds": self.seeds if self.seeds > 1 else None,
        }
        return " ".join([f"chtrumor train {self.kind}", *(f"{k} {v}" for k, v in options.items() if v)])
