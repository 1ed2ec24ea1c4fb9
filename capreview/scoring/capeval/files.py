"""CAPEval's checklist file, and its file of verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from capreview.core.errors import BadValue, Refusal
from capreview.core.words import count, listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.parsing.json_text import Record, json_records
from capreview.formats.parsing.text import read_text
from capreview.formats.parsing.values import clip_of, name_of, position_of, text_of
from capreview.scoring.capeval.items import Item, Verdict

GROUPS = [
    f"{name}_checklist"
    for name in (
        "instance",
        "attribute",
        "relation",
        "image",
        "text",
        "human",
        "ui",
        "world_knowledge",
    )
]


@dataclass(frozen=True, slots=True)
class Sheet:
    """One caption's checklist, as far as it has been judged."""

    model: str
    clip: str
    items: Sequence[Item]
    verdicts: Mapping[int, Verdict]
    ok: bool = True
    caption: str = ""


def read_checklists(
    path: Path, findings: Findings, encoding: str | None = None
) -> dict[str, list[Item]]:
    """The items of a checklist file, by clip."""
    found: dict[str, list[Item]] = {}
    for place, record in json_records(path, read_text(path, findings, encoding), findings):
        with findings.record(place):
            clip, items = (
                clip_of(record.get("img_path") or record.get("clip") or record.get("id")),
                _items(record),
            )
            if found.setdefault(clip, items) != items:
                raise BadValue(f"an earlier line gives {quoted(clip)} another checklist.")
    if not any(found.values()) and not findings.problems:
        raise Refusal(f"{path}: it holds no checklist questions.")
    return found


def warn_of_unlisted(
    clips: Sequence[str], lists: Mapping[str, Sequence[Item]], findings: Findings
) -> None:
    """Name the clips that have no checklist."""
    if lacking := [clip for clip in clips if not lists.get(clip)]:
        findings.warnings.append(
            f"There is no checklist for {count(len(lacking), 'clip')}: {listed(lacking)}."
        )


def _items(record: Record) -> list[Item]:
    if record.keys().isdisjoint(GROUPS):
        raise BadValue(f'there is no checklist here, such as "{GROUPS[0]}".')
    items: list[Item] = []
    for group in GROUPS:
        for entry in _objects(record.get(group) or [], group):
            question = text_of(
                entry.get("Question", entry.get("question", ...)) or "", "Question"
            ).strip()
            if question:
                items.append(
                    Item(len(items), group, _tags(entry.get("Tags", entry.get("tags"))), question)
                )
    return items


def _tags(value: Any) -> str:
    return text_of(",".join(map(str, value)) if isinstance(value, list) else value or "", "tag")


def _objects(value: Any, key: str) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise BadValue(f'"{key}" is not a list of objects.')
    return value


def read_verdicts(path: Path, findings: Findings, encoding: str | None = None) -> list[Sheet]:
    """The sheets in a file of verdicts. For each model and image, the last `ok` row stands."""
    found: dict[tuple[str, str], Sheet] = {}
    for place, record in json_records(path, read_text(path, findings, encoding), findings):
        with findings.record(place):
            sheet = _sheet(record, path.stem)
            if earlier := found.get(key := (sheet.model, sheet.clip)):
                findings.gather(
                    "a model and image are given again, and the last good row counts.", place
                )
            if sheet.ok or not earlier:
                found[key] = sheet
    return list(found.values())


def _sheet(record: Record, model: str) -> Sheet:
    ok, items, verdicts = record.get("status", "ok") == "ok", {}, {}
    for number, each in enumerate(
        _objects(record.get("checklist_items", None if ok else []), "checklist_items")
    ):
        index = position_of(each.get("item_index", number), "item_index")
        question = text_of(each.get("question") or "", "question").strip()
        items[index] = Item(
            index, str(each.get("checklist_type", "")), _tags(each.get("tags")), question
        )
    for each in _objects(record.get("gt_verdicts", None if ok else []), "gt_verdicts"):
        index, word = (
            position_of(each.get("item_index"), "item_index"),
            str(each.get("verdict")).strip().lower().replace(" ", "_"),
        )
        if index in items and index not in verdicts and word in list(Verdict):
            verdicts[index] = Verdict(word)
        elif ok:
            raise BadValue(
                f"item {index} is unknown or repeated, "
                f"or {quoted(word)} is not yes, no or not_mentioned."
            )
    if ok and len(verdicts) < len(items):
        raise BadValue(
            f'its status is "ok", but item {min(items.keys() - verdicts.keys())} has no verdict.'
        )
    named, clip = name_of(record.get("model_id") or model, "model"), clip_of(record.get("image_id"))
    return Sheet(named, clip, list(items.values()), verdicts, ok, str(record.get("caption") or ""))


def verdict_record(sheet: Sheet) -> Record:
    """A sheet as one line of CAPEval's file of verdicts."""
    said = list(sheet.verdicts.values())
    return {
        "model_id": sheet.model,
        "image_id": sheet.clip,
        "caption": sheet.caption,
        "status": "ok" if sheet.ok else "incomplete",
        **{f"{verdict}1": said.count(verdict) for verdict in Verdict},
        "total1": len(said),
        "checklist_items": [
            {
                "item_index": i.number,
                "checklist_type": i.group,
                "tags": i.tags,
                "question": i.question,
            }
            for i in sheet.items
        ],
        "gt_verdicts": [{"item_index": n, "verdict": v.value} for n, v in sheet.verdicts.items()],
    }
