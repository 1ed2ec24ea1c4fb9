"""Every reply of a draft, kept beside it as it arrives, so that none is paid for twice."""

import os
import threading
from collections import defaultdict
from pathlib import Path

import msgspec

from capreview.core.disk.whole import unwritable
from capreview.core.errors import Refusal
from capreview.scoring.omnicap.references.drafting.order import Cast
from capreview.servers.messages import Reply

FIRST_TRACK = "references"
"""The track that a draft begins with."""


class JournalEntry(msgspec.Struct, omit_defaults=True):
    """A reply, a round's failure, or a note on the video. With none, a round's fresh start."""

    video: str
    track: str
    mark: str = ""
    model: str = ""
    reply: Reply | None = None
    failure: str = ""
    cast: Cast | None = None
    """Who is drafting the video from here on."""
    unanswered: bool = False


class DraftJournal:
    """A file of JSON lines that only grows, for any number of threads."""

    def __init__(self, output: Path) -> None:
        self.path = output.with_name(f"{output.name}.replies")
        self.failures: dict[str, JournalEntry] = {}
        self.casts: dict[str, Cast] = {}
        self.unanswered: set[str] = set()
        """The videos whose last request got no reply."""
        self._replies: dict[tuple[str, str], list[JournalEntry]] = defaultdict(list)
        self._lock = threading.Lock()
        text = self.path.read_bytes() if self.path.exists() else b""
        if not b'{"video":'.startswith(text.lstrip()[:9]):
            raise Refusal(
                f"{self.path}: the replies are kept under this name. Move this file away."
            )
        for line in text.splitlines():
            try:
                self._take_in(msgspec.json.decode(line, type=JournalEntry))
            except (msgspec.DecodeError, UnicodeError):
                continue  # A kill can cut a line short. That question is asked again.
        self._unended = bool(text) and not text.endswith(b"\n")

    def replies(self, video: str, track: str, mark: str) -> list[Reply]:
        """Those to one question, oldest first."""
        with self._lock:
            return [e.reply for e in self._replies[video, track] if e.reply and e.mark == mark]

    def has_begun(self, video: str) -> bool:
        """Whether any reply about the video is kept."""
        return bool(self._replies.get((video, FIRST_TRACK)))

    def begun_by(self) -> dict[str, Cast]:
        """By video, its cast; or where none was noted, the model of its first reply."""
        first = {
            v: own[0] for (v, track), own in self._replies.items() if track == FIRST_TRACK and own
        }
        return {video: {"--model": [entry.model]} for video, entry in first.items()} | self.casts

    def keep(self, entry: JournalEntry) -> None:
        """Write it through to the disk."""
        with self._lock:
            self._append(b"\n" * self._unended + msgspec.json.encode(entry) + b"\n")
            self._unended = False
            self._take_in(entry)

    def note_cast(self, video: str, cast: Cast) -> None:
        """Record who is drafting the video, unless that is known."""
        if self.casts.get(video) != cast:
            self.keep(JournalEntry(video, "", cast=cast))

    def note_unanswered(self, video: str) -> None:
        """Record that a request got no reply. That alone makes no file."""
        if self.path.exists() and video not in self.unanswered:
            self.keep(JournalEntry(video, "", unanswered=True))

    def check_writable(self) -> None:
        """Refuse now, and not after a reply has been paid for."""
        existed = self.path.exists()
        self._append(b"")
        if not existed:
            self.path.unlink()

    def _append(self, data: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise unwritable(self.path, error) from error

    def _take_in(self, entry: JournalEntry) -> None:
        if entry.cast:
            self.casts[entry.video] = entry.cast
            return
        if entry.unanswered:
            self.unanswered.add(entry.video)
            return
        self.unanswered.discard(entry.video)
        if entry.failure:
            self.failures[entry.video] = entry
            return
        self.failures.pop(entry.video, None)
        if entry.reply:
            self._replies[entry.video, entry.track].append(entry)
        else:
            self._replies.pop((entry.video, entry.track), None)
