"""One thread, from whatever a person pastes or types. docs/formats/files.md lists the forms and limits."""

from chtrumor_core.readers.pasted.reading import PastedThread, read_pasted_thread
from chtrumor_core.readers.pasted.typed import Split

__all__ = ["PastedThread", "Split", "read_pasted_thread"]
