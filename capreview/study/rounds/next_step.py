"""The verdict on a study, with the one thing to do next."""

from __future__ import annotations

from collections.abc import Collection, Sequence, Set
from functools import cached_property, partial
from typing import cast

import numpy as np

from capreview.core.commands import command_line
from capreview.core.model.caption import Caption
from capreview.core.model.identity import join_names
from capreview.core.model.sharing import SECOND_REVIEWER_SHARE
from capreview.core.words import count, hours_in_words, listed
from capreview.report.deciding.change import ChangeVerdict, ModelChange, change_of
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.reading import evidence_of
from capreview.report.deciding.rounds import RoundsEnd, unlike
from capreview.report.deciding.rule import Decision, decide
from capreview.report.deciding.verdict import NextStep, StepKind, StudyVerdict
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import links, uncaptioned_links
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
    """On the models to choose among or those named, from all clips and reviewers or those given.

    An `anonymous` verdict names no reviewer and no folder.
    """
    evidence, decision = decision_on(contents, models, clips, reviewer)
    advisor = partial(Advisor, contents, evidence, decision, anonymous=anonymous)
    if not (change := change_between(contents, evidence, decision, models)):
        return StudyVerdict(evidence, decision, contents.sources, advisor().next_step())
    towards = advisor(change=change).next_step()
    step = advisor().next_step() if decision.decided else towards
    return StudyVerdict(evidence, decision, contents.sources, step, (change, towards))


def change_between(
    contents: Contents, evidence: Evidence, decision: Decision, named: Sequence[str]
) -> ModelChange | None:
    """If just two models are named, the verdict on the second against the first."""
    if len(pair := list(dict.fromkeys(named))) != 2:
        return None
    old, new = (
        {c.clip: (c.overview, c.windows) for c in contents.captions.values() if c.model == model}
        for model in pair
    )
    same = np.array([clip in old and old[clip] == new.get(clip) for clip in evidence.clips], bool)
    return change_of(evidence, decision, pair[0], pair[1], same)


