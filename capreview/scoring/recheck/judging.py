"""Known facts as checklist questions, put to a model judge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from capreview.core.model.caption import Caption
from capreview.core.model.clock import clock
from capreview.scoring.capeval.files import GROUPS, Sheet
from capreview.scoring.capeval.items import Item, Verdict
from capreview.scoring.recheck.facts import FixedWords, Source
from capreview.scoring.recheck.matching import probes_for
from capreview.scoring.recheck.passages import Sentence, share_within
from capreview.scoring.recheck.trials import (
    ClipFacts,
    Sighting,
    Trial,
    Untried,
    modes_of,
    whole_text,
)

if TYPE_CHECKING:
    from capreview.servers.judge import Judge


@dataclass(frozen=True, slots=True)
class Questioning:
    """Each clip's questions and the judge's verdicts, as `score audit` takes them."""

    checklists: Mapping[str, list[Item]]
    sheets: list[Sheet]

    def checklist_records(self) -> list[dict[str, object]]:
        """The lines of a checklist file."""
        return [
            {"clip": clip, GROUPS[0]: [{"Question": i.question, "Tags": i.tags} for i in items]}
            for clip, items in self.checklists.items()
            if items
        ]


def question_for(corrections: Sequence[FixedWords]) -> str:
    """A fact's corrections as a checklist question, which never says whether the fact is true."""
    first = min(corrections, key=lambda each: each.stretch is not None)
    stretches = sorted({each.stretch for each in corrections if each.stretch})
    spans = " or ".join(f"{clock(start)}–{clock(end)}" for start, end in stretches)
    when = f", at some time in {spans}" if first.stretch else ""
    return (
        f"Does the caption say “{first.words}”, in any words or language, "
        f"in the sense of “{first.sentence.text}”{when}?"
    )


def by_judge(
    judge: Judge,
    captions: Sequence[Caption],
    clips: Mapping[str, tuple[ClipFacts, Sequence[Source]]],
    left_out: Mapping[str, Untried],
) -> tuple[dict[Caption, list[Trial]], Questioning]:
    """Each caption's trials, on the facts of its clip's given sources.

    A question that got no readable answer is left out.
    """
    from capreview.scoring.capeval.judging import judged_sheets

    items, checklists = {}, defaultdict(list)
    for clip, (known, sources) in clips.items():
        for number, (fact, corrections) in enumerate(known.known_from(sources, Untried())):
            items[fact] = Item(number, GROUPS[0], "recheck", question_for(corrections))
            checklists[clip].append(items[fact])
    asked = {}
    for caption in captions:
        known, sources = clips[caption.clip]
        if own := list(known.known_from(sources, left_out[caption.model or ""])):
            asked[caption] = own
    trials, sheets = defaultdict(list), []
    for model in left_out:
        batch = [caption for caption in asked if caption.model == model]
        lists = {caption.clip: [items[fact] for fact, _ in asked[caption]] for caption in batch}
        for caption, sheet in zip(batch, judged_sheets(judge, batch, lists), strict=True):
            sheets.append(sheet)
            for fact, corrections in asked[caption]:
                if (verdict := sheet.verdicts.get(items[fact].number)) is None:
                    left_out[model].unjudged += 1
                else:
                    says = verdict is Verdict.YES
                    seen = _likeliest(caption, corrections, clips[fact.clip][1]) if says else None
                    trials[caption].append(Trial(fact, modes_of(corrections), seen))
    return trials, Questioning(checklists, sheets)


def _likeliest(
    caption: Caption, corrections: list[FixedWords], sources: Sequence[Source]
) -> Sighting:
    """The sentence that a judge's yes is likeliest to mean: found by words, or else the nearest."""
    text, first = whole_text(caption), corrections[0]
    for each in corrections:
        for probe in probes_for(each, sources):
            if found := probe.find(text):
                return Sighting(each, *found)
    context = {term.word.stem for term in first.sentence.terms}
    sharing = [
        (stretch, sentence)
        for stretch, sentence in text.having(context)
        if not (stretch and first.stretch) or share_within(stretch, first.stretch)
    ]
    if sharing:
        return Sighting(first, *max(sharing, key=lambda each: len(each[1].stems & context)))
    if (own := first.stretch) and caption.windows:
        window = max(caption.windows, key=lambda w: share_within(own, (w.start, w.end)))
        return Sighting(first, (window.start, window.end), Sentence(window.text))
    return Sighting(first, None, Sentence(caption.summary))
