"""All the evidence about each reviewer, as one thing for the lead to look at."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from capreview.core.words import count, listed
from capreview.store.contents import Contents
from capreview.study.reviewer_quality.checks import check_scores
from capreview.study.reviewer_quality.evidence import Observation, Sign
from capreview.study.reviewer_quality.haste import haste
from capreview.study.reviewer_quality.leaning import out_of_step
from capreview.study.reviewer_quality.verdicts import TeamVerdicts, team_verdicts


@dataclass(frozen=True, slots=True)
class Trouble:
    """What is amiss with a reviewer, or between some."""

    reviewer: str | None
    """None where nothing shows which of those who disagree is wrong."""
    text: str
    evidence: tuple[Observation, ...]
    captions: tuple[str, ...]
    """Those that show it, and then those where a verdict of that kind has no second reviewer."""


def troubles(contents: Contents) -> Iterator[Trouble]:
    """One for each reviewer with any sign, and one for each disagreement that names nobody."""
    signs: dict[str, list[Observation]] = defaultdict(list)
    for name, evidence in haste(contents):
        signs[name].append(evidence)
    for name, score in check_scores(contents).items():
        if (missed := score.evidence) and not contents.roster.is_excluded(name):
            signs[name].append(missed)
    verdicts = team_verdicts(contents)
    cases = out_of_step(verdicts, set(signs))
    for case in cases:
        if case.known:
            signs[case.name].insert(0, case.evidence)
    for name, own in sorted(signs.items()):
        shown = dict.fromkeys(caption for each in own for caption in each.captions)
        alone = [c for c in _unchecked(verdicts, name, own) if c not in shown]
        text = f"{name} " + ". They ".join(each.text for each in own) + "."
        if alone:
            text += f" On {count(len(alone), 'more caption')} theirs is the only verdict."
        yield Trouble(name, text, tuple(own), (*shown, *alone))
    for case in cases:
        if not case.known:
            names = sorted([case.name, *case.evidence.others])
            text = (
                f"{listed(names)} disagree beyond chance: {case.name} {case.evidence.text}. "
                "Nothing shows who is right. Adjudicate some, or hand them to someone else."
            )
            evidence = replace(case.evidence, others=tuple(names))
            yield Trouble(None, text, (evidence,), evidence.captions)


def _unchecked(verdicts: TeamVerdicts, name: str, signs: Sequence[Observation]) -> Iterator[str]:
    kinds = {each.sign for each in signs}
    doubt_accepts = bool(kinds & {Sign.LENIENT, Sign.ERRATIC, Sign.CHECKS})
    doubt_rejects = bool(kinds & {Sign.STRICT, Sign.ERRATIC})
    for caption, given in verdicts.given.items():
        if len(given) != 1 or not (own := given.get(name)):
            continue
        if (doubt_accepts and own.rejected != own.judged) or (doubt_rejects and own.rejected):
            yield caption
