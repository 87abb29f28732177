from tests.commands.conftest import chtrumor
from tests.workspaces import store

__all__ = ["chtrumor", "store"]
