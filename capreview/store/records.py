"""The content of each kind of record. docs/format.md describes them, and `kinds` has their rules.

A record is stored as the JSON that it came as, so a field that a later release adds is carried
along. Ids are made from that JSON: a new field must be optional, and left out at its default.
"""

from typing import Annotated, Any, Literal, Self

from msgspec import UNSET, Meta, Struct, UnsetType

from capreview.core.model.caption import Pass
from capreview.core.model.review import ACCEPTED, Doubt, Fix, Outcome, RepairedWindow, Review

Whole = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
"""An integer that any JSON reader keeps exact."""
Answer = Literal["yes", "no", "not_mentioned"]


class Record(Struct, frozen=True, omit_defaults=True):
    """Any record's content. One of a kind that this release does not know has no fields."""


class FixRecord(Record, frozen=True):
    """One run of changed words."""

    before: str
    after: str
    modes: tuple[str, ...]


class DoubtRecord(Record, frozen=True):
    """Something that a reviewer was unsure of."""

    note: str = ""
    about: str = ""
    at: Whole | None = None
    skipped: tuple[Whole, ...] = ()


class ChangeRecord(Record, frozen=True):
    """One corrected window of a review."""

    sources: tuple[Whole, ...]
    modes: tuple[str, ...]
    text: str | None = None
    start: Whole | None = None
    end: Whole | None = None
    fixes: tuple[FixRecord, ...] | None = None

    @classmethod
    def of(cls, change: RepairedWindow) -> Self:
        """The record of a change."""
        fixes = tuple(FixRecord(fix.before, fix.after, fix.modes) for fix in change.fixes)
        return cls(
            change.sources, change.modes, change.text, change.start, change.end, fixes or None
        )

    @property
    def change(self) -> RepairedWindow:
        """The change that this records."""
        fixes = tuple(Fix(fix.before, fix.after, fix.modes) for fix in self.fixes or ())
        return RepairedWindow(self.sources, self.text, self.start, self.end, self.modes, fixes)


class ReviewRecord(Record, frozen=True):
    """One reviewer's result for one pass."""

    outcome: Outcome
    changes: tuple[ChangeRecord, ...] | None = None
    segmentation: bool | None = None
    note: str | None = None
    unsure: tuple[DoubtRecord, ...] | None = None

    @classmethod
    def of(cls, review: Review, **more: Any) -> Self:
        """The record of a review. `more` is the fields that a ruling adds."""
        doubts = (DoubtRecord(d.note, d.about, d.at, d.skipped) for d in review.unsure)
        return cls(
            review.outcome,
            tuple(map(ChangeRecord.of, review.changes)) or None,
            review.segmentation or None,
            review.note or None,
            tuple(doubts) or None,
            **more,
        )

    @property
    def review(self) -> Review:
        """The review that this records."""
        unsure = tuple(Doubt(d.note, d.about, d.at, d.skipped) for d in self.unsure or ())
        if self.outcome is Outcome.ACCEPTED:
            return Review(self.outcome, unsure=unsure) if unsure else ACCEPTED
        changes = tuple(record.change for record in self.changes or ())
        return Review(self.outcome, changes, bool(self.segmentation), self.note or "", unsure)


class RulingRecord(ReviewRecord, frozen=True, kw_only=True):
    """A lead's decision on a pass, with the ids of the reviews that they saw, if that is known."""

    by: str
    saw: tuple[str, ...] | UnsetType | None = UNSET


class PracticeRecord(Record, frozen=True):
    """The lead's answer to each pass of a practice caption. Empty once it is dropped."""

    overview: ReviewRecord | None = None
    windows: ReviewRecord | None = None


class AnswerRecord(Record, frozen=True):
    """The lead's answer to one question, with what was asked. Taken back, it is not `closed`."""

    question: str
    """The question's name."""
    which: Pass
    kind: str
    asked: DoubtRecord
    closed: bool
    text: str = ""
    """Empty where no answer was needed."""
    everyone: bool = False
    """Whether the other reviewers are told its text too."""


class SentAnswer(Record, frozen=True):
    """An answer in a letter."""

    caption: str
    clip: str
    answer: AnswerRecord


class SentRuling(Record, frozen=True):
    """A ruling in a letter, without who made it, whose words it took, or any note."""

    caption: str
    clip: str
    which: Pass
    ruling: ReviewRecord


class LetterRecord(Record, frozen=True):
    """All that a pack tells its reviewer. The one with the highest number replaces the others."""

    number: Whole = 0
    guidelines: str = ""
    """The id of the guidelines that went with it."""
    answers: tuple[SentAnswer, ...] = ()
    rulings: tuple[SentRuling, ...] = ()
    notices: tuple[str, ...] = ()
    """Answers to other people, without the question, its caption or who asked it."""
    modes: str = ""
    """The id of the failure modes that went with it, unless they were the usual ones."""


class ReviewerRecord(Record, frozen=True):
    """How a reviewer's name is shown."""

    name: str


class AliasRecord(Record, frozen=True, omit_defaults=False):
    """The reviewer that a spelling counts as."""

    of: str | None = None


class ExclusionRecord(Record, frozen=True):
    """Whether a reviewer is left out of the report, or counts even if they look careless."""

    excluded: bool
    undecided: bool = False
    """Whether this only takes back an earlier revision, as if the lead had said nothing."""


