"""What the New study form has done in another process, which loads no Qt."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from capreview.formats.inputs.given import Inputs
    from capreview.study.parts.imports import Imported
    from capreview.study.study import Study


def add_files(study: Study, inputs: Inputs) -> Imported:
    """Import files, making the study if there is none."""
    return study.imports.add_files(inputs)
