"""The tables of a study, format version 1."""

from pathlib import Path

from capreview.core.errors import Refusal

FORMAT_VERSION = 1
APPLICATION_ID = 0x43415052  # "CAPR"
PACK_REVIEWER = "pack reviewer"
"""The local value that marks a file as the work on a pack, and names its reviewer."""

TABLES = (
    # Records. They never change, and they travel in bundles.
    """CREATE TABLE captions (
        id TEXT PRIMARY KEY,
        clip TEXT NOT NULL,
        model TEXT,
        content TEXT NOT NULL,
        batch INTEGER,
        named_in INTEGER
    )""",
    """CREATE TABLE revisions (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        parents TEXT NOT NULL,
        content TEXT NOT NULL,
        batch INTEGER,
        UNIQUE (kind, key, id)
    )""",
    """CREATE TABLE notes (
        revision TEXT NOT NULL,
        note TEXT NOT NULL,
        batch INTEGER,
        PRIMARY KEY (revision, note)
    ) WITHOUT ROWID""",
    # Figures, computed on this computer from the records.
    """CREATE TABLE repairs (
        revision INTEGER NOT NULL REFERENCES revisions (number),
        position INTEGER NOT NULL,
        sources TEXT NOT NULL,
        modes TEXT NOT NULL,
        kept INTEGER NOT NULL,
        removed INTEGER NOT NULL,
        inserted INTEGER NOT NULL,
        retention REAL NOT NULL,
        severity TEXT NOT NULL,
        repair TEXT NOT NULL,
        overlap REAL,
        method INTEGER NOT NULL,
        PRIMARY KEY (revision, position)
    ) WITHOUT ROWID""",
    # Local to this file.
    "CREATE TABLE local (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE links (
        number INTEGER PRIMARY KEY,
        clip TEXT NOT NULL,
        path TEXT NOT NULL,
        batch INTEGER
    )""",
    "CREATE TABLE batches (id INTEGER PRIMARY KEY, what TEXT NOT NULL, at TEXT NOT NULL)",
    """CREATE TABLE drafts (
        reviewer TEXT NOT NULL,
        caption TEXT NOT NULL,
        pass TEXT NOT NULL,
        content TEXT NOT NULL,
        edited INTEGER NOT NULL,
        PRIMARY KEY (reviewer, caption, pass)
    )""",
)


def refuse_if_newer(path: Path, version: int) -> None:
    """Refuse a study or bundle that this release would read wrongly."""
    if version > FORMAT_VERSION:
        raise Refusal(
            f"{path}: it was saved by a newer capreview (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Update capreview to open it."
        )
