"""The bundled models, the user's own, and which of each kind is in use."""

import os
import re
from pathlib import Path

from chtrumor_core.errors import InputError, ModelError
from chtrumor_core.models.catalog.folder import MANIFEST, ModelFolder, ModelKind
from chtrumor_core.paths import ASSETS, home

DEFAULT = "default"
FAST = "fast"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def _own(kind: ModelKind) -> Path:
    return home() / "models" / kind


def _choice_file(kind: ModelKind) -> Path:
    return home() / "models" / f"{kind}-in-use.txt"


def _folders(kind: ModelKind) -> dict[str, Path]:
    # A user's model keeps its name even if a later release bundles one that is called the same.
    manifests = (
        found
        for root in (ASSETS / "models" / kind, _own(kind))
        for found in sorted(root.glob(f"*/{MANIFEST}"))
    )
    return {manifest.parent.name: manifest.parent for manifest in manifests}


def model_names(kind: ModelKind) -> list[str]:
    return list(_folders(kind))


def is_bundled(model: ModelFolder) -> bool:
    return model.path.is_relative_to(ASSETS)


def name_in_use(kind: ModelKind) -> str:
    choice = _choice_file(kind)
    chosen = choice.read_text(encoding="utf-8-sig", errors="replace").strip() if choice.is_file() else ""
    return chosen or DEFAULT


def last_switch() -> int:
    """A number that changes when another model is put in use."""
    folder = home() / "models"
    return folder.stat().st_mtime_ns if folder.is_dir() else 0


def find_model(kind: ModelKind, name_or_folder: str | Path | None = None) -> ModelFolder:
    """Opens a model, by default the one in use. A string may name a model, but a Path is a folder."""
    wanted = str(name_or_folder or name_in_use(kind))
    folders = _folders(kind)
    listed = None if isinstance(name_or_folder, Path) else folders.get(wanted)
    path = listed or Path(os.path.expanduser(wanted))  # noqa: PTH111 (Path's raises on ~typo)
    # The one in use is a name, never a folder that happens to lie where the command was run.
    if not path.is_dir() or not (name_or_folder or listed):
        step = (
            f"Choose one of {', '.join(folders)}: `chtrumor models use {kind} NAME` makes it the one in use."
            if folders
            else f"Make one with `chtrumor train {kind}`."
        )
        raise ModelError(f"There is no {kind} model called {wanted!r}. {step}")
    # A linked model keeps the name that it is listed by, since jobs look it up by that.
    model = ModelFolder.open(listed or path.resolve())
    if model.kind != kind:
        raise ModelError(f"{path} holds a {model.kind} model, and this needs a {kind} model.")
    return model


def model_in_use(kind: ModelKind) -> ModelFolder | None:
    """Returns None if the model is missing or damaged, for work that must go on without it."""
    try:
        return find_model(kind)
    except ModelError:
        return None


def id_in_use(kind: ModelKind) -> str:
    """Returns the empty id, which no prediction has, if the model is missing or damaged."""
    return model.id if (model := model_in_use(kind)) else ""


def use_model(kind: ModelKind, name: str) -> ModelFolder:
    """Takes a name only, so that a browser can't make the server load a folder of its choosing."""
    if name not in _folders(kind):
        raise ModelError(
            f"There is no {kind} model called {name!r}. Choose one of {', '.join(_folders(kind))}, "
            f"or first copy its folder into {_own(kind)}."
        )
    model = find_model(kind, name)
    model.require_both_tasks()
    choice = _choice_file(kind)
    choice.parent.mkdir(parents=True, exist_ok=True)
    draft = choice.with_suffix(".draft")
    draft.write_text(f"{name}\n", encoding="utf-8")
    draft.replace(choice)
    return model


def place_for(kind: ModelKind, name: str) -> Path:
    """Where a new model of this name goes."""
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} can't name a model. Use up to 64 letters, digits, dots and dashes.")
    # On Windows and macOS, names that differ only in case are one folder.
    if name.casefold() in map(str.casefold, _folders(kind)):
        raise InputError(f"A {kind} model called {name!r} already exists. Choose another --name.")
    return _own(kind) / name
