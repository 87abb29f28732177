"""Offers the store's queries to pages and commands, which hold a store and no connection."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from chtrumor_core.store import Connection, Store

P = ParamSpec("P")
T = TypeVar("T")


def reads(query: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Returns a function that takes a store, and runs the query in a read transaction of its own."""

    def run(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with store.reading() as connection:
            return query(connection, *args, **kwargs)

    return run
