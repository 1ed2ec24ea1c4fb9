"""A random name for this copy of the app, so that a lead can tell two laptops apart."""

import secrets

from capreview.core.disk.folders import data_folder
from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal


def installation() -> str:
    """This copy's name, made on first use. It is "unknown" if it cannot be saved."""
    path = data_folder() / "installation"
    try:
        return path.read_text(encoding="ascii").strip()
    except (OSError, UnicodeDecodeError):
        name = secrets.token_hex(6)
    try:
        write_text(path, name)
    except Refusal:
        return "unknown"
    return name
