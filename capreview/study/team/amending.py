"""Mending a lead's mistakes. Each is a new revision, so each can be reversed."""

from __future__ import annotations

from capreview.errors import Refusal
from capreview.model.identity import reviewer_key
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.kinds import Kind
from capreview.store.writer import Writer
from capreview.words import count, listed, quoted


def rename_model(file: StudyFile, old: str, new: str) -> str:
    """Two models become one if no clip has a caption by both."""
    contents = Contents(file)
    contents.require_model(old)
    own = {identity: e.clip for identity, e in contents.live.items() if e.model == old}
    if old != new:
        _refuse_clash(contents, new, list(own.values()))
    writer = Writer(file)
    for identity in own:
        writer.revise(Kind.NAME, (identity,), {"model": new})
    if old in contents.prompts and (new not in contents.models or new not in contents.prompts):
        writer.revise(Kind.PROMPT, (new,), {"text": contents.prompts[old]})
    return f"{quoted(old)} is now {quoted(new)}, on {count(len(own), 'caption')}."


def withdraw_model(file: StudyFile, model: str) -> str:
    contents, writer = Contents(file), Writer(file)
    contents.require_model(model)
    own = [identity for identity, entry in contents.live.items() if entry.model == model]
    for identity in own:
        writer.revise(Kind.WITHDRAWAL, (identity,), {"withdrawn": True})
    return f"{quoted(model)} is withdrawn: {count(len(own), 'caption')}. Their reviews are kept."


def restore_model(file: StudyFile, model: str) -> str:
    contents, writer = Contents(file), Writer(file)
    own = {i: e.clip for i, e in contents.entries.items() if e.withdrawn and e.model == model}
    if not own:
        raise Refusal(f"{file.path}: no model {quoted(model)} is withdrawn.")
    if len(set(own.values())) < len(own):
        raise Refusal(
            f"{file.path}: {quoted(model)} was withdrawn more than once. Import the file that you "
            "want again, and its reviews come back with it."
        )
    _refuse_clash(contents, model, list(own.values()))
    for identity in own:
        writer.revise(Kind.WITHDRAWAL, (identity,), {"withdrawn": False})
    return f"{quoted(model)} is back, with {count(len(own), 'caption')}."


def withdrawn_models(contents: Contents) -> list[str]:
    gone = {entry.model for entry in contents.entries.values() if entry.withdrawn and entry.model}
    return sorted(gone.difference(contents.models))


def join_spellings(file: StudyFile, spelling: str, name: str) -> str:
    contents, writer = Contents(file), Writer(file)
    contents.require_reviewer(spelling)
    key, kept = reviewer_key(spelling), writer.enrol(name)
    if key == kept:
        writer.revise(Kind.REVIEWER, (key,), {"name": name})
        return f"That reviewer is now spelt {quoted(name)}."
    if contents.roster.person(kept) == key:
        writer.revise(Kind.ALIAS, (kept,), {"of": None})
    writer.revise(Kind.ALIAS, (key,), {"of": kept})
    if key in contents.roster.excluded:
        writer.revise(Kind.EXCLUSION, (Contents(file).roster.person(key),), {"excluded": True})
    return f"{quoted(spelling)} now counts as {quoted(name)}."


def part_spelling(file: StudyFile, spelling: str) -> str:
    if reviewer_key(spelling) not in Contents(file).roster.aliases:
        raise Refusal(f"{file.path}: {quoted(spelling)} is not joined to another reviewer.")
    Writer(file).revise(Kind.ALIAS, (reviewer_key(spelling),), {"of": None})
    return f"{quoted(spelling)} is a reviewer of their own again."


def set_excluded(file: StudyFile, reviewer: str, excluded: bool) -> str:
    contents = Contents(file)
    contents.require_reviewer(reviewer)
    person = contents.roster.person_named(reviewer)
    Writer(file).revise(Kind.EXCLUSION, (person,), {"excluded": excluded})
    state = "left out of the report. Their reviews are kept" if excluded else "in the report again"
    return f"{quoted(contents.roster.name_of(person))} is {state}."


def _refuse_clash(contents: Contents, model: str, clips: list[str]) -> None:
    taken = {entry.clip for entry in contents.live.values() if entry.model == model}
    if both := sorted(taken.intersection(clips)):
        raise Refusal(
            f"{contents.file.path}: {quoted(model)} already has a caption of {listed(both)}. "
            "Choose another name, or withdraw that model first."
        )
