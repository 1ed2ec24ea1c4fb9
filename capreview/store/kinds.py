"""What each kind of record means. Packs, exports, merging and undo all read this one table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from capreview.core.model.caption import Pass
from capreview.store import records
from capreview.store.records import Record

Content = TypeVar("Content", bound=Record, covariant=True)
Key = tuple[str, ...]
key_decoder = msgspec.json.Decoder(Key)
"""Reads a key, or any other list of texts, from its JSON."""


class Part(Enum):
    """What one part of a key names."""

    CAPTION = auto()
    PASS = auto()
    CLIP = auto()
    OWNER = auto()
    """The reviewer whose record it is. An export of one reviewer's work holds no one else's."""
    SETTING = auto()
    LETTER = auto()
    """A pack holds only the newest, so words that the lead has since changed stay behind."""
    OTHER = auto()


class OnUndo(Enum):
    """What becomes of a later record about a caption, when that caption's import is taken back."""

    REFUSE = auto()
    """It is someone's work or charge, so the import stays."""
    DROP = auto()


@dataclass(frozen=True)
class Kind(Generic[Content]):
    """One kind of record. A pack holds none of it unless `packed` says so, so none can leak."""

    name: str
    content: type[Content]
    key: tuple[Part, ...]
    packed: tuple[Part, ...] | None = None
    """A pack holds the records in which each of these parts is its own. `()` is all of them."""
    packed_alone: bool = False
    """Whether a pack holds only the revision that stands, so that what the lead took back stays
    behind. Each revision then names all earlier ones, and so replaces whichever a reviewer has."""
    on_undo: OnUndo = OnUndo.DROP
    is_work: bool = False
    """Whether it is a person's judgement, which merges and exports count."""
    noun: tuple[str, str] = ("record", "records")

    @property
    def about_a_caption(self) -> bool:
        """Whether its key begins with a caption's id."""
        return self.key[:1] == (CAPTION,)

    def part(self, key: Key, part: Part) -> str | None:
        """That part of one of its keys, if they have it."""
        return key[self.key.index(part)] if part in self.key else None

    def fits(self, key: object) -> bool:
        """Whether a key that came from outside has this kind's shape."""
        if type(key) is not list or not _TEXT.issuperset(map(type, key)):
            return False
        if not self.key:
            return True
        return len(key) == len(self.key) and (PASS not in self.key or key[1] in _PASSES)

    @cached_property
    def decoder(self) -> "msgspec.json.Decoder[Content]":
        """Reads and checks the JSON of its content."""
        return msgspec.json.Decoder(self.content)


CAPTION, PASS, CLIP, OWNER, OTHER = Part.CAPTION, Part.PASS, Part.CLIP, Part.OWNER, Part.OTHER
_PASSES, _TEXT = frozenset(Pass), frozenset([str])

REVIEW = Kind(
    "review",
    records.ReviewRecord,
    (CAPTION, PASS, OWNER),
    packed=(CAPTION, OWNER),
    on_undo=OnUndo.REFUSE,
    is_work=True,
    noun=("saved pass", "saved passes"),
)
RULING = Kind(
    "ruling",
    records.RulingRecord,
    (CAPTION, PASS),
    on_undo=OnUndo.REFUSE,
    is_work=True,
    noun=REVIEW.noun,
)
VERDICT = Kind(
    "verdict",
    records.VerdictRecord,
    (CAPTION, OTHER, OWNER),
    packed=(CAPTION, OWNER),
    on_undo=OnUndo.REFUSE,
    is_work=True,
    noun=("checklist verdict", "checklist verdicts"),
)
ASSIGNMENT = Kind(
    "assignment",
    records.AssignmentRecord,
    (CAPTION, OWNER),
    packed=(OWNER,),
    on_undo=OnUndo.REFUSE,
    noun=("assignment", "assignments"),
)
ANSWER = Kind(
    "answer",
    records.AnswerRecord,
    (CAPTION, OTHER, OWNER),
    on_undo=OnUndo.REFUSE,
    noun=("answer", "answers"),
)
LETTER = Kind("letter", records.LetterRecord, (OWNER, Part.LETTER), packed=(OWNER, Part.LETTER))
CHECK = Kind("check", records.CheckRecord, (CAPTION, OTHER, OWNER))
"""Its owner is the lead, so that not even an export of the checked reviewer's work holds it."""
REVIEWER = Kind("reviewer", records.ReviewerRecord, (OWNER,), packed=(OWNER,))
ALIAS = Kind("alias", records.AliasRecord, (OTHER,))
EXCLUSION = Kind("exclusion", records.ExclusionRecord, (OTHER,))
PRACTICE = Kind("practice", records.PracticeRecord, (CAPTION,), packed=(), packed_alone=True)
NAME = Kind("name", records.NameRecord, (CAPTION,))
WITHDRAWAL = Kind("withdrawal", records.WithdrawalRecord, (CAPTION,), packed=())
REPLY = Kind("reply", records.TextRecord, (CAPTION, OTHER))
ORDER = Kind("order", records.OrderRecord, (CAPTION,))
FAILURE = Kind("failure", records.FailureRecord, (CLIP, OTHER))
ASKING = Kind("asking", records.AskingRecord, (OTHER,))
USAGE = Kind("usage", records.UsageRecord, (CAPTION,))
REFERENCE = Kind("reference", records.TextRecord, (CLIP, OTHER))
PROMPT = Kind("prompt", records.TextRecord, (OTHER,))
TAG = Kind("tag", records.TagRecord, (CLIP, OTHER))
MEASURED = Kind("measured", records.MeasuredRecord, (CLIP,))
FOOTAGE = Kind("footage", records.FootageRecord, (CLIP,), packed=(CLIP,))
SETTING = Kind(
    "setting", records.SettingRecord, (Part.SETTING,), packed=(Part.SETTING,), packed_alone=True
)
MODE = Kind("mode", records.ModeRecord, (OTHER,), packed=(), packed_alone=True)
CHECKLIST = Kind("checklist", records.ChecklistRecord, (CLIP,), packed=(CLIP,))
JUDGED = Kind("judged", records.JudgedRecord, (CAPTION,))
AUDIT = Kind("audit", records.AuditRecord, (CAPTION,), packed=())
EXPORT = Kind("export", records.ExportRecord, (OTHER,))
UNTRAINED = Kind("untrained", records.UntrainedRecord, (OTHER,))
CHECKPOINT = Kind("checkpoint", records.CheckpointRecord, (OTHER,))
BASELINE = Kind("baseline", records.BaselineRecord, (OTHER,))

KINDS: Mapping[str, Kind[Any]] = {
    kind.name: kind for kind in list(globals().values()) if isinstance(kind, Kind)
}
PASS_KINDS: tuple[Kind[records.ReviewRecord], ...] = (REVIEW, RULING)
"""Those that judge a pass, and so have repairs to measure."""
PACKED_SETTINGS = ("thresholds", "guidelines", "hide_severity", "camera_lane", "made_up")


def kind_named(name: str) -> Kind[Any]:
    """The kind with this name. One from a later release is carried along, and is in no pack."""
    return KINDS.get(name) or Kind(name, Record, ())


def in_sql(*chosen: Kind[Any]) -> str:
    """The names of these kinds, as a list for SQL's `IN`."""
    return "(" + ", ".join(f"'{kind.name}'" for kind in chosen) + ")"
