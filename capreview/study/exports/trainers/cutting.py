"""From examples to rows: each gets its footage and its question, or is left out."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from capreview.core.errors import Refusal
from capreview.core.progress import Progress
from capreview.core.words import listed, quoted
from capreview.media.files import fingerprint, is_present
from capreview.store.links import links
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.footage import (
    UNKNOWN_END,
    ClipCutter,
    Excerpt,
    Stretches,
    plain_names,
)
from capreview.study.exports.trainers.prompts import prompt_for
from capreview.study.exports.trainers.rows import (
    WHOLE,
    LeftOut,
    TrainingExample,
)
from capreview.study.exports.trainers.shapes import Trainer


class TrainingRow(NamedTuple):
    """An example, with the footage and the question that it answers."""

    example: TrainingExample
    shown: Excerpt
    prompt: str


class Cutting:
    """Gives examples their footage, and keeps count of those that cannot have any.

    With no trainer, no footage is read or written.
    """

    def __init__(
        self, selection: Selection, trainer: Trainer | None, left_out: Counter[LeftOut]
    ) -> None:
        self._contents, self._trainer, self._left_out = selection.contents, trainer, left_out
        self._paths = links(selection.file)
        # From the whole study, so that a filter does not change what a file is called.
        self._names = plain_names(self._contents.clips)
        self._clips: defaultdict[LeftOut, dict[str, None]] = defaultdict(dict)

    def rows(
        self, found: Sequence[TrainingExample], folder: Path, progress: Progress
    ) -> Iterator[TrainingRow]:
        """Write the footage under `folder`, a clip at a time."""
        done = 0
        for clip, group in groupby(found, key=lambda example: example.caption.clip):
            own = list(group)
            rows: list[TrainingRow | LeftOut] = []
            try:
                cutter = self._cutter(clip, folder)
                for place, example in enumerate(own):
                    progress(done + place, len(found))
                    rows.append(
                        cutter if isinstance(cutter, LeftOut) else self._row(example, cutter)
                    )
            except Refusal:
                rows = [LeftOut.UNDECODABLE] * len(own)
                for kind in ("clips", "frames"):
                    shutil.rmtree(folder / kind / self._names[clip], ignore_errors=True)
            done += len(own)
            for row in rows:
                if isinstance(row, LeftOut):
                    self._left_out[row] += 1
                    self._clips[row][clip] = None
                else:
                    yield row

    def clips_with(self, why: LeftOut) -> str:
        """The clips whose rows were left out here for this reason, in brackets, if any were."""
        return f" ({listed(map(quoted, self._clips[why]))})" if self._clips[why] else ""

    def _cutter(self, clip: str, folder: Path) -> Stretches | LeftOut:
        path, known = self._paths.get(clip), self._contents.footage.get(clip)
        if self._trainer is None:
            return Stretches(known.duration if known else UNKNOWN_END)
        from capreview.media.index import index_clip

        if path is None or not is_present(path):
            return LeftOut.NO_FILE
        if known and fingerprint(path) != known.fingerprint:
            return LeftOut.CHANGED_FILE
        return ClipCutter(index_clip(path), folder, self._names[clip], self._trainer.takes_video)

    def _row(self, example: TrainingExample, cutter: Stretches) -> TrainingRow | LeftOut:
        timed = example.caption.windows if example.part == WHOLE else ()
        if not all(cutter.covers((window.start, window.end)) for window in timed):
            return LeftOut.NO_STRETCH
        if example.span and not cutter.covers(example.span):
            return LeftOut.NO_STRETCH
        shown, prompts = cutter.excerpt(example.span), self._contents.prompts
        stored = prompts.get(example.caption.model or "") or prompts.get("")
        return TrainingRow(example, shown, prompt_for(example, shown, stored))
