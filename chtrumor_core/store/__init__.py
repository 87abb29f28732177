"""Tables and queries: the only place that knows SQL. Queries take the connection of a short transaction."""

from sqlalchemy import Connection

from chtrumor_core.store import (
    case_tables,  # noqa: F401 (puts its tables on the shared metadata)
    claim_tables,  # noqa: F401
    denials,  # noqa: F401
    fact_check_tables,  # noqa: F401
    live_tables,  # noqa: F401
    probes,  # noqa: F401
    source_tables,  # noqa: F401
    triage_tables,  # noqa: F401
)
from chtrumor_core.store.database import Store

__all__ = ["Connection", "Store"]
