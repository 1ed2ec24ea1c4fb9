"""Which records go into a pack, a bundle of part of a study, and the bundle of an undo."""

import json
from collections.abc import Container, Iterable, Iterator
from typing import Any

from capreview.store.bundle.lines import CaptionLine, RevisionLine, caption_lines, revision_lines
from capreview.store.chains import chains
from capreview.store.file import StudyFile
from capreview.store.kinds import (
    ASKING,
    KINDS,
    PACKED_SETTINGS,
    REVIEWER,
    Kind,
    Part,
    in_sql,
    kind_named,
)
from capreview.store.letters import id_of, newest_letter


def for_a_pack(
    file: StudyFile,
    person: str,
    captions: Container[str],
    clips: Container[str],
    among: Iterable[RevisionLine],
) -> Iterator[RevisionLine]:
    """Only what the table of kinds lists for a pack, and of that only this reviewer's share."""
    own: dict[Part, Container[str]] = {
        Part.OWNER: [person],
        Part.CAPTION: captions,
        Part.CLIP: clips,
        Part.SETTING: PACKED_SETTINGS,
        Part.LETTER: [id_of(newest_letter(file, person))],
    }
    replaced = set(_replaced(file))
    for line in among:
        kind = kind_named(line.kind)
        if kind.packed is not None and line.id not in replaced:
            key = json.loads(line.key)
            if all(kind.part(key, part) in own[part] for part in kind.packed):
                yield line


def lines_of(file: StudyFile, chosen: Iterable[Kind[Any]]) -> list[RevisionLine]:
    """The revisions of these kinds, without their notes."""
    rows = file.rows(
        f"SELECT id, kind, key, parents, content FROM revisions WHERE kind IN {in_sql(*chosen)}"
        " ORDER BY kind, key, id"
    )
    return [RevisionLine._make([*row, []]) for row in rows]


def _replaced(file: StudyFile) -> Iterator[str]:
    """The revisions that stay behind. A chain whose head does not name all the rest goes whole,
    since the head would not be seen to replace the one that a reviewer has."""
    for kind in KINDS.values():
        for each in chains(file, kind) if kind.packed_alone else ():
            earlier = {revision.id for revision in each.revisions[:-1]}
            if earlier.issubset(each.head.parents):
                yield from earlier


def for_a_batch(file: StudyFile, batch: int) -> tuple[Iterator[CaptionLine], list[RevisionLine]]:
    """What an import or merge brought, and what that refers to, so that it can be merged alone."""

    def ids(sql: str) -> set[str]:
        return {identity for (identity,) in file.rows(sql, [batch])}

    brought = ids(
        "SELECT id FROM revisions WHERE batch = ?1"
        " UNION SELECT revision FROM notes WHERE batch = ?1"
    )
    referred_to = (ASKING.name, REVIEWER.name)
    lines = [
        each for each in revision_lines(file) if each.id in brought or each.kind in referred_to
    ]
    captions = ids("SELECT id FROM captions WHERE ?1 IN (batch, named_in)")
    captions.update(json.loads(e.key)[0] for e in lines if kind_named(e.kind).about_a_caption)
    return (line for line in caption_lines(file) if line.id in captions), lines


def for_an_export(
    file: StudyFile, person: str | None, captions: Container[str] | None
) -> Iterator[RevisionLine]:
    """All but what is about other captions than these, or is another person's than this one's."""
    roster = file.contents.roster
    for line in revision_lines(file):
        if person is None and captions is None:
            yield line
            continue
        kind, key = kind_named(line.kind), json.loads(line.key)
        if captions is not None and kind.about_a_caption and key[0] not in captions:
            continue
        owner = kind.part(key, Part.OWNER)
        theirs = not kind.is_work if owner is None else roster.person(owner) == person
        if person is None or theirs:
            yield line
