"""Finished passes that were changed at the desk, and neither saved again nor discarded."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.tasks import tasks_for
from capreview.core.words import count, quoted
from capreview.store.file import StudyFile
from capreview.store.own_work import RULINGS, OwnWork

MOST_NAMED = 10


class UnsavedEdit(Struct, frozen=True):
    """One such pass. It names no model, since a reviewer may read it."""

    reviewer: str
    caption: Caption
    which: Pass
    is_ruling: bool
    command: str
    """The one that opens the desk at it."""

    def __str__(self) -> str:
        what = f"the ruling on the {self.which}" if self.is_ruling else f"the {self.which}"
        return (
            f"{self.reviewer} has an unsaved edit of {what} of the clip "
            f"{quoted(self.caption.clip)}. Save or discard it with `{self.command}`."
        )


def unsaved_edits(file: StudyFile, person: str | None = None) -> list[UnsavedEdit]:
    """Everyone's, or those of the person with this key. A withdrawn caption has none."""
    contents = file.contents
    drafted: dict[str, set[str]] = defaultdict(set)
    for key, caption in list(file.rows("SELECT reviewer, caption FROM drafts")):
        if caption in contents.live and person in (None, owner := contents.roster.person(key)):
            drafted[owner].add(caption)
    found = []
    for owner, captions in sorted(drafted.items()):
        own, ruling = OwnWork(file, owner, captions), owner == RULINGS
        name = (file.local("lead") or "lead") if ruling else contents.roster.name_of(owner)
        verb = "adjudicate" if ruling else "open"
        command = shlex.join(["capreview", verb, str(file.path), "--reviewer", name])
        drafts = own.drafts(tasks_for(owner, map(contents.captions.__getitem__, captions)))
        found += [
            UnsavedEdit(name, contents.captions[key[0]], key[1], ruling, command)
            for key, (draft, _) in drafts.items()
            if own.is_edit(key, draft)
        ]
    return found


def refuse_unsaved(file: StudyFile, edits: Sequence[UnsavedEdit], undone: str) -> None:
    """Refuse if there are any. `undone` is what was not done, such as "exported"."""
    if edits:
        lines = [f"{file.path}: nothing was {undone}, since it would lack the latest changes."]
        lines += map(str, edits[:MOST_NAMED])
        if rest := edits[MOST_NAMED:]:
            lines.append(f"And {count(len(rest), 'more edit')}, which `capreview status` lists.")
        raise Refusal("\n".join(lines))
