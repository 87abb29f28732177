"""Finding, naming and deleting streams."""

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import one_line
from chtrumor_core.store import Store
from chtrumor_core.store.posts import deletion, streams
from chtrumor_core.store.posts.streams import Stream

MAX_NAME_LENGTH = 100
_THREADS_PER_TRANSACTION = 2000


all_streams = reads(streams.all_streams)
post_count = reads(streams.post_count)
holds_invented_posts = reads(streams.holds_invented_posts)
deletion_effects = reads(deletion.effects)


def tidy_name(name: str, what: str) -> str:
    tidy = one_line(name)
    if not 0 < len(tidy) <= MAX_NAME_LENGTH:
        raise InputError(f"Give the {what} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return tidy


def find_stream(store: Store, name: str) -> Stream:
    known = all_streams(store)
    for stream in known:
        if stream.name in (name, " ".join(name.split())):
            return stream
    choices = ", ".join(repr(stream.name) for stream in known)
    next_step = f"Choose one of {choices}." if known else "Add posts first, with `chtrumor import`."
    raise InputError(f"There is no stream called {name!r}. {next_step}")


@needs(Right.ORGANISE)
def rename_stream(store: Store, stream: Stream, name: str) -> Stream:
    name = tidy_name(name, "stream")
    with store.writing() as connection:
        if (other := streams.stream_named(connection, name)) and other.id != stream.id:
            raise InputError(f"There is already a stream called {name!r}. Choose another name.")
        streams.rename(connection, stream.id, name)
        renamed = streams.stream_named(connection, name)
    if renamed is None:
        raise InputError(f"The stream {stream.name!r} has been deleted. Import its posts again.")
    return renamed


@needs(Right.DELETE)
def delete_stream(store: Store, stream: Stream, *, keep_labels: bool = False) -> None:
    """Deletes its gold labels too, and the posts that are in no other stream and that nobody's work needs.

    It works in short transactions, so others can go on saving. An interruption leaves a smaller stream.
    With `keep_labels`, the threads that people labelled first move to a stream that models can learn from.
    """
    with store.writing() as connection:
        if keep_labels and (labelled := deletion.labelled_threads(connection, stream.id)):
            kept = streams.ensure_stream(connection, kept_labels_name(stream))
            streams.add_members(connection, kept.id, labelled)
    is_gone = False
    while not is_gone:
        with store.writing() as connection:
            is_gone = deletion.delete_some(connection, stream.id, _THREADS_PER_TRANSACTION)


def kept_labels_name(stream: Stream) -> str:
    return f"Labelled posts of {stream.name}"[:MAX_NAME_LENGTH].strip()
