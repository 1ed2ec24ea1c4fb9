"""The kinds of chain, and the shape that each one's revisions must have."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any

from capreview.checklists.items import Verdict
from capreview.errors import BadValue
from capreview.model.caption import Pass
from capreview.model.review import Outcome


class Kind(StrEnum):
    REVIEW = "review"
    RULING = "ruling"
    REVIEWER = "reviewer"
    TAG = "tag"
    FOOTAGE = "footage"
    SETTING = "setting"
    MODE = "mode"
    NAME = "name"
    WITHDRAWAL = "withdrawal"
    ASSIGNMENT = "assignment"
    PRACTICE = "practice"
    EXCLUSION = "exclusion"
    ALIAS = "alias"
    REFERENCE = "reference"
    PROMPT = "prompt"
    REPLY = "reply"
    MEASURED = "measured"
    CHECKLIST = "checklist"
    VERDICT = "verdict"
    JUDGED = "judged"
    AUDIT = "audit"


VERDICT_KINDS = (Kind.REVIEW, Kind.RULING)
CAPTION_KINDS = (
    *VERDICT_KINDS,
    Kind.NAME,
    Kind.WITHDRAWAL,
    Kind.ASSIGNMENT,
    Kind.PRACTICE,
    Kind.REPLY,
    Kind.VERDICT,
    Kind.JUDGED,
    Kind.AUDIT,
)
"""The kinds whose key begins with a caption's id."""


Test = Callable[[Any], bool]


def _is(*types: type) -> Test:
    return lambda value: type(value) in types


def _one_of(choices: type[StrEnum]) -> Test:
    names = {choice.value for choice in choices}
    return lambda value: type(value) is str and value in names


def _optional(test: Test) -> Test:
    return lambda value: value is None or test(value)


def _list_of(test: Test) -> Test:
    return lambda value: type(value) is list and all(map(test, value))


def _values(test: Test) -> Test:
    return lambda value: type(value) is dict and all(map(test, value.values()))


def _parts(*tests: Test) -> Test:
    return lambda value: (
        type(value) is list
        and len(value) == len(tests)
        and all(test(part) for test, part in zip(tests, value, strict=True))
    )


def _fields(**tests: Test) -> Test:
    """Other fields may be there too: a later release may add some."""

    def holds(value: Any) -> bool:
        if type(value) is not dict:
            return False
        for name, test in tests.items():  # noqa: SIM110  (a merge runs this for every record)
            if not test(value.get(name)):
                return False
        return True

    return holds


def _whole(value: Any) -> bool:
    return type(value) is int and abs(value) < 2**53


_text, _flag, _nothing = _is(str), _is(bool), type(None)
_texts = _list_of(_text)
_change = _fields(
    sources=_list_of(_whole),
    text=_is(str, _nothing),
    start=_optional(_whole),
    end=_optional(_whole),
    modes=_texts,
)
_REVIEW = {
    "outcome": _one_of(Outcome),
    "changes": _optional(_list_of(_change)),
    "segmentation": _is(bool, _nothing),
    "note": _is(str, _nothing),
}
_SHAPES: Mapping[str, tuple[Test, Test]] = {
    Kind.REVIEW: (_parts(_text, _one_of(Pass), _text), _fields(**_REVIEW)),
    Kind.RULING: (
        _parts(_text, _one_of(Pass)),
        _fields(by=_text, saw=_optional(_texts), **_REVIEW),
    ),
    Kind.REVIEWER: (_parts(_text), _fields(name=_text)),
    Kind.TAG: (_parts(_text, _text), _fields(level=_is(str, _nothing))),
    Kind.FOOTAGE: (_parts(_text), _fields(fingerprint=_text, duration=_whole)),
    Kind.SETTING: (_parts(_text), _fields()),
    Kind.MODE: (
        _parts(_text),
        _fields(label=_text, definition=_text, example=_text, position=_whole),
    ),
    Kind.NAME: (_parts(_text), _fields(model=_text)),
    Kind.WITHDRAWAL: (_parts(_text), _fields(withdrawn=_flag)),
    Kind.ASSIGNMENT: (_parts(_text, _text), _fields(assigned=_flag)),
    Kind.PRACTICE: (
        _parts(_text),
        _fields(overview=_optional(_fields(**_REVIEW)), windows=_optional(_fields(**_REVIEW))),
    ),
    Kind.EXCLUSION: (_parts(_text), _fields(excluded=_flag)),
    Kind.ALIAS: (_parts(_text), _fields(of=_is(str, _nothing))),
    Kind.REFERENCE: (_parts(_text, _text), _fields(text=_text)),
    Kind.REPLY: (_parts(_text, _text), _fields(text=_text)),
    Kind.MEASURED: (
        _parts(_text),
        _fields(tags=_values(_text)),
    ),
    Kind.CHECKLIST: (_parts(_text), _fields(items=_list_of(_parts(_text, _text, _text)))),
    Kind.VERDICT: (_parts(_text, _text, _text), _fields(verdict=_optional(_one_of(Verdict)))),
    Kind.JUDGED: (_parts(_text), _fields(verdicts=_values(_one_of(Verdict)))),
    Kind.AUDIT: (_parts(_text), _fields(items=_texts)),
    Kind.PROMPT: (_parts(_text), _fields(text=_text)),
}
_UNKNOWN_KIND = (_texts, _fields())
_rows, _open_rows = (_list_of(_parts(_whole, end, _text)) for end in (_whole, _optional(_whole)))
_caption = _fields(
    overview=_is(str, _nothing),
    unit=lambda unit: unit in ("ms", "percent"),
    events=_optional(_rows),
    shots=_optional(_list_of(_whole)),
    duration=_optional(_whole),
)


def check_revision(kind: Any, key: Any, parents: Any, content: Any) -> None:
    if type(kind) is not str or (parents != [] and not _texts(parents)):
        raise BadValue("this is not a revision.")
    key_holds, content_holds = _SHAPES.get(kind, _UNKNOWN_KIND)
    if not (key_holds(key) and content_holds(content)):
        raise BadValue(f"this {kind} record does not have the shape of one.")


def check_caption(clip: Any, model: Any, content: Any) -> None:
    if not (
        _text(clip)
        and (model is None or _text(model))
        and _caption(content)
        and (_open_rows if content.get("inferred") is True else _rows)(content.get("windows"))
        and all(0 <= place < len(content["windows"]) for place in content.get("shots") or ())
    ):
        raise BadValue("this caption record does not have the shape of one.")
