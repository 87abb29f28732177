"""Questions the thread model through the worker, about a stored thread or any other."""

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.reads import reads
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.store import Store
from chtrumor_core.store.predictions import probes
from chtrumor_core.store.predictions.probes import Probe, ProbeKind, Standing

_standing = reads(probes.standing)


@needs(Right.LOOK)
def ask(store: Store, probe: Probe) -> Standing:
    """Returns the question's state. The worker is asked only once, so a page may poll this."""
    if known := _standing(store, probe):
        return known
    with store.writing() as connection:
        probes.add(connection, probe)
    return Standing()


@needs(Right.LOOK)
def ask_again(store: Store, probe: Probe) -> None:
    """Asks again at once. Otherwise a failure is cached for a minute."""
    with store.writing() as connection:
        probes.forget(connection, probe.key)
        probes.add(connection, probe)


def stored_study(store: Store, thread: Thread, model_id: str) -> ThreadStudy | None:
    known = _standing(store, Probe(ProbeKind.STUDY, thread, model_id))
    return known.answer if known and isinstance(known.answer, ThreadStudy) else None


def ask_for_study(store: Store, thread: Thread, model_id: str) -> Standing:
    """Asks for the thread's study. The result has an `error` if the model has failed on this thread."""
    return ask(store, Probe(ProbeKind.STUDY, thread, model_id))
