"""The files that a user gives to be added to a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    """Options for single caption files, in place of the shared options."""
    replaces_footage: bool = False
    """Whether a clip may take another file than the one that the study has, as `relink` allows."""
    base: str | None = None
    """The model of which the captions' models are checkpoints."""

    def options_for(self, path: Path) -> Options:
        return self.own_options.get(path, self.options)

    def reference_options(self, path: Path, has_captions: bool) -> Options:
        """The options for a file of references. The shared options are for captions, if any."""
        if same := [each for each in self.captions if each.resolve() == path.resolve()]:
            return self.options_for(same[0]).for_references()
        given = Options(encoding=self.options.encoding) if has_captions else self.options
        return replace(given, model=None, ground_truth=True)

    @property
    def paths(self) -> list[Path]:
        """Every file and folder that was named."""
        single = filter(None, [self.tags, self.prompt, self.checklist])
        return [*self.captions, *self.clips, *self.reviews, *self.references, *single]
