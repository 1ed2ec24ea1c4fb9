"""Training data from the corrections, in the shapes that TRL's trainers load."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from capreview.core.disk.folders import shipped
from capreview.core.disk.whole import written_whole
from capreview.core.edits.measure import RepairType, Severity
from capreview.core.edits.tokens import tokens
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass, joined
from capreview.core.model.clock import seconds
from capreview.core.model.identity import digest
from capreview.core.model.repairs import MeasuredRepair, repairs_in
from capreview.core.model.review import with_review
from capreview.core.model.standing import SavedReview
from capreview.core.words import count, listed, quoted
from capreview.formats.captions.native import native_record
from capreview.formats.parsing.json_text import Record, json_lines
from capreview.study.exports.rows import Selection

Passes = Mapping[Pass, SavedReview]


@dataclass(frozen=True, slots=True)
class Recipe:
    """Which corrections go into training data, and how it is split."""

    modes: tuple[str, ...] = ()
    """Any of them. None named is no filter."""
    severities: tuple[str, ...] = ()
    whole: bool = False
    """A pair for each caption, where there is otherwise one for each repair."""
    test_share: float = 0.0
    seed: int = 0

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


def write_pairs(selection: Selection, target: Path, recipe: Recipe) -> str:
    """Wrong and right texts, for preference training."""
    make = _whole_pairs if recipe.whole else _repair_pairs
    records: list[Record] = []
    for caption, passes, prompt in reviewed_captions(selection, recipe):
        new = {p: saved for p, saved in passes.items() if (caption.id, p) not in selection.repeats}
        records += make(caption, passes if recipe.whole else new, prompt, recipe)
    return _write(selection, records, target, recipe, "pair")


def write_examples(selection: Selection, target: Path, recipe: Recipe) -> str:
    """Whole corrected captions, for supervised training."""
    records = []
    for caption, passes, prompt in reviewed_captions(selection, recipe):
        if (right := finished(caption, passes)) and recipe.takes_caption(passes):
            turns = (("user", prompt), ("assistant", native_reply(right)))
            messages = [{"role": role, "content": content} for role, content in turns]
            records.append({"messages": messages, **_about(caption, passes)})
    return _write(selection, records, target, recipe, "example")


def split_paths(target: Path) -> tuple[Path, Path]:
    """Where the training and the test part of an export go."""
    return target.with_stem(f"{target.stem}-train"), target.with_stem(f"{target.stem}-test")


def reviewed_captions(
    selection: Selection, recipe: Recipe
) -> Iterator[tuple[Caption, Passes, str]]:
    """Each selected caption that has a verdict, with its corrections and its model's prompt."""
    contents = selection.contents
    known = [mode.id for mode in contents.settings.modes]
    for mode in set(recipe.modes).difference(known):
        raise Refusal(
            f"{contents.file.path}: it has no failure mode {quoted(mode)}. "
            f"It has {listed(known, most=20)}."
        )
    fallback = contents.prompts.get("") or suggested_prompt()
    for caption in selection.captions():
        found = {p: selection.correction(caption, p, training=True) for p in caption.passes}
        passes = {which: saved for which, saved in found.items() if saved}
        is_new = any((caption.id, which) not in selection.repeats for which in passes)
        if is_new and caption.id not in contents.practice:
            yield caption, passes, contents.prompts.get(caption.model or "", fallback)


def _repair_pairs(
    caption: Caption, passes: Passes, prompt: str, recipe: Recipe
) -> Iterator[Record]:
    for which, saved in passes.items():
        texts = repairs_in(caption.originals(which), saved.review)
        for repair, measured in zip(texts, saved.repairs, strict=True):
            if measured.measure.repair is not RepairType.NONE and recipe.takes(measured):
                span, timed = joined(repair.results or repair.originals), which is Pass.WINDOWS
                yield {
                    "prompt": prompt,
                    "chosen": repair.after.strip(),
                    "rejected": repair.before.strip(),
                    "clip": caption.clip,
                    "model": caption.model,
                    "pass": which.value,
                    "start": seconds(span.start) if timed else None,
                    "end": seconds(span.end) if timed else None,
                    "modes": list(measured.modes),
                    "severity": measured.measure.severity.value,
                }


def _whole_pairs(caption: Caption, passes: Passes, prompt: str, recipe: Recipe) -> Iterator[Record]:
    if (right := finished(caption, passes)) and recipe.takes_caption(passes):
        chosen, rejected = native_reply(right), native_reply(caption)
        if tokens(chosen) != tokens(rejected):
            yield {
                "prompt": prompt,
                "chosen": chosen,
                "rejected": rejected,
                **_about(caption, passes),
            }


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


def _about(caption: Caption, passes: Passes) -> Record:
    return {
        "clip": caption.clip,
        "model": caption.model,
        "corrected": not all(saved.accepted for saved in passes.values()),
        "modes": sorted({mode for saved in passes.values() for mode in saved.modes}),
    }


def _write(
    selection: Selection, records: list[Record], target: Path, recipe: Recipe, noun: str
) -> str:
    parts = {target: records}
    if recipe.test_share:
        held, (train, test) = held_out(selection, recipe), split_paths(target)
        parts = {
            train: [record for record in records if record["clip"] not in held],
            test: [record for record in records if record["clip"] in held],
        }
    with ExitStack() as together:
        for path, own in parts.items():
            scratch = together.enter_context(written_whole(path))
            scratch.write_text(json_lines(own), encoding="utf-8", newline="")
    told = [
        count(len(own), noun) + (f" in {p.name}" if p != target else "") for p, own in parts.items()
    ]
    unprompted = (
        "" if selection.contents.prompts else " (with the suggested prompt: none is stored)"
    )
    return listed(told) + unprompted


def held_out(selection: Selection, recipe: Recipe) -> set[str]:
    """Drawn from all the study's clips, so that every format and filter splits the same way."""
    clips = sorted(selection.contents.clips, key=lambda clip: digest(f"{recipe.seed} {clip}"))
    return set(clips[: min(len(clips) - 1, max(1, round(recipe.test_share * len(clips))))])
