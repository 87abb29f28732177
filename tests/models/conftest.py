import pytest
import torch

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.learning.weights import save_network
from chtrumor_core.models.ranker.network import RankerNetwork
from tests.tiny_models import save_tiny_encoder
from tests.workspaces import store  # noqa: F401


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def save(tmp_path):
    def saved(network, path=tmp_path / "model", seen=()):
        kind = ModelKind.RANKER if isinstance(network, RankerNetwork) else ModelKind.THREAD
        return save_network(path, kind, network, SeenPosts.of(seen))

    return saved
