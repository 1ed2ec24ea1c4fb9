"""One round of a draft: write a track, check it, evaluate it, reword it and choose.

If no attempt is sound, the one with the fewest warnings is kept. A rewording is set aside if it
changes anything but words, breaks a rule or is not approved. The chooser is not told who wrote
what. OmniCapBench's authors use two or three evaluators and two rewriters.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.drafting import answers, prompts
from capreview.scoring.omnicap.references.drafting.order import DraftOrder, NamedModel
from capreview.scoring.omnicap.references.problems import ID_KEYS, Level, Problem
from capreview.scoring.omnicap.references.record import (
    APPROVED_BY,
    CAPTION,
    CHOSEN_BY,
    MISSING,
    WRITTEN_BY,
)
from capreview.scoring.omnicap.references.rules import problems_of

ATTEMPTS = 5
_FIXED = ("type", "time_range", "camera", "active_events", "references_in_shot")
Ask = Callable[[NamedModel, str], str]
"""Gives a model's reply to a prompt about the clip. Raises `DraftFailure` if it will not answer."""


class DraftFailure(Exception):
    """Why the models could not draft a clip."""


@dataclass(slots=True)
class Attempt:
    """One reply, as a track with what is wrong with it."""

    items: list[Any] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    usable: bool = True
    """False where a fault is an error, or an evaluator has turned it down."""
    heard: bool = True


class DraftRound:
    """Fills one track of a video's record. The models' items are never mended."""

    def __init__(self, order: DraftOrder, video: Record, track: str, ask: Ask) -> None:
        self._order, self._video, self._track, self._ask = order, video, track, ask
        self._task = prompts.task(video, track)
        self._earlier = {each for each in problems_of(video) if each.place.track != track}
        self.remarks: list[str] = []
        """The further models' replies that had to be set aside."""

    def run(self) -> None:
        """Raises `DraftFailure` if no attempt will do."""
        written = self._write()
        if not written.heard:
            self._video.setdefault(MISSING, []).append(self._track)
            return
        self._credit(WRITTEN_BY, self._order.writer.name)
        if self._order.evaluators:
            self._credit(APPROVED_BY, [model.name for model in self._order.evaluators])
        self._video[CAPTION][self._track] = self._best_wording(written)

    def _credit(self, key: str, models: str | list[str]) -> None:
        self._video.setdefault(key, {})[self._track] = models

    def _write(self) -> Attempt:
        """The first attempt with no fault, or else the one with the fewest warnings."""
        prompt, tried = self._task, []
        for number in range(1, ATTEMPTS + 1):
            reply = self._ask(self._order.writer, prompt)
            attempt = self._checked(reply)
            if not attempt.faults and self._approved(attempt):
                return attempt
            tried.append(attempt)
            prompt = prompts.again(self._task, number + 1, reply, attempt.faults)
        usable = [attempt for attempt in reversed(tried) if attempt.usable]
        last = min(usable, key=lambda attempt: len(attempt.faults)) if usable else tried[-1]
        if last.usable and self._approved(last):
            return last
        raise DraftFailure(f"none of {ATTEMPTS} attempts would do. {last.faults[0]}")

    def _checked(self, reply: str) -> Attempt:
        try:
            answer = answers.object_with(self._track, reply)
            if not isinstance(items := answer[self._track], list):
                raise BadValue(f'"{self._track}" is not a list.')
        except BadValue as cause:
            return Attempt(faults=[f"{str(cause)[0].upper()}{str(cause)[1:]}"], usable=False)
        if self._track == "events" and answer.get("heard") is False:
            return Attempt(heard=False)
        video = {**self._video, CAPTION: {**self._video[CAPTION], self._track: items}}
        found = [each for each in problems_of(video) if each not in self._earlier]
        found = sorted((each for each in found if not each.is_slight), key=_is_warning)
        faults = [f"{each.place.in_words(video)}: {each.message}" for each in found]
        return Attempt(items, faults, usable=all(map(_is_warning, found)))

    def _approved(self, attempt: Attempt) -> bool:
        """Whether every evaluator approves. If one does not, its reasons become the faults."""
        prompt = prompts.evaluation(self._task, self._track, attempt.items)
        for model in self._order.evaluators if attempt.heard else ():
            if reasons := self._objections(model, prompt):
                attempt.faults = [f"An evaluator turned it down: {each}" for each in reasons]
                attempt.usable = False
                return False
        return True

    def _objections(self, model: NamedModel, first: str) -> list[str]:
        prompt = first
        for number in range(1, ATTEMPTS + 1):
            reply = self._ask(model, prompt)
            try:
                return answers.objections(reply)
            except BadValue as cause:
                prompt = prompts.again(first, number + 1, reply, [str(cause)])
        raise DraftFailure(f"{model.name} gave no verdict that could be read.")

    def _best_wording(self, written: Attempt) -> list[Any]:
        versions = [(self._order.writer.name, written.items)]
        for model in self._order.rewriters if written.items else ():
            try:
                versions.append((model.name, self._reworded(model, written)))
            except DraftFailure as cause:
                self.remarks.append(f"{model.name}'s rewording was set aside: {cause}")
        chosen = [0] * len(written.items)
        if len(versions) > 1:
            chooser = self._order.chooser or self._order.writer
            try:
                reply = self._ask(chooser, prompts.choice([items for _, items in versions]))
                chosen = answers.choices(reply, len(chosen), len(versions))
                self._credit(CHOSEN_BY, chooser.name)
            except (BadValue, DraftFailure) as cause:
                self.remarks.append(
                    f"{chooser.name} made no choice, so the first words stay: {cause}"
                )
        best = []
        for index, (name, items) in enumerate(versions[number] for number in chosen):
            reworded = items[index] != written.items[index]
            best.append({**items[index], WRITTEN_BY: name} if reworded else items[index])
        return best

    def _reworded(self, model: NamedModel, written: Attempt) -> list[Any]:
        prompt = prompts.rewording(self._task, self._track, written.items)
        attempt = self._checked(self._ask(model, prompt))
        if added := [fault for fault in attempt.faults if fault not in written.faults]:
            raise DraftFailure(added[0])
        if list(map(self._fixed, attempt.items)) != list(map(self._fixed, written.items)):
            raise DraftFailure("it changed more than the words.")
        if not self._approved(attempt):
            raise DraftFailure(attempt.faults[0])
        return attempt.items

    def _fixed(self, item: Any) -> Any:
        """All of an item that a rewording must leave alone."""
        if not isinstance(item, dict):
            return item
        content = object_at(item, "content")
        own = [item.get(key) for key in (ID_KEYS[self._track], *_FIXED)]
        stamp = object_at(item, "appearance_anchor", "id_features").get("timestamp")
        return [*own, stamp, content.get("speaker"), content.get("line")]


def _is_warning(problem: Problem) -> bool:
    return problem.level is Level.WARNING
