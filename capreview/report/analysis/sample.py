"""The part of a study that one report is about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from capreview.core.errors import Refusal
from capreview.core.model.tags import tag_key, usual_spellings
from capreview.core.words import listed, quoted
from capreview.report.analysis.judged import Judged, failed_caption, judged_captions
from capreview.report.deciding.contrast import FEWEST_CLIPS
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.rule import Decision, ModelState, counting_captions
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class Scope:
    """Which models, clips and reviewer a report is narrowed to, and its random seed."""

    models: tuple[str, ...] = ()
    """None named is all but the checkpoints. Fewer models may share more clips."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Only clips with these levels."""
    reviewer: str | None = None
    seed: int = 0
    anonymous: bool = False
    """Whether reviewers' names and notes are left out."""


@dataclass(frozen=True)
class Sample:
    """The models, clips and reviewed captions that fall within a scope."""

    models: list[str]
    clips: list[str]
    judged: list[Judged]
    modes: list[str]
    everything: list[Judged]
    """Those of the models that were left out too."""
    failures: list[Judged] = field(default_factory=list)
    waiting: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By model, the clips of its captions that have no verdict yet."""
    absent: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By model, the clips of which it has neither a caption nor a failure."""
    under_review: Sequence[str] = ()
    """The models that `far_enough` took out."""
    spared: Mapping[str, Set[str]] = field(default_factory=dict)
    """By model, the clips that are shared although its caption there has no verdict."""
    barred: Mapping[str, Set[str]] = field(default_factory=dict)
    """By model, the clips that it may have been trained on. Nothing of its own there is here."""

    @cached_property
    def by_model(self) -> dict[str, dict[str, Judged]]:
        """The reviewed captions and the failures, by model and then by clip."""
        found: dict[str, dict[str, Judged]] = {model: {} for model in self.models}
        for each in (*self.judged, *self.failures):
            found[each.model][each.clip] = each
        return found

    @cached_property
    def shared(self) -> list[str]:
        """The clips on which every model is reviewed, or was spared the review."""
        return self.shared_by(self.models)

    @cached_property
    def complete(self) -> list[str]:
        """The shared clips on which no model was spared."""
        return [clip for clip in self.shared if all(clip in own for own in self.by_model.values())]

    def captions_of(self, model: str) -> list[Judged]:
        """The model's reviewed captions."""
        return [each for each in self.by_model[model].values() if not each.failed]

    def results_of(self, model: str) -> list[Judged]:
        """The model's reviewed captions and its failures."""
        return list(self.by_model[model].values())

    def facing(self, a: str, b: str) -> dict[str, tuple[Judged, Judged]]:
        """By shared clip, the two models' results, where neither was spared."""
        first, second = self.by_model[a], self.by_model[b]
        return {c: (first[c], second[c]) for c in self.shared if c in first and c in second}

    def fair(self, evidence: Evidence) -> "Sample":
        """With the carried-over reviews that the decision does not count yet taken as waiting."""
        counting = counting_captions(evidence)
        rows = {model: row for row, model in enumerate(evidence.models)}
        columns = {clip: column for column, clip in enumerate(evidence.clips)}
        early = {j for j in self.judged if j.free and not counting[rows[j.model], columns[j.clip]]}
        # A carried-over overview is a fair verdict once the model's other overviews have theirs.
        unfair = {j.model for j in early if j.finished} | {
            m for m, row in rows.items() if self.waiting.get(m) or not counting[row].any()
        }
        early = {j for j in early if j.model in unfair}
        return replace(
            self,
            judged=[j for j in self.judged if j not in early],
            everything=[j for j in self.everything if j not in early],
            waiting={
                model: sorted([*own, *(j.clip for j in early if j.model == model)])
                for model, own in self.waiting.items()
            },
        )

    def far_enough(self, decision: Decision) -> "Sample":
        """Without the models under review. No model that is out or behind shrinks `shared`."""
        behind, states = self._behind(decision), decision.states
        apart = [m for m in behind if states[m] in (ModelState.IN, ModelState.WAITING)]
        rest = [model for model in self.models if model not in apart]
        spared = [model for model in rest if model in behind or states[model] is ModelState.OUT]
        if spared == rest:  # The pick is behind those that it rules out.
            spared = [model for model in rest if model in behind]
        return replace(
            self.only(rest),
            everything=[j for j in self.everything if j.model not in apart],
            under_review=apart,
            spared={model: set(self.waiting.get(model, ())) for model in spared},
        )

    def _behind(self, decision: Decision) -> list[str]:
        """The unfinished models that others wait for, or not half as far along as the furthest."""
        done = {model: len(self.captions_of(model)) for model in self.models}
        shares = {m: Fraction(k, max(1, k + len(self.waiting.get(m, ())))) for m, k in done.items()}
        some_ready = any(clips >= FEWEST_CLIPS for clips in decision.counted.values())
        return [
            model
            for model in self.models
            if self.waiting.get(model)
            if (some_ready and decision.states[model] is ModelState.WAITING)
            or (2 * shares[model] < max(shares.values()) and 2 * done[model] < max(done.values()))
        ]

    def only(self, models: list[str]) -> "Sample":
        """The part that is about these models."""
        judged, failures = (
            [j for j in own if j.model in models] for own in (self.judged, self.failures)
        )
        return replace(self, models=models, judged=judged, failures=failures)

    def renamed(self, names: Mapping[str, str]) -> "Sample":
        """With other names for the reviewers, and without their notes."""
        everything = [j.renamed(names) for j in self.everything]
        judged = [j for j in everything if j.model in self.models]
        return replace(self, judged=judged, everything=everything)

    def shared_by(self, models: list[str]) -> list[str]:
        """The clips on which some of these models are reviewed, and any others were spared.

        A later model takes no clip in training from two or more that may be judged on it.
        """

        def is_shared(clip: str) -> bool:
            free = [m for m in models if clip not in self.barred.get(m, ())]
            return (
                len(free) >= min(2, len(models))
                and any(clip in self.by_model[m] for m in free)
                and all(clip in self.by_model[m] or clip in self.spared.get(m, ()) for m in free)
            )

        return list(filter(is_shared, self.clips))


