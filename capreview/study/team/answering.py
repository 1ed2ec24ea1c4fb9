"""The lead's answer to a question, and the names in it that a reviewer should not learn."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from capreview.errors import Refusal
from capreview.store import kinds
from capreview.store.file import StudyFile
from capreview.store.records import AnswerRecord
from capreview.store.writer import Writer
from capreview.study.team.questions import DRAFT, questions
from capreview.words import listed, quoted

LONGEST_ANSWER = 10_000
_PLAIN_WORDS = """
    model video caption captions captioner clip base baseline small medium large mini the new old
    our ours run test first second final open fine human long short vision frame frames time
"""
"""Words that begin many a model's name, and give none away."""


def answer(file: StudyFile, name: str, text: str | None) -> list[str]:
    """Call inside a transaction. Returns any warnings."""
    if file.pack_reviewer:
        raise Refusal(f"{file.path}: this is the work on a pack. Answer in the lead's study.")
    found = [each for each in questions(file) if each.name == name.strip().lower()]
    if len(found) != 1:
        raise Refusal(
            f"{file.path}: {quoted(name)} names no one question. Copy a name like 3fa85f64 from "
            "`capreview questions`."
        )
    (question,), words = found, (text or "").strip().encode(errors="replace").decode()
    if len(words) > LONGEST_ANSWER:
        raise Refusal(
            f"{file.path}: the answer to {question.name} has {len(words):,} characters, and the "
            f"most is {LONGEST_ANSWER:,}. Put the rest in the guidelines."
        )
    content = AnswerRecord(
        question.name, question.which, question.kind, question.asked, text is not None, words
    )
    writer = Writer(file)
    for key in question.keys:
        writer.revise(kinds.ANSWER, key, content)
    keep_drafts(file, {question.name: ""})
    if named := names_in(file, [words], question.reviewer):
        return [
            f"The answer names {named}, and {question.reviewer} would read that. To keep the "
            "review blind, reword it before the next pack."
        ]
    return []


def keep_drafts(file: StudyFile, drafts: Mapping[str, str]) -> None:
    """Call inside a transaction."""
    for name, text in drafts.items():
        file.set_local(DRAFT + name, text)


def names_in(file: StudyFile, texts: Iterable[str], reader: str, whole: bool = False) -> str:
    """The models and the reader's colleagues that these texts name, in words. Empty if none.

    A name's first word is enough, unless it must be `whole`.
    """
    contents, everything = file.contents, "\n".join(texts)
    if not everything.strip():
        return ""

    def written(word: str) -> bool:
        pattern = rf"(?<![A-Za-z0-9]){re.escape(word)}(?![A-Za-z{'0-9' * word[-1:].isdigit()}])"
        return len(word) > 1 and re.search(pattern, everything, re.IGNORECASE) is not None

    def named(name: str) -> bool:
        return written(name) or (not whole and written(_first_word(name)))

    roster = contents.roster
    models = {entry.model for entry in contents.entries.values()}.union(contents.models)
    models.update(model for (model,) in file.rows("SELECT DISTINCT model FROM captions"))
    known = {roster.person_named(name) for name in (reader, file.local("lead") or "lead")}
    colleagues = (name for key, name in roster.names.items() if roster.person(key) not in known)
    found = [f"the model {quoted(name)}" for name in sorted(filter(None, models)) if named(name)]
    found += [f"the reviewer {quoted(name)}" for name in sorted(colleagues) if named(name)]
    return listed(found)


def _first_word(name: str) -> str:
    """What people say for short: `Qwen` for `Qwen/Qwen2.5-VL-7B`, and a person's first name."""
    words = re.findall(r"[^\W\d_]{3,}", name.rpartition("/")[2])
    return words[0] if words and words[0].lower() not in _PLAIN_WORDS.split() else ""
