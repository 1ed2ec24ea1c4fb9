"""One import or merge as a unit, and taking the last one back."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from capreview.core.disk.names import path_from, unused_path
from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.core.words import count
from capreview.store.connection import Connection
from capreview.store.contents import Contents
from capreview.store.figures import regrade
from capreview.store.file import StudyFile
from capreview.store.kinds import KINDS, PASS_KINDS, OnUndo, in_sql
from capreview.store.links import link, links
from capreview.store.writer import now

_PASSES = in_sql(*PASS_KINDS)
_PASSES_SINCE = ("pass saved since", "passes saved since")
_BINDING = [kind for kind in KINDS.values() if kind.on_undo is OnUndo.REFUSE]
_DROPPED = [k for k in KINDS.values() if k.about_a_caption and k.on_undo is OnUndo.DROP]
_LINKS = "links undone with "
_OWN_CAPTIONS = "SELECT id FROM captions WHERE batch = ?1"
_NAMED_AS_PARENT = (
    "SELECT parent.value FROM revisions child, json_each(child.parents) parent"
    " WHERE child.parents != '[]' AND child.batch IS NOT ?1"
)


@dataclass(frozen=True, slots=True)
class Batch:
    """One import or merge."""

    number: int
    what: str
    at: str


@dataclass(frozen=True, slots=True)
class Undone:
    """What taking back a batch removed."""

    batch: Batch
    captions: int
    passes: int
    bundle: Path
    """Where it is kept."""

    def __str__(self) -> str:
        what = f"{count(self.captions, 'caption')} and {count(self.passes, 'pass', 'passes')}"
        kept = f"It is kept in {self.bundle}: merge that to bring it back."
        return f"Took back the {self.batch.what}, with {what}. {kept}"


@contextmanager
def batch_of(file: StudyFile, what: str) -> Iterator[int]:
    """A number to mark records with. A batch that added nothing leaves no trace."""
    number: int = file.value("SELECT coalesce(max(id), 0) + 1 FROM batches")
    before = file.value("SELECT total_changes()")
    yield number
    if file.value("SELECT total_changes()") != before:
        printable = what.encode(errors="replace").decode()
        file.run("INSERT INTO batches VALUES (?, ?, ?)", [number, printable, now()])


def last_batch(file: Connection) -> Batch | None:
    """The import or merge that `undo` would take back."""
    rows = list(file.rows("SELECT id, what, at FROM batches ORDER BY id DESC LIMIT 1"))
    return Batch(*rows[0]) if rows else None


def reviewed_in_last_batch(file: Connection) -> set[str]:
    """The ids of the captions that the last import or merge brought reviews of."""
    rows = file.rows(
        f"SELECT DISTINCT json_extract(key, '$[0]') FROM revisions WHERE kind IN {_PASSES}"
        " AND batch = (SELECT max(id) FROM batches)"
    )
    return {caption for (caption,) in rows}


def undo_batch(file: StudyFile) -> Undone:
    """Call inside a transaction. What is removed is first kept in a bundle beside the study.

    Refuses where work done since would be lost or orphaned.
    """
    batch = last_batch(file)
    if batch is None:
        raise Refusal(f"{file.path}: there is no import or merge to take back.")
    _refuse_if_built_on(file, batch)
    own = [batch.number]
    _keep_what_is_built_on(file, batch)
    # What was said of its captions since goes with them.
    file.run(
        f"UPDATE revisions SET batch = ?1 WHERE kind IN {in_sql(*_DROPPED)}"
        f" AND json_extract(key, '$[0]') IN ({_OWN_CAPTIONS})",
        own,
    )
    bundle, checksum = _write_down(file, batch)
    linked = links(file)
    passes = file.value(
        f"SELECT count(*) FROM revisions WHERE batch = ? AND kind IN {_PASSES}", own
    )
    file.run(
        "DELETE FROM repairs WHERE revision IN (SELECT number FROM revisions WHERE batch = ?)", own
    )
    file.run(f"DELETE FROM drafts WHERE caption IN ({_OWN_CAPTIONS})", own)
    file.run("UPDATE captions SET model = NULL, named_in = NULL WHERE named_in = ?", own)
    for table in ("revisions", "notes", "links"):
        file.run(f"DELETE FROM {table} WHERE batch = ?", own)
    captions = file.run("DELETE FROM captions WHERE batch = ?", own)
    file.run("DELETE FROM batches WHERE id = ?", own)
    regrade(file, file.contents.settings.thresholds)
    # A path means nothing on another computer, so the links wait here and not in the bundle.
    home = file.path.resolve().parent
    lost = {clip: path_from(home, path) for clip, path in linked.items() - links(file).items()}
    file.set_local(_LINKS + checksum, json.dumps(lost))
    return Undone(batch, captions, passes, bundle)


def restore_links(file: StudyFile, checksum: str, batch: int) -> None:
    """If `undo` wrote the bundle with this checksum, link the clips that it unlinked."""
    if lost := file.local(_LINKS + checksum):
        home = file.path.resolve().parent
        link(file, {clip: home / path for clip, path in json.loads(lost).items()}, batch)


def undone_stem(study: Path) -> str:
    """How the name of each bundle that `undo` writes begins."""
    return f"{study.stem}-undone"


@lru_cache(maxsize=1)  # An import may ask for each of its captions.
def only_model_undone(contents: Contents) -> str | None:
    """The model, if `undo` would take back an import of all its captions and of no other work."""
    file = contents.file
    batch = last_batch(file)
    if batch is None or not batch.what.startswith("import"):
        return None
    entries, own = contents.entries, [batch.number]
    captions = {identity for (identity,) in file.rows(_OWN_CAPTIONS, own)}
    models = {entries[identity].model for identity in captions if identity in entries}
    theirs = {identity for identity, entry in contents.live.items() if entry.model in models}
    work = f"SELECT 1 FROM revisions WHERE batch = ? AND kind IN {in_sql(*_BINDING)}"
    if len(models) != 1 or theirs != captions or file.value(work, own):
        return None
    try:
        _refuse_if_built_on(file, batch)
    except Refusal:
        return None
    return models.pop()


def _write_down(file: StudyFile, batch: Batch) -> tuple[Path, str]:
    """Returns the bundle, and its checksum."""
    from capreview.store.bundle.choosing import for_a_batch
    from capreview.store.bundle.reading import ENDING, Bundle
    from capreview.store.bundle.writing import write_bundle

    target = unused_path(file.path.parent, undone_stem(file.path), ENDING)
    with written_whole(target) as scratch:
        write_bundle(scratch, file.study_id, *for_a_batch(file, batch.number))
    return target, Bundle(target).checksum


def _refuse_if_built_on(file: Connection, batch: Batch) -> None:
    def number_of(sql: str) -> int:
        return int(file.value(f"SELECT count(*) FROM {sql}", [batch.number]))

    depends: Counter[tuple[str, str]] = Counter()
    for kind in _BINDING:
        later = f"batch IS NOT ?1 AND json_extract(key, '$[0]') IN ({_OWN_CAPTIONS})"
        depends[_PASSES_SINCE if kind in PASS_KINDS else kind.noun] += number_of(
            f"revisions WHERE kind = '{kind.name}' AND {later}"
        )
    if not depends[_PASSES_SINCE]:
        revised = f"batch = ?1 AND kind IN {_PASSES} AND id IN ({_NAMED_AS_PARENT})"
        depends[_PASSES_SINCE] = number_of(f"revisions WHERE {revised}")
    depends["draft", "drafts"] = number_of(f"drafts WHERE edited AND caption IN ({_OWN_CAPTIONS})")
    for nouns, number in depends.items():
        if number:
            raise Refusal(
                f"{file.path}: the {batch.what} cannot be taken back without losing "
                f"{count(number, *nouns)}. Withdraw a model, or exclude a reviewer, with "
                "`capreview amend` instead."
            )


def _keep_what_is_built_on(file: StudyFile, batch: Batch) -> None:
    """A setting that has been revised since, and the name of a reviewer who has worked since."""
    keep = "UPDATE revisions SET batch = NULL WHERE batch = ?1 AND"
    while file.run(f"{keep} id IN ({_NAMED_AS_PARENT})", [batch.number]):
        pass
    file.run(
        f"{keep} kind = 'reviewer' AND json_extract(key, '$[0]') IN ("
        " SELECT coalesce(json_extract(content, '$.by'), json_extract(key, '$[#-1]'))"
        f" FROM revisions WHERE batch IS NOT ?1 AND kind IN {in_sql(*_BINDING)})",
        [batch.number],
    )
    file.run(
        "UPDATE notes SET batch = NULL WHERE batch = ?1 AND revision IN"
        f" (SELECT id FROM revisions WHERE batch IS NULL AND kind NOT IN {_PASSES})",
        [batch.number],
    )
