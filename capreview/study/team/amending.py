"""Mending a lead's mistakes. Each is a new revision, so each can be reversed."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from msgspec.structs import replace

from capreview.core.errors import Refusal
from capreview.core.model.identity import reviewer_key
from capreview.core.words import count, listed, quoted
from capreview.store import kinds
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.records import (
    AliasRecord,
    ExclusionRecord,
    FailureRecord,
    NameRecord,
    ReviewerRecord,
    TextRecord,
    UntrainedRecord,
    WithdrawalRecord,
)
from capreview.store.training.marks import key_of
from capreview.store.writer import Writer


class Amendment(Enum):
    """What can be mended. Each takes a model's or a reviewer's name, and two take a second."""

    RENAME_MODEL = auto()
    WITHDRAW_MODEL = auto()
    RESTORE_MODEL = auto()
    UNTRAINED_MODEL = auto()
    TRAINED_MODEL = auto()
    JOIN_SPELLINGS = auto()
    PART_SPELLING = auto()
    EXCLUDE_REVIEWER = auto()
    INCLUDE_REVIEWER = auto()


def _rename_model(file: StudyFile, old: str, new: str) -> str:
    """Rename a model. Two models become one if no clip has a caption by both."""
    contents = file.contents
    contents.require_model(old)
    own = {identity: e.clip for identity, e in contents.live.items() if e.model == old}
    if old != new:
        _refuse_clash(contents, new, list(own.values()))
    writer = Writer(file)
    for identity in own:
        writer.revise(kinds.NAME, (identity,), NameRecord(new))
    for key, record in _failures_of(contents, old, withdrawn=False).items():
        writer.revise(kinds.FAILURE, key, replace(record, model=new))
    settings = contents.settings
    prices, latencies = (_moved(each, old, new) for each in (settings.prices, settings.latencies))
    writer.save_settings(dataclasses.replace(settings, prices=prices, latencies=latencies))
    if old in contents.prompts and (new not in contents.models or new not in contents.prompts):
        writer.revise(kinds.PROMPT, (new,), TextRecord(contents.prompts[old]))
    return f"{quoted(old)} is now {quoted(new)}, on {count(len(own), 'caption')}."


def _moved(amounts: dict[str, float], old: str, new: str) -> dict[str, float]:
    """Where two models become one, the amount under the name that is kept stands."""
    others = {model: amount for model, amount in amounts.items() if model != old}
    return ({new: amounts[old]} if old in amounts else {}) | others


def _withdraw_model(file: StudyFile, model: str) -> str:
    contents, writer = file.contents, Writer(file)
    contents.require_model(model)
    own = [identity for identity, entry in contents.live.items() if entry.model == model]
    gone, carried = set(own), contents.carried if contents.twins.sets else {}
    for identity in own:
        writer.revise(kinds.WITHDRAWAL, (identity,), WithdrawalRecord(True))
    for key, record in _failures_of(contents, model, withdrawn=False).items():
        writer.revise(kinds.FAILURE, key, replace(record, withdrawn=True))
    told = f"{quoted(model)} is withdrawn: {count(len(own), 'caption')}. Their reviews are kept."
    if bereft := [
        key for key in carried if key not in file.contents.standings and key[0] not in gone
    ]:
        passes = count(len(bereft), "identical pass", "identical passes")
        told += f" They no longer carry over to {passes} of other models. Restore it to undo that."
    return told


def _restore_model(file: StudyFile, model: str) -> str:
    contents, writer = file.contents, Writer(file)
    own = {i: e.clip for i, e in contents.entries.items() if e.withdrawn and e.model == model}
    failures = _failures_of(contents, model, withdrawn=True)
    if not own and not failures:
        raise Refusal(f"{file.path}: no model {quoted(model)} is withdrawn.")
    if len(set(own.values())) < len(own):
        raise Refusal(
            f"{file.path}: {quoted(model)} was withdrawn more than once. Import the file that you "
            "want again, and its reviews come back with it."
        )
    _refuse_clash(contents, model, list(own.values()))
    for identity in own:
        writer.revise(kinds.WITHDRAWAL, (identity,), WithdrawalRecord(False))
    for key, record in failures.items():
        writer.revise(kinds.FAILURE, key, replace(record, withdrawn=False))
    return f"{quoted(model)} is back, with {count(len(own), 'caption')}."


def _declare_untrained(file: StudyFile, model: str) -> str:
    contents = file.contents
    contents.require_model(model)
    barred, marks = contents.trained_on(model), contents.training.known.marks_of(model)
    Writer(file).revise(kinds.UNTRAINED, key_of(marks), UntrainedRecord(marks, True))
    if not barred:
        return f"{quoted(model)} counts as untrained. It was already judged on every clip."
    clips = count(len(barred), "clip")
    return f"{quoted(model)} counts as untrained, and is now judged on the {clips} in training too."


def _declare_trained(file: StudyFile, model: str) -> str:
    contents, writer = file.contents, Writer(file)
    contents.require_model(model)
    if not (declared := contents.training.declared_untrained(model)):
        raise Refusal(f"{file.path}: {quoted(model)} has not been said to be untrained.")
    for key, record in declared.items():
        writer.revise(kinds.UNTRAINED, key, replace(record, untrained=False))
    clips = count(len(file.contents.trained_on(model)), "clip")
    return f"{quoted(model)} no longer counts as untrained, and is not judged on {clips}."


def _failures_of(contents: Contents, model: str, withdrawn: bool) -> dict[kinds.Key, FailureRecord]:
    """A model's failures, with those that a caption has replaced, lest they come back."""
    return {
        key: record
        for key, record in contents.failure_records.items()
        if (record.model or key[1]) == model and record.withdrawn is withdrawn
    }


