"""Tables and queries: the only place that knows SQL. Queries take the connection of a short transaction."""

from sqlalchemy import Connection

# Importing a module puts its tables on the shared metadata.
import chtrumor_core.store.cases.tables
import chtrumor_core.store.claims.claim_tables
import chtrumor_core.store.claims.triage_tables
import chtrumor_core.store.factchecks.tables
import chtrumor_core.store.live.tables
import chtrumor_core.store.pictures.pictures
import chtrumor_core.store.predictions.denials
import chtrumor_core.store.predictions.probes
import chtrumor_core.store.queue.tables
import chtrumor_core.store.stories.tables
import chtrumor_core.store.tips.tips  # noqa: F401
from chtrumor_core.store.engine.database import Store

__all__ = ["Connection", "Store"]
