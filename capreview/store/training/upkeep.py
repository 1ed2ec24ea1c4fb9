"""The two changes to an export's record that are no new revision."""

from capreview.core.model.identity import canonical
from capreview.store import kinds
from capreview.store.connection import Connection


def keep_through_undo(file: Connection, key: kinds.Key) -> None:
    """Make an export's record the study's own, even if a merge brought the same one first."""
    sql = "UPDATE revisions SET batch = NULL WHERE kind = ? AND key = ?"
    file.run(sql, [kinds.EXPORT.name, canonical(key)])


def forget_export(file: Connection, number: int) -> None:
    """Remove the revision in this row, of an export whose files could not be put in place."""
    own = "FROM revisions WHERE number = ?"
    file.run(f"DELETE FROM notes WHERE revision IN (SELECT id {own})", [number])
    file.run(f"DELETE {own}", [number])
