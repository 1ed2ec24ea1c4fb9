"""Which corrections go into training data, and a caption as they leave it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from capreview.core.disk.folders import shipped
from capreview.core.edits.measure import Severity
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.repairs import MeasuredRepair
from capreview.core.model.review import with_review
from capreview.core.model.standing import SavedReview
from capreview.core.words import listed, quoted
from capreview.formats.captions.native import native_record
from capreview.study.exports.rows import Selection

Passes = Mapping[Pass, SavedReview]


@dataclass(frozen=True, slots=True)
class Recipe:
    """Which corrections go into training data, and how it is split."""

    modes: tuple[str, ...] = ()
    """Any of them. None named is no filter."""
    severities: tuple[str, ...] = ()
    whole: bool = False
    """A row for each caption, where there is otherwise one for each overview and window."""
    test_share: float | None = None
    """None is the usual share for a trainer's folder, and nothing for text alone."""
    seed: int = 0
    habits: tuple[str, ...] = ()
    """Only captions in which reviewers cut, replaced or added any of these phrases."""

    def takes(self, repair: MeasuredRepair) -> bool:
        by_mode = not self.modes or not set(self.modes).isdisjoint(repair.modes)
        return by_mode and (not self.severities or repair.measure.severity in self.severities)

    @property
    def takes_untouched(self) -> bool:
        """Whether the filters take a text that needed no repair."""
        return not self.modes and (not self.severities or Severity.NONE in self.severities)

    def takes_caption(self, passes: Passes) -> bool:
        repairs = [repair for saved in passes.values() for repair in saved.repairs]
        if not self.severities:
            return not self.modes or any(saved.modes & {*self.modes} for saved in passes.values())
        return (not repairs and self.takes_untouched) or any(map(self.takes, repairs))


def suggested_prompt() -> str:
    """A prompt that asks a model for captions in the native form."""
    return shipped("resources/prompt.txt").read_text(encoding="utf-8").strip()


def reviewed_captions(selection: Selection, recipe: Recipe) -> Iterator[tuple[Caption, Passes]]:
    """Each selected caption that has a verdict, with its corrections."""
    contents = selection.contents
    known = [mode.id for mode in contents.settings.modes]
    for mode in set(recipe.modes).difference(known):
        raise Refusal(
            f"{contents.file.path}: it has no failure mode {quoted(mode)}. "
            f"It has {listed(known, most=20)}."
        )
    for caption in _with_habits(selection, recipe.habits):
        found = {p: selection.correction(caption, p, training=True) for p in caption.passes}
        passes = {which: saved for which, saved in found.items() if saved}
        is_new = any((caption.id, which) not in selection.repeats for which in passes)
        if is_new and caption.id not in contents.practice:
            yield caption, passes


def _with_habits(selection: Selection, habits: Sequence[str]) -> Iterable[Caption]:
    """The selected captions that were corrected for any of these phrases, if any is named."""
    if not habits:
        return selection.captions()
    from capreview.report.analysis.judged import judged_captions
    from capreview.report.analysis.sample import counted_name
    from capreview.report.habits.phrases import corrected_for

    contents, captions = selection.contents, list(selection.captions())
    reviewer = selection.reviewer and counted_name(contents, selection.reviewer)
    selected = {caption.id for caption in captions}
    judged = [j for j in judged_captions(contents, reviewer) if j.caption.id in selected]
    found: set[str] = set()
    for words, own in corrected_for(judged, habits).items():
        if not own:
            raise Refusal(
                f"{contents.file.path}: no reviewer corrected {quoted(words)} in these captions. "
                "The report lists each model's habits."
            )
        found.update(j.caption.id for j in own)
    return [caption for caption in captions if caption.id in found]


def finished(caption: Caption, passes: Passes) -> Caption | None:
    """As corrected. None if a pass is not done, nothing is left, or a fault has no fix."""
    unmended = any(s.review.segmentation and not s.review.changes for s in passes.values())
    if len(passes) < len(caption.passes) or unmended:
        return None
    for which, saved in passes.items():
        caption = with_review(caption, which, saved.review)
    caption = replace(caption, overview=caption.overview or None)
    return caption if caption.overview or caption.windows else None


def native_reply(caption: Caption) -> str:
    """The caption as the JSON that the suggested prompt asks for."""
    record = {k: v for k, v in native_record(caption).items() if k in ("overview", "windows")}
    return json.dumps(record, ensure_ascii=False)
