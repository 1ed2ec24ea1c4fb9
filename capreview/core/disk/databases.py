"""Reaching a file that may be a live database.

On Linux and macOS, closing any handle on a file drops every lock that the process holds on it.
SQLite knows that, and keeps its own handles open. So nothing else may open a study.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from capreview.core.errors import unreadable

SQLITE_MAGIC = b"SQLite format 3\0"
ZIP_MAGIC = b"PK"
_HEADER_BYTES = 100


def sqlite_address(absolute: PurePath) -> str:
    """The path as a URI. A share's server stays in the path, since SQLite refuses a host."""
    path = absolute.as_posix()
    return "file://" + quote(os.fsencode(path if path.startswith("/") else f"/{path}"), safe="/:")


def is_database(path: Path) -> bool:
    """Whether SQLite takes the file for one of its own. It neither locks nor waits."""
    if not path.is_file() or path.stat().st_size < _HEADER_BYTES:
        return False
    address = f"{sqlite_address(path.absolute())}?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        # A database looks malformed from outside while it is being written.
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    return True


def first_bytes(path: Path) -> bytes:
    """The start of a file, which tells its kind."""
    try:
        if is_database(path):
            return SQLITE_MAGIC
        with path.open("rb") as file:
            return file.read(len(SQLITE_MAGIC))
    except OSError as error:
        raise unreadable(path, error) from error


def is_bundle(path: Path) -> bool:
    """Whether a file that was given as a study is a zip, as packs and bundles are."""
    return first_bytes(path).startswith(ZIP_MAGIC)
