"""Trying the named models a clip at a time, and keeping only counts and hits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from capreview.core.model.caption import Caption
from capreview.core.model.identity import digest
from capreview.scoring.recheck.content import AcceptedText, CaptionWords, ContentCheck
from capreview.scoring.recheck.facts import FactKind, Source
from capreview.scoring.recheck.grounds import Grounds
from capreview.scoring.recheck.hits import RecheckHit, hit_of
from capreview.scoring.recheck.judging import Questioning, by_judge
from capreview.scoring.recheck.trials import ClipFacts, Trial, Untried
from capreview.store.contents import Contents

if TYPE_CHECKING:
    from capreview.servers.judge import Judge


class TriedFact(NamedTuple):
    """What is kept of a trial. The sentences of a large study would not fit in memory."""

    clip: str
    number: int
    """The fact's place among its clip's."""
    kind: FactKind
    modes: frozenset[str]
    found: bool
    """Whether it counts as repeated or covered."""


@dataclass
class TriedModel:
    """All that trying one model has shown."""

    facts: list[TriedFact] = field(default_factory=list)
    checks: list[ContentCheck] = field(default_factory=list)
    hits: list[RecheckHit] = field(default_factory=list)
    lengths: dict[str, int] = field(default_factory=dict)
    """The number of tokens, by caption id."""
    missing_clips: list[str] = field(default_factory=list)
    left_out: Untried = field(default_factory=Untried)


class Trying:
    """One recheck under way."""

    def __init__(
        self, contents: Contents, models: Sequence[str], grounds: Grounds, paths: Mapping[str, Path]
    ) -> None:
        self._contents, self._grounds, self._paths = contents, grounds, paths
        self._first = models[0]
        self._tried = [model for model in models if model not in grounds.sources]
        self._captions = {(c.model, c.clip): c for c in contents.captions.values()}
        self._clips_by_text: dict[str, set[str]] = {}
        for passes in grounds.reviewed.values():
            for caption, _ in passes:
                self._clips_by_text.setdefault(caption.content, set()).add(caption.clip)
        self._modes: dict[frozenset[str], frozenset[str]] = {}
        self.evidence = {model: TriedModel() for model in models}

    def run(self, judge: Judge | None) -> Questioning | None:
        """Fill in `evidence`, by words or with a judge."""
        clips = self._grounds.reviewed
        asked = {clip: self._facts(clip) for clip in clips} if judge else {}
        judged, questioning = self._ask(judge, asked) if judge else (None, None)
        other_clip: Set[str] | None = None
        # Neighbours by name are often cuts of one video, and each clip is set against the last.
        for clip in sorted(clips, key=digest):
            known = asked.get(clip) or self._facts(clip)
            other_clip = self._try_clip(known, judged, other_clip)
        for own in self.evidence.values():
            own.hits.sort(key=lambda hit: (hit.kind != "repeated", hit.clip))
            own.missing_clips.sort()
        return questioning

    def caption(self, model: str, clip: str) -> Caption | None:
        """A model's caption of a clip, unless it failed or has none."""
        return self._captions.get((model, clip))

    def _wording(self, caption: Caption) -> CaptionWords:
        """A caption is misplaced if a reviewed model wrote it of just one clip, and not this."""
        clips = self._clips_by_text.get(caption.content, set())
        return CaptionWords(caption, is_misplaced=len(clips) == 1 and caption.clip not in clips)

    def _facts(self, clip: str) -> ClipFacts:
        passes = self._grounds.reviewed[clip]
        return ClipFacts([Source(caption, standing.counted) for caption, standing in passes])

    def _sources(self, known: ClipFacts) -> list[Source]:
        return [each for each in known.sources if each.caption.model in self._grounds.sources]

    def _ask(
        self, judge: Judge, clips: Mapping[str, ClipFacts]
    ) -> tuple[dict[Caption, list[Trial]], Questioning]:
        captions = [c for m in self._tried for clip in clips if (c := self.caption(m, clip))]
        sourced = {clip: (known, self._sources(known)) for clip, known in clips.items()}
        left_out = {model: self.evidence[model].left_out for model in self._tried}
        return by_judge(judge, captions, sourced, left_out)

    def _try_clip(
        self,
        known: ClipFacts,
        judged: Mapping[Caption, list[Trial]] | None,
        other_clip: Set[str] | None,
    ) -> Set[str]:
        """Try every model on one clip, and return its accepted words."""
        sources = self._sources(known)
        accepted = AcceptedText(sources, other_clip)
        captions = {model: self.caption(model, accepted.clip) for model in self.evidence}
        wordings = {model: self._wording(c) for model, c in captions.items() if c}
        for model, own in self.evidence.items():
            if wording := wordings.get(model):
                own.lengths[wording.caption.id] = wording.length
            if model not in self._tried:
                own.left_out.own += len(known.facts)
                continue
            if wording is None or not wording.length:
                own.missing_clips.append(accepted.clip)
                trials = known.failed(sources, own.left_out, by_words=judged is None)
            elif judged is None:
                trials = known.by_words(wording.text, sources, own.left_out)
            else:
                trials = judged.get(wording.caption, [])
            self._keep(own, trials, known)
            if wording and judged is not None and not accepted.has_script(wording):
                continue  # A judge reads other languages, and words would only count against it.
            earlier = None if model == self._first else wordings.get(self._first)
            if wording and not earlier:
                earlier = accepted.nearest(wording)
            own.checks.append(accepted.check(wording, earlier))
        return accepted.words

    def _keep(self, own: TriedModel, trials: Iterable[Trial], known: ClipFacts) -> None:
        numbers = {fact: number for number, fact in enumerate(known.facts)}
        for trial in trials:
            fact, modes = trial.fact, self._modes.setdefault(trial.modes, trial.modes)
            own.facts.append(TriedFact(fact.clip, numbers[fact], fact.kind, modes, trial.found))
            if trial.sighting:
                own.hits.append(hit_of(trial.sighting, self._contents, self._paths))
