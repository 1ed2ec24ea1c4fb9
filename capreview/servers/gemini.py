"""Asking a Gemini model through google-genai, which is an optional extra."""

import re
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import cast

import httpx
from google import genai
from google.genai import errors, types

from capreview.servers.connection import base_address, open_client
from capreview.servers.endings import ended_reply
from capreview.servers.error_responses import ErrorResponse, read_error
from capreview.servers.keys import KeySource
from capreview.servers.listings import names_in
from capreview.servers.messages import (
    Content,
    Hopeless,
    JpegPart,
    MessagePart,
    NoReply,
    Reply,
    VideoPart,
)
from capreview.servers.server import ANY_LIMIT, TRIES, ModelServer

LARGEST_INLINE = 14_000_000
"""The most bytes sent inside a request: under 20 MB in base64, the lower of two known limits."""
HIGHEST_FPS = 24
FIRST_POLL, LONGEST_POLL = 0.25, 5.0
MOST_LISTED = 1000
STABLE_VERSION = "v1"
"""Put among the rejected fields when the model is only in `v1beta`, as a preview may be."""


class GeminiServer(ModelServer):
    """A model behind Gemini's own API. Every file that is uploaded is later deleted."""

    def __init__(self, url: str, model: str, key: KeySource, timeout: float) -> None:
        address = base_address(url)
        super().__init__(address, model, key)
        root, _, version = address.path.rpartition("/")
        if not re.fullmatch(r"v\d\w*", version):
            root, version = address.path, "v1"
        self._timeout = timeout
        self._http = open_client(address, "", timeout)
        self._root = str(address.copy_with(path=root or "/", query=None))
        self._version = version
        self._names_version = httpx.URL(url).path.rstrip("/").endswith(f"/{version}")
        self._clients: dict[str, genai.Client] = {}
        self._making_client = threading.Lock()

    @property
    def _client(self) -> genai.Client:
        is_preview = STABLE_VERSION in self.rejected and not self._names_version
        version = "v1beta" if is_preview else self._version
        with self._making_client:
            if version not in self._clients:
                options = types.HttpOptions(
                    base_url=self._root,
                    api_version=version,
                    timeout=round(self._timeout * 1000),
                    httpx_client=self._http,
                )
                # Given no key, the SDK would send this server one from the environment.
                self._clients[version] = genai.Client(
                    api_key=self.key.value or "none", vertexai=False, http_options=options
                )
            return self._clients[version]

    def close(self) -> None:
        super().close()
        for name in list(self.uploads):
            self._delete(name)
        self._http.close()

    def _exchange(
        self, content: Content, most_tokens: int | None, without: frozenset[str]
    ) -> Reply | ErrorResponse:
        config = types.GenerateContentConfig(
            max_output_tokens=most_tokens,
            temperature=self._temperature(without),
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            with ExitStack() as afterwards:
                given = [content] if isinstance(content, str) else content
                parts = [self._part(part, without, afterwards) for part in given]
                response = self._client.models.generate_content(
                    model=self.model, contents=types.UserContent(parts), config=config
                )
        except errors.APIError as error:
            return read_error(cast(httpx.Response, error.response))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise NoReply(f"its answer is not Gemini's, {self.quoted(str(error))}") from error
        return _reply_in(response)

    def _listing(self) -> list[str] | ErrorResponse:
        """From `v1beta`, which has the previews too, unless the address names a version."""
        version = self._version if self._names_version else "v1beta"
        response = self._http.get(
            f"{self._root.rstrip('/')}/{version}/models",
            params={"pageSize": MOST_LISTED},
            headers={"x-goog-api-key": self.key.value} if self.key.value else {},
        )
        names = names_in(response)
        return read_error(response) if names is None else [n.removeprefix("models/") for n in names]

    def _blamed(self, failure: ErrorResponse, without: frozenset[str]) -> str | None:
        if failure.status == 404 and not self._names_version:
            return STABLE_VERSION
        for field in ("temperature", "fps"):
            if field not in without and failure.rejects(field):
                return field
        too_much = failure.rejects("max_output_tokens") or failure.rejects("maxOutputTokens")
        return ANY_LIMIT if too_much else None

    def _part(
        self, part: MessagePart, without: frozenset[str], afterwards: ExitStack
    ) -> types.Part:
        if isinstance(part, str):
            return types.Part(text=part)
        if isinstance(part, JpegPart):
            return types.Part.from_bytes(data=part.data, mime_type="image/jpeg")
        if part.source.size > LARGEST_INLINE:
            uri = self._upload(part, afterwards)
            video = types.Part.from_uri(file_uri=uri, mime_type=part.mime_type)
        else:
            with part.source.open() as file:
                video = types.Part.from_bytes(data=file.read(), mime_type=part.mime_type)
        if part.fps and "fps" not in without:
            video.video_metadata = types.VideoMetadata(fps=min(part.fps, HIGHEST_FPS))
        return video

    def _upload(self, video: VideoPart, afterwards: ExitStack) -> str:
        """Upload a video. Returns its address, once the server has made it ready."""
        with video.source.open() as opened:
            file = self._client.files.upload(file=opened, config={"mime_type": video.mime_type})
        name = file.name or ""
        self.uploads.add(name)
        afterwards.callback(self._delete, name)
        pause, deadline = FIRST_POLL, time.monotonic() + self._timeout
        while file.state == types.FileState.PROCESSING:
            if time.monotonic() > deadline:
                raise NoReply("it timed out while it processed the video")
            self._wait(pause)
            file, pause = self._client.files.get(name=name), min(2 * pause, LONGEST_POLL)
        if file.state == types.FileState.FAILED:
            why = file.error and file.error.message
            raise NoReply(f"it could not process the video, {self.quoted(why or 'FAILED')}")
        self._wait(0)
        return file.uri or ""

    def _delete(self, name: str) -> None:
        for _ in range(TRIES):
            with suppress(errors.APIError, httpx.HTTPError, ValueError, RuntimeError):
                self._client.files.delete(name=name)
                self.uploads.discard(name)
                return


def _reply_in(response: types.GenerateContentResponse) -> Reply:
    first = next(iter(response.candidates or ()), types.Candidate())
    parts = (first.content and first.content.parts) or []
    text = "".join(part.text or "" for part in parts if not part.thought)
    finish = first.finish_reason or types.FinishReason.FINISH_REASON_UNSPECIFIED
    if finish == types.FinishReason.PUP_LIMITED_DISABLED:
        raise Hopeless(f"Google has limited or closed this account ({finish.value}). Use another.")
    blocked = response.prompt_feedback and response.prompt_feedback.block_reason
    if blocked == types.BlockedReason.BLOCKED_REASON_UNSPECIFIED:
        blocked = None
    usage = response.usage_metadata
    reply = ended_reply(
        "content_filter" if blocked else finish.value,
        text,
        tokens_in=usage.prompt_token_count if usage else None,
        tokens_out=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        if usage
        else None,
    )
    if reply.filtered:
        return replace(reply, raw=f"{text}\n[{(blocked or finish).value}]".strip())
    return reply
