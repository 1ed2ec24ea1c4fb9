"""An HTTP transport whose every response has a limit of total time and of size."""

import ssl
import threading
import zlib
from concurrent.futures import Future

import httpx

LARGEST_RESPONSE = 8_000_000
"""The most bytes in a response, packed or not. The longest reply takes under a million."""
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class TooLarge(httpx.HTTPError):
    """The response passed `LARGEST_RESPONSE`."""


class BoundedTransport(httpx.HTTPTransport):
    """Limits a response's total time and size. httpx only limits the time of each read."""

    def __init__(self, verify: ssl.SSLContext | bool) -> None:
        super().__init__(verify=verify, trust_env=False)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        """The whole response, within the request's time-out."""
        request.headers["Accept-Encoding"] = "gzip"
        outcome: Future[httpx.Response] = Future()
        given_up = threading.Event()

        def fetch() -> None:
            try:
                outcome.set_result(self._whole(request, given_up))
            except Exception as error:
                outcome.set_exception(error)

        # A thread, since nothing else can interrupt a read. It ends at its next chunk or time-out.
        fetching = threading.Thread(target=fetch, daemon=True)
        fetching.start()
        fetching.join(request.extensions["timeout"]["read"])
        if not outcome.done():
            given_up.set()
            raise httpx.ReadTimeout("timed out", request=request)
        return outcome.result()

    def _whole(self, request: httpx.Request, given_up: threading.Event) -> httpx.Response:
        response, body = super().handle_request(request), bytearray()
        try:
            for chunk in response.iter_raw():
                body += chunk
                if given_up.is_set():
                    raise httpx.ReadTimeout("timed out", request=request)
                _check_size(body)
        finally:
            response.close()
        headers, content = response.headers.copy(), bytes(body)
        if headers.pop("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
            try:
                content = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, LARGEST_RESPONSE + 1)
            except zlib.error as error:
                raise httpx.DecodingError(str(error), request=request) from error
            _check_size(content)
        return httpx.Response(response.status_code, headers=headers, content=content)


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > LARGEST_RESPONSE:
        raise TooLarge(f"its reply is too large, at over {LARGEST_RESPONSE // 10**6} MB")
