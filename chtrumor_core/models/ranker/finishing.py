"""The last steps of making a ranker: calibrating it, and adding the ranker for other languages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy

from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.catalog.library import DEFAULT, find_model, model_names
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.learning.weights import OTHER_LANGUAGES
from chtrumor_core.models.ranker.examples import Labelled
from chtrumor_core.models.ranker.linear import fit_calibration
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.progress import Progress

MULTILINGUAL_NAME = "multilingual"


def multilingual_ranker() -> ModelFolder:
    """The workspace's ranker of that name, or else the default ranker, which holds a copy of one."""
    is_trained = MULTILINGUAL_NAME in model_names(ModelKind.RANKER)
    folder = find_model(ModelKind.RANKER, MULTILINGUAL_NAME if is_trained else DEFAULT)
    if not is_trained and not folder.settings.get("other_languages"):
        raise ModelError("First run `chtrumor train ranker --preset multilingual --name multilingual`.")
    return folder if is_trained else replace(folder, training=folder.training["other_languages"])


def finished(
    draft: ModelFolder, dev: Sequence[Labelled], companion: ModelFolder | None, path: Path, progress: Progress
) -> ModelFolder:
    """The saved weights are calibrated, not those in memory, since saving rounds them."""
    passages = Ranker(draft, progress).in_steps(
        [one.post for one in dev], progress, "Calibrating on dev data"
    )
    log_odds = np.array([passage.log_odds for passage in passages])
    weights = safetensors.numpy.load(draft.weights())
    weights["calibration"] = fit_calibration(log_odds, np.array([one.target for one in dev]))
    settings, seen = draft.settings, draft.seen_posts()
    if companion:
        theirs = safetensors.numpy.load(companion.weights())
        part = companion.settings.get("other_languages")
        if part:
            weights |= {name: rows for name, rows in theirs.items() if name.startswith(OTHER_LANGUAGES)}
        else:
            weights |= {OTHER_LANGUAGES + name: rows for name, rows in theirs.items()}
            encoder = {"fingerprint": companion.encoder_fingerprint, "revision": companion.encoder_revision}
            part = {"settings": companion.settings, **encoder}
        settings, seen = (
            settings | {"other_languages": part},
            SeenPosts(seen.hashes | companion.seen_posts().hashes),
        )
    return save_model(
        path,
        ModelKind.RANKER,
        settings,
        safetensors.numpy.save(weights),
        seen,
        fingerprint=draft.encoder_fingerprint,
        revision=draft.encoder_revision,
    )
