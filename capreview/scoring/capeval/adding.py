"""Adding checklists to a study, and drawing the sample for an audit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from capreview.core.errors import Refusal
from capreview.core.model.identity import digest
from capreview.formats.findings import Findings
from capreview.scoring.capeval.files import Sheet, warn_of_unlisted
from capreview.scoring.capeval.items import Item, numbered_questions
from capreview.scoring.capeval.stored import Checklists
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.records import Answer, AuditRecord, ChecklistRecord, JudgedRecord
from capreview.store.writer import Writer

AnyItem = TypeVar("AnyItem", bound=Item)


def add_checklists(
    writer: Writer, lists: Mapping[str, Sequence[Item]], clips: Sequence[str], findings: Findings
) -> int:
    """Store the checklists of the study's clips, and return how many items they got."""
    warn_of_unlisted(clips, lists, findings)
    own = {clip: lists[clip] for clip in clips if lists.get(clip)}
    for clip, items in own.items():
        writer.revise(
            kinds.CHECKLIST,
            (clip,),
            ChecklistRecord(tuple((i.group, i.tags, i.question) for i in items)),
        )
    return sum(map(len, own.values()))


def begin_audit(
    file: StudyFile, sheets: Sequence[Sheet], size: int, seed: int, source: Path
) -> int:
    """Store a judge's verdicts, and draw those that people are to judge blind. Returns how many."""
    contents, writer = file.contents, Writer(file)
    lists, captions = Checklists(contents), {(e.clip, e.model): c for c, e in contents.live.items()}
    pool = []
    for sheet in sheets:
        caption = captions.get((sheet.clip, sheet.model), "")
        known = _by_question(lists.items.get(caption, ()))
        verdicts: dict[str, Answer] = {
            known[question].key: sheet.verdicts[item.number].value
            for question, item in _by_question(sheet.items).items()
            if question in known and item.number in sheet.verdicts
        }
        if verdicts:
            writer.revise(kinds.JUDGED, (caption,), JudgedRecord(verdicts))
            pool += [(caption, key) for key in verdicts]
    if not pool:
        raise Refusal(
            f"{source}: none of its verdicts is on a model, image and question of {file.path}. "
            "Import the same captions, under the same name, with --checklist."
        )
    drawn = sorted(pool, key=lambda each: digest(f"{seed} {each[0]} {each[1]}"))[:size]
    set_sample(file, drawn)
    return len(drawn)


def _by_question(items: Sequence[AnyItem]) -> dict[tuple[str, int], AnyItem]:
    return dict(zip(numbered_questions(item.question for item in items), items, strict=True))


def set_sample(file: StudyFile, drawn: Sequence[tuple[str, str]]) -> None:
    """Store the items drawn for an audit. With none, people are asked every item again."""
    writer, by_caption = Writer(file), defaultdict(list)
    for caption, key in drawn:
        by_caption[caption].append(key)
    for caption in sorted({*by_caption, *(c for c, _ in Checklists(file.contents).sample)}):
        writer.revise(kinds.AUDIT, (caption,), AuditRecord(tuple(sorted(by_caption[caption]))))
