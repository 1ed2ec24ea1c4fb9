"""The one check of a pack's text for names."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from capreview.core.errors import Refusal, refuse_all
from capreview.core.words import quoted
from capreview.store import kinds
from capreview.store.bundle.lines import CaptionLine, RevisionLine
from capreview.store.file import StudyFile
from capreview.store.records import LetterRecord
from capreview.study.team.blinding import KeptNames, Mention

_WITHOUT_PROSE = (kinds.ASSIGNMENT, kinds.AUDIT, kinds.FOOTAGE, kinds.REVIEWER, kinds.WITHDRAWAL)
CHECKED = [
    kind
    for kind in kinds.KINDS.values()
    if kind.packed is not None and not kind.is_work and kind not in _WITHOUT_PROSE
]
"""All that a pack holds in words, but for its reviewer's own."""
_CODES = ("modes", "outcome", "unit")


class Leak(NamedTuple):
    """A name, and where in a pack it is written."""

    place: str
    mention: Mention

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"

    @property
    def cause(self) -> str:
        """Who is named, and in what words."""
        return f"{quoted(self.mention.words, most=120)} names {self.mention.who}."


class NamesInPacks(Refusal):
    """A line for each place that holds a name, and a last line on how to go on."""

    def __init__(self, leaks: Iterable[Leak]) -> None:
        advice = "No pack was written. Take the names out, or give --allow-names to send them."
        super().__init__(str(refuse_all([(leak.place, leak.cause) for leak in leaks], advice)))


class LeakFinder:
    """Searches packs of one study. A caption is searched once, however many packs hold it."""

    def __init__(self, file: StudyFile) -> None:
        self.names, self._contents = KeptNames(file), file.contents
        self._in_captions: dict[str, list[Leak]] = {}

    def in_pack(
        self, person: str, captions: Iterable[CaptionLine], revisions: Iterable[RevisionLine]
    ) -> Iterator[Leak]:
        """Each name in these records of someone's pack."""
        checked = {kind.name for kind in CHECKED}
        lines = [line for line in revisions if line.kind in checked]
        replaced = {parent for line in lines for parent in json.loads(line.parents)}
        for line in lines:
            if line.kind == kinds.LETTER.name:
                yield from self.in_letter(person, kinds.LETTER.decoder.decode(line.content))
                continue
            key, place = json.loads(line.key), self._place(line)
            if line.id in replaced:
                place = f"An earlier wording of t{place[1:]}, which the pack holds too"
            # A mode's id keeps the words of its first label.
            found = self._in(place, _texts(json.loads(line.content)))
            yield from found or self._in(
                f"{place}, in its id", key if line.kind == kinds.MODE.name else []
            )
        for caption in captions:
            if caption.id not in self._in_captions:
                self._in_captions[caption.id] = [
                    *self._in(f"The key of the clip {quoted(caption.clip)}", [caption.clip]),
                    *self._in(
                        f"The {self._caption(caption.id)}", _texts(json.loads(caption.content))
                    ),
                ]
            yield from self._in_captions[caption.id]

    def in_letter(self, person: str, letter: LetterRecord) -> Iterator[Leak]:
        """An answer must not name a colleague either, whose verdict it might give away."""
        name = self._contents.roster.name_of(person)
        answers = [
            *(
                (f"Your answer {a.answer.question} to {name}", a.answer.text)
                for a in letter.answers
            ),
            *((f"Your answer to everyone, as {name} gets it", text) for text in letter.notices),
        ]
        for place, text in answers:
            yield from self._in(place, [text])
            yield from (Leak(place, found) for found in self.names.colleagues_in(text, person))
        for sent in letter.rulings:
            changes = sent.ruling.changes or ()
            texts = [change.text or "" for change in changes]
            texts += [text for c in changes for f in c.fixes or () for text in (f.before, f.after)]
            yield from self._in(f"Your choice for the {self._caption(sent.caption)}", texts)

    def _in(self, place: str, texts: Iterable[str]) -> list[Leak]:
        """Line by line, once a search of them all together has found something."""
        whole, found_in = "\n".join(texts), self.names.models_in
        lines = whole.splitlines() if any(found_in(whole)) else []
        return [Leak(place, found) for line in lines for found in found_in(line)]

    def _place(self, line: RevisionLine) -> str:
        first = json.loads(line.key)[0]
        match line.kind:
            case kinds.SETTING.name:
                return f"The {first}"
            case kinds.MODE.name:
                return f"The kind of mistake {quoted(first)}"
            case kinds.PRACTICE.name:
                return f"The practice answer to the {self._caption(first)}"
        return f"The {line.kind} of {quoted(first)}"

    def _caption(self, identity: str) -> str:
        entry = self._contents.entries.get(identity)
        return f"caption of {quoted(entry.clip)} by {quoted(entry.model)}" if entry else "caption"


def _texts(value: object) -> Iterator[str]:
    """Every text in a record's content, known to this release or not."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([each for name, each in value.items() if name not in _CODES])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