def _join_spellings(file: StudyFile, spelling: str, name: str) -> str:
    contents, writer = file.contents, Writer(file)
    contents.require_reviewer(spelling)
    key, kept = reviewer_key(spelling), writer.enrol(name)
    if key == kept:
        writer.revise(kinds.REVIEWER, (key,), ReviewerRecord(name))
        return f"That reviewer is now spelt {quoted(name)}."
    if contents.roster.person(kept) == key:
        writer.revise(kinds.ALIAS, (kept,), AliasRecord(None))
    writer.revise(kinds.ALIAS, (key,), AliasRecord(kept))
    exclusions, person = contents.roster.exclusions, file.contents.roster.person(key)
    # An exclusion of either spelling holds for both. So does an inclusion, where there is none.
    if key in exclusions and (exclusions[key] or person not in exclusions):
        writer.revise(kinds.EXCLUSION, (person,), ExclusionRecord(exclusions[key]))
    return f"{quoted(spelling)} now counts as {quoted(name)}."


def _part_spelling(file: StudyFile, spelling: str) -> str:
    if reviewer_key(spelling) not in file.contents.roster.aliases:
        raise Refusal(f"{file.path}: {quoted(spelling)} is not joined to another reviewer.")
    Writer(file).revise(kinds.ALIAS, (reviewer_key(spelling),), AliasRecord(None))
    return f"{quoted(spelling)} is a reviewer of their own again."


def _set_excluded(file: StudyFile, reviewer: str, excluded: bool) -> str:
    contents = file.contents
    contents.require_reviewer(reviewer)
    person = contents.roster.person_named(reviewer)
    Writer(file).revise(kinds.EXCLUSION, (person,), ExclusionRecord(excluded))
    state = "left out of the report. Their reviews are kept" if excluded else "in the report again"
    return f"{quoted(contents.roster.name_of(person))} is {state}."


def _refuse_clash(contents: Contents, model: str, clips: list[str]) -> None:
    taken = {entry.clip for entry in contents.live.values() if entry.model == model}
    if both := sorted(taken.intersection(clips)):
        raise Refusal(
            f"{contents.file.path}: {quoted(model)} already has a caption of {listed(both)}. "
            "Choose another name, or withdraw that model first."
        )


AMENDERS: dict[Amendment, Callable[..., str]] = {
    Amendment.RENAME_MODEL: _rename_model,
    Amendment.WITHDRAW_MODEL: _withdraw_model,
    Amendment.RESTORE_MODEL: _restore_model,
    Amendment.UNTRAINED_MODEL: _declare_untrained,
    Amendment.TRAINED_MODEL: _declare_trained,
    Amendment.JOIN_SPELLINGS: _join_spellings,
    Amendment.PART_SPELLING: _part_spelling,
    Amendment.EXCLUDE_REVIEWER: partial(_set_excluded, excluded=True),
    Amendment.INCLUDE_REVIEWER: partial(_set_excluded, excluded=False),
}
"""Each takes the file and the names, inside a transaction, and returns what it did in words."""
