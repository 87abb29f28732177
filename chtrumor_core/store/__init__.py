"""Tables and queries: the only place that knows SQL. Queries take the connection of a short transaction."""

from sqlalchemy import Connection

from chtrumor_core.store import (
    claim_tables,  # noqa: F401 (puts its tables on the shared metadata)
    fact_check_tables,  # noqa: F401
    live_tables,  # noqa: F401
    probes,  # noqa: F401
    triage_tables,  # noqa: F401
)
from chtrumor_core.store.database import Store

__all__ = ["Connection", "Store"]
