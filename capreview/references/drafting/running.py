"""A run over many clips, which adds each draft to the output as it is finished."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from capreview.asking.pipeline import UNANSWERED_IN_A_ROW, Brake, in_parallel
from capreview.errors import Refusal
from capreview.figures.numbers import money
from capreview.formats.parsing.json_text import Record
from capreview.progress import Progress, no_progress
from capreview.references.drafting.drafter import ClipDraft, Drafter
from capreview.references.drafting.journal import JournalEntry
from capreview.references.drafting.order import NamedModel
from capreview.references.drafting.plan import DraftPlan, output_so_far
from capreview.references.rules import problems_of
from capreview.words import count, listed


@dataclass(slots=True)
class DraftTally:
    """What a run has done."""

    left: int
    """The clips that another run would ask about."""
    failed: dict[str, str]
    warnings: list[str]
    drafted: list[Record] = field(default_factory=list)
    spent: dict[NamedModel, Counter[str]] = field(default_factory=dict)
    fatal: str = ""
    """Why it could not go on, if it could not."""

    def summary(self) -> str:
        """What was added, and what was not."""
        failed = f", {len(self.failed):,} failed" * bool(self.failed)
        left = f", {self.left:,} left for the next run" * bool(self.left)
        return f"{count(len(self.drafted), 'clip')} drafted{failed}{left}."

    def details(self) -> list[str]:
        """What each model took, and what the rules still find."""
        told = [_spending(model, spent) for model, spent in self.spent.items() if spent]
        if remaining := sum(len(problems_of(video)) for video in self.drafted):
            told.append(f"`capreview reference check` lists {count(remaining, 'warning')} in them.")
        return told


def draft_references(plan: DraftPlan, brake: Brake, progress: Progress = no_progress) -> DraftTally:
    """An error that ends the run is in the tally's `fatal`, beside what was kept before it."""
    order, journal = plan.order, plan.journal
    tally = DraftTally(len(plan.clips), dict(plan.failed), [*plan.warnings])
    if plan.clips:
        journal.check_writable()
    for name in plan.clips:
        if order.retry_failed and (failed := journal.failures.get(name)):
            journal.keep(JournalEntry(name, failed.track))
    jobs, in_a_row = (ClipDraft(name, path) for name, path in plan.clips.items()), 0
    with closing(Drafter(order, journal, lambda: bool(brake.presses or tally.fatal))) as drafter:
        at_a_time = order.writer.server.jobs
        drafts = in_parallel(jobs, drafter.prepare, drafter.steps, at_a_time, brake, drafter.stop)
        progress(0, len(plan.clips))
        try:
            with closing(drafts):
                for done, draft in enumerate(drafts, 1):
                    if draft.bad_file and (brake.presses or tally.fatal):
                        continue
                    _take(tally, draft, plan)
                    in_a_row = in_a_row + 1 if draft.no_reply else 0
                    if draft.no_reply:
                        server, cause = draft.no_reply
                        if in_a_row >= UNANSWERED_IN_A_ROW or not server.has_answered:
                            tally.fatal = f"{server.name}: it gives no reply ({cause})."
                            drafter.stop()
                    progress(done, len(plan.clips))
        except Refusal as refusal:
            tally.fatal = str(refusal)
    tally.spent = drafter.spent
    tally.warnings += [f"{name} has no draft: {cause}" for name, cause in tally.failed.items()]
    for server in drafter.servers:
        if server.uploads:
            kept = listed(sorted(server.uploads))
            tally.warnings.append(f"{server.name}: the uploads {kept} could not be deleted.")
    return tally


def _take(tally: DraftTally, draft: ClipDraft, plan: DraftPlan) -> None:
    if draft.no_reply:
        tally.warnings.append(f"No reply about {draft.video_path}: {draft.no_reply[1]}.")
        return
    if draft.bad_file:
        tally.warnings.append(draft.bad_file)
    elif draft.failure:
        tally.failed[draft.video_path] = draft.failure
    else:
        # Read afresh, since a person may be correcting the earlier drafts meanwhile.
        file = output_so_far(plan.order.output)
        if all(video.get("video_path") != draft.video_path for video in file.videos):
            file.videos.append(draft.video)
            file.write()
            tally.drafted.append(draft.video)
            tally.warnings += [f"{draft.video_path}: {remark}" for remark in draft.remarks]
    tally.left -= 1


def _spending(model: NamedModel, spent: Counter[str]) -> str:
    told = f"{model.name}: {count(spent['requests'], 'request')}"
    if spent["in"] or spent["out"]:
        told += f", {spent['in']:,} tokens in and {spent['out']:,} out"
        if price := model.server.price:
            told += f", at a cost of {money(price.cost(spent['in'], spent['out']) or 0)}"
    return f"{told}."
