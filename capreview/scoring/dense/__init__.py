"""The ActivityNet challenge's dense captioning scores: Precision, Recall, Bleu_4 and CIDEr."""
