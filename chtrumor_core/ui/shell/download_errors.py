"""Names the file and the cause when a download can't be made. Streamlit's own message names neither."""

import asyncio
import logging

from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse, DeferredFileResponsePayload
from streamlit.runtime.backend_operation_handler import DeferredFileHandler
from streamlit.runtime.media_file_storage import MediaFileStorageError

from chtrumor_core.errors import ChtrumorError


def explain_failed_downloads() -> None:
    DeferredFileHandler.handle = _handle  # type: ignore[method-assign]


async def _handle(
    self: DeferredFileHandler, request: BackendOperationRequest, session_id: str
) -> BackendOperationResponse:
    files, file_id = self._get_media_file_mgr(), request.deferred_file.file_id
    offered = files._deferred_callables.get(file_id)
    try:
        url = await asyncio.to_thread(files.execute_deferred, file_id)
    except MediaFileStorageError as error:
        message = _explanation(offered["filename"] if offered else None, error.__cause__)
        return BackendOperationResponse(request_id=request.request_id, error_msg=message)
    payload = DeferredFileResponsePayload(url=url)
    return BackendOperationResponse(request_id=request.request_id, deferred_file=payload)


def _explanation(name: str | None, cause: BaseException | None) -> str:
    if name is None:
        return "This button is out of date. Reload the page, and try again."
    if isinstance(cause, ChtrumorError):
        return f"{name} could not be made. {cause}"
    logging.getLogger(__name__).error("%s could not be made.", name, exc_info=cause)
    return f"{name} could not be made. Try again. The server's log has the cause."
