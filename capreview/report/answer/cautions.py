"""What could make the pick mislead, a short sentence each."""

from collections.abc import Iterator, Mapping

from capreview.core.figures.numbers import percent
from capreview.core.words import count, listed
from capreview.report.analysis.choice import Recommendation
from capreview.report.basis import ReportBasis
from capreview.report.deciding.contrast import FEWEST_CLIPS
from capreview.report.running_costs import asked_differently, asked_unevenly
from capreview.store.contents import Contents

MUCH_SHORTER = 0.7
"""Of the next shortest model's median length."""


def cautions(contents: Contents, basis: ReportBasis, lengths: Mapping[str, float]) -> list[str]:
    """Those that apply. `lengths` has each reviewed model's median number of words."""
    found, pick = list(basis.verdict.reservations), basis.recommendation.pick
    if basis.disputes:
        found.append(f"Provisional: reviewers still differ in {count(basis.disputes, 'place')}.")
    found += _on_reviewers(contents, basis.scope.anonymous)
    if blind := sum(entry.model is None for entry in contents.live.values()):
        found.append(f"Left out for want of a model's name: {count(blind, 'caption')}.")
    if not isinstance(pick, str):
        return found
    if failures := sum(j.model == pick for j in basis.whole.failures):
        found.append(f"{pick} gave no caption of {count(failures, 'clip')}.")
    if weak := [f"{s.tag} is “{s.level}”" for s in basis.weak_spots if s.model == pick]:
        found.append(f"{pick} is weak where {listed(weak, most=3)}.")
    if next_shortest(lengths, pick):
        found.append(f"{pick} is much the shortest, so it has less to get wrong.")
    found += cleaner_rival(basis.recommendation)
    if asked_differently(contents, basis.sample, basis.used):
        found.append("The models were asked in different ways, which may explain a gap.")
    elif uneven := asked_unevenly(basis.used):
        found.append(f"Not every clip was asked about alike, for {listed(uneven)}.")
    return found


def next_shortest(lengths: Mapping[str, float], pick: str) -> str | None:
    """The rival that writes least, if the pick writes much less still."""
    rivals = [model for model in lengths if model != pick]
    if not rivals or pick not in lengths:
        return None
    rival = min(rivals, key=lengths.__getitem__)
    return rival if lengths[pick] < MUCH_SHORTER * lengths[rival] else None


def cleaner_rival(found: Recommendation) -> Iterator[str]:
    """One sentence, if a rival that needs more repair than the pick is clean more often."""
    contrary = [
        (pair, pair.clean)
        for pair in found.against_pick
        if pair.n >= FEWEST_CLIPS and pair.clean and pair.clean.difference < 0
        if pair.repaired and pair.repaired.difference < 0
    ]
    if contrary:
        pair, clean = min(contrary, key=lambda each: each[1].difference)
        yield (
            f"More of {pair.b}'s captions needed no change ({percent(clean.b, 0)} against "
            f"{percent(clean.a, 0)}), but its faults took more repair."
        )


def _on_reviewers(contents: Contents, anonymous: bool) -> Iterator[str]:
    roster = contents.roster
    excluded = [n for n in roster.people if roster.person_named(n) in roster.excluded_by_lead]
    for people, told in (
        (contents.set_aside, "Set aside as careless, and not counted: {}."),
        (excluded, "Excluded by the lead, and not counted: {}."),
        (contents.doubted, "Counted, but found next to nothing wrong: {}."),
    ):
        if people:
            yield told.format(listed(roster.pseudonyms[n] if anonymous else n for n in people))
