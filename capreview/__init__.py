"""Find out how a video captioning model fails, and what would fix it.

The names in `__all__` are the whole public API. Everything else may change between releases.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from capreview.core.edits.measure import measure_edit
from capreview.core.errors import Refusal
from capreview.core.version import VERSION

if TYPE_CHECKING:
    from capreview.study.data_frames import StudyTables

__version__ = VERSION
__all__ = ["Refusal", "measure_edit", "open_study"]


def open_study(path: str | os.PathLike[str]) -> StudyTables:
    """Open a study for reading. Raises `Refusal` if `path` is not one."""
    from pathlib import Path

    from capreview.study.data_frames import StudyTables
    from capreview.study.study import Study

    return StudyTables(Study.open(Path(path)))
