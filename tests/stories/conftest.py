from tests.workspaces import store

__all__ = ["store"]
