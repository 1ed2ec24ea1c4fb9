"""`Study`, through which commands and windows alike read and change a study."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from capreview.core.disk.databases import is_bundle
from capreview.core.progress import Progress, no_progress
from capreview.store import kinds
from capreview.store.chains import holds
from capreview.store.file import StudyFile
from capreview.store.letters import has_news, has_read_news
from capreview.store.links import links
from capreview.study.handle import StudyHandle

if TYPE_CHECKING:
    from capreview.core.model.settings import Settings
    from capreview.study.parts.captioning import CaptioningPart
    from capreview.study.parts.captions import CaptionsPart
    from capreview.study.parts.checklists import ChecklistsPart
    from capreview.study.parts.checkpoints import CheckpointsPart
    from capreview.study.parts.clips import ClipsPart
    from capreview.study.parts.exports import ExportsPart
    from capreview.study.parts.guidelines import GuidelinesPart
    from capreview.study.parts.imports import ImportsPart
    from capreview.study.parts.questions import QuestionsPart
    from capreview.study.parts.results import ResultsPart
    from capreview.study.parts.status import StatusPart
    from capreview.study.parts.team import TeamPart
    from capreview.study.team.inbox import Inbox


class Study:
    """A study file, read as it is now. Each method that writes is one transaction.

    The operations are in its parts, such as `study.team`. A part loads when it is first used, so
    `Study` itself has only what the desk asks on opening. A study stays in one thread.
    """

    def __init__(self, path: Path) -> None:
        """Nothing is opened yet, and an import or a merge makes the file if there is none."""
        self.path = path
        self._handle = StudyHandle(path)

    # Opening

    @classmethod
    def open(cls, path: Path) -> Self:
        """Refuses anything but a study."""
        study = cls(path)
        study._handle.open()
        return study

    @classmethod
    def open_work(cls, path: Path) -> Self:
        """A study; or for a pack, the work that has been done on it on this computer."""
        if not is_bundle(path):
            return cls.open(path)
        from capreview.study.team.packs import study_at

        return cls.open(study_at(path))

    @classmethod
    def take_in_pack(
        cls, pack: Path, reviewer: str | None = None, progress: Progress = no_progress
    ) -> Path:
        """Begin the work on a pack, or add a follow-up to it. Returns the study that holds it."""
        from capreview.study.team import packs

        with cls(packs.study_for_pack(pack, reviewer)) as study:
            packs.take_in_pack(pack, study._handle.changing, progress)
        return study.path

    @classmethod
    def unbundle(cls, bundle: Path, progress: Progress = no_progress) -> Path:
        """The study for a pack; or for any other bundle, a new study beside it."""
        from capreview.study.team import packs

        if packs.is_pack(bundle):
            return cls.take_in_pack(bundle, None, progress)
        with cls(packs.place_to_restore(bundle)) as study:
            study.imports.merge([bundle], progress)
        return study.path

    @property
    def file(self) -> StudyFile:
        """The records themselves, for `review` and the layers below. Not for `cli` or `gui`."""
        return self._handle.open()

    def close(self) -> None:
        """Close the file."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        """Make all the writes in the block one transaction."""
        with self.file.transaction():
            yield

    def check_writable(self) -> None:
        """Refuse a study that work could not be saved in."""
        self.file.check_writable()

    def wait_at_most(self, seconds: float) -> None:
        """How long to wait for another program's lock before raising `Busy`."""
        self.file.wait_at_most(seconds)

    # What a window asks on opening

    @property
    def settings(self) -> Settings:
        """The failure modes, guidelines and thresholds."""
        return self.file.contents.settings

    @property
    def is_pack(self) -> bool:
        """Whether this is one reviewer's work on a pack, and so has no lead."""
        return bool(self.file.pack_reviewer)

    @property
    def last_reviewer(self) -> str | None:
        """Who last reviewed in this file."""
        return self.file.local("reviewer")

    @property
    def last_lead(self) -> str | None:
        """Who last adjudicated in this file."""
        return self.file.local("lead")

    @property
    def in_rounds(self) -> bool:
        """Whether whoever reviews in this file gets only what the decision needs next."""
        return self.file.local("in rounds") == "yes"

    def review_in_rounds(self, wanted: bool) -> None:
        """Choose that, until it is chosen again. A pack is a round already."""
        if wanted != self.in_rounds and not self.is_pack:
            with self.file.transaction():
                self.file.set_local("in rounds", "yes" if wanted else "no")

    def clip_paths(self) -> dict[str, Path]:
        """Where each linked clip's file was last seen."""
        return links(self.file)

    def has_read_news(self, reviewer: str) -> bool:
        """Whether a reviewer has been shown all that the lead has told them. It reads little."""
        return has_read_news(self.file, reviewer)

    def inbox(self, reviewer: str) -> Inbox | None:
        """What the lead has told a reviewer, if anything."""
        if not has_news(self.file):
            return None
        from capreview.study.team.inbox import inbox_of

        return inbox_of(self.file, reviewer)

    @property
    def has_checklists(self) -> bool:
        """Whether any clip has questions to be answered."""
        return holds(self.file, kinds.CHECKLIST)

    # The parts

    @cached_property
    def clips(self) -> ClipsPart:
        """Add clips, with or without captions, and look them over."""
        from capreview.study.parts.clips import ClipsPart

        return ClipsPart(self._handle)

    @cached_property
    def guidelines(self) -> GuidelinesPart:
        """Write the guidelines and the failure modes."""
        from capreview.study.parts.guidelines import GuidelinesPart

        return GuidelinesPart(self._handle)

    @cached_property
    def captions(self) -> CaptionsPart:
        """Look up captions and their history."""
        from capreview.study.parts.captions import CaptionsPart

        return CaptionsPart(self._handle)

    @cached_property
    def imports(self) -> ImportsPart:
        """Bring files and reviewers' work in, or undo that."""
        from capreview.study.parts.imports import ImportsPart

        return ImportsPart(self._handle)

    @cached_property
    def captioning(self) -> CaptioningPart:
        """Ask a model for captions."""
        from capreview.study.parts.captioning import CaptioningPart

        return CaptioningPart(self._handle)

    @cached_property
    def team(self) -> TeamPart:
        """Settings, practice, packs and rulings."""
        from capreview.study.parts.team import TeamPart

        return TeamPart(self._handle)

    @cached_property
    def questions(self) -> QuestionsPart:
        """Reviewers' questions and the lead's answers."""
        from capreview.study.parts.questions import QuestionsPart

        return QuestionsPart(self._handle)

    @cached_property
    def checklists(self) -> ChecklistsPart:
        """People's verdicts on checklists, and audits of a model judge."""
        from capreview.study.parts.checklists import ChecklistsPart

        return ChecklistsPart(self._handle)

    @cached_property
    def status(self) -> StatusPart:
        """How far the study has come, and what needs attention."""
        from capreview.study.parts.status import StatusPart

        return StatusPart(self._handle)

    @cached_property
    def results(self) -> ResultsPart:
        """The report and rechecks."""
        from capreview.study.parts.results import ResultsPart

        return ResultsPart(self._handle)

    @cached_property
    def checkpoints(self) -> CheckpointsPart:
        """The models trained from a baseline, and how each stands against it."""
        from capreview.study.parts.checkpoints import CheckpointsPart

        return CheckpointsPart(self._handle)

    @cached_property
    def exports(self) -> ExportsPart:
        """Write the study out in other formats."""
        from capreview.study.parts.exports import ExportsPart

        return ExportsPart(self._handle)
