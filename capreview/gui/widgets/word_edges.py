"""Words in scripts that put no spaces between them, which Qt's editor takes for one long word."""

import re
from itertools import accumulate

from PySide6.QtCore import QTextBoundaryFinder

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import lacks_spaces
from capreview.gui.widgets.utf16 import from_qt

CONTEXT = 200
"""How many characters on each side are read to find a word."""
_KANA = re.compile("[\u3041-\u30fa\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u9fff]")
_ONE_SCRIPT = r"\p{Han}+|\p{Hiragana}[\p{Hiragana}ー]*|[\p{Katakana}ーｰﾞﾟ]+|[\p{Latin}\d]+|\X"


def unspaced_word(text: str, letter: int) -> Span | None:
    """The word or sign that holds this character. None where spaces part the words."""
    if not 0 <= letter < len(text) or text[letter].isspace():
        return None
    start = letter + 1 - len(text[max(0, letter - CONTEXT) : letter + 1].split()[-1])
    stretch = text[start:letter] + text[letter : letter + CONTEXT].split()[0]
    if not lacks_spaces(stretch):
        return None
    ends = [start + end for end in _word_ends(stretch)]
    first = max((end for end in ends if end <= letter), default=start)
    return first, min(end for end in ends if end > letter)


def _word_ends(stretch: str) -> list[int]:
    """Japanese is parted where its script changes, Chinese by jieba, and Thai by Qt."""
    if _KANA.search(stretch):
        import regex

        return [match.end() for match in regex.finditer(_ONE_SCRIPT, stretch)]
    if _HAN.search(stretch):
        import rjieba

        # Half a character, which a paste can leave, would be refused.
        return list(accumulate(map(len, rjieba.cut(stretch.encode(errors="replace").decode()))))
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Word, stretch)
    return [from_qt(stretch, end) for end in iter(finder.toNextBoundary, -1)]
