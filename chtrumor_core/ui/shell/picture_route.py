"""Serves the stored pictures. The gate has checked the login by then."""

import re
from functools import cache

from starlette.responses import PlainTextResponse, Response

from chtrumor_core.desk.pictures.correcting import picture_content
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.store import Store

PICTURE_ADDRESS = re.compile(r"/pictures/([0-9a-f]{32})\.webp$")
_HEADERS = {
    "Cache-Control": "private, max-age=600",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def picture_response(picture_id: str) -> Response:
    try:
        content = picture_content(_store(), picture_id)
    except ChtrumorError:
        return PlainTextResponse("The workspace can't be read now. Open the dashboard to see why.", 503)
    if content is None:
        return PlainTextResponse("This workspace has no such picture.", 404)
    return Response(content, media_type="image/webp", headers=_HEADERS)


@cache
def _store() -> Store:
    return Store.open()
