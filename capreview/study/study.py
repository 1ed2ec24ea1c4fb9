"""`Study`, the one door to a study. A command and a window call the same method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from capreview.core.bulk import uncollected
from capreview.core.disk.scratch import clear_abandoned
from capreview.core.disk.whole import as_the_outcome
from capreview.core.progress import Progress, no_progress
from capreview.store import kinds
from capreview.store.chains import holds
from capreview.store.file import StudyFile, creating
from capreview.store.letters import has_news, has_read_news
from capreview.store.links import links, present_links

if TYPE_CHECKING:
    from capreview.core.model.caption import Caption
    from capreview.core.model.settings import Settings
    from capreview.core.model.sharing import Terms
    from capreview.formats.inputs.caption_file import ReadCaption
    from capreview.formats.inputs.given import Inputs
    from capreview.report.analysis.sample import Scope
    from capreview.report.value import Report
    from capreview.scoring.capeval.answering import ChecklistSession
    from capreview.scoring.capeval.audit import JudgeAudit
    from capreview.scoring.capeval.files import Sheet
    from capreview.scoring.dense.windows import Videos
    from capreview.scoring.recheck.results import Recheck
    from capreview.servers.asking.captions import CaptionOrder
    from capreview.servers.asking.pipeline import CancelToken
    from capreview.servers.asking.runner import Told
    from capreview.servers.asking.tally import RunTally
    from capreview.servers.judge import Judge
    from capreview.store.batches import Undone
    from capreview.study.captioning.plan import CaptionPlan
    from capreview.study.exports.report_file import Extract
    from capreview.study.exports.trainers.rows import TrainingRequest
    from capreview.study.exports.training import Recipe
    from capreview.study.imports.files import Imported
    from capreview.study.status.attention import AttentionItem
    from capreview.study.status.history import HistoryEntry
    from capreview.study.status.listing import CaptionList
    from capreview.study.status.progress import Status
    from capreview.study.status.summary import StudySummary
    from capreview.study.team.amending import Amendment
    from capreview.study.team.assigning import Assigned
    from capreview.study.team.inbox import Inbox
    from capreview.study.team.merging import Merged
    from capreview.study.team.planning import PlanBasis
    from capreview.study.team.questions import ReviewerQuestion
    from capreview.study.team.reassigning import Doubted
    from capreview.study.team.rulings import Dispute


class Study:
    """A study file, read as it is now. Each method that writes is one transaction.

    It stays in the thread that first used it. Each method loads its own modules, so that
    opening a study costs a window nothing that it does not need.
    """

    def __init__(self, path: Path) -> None:
        """Nothing is opened yet, and `add_files` or `merge` makes the file if there is none."""
        self.path = path
        self._file: StudyFile | None = None
        self._list: CaptionList | None = None

    # Opening

    @classmethod
    def open(cls, path: Path) -> Self:
        """Refuses anything but a study."""
        study = cls(path)
        study._file = StudyFile.open(path)
        return study

    @classmethod
    def open_work(cls, path: Path) -> Self:
        """A study; or for a pack, the work that has been done on it on this computer."""
        from capreview.study.team.packs import study_at

        return cls.open(study_at(path))

    @classmethod
    def take_in_pack(
        cls, pack: Path, reviewer: str | None = None, progress: Progress = no_progress
    ) -> Path:
        """Begin the work on a pack, or add a follow-up to it. Returns the study that holds it."""
        from capreview.study.team import packs

        with cls(packs.study_for_pack(pack, reviewer)) as study:
            packs.take_in_pack(pack, study._changing, progress)
        return study.path

    @classmethod
    def unbundle(cls, bundle: Path, progress: Progress = no_progress) -> Path:
        """The study for a pack; or for any other bundle, a new study beside it."""
        from capreview.study.team import packs

        if packs.is_pack(bundle):
            return cls.take_in_pack(bundle, None, progress)
        with cls(packs.place_to_restore(bundle)) as study:
            study.merge([bundle], progress)
        return study.path

    @property
    def file(self) -> StudyFile:
        """The records themselves, for `reviewing` and the layers below. Not for `cli` or `gui`."""
        if self._file is None:
            self._file = StudyFile.open(self.path)
        return self._file

    def close(self) -> None:
        """Let go of the file."""
        if self._file is not None:
            self._file.close()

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

    # What it holds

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

    def captions(self) -> list[Caption]:
        """All but the withdrawn, in order of clip and model."""
        return list(self.file.contents.captions.values())

    def caption_list(self) -> CaptionList:
        """The captions with their states, to search and sort."""
        from capreview.study.status.listing import CaptionList

        if self._list is None or self._list.contents is not self.file.contents:
            self._list = CaptionList(self.file.contents)
        return self._list

    def caption(self, identity: str) -> Caption | None:
        """The caption with this id, unless it is withdrawn."""
        return self.file.contents.captions.get(identity)

    def captions_of(self, clip: str, model: str | None = None) -> list[Caption]:
        """Refuses a clip or model that the study lacks."""
        from capreview.study.status.history import captions_of

        return captions_of(self.file.contents, clip, model)

    def clip_paths(self) -> dict[str, Path]:
        """Where each linked clip's file was last seen."""
        return links(self.file)

    def history(self, caption: Caption) -> list[HistoryEntry]:
        """Every revision of every review of a caption."""
        from capreview.study.status.history import history

        return history(self.file.contents, caption)

    def replies(self, caption: Caption) -> list[str]:
        """The model's raw replies that a caption was read from."""
        return self.file.contents.replies_of(caption.id)

    def failed_replies(self, clip: str, model: str | None = None) -> list[tuple[str, str]]:
        """The raw replies about a clip that held no caption, each after its model."""
        from capreview.study.status.history import failed_replies

        return failed_replies(self.file.contents, clip, model)

    def status(self) -> Status:
        """How far each reviewer and model has come."""
        from capreview.study.status.progress import status

        with uncollected():
            return status(self.file.contents)

    def attention(self) -> list[AttentionItem]:
        """What the lead should look at."""
        from capreview.study.status.attention import needing_attention

        return needing_attention(self.file)

    def summary(self) -> StudySummary:
        """All that the lead's window shows."""
        from capreview.study.status.summary import summary

        with uncollected():
            return summary(self.file)

    # Bringing things in

    def add_files(self, inputs: Inputs) -> Imported:
        """Import captions, clips, tags, reviews and the rest, all or nothing."""
        from capreview.study.imports.files import add_inputs, read_inputs

        with uncollected():
            read = read_inputs(inputs, present_links(self.file) if self.path.exists() else {})
            with self._changing() as file:
                return add_inputs(file, read)

    def add_captions(self, captions: list[ReadCaption], clips: Mapping[str, Path]) -> None:
        """Add captions that are already read, with the files of their clips."""
        from capreview.study.imports.captions import add_with_clips

        with self._changing() as file:
            add_with_clips(file, captions, clips)

    def plan_captions(self, order: CaptionOrder, even_if_running: bool = False) -> CaptionPlan:
        """The clips that a model is still to be asked about. Nothing is sent or written."""
        from capreview.servers.asking.lock import refuse_if_running
        from capreview.study.captioning.plan import plan_captions

        if not even_if_running:
            refuse_if_running(self.path, order.model)
        return plan_captions(self.file if self.path.exists() else None, order)

    @contextmanager
    def captioning(self, order: CaptionOrder) -> Iterator[CaptionPlan]:
        """The plan for `get_captions`. Until the block ends, no other run can add to this model."""
        from capreview.servers.asking.lock import run_lock

        with run_lock(self.path, order.model):
            yield self.plan_captions(order, even_if_running=True)

    def get_captions(self, plan: CaptionPlan, brake: CancelToken, told: Told) -> RunTally:
        """Ask the model, and keep each reply as it arrives, in a transaction of its own."""
        from capreview.study.captioning.keeping import ReplyStore
        from capreview.study.captioning.run import CaptionRun

        return CaptionRun(ReplyStore(self.path, lambda: self.file, plan), plan, brake).run(told)

    def relink(self, folder: Path) -> Imported:
        """Find the clips again in a folder, renamed ones too."""
        from capreview.formats.inputs.given import Inputs

        return self.add_files(Inputs(clips=[folder], replaces_footage=True))

    def merge(
        self,
        inputs: Sequence[Path],
        progress: Progress = no_progress,
        dry_run: bool = False,
        combine: bool = False,
    ) -> Merged:
        """Add bundles, studies and folders of them, all or nothing. `combine` takes strays too."""
        from capreview.study.team.merging import merge

        return merge(inputs, self.path, self._changing, progress, dry_run, combine)

    def measure_footage(
        self, progress: Progress = no_progress
    ) -> tuple[dict[str, dict[str, str]], list[str]]:
        """Tag the clips with measured scene factors. Returns each one's tags, and any warnings."""
        from capreview.study.imports.measuring import measure_study

        return measure_study(self.file, progress)

    def undo(self) -> Undone:
        """Take back the last import or merge, and keep it as a bundle beside the study."""
        from capreview.store.batches import undo_batch

        with self.as_one_change():
            return undo_batch(self.file)

    # Running a team

    def configure(self, settings: Settings) -> None:
        """Save the settings that differ from the present ones."""
        from capreview.study.team.settings import configure

        with self.as_one_change():
            configure(self.file, settings)

    def plan_basis(self) -> PlanBasis:
        """What the reviews so far say of how big a study must be."""
        from capreview.study.team.planning import basis_of

        return basis_of(self.file.contents)

    def practice(self) -> list[Caption]:
        """The captions that every reviewer tries first."""
        chosen = self.file.contents.practice
        return [caption for caption in self.captions() if caption.id in chosen]

    def own_answer_to(self, caption: Caption) -> str | None:
        """The name, of those last used in this file, that has reviewed all of a caption."""
        from capreview.study.team.practice import answers_by

        names = filter(None, (self.last_lead, self.last_reviewer))
        return next((n for n in names if answers_by(self.file.contents, caption, n)), None)

    def add_practice(self, lead: str, captions: Sequence[Caption] = (), pick: int = 0) -> None:
        """Use these captions for practice, and `pick` more. `lead`'s reviews are the answers."""
        from capreview.study.team.practice import add_practice, varied

        with self.as_one_change():
            self.file.contents.require_reviewer(lead)
            add_practice(self.file, captions, lead)
            add_practice(self.file, varied(self.file.contents, lead, pick), lead)

    def drop_practice(self, captions: Iterable[Caption]) -> None:
        """Put practice captions back in the report."""
        from capreview.study.team.practice import drop_practice

        with self.as_one_change():
            drop_practice(self.file, [caption.id for caption in captions])

    def assign(
        self,
        reviewers: Sequence[str],
        terms: Terms,
        folder: Path,
        *,
        with_clips: bool = True,
        resend: bool = False,
        allow_names: bool = False,
        progress: Progress = no_progress,
    ) -> Assigned:
        """Write one blind pack a reviewer, of what they owe and what nobody has yet."""
        from capreview.study.team.assigning import assign
        from capreview.study.team.mixing import round_with_checks

        share = partial(round_with_checks, reviewers=reviewers, terms=terms, resend=resend)
        return assign(self.file, share, folder, with_clips, allow_names, progress)

    def foresee(
        self,
        reviewers: Sequence[str],
        terms: Terms,
        folder: Path | None = None,
        *,
        with_clips: bool = True,
        resend: bool = False,
        allow_names: bool = False,
    ) -> Assigned:
        """The captions and hours that `assign` would give each reviewer. Nothing is written."""
        from capreview.study.team.assigning import foresee
        from capreview.study.team.mixing import round_with_checks

        share = partial(round_with_checks, reviewers=reviewers, terms=terms, resend=resend)
        return foresee(self.file, share, folder, with_clips, allow_names)

    def doubted(self, reviewer: str, everything: bool = False) -> Doubted:
        """The captions that a reviewer's attention entry is about, or all that they reviewed."""
        from capreview.study.team.reassigning import doubted

        return doubted(self.file.contents, reviewer, everything)

    def reassign(
        self,
        captions: Sequence[str],
        reviewers: Sequence[str],
        folder: Path,
        with_clips: bool = True,
        progress: Progress = no_progress,
        allow_names: bool = False,
    ) -> Assigned:
        """Write packs that give each of these captions, by id, one more reviewer."""
        from capreview.study.team.assigning import assign
        from capreview.study.team.reassigning import second_opinions

        share = partial(second_opinions, captions=captions, reviewers=reviewers)
        return assign(self.file, share, folder, with_clips, allow_names, progress)

    def amend(self, amendment: Amendment, *names: str) -> str:
        """Mend a mistake about a model or a reviewer. Returns what was done, in words."""
        from capreview.study.team.amending import amend

        with self.as_one_change():
            return amend(self.file, amendment, *names)

    def disputes(self) -> list[Dispute]:
        """The passes that wait for a ruling."""
        from capreview.study.team.rulings import disputes

        return disputes(self.file.contents)

    def rule_for(self, dispute: str, reviewer: str, lead: str | None = None) -> str:
        """Settle a dispute for one reviewer. Returns their name as the study spells it."""
        from capreview.study.team.rulings import rule_for

        with self.as_one_change():
            return rule_for(self.file, dispute, reviewer, lead)

    def withdraw_ruling(self, dispute: str, lead: str | None = None) -> None:
        """Take a ruling back."""
        from capreview.study.team.rulings import withdraw_ruling

        with self.as_one_change():
            withdraw_ruling(self.file, dispute, lead)

    def questions(self) -> list[ReviewerQuestion]:
        """The reviewers' notes, unsure marks and skips, with the lead's answers."""
        from capreview.study.team.questions import questions

        return questions(self.file)

    def answer(self, question: str, text: str | None) -> list[str]:
        """Empty text closes a question unanswered, and None opens it again. Returns warnings."""
        from capreview.study.team.answering import answer

        with self.as_one_change():
            return answer(self.file, question, text)

    def keep_answer_drafts(self, drafts: Mapping[str, str]) -> None:
        """Store half-typed answers, by question. They stay in this file."""
        from capreview.study.team.answering import keep_drafts

        with self.as_one_change():
            keep_drafts(self.file, drafts)

    def send_news(
        self, folder: Path, allow_names: bool = False, progress: Progress = no_progress
    ) -> tuple[dict[str, Path], list[str]]:
        """Write a pack for each reviewer who has news. Returns them, and any warnings."""
        from capreview.study.team.assigning import assign, news_for_all

        done = assign(self.file, news_for_all, folder, None, allow_names, progress)
        return {pack.reviewer: pack.path for pack in done.packs if pack.path}, done.warnings

    def has_read_news(self, reviewer: str) -> bool:
        """Whether a reviewer has been shown all that the lead has told them. It reads little."""
        return has_read_news(self.file, reviewer)

    def inbox(self, reviewer: str) -> Inbox | None:
        """What the lead has told a reviewer, if anything."""
        if not has_news(self.file):
            return None
        from capreview.study.team.inbox import inbox_of

        return inbox_of(self.file, reviewer)

    # Checklists

    @property
    def has_checklists(self) -> bool:
        """Whether any clip has questions to be answered."""
        return holds(self.file, kinds.CHECKLIST)

    def checklist_session(self, reviewer: str) -> ChecklistSession:
        """One person's questions, from where they stopped."""
        from capreview.scoring.capeval.answering import ChecklistSession

        return ChecklistSession(self.file, reviewer)

    def checklist_sheets(self) -> tuple[list[Sheet], list[str]]:
        """People's verdicts, and any warnings."""
        from capreview.scoring.capeval.sheets import sheets_in_study
        from capreview.scoring.capeval.stored import Checklists

        return sheets_in_study(Checklists(self.file.contents))

    def begin_audit(self, sheets: Sequence[Sheet], size: int, seed: int, source: Path) -> None:
        """Store a model judge's verdicts, and draw some for people to judge blind."""
        from capreview.scoring.capeval.adding import begin_audit

        with self.as_one_change():
            begin_audit(self.file, sheets, size, seed, source)

    def end_audit(self) -> None:
        """Ask people for every item again."""
        from capreview.scoring.capeval.adding import set_sample

        with self.as_one_change():
            set_sample(self.file, [])

    def audit(self) -> JudgeAudit:
        """How the model judge's verdicts compare with people's."""
        from capreview.scoring.capeval.audit import audit_of
        from capreview.scoring.capeval.stored import Checklists

        return audit_of(Checklists(self.file.contents))

    # Taking things out

    def report(self, scope: Scope) -> Report:
        """Every figure, on the models, clips and reviewer in `scope`."""
        from capreview.report.build import build_report

        return build_report(self.file.contents, scope)

    def recheck(self, models: Sequence[str], judge: Judge | None = None) -> Recheck:
        """Try these models' captions on what the corrections of other models have shown."""
        from capreview.scoring.recheck.results import recheck

        return recheck(self.file.contents, models, present_links(self.file), judge)

    def save_report(self, report: Report, target: Path, extract: Extract | None = None) -> None:
        """Write it, or one of its tables or charts, in the form that the file's ending names."""
        from capreview.study.exports.report_file import Extract, save_report

        save_report(report, present_links(self.file), target, extract or Extract())

    def export(
        self,
        target: Path,
        form: str = "bundle",
        *,
        reviewer: str | None = None,
        model: str | None = None,
        clip: str | None = None,
        recipe: Recipe | None = None,
    ) -> str:
        """Write the study, or part of it, in an export format. Returns what, in words."""
        from capreview.study.exports.formats import export

        with as_the_outcome():
            return export(self.file, target, form, reviewer, model, recipe, clip)

    def export_for_trainer(
        self, folder: Path, wanted: TrainingRequest, progress: Progress = no_progress
    ) -> tuple[str, list[str]]:
        """Write training data with its footage. Returns what, in words, and any warnings."""
        from capreview.study.exports.trainers.folder import write_training_folder

        return write_training_folder(self.file, folder, wanted, progress)

    def dense_references(self, model: str | None = None) -> tuple[dict[str, Videos], list[str]]:
        """The corrected windows as a set of references for each model, and any warnings."""
        from capreview.study.exports.dense_references import dense_references

        return dense_references(self.file, model)

    def export_own(self, reviewer: str) -> tuple[Path, str]:
        """Write a reviewer's bundle for the lead. Returns where, and what to tell them."""
        from capreview.study.exports.formats import export_own

        return export_own(self.file, reviewer)

    @contextmanager
    def _changing(self, study_id: str | None = None) -> Iterator[StudyFile]:
        if self._file is None and not self.path.exists():
            with creating(self.path, study_id) as file:
                yield file
        else:
            clear_abandoned(self.path.parent)
            with self.as_one_change():
                yield self.file
