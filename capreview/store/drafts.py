"""Unfinished passes. They stay in the file where they were typed, and never travel."""

import json

import msgspec

from capreview.model.attention import Attention
from capreview.model.caption import Pass
from capreview.model.draft import Draft, Piece
from capreview.model.tasks import Task
from capreview.store.connection import Connection


class _StoredDraft(msgspec.Struct):
    pieces: tuple[Piece, ...]
    cursor: int
    segmentation: bool
    skip_note: str
    active_ms: int
    played: tuple[tuple[int, int], ...]


def keep_draft(file: Connection, reviewer: str, task: Task, draft: Draft, given: Attention) -> None:
    """Store a draft, in place of any earlier one of that pass."""
    stored = _StoredDraft(
        draft.pieces,
        draft.cursor,
        draft.segmentation,
        draft.skip_note,
        given.active_ms,
        given.played,
    )
    # The standard library's JSON takes even half a character, which a paste can leave.
    content = msgspec.to_builtins(stored)
    edited = bool(draft.review.changes or draft.skip_note)
    file.run(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)",
        [reviewer, task.caption.id, task.which.value, json.dumps(content), edited],
    )


def drop_draft(file: Connection, reviewer: str, task: Task) -> None:
    """Forget a reviewer's draft of a pass."""
    file.run(
        "DELETE FROM drafts WHERE reviewer = ? AND caption = ? AND pass = ?",
        [reviewer, task.caption.id, task.which.value],
    )


def kept_drafts(
    file: Connection, reviewer: str, tasks: list[Task]
) -> dict[tuple[str, Pass], tuple[Draft, Attention]]:
    """A reviewer's stored drafts of these tasks, each with the attention that it has had."""
    rows = file.rows("SELECT caption, pass, content FROM drafts WHERE reviewer = ?", [reviewer])
    written = {(caption, which): content for caption, which, content in rows}
    return {task.key: _read(task, written[task.key]) for task in tasks if task.key in written}


def _read(task: Task, written: str) -> tuple[Draft, Attention]:
    stored = msgspec.convert(json.loads(written), _StoredDraft)
    originals = task.caption.originals(task.which)
    draft = Draft(
        task.which, originals, stored.pieces, stored.cursor, stored.segmentation, stored.skip_note
    )
    return draft, Attention(stored.active_ms, stored.played)
