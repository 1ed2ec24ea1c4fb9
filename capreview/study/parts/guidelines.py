"""`study.guidelines`: writing the guidelines and failure modes, with no typed word lost."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from capreview.core.disk.folders import data_folder, shipped
from capreview.core.disk.whole import write_text
from capreview.core.errors import BadValue
from capreview.core.model.identity import canonical, digest
from capreview.core.model.modes import DEFAULT_MODES, Mode
from capreview.core.words import quoted
from capreview.store.writer import Writer
from capreview.study.handle import StudyPart
from capreview.study.team.settings import mode_id

__all__ = ["GuidelinesDraft", "GuidelinesPart", "GuidelinesText", "any_drafts", "starter_text"]


@dataclass(frozen=True, slots=True)
class GuidelinesText:
    """What reviewers are told. A mode that has never been saved has no id."""

    text: str = ""
    modes: tuple[Mode, ...] = DEFAULT_MODES

    def with_copy_of(self, other: GuidelinesText) -> GuidelinesText:
        """With another study's text and modes added. Nothing that was written here is replaced."""
        has_it = other.text.strip() in self.text
        text = self.text if has_it else f"{self.text.rstrip()}\n\n{other.text}".strip()
        theirs = {mode.id: mode for mode in other.modes}
        modes = [theirs.get(m.id, m) if m in DEFAULT_MODES else m for m in self.modes]
        names = {name.casefold() for mode in modes for name in (mode.id, mode.label)}
        modes += [m for m in other.modes if names.isdisjoint({m.id.casefold(), m.label.casefold()})]
        return GuidelinesText(text, tuple(modes))


@dataclass(slots=True)
class GuidelinesDraft:
    """The guidelines in an editor. Until the study has them, a file of the user's own does."""

    place: Path
    saved: GuidelinesText
    """As the study had them when the typing began."""
    typed: GuidelinesText

    @property
    def is_saved(self) -> bool:
        """Whether the study has all that was typed."""
        return _tidy(self.typed) == _tidy(self.saved)

    def keep(self) -> None:
        """Store what the study does not have yet, where no lock can hold it up."""
        if self.is_saved:
            with suppress(OSError):
                self.place.unlink()
        else:
            write_text(self.place, msgspec.json.encode([self.saved, self.typed]).decode())


class GuidelinesPart(StudyPart):
    """Write the guidelines and the failure modes."""

    def read(self) -> GuidelinesText:
        """As the study has them."""
        settings = self._contents.settings
        return GuidelinesText(settings.guidelines, settings.modes)

    def draft(self) -> GuidelinesDraft:
        """The guidelines to edit, with anything that was typed on this computer and never saved."""
        name = digest(canonical([self._file.study_id, self._file.path.resolve().as_uri()]))
        place = _drafts_folder() / f"{name}.json"
        with suppress(OSError, msgspec.DecodeError):
            pair = msgspec.json.decode(
                place.read_bytes(), type=tuple[GuidelinesText, GuidelinesText]
            )
            return GuidelinesDraft(place, *pair)
        return GuidelinesDraft(place, self.read(), self.read())

    def save(self, draft: GuidelinesDraft) -> None:
        """Save only what was typed, so that a change made elsewhere to the rest still holds.

        If the modes lack names of their own the text is still saved, and `BadValue` says so.
        """
        file, before, typed = self._file, _tidy(draft.saved), _tidy(draft.typed)
        with file.transaction():
            settings = file.contents.settings
            if typed.text != before.text:
                settings = replace(settings, guidelines=typed.text)
            modes = {mode.id: mode for mode in settings.modes}
            for mode in typed.modes:
                if mode not in before.modes:
                    named = replace(mode, id=mode.id or mode_id(mode.label, [*modes.values()]))
                    modes[named.id] = named
            if not (problem := _problem_with([*modes.values()])):
                settings = replace(settings, modes=tuple(modes.values()))
            Writer(file).save_settings(settings)
        draft.saved = self.read()
        draft.typed = replace(draft.saved, modes=draft.typed.modes) if problem else draft.saved
        draft.keep()
        if problem:
            raise BadValue(problem)


def any_drafts() -> bool:
    """Whether some study lacks guidelines that were typed for it on this computer."""
    return any(_drafts_folder().glob("*.json"))


def _drafts_folder() -> Path:
    return data_folder() / "guidelines"


def starter_text() -> str:
    """A few lines that suit most studies, to begin from."""
    return shipped("resources/starter_guidelines.txt").read_text(encoding="utf-8").strip()


def _tidy(written: GuidelinesText) -> GuidelinesText:
    """Without stray spaces, or a new mode in which nothing has been typed."""
    modes = (
        Mode(mode.id, *(" ".join(t.split()) for t in (mode.label, mode.definition, mode.example)))
        for mode in written.modes
    )
    return GuidelinesText(written.text.strip(), tuple(m for m in modes if m != Mode("", "")))


def _problem_with(modes: list[Mode]) -> str:
    owners: dict[str, str] = {}
    for place, mode in enumerate(modes, 1):
        if not mode.label:
            return f"Kind of mistake {place} needs a name."
        for name in (mode.label, mode.id):
            if owners.setdefault(name.casefold(), mode.id) != mode.id:
                return f"Two kinds of mistake are called {quoted(mode.label)}."
    return ""
