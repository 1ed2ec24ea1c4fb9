"""An open reference file: saved whole, and merged video by video with what others write to it."""

import itertools
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from capreview.core.errors import Refusal, unreadable
from capreview.core.words import count, listed
from capreview.scoring.omnicap.references.clips import ClipFolder
from capreview.scoring.omnicap.references.editing.journal import Journal, UnsavedVideo
from capreview.scoring.omnicap.references.editing.pages import (
    VideoKey,
    VideoPage,
    keyed,
    pages_to_start,
)
from capreview.scoring.omnicap.references.editing.video import EditedVideo
from capreview.scoring.omnicap.references.file import (
    PredictionsGiven,
    ReferenceFile,
    read_reference_file,
)


class OpenReference:
    """The file's videos, and a page for each clip that it lacks."""

    def __init__(
        self, path: Path, clips: Path, prediction: Path | None = None, encoding: str | None = None
    ) -> None:
        """The file need not exist. It is made when there is something to put in it."""
        self.path = path
        self.pages: list[VideoPage] = []
        self.on_replaced: Callable[[VideoPage], bool] = lambda page: False
        """Told that a page will get another's version. It answers whether ours was edited here."""
        self._target, self._encoding = path.resolve(), encoding
        self._stamp = self._stamp_now()
        if path.is_dir():
            raise Refusal(f"{path}: this is a folder. Name a reference file, or a new one.")
        try:
            self._file = self._read()
        except PredictionsGiven as refusal:
            raise Refusal(f"{refusal} To start a new one from these, add --from {path}.") from None
        if self._stamp and not os.access(path, os.W_OK):
            raise Refusal(f"{path}: it is read-only. Edit a copy of it.")
        self.warnings = list(self._file.warnings)
        if broken := [str(each.line) for each in self._file.broken]:
            self.warnings.append(
                f"{path}: {count(len(broken), 'line')} of broken JSON cannot be shown, and "
                f"will be kept at the end of the file: {listed(broken)}."
            )
        self.pages = [VideoPage(key, video, video) for key, video in _videos_in(self._file)]
        self.journal = Journal(self._target)
        self._recover()
        self.clips = ClipFolder(clips, self.warnings)
        names = [page.name for page in self.pages]
        self.pages += pages_to_start(names, self.clips, path, prediction, self.warnings)
        if not self.pages:
            raise Refusal(f"{clips}: it has no clips, so there is nothing to describe.")

    @property
    def unsaved(self) -> list[VideoPage]:
        return [page for page in self.pages if page.unsaved]

    @property
    def disputed(self) -> list[VideoPage]:
        """The videos that we and someone else have both changed."""
        return [page for page in self.pages if page.rival is not None]

    def keep_journal(self, hurried: bool = False) -> None:
        """Store the unsaved videos alone, which is quick however long the file is."""
        unsaved = [
            UnsavedVideo(page.key, page.stored.written if page.stored else None, page.video.written)
            for page in self.unsaved
        ]
        self.journal.write(unsaved, hurried)

    def save(self) -> None:
        """Write each change that is not in dispute. It waits for `catch_up` if the file changed."""
        ready = {page.key: page for page in self.unsaved if page.rival is None}
        if ready and self._stamp_now() == self._stamp:
            videos: dict[VideoKey, EditedVideo | None] = dict(_videos_in(self._file))
            videos |= {key: page.wanted for key, page in ready.items()}
            kept = [video.written for video in videos.values() if video is not None]
            file = ReferenceFile(self._target, kept, broken=self._file.broken)
            file.write()
            self._file, self._stamp, self._encoding = file, self._stamp_now(), None
            for page in ready.values():
                page.stored = page.wanted
        # The file matters more, and the next change tries the journal again.
        with suppress(Refusal):
            self.keep_journal()

    def catch_up(self) -> list[str]:
        """Take in what another program has written, and say so. Refuses if it cannot be read."""
        if (stamp := self._stamp_now()) == self._stamp:
            return []
        file = self._read()
        theirs, changed, notices = dict(_videos_in(file)), [], []
        for page in self.pages:
            video = theirs.pop(page.key, None)
            if _same(video, page.stored):
                page.rival = None
                continue
            changed.append(page.name)
            if video is None:
                page.start = page.start if page.unsaved else page.video
                page.stored = page.rival = None
            elif page.unsaved and not _same(video, page.video):
                page.rival = video
            else:
                if not page.unsaved and self.on_replaced(page):
                    aside = self._set_aside(page.video)
                    notices.append(f"Your version of {page.name} is kept in {aside.name}.")
                page.video, page.stored, page.start, page.rival = video, video, None, None
        self.pages += [VideoPage(key, video, video) for key, video in theirs.items()]
        self._file, self._stamp = file, stamp
        if changed := changed + [name for name, _ in theirs]:
            what = f"changed {listed(changed)} in" if stamp else "moved or deleted"
            notices.insert(0, f"Another program has {what} {self.path.name}.")
        return notices

    def settle(self, page: VideoPage, keep_ours: bool) -> Path:
        """End a dispute. Returns the file, beside this one, that has the other version."""
        assert page.rival is not None
        aside = self._set_aside(page.rival if keep_ours else page.video)
        if not keep_ours:
            self.on_replaced(page)
            page.video = page.rival
        page.stored, page.start, page.rival = page.rival, None, None
        return aside

    def _recover(self) -> None:
        pages, names = {page.key: page for page in self.pages}, []
        for left in self.journal.take_over():
            video, stored = (
                EditedVideo(left.record),
                None if left.stored is None else EditedVideo(left.stored),
            )
            if (page := pages.get(left.key)) is None:
                page = pages[left.key] = VideoPage(left.key, video)
            elif _same(video, page.video):
                continue
            elif page.unsaved:
                aside = self._set_aside(page.video)
                self.warnings.append(f"Other unsaved changes to {page.name} are in {aside.name}.")
            if page.stored is not None and not _same(page.stored, stored):
                page.rival, page.stored = page.stored, stored
            page.video = video
            names.append(page.name)
        self.pages = list(pages.values())
        if names:
            self.warnings.append(f"Changes that had not been saved are back: {listed(names)}.")

    def _read(self) -> ReferenceFile:
        """An empty file is a new one, unless it had videos: then someone is writing it."""
        stamp = self._stamp_now()
        if stamp is None or not (stamp[0] or any(page.stored for page in self.pages)):
            return ReferenceFile(self.path)
        return read_reference_file(self.path, self._encoding)

    def _stamp_now(self) -> tuple[int, ...] | None:
        try:
            status = self._target.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unreadable(self.path, error) from error
        return status.st_size, status.st_mtime_ns, status.st_ino

    def _set_aside(self, video: EditedVideo) -> Path:
        stem = f"{self._target.stem}.set-aside-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (self._target.with_name(f"{stem}-{number}.jsonl") for number in itertools.count(1))
        path = next(each for each in names if not each.exists())
        ReferenceFile(path, [video.written]).write()
        return path


def _videos_in(file: ReferenceFile) -> Iterator[tuple[VideoKey, EditedVideo]]:
    return keyed(map(EditedVideo, file.videos))


def _same(one: EditedVideo | None, other: EditedVideo | None) -> bool:
    """Whether two versions are alike. They are compared as text too, since NaN equals nothing."""
    if one is None or other is None:
        return one is other
    return one == other or json.dumps(one.written) == json.dumps(other.written)
