"""The user's folders, and the data files that ship with the package."""

import os
from pathlib import Path

import appdirs

APP = "capreview"


def settings_folder() -> Path:
    """Where the preferences are kept."""
    return _moved("XDG_CONFIG_HOME") or Path(appdirs.user_config_dir(APP, False))


def data_folder() -> Path:
    """Where the demo and the work done on packs are kept."""
    return _moved("XDG_DATA_HOME") or Path(appdirs.user_data_dir(APP, False))


def cache_folder() -> Path:
    """Where what can be made again is kept."""
    return _moved("XDG_CACHE_HOME") or Path(appdirs.user_cache_dir(APP, False))


def log_folder() -> Path:
    """Where the log of errors is kept."""
    cache = _moved("XDG_CACHE_HOME")
    return cache / "log" if cache else Path(appdirs.user_log_dir(APP, False))


def follows_xdg() -> bool:
    """Whether the `XDG_*` variables move the user's folders."""
    # Elsewhere they may be set for other programs, and following them would hide saved work.
    return appdirs.system not in ("win32", "darwin") or os.environ.get("CAPREVIEW_XDG") == "1"


def _moved(variable: str) -> Path | None:
    base = os.environ.get(variable)
    return Path(base, APP) if base and follows_xdg() else None


def shipped(relative: str) -> Path:
    """A file under `ui/` or `resources/`: inside the package once built, else beside it."""
    package = Path(__file__).resolve().parents[2]
    beside = package.parent / relative
    return beside if (package.parent / "pyproject.toml").exists() else package / relative
