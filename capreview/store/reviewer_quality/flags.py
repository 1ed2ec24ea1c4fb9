"""All the evidence about each reviewer, as one thing for the lead to look at."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import Struct

from capreview.core.words import count, listed
from capreview.store.holdings import Holdings
from capreview.store.reviewer_quality.careless import Dealt, TeamFindings, judge_team
from capreview.store.reviewer_quality.checks import CheckScore, check_scores
from capreview.store.reviewer_quality.evidence import Observation, Sign
from capreview.store.reviewer_quality.haste import haste, is_over_all_work
from capreview.store.reviewer_quality.verdicts import TeamVerdicts, team_verdicts


class Trouble(Struct, frozen=True):
    """What is amiss with a reviewer, or between some."""

    reviewer: str | None
    """None where nothing shows which of those who disagree is wrong."""
    text: str
    evidence: tuple[Observation, ...]
    captions: tuple[str, ...]
    """Those that show it, and then those where a verdict of that kind has no second reviewer."""


class ReviewerQuality:
    """The evidence about a study's reviewers. Each part is worked out once, when asked for."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings

    @cached_property
    def check_scores(self) -> dict[str, CheckScore]:
        """How each reviewer did on the hidden checks, by name."""
        return check_scores(self._holdings)

    @cached_property
    def findings(self) -> TeamFindings:
        """Who is out of step, and who is careless. No clock has a part in it."""
        lasting = {
            name: {e.sign for e in own if e.sign is Sign.CHECKS or is_over_all_work(e)}
            for name, own in self._signs.items()
        }
        signs = {name: own for name, own in lasting.items() if own}
        return judge_team(self._verdicts, signs, self._dealt)

    def troubles(self) -> Iterator[Trouble]:
        """One for each reviewer with any sign, and one for each disagreement that names nobody."""
        cases = self.findings.cases
        leans = {case.name: [case.evidence] for case in cases if case.known}
        for name in sorted({*leans, *self._signs}):
            own = (*leans.get(name, ()), *self._signs.get(name, ()))
            shown = dict.fromkeys(caption for each in own for caption in each.captions)
            alone = [c for c in _unchecked(self._verdicts, name, own) if c not in shown]
            text = f"{name} " + ". They ".join(each.text for each in own) + "."
            if alone:
                text += f" On {count(len(alone), 'more caption')} theirs is the only verdict."
            yield Trouble(name, text, own, (*shown, *alone))
        for case in cases:
            if not case.known:
                names = sorted([case.name, *case.evidence.others])
                text = (
                    f"{listed(names)} disagree beyond chance: {case.name} {case.evidence.text}. "
                    "Nothing shows who is right. Settle some, or hand them to someone else."
                )
                evidence = replace(case.evidence, others=tuple(names))
                yield Trouble(None, text, (evidence,), evidence.captions)

    @cached_property
    def _verdicts(self) -> TeamVerdicts:
        return team_verdicts(self._holdings)

    @cached_property
    def _signs(self) -> dict[str, list[Observation]]:
        """By name, the signs that need no comparison with colleagues."""
        roster, found = self._holdings.roster, defaultdict(list)
        checks = ((name, score.evidence) for name, score in self.check_scores.items())
        for name, evidence in (*haste(self._holdings), *checks):
            if evidence and roster.person_named(name) not in roster.excluded_by_lead:
                found[name].append(evidence)
        return dict(found)

    def _dealt(self) -> Dealt:
        """Hidden checks are chosen for their errors, and so are not among them."""
        holdings, name_of = self._holdings, self._holdings.roster.name_of
        return {
            (caption, name_of(person)): model
            for person, own in holdings.assignments.items()
            for caption in own
            if (model := holdings.live[caption].model)
            and (caption, person) not in holdings.extra_checks
        }


def _unchecked(verdicts: TeamVerdicts, name: str, signs: Sequence[Observation]) -> Iterator[str]:
    kinds = {each.sign for each in signs}
    doubt_accepts = bool(kinds & {Sign.LENIENT, Sign.ERRATIC, Sign.CHECKS})
    doubt_rejects = bool(kinds & {Sign.STRICT, Sign.ERRATIC})
    for caption, given in verdicts.given.items():
        if len(given) != 1 or not (own := given.get(name)):
            continue
        if (doubt_accepts and own.rejected != own.judged) or (doubt_rejects and own.rejected):
            yield caption
