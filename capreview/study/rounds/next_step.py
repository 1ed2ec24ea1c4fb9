"""The verdict on a study, with the one thing to do next."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence, Set
from functools import cached_property
from typing import cast

from capreview.core.model.sharing import SECOND_REVIEWER_SHARE
from capreview.core.words import count, hours_in_words, listed
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.reading import evidence_of
from capreview.report.deciding.rounds import RoundsEnd, unlike
from capreview.report.deciding.rule import Decision, decide
from capreview.report.deciding.verdict import NextStep, StepKind, StudyVerdict
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.study.rounds.stock import Stock, take_stock, team_of
from capreview.study.rounds.work import RoundWork, load_of, round_work
from capreview.study.status.pace import pace_of


def verdict_of(
    contents: Contents,
    models: Sequence[str] = (),
    clips: Set[str] | None = None,
    reviewer: str | None = None,
    anonymous: bool = False,
) -> StudyVerdict:
    """On all the models or those named, from all clips and reviewers or those given.

    An `anonymous` verdict names no reviewer and no folder.
    """
    evidence, decision = decision_on(contents, models, clips, reviewer)
    advisor = Advisor(contents, evidence, decision, anonymous=anonymous)
    return StudyVerdict(evidence, decision, contents.sources, advisor.next_step())


def decision_on(
    contents: Contents,
    models: Sequence[str] = (),
    clips: Set[str] | None = None,
    reviewer: str | None = None,
) -> tuple[Evidence, Decision]:
    """The evidence, and what the rule makes of it. Refuses a model that the study lacks."""
    for name in models:
        contents.require_model(name)
    evidence = evidence_of(contents, sorted(set(models)) or contents.models, clips, reviewer)
    return evidence, decide(evidence, contents.settings.margin)


class Advisor:
    """Works out what a study needs next, and the command that does it."""

    def __init__(
        self,
        contents: Contents,
        evidence: Evidence,
        decision: Decision,
        people: Collection[str] = (),
        anonymous: bool = False,
    ) -> None:
        """`people` are those who would do the next round: by default, the team so far."""
        self._contents, self._evidence, self._decision = contents, evidence, decision
        self._people = sorted(people or team_of(contents))
        self._anonymous = anonymous
        self._file = cast(StudyFile, contents.file)
        self._study = self._file.path.name if anonymous else str(self._file.path)

    def next_step(self) -> NextStep:
        """There is one at every stage, from an empty study on."""
        if self._file.pack_reviewer:
            text = "Review the captions, and then hand in your work."
            return NextStep(text, self._command("open"), StepKind.REVIEW)
        if not self._evidence.models:
            return self._without_models()
        if not self._decision.decided and self._stock.owing:
            return self._while_out()
        work = round_work(self._contents, self._evidence, self._decision, self._stock, self._people)
        return self.after(work)

    def after(self, work: RoundWork) -> NextStep:
        """The step that hands this round out, or that follows from there being none."""
        decision = self._decision
        lacking = list(work.round.left_out) or [m for m in decision.lacking if m == decision.pick]
        if work.ending is RoundsEnd.DECIDED:
            told = f"The study is decided. Read the report, to see how {decision.pick} fails."
            return self._read_report(told)
        if work.ending is RoundsEnd.NEEDS_CAPTIONS or lacking:
            return self._caption(lacking[0])
        if work.ending is RoundsEnd.UNLIKE:
            return self._same_form(work.round.models)
        if work.ending is RoundsEnd.NEEDS_VIDEOS:
            return self._add_clips(
                "More clips of the same videos cannot decide. Add clips from new videos"
            )
        return self._without_clips(work) if work.ending else self._hand_out(work)

    @cached_property
    def _stock(self) -> Stock:
        return take_stock(self._contents)

    def _command(self, name: str, *arguments: str) -> str:
        return shlex.join(["capreview", name, self._study, *arguments])

    def _names(self, people: Collection[str]) -> tuple[str, ...]:
        roster = self._contents.roster
        names = sorted(map(roster.name_of, people))
        return tuple(roster.pseudonyms[name] for name in names) if self._anonymous else tuple(names)

    def _assign(self, people: Collection[str], *options: str) -> str:
        team = ",".join(self._names(people)) or "A,B"
        return self._command("assign", "--reviewers", team, *options, "-o", "packs")

    @property
    def _round_options(self) -> list[str]:
        models = list(self._evidence.models)
        return ["--round", *(["--models", ",".join(models)] * (models != self._contents.models))]

    def _without_models(self) -> NextStep:
        if self._contents.live:
            text = "Merge the lead's study, to bring the models' names back."
            return NextStep(text, self._merge("STUDY"), StepKind.TAKE_IN)
        text = "Add the captions of the models that you want to compare."
        return NextStep(text, self._command("import", "FILE"), StepKind.ADD_CAPTIONS)

    def _merge(self, what: str) -> str:
        return shlex.join(["capreview", "merge", what, "-o", self._study])

    def _while_out(self) -> NextStep:
        owing = self._stock.owing
        names, free = self._names(owing), [p for p in self._people if p not in owing]
        owed = count(sum(map(len, owing.values())), "caption")
        owes = "owes" if len(names) == 1 else "owe"
        told = (
            f"A round is out: {listed(names)} still {owes} {owed}. Merge their work when it comes"
        )
        if not free:
            text = f"{told}. If someone does not answer, release their work to someone else."
            return NextStep(text, self._merge("BUNDLES"), StepKind.TAKE_IN, reviewers=names)
        releases = [word for name in names for word in ("--release", name)]
        command = self._assign(free, *releases, *self._round_options)
        text = f"{told}, or release it to {listed(self._names(free))}."
        return NextStep(text, command, StepKind.RELEASE, reviewers=names)

    def _hand_out(self, work: RoundWork) -> NextStep:
        contents, people = self._contents, self._people
        load = sum(load_of(contents, own) for own in work.owed.values())
        doubling = 1 + SECOND_REVIEWER_SHARE * (len(people) != 1)
        size = work.size(load * doubling * pace_of(contents).seconds / 3600)
        which = "next" if self._evidence.reviewed.any() else "first"
        told = (
            f"the {which} round: {count(size.clips, 'clip')} of "
            f"{count(len(size.models), 'model')}, about {hours_in_words(size.hours)} of review."
        )
        names, models = self._names(people), tuple(size.models)
        if self._works_alone:
            command = self._command("open", "--round")
            return NextStep(f"Do {told}", command, StepKind.REVIEW, models, names)
        command = self._assign(people, *self._round_options)
        return NextStep(f"Hand out {told}", command, StepKind.HAND_OUT, models, names)

    @property
    def _works_alone(self) -> bool:
        """Whether the one reviewer so far has worked in this file, and no pack has gone out."""
        contents, last = self._contents, self._file.local("reviewer")
        alone = last is not None and self._people == [contents.roster.person_named(last)]
        return alone and not contents.assignments and len(self._round_options) == 1

    def _read_report(self, text: str) -> NextStep:
        return NextStep(text, self._command("report", "-o", "report.html"), StepKind.READ_REPORT)

    def _caption(self, model: str) -> NextStep:
        evidence = self._evidence
        absent = evidence.absent[evidence.models.index(model)] & evidence.asked.any(axis=0)
        clips = [clip for clip, lacks in zip(evidence.clips, absent, strict=True) if lacks]
        text = (
            f"Have {model} caption the {count(len(clips), 'clip')} that it lacks "
            f"({listed(sorted(clips), most=3)}), or import its failures on them."
        )
        command = self._command("import", "FILE", "--model", model)
        return NextStep(text, command, StepKind.CAPTION_CLIPS, (model,))

    def _same_form(self, models: list[str]) -> NextStep:
        rows = [self._evidence.models.index(model) for model in models]
        leader, *rivals = unlike(self._evidence, self._decision, rows)
        text = (
            f"Caption the clips again in the same form: of {leader} and {listed(rivals)}, one has "
            "only overviews where the other has only windows."
        )
        return NextStep(text, self._command("import", "FILE"), StepKind.ADD_CAPTIONS, tuple(models))

    def _add_clips(self, told: str) -> NextStep:
        models = [m for m, state in self._decision.states.items() if state != "out"]
        text = f"{told}, captioned by {listed(models)}."
        return NextStep(text, self._command("import", "FILE"), StepKind.ADD_CLIPS, tuple(models))

    def _without_clips(self, work: RoundWork) -> NextStep:
        decision = self._decision
        if len(decision.ranking) == 1:
            only = decision.ranking[0]
            told = f"No clip is left to review. Read the report, to see how {only} fails."
            return self._read_report(told)
        for rival in work.round.models:
            if decision.pick not in (None, rival) and (
                decision.matchups[decision.pick or "", rival].confounded
            ):
                text = f"Have the same people review both {decision.pick} and {rival}."
                command = self._assign(self._people, "--overlap", str(self._one_more_reviewer))
                names = self._names(self._people)
                return NextStep(text, command, StepKind.SHARE_REVIEWERS, reviewers=names)
        return self._add_clips("No clip is left to review. To be surer, add more clips")

    @property
    def _one_more_reviewer(self) -> int:
        usual = sorted(len(own) for own in self._stock.done.values() if own) or [1]
        return min(usual[(len(usual) - 1) // 2] + 1, max(1, len(self._people)))
