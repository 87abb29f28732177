"""The reply tree. The browser folds and filters it, so that a long thread is as quick as a short one."""

from chtrumor_core.ui.thread.tree.correcting import tree_panel
from chtrumor_core.ui.thread.tree.view import show_tree

__all__ = ["show_tree", "tree_panel"]
