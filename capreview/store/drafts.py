"""Unfinished passes. They stay in the file where they were typed, and never travel."""

import json
from itertools import count
from typing import Any

import msgspec

from capreview.core.model.attention import Attention
from capreview.core.model.caption import Pass
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.review import Doubt
from capreview.core.model.tasks import Task
from capreview.store.connection import Connection

MOST_STORED_WHOLE = 100
"""Of a pass with more windows, those not yet reached are left out, so that a write stays quick."""


class _StoredDraft(msgspec.Struct):
    pieces: tuple[Piece, ...]
    cursor: int
    segmentation: bool
    skip_note: str
    active_ms: int
    played: tuple[tuple[int, int], ...]
    unsure: tuple[Doubt, ...] = ()


def keep_draft(file: Connection, reviewer: str, task: Task, draft: Draft, given: Attention) -> None:
    """Store a draft, in place of any earlier one of that pass."""
    pieces = draft.pieces
    if len(pieces) > MOST_STORED_WHOLE:
        kept = {draft.cursor, *(p.id for repair in draft.repairs() for p in repair.pieces)}
        pieces = tuple(p for p in pieces if p.seen or p.modes or not p.sources or p.id in kept)
    stored = _StoredDraft(
        pieces,
        draft.cursor,
        draft.segmentation,
        draft.skip_note,
        given.active_ms,
        given.played,
        draft.unsure,
    )
    content = msgspec.to_builtins(stored)
    # The standard library's JSON takes even half a character, which a paste can leave.
    file.run(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)",
        [reviewer, task.caption.id, task.which.value, json.dumps(content), draft.has_work],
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


def _upgraded(content: dict[str, Any]) -> dict[str, Any]:
    """A stored draft in today's shape. Older studies keep `choices` in a list, by piece id."""
    choices = dict(content.pop("choices", ()))
    for piece in content["pieces"]:
        piece.setdefault("choices", choices.get(piece["id"], ()))
    return content


def _read(task: Task, written: str) -> tuple[Draft, Attention]:
    stored = msgspec.convert(_upgraded(json.loads(written)), _StoredDraft)
    originals, pieces = task.caption.originals(task.which), list(stored.pieces)
    used = {source for piece in pieces for source in piece.sources}
    taken = {piece.id for piece in pieces}
    ids = (identity for identity in count() if identity not in taken)
    pieces += [
        Piece(next(ids), (source,), window.start, window.end, window.text)
        for source, window in enumerate(originals)
        if source not in used
    ]
    draft = Draft(
        task.which,
        originals,
        (),
        stored.cursor,
        stored.segmentation,
        stored.skip_note,
        stored.unsure,
    )
    return draft.with_pieces(pieces), Attention(stored.active_ms, stored.played)
