"""Two tiny rankers: the one in use, and one that has learned the opposite from other posts."""

import os
import shutil
from dataclasses import replace
from unittest import mock

import pytest
from typer.testing import CliRunner

from chtrumor_core.cli import app
from chtrumor_core.desk.predictions.models import model_named
from chtrumor_core.models.catalog.folder import ModelKind
from tests.tiny_models import (
    NAME,
    ranker_posts,
    tiny_presets,
    write_posts,
)

CONTRARY = "contrary"
CONTRARY_SEED = 3


@pytest.fixture(scope="session")
def rival_folders(trained, tmp_path_factory):
    root = tmp_path_factory.mktemp("rivals")
    shutil.copytree(trained.models, root / "models")
    flipped = [replace(one, check_worthy=not one.check_worthy) for one in ranker_posts(seed=CONTRARY_SEED)]
    data = write_posts(root / "flipped.jsonl", flipped)
    with mock.patch.dict(os.environ, CHTRUMOR_HOME=str(root)), tiny_presets(trained.encoder):
        arguments = ["train", "ranker", "--preset", NAME, "--data", str(data), "--name", CONTRARY]
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    return root / "models"


@pytest.fixture
def rivals(rival_folders, home):
    shutil.copytree(rival_folders, home / "models")
    return model_named(ModelKind.RANKER, NAME), model_named(ModelKind.RANKER, CONTRARY)