class AssignmentRecord(Record, frozen=True):
    """Whether a caption is a reviewer's to do."""

    assigned: bool
    without: tuple[Pass, ...] = ()
    """Its passes that they need not do, since an identical one is reviewed instead."""
    despite: tuple[Pass, ...] = ()
    """Its passes that they must do, though they may have an identical one."""


class CheckRecord(Record, frozen=True):
    """That a reviewer was given a caption as a hidden check. The answer is the lead's review."""

    extra: bool
    """Whether it is on top of the caption's own reviewers, and so counts in no figure."""


class NameRecord(Record, frozen=True):
    """A caption's model, after a renaming."""

    model: str


class WithdrawalRecord(Record, frozen=True):
    """Whether a caption is left out of everything."""

    withdrawn: bool


class AskingRecord(Record, frozen=True):
    """One way of asking a model for captions. A null setting was left to the server."""

    server: str
    api: str
    server_model: str
    prompt: str
    send: str
    """`frames`, `video` or `picture`."""
    fps: float | None = None
    max_frames: Whole | None = None
    temperature: float | None = None
    each_window: bool = False
    overview_prompt: str | None = None
    """Where the overview was asked for apart from the windows."""


class UsageRecord(Record, frozen=True):
    """What one clip took, over all its replies, and the key of the way it was asked."""

    asking: str
    requests: Whole
    seconds: float
    tokens_in: Whole | None = None
    tokens_out: Whole | None = None
    cost: float | None = None


class FailureRecord(Record, frozen=True):
    """Why a model gave no caption of a clip. `model` is its name after a renaming."""

    reason: str
    model: str | None = None
    withdrawn: bool = False
    reply: str | None = None
    usage: UsageRecord | None = None


class OrderRecord(Record, frozen=True):
    """Each window's place in time order, in the order in which a caption's file had them."""

    written: tuple[int, ...]


class TagRecord(Record, frozen=True, omit_defaults=False):
    """A clip's level of one scene factor."""

    level: str | None = None


class MeasuredRecord(Record, frozen=True):
    """A clip's level of each scene factor that is measured from its footage."""

    tags: dict[str, str]


class FootageRecord(Record, frozen=True):
    """Which file a clip is, and how long."""

    fingerprint: str
    duration: Whole


class TextRecord(Record, frozen=True):
    """A reference, a raw reply or a prompt."""

    text: str


class SettingRecord(Record, frozen=True):
    """One setting, of whatever type that has."""

    value: Any = None


class ModeRecord(Record, frozen=True):
    """A failure mode, and its place among the others."""

    label: str
    definition: str
    example: str
    position: Whole


class ChecklistRecord(Record, frozen=True):
    """A clip's questions, each as its list, its tags and its text."""

    items: tuple[tuple[str, str, str], ...]


class VerdictRecord(Record, frozen=True, omit_defaults=False):
    """A person's answer to one question about one caption. None once it is taken back."""

    verdict: Answer | None = None


class JudgedRecord(Record, frozen=True):
    """A model judge's answers about one caption, by item."""

    verdicts: dict[str, Answer]


class AuditRecord(Record, frozen=True):
    """The items of one caption that were drawn for people to judge."""

    items: tuple[str, ...]


class ModelMarks(Record, frozen=True):
    """A model without its name: by clip, how the id of its caption begins."""

    captions: dict[str, str]
    failures: tuple[str, ...] = ()
    """For a model with no captions, how the id of each failure's key begins."""


class ExportRecord(Record, frozen=True):
    """A training export: each side's clips with any file's fingerprint, and the models there."""

    trained: dict[str, str]
    held_out: dict[str, str]
    models: tuple[ModelMarks, ...]
    stems: tuple[str, ...] = ()
    """The sources that were read from the clips' keys, which a grown study may not suggest."""


class UntrainedRecord(Record, frozen=True):
    """Whether the lead says that a model never saw any training export."""

    model: ModelMarks
    untrained: bool


class CheckpointRecord(Record, frozen=True):
    """That a model was trained from `base`. With no base, it is a checkpoint no longer."""

    model: ModelMarks
    base: ModelMarks | None
    place: int
    """Its place in the order of checkpoints."""


class BaselineRecord(Record, frozen=True):
    """The model that the lead sets checkpoints against."""

    model: ModelMarks


class CaptionRecord(Record, frozen=True):
    """What a model said of a clip."""

    unit: Literal["ms", "percent"]
    windows: tuple[tuple[Whole, Whole | None, str], ...]
    overview: str | None = None
    events: tuple[tuple[Whole, Whole, str], ...] | None = None
    shots: tuple[Whole, ...] | None = None
    duration: Whole | None = None
    inferred: bool | None = None

    def __post_init__(self) -> None:
        if not self.inferred and any(end is None for _, end, _ in self.windows):
            raise ValueError("a window has no end")
        if not all(0 <= place < len(self.windows) for place in self.shots or ()):
            raise ValueError("a shot is not one of the windows")


class Note(Record, frozen=True):
    """When, where and how attentively a revision was saved. It is no part of the revision's id."""

    at: str = ""
    installation: str | None = None
    active_ms: int | None = None
    played: tuple[float | None, ...] | None = None
    footage: str | None = None
    after_windows: bool = False
    camera_lane: bool = False
    imported: bool = False