def decision_on(
    contents: Contents,
    models: Sequence[str] = (),
    clips: Set[str] | None = None,
    reviewer: str | None = None,
) -> tuple[Evidence, Decision]:
    """The evidence, and what the rule makes of it. Refuses a model that the study lacks."""
    for name in models:
        contents.require_model(name)
    judged = sorted(set(models)) or contents.lineage.candidates
    evidence = evidence_of(contents, judged, clips, reviewer)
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
        change: ModelChange | None = None,
    ) -> None:
        """`people` are those who would do the next round: by default, the team so far.

        With `change`, the steps lead to a verdict on that new model, and not to a pick.
        """
        self._contents, self._evidence, self._decision = contents, evidence, decision
        self._people = sorted(people or team_of(contents))
        self._anonymous, self._change = anonymous, change
        self._file = cast(StudyFile, contents.file)
        self._study = self._file.path.name if anonymous else str(self._file.path)

    def next_step(self) -> NextStep:
        """There is one at every stage, from an empty study on."""
        if self._file.pack_reviewer:
            text = "Review the captions, and then hand in your work."
            return NextStep(text, self._command("open"), StepKind.REVIEW)
        if not self._evidence.models:
            return self._without_models()
        return self._while_out() if self.awaited else self.after(self.next_work())

    def next_work(self, reviews: float | None = None) -> RoundWork:
        """The next round, of its usual size or of so many captions."""
        basis = self._contents, self._evidence, self._decision, self._stock
        return round_work(*basis, self._people, reviews, self._change)

    @cached_property
    def awaited(self) -> dict[str, list[Caption]]:
        """By person, the captions of a round that is out, if the answer waits for them."""
        change, contents = self._change, self._contents
        is_open = not self._decision.decided
        if change:
            is_open = change.verdict is ChangeVerdict.UNKNOWN or change.may_be_better
        if not (is_open and (owing := self._stock.owing)):
            return {}
        # A checkpoint's rounds and the choice of model do not hold each other up.
        models, choice = set(self._evidence.models), set(contents.lineage.candidates)
        if change and change.model not in choice:
            barred = contents.trained_on(change.model) | contents.trained_on(change.baseline)
            clips = {clip for model, clip in contents.captioned if model == change.model} - barred
        else:
            models, clips = models | choice, set(contents.clips)
        asked = {*models, None}
        own = {i for i, e in contents.live.items() if e.clip in clips and e.model in asked}
        own |= {source for (twin, _), source in contents.twins.sources.items() if twin in own}
        found = {person: [c for c in theirs if c.id in own] for person, theirs in owing.items()}
        found = {person: theirs for person, theirs in found.items() if theirs}
        # Second opinions alone hold up no further round.
        answered = all(self._stock.done[c.id] for theirs in found.values() for c in theirs)
        return {} if found and answered and not self.next_work().ending else found

    def after(self, work: RoundWork) -> NextStep:
        """The step that hands this round out, or that follows from there being none."""
        decision = self._decision
        lacking = list(work.round.left_out) or [m for m in decision.lacking if m == decision.pick]
        if self._change:
            lacking = list(work.round.left_out)
            if work.ending is RoundsEnd.DECIDED:
                return self._see_change(self._change)
        if work.ending is RoundsEnd.DECIDED:
            told = f"The report says why to use {decision.pick}, and what it still gets wrong."
            return self._read_report(f"The study is decided. {told}")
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
        return command_line("capreview", name, self._study, *arguments)

    def _names(self, people: Collection[str]) -> tuple[str, ...]:
        roster = self._contents.roster
        names = sorted(map(roster.name_of, people))
        return tuple(roster.pseudonyms[name] for name in names) if self._anonymous else tuple(names)

    def _assign(self, people: Collection[str], *options: str) -> str:
        team = join_names(self._names(people)) or "A,B"
        return self._command("assign", "--reviewers", team, *options, "-o", "packs")

    @property
    def _round_options(self) -> list[str]:
        if change := self._change:
            return ["--round", "--models", join_names([change.baseline, change.model])]
        return ["--round", *self._model_options]

    @property
    def _model_options(self) -> list[str]:
        models = list(self._evidence.models)
        return (
            [] if models == self._contents.lineage.candidates else ["--models", join_names(models)]
        )

    def _without_models(self) -> NextStep:
        if self._contents.live:
            text = "Merge the lead's study, to bring the models' names back."
            return NextStep(text, self._merge("STUDY"), StepKind.TAKE_IN)
        if not links(self._file):
            text = "Add your clips. A folder of videos like those that you need captioned will do."
            return NextStep(text, self._command("import", "--clips", "FOLDER"), StepKind.ADD_CLIPS)
        text = (
            "Add the models that you want to compare. Get their captions from a server, or from "
            "files."
        )
        return NextStep(text, self._command("import", "FILE"), StepKind.ADD_CAPTIONS)

    def _merge(self, what: str) -> str:
        return command_line("capreview", "merge", what, "-o", self._study)

    def _while_out(self) -> NextStep:
        owing = self.awaited
        names, free = self._names(owing), [p for p in self._people if p not in owing]
        owed = count(sum(map(len, owing.values())), "caption")
        if self._reviews_here(owing):
            text = f"Finish the round: {names[0]} has {owed} left to review."
            return NextStep(text, self._command("open", "--round"), StepKind.REVIEW, (), names)
        owes = "owes" if len(names) == 1 else "owe"
        told = (
            f"A round is out: {listed(names)} still {owes} {owed}. Add the bundles that come back"
        )
        if not free:
            text = f"{told}. If someone does not answer, hand their work to someone else."
            return NextStep(text, self._merge("BUNDLES"), StepKind.TAKE_IN, reviewers=names)
        releases = [word for name in names for word in ("--release", name)]
        command = self._assign(free, *releases, *self._round_options)
        text = f"{told}, or hand the work to {listed(self._names(free))}."
        return NextStep(text, command, StepKind.RELEASE, reviewers=names)

    def _reviews_here(self, people: Collection[str]) -> bool:
        """Whether these are just one person, who does their rounds in this file and not a pack."""
        last, roster = self._file.local("reviewer"), self._contents.roster
        in_rounds = self._file.local("in rounds") == "yes"
        return in_rounds and last is not None and list(people) == [roster.person_named(last)]

    def _hand_out(self, work: RoundWork) -> NextStep:
        contents, people = self._contents, self._people
        load = sum(load_of(contents, own) for own in work.owed.values())
        reuses = self._change is not None and work.round.owing == [self._change.model]
        doubling = 1 if reuses or len(people) == 1 else 1 + SECOND_REVIEWER_SHARE
        size = work.size(load * doubling * pace_of(contents).seconds / 3600)
        which = "next" if self._evidence.reviewed.any() else "first"
        what = f"{count(size.clips, 'clip')} of {count(len(size.models), 'model')}"
        what = f"the {which} round: {what}"
        if reuses:
            what = f"{count(size.clips, 'changed caption')} of {size.models[0]}"
        told = f"{what}, about {hours_in_words(size.hours)} of review."
        names, models = self._names(people), tuple(size.models)
        if self._works_alone:
            command = self._command("open", "--round")
            return NextStep(f"Do {told}", command, StepKind.REVIEW, models, names)
        if which == "first":
            told += " More rounds follow if needed. A pack is one reviewer’s file."
        command = self._assign(people, *self._round_options)
        return NextStep(f"Hand out {told}", command, StepKind.HAND_OUT, models, names)

    @property
    def _works_alone(self) -> bool:
        """Whether the one reviewer so far has worked in this file, and no pack has gone out."""
        contents, last = self._contents, self._file.local("reviewer")
        alone = last is not None and self._people == [contents.roster.person_named(last)]
        return alone and not contents.assignments and len(self._round_options) == 1

    def _read_report(self, text: str) -> NextStep:
        command = self._command("report", *self._model_options, "-o", "report.html")
        return NextStep(text, command, StepKind.READ_REPORT)

    def _see_change(self, change: ModelChange) -> NextStep:
        old, new = change.baseline, change.model
        text = {
            ChangeVerdict.BETTER: f"Use {new}, and set later checkpoints against it.",
            ChangeVerdict.WORSE: f"Keep {old}, and see where {new} got worse.",
        }.get(change.verdict, f"Either will do: nothing shows that {new} is better.")
        if change.shorter:
            text = f"Keep {old}, unless you want the shorter captions of {new}."
        text = f"No more review is needed. {text}"
        if change.may_be_better:
            text = f"{new} is safe to use, and may be better. More reviewed clips could show that."
        command = self._command("compare", old, new, "-o", "changes.html")
        if old.startswith("-") or new.startswith("-"):
            command = self._command("compare", "-o", "changes.html", "--", old, new)
        return NextStep(text, command, StepKind.READ_REPORT, reviewers=self._names(self._people))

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
        if self._change:
            models = [self._change.baseline, self._change.model]
        text = f"{told}, captioned by {listed(models)}."
        return NextStep(text, self._command("import", "FILE"), StepKind.ADD_CLIPS, tuple(models))

    def _without_clips(self, work: RoundWork) -> NextStep:
        decision, evidence = self._decision, self._evidence
        if unjudged := [
            model
            for model, barred in zip(evidence.models, evidence.barred, strict=True)
            if barred.any() and barred.all()
        ]:
            return self._add_clips(
                f"No held-out clip is left for {listed(unjudged)}. Add new clips"
            )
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
                return NextStep(
                    text, command, StepKind.SHARE_REVIEWERS, (), names, self._one_more_reviewer
                )
        if waiting := uncaptioned_links(self._file, self._contents.clips):
            models = tuple(work.round.models)
            text = (
                f"Get more captions. Have {listed(models)} caption the "
                f"{count(len(waiting), 'clip')} that no model has seen yet."
            )
            return NextStep(text, self._command("import", "FILE"), StepKind.CAPTION_CLIPS, models)
        return self._add_clips("No clip is left to review. To be surer, add more clips")

    @property
    def _one_more_reviewer(self) -> int:
        usual = sorted(len(own) for own in self._stock.done.values() if own) or [1]
        return min(usual[(len(usual) - 1) // 2] + 1, max(1, len(self._people)))
