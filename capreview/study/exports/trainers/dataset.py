"""The rows of one training export, on their two sides. A folder and a text file both use this."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.progress import Progress
from capreview.core.words import count
from capreview.study.exports.rows import Selection
from capreview.study.exports.trainers.cutting import Cutting, TrainingRow
from capreview.study.exports.trainers.recording import recorded
from capreview.study.exports.trainers.rows import LeftOut, TrainingRequest, training_examples
from capreview.study.exports.trainers.shapes import TRAINERS
from capreview.study.exports.trainers.split import (
    FEWEST_CLIPS_TO_SPLIT,
    Split,
    split_of,
    usual_share,
)
from capreview.study.exports.unsure import OpenDoubts


class Dataset:
    """What an export takes. `make_rows` fills `train`, `test`, `split` and `warnings`."""

    def __init__(self, selection: Selection, wanted: TrainingRequest) -> None:
        self.selection, self.wanted = selection, wanted
        contents, share = selection.contents, wanted.recipe.test_share
        history = contents.training
        if share is None:
            share = usual_share(len(contents.clips), len(history.held_out)) if wanted.trainer else 0
        self.share: float = share
        """With none there is no test file, and clips that were held out before make no rows."""
        self._doubts = OpenDoubts(selection)
        found, self.left_out = training_examples(selection, wanted, self._doubts)
        self._examples = []
        for example in found:
            if example.caption.clip in history.spoilt:
                self.left_out[LeftOut.ON_BOTH_SIDES] += 1
            elif example.caption.clip in history.held_out and not share:
                self.left_out[LeftOut.HELD_OUT] += 1
            else:
                self._examples.append(example)
        self.train: list[TrainingRow] = []
        self.test: list[TrainingRow] = []
        self.split = Split(set(), set())
        self.warnings: list[str] = []

    def make_rows(self, folder: Path, progress: Progress) -> None:
        """Give each example its prompt and its side. A trainer's footage goes under `folder`."""
        selection, wanted = self.selection, self.wanted
        trainer = TRAINERS[wanted.trainer] if wanted.trainer else None
        cutting = Cutting(selection, trainer, self.left_out)
        rows = list(cutting.rows(self._examples, folder, progress))
        clips = {row.example.caption.clip for row in rows}
        self.split = split_of(selection.contents, clips, self.share, wanted.recipe.seed)
        for row in rows:
            is_held = row.example.caption.clip in self.split.held_out
            (self.test if is_held else self.train).append(row)
        for why, number in self.left_out.items():
            advice = self._doubts.advice() if why is LeftOut.UNSURE else _ADVICE.get(why, "")
            told = f"Left out {count(number, wanted.noun)}: {why}{cutting.clips_with(why)}."
            self.warnings.append(f"{told} {advice}".strip())
        if self.test and not self.train:
            raise Refusal(
                f"{selection.file.path}: every {wanted.noun} is on a clip that an earlier export "
                "held out, and such a clip stays out. Loosen the filters, or review other clips."
            )
        if self.share and self.train and not self.test:
            self.warnings.append(self._why_no_test())
        elif len(self.split.trained) >= FEWEST_CLIPS_TO_SPLIT and not self.split.held_out:
            self.warnings.append(
                "Nothing was held out, so a model that is added later is judged only on other "
                "clips than these. --test-share holds some out."
            )

    def recorded(self) -> AbstractContextManager[None]:
        """Record the split in the study, for a block that puts the files in place."""
        if not self.train:
            return nullcontext()
        return recorded(self.selection.file, self.split.trained, self.split.held_out)

    @property
    def remark(self) -> str:
        """What the study now remembers, to follow the count of rows."""
        return f" (recorded in the study: {self.split})" if self.train else ""

    def _why_no_test(self) -> str:
        if self.split.held_out:
            return f"No held-out clip has any {self.wanted.form}, so there are none to test on."
        return (
            "No clip can be held out, since every video is in training, now or from an earlier "
            "export. To judge a model that is trained on this, add clips of other videos."
        )


_ADVICE = {
    LeftOut.NO_FILE: "Find the clips with `capreview relink`.",
    LeftOut.CHANGED_FILE: "If it is still the footage that was reviewed, run `capreview relink`.",
    LeftOut.UNDECODABLE: "Replace or convert it.",
    LeftOut.HELD_OUT: "Give --test-share to have them in a test file.",
}
