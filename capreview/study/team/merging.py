"""Combining bundles and studies into one study, all or nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.progress import Progress
from capreview.core.words import already, count, listed, quoted
from capreview.report.deciding.verdict import DecisionSummary
from capreview.store.batches import batch_of, restore_links, reviewed_in_last_batch, undone_stem
from capreview.store.bundle.merge import Added, merge_sources
from capreview.store.bundle.sources import BundleSource, MergeSource
from capreview.store.bundle.unpacking import unpack_clips
from capreview.store.file import StudyFile
from capreview.study.rounds.checkpoints import checkpoints_summary
from capreview.study.status.attention import AttentionItem
from capreview.study.team.returned import mergeable_in
from capreview.study.team.strays import StrayInputs, own_terms_standing

STEPS_A_CLIP = 2000


@dataclass(frozen=True, slots=True)
class Merged:
    """What a merge added, or in a dry run would add."""

    inputs: list[Added]
    attention: list[AttentionItem]
    warnings: list[str]
    dry_run: bool
    decision: DecisionSummary
    """As it stands after the merge."""
    checkpoints: list[str]
    """The verdict on each checkpoint that the merge brought reviews for, in a sentence."""

    def lines(self, short: bool = False) -> Iterator[str]:
        """What each input brought."""
        for added in self.inputs:
            captions = f"{count(added.captions, 'new caption')}{already(added.known_captions)}"
            brought = {
                captions: added.captions,
                f"new reviews of {count(added.reviewed, 'caption')}": added.reviewed,
                count(added.verdicts, "new checklist verdict"): added.verdicts,
            }
            told = listed(text for text, number in brought.items() if number)
            name = added.path.name if short else added.path
            yield f"{name}: {told or 'no new captions or reviews'}."


def merge_into(
    file: StudyFile,
    sources: Sequence[MergeSource],
    made: list[Path] | None,
    progress: Progress,
    strays: Sequence[MergeSource] = (),
    combine: bool = False,
) -> list[Added]:
    """Call inside a transaction. Unpacked clips are noted in `made`; None unpacks none.

    `strays` are those of the sources that come from another study.
    """
    bundles = [source.bundle for source in sources if isinstance(source, BundleSource)]
    clips = sum(len(bundle.clips) for bundle in bundles)
    total, done = 2 * sum(source.size for source in sources) + STEPS_A_CLIP * clips, 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        progress(done, total)

    with batch_of(file, f"merge of {listed(source.path.name for source in sources)}") as batch:
        own = [source for source in sources if source not in strays]
        results = dict(zip(own, merge_sources(file, own, batch, advance), strict=True))
        if strays:
            with own_terms_standing(file, batch):
                results.update(
                    zip(strays, merge_sources(file, strays, batch, advance), strict=True)
                )
            # Only now, so that nobody is advised to combine a damaged file.
            if not combine:
                raise StrayInputs(strays)
        added = [results[source] for source in sources]
        _refuse_rivals(file, added)
        for bundle in bundles:
            restore_links(file, bundle.checksum, batch)
        if clips:
            unpack_clips(file, bundles, batch, made, lambda some: advance(some * STEPS_A_CLIP))
    return added


def checkpoint_verdicts(file: StudyFile, added: list[Added]) -> list[str]:
    """Call straight after the merge that gave `added`."""
    contents = file.contents
    if not (any(each.reviewed for each in added) and contents.lineage.bases):
        return []
    reviewed = reviewed_in_last_batch(file) & contents.live.keys()
    models = {contents.live[caption].model for caption in reviewed}
    return [each.headline for each in checkpoints_summary(contents, models).checkpoints]


def files_to_merge(inputs: Sequence[Path], study: Path, warnings: list[str]) -> list[Path]:
    """The inputs with each folder replaced by its bundles and studies, and without `study`."""
    found = []
    for path in inputs:
        if not path.is_dir():
            found.append(path)
            continue
        inside = mergeable_in(path, warnings)
        if not inside:
            nothing = f"{path}: this folder holds no .capbundle or .capreview file."
            raise Refusal("\n".join([*warnings, nothing]))
        for each in inside:
            if each.name.startswith(undone_stem(study)):
                warnings.append(f"{each}: this was taken back. To merge it, name the file itself.")
            else:
                found.append(each)
    return [path for path in found if not (study.exists() and path.resolve() == study.resolve())]


def doubt_strangers(sources: Sequence[MergeSource], added: list[Added]) -> Iterator[str]:
    """For a study that a merge creates, a warning for each input unrelated to those before it."""
    for number, (source, own) in enumerate(zip(sources, added, strict=True)):
        kin = number == 0 or any(source.study_id == other.study_id for other in sources[:number])
        if own.captions and not own.known_captions and not kin:
            yield (
                f"{own.path}: it shares no caption with the study. If it belongs to another one, "
                "take the merge back with `capreview undo`."
            )


def doubt_packs(sources: Sequence[MergeSource]) -> Iterator[str]:
    """A warning for each input that is a pack, and so holds none of its reviewer's work."""
    for bundle in (source.bundle for source in sources if isinstance(source, BundleSource)):
        if bundle.reviewer:
            yield (
                f"{bundle.path}: this is the pack as it was sent, without the work done on it. "
                f"Ask {bundle.reviewer} for the bundle that Ctrl+E exports."
            )


def _refuse_rivals(file: StudyFile, added: list[Added]) -> None:
    places = Counter((entry.clip, entry.model) for entry in file.contents.live.values())
    for (clip, model), number in places.items():
        if model is not None and number > 1:
            culprits = [each for each in added if each.captions] or added
            raise Refusal(
                f"{listed(str(each.path) for each in culprits)}: this would give the clip "
                f"{quoted(clip)} two different captions by {quoted(model)}, so nothing was merged. "
                "In one of the two studies, use `capreview amend` with --rename-model or "
                "--withdraw-model, then merge again."
            )
