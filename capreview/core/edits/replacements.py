"""The runs of changed words that make one replacement, such as "right to left" turned round."""

import re
from collections.abc import Callable, Iterator, Sequence

from capreview.core.edits.alignment import TextDifference, WordAlignment
from capreview.core.edits.tokens import tokens

MOST_KEPT = 8
"""The most kept tokens between two runs of one replacement."""
_NEXT_SENTENCE = re.compile(r"[.!?]\W*\s\W*\w|[。！？\n]\W*\w")


def spans_sentences(text: str) -> bool:
    """Whether a sentence ends in this text and another begins."""
    return _NEXT_SENTENCE.search(text) is not None


def are_close(alignment: WordAlignment, run: TextDifference, following: TextDifference) -> bool:
    """Whether only a few words of one sentence lie between two runs."""
    kept = alignment.old.text[run.old[1] : following.old[0]]
    return not spans_sentences(kept) and len(tokens(kept)) <= MOST_KEPT


def as_one(first: TextDifference, last: TextDifference) -> TextDifference:
    """From the start of one run to the end of another, with the kept words between."""
    old, new = (first.old[0], last.old[1]), (first.new[0], last.new[1])
    return TextDifference(
        old, new, True, (first.reach[0], last.reach[1]), first.abuts or last.abuts
    )


def gathered(
    alignment: WordAlignment, made_together: Callable[[TextDifference, TextDifference], bool]
) -> list[TextDifference]:
    """The differences, with each series of close runs that were made together as one."""
    found: list[TextDifference] = []
    last_run, place = None, 0
    for each in alignment.differences:
        if not each.in_words:
            found.append(each)
            continue
        if last_run and made_together(last_run, each) and are_close(alignment, last_run, each):
            found[place:] = [as_one(found[place], each)]
        else:
            place = len(found)
            found.append(each)
        last_run = each
    return found


def series_from(
    alignment: WordAlignment, runs: Sequence[TextDifference], first: int
) -> Iterator[range]:
    """Ever longer ranges of close runs, each starting with the run at `first`."""
    yield range(first, first + 1)
    for last in range(first + 1, len(runs)):
        if not are_close(alignment, runs[last - 1], runs[last]):
            return
        yield range(first, last + 1)
