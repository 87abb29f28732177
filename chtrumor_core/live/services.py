"""Reaches all three services. A client is imported only when it is used, because that is slow."""

from collections.abc import Iterator, Sequence

from chtrumor_core.live import settings
from chtrumor_core.live.batches import Batch
from chtrumor_core.live.faults import LiveError, Pause
from chtrumor_core.live.links import Address, Service


def require(service: Service) -> None:
    """Raises unless the credentials that the service needs are set. It contacts nobody."""
    if service is Service.X:
        settings.x_token()


def obstacle(service: Service) -> str | None:
    """What must be done before the service can be used."""
    try:
        require(service)
    except LiveError as error:
        return str(error)
    return None


def conversation(address: Address, cap: int, pause: Pause) -> Iterator[Batch]:
    """The cap applies only to X, which charges for replies."""
    if address.service is Service.X:
        from chtrumor_core.live.x import fetching

        return fetching.conversation(address.id, cap, pause)
    if address.service is Service.BLUESKY:
        from chtrumor_core.live import bluesky

        return bluesky.conversation(address.id, pause)
    from chtrumor_core.live import mastodon

    return mastodon.conversation(address.id, address.server or "", pause)


def look_up(tweet_ids: Sequence[str], pause: Pause) -> Iterator[Batch]:
    require(Service.X)
    from chtrumor_core.live.x import fetching

    return fetching.look_up(tweet_ids, pause)


def recheck(
    service: Service, server: str | None, ids: Sequence[str], blanked_ids: Sequence[str], pause: Pause
) -> Iterator[Batch]:
    """The batches name the posts that are gone, and hold the blanked ones that are public again."""
    if service is Service.X:
        from chtrumor_core.live.x import fetching

        yield from fetching.recheck(ids, pause)
        yield from fetching.look_up(blanked_ids, pause)  # X charges only for those that it sends
    elif service is Service.BLUESKY:
        from chtrumor_core.live import bluesky

        yield from bluesky.recheck([*ids, *blanked_ids], pause)
    else:
        from chtrumor_core.live import mastodon

        yield from mastodon.recheck([*ids, *blanked_ids], server or "", pause)
