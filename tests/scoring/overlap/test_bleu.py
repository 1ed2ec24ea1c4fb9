import random

import pytest
import sacrebleu

from capreview.scoring.overlap import ngrams
from capreview.scoring.overlap.bleu import sentence_bleu, wmt_tokens

PIECES = [
    *"aB19 .,-'\n\t\u00a0猫。٣!\"#$%&()*+/:;<=>?@[\\]^_`{|}~",
    *" ..,,--12",
    *("&amp;", "&quot;", "&lt;", "&gt;", "lt;", "<skipped>"),
]


def test_tokens_are_sacrebleu_s():
    chance, theirs = random.Random(0), sacrebleu.BLEU().tokenizer
    for _ in range(5000):
        text = "".join(chance.choices(PIECES, k=chance.randrange(12)))
        assert wmt_tokens(text) == theirs(text.rstrip()).split(), repr(text)


def test_scores_are_sacrebleu_s_for_any_length_and_number_of_references(monkeypatch):
    monkeypatch.setattr(ngrams, "ROWS_AT_A_TIME", 70)
    chance, words = random.Random(1), ["a", "A", "dog", "runs,", "3.5", "far."]

    def text():
        return " ".join(chance.choices(words, k=chance.choice([0, 1, 2, 3, 5, 8, 30])))

    texts = [text() for _ in range(300)]
    references = [[text() for _ in range(chance.randint(1, 5))] for _ in texts]
    expected = [each.score for each in map(sacrebleu.sentence_bleu, texts, references)]
    assert sentence_bleu(texts, references) == pytest.approx(expected, abs=1e-12)


def test_texts_with_no_words_score_nothing():
    assert sentence_bleu([""], [[" "]]) == [0]
    assert sentence_bleu([], []) == []
