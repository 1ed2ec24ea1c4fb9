"""Trying captions on the facts of their clips, leaving each model's own corrections out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from capreview.core.model.caption import Caption, Pass
from capreview.core.model.standing import Standing
from capreview.scoring.recheck.facts import Fact, FactKind, FixedWords, Source, facts_of
from capreview.scoring.recheck.matching import Probe, probes_for
from capreview.scoring.recheck.passages import Passages, Sentence, Stretch, script_of, stretch_of


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where a caption has a fact, and the correction that it was known from."""

    correction: FixedWords
    stretch: Stretch | None
    sentence: Sentence


@dataclass(frozen=True, slots=True)
class Trial:
    """One caption, tried on one fact."""

    fact: Fact
    modes: frozenset[str]
    sighting: Sighting | None
    """Where the caption has the fact, or None if it does not."""
    has_caption: bool = True

    @property
    def passed(self) -> bool:
        """Whether the caption avoids the error, or mentions what was missed."""
        return self.has_caption and (self.sighting is None) == (self.fact.kind is FactKind.ERROR)

    @property
    def found(self) -> bool:
        """Whether the fact counts as repeated, or as covered."""
        return self.passed != (self.fact.kind is FactKind.ERROR)


@dataclass
class Untried:
    """How many facts of a model's clips it was not tried on, by the reason."""

    own: int = 0
    other_language: int = 0
    supported: int = 0
    unjudged: int = 0


class ClipFacts:
    """What the reviews of one clip show."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self._probes: dict[tuple[FixedWords, tuple[Source, ...], bool], list[Probe]] = {}

    @cached_property
    def facts(self) -> list[Fact]:
        return facts_of(self.sources)

    def others_than(self, model: str | None) -> list[Source]:
        """The reviewed passes of every other model."""
        return [source for source in self.sources if source.caption.model != model]

    def known_from(
        self, sources: Sequence[Source], left_out: Untried
    ) -> Iterator[tuple[Fact, list[FixedWords]]]:
        """The facts that these sources show, each with their corrections."""
        for fact in self.facts:
            if own := [each for each in fact.corrections if each.source in sources]:
                yield fact, own
            else:
                left_out.own += 1

    def by_words(self, text: Passages, sources: Sequence[Source], left_out: Untried) -> list[Trial]:
        """Try a text on the facts of these sources. No other counts as accepted text either."""
        trials, timed = [], any(map(stretch_of, text.windows))
        scripts = {script_of(window.text) for window in text.windows if window.text.strip()}
        for fact, corrections in self.known_from(sources, left_out):
            readable = [c for c in corrections if not scripts or c.script in scripts]
            probes = [probe for each in readable for probe in self._probed(each, sources, timed)]
            if probes:
                found = (Sighting(p.correction, *at) for p in probes if (at := p.find(text)))
                modes = modes_of(probe.correction for probe in probes)
                trials.append(Trial(fact, modes, next(found, None)))
            elif readable:
                left_out.supported += 1
            else:
                left_out.other_language += 1
        return trials

    def failed(self, sources: Sequence[Source], left_out: Untried, by_words: bool) -> list[Trial]:
        """A model with no caption fails every fact that a caption would have been tried on."""
        if by_words:
            tried = [(t.fact, t.modes) for t in self.by_words(Passages(()), sources, left_out)]
        else:
            tried = [(fact, modes_of(own)) for fact, own in self.known_from(sources, left_out)]
        return [Trial(fact, modes, None, has_caption=False) for fact, modes in tried]

    def _probed(self, fix: FixedWords, sources: Sequence[Source], timed: bool) -> list[Probe]:
        """The probes for a fix, kept for the next model that is tried."""
        key = fix, tuple(sources), timed
        if key not in self._probes:
            self._probes[key] = probes_for(fix, sources, timed)
        return self._probes[key]


def modes_of(corrections: Iterable[FixedWords]) -> frozenset[str]:
    """Every failure mode that these corrections name."""
    return frozenset(mode for each in corrections for mode in each.modes)


def sources_by_clip(reviewed: Iterable[tuple[Caption, Standing]]) -> dict[str, list[Source]]:
    """The passes that facts come from. A carried-over review is its original's, and no other."""
    found = defaultdict(list)
    for caption, standing in reviewed:
        if caption.model and not standing.carried_from:
            found[caption.clip].append(Source(caption, standing.counted))
    return dict(found)


def whole_text(caption: Caption) -> Passages:
    """All of a caption. Its windows come first, since a sighting there has a time."""
    overview = caption.originals(Pass.OVERVIEW) if caption.overview else ()
    return Passages([*caption.windows, *overview])
