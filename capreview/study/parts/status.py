"""`study.status`: how far a study has come, and what needs its lead's attention."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.model.settings import Settings
from capreview.core.model.sources import Sources
from capreview.report.deciding.verdict import DecisionSummary
from capreview.store.links import present_links, uncaptioned_links
from capreview.study.handle import StudyPart
from capreview.study.rounds.alone import OwnRound, own_round
from capreview.study.rounds.effort import TeamEffort, effort_of, keep_plan
from capreview.study.rounds.next_step import verdict_of
from capreview.study.status.attention import AttentionItem, attention_lines, needing_attention
from capreview.study.status.progress import Status, status_of

if TYPE_CHECKING:
    from capreview.report.deciding.ratios import RatioChart
    from capreview.store.batches import Batch

__all__ = [
    "AttentionItem",
    "OwnRound",
    "Status",
    "StatusPart",
    "StudySummary",
    "TeamEffort",
    "attention_lines",
]


@dataclass(frozen=True, slots=True)
class StudySummary:
    """What the lead's window shows of a study."""

    status: Status
    decision: DecisionSummary
    chart: RatioChart | None
    settings: Settings
    attention: list[AttentionItem]
    effort: TeamEffort
    askers: list[str]
    """The reviewer of each question that is still open."""
    missing_clips: list[str]
    clips: int
    """How many there are, with those that no model has captioned yet."""
    withdrawn: list[str]
    trained: list[str]
    """The models that came after a training export, and so are not judged on its clips."""
    untrained: list[str]
    """The models that the lead says never saw one."""
    checkpoints: list[str]
    held_out: int
    """How many clips the training exports have held out."""
    aliases: dict[str, str]
    """The name that each joined spelling counts as."""
    last_batch: Batch | None
    levels: dict[str, list[str]]
    """The levels of each tag."""


class StatusPart(StudyPart):
    """How far the study has come, and what needs attention."""

    def progress(self) -> Status:
        """How far each reviewer and model has come."""
        with collector_paused():
            return status_of(self._contents)

    def decision(self) -> DecisionSummary:
        """The pick so far, how sure it is, and the one thing to do next."""
        with collector_paused():
            return verdict_of(self._contents).summary

    def own_round(self, reviewer: str) -> OwnRound:
        """The next round for someone who reviews in the study itself."""
        with collector_paused():
            return own_round(self._contents, reviewer)

    def keep_plan(self, people: Sequence[str], hours: float | None) -> None:
        """Remember who is to review, and the hours that the whole team has."""
        with self._file.transaction():
            keep_plan(self._file, people, hours)

    def sources(self) -> Sources:
        """The videos that the clips are taken to be cut from."""
        return self._contents.sources

    def attention(self) -> list[AttentionItem]:
        """What the lead should look at."""
        return needing_attention(self._file)

    def summary(self) -> StudySummary:
        """All that the lead's window shows, read at one go."""
        from capreview.report.deciding.ratios import ratio_chart
        from capreview.store.batches import last_batch
        from capreview.study.status.questions import QuestionState, questions

        file, contents = self._file, self._contents
        with collector_paused():
            roster = contents.roster
            verdict = verdict_of(contents)
            return StudySummary(
                status=status_of(contents),
                decision=verdict.summary,
                chart=ratio_chart(verdict.evidence, verdict.decision),
                settings=contents.settings,
                attention=self.attention(),
                effort=effort_of(file),
                askers=[q.reviewer for q in questions(file) if q.state is QuestionState.OPEN],
                missing_clips=sorted(set(contents.clips) - present_links(file).keys()),
                clips=len(contents.clips) + len(uncaptioned_links(file, contents.clips)),
                withdrawn=contents.withdrawn_models,
                trained=[model for model in contents.models if contents.trained_on(model)],
                untrained=list(filter(contents.training.declared_untrained, contents.models)),
                checkpoints=list(contents.lineage.bases),
                held_out=len(contents.training.held_out),
                aliases={roster.names.get(key, key): roster.name_of(key) for key in roster.aliases},
                last_batch=last_batch(file),
                levels={
                    tag: sorted(set(own.values())) for tag, own in sorted(contents.tags.items())
                },
            )
