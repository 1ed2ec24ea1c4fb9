"""Finding, in the lead's own words, the names that a reviewer should not learn."""

import re

from capreview.store.file import StudyFile
from capreview.words import listed, quoted

_PLAIN_WORDS = """
    model video caption captions captioner clip base baseline small medium large mini the new old
    our ours run test first second final open fine human long short vision frame frames time
    reviewer annotator lead
"""
"""Words that begin many a name, and give none away."""


class KeptNames:
    """The study's models, under their earlier names too, and one reviewer's colleagues."""

    def __init__(self, file: StudyFile, reader: str) -> None:
        contents, roster = file.contents, file.contents.roster
        models = {entry.model for entry in contents.entries.values()}.union(contents.models)
        models.update(model for (model,) in file.rows("SELECT DISTINCT model FROM captions"))
        known = {roster.person_named(name) for name in (reader, file.local("lead") or "lead")}
        self._models = sorted(filter(None, models))
        self._colleagues = sorted(
            name for key, name in roster.names.items() if roster.person(key) not in known
        )

    def found_in(self, text: str, whole: bool = False, models: bool = True) -> str:
        """In words; empty if none is. A name's first word is enough, unless it must be `whole`."""
        kinds = ("model", self._models if models else []), ("reviewer", self._colleagues)
        return listed(
            f"the {kind} {quoted(name)}"
            for kind, names in kinds
            for name in names
            if _is_written(name, text) or (not whole and _is_written(_first_word(name), text))
        )


def _is_written(word: str, text: str) -> bool:
    """Only Latin letters join a word, since Chinese sets a name among others with no space."""
    joining = "A-Za-z0-9" if word[-1:].isdigit() else "A-Za-z"
    pattern = rf"(?<![A-Za-z0-9]){re.escape(word)}(?![{joining}])"
    return len(word) > 1 and re.search(pattern, text, re.IGNORECASE) is not None


def _first_word(name: str) -> str:
    """What people say for short: `Qwen` for `Qwen/Qwen2.5-VL-7B`, and a person's first name."""
    words = re.findall(r"[^\W\d_]{3,}", name.rpartition("/")[2])
    return words[0] if words and words[0].lower() not in _PLAIN_WORDS.split() else ""
