"""The files that a user gives to be added to a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from capreview.formats.options import Options


@dataclass(frozen=True, slots=True)
class Inputs:
    """Each kind of file, and how to read the captions."""

    captions: Sequence[Path] = ()
    options: Options = field(default_factory=Options)
    clips: Sequence[Path] = ()
    """Folders of clips, or the files themselves."""
    tags: Path | None = None
    reviews: Sequence[Path] = ()
    skip_bad: bool = False
    references: Sequence[Path] = ()
    prompt: Path | None = None
    checklist: Path | None = None
    own_options: Mapping[Path, Options] = field(default_factory=dict)
    """For the caption files that have their own."""

    def options_for(self, path: Path) -> Options:
        return self.own_options.get(path, self.options)

    @property
    def paths(self) -> list[Path]:
        """Every file and folder that was named."""
        single = filter(None, [self.tags, self.prompt, self.checklist])
        return [*self.captions, *self.clips, *self.reviews, *self.references, *single]
