"""Choosing among the texts of one record or table, and never by a guess."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from capreview.errors import BadValue, Refusal
from capreview.formats.findings import IMPORT_REFERENCES, Findings
from capreview.formats.options import Options
from capreview.formats.parsing.columns import either, meanings_of, plain
from capreview.formats.parsing.origins import Origin, is_plain, is_prose, origin_of, words_of
from capreview.words import quoted

T = TypeVar("T")
MARKED, SECOND, NATIVE, UNMARKED, LESSER, OTHER_SIDE, SPOKEN, SHORT = 0, 1, 2, 3, 4, 10, 11, 12
"""Ranks, of which the lowest wins. LESSER and SHORT count on by the tiers of the usual names."""
ENVELOPES = ("choices", "candidates")
CONVERSATIONS = ("conversations", "messages")
_SECOND_WORDS = frozenset({"raw", "output", "outputs"})
"""An `output` is the model's beside a caption, and a training set's truth beside a prediction."""


class Rival(NamedTuple):
    """A field that could hold the caption."""

    name: str
    sample: str
    timed: bool = False
    """Whether it is windows, and not one text."""
    origin: Origin | None = None
    """Where its name does not tell."""

    @property
    def whose(self) -> Origin:
        return self.origin or (Origin.MODEL if self.name in ENVELOPES else origin_of(self.name))

    @property
    def roles(self) -> dict[str, int]:
        """The usual roles of its name, each with its tier."""
        return {role: tier for role, tier, _ in meanings_of(self.name)}


class TextChooser:
    """Chooses for every record of one file alike, and remembers which field played each role."""

    def __init__(self, options: Options, findings: Findings, file: str) -> None:
        self.options, self.findings, self.file = options, findings, file
        self.chosen = tuple(options.columns.items())
        self.roles: dict[str, str] = {}
        self.path = ""
        self.side = Origin.TRUTH if options.ground_truth else Origin.MODEL
        self._prose: set[str] = set()
        self._taken: set[str] = set()
        self._beaten: dict[str, str] = {}
        self._told: set[str] = set()

    def consistently(self, read: Callable[[], T]) -> T:
        """Read again if an early record, which lacked the model's text, gave its ground truth."""
        known = len(self.findings.problems), len(self.findings.warnings)
        found = read()
        if self._taken.isdisjoint(self._beaten):
            return found
        del self.findings.problems[known[0] :], self.findings.warnings[known[1] :]
        self.roles.clear()
        self._told.clear()
        return read()

    @contextmanager
    def inside(self, name: str) -> Iterator[None]:
        """While the object under a key is read, so that its own keys are told by their paths."""
        outside, self.path = self.path, f"{self.path}{name}."
        try:
            yield
        finally:
            self.path = outside

    def is_marked(self, rival: Rival) -> bool:
        """Whether its name marks it as what is wanted: the model's output, or else the truth."""
        return rival.whose is self.side

    def rank(self, rival: Rival) -> int | None:
        """How good a claim it has to be the caption. None if it has none."""
        name, whose, roles = rival.name, rival.whose, rival.roles
        if name not in self._prose and is_prose(rival.sample):
            self._prose.add(name)
        prose = rival.timed or name in self._prose
        tier = roles.get("text", 0 if roles.keys() & {"reply", "overview"} else None)
        named = tier is not None or rival.origin or name in (*ENVELOPES, *CONVERSATIONS)
        if any(
            plain(name) in (plain(own), plain(own.split(".")[0]))
            for own in self.options.model_texts
        ):
            return None
        if (
            whose is self.side
            and plain(name) in ("label", "labels")
            and prose
            and _is_class(rival.sample)
        ):
            return LESSER
        if whose is self.side and (prose or (is_plain(name) and "label" not in plain(name))):
            words = words_of(name)
            second = not _SECOND_WORDS.isdisjoint(words) or words == ("resps",)
            return SECOND if second and "model" not in words else MARKED
        if whose is self.side and name in ENVELOPES:
            return MARKED
        if whose in (Origin.MODEL, Origin.TRUTH) and prose:
            return OTHER_SIDE
        if whose is Origin.SPEECH:
            return SPOKEN if prose or named else None
        if name in ("overview", "windows"):
            return NATIVE
        if tier and "overview" not in roles:
            return tier + (LESSER if prose and whose is not Origin.ASIDE else SHORT)
        if named:
            return UNMARKED
        return UNMARKED if prose and whose is not Origin.ASIDE else None

    def may_take(self, rival: Rival) -> bool:
        """Whether its name says enough for it to be read without the user's word."""
        usual = rival.roles.keys() & {"text", "reply", "overview"} or rival.name in CONVERSATIONS
        told = rival.whose in (self.side, Origin.CAPTION) or rival.origin
        return bool(usual or told or rival.timed)

    def best(self, place: str, rivals: Sequence[Rival], role: str = "text") -> Rival | None:
        """The one with the best claim. Refuses where only the user can say."""
        ranked = [(rank, each) for each in rivals if (rank := self.rank(each)) is not None]
        if not ranked:
            return None
        least = min(rank for rank, _ in ranked)
        first = [each for rank, each in ranked if rank == least]
        # Beside a model's output, a sentence under any name is what it is held against.
        paired = self.options.ground_truth and any(each.whose is Origin.MODEL for each in rivals)
        known = [each for each in first if paired or self.may_take(each)]
        if least > NATIVE and not known and not any(self.may_take(each) for _, each in ranked):
            return None
        if least == SPOKEN:
            first += [
                each for _, each in ranked if each.whose is Origin.UNKNOWN and not each.origin
            ]
        if not known or len({each.sample.strip() for each in first} - {""}) > 1:
            shown = first if len(first) > 1 else [each for _, each in ranked]
            raise self.question(place, shown, role)
        taken = [each for each in known if each.name in self._taken]
        return next((each for each in (*taken, *known) if each.sample.strip()), known[0])

    def question(self, place: str, rivals: Sequence[Rival], role: str = "text") -> Refusal:
        """The refusal that shows each rival, with the option that would choose it."""
        lines = (
            f"\n  {option(role, self.path + each.name)} for {quoted(each.sample.strip(), 80)}"
            for each in rivals
        )
        names = either(quoted(each.name) for each in rivals)
        return Refusal(f"{place}: the {role} could be {names}. Choose one:{''.join(lines)}")

    def take(self, name: str, every_record: bool) -> None:
        """Note that a field was read. In `every_record`, it must be one that lost in no other."""
        if every_record and name in self._beaten:
            raise BadValue(
                f"{quoted(self._beaten[name])} is missing, and {quoted(name)} is another text."
            )
        if every_record:
            self._taken.add(name)

    def settle(self, taken: Sequence[Rival], others: Sequence[Rival], every_record: bool) -> None:
        """Take what was read of a record, and say once what was not."""
        for each in taken:
            self.take(each.name, every_record)
        for other in others if taken else ():
            if self.options.ground_truth and other.whose is Origin.MODEL:
                self._told.add(other.name)
            rank = self.rank(other)
            if rank is None or any(other.sample.strip() == each.sample.strip() for each in taken):
                continue
            if every_record and self.is_marked(taken[0]) and not self.is_marked(other):
                self._beaten.setdefault(other.name, taken[0].name)
            if rank <= SPOKEN and _says_something(other, rank) and other.name not in self._told:
                self._told.add(other.name)
                self.findings.gather(self._remark(taken[0], other), self.file)

    def left_out(self, name: str, sample: str, advice: str = "") -> None:
        """Say once that a field was not read."""
        if name not in self._told:
            self._told.add(name)
            told = f"{quoted(name)} was left out ({quoted(sample.strip(), 40)}). {advice}"
            self.findings.gather(told.strip(), self.file)

    def _remark(self, taken: Rival, other: Rival) -> str:
        whose = "the ground truth" if self.options.ground_truth else "the model's text"
        told = (
            f"{quoted(taken.name)} was read as {whose}, and {quoted(other.name)} was left out "
            f"({quoted(other.sample.strip(), 40)})."
        )
        if other.whose is Origin.SPEECH:
            return f"{told} It is speech; to review it, give {option('text', other.name)}."
        if self.options.ground_truth or other.whose is Origin.MODEL:
            return told
        if (
            taken.timed
            and not other.timed
            and other.whose is not Origin.TRUTH
            and not self.is_marked(taken)
        ):
            return f"{told} To keep it, give {option('overview', other.name)}."
        return told + IMPORT_REFERENCES


def _is_class(label: str) -> bool:
    """As "playing hand clapping games" is, which is no reference if there is a caption too."""
    return bool(label) and len(label.split()) < 7 and label.isascii() and label[-1] not in ".!"


def _says_something(rival: Rival, rank: int) -> bool:
    """A label is not worth a remark, nor is the question that the model was asked."""
    short = not rival.timed and rank <= UNMARKED and len(rival.sample.split()) > 1
    return (short or is_prose(rival.sample)) and rival.name != "query"


def option(role: str, name: str) -> str:
    """The option that gives a role to a name, as it is typed."""
    pair = f"{role}={name}"
    return f"--column {pair}" if shlex.quote(pair) == pair else f'--column "{pair}"'
