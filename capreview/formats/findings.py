"""What went wrong, or looked odd, while files were read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from msgspec import Struct, field

from capreview.core.errors import BadValue, Refusal, refuse_all
from capreview.core.words import count, listed, quoted

MOST_QUOTED, MOST_PIECES, LONGEST_QUOTE = 10, 50, 2000
MOST_CAUSES = 5
IMPORT_REFERENCES = " If that is the ground truth, import the same file with --references."


class Findings(Struct):
    """The bad records and the warnings of one reading, of any number of files."""

    problems: list[tuple[str, str]] = field(default_factory=list)
    """Records that cannot be read, as (place, cause)."""
    warnings: list[str] = field(default_factory=list)
    gathered: dict[str, dict[str, None]] = field(default_factory=dict)
    """The places of each warning that a large input may give thousands of times."""
    header: tuple[str, ...] = ()
    """The header of the last table that was read."""
    fields: dict[str, str] = field(default_factory=dict)
    """Each column or dotted path that `--column` could name, with a sample of what it holds."""

    left_out: dict[str, str] = field(default_factory=dict)
    """Each piece of a reply that is in no caption, with the first place that has it."""

    @property
    def has_references(self) -> bool:
        """Whether a text was passed over that may be the ground truth."""
        return any(warning.endswith(IMPORT_REFERENCES) for warning in self.gathered)

    def gather(self, warning: str, place: str) -> None:
        """Note a warning that is told once, however many places it has."""
        self.gathered.setdefault(warning, {})[place] = None

    def absorb(self, of_references: "Findings", paths: list[str]) -> None:
        """Add the findings from references, and stop advising to import those files."""
        for warning, places in [*self.gathered.items()]:
            if warning.endswith(IMPORT_REFERENCES) and places.keys() <= set(paths):
                self.gathered[warning.removesuffix(IMPORT_REFERENCES)] = self.gathered.pop(warning)
        for warning, places in of_references.gathered.items():
            self.gathered[warning] = self.gathered.get(warning, {}) | places
        self.left_out = of_references.left_out | self.left_out

    def leave_out(self, place: str, pieces: Iterable[str]) -> None:
        """Note text that is in no caption. The same words are told once, wherever else they are."""
        for piece in pieces:
            if any(map(str.isalnum, piece)):
                self.left_out.setdefault(" ".join(piece.split()), place)

    def all_warnings(self) -> list[str]:
        """The gathered warnings, each with its first place, and then the others."""
        told = [
            next(iter(places))
            + (f" and {len(places) - 1:,} more" if len(places) > 1 else "")
            + f": {text}"
            for text, places in self.gathered.items()
        ]
        return [*told, *self._left_out(), *self.warnings]

    def _left_out(self) -> list[str]:
        by_place: dict[str, list[str]] = {}
        for words, place in self.left_out.items():
            by_place.setdefault(place, []).append(quoted(words, LONGEST_QUOTE))
        told = [
            f"{place}: text in no window was left out: {listed(pieces, MOST_PIECES)}."
            for place, pieces in islice(by_place.items(), MOST_QUOTED)
        ]
        if rest := len(by_place) - len(told):
            told.append(f"Text was left out of {count(rest, 'more reply', 'more replies')} too.")
        if told:
            told[-1] += " A reply keeps such text if “Overview:” is put before it."
        return told

    def add_refusal(self, path: Path, refusal: Refusal) -> None:
        """Count a whole file as one bad record."""
        more, _, cause = str(refusal).removeprefix(str(path)).partition(": ")
        self.problems.append((f"{path}{more}", cause))

    @contextmanager
    def record(self, place: str) -> Iterator[None]:
        """Note a bad value in the block as a problem at `place`, and carry on."""
        try:
            yield
        except BadValue as cause:
            self.problems.append((place, str(cause)))

    def refusal(self, advice: str) -> Refusal:
        """The refusal for the bad records, which gives each cause once, at its first place."""
        causes: dict[str, list[tuple[str, str]]] = {}
        few = len(self.problems) <= MOST_CAUSES
        for place, cause in self.problems:
            kind = cause if few else re.sub(r'"[^"]*"|\d+', "", cause)
            causes.setdefault(kind, []).append((place, cause))
        told = []
        for (place, cause), *others in islice(causes.values(), MOST_CAUSES):
            file = place.partition(", ")[0] + ", "
            places = listed((where.removeprefix(file) for where, _ in others), MOST_CAUSES)
            told.append((place, f"{cause} Likewise {places}." if others else cause))
        if rest := len(causes) - len(told):
            advice = f"And {count(rest, 'more cause')}, which `check --json` lists. {advice}"
        return refuse_all(told, advice)

    def refuse(self) -> None:
        """Refuse if any record was bad. For readers that cannot skip a record."""
        if self.problems:
            raise self.refusal(f"{count(len(self.problems), 'record')} could not be read.")

    def settle(self, skip_bad: bool) -> None:
        """Refuse if any record was bad; or with `skip_bad`, turn each into a warning."""
        if self.problems and not skip_bad:
            them = "it" if len(self.problems) == 1 else "them"
            raise self.refusal(
                f"{count(len(self.problems), 'record')} could not be read, so nothing was written. "
                f"Mend {them}, or use --skip-bad to leave {them} out.",
            )
        self.warnings += [f"{place}: {cause} Left out." for place, cause in self.problems]
        self.problems.clear()
