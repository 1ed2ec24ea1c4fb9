"""Letters, which carry the lead's answers and rulings to one reviewer in a pack."""

import msgspec

from capreview.core.model.identity import canonical, digest, reviewer_key
from capreview.core.model.modes import Mode
from capreview.store import kinds
from capreview.store.chains import chains, holds
from capreview.store.file import StudyFile
from capreview.store.records import LetterRecord, Record

EARLIER_GUIDELINES = "earlier guidelines"
EARLIER_MODES = "earlier modes"
GUIDELINES_UNREAD = "guidelines unread"


def id_of(record: Record) -> str:
    """The id of a letter, or of one answer or ruling in it."""
    return digest(canonical(msgspec.to_builtins(record)))


def newest_letter(file: StudyFile, person: str) -> LetterRecord:
    """The last letter written to a person, or an empty one if there is none."""
    letters = (each.head.content for each in chains(file, kinds.LETTER, person))
    return max(letters, key=lambda letter: (letter.number, id_of(letter)), default=LetterRecord())


def has_news(file: StudyFile) -> bool:
    """Whether there may be anything to tell a reviewer. Start-up asks, so it reads little."""
    if not file.pack_reviewer:
        return holds(file, kinds.ANSWER)
    telling = (
        "SELECT 1 FROM revisions WHERE kind = 'letter'"
        """ AND (instr(content, '"caption":') OR instr(content, '"notices":'))"""
    )
    return bool(file.value(telling)) or file.local(EARLIER_GUIDELINES) is not None


def has_read_news(file: StudyFile, reviewer: str) -> bool:
    """Whether a reviewer has been shown news, and none has come since. It reads little."""
    shown = file.local(f"news shown {reviewer_key(reviewer)}")
    return shown is not None and shown == _last_news(file) and not file.local(GUIDELINES_UNREAD)


def note_read_news(file: StudyFile, reviewer: str) -> None:
    """Record that a reviewer has seen all their news. Call inside a transaction."""
    file.set_local(f"news shown {reviewer_key(reviewer)}", _last_news(file))
    file.set_local(GUIDELINES_UNREAD, "")


def _last_news(file: StudyFile) -> str:
    telling = kinds.in_sql(kinds.LETTER, kinds.ANSWER)
    return str(file.value(f"SELECT max(number) FROM revisions WHERE kind IN {telling}"))


def note_changed_guidelines(file: StudyFile, before: str, modes: tuple[Mode, ...]) -> None:
    """Keep the guidelines and modes that the reviewer last knew, to show what a pack changed."""
    if not file.local(GUIDELINES_UNREAD):
        file.set_local(EARLIER_GUIDELINES, before)
        file.set_local(EARLIER_MODES, msgspec.json.encode(modes).decode())
    file.set_local(GUIDELINES_UNREAD, "yes")


def earlier_modes(file: StudyFile) -> tuple[Mode, ...] | None:
    """The failure modes that the reviewer knew, before a pack last changed the guidelines."""
    kept = file.local(EARLIER_MODES)
    return msgspec.json.decode(kept, type=tuple[Mode, ...]) if kept else None
