"""`study.imports`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.progress import Progress, no_progress
from capreview.store.links import present_links
from capreview.study.handle import Part

if TYPE_CHECKING:
    from capreview.formats.inputs.caption_file import ReadCaption
    from capreview.formats.inputs.given import Inputs
    from capreview.store.batches import Undone
    from capreview.study.imports.files import Imported
    from capreview.study.team.merging import Merged


class ImportsPart(Part):
    """Bring files and reviewers' work in, or undo that."""

    def add_files(self, inputs: Inputs) -> Imported:
        """Import captions, clips, tags, reviews and the rest, all or nothing."""
        from capreview.study.imports.files import add_inputs, read_inputs

        with collector_paused():
            read = read_inputs(
                inputs, present_links(self._file) if self._handle.path.exists() else {}
            )
            with self._handle.changing() as file:
                return add_inputs(file, read)

    def add_captions(self, captions: list[ReadCaption], clips: Mapping[str, Path]) -> None:
        """Add captions that are already read, with the files of their clips."""
        from capreview.study.imports.captions import add_with_clips

        with self._handle.changing() as file:
            add_with_clips(file, captions, clips)

    def relink(self, folder: Path) -> Imported:
        """Find the clips again in a folder, renamed ones too."""
        from capreview.formats.inputs.given import Inputs

        return self.add_files(Inputs(clips=[folder], replaces_footage=True))

    def merge(
        self,
        inputs: Sequence[Path],
        progress: Progress = no_progress,
        dry_run: bool = False,
        combine: bool = False,
    ) -> Merged:
        """Add bundles, studies and folders of them, all or nothing. `combine` takes strays too."""
        from capreview.study.team.merging import merge

        return merge(inputs, self._handle.path, self._handle.changing, progress, dry_run, combine)

    def measure_footage(
        self, progress: Progress = no_progress
    ) -> tuple[dict[str, dict[str, str]], list[str]]:
        """Tag the clips with measured scene factors. Returns each one's tags, and any warnings."""
        from capreview.study.imports.measuring import measure_study

        return measure_study(self._file, progress)

    def undo(self) -> Undone:
        """Take back the last import or merge, and keep it as a bundle beside the study."""
        from capreview.store.batches import undo_batch

        with self._file.transaction():
            return undo_batch(self._file)
