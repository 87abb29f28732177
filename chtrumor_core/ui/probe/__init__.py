"""Panels that question the thread model about one thread, stored or pasted. See docs/models/threads.md."""

from chtrumor_core.ui.probe.heads import heads_panel
from chtrumor_core.ui.probe.panel import probe_panel

__all__ = ["heads_panel", "probe_panel"]
