"""What a report was made from, so that two people can tell whether theirs are the same."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from capreview.core.edits.measure import METHOD_VERSION, Thresholds
from capreview.core.model.identity import canonical, digest
from capreview.core.version import VERSION
from capreview.report.analysis.sample import Sample, Scope
from capreview.store import kinds
from capreview.store.chains import chains
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class Stamp:
    """A hash of what a report was made from, and the terms on which it was made."""

    hash: str
    """A hash of the data, thresholds, margin, seed, exclusions and any chosen reviewer."""
    thresholds: Thresholds
    margin: float
    seed: int
    excluded: list[str]
    set_aside: dict[str, str]
    """The careless reviewers who do not count, each with the reason."""
    doubted: list[str]
    """The reviewers who reject next to nothing, and count all the same."""
    practice_captions: int
    method: int
    version: str

    def renamed(self, names: Mapping[str, str]) -> "Stamp":
        """With each reviewer under another name."""
        return replace(
            self,
            excluded=[names[name] for name in self.excluded],
            set_aside={names[name]: why for name, why in self.set_aside.items()},
            doubted=[names[name] for name in self.doubted],
        )


def stamp_of(contents: Contents, sample: Sample, scope: Scope) -> Stamp:
    """The stamp of the report on this sample."""
    roster, limits = contents.roster, contents.settings.thresholds
    excluded = [
        name for name in roster.people if roster.person_named(name) in roster.excluded_by_lead
    ]
    reviews = sorted(
        (j.model, saved.reviewer, saved.revision)
        for j in sample.everything
        for each in j.passes.values()
        for saved in {
            each.counted.revision: each.counted,
            **{v.revision: v for v in each.verdicts},
        }.values()
    )
    made_from = {
        "models": sorted(sample.models),
        "clips": sample.clips,
        "reviews": reviews,
        "failures": [(j.model, j.clip) for j in sample.failures],
        "waiting": sample.waiting,
        "tags": contents.tags,
        "references": contents.references,
        "checklist_verdicts": [each.head.id for each in chains(contents.file, kinds.VERDICT)],
        "thresholds": asdict(limits),
        "margin": contents.settings.margin,
        "seed": scope.seed,
        "excluded": excluded,
        "reviewer": scope.reviewer and roster.person_named(scope.reviewer),
        "method": METHOD_VERSION,
    }
    mark = digest(canonical(made_from))[:16]
    practice = len(contents.practice)
    return Stamp(
        mark,
        limits,
        contents.settings.margin,
        scope.seed,
        excluded,
        contents.set_aside,
        contents.doubted,
        practice,
        METHOD_VERSION,
        VERSION,
    )
