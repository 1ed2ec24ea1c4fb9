"""A run of `reference draft`, which adds each draft to the output as it is finished."""

from collections.abc import Iterator

from capreview.core.words import count
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.drafting.drafter import ClipDraft, Drafter
from capreview.scoring.omnicap.references.drafting.journal import JournalEntry
from capreview.scoring.omnicap.references.drafting.plan import DraftPlan, output_so_far
from capreview.scoring.omnicap.references.rules import problems_of
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.asking.runner import Runner, Told
from capreview.servers.asking.tally import RunTally
from capreview.servers.server import ModelServer


class DraftRun(Runner[ClipDraft]):
    """Has the order's models draft the plan's clips."""

    def __init__(self, plan: DraftPlan, brake: CancelToken) -> None:
        """Refuses if the replies could not be kept, before anything is paid for."""
        super().__init__(plan.clips, plan.order.writer.server.jobs, brake)
        self._plan, journal = plan, plan.journal
        if plan.clips:
            journal.check_writable()
        for name in plan.clips:
            if plan.order.retry_failed and (failed := journal.failures.get(name)):
                journal.keep(JournalEntry(name, failed.track))
        self._drafter = Drafter(plan.order, journal, self.is_stopping)
        self.tally.spent += self._drafter.spent.values()
        self.drafted: list[Record] = []
        self.failed = dict(plan.failed)
        """Why each clip failed, in this run or an earlier one."""

    @property
    def servers(self) -> list[ModelServer]:
        return self._drafter.servers

    def unanswered_before(self) -> set[str]:
        return self._plan.journal.unanswered

    def prepare(self, clip: str) -> ClipDraft:
        return self._drafter.prepare(ClipDraft(clip, self._plan.clips[clip]))

    def steps(self, work: ClipDraft) -> Iterator[ClipDraft]:
        return self._drafter.steps(work)

    def silent_server(self, work: ClipDraft) -> ModelServer:
        assert work.silent_server
        return work.silent_server

    def keep(self, work: ClipDraft) -> None:
        if work.no_reply:
            self._plan.journal.note_unanswered(work.clip)
        elif work.too_few_frames:
            self.tally.held_back += 1
            self.tally.warnings.append(work.too_few_frames)
        elif work.failure:
            self.tally.failures += 1
            self.failed[work.clip] = work.failure
        else:
            self._add(work)
            self.tally.added += 1

    def run(self, told: Told) -> RunTally:
        warnings = super().run(told).warnings
        warnings += [f"{name} has no draft: {cause}" for name, cause in self.failed.items()]
        return self.tally

    def summary(self) -> str:
        """What was added, and what was not."""
        failed = f", {len(self.failed):,} failed" if self.failed else ""
        left = f", {self.tally.left:,} left for the next run" if self.tally.left else ""
        return f"{count(len(self.drafted), 'clip')} drafted{failed}{left}."

    def details(self) -> Iterator[str]:
        """What each model took, and what the rules still find."""
        for model, spent in self._drafter.spent.items():
            if spent.requests:
                took = filter(None, [count(spent.requests, "request"), spent.in_words()])
                yield f"{model.name}: {', '.join(took)}."
        if remaining := sum(len(problems_of(video)) for video in self.drafted):
            yield f"`capreview reference check` lists {count(remaining, 'warning')} in them."

    def _add(self, draft: ClipDraft) -> None:
        self._plan.journal.note_cast(draft.clip, self._plan.order.cast)
        # Read afresh, since a person may be correcting the earlier drafts meanwhile.
        file = output_so_far(self._plan.order.output)
        if all(video.get("video_path") != draft.clip for video in file.videos):
            file.videos.append(draft.video)
            file.write()
            self.drafted.append(draft.video)
            self.tally.warnings += [f"{draft.clip}: {remark}" for remark in draft.remarks]
