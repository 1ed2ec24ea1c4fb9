"""Coverage and precision, pooled over images, by model, category and tag.

CAPEval found that coverage predicts a caption set's worth for training understanding, and precision
its worth for generation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from capreview.core.figures.bootstrap import Bootstrap, Floats
from capreview.core.figures.rates import Interval, Number, Unavailable
from capreview.scoring.capeval.comparing import Captioned, on_the_same_images
from capreview.scoring.capeval.files import Sheet
from capreview.scoring.capeval.items import Verdict, majority
from capreview.scoring.capeval.stored import Checklists

CATEGORIES = {
    "SO": "Scene & Object",
    "PA": "People & Activity",
    "TI": "Text & Interface",
    "DK": "Design & Knowledge",
}
USES = {"C": ("coverage", "understanding"), "P": ("precision", "generation")}
Counts = dict[str, Counter[Verdict]]
"""How many items got each verdict, by image."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Coverage (C), precision (P) and their counts, named as in CAPEval's own results."""

    C: Number
    P: Number
    C_interval: Interval | Unavailable
    P_interval: Interval | Unavailable
    yes1: int
    no1: int
    not_mentioned1: int
    total1: int
    n_images: int


@dataclass(frozen=True, slots=True)
class Summary(Tally):
    """One model's tally over all its images."""

    n_error: int
    """Rows left out because their status is not ok."""


@dataclass(frozen=True, slots=True)
class ModelScores:
    """One model's checklist scores: overall, by category and by tag."""

    summary: Summary
    per_category: dict[str, Tally]
    per_tag: dict[str, Tally]


@dataclass(frozen=True, slots=True)
class ChecklistScores:
    """Every model's checklist scores, and which model suits each use."""

    models: dict[str, ModelScores]
    advice: list[str]


def tags_of(written: str) -> set[str]:
    """The separate tags in an item's written list of them."""
    return set(filter(None, map(str.strip, re.split("[,，;；|]", written))))


def checklist_scores(
    sheets: Sequence[Sheet], seed: int = 0, captioned: Captioned = ()
) -> ChecklistScores:
    """Score these sheets of verdicts on the same images, with intervals from drawing whole ones."""
    sheets, notes = on_the_same_images(sheets, captioned)
    bootstrap = Bootstrap((sheet.clip for sheet in sheets if sheet.ok), seed)
    models, counts = {}, {}
    for model in sorted({sheet.model for sheet in sheets}):
        own = [sheet for sheet in sheets if sheet.model == model]
        whole = counts[model] = {s.clip: Counter(s.verdicts.values()) for s in own if s.ok}
        by_tag: dict[str, Counts] = defaultdict(lambda: defaultdict(Counter))
        for sheet in (sheet for sheet in own if sheet.ok):
            for item in (item for item in sheet.items if item.number in sheet.verdicts):
                for tag in tags_of(item.tags):
                    by_tag[tag][sheet.clip][sheet.verdicts[item.number]] += 1
        groups = {
            name: {c: n for c, n in whole.items() if c[:2].upper() == key}
            for key, name in CATEGORIES.items()
        }
        pooled = _tally(whole, bootstrap)
        parts = {part.name: getattr(pooled, part.name) for part in fields(Tally)}
        models[model] = ModelScores(
            Summary(**parts, n_error=sum(not sheet.ok for sheet in own)),
            {name: _tally(group, bootstrap) for name, group in groups.items() if group},
            {tag: _tally(by_tag[tag], bootstrap) for tag in sorted(by_tag)},
        )
    advice = [line for name in USES if (line := _advice(name, counts, bootstrap))]
    return ChecklistScores(models, [*advice, *notes])


def majority_sheets(lists: Checklists) -> list[Sheet]:
    """People's majority verdicts, as sheets. Tied and unjudged items are left out."""
    sheets = []
    for caption, items in lists.items.items():
        entry = lists.contents.live[caption]
        verdicts = {i.number: v for i in items if (v := majority(lists.counted((caption, i.key))))}
        if verdicts and entry.model:
            judged = [item for item in items if item.number in verdicts]
            sheets.append(Sheet(entry.model, entry.clip, judged, verdicts))
    return sorted(sheets, key=lambda sheet: (sheet.model, sheet.clip))


def _coverage(sums: Floats) -> Floats:
    return np.asarray(100 * (sums[0] + sums[1]) / (sums[0] + sums[1] + sums[2]))


def _precision(sums: Floats) -> Floats:
    return np.asarray(100 * sums[0] / (sums[0] + sums[1]))


def _rows(counts: Iterable[Counter[Verdict]]) -> Floats:
    return np.array([[own[verdict] for verdict in Verdict] for own in counts], np.float64).reshape(
        -1, 3
    )


def _tally(counts: Counts, bootstrap: Bootstrap) -> Tally:
    rows, clips = _rows(counts.values()), list(counts)
    yes, no, silent = map(int, sums := rows.sum(axis=0))
    total = yes + no + silent
    return Tally(
        C=round(float(_coverage(sums)), 4) if total else Unavailable("No item is judged."),
        P=round(float(_precision(sums)), 4) if yes + no else Unavailable("No item is mentioned."),
        C_interval=bootstrap.of_sums(clips, rows, _coverage),
        P_interval=bootstrap.of_sums(clips, rows, _precision),
        yes1=yes,
        no1=no,
        not_mentioned1=silent,
        total1=total,
        n_images=len(clips),
    )


def _advice(name: str, counts: dict[str, Counts], bootstrap: Bootstrap) -> str | None:
    """A sentence on which model leads, judged on the images that it and the runner-up share."""
    figure = _coverage if name == "C" else _precision
    sums = {model: _rows(own.values()).sum(axis=0) for model, own in counts.items()}
    ranked = sorted((m for m in sums if sums[m][:2].any()), key=lambda m: -float(figure(sums[m])))
    if len(ranked) < 2:
        return None
    best, second = ranked[:2]
    if not (shared := sorted(counts[best].keys() & counts[second].keys())):
        return None
    rows = np.hstack([_rows(counts[model][clip] for clip in shared) for model in (best, second)])
    gap = bootstrap.of_sums(shared, rows, lambda both: figure(both[:3]) - figure(both[3:]))
    sure = "It is ahead of" if gap and gap.low > 0 else "It is not distinguished from"
    what, use = USES[name]
    score = figure(sums[best])
    return f"For training {use}, which follows {what}: {best} ({score:.1f}). {sure} {second}."
