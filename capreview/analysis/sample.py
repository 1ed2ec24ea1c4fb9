"""The part of a study that one report is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from capreview.analysis.judged import Judged, judged_captions
from capreview.errors import Refusal
from capreview.store.contents import Contents
from capreview.words import listed, quoted


@dataclass(frozen=True, slots=True)
class Scope:
    """Which models, clips and reviewer a report is narrowed to, and its random seed."""

    models: tuple[str, ...] = ()
    """None named is all of them. Fewer models may share more clips."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Only clips with these levels."""
    reviewer: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class Sample:
    """The models, clips and reviewed captions that fall within a scope."""

    models: list[str]
    clips: list[str]
    judged: list[Judged]
    modes: list[str]
    everything: list[Judged]
    """Those of the models that were left out too."""

    @cached_property
    def by_model(self) -> dict[str, dict[str, Judged]]:
        """The reviewed captions, by model and then by clip."""
        found: dict[str, dict[str, Judged]] = {model: {} for model in self.models}
        for each in self.judged:
            found[each.model][each.clip] = each
        return found

    @cached_property
    def shared(self) -> list[str]:
        """The clips on which every model is reviewed."""
        return self.shared_by(self.models)

    def captions_of(self, model: str) -> list[Judged]:
        """The model's reviewed captions."""
        return list(self.by_model[model].values())

    def shared_by(self, models: list[str]) -> list[str]:
        """The clips on which each of these models is reviewed."""
        return [clip for clip in self.clips if all(clip in self.by_model[m] for m in models)]


def sample_of(contents: Contents, scope: Scope) -> Sample:
    """The part of a study in scope. Refuses a model, tag, level or reviewer that it lacks."""
    for name in scope.models:
        contents.require_model(name)
    reviewer = None if scope.reviewer is None else _counted_name(contents, scope.reviewer)
    for tag, level in scope.tags.items():
        _require_level(contents, tag, level)
    models = list(dict.fromkeys(scope.models)) or contents.models
    clips = {
        entry.clip
        for identity, entry in contents.live.items()
        if entry.model in models
        and identity not in contents.practice
        and all(contents.tags[tag].get(entry.clip) == level for tag, level in scope.tags.items())
    }
    everything = [j for j in judged_captions(contents, reviewer) if j.clip in clips]
    judged = [j for j in everything if j.model in models]
    modes = [mode.id for mode in contents.settings.modes]
    return Sample(models, sorted(clips), judged, modes, everything)


def _counted_name(contents: Contents, reviewer: str) -> str:
    contents.require_reviewer(reviewer)
    if contents.roster.is_excluded(reviewer):
        raise Refusal(
            f"{contents.file.path}: {quoted(reviewer)} is excluded from the report. "
            "Bring them back with `capreview amend --include`."
        )
    return contents.roster.name_of(contents.roster.person_named(reviewer))


def _require_level(contents: Contents, tag: str, level: str) -> None:
    if tag not in contents.tags:
        known = listed(sorted(contents.tags), most=20) or "none"
        raise Refusal(f"{contents.file.path}: it has no tag {quoted(tag)}. It has {known}.")
    if level not in (levels := set(contents.tags[tag].values())):
        raise Refusal(
            f"{contents.file.path}: the tag {quoted(tag)} has no level {quoted(level)}. "
            f"It has {listed(sorted(levels), most=20)}."
        )
