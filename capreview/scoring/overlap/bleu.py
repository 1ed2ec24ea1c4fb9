"""Sentence BLEU-4 (Papineni and others, 2002), equal to sacreBLEU's `sentence_bleu`.

sacreBLEU counts a reference again for every caption, which would take half of the report's time.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from capreview.core.figures.bootstrap import Floats
from capreview.scoring.overlap.ngrams import NGramCounts, lots, with_references

_REPLACED = {
    "<skipped>": "",
    "-\n": "",
    "\n": " ",
    "&quot;": '"',
    "&amp;": "&",
    "&lt;": "<",
    "&gt;": ">",
}
_SYMBOL = re.compile(r'([!"#$%&()*+/:;<=>?@[\\\]^_`{|}~])')
_TANGLED = re.compile(r"[.,-](?:(?<=[0-9].)|(?=[0-9]))")
_BESIDE_DIGITS = (
    (re.compile(r"([^0-9])([.,])"), r"\1 \2 "),
    (re.compile(r"([.,])([^0-9])"), r" \1 \2"),
    (re.compile(r"([0-9])(-)"), r"\1 \2 "),
)


def wmt_tokens(text: str) -> list[str]:
    """The tokens of mteval-v13a, which keeps case, and takes punctuation for words."""
    text = text.rstrip()
    for written, meant in _REPLACED.items():
        text = text.replace(written, meant)
    text = " ".join(["", *_SYMBOL.split(text), ""])
    if not _TANGLED.search(text):  # The rules then come to this, which is far quicker.
        return text.replace(".", " . ").replace(",", " , ").split()
    for pattern, spaced in _BESIDE_DIGITS:
        text = pattern.sub(spaced, text)
    return text.split()


def sentence_bleu(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's score against its references, from 0 to 100."""
    if not texts:
        return []
    pairs = with_references(texts, references, wmt_tokens)
    sizes = np.array([len(own) for own in references])
    firsts = np.cumsum(sizes) - sizes
    predicted = pairs.predicted[firsts]

    def matches(counts: NGramCounts) -> Floats:
        """An n-gram matches at most as often as any one reference has it."""
        found = np.zeros(len(texts))
        for lot in lots(len(texts)):
            most = counts.times[pairs.true[firsts[lot]]]
            for n in range(1, sizes[lot].max()):
                # A text with fewer references takes its last again.
                nth = firsts[lot] + np.minimum(n, sizes[lot] - 1)
                most = most.maximum(counts.times[pairs.true[nth]])
            found[lot] = counts.times[predicted[lot]].minimum(most).sum(axis=1)
        return found

    matched = np.column_stack(list(map(matches, pairs.ngrams()))).tolist()
    true_lengths = (own.tolist() for own in np.split(pairs.lengths[pairs.true], firsts[1:]))
    return list(map(_score, matched, pairs.lengths[predicted].tolist(), true_lengths))


def _score(matches: Sequence[float], length: int, true_lengths: Sequence[int]) -> float:
    """With NIST's smoothing, and no n-grams longer than the text (Chen and Cherry, 2014)."""
    if not any(matches):
        return 0.0
    stand_in, logs = 1.0, []
    for extra, matched in enumerate(matches[:length]):
        if not matched:
            stand_in /= 2
        logs.append(math.log(100 * (matched or stand_in) / (length - extra)))
    nearest = min(true_lengths, key=lambda own: (abs(own - length), own))
    return math.exp(min(0, 1 - nearest / length)) * math.exp(sum(logs) / len(logs))
