"""`study.imports`: bringing in files and reviewers' work, and undoing that.

Reading files and merging each load many modules that the other does not, so each method imports
its own.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.errors import Refusal
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count, listed
from capreview.store import kinds
from capreview.store.batches import Undone, undo_batch
from capreview.store.bundle.sources import open_source
from capreview.store.bundle.unpacking import removed_on_failure
from capreview.store.chains import holds
from capreview.store.file import rehearsing
from capreview.store.links import present_links, uncaptioned_links
from capreview.store.queries import has_captions
from capreview.store.records import MeasuredRecord
from capreview.store.writer import Writer
from capreview.study.handle import StudyPart
from capreview.study.team.returned import is_for_merging
from capreview.study.team.strays import StrayInputs, strays_among

if TYPE_CHECKING:
    from capreview.formats.inputs.caption_file import ReadCaption
    from capreview.formats.inputs.given import Inputs
    from capreview.study.imports.files import Imported
    from capreview.study.team.merging import Merged

__all__ = ["Imported", "ImportsPart", "Merged", "StrayInputs", "is_for_merging"]


class ImportsPart(StudyPart):
    """Bring files and reviewers' work in, or undo that."""

    def begin(self) -> None:
        """Make an empty study, unless there is one."""
        with self._handle.changing():
            pass

    def add_files(self, inputs: Inputs) -> Imported:
        """Import captions, clips, tags, reviews and the rest, all or nothing."""
        from capreview.study.imports.files import add_inputs, read_inputs

        with collector_paused():
            linked = present_links(self._file) if self._handle.path.exists() else {}
            captioned = set(self._contents.clips) if linked else set()
            waiting = uncaptioned_links(self._file, captioned) if linked else {}
            read = read_inputs(inputs, linked, [p for c, p in waiting.items() if c in linked])
            with self._handle.changing() as file:
                return add_inputs(file, read)

    def add_captions(self, captions: list[ReadCaption], clips: Mapping[str, Path]) -> None:
        """Add captions that are already read, and link their clips. `undo` does not see this."""
        from capreview.formats.findings import Findings
        from capreview.study.imports.captions import add_captions
        from capreview.study.imports.clips import link_paths

        with self._handle.changing() as file:
            writer, findings = Writer(file), Findings()
            add_captions(writer, captions, findings)
            findings.settle(skip_bad=False)
            link_paths(writer, clips, findings)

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
        """Add bundles, studies and folders of them, all or nothing.

        `combine` also takes inputs from another study. A dry run merges into a copy, so it says
        exactly what the merge would.
        """
        from capreview.study.rounds.next_step import verdict_of
        from capreview.study.status.attention import needing_attention
        from capreview.study.team import merging

        study, changing = self._handle.path, self._handle.changing
        passed_over: list[str] = []
        sources = [open_source(path) for path in merging.files_to_merge(inputs, study, passed_over)]
        study_id = min((source.study_id for source in sources), default=None)
        with (
            removed_on_failure() as made,
            rehearsing(study, study_id) if dry_run else changing(study_id) as file,
        ):
            afresh = not (has_captions(file) or holds(file, kinds.FAILURE))
            strays = [] if afresh else strays_among(file, sources)
            added = merging.merge_into(
                file, sources, None if dry_run else made, progress, strays, combine
            )
            warnings = [
                *passed_over,
                *(merging.doubt_strangers(sources, added) if afresh else ()),
                *(f"{each.path}: combined. This study's own settings stand." for each in strays),
                *merging.doubt_packs(sources),
            ]
            with collector_paused():
                answer = verdict_of(file.contents).summary
                verdicts = merging.checkpoint_verdicts(file, added)
            attention = needing_attention(file)
            return merging.Merged(added, attention, warnings, dry_run, answer, verdicts)

    def measure_footage(
        self, progress: Progress = no_progress
    ) -> tuple[dict[str, dict[str, str]], list[str]]:
        """Tag the clips with measured scene factors. Returns each clip's tags, and any warnings.

        The study is locked only once all the clips are measured.
        """
        from capreview.media.camera.cache import camerawork

        file = self._file
        clips, paths = file.contents.clips, present_links(file)
        found, warnings = {}, []
        for number, clip in enumerate(clip for clip in clips if clip in paths):
            progress(number, len(paths))
            try:
                found[clip] = dict(camerawork(paths[clip]).tags)
            except Refusal as refusal:
                warnings.append(str(refusal))
        if missing := [clip for clip in clips if clip not in paths]:
            warnings.append(
                f"No file is linked for {count(len(missing), 'clip')}: {listed(missing)}."
            )
        with file.transaction():
            writer = Writer(file)
            for clip, tags in found.items():
                writer.revise(kinds.MEASURED, (clip,), MeasuredRecord(tags))
        return found, warnings

    def undo(self) -> Undone:
        """Take back the last import or merge, and keep it as a bundle beside the study."""
        with self._file.transaction():
            return undo_batch(self._file)
