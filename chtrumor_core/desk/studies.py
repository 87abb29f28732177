"""Questions the thread model through the worker, about a stored thread or any other."""

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.posts import Thread
from chtrumor_core.store import Store, probes
from chtrumor_core.store.probes import Probe, ProbeKind, Standing
from chtrumor_core.studies import ThreadStudy


@needs(Right.LOOK)
def ask(store: Store, probe: Probe) -> Standing:
    """How the question stands. It is put to the worker only once, so a page may call this as it waits."""
    if known := _standing(store, probe):
        return known
    with store.writing() as connection:
        probes.add(connection, probe)
    return Standing()


@needs(Right.LOOK)
def ask_again(store: Store, probe: Probe) -> None:
    """A failure is kept for a minute; this ends the wait."""
    with store.writing() as connection:
        probes.forget(connection, probe.key)
        probes.add(connection, probe)


def stored_study(store: Store, thread: Thread, model_id: str) -> ThreadStudy | None:
    known = _standing(store, Probe(ProbeKind.STUDY, thread, model_id))
    return known.answer if known and isinstance(known.answer, ThreadStudy) else None


def ask_for_study(store: Store, thread: Thread, model_id: str) -> Standing:
    """Its `error` says why there will be no study, if the model has failed on this thread."""
    return ask(store, Probe(ProbeKind.STUDY, thread, model_id))


def _standing(store: Store, probe: Probe) -> Standing | None:
    with store.reading() as connection:
        return probes.standing(connection, probe)
