"""Adding checklists to a study, drawing an audit's sample, and one person's judging. No Qt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from capreview.checklists.files import Sheet
from capreview.checklists.items import Item, Verdict
from capreview.checklists.stored import Checklists
from capreview.errors import Refusal
from capreview.formats.findings import Findings
from capreview.model.caption import Caption, Pass
from capreview.model.identity import digest
from capreview.model.tasks import tasks_for
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.kinds import Kind
from capreview.store.links import present_links
from capreview.store.writer import Writer
from capreview.words import count, listed


def add_checklists(
    writer: Writer, lists: Mapping[str, Sequence[Item]], clips: Sequence[str], findings: Findings
) -> int:
    """Returns how many items the study's clips got."""
    if lacking := [clip for clip in clips if not lists.get(clip)]:
        findings.warnings.append(
            f"There is no checklist for {count(len(lacking), 'clip')}: {listed(lacking)}."
        )
    own = {clip: lists[clip] for clip in clips if lists.get(clip)}
    for clip, items in own.items():
        writer.revise(
            Kind.CHECKLIST, (clip,), {"items": [[i.group, i.tags, i.question] for i in items]}
        )
    return sum(map(len, own.values()))


def begin_audit(
    file: StudyFile, sheets: Sequence[Sheet], size: int, seed: int, source: Path
) -> int:
    """Store a judge's verdicts, and draw those that people are to judge blind. Returns how many."""
    contents, writer = Contents(file), Writer(file)
    lists, captions = Checklists(contents), {(e.clip, e.model): c for c, e in contents.live.items()}
    pool = []
    for sheet in sheets:
        caption = captions.get((sheet.clip, sheet.model), "")
        known = {item.key for item in lists.items.get(caption, ())}
        verdicts = {
            i.key: sheet.verdicts[i.number].value
            for i in sheet.items
            if i.key in known and i.number in sheet.verdicts
        }
        if verdicts:
            writer.revise(Kind.JUDGED, (caption,), {"verdicts": verdicts})
            pool += [(caption, key) for key in verdicts]
    if not pool:
        raise Refusal(
            f"{source}: none of its verdicts is on a model, image and question of {file.path}. "
            "Import the same captions, under the same name, with --checklist."
        )
    drawn = sorted(pool, key=lambda each: digest(f"{seed} {each[0]} {each[1]}"))[:size]
    set_sample(file, drawn)
    return len(drawn)


def set_sample(file: StudyFile, drawn: Sequence[tuple[str, str]]) -> None:
    """With none, people are asked every item again."""
    writer, by_caption = Writer(file), defaultdict(list)
    for caption, key in drawn:
        by_caption[caption].append(key)
    for caption in sorted({*by_caption, *(c for c, _ in Checklists(Contents(file)).sample)}):
        writer.revise(Kind.AUDIT, (caption,), {"items": sorted(by_caption[caption])})


class ChecklistSession:
    """Each verdict is on disk before the next item shows."""

    def __init__(self, file: StudyFile, reviewer: str) -> None:
        contents = Contents(file)
        lists, person = Checklists(contents), contents.roster.person_named(reviewer)
        self.file, self.reviewer = file, contents.roster.names.get(person, reviewer)
        self.paths = present_links(file)
        own = lists.asked.keys() & contents.assignments.get(person, lists.asked.keys())
        tasks = tasks_for(person, (contents.captions[caption] for caption in own))
        first: dict[Caption, Pass] = {task.caption: task.which for task in tasks}
        self.steps = [(caption, item) for caption in first for item in lists.asked[caption.id]]
        self.given = [lists.verdicts.get((c.id, i.key), {}).get(person) for c, i in self.steps]
        self.at = self._next_owed(0)
        """Past the last step once all are judged."""
        self._undo: list[tuple[int, Verdict | None]] = []

    @property
    def finished(self) -> bool:
        return self.at == len(self.steps)

    def give(self, verdict: Verdict) -> None:
        was = self.given[self.at]
        self._save(self.at, verdict)
        self._undo.append((self.at, was))
        self.at = self._next_owed(self.at)

    def undo(self) -> bool:
        if not self._undo:
            return False
        self._save(*self._undo[-1])
        self.at = self._undo.pop()[0]
        return True

    def move(self, by: int) -> None:
        self.at = max(0, min(len(self.steps) - (None in self.given), self.at + by))

    def move_caption(self, way: int) -> None:
        starts = [
            n for n, (c, _) in enumerate(self.steps) if n == 0 or c is not self.steps[n - 1][0]
        ]
        beyond = [n for n in starts if (n - self.at) * way > 0]
        self.at = beyond[0 if way > 0 else -1] if beyond else self.at

    def _next_owed(self, start: int) -> int:
        order = [*range(start, len(self.steps)), *range(start)]
        return next((n for n in order if self.given[n] is None), len(self.steps))

    def _save(self, step: int, verdict: Verdict | None) -> None:
        caption, item = self.steps[step]
        with self.file.transaction():
            writer = Writer(self.file)
            key = (caption.id, item.key, writer.enrol(self.reviewer))
            writer.revise(Kind.VERDICT, key, {"verdict": verdict and verdict.value})
            self.file.set_local("reviewer", self.reviewer)
        self.given[step] = verdict
