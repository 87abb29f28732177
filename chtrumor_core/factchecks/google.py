"""Google's Fact Check Tools search. The key travels in a header, so that no address or error can hold it."""

from http import HTTPStatus

import requests

from chtrumor_core.errors import InputError
from chtrumor_core.factchecks.claim_review import fact_checks_in
from chtrumor_core.live import faults, settings
from chtrumor_core.live.faults import LiveError
from chtrumor_core.live.sessions import BoundedSession, json_in, network_fault
from chtrumor_core.readers import ReadReport
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.fact_checks import FactCheck

KEY = "GOOGLE_FACT_CHECK_KEY"
URL = "CHTRUMOR_GOOGLE_URL"
SERVICE = "Google Fact Check Tools"
HOW_TO_SET_UP = (
    f"Enable the Fact Check Tools API in a Google Cloud project, create an API key, and set `{KEY}` "
    f"{settings.WHERE}."
)
LONGEST_QUERY = 300
_ADDRESS = "https://factchecktools.googleapis.com"
_PAGE_SIZE = 20
_PAGES = 3


def has_key() -> bool:
    return settings.setting(KEY) is not None


def search(query: str, report: ReadReport) -> list[FactCheck]:
    """Returns the first few pages of results, in Google's order."""
    query = " ".join(query.split())
    if not 0 < len(query) <= LONGEST_QUERY:
        raise InputError(f"Search for a few of the claim's words, in at most {LONGEST_QUERY} characters.")
    key = settings.token(KEY)
    if key is None:
        raise LiveError(f"There is no key for {SERVICE}. {HOW_TO_SET_UP}")
    found: list[FactCheck] = []
    log, parameters = FileLog(SERVICE, report), {"query": query, "pageSize": str(_PAGE_SIZE)}
    with BoundedSession(SERVICE) as session:
        for _ in range(_PAGES):
            page = _page(session, key, parameters)
            found += fact_checks_in(page.get("claims") or [], log)
            if not page.get("nextPageToken"):
                break
            parameters["pageToken"] = str(page["nextPageToken"])
    log.close()
    return found


def _page(session: BoundedSession, key: str, parameters: dict[str, str]) -> dict[str, object]:
    address = f"{(settings.setting(URL) or _ADDRESS).rstrip('/')}/v1alpha1/claims:search"
    try:
        response = session.get(address, params=parameters, headers={"X-Goog-Api-Key": key})
    except requests.RequestException as error:
        raise network_fault(SERVICE, error) from None
    status = response.status_code
    # The service's own words are never quoted, as they may repeat the key.
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise LiveError(f"The key's quota for {SERVICE} is used up. Wait, or raise it in Google Cloud.")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or (
        status == HTTPStatus.BAD_REQUEST and b"API key" in response.content
    ):
        raise LiveError(f"{SERVICE} refused the key (HTTP {status}). {HOW_TO_SET_UP}")
    if status != HTTPStatus.OK:
        raise LiveError(f"{SERVICE} answered with HTTP {status}. Try again later, or with other words.")
    page = json_in(response)
    if not isinstance(page, dict):
        raise faults.garbled(SERVICE)
    return page
