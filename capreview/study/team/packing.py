"""Writing packs. A reviewer's newest is all that they need, and replaces those in its folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from capreview.core.disk.names import safe_name
from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal, refuse_all
from capreview.core.model.caption import Caption
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.bundle.choosing import for_a_pack, lines_of
from capreview.store.bundle.lines import CaptionLine, RevisionLine, caption_lines, revision_lines
from capreview.store.bundle.reading import ENDING, Bundle
from capreview.store.bundle.sources import BundleSource
from capreview.store.bundle.writing import write_bundle
from capreview.store.file import StudyFile
from capreview.store.links import links, present_links
from capreview.study.status.attention import replaced_clips
from capreview.study.team.leaks import CHECKED, Leak, LeakFinder
from capreview.study.team.letters import NextLetter

_WITHOUT_CLIPS = "packed without clips "


@dataclass(frozen=True, slots=True)
class Parcel:
    """What one reviewer's next pack holds."""

    person: str
    captions: list[Caption]
    """The reviewer's captions, without the practice ones."""
    letter: NextLetter
    with_clips: bool


def had_clips(file: StudyFile, person: str) -> bool:
    """Whether a person's last pack was to include the video."""
    return not file.local(_WITHOUT_CLIPS + person)


class Packer:
    """Checks and writes the packs of one round. Without a folder, it can only check."""

    def __init__(self, file: StudyFile, folder: Path | None) -> None:
        self._file, self._folder, self._contents = file, folder or Path(), file.contents
        self.finder = LeakFinder(file)
        self.earlier = self._packs_in(folder) if folder else {}
        """By person, their packs of this study that are in the folder."""

    def leaks_in(self, parcel: Parcel) -> list[Leak]:
        """The names that a parcel's pack would give away."""
        captions, person = self._captions_in(parcel), parcel.person
        ids, clips = {line.id for line in captions}, {line.clip for line in captions}
        revisions = for_a_pack(self._file, person, ids, clips, self._worded)
        return [
            *self.finder.in_letter(person, parcel.letter.content),
            *self.finder.in_pack(person, captions, revisions),
        ]

    def is_outdated(self, parcel: Parcel) -> bool:
        """Whether the folder has several packs for them, or one with a name since taken out."""
        earlier = self.earlier.get(parcel.person, [])
        if len(earlier) != 1:
            return bool(earlier)
        source = BundleSource(earlier[0])
        try:
            old = set(self.finder.in_pack(parcel.person, source.captions(), source.revisions()))
        except Refusal:
            return True
        return bool(old and old - set(self.leaks_in(parcel)))

    def check_footage(self, parcels: Sequence[Parcel]) -> list[str]:
        """Refuses clips that have gone or been replaced. Returns those that never had a file."""
        clips = {c.clip for each in parcels if each.with_clips for c in self._captions_in(each)}
        if not clips:
            return []
        linked, present = links(self._file), present_links(self._file)
        causes = dict.fromkeys(linked.keys() - present.keys(), "is no longer there")
        causes |= dict.fromkeys(replaced_clips(self._contents), "is not the one that the study had")
        if problems := [
            (str(linked[clip]), f"the file of the clip {quoted(clip)} {causes[clip]}.")
            for clip in sorted(clips & causes.keys())
        ]:
            raise refuse_all(
                problems,
                "No pack was written. Put the footage back, or relink it. For reviewers who have "
                "it already, assign without clips (--no-clips).",
            )
        return sorted(clips - linked.keys())

    def place_for(self, person: str) -> Path:
        """Refuses a place that holds anything but an earlier pack of theirs."""
        name = self._contents.roster.name_of(person)
        target = self._folder / f"{safe_name(name)}{ENDING}"
        if target.exists() and not any(map(target.samefile, self.earlier.get(person, ()))):
            raise Refusal(
                f"{target}: this is not a pack of this study for {quoted(name)}, and would be "
                "overwritten. No pack was written. Move it, or choose another folder."
            )
        return target

    @contextmanager
    def writing(self, parcel: Parcel) -> Iterator[None]:
        """Enter inside a transaction. The pack replaces the earlier ones if the block succeeds."""
        file, person, target = self._file, parcel.person, self.place_for(parcel.person)
        captions = self._captions_in(parcel)
        ids, clips = {line.id for line in captions}, {line.clip for line in captions}
        with written_whole(target) as scratch:
            write_bundle(
                scratch,
                file.study_id,
                (line._replace(model=None) for line in captions),
                for_a_pack(file, person, ids, clips, revision_lines(file)),
                {c: p for c, p in present_links(file).items() if c in clips and parcel.with_clips},
                self._contents.roster.name_of(person),
            )
            file.set_local(_WITHOUT_CLIPS + person, "" if parcel.with_clips else "yes")
            yield
        for path in self.earlier.get(person, ()):
            if path.exists() and not path.samefile(target):
                path.unlink()

    def _captions_in(self, parcel: Parcel) -> list[CaptionLine]:
        chosen = {caption.id for caption in parcel.captions}
        chosen.update(self._contents.practice if chosen else ())
        return [self._lines[identity] for identity in sorted(chosen)]

    @cached_property
    def _lines(self) -> dict[str, CaptionLine]:
        return {line.id: line for line in caption_lines(self._file)}

    @cached_property
    def _worded(self) -> list[RevisionLine]:
        """The packed records that hold prose, without letters, as the next is not yet recorded."""
        return lines_of(self._file, [kind for kind in CHECKED if kind is not kinds.LETTER])

    def _packs_in(self, folder: Path) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(filter(Path.is_file, folder.glob(f"*{ENDING}"))):
            with suppress(Refusal):
                bundle = Bundle(path)
                if bundle.reviewer and bundle.study_id == self._file.study_id:
                    found[self._contents.roster.person_named(bundle.reviewer)].append(path)
        return dict(found)