def sample_of(contents: Contents, scope: Scope) -> Sample:
    """The part of a study in scope. Refuses a model, tag, level or reviewer that it lacks."""
    for name in scope.models:
        contents.require_model(name)
    reviewer = None if scope.reviewer is None else counted_name(contents, scope.reviewer)
    tags = [_as_spelt(contents, tag, level) for tag, level in scope.tags.items()]
    models = list(dict.fromkeys(scope.models)) or contents.lineage.candidates
    barred = {model: contents.trained_on(model) for model in contents.models}

    def wanted(clip: str, model: str | None) -> bool:
        tagged = all(contents.tags[tag].get(clip) == level for tag, level in tags)
        return model in models and tagged and clip not in barred[model]

    failures = [failed_caption(each) for each in contents.failures if wanted(each.clip, each.model)]
    entries = {i: entry for i, entry in contents.live.items() if wanted(entry.clip, entry.model)}
    counted = {i: entry for i, entry in entries.items() if i not in contents.practice}
    clips = {entry.clip for entry in counted.values()} | {j.clip for j in failures}
    everything = [j for j in judged_captions(contents, reviewer) if j.clip in clips]
    # Checkpoints that are not asked about move no figure.
    known = {*models, *contents.lineage.candidates}
    everything = [j for j in everything if j.model in known and j.clip not in barred[j.model]]
    judged = [j for j in everything if j.model in models]
    waiting, present = defaultdict(list), defaultdict(set)
    for identity in counted.keys() - {j.caption.id for j in judged}:
        waiting[counted[identity].model].append(counted[identity].clip)
    for entry in entries.values():
        present[entry.model].add(entry.clip)
    for each in failures:
        present[each.model].add(each.clip)
    return Sample(
        models=models,
        clips=sorted(clips),
        judged=judged,
        modes=[mode.id for mode in contents.settings.modes],
        everything=everything,
        failures=failures,
        waiting={model: sorted(waiting[model]) for model in models},
        absent={model: sorted(clips - present[model] - barred[model]) for model in models},
        barred={model: barred[model] for model in models if barred[model]},
    )


def counted_name(contents: Contents, reviewer: str) -> str:
    """A reviewer's name as the study spells it. Refuses one who is unknown or left out."""
    contents.require_reviewer(reviewer)
    contents.require_counted(reviewer)
    return contents.roster.name_of(contents.roster.person_named(reviewer))


def _as_spelt(contents: Contents, tag: str, level: str) -> tuple[str, str]:
    """A tag and a level as the study spells them. Refuses one that it lacks."""
    tag = usual_spellings(contents.tags).get(tag_key(tag), tag)
    if tag not in contents.tags:
        known = listed(sorted(contents.tags), most=20) or "none"
        raise Refusal(f"{contents.file.path}: it has no tag {quoted(tag)}. It has {known}.")
    if tag_key(level) not in (levels := usual_spellings(contents.tags[tag].values())):
        raise Refusal(
            f"{contents.file.path}: the tag {quoted(tag)} has no level {quoted(level)}. "
            f"It has {listed(sorted(levels.values()), most=20)}."
        )
    return tag, levels[tag_key(level)]
