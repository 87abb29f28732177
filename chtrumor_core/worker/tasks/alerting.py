"""Sends the alerts of saved views."""

import time

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.stories.alerts import all_alerts, announce
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import grouping
from chtrumor_core.store.stories import alerts, placing
from chtrumor_core.worker.task import Task

SECONDS_BETWEEN_ROUNDS = 120.0
# While grouping goes on, two stories may still become one, so a round waits up to this many times as long.
_PATIENCE = 5


class Alerter(Task):
    duty, failure = Duty.ALERTS, "Alerts can't be sent."

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._last_round = time.monotonic()

    def pending(self, connection: Connection) -> bool:
        waited = time.monotonic() - self._last_round
        if waited < SECONDS_BETWEEN_ROUNDS or not alerts.all_alerts(connection):
            return False
        is_grouping = any(grouping.flagged(connection, 1)) or placing.unplaced(connection, 1)
        return not is_grouping or waited >= _PATIENCE * SECONDS_BETWEEN_ROUNDS

    def run_batch(self) -> None:
        self._last_round = time.monotonic()
        for alert in all_alerts(self.store):
            announce(self.store, alert)
