"""Whose text a field holds, by the words of its name: a model's, the truth, or neither."""

import re
from enum import Enum, auto
from functools import lru_cache


class Origin(Enum):
    """What a name says of the text under it."""

    MODEL = auto()
    """A model's output, as in `pred_caption`."""
    TRUTH = auto()
    SPEECH = auto()
    """What is said or heard in the clip, and not what is seen."""
    CAPTION = auto()
    """Somebody's description, as in `dense_caption`."""
    ASIDE = auto()
    """No caption at all, as in `prompt` or `pred_score`."""
    UNKNOWN = auto()


def word_set(words: str) -> frozenset[str]:
    """The words of a text, for a table of names."""
    return frozenset(words.split())


MODEL_WORDS = word_set(
    "pred preds predict predicts predicted prediction predictions generated generation generations"
    " gen hypothesis hypotheses hyp hypo candidate response responses resp resps reply completion"
    " output outputs"
)
TRUTH_WORDS = word_set(
    "gt gts groundtruth ground truth gold golden reference references ref refs target targets"
    " human expected solution correct true"
)
_LABEL_WORDS = word_set("label labels")
_SPEECH_WORDS = word_set(
    "transcript transcripts transcription asr speech subtitle subtitles subs dialogue dialog"
    " spoken whisper voiceover audio lyrics utterance utterances ocr"
)
CAPTION_WORDS = word_set(
    "text texts caption captions cap recaption sentence sentences description descriptions desc"
    " narration narrations answer answers summary summaries overview"
)
_MAKER_WORDS = word_set("model llm vlm mllm ai machine")
_PLAIN_WORDS = word_set("raw filtered final video clip dense events segments windows timeline")
_ASIDE_WORDS = word_set(
    # What the model was asked, and what others made of its answer.
    "prompt prompts question questions q instruction instructions input inputs system context"
    " options arguments args kwargs config params request template task hint problem user"
    " note notes comment comments remark remarks feedback review judge judgement judgment critique"
    " reason reasoning thinking think thought thoughts rationale explanation cot"
    " error errors failed status warning log score scores metric metrics eval confidence"
    # Facts about the file, the run or the text.
    " id ids uid idx index key name title url uri link path file filename hash source license"
    " author channel uploader version type format category categories class topic genre domain"
    " tag tags keyword keywords language lang split subset dataset info meta metadata"
    " at date time times timestamp timestamps start end duration length len count num usage"
    " token tokens word words chars logprobs"
    # One aspect of the picture, or the same caption again.
    " camera motion movement shot angle background setting location style lighting mood emotion"
    " sound sounds music speaker objects subject subjects characters screen"
    " translation translated tokenized zh cn ch ja ko de fr es ru"
)
_KNOWN = MODEL_WORDS | TRUTH_WORDS | _LABEL_WORDS | CAPTION_WORDS | _MAKER_WORDS | _PLAIN_WORDS
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")


@lru_cache(1024)
def words_of(name: str) -> tuple[str, ...]:
    """The words of `predCaption`, `PRED_CAPTION` or `predcaption`, in lower case."""
    found: list[str] = []
    for word in map(str.lower, _WORD.findall(name[:200])):
        halves = ((word[:n], word[n:]) for n in range(2, len(word) - 2) if word not in _KNOWN)
        found += next((pair for pair in halves if _KNOWN.issuperset(pair)), [word])
    return tuple(found)


@lru_cache(1024)
def origin_of(name: str) -> Origin:
    """Whose text a name marks. In a dotted path, the last part says what, and any part whose."""
    words, own = set(words_of(name)), set(words_of(name.rpartition(".")[2]))
    if words & _SPEECH_WORDS:
        return Origin.ASIDE if own & {"id", "path", "url", "file"} else Origin.SPEECH
    if own & _ASIDE_WORDS:
        return Origin.ASIDE
    if words & TRUTH_WORDS:
        return Origin.TRUTH
    if words & MODEL_WORDS or (own & _MAKER_WORDS and own & CAPTION_WORDS):
        return Origin.MODEL
    if own & CAPTION_WORDS:
        return Origin.CAPTION
    return Origin.TRUTH if own & _LABEL_WORDS else Origin.UNKNOWN


def is_plain(name: str) -> bool:
    """Whether every word of a name is known here, so that it means a text whatever it holds."""
    return _KNOWN.issuperset(words_of(name)) and origin_of(name) is not Origin.UNKNOWN


def is_prose(text: str) -> bool:
    """Whether a text could be a sentence, and is not a label, a path or a number."""
    start = text[:200].strip()
    if "://" in start[:12] or (start[:1] in "/\\" and "." in start[-5:]):
        return False
    if not start.isascii() and len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", start)) > 5:
        return True
    words = sum(word[0].isalpha() for word in start.split())
    return words > 3 or (words > 1 and start[-1] in ".!")


def is_prompt(value: object) -> bool:
    """Whether what a key called `system` holds is an instruction, and not a system's name."""
    if not isinstance(value, str):
        return isinstance(value, list | dict)
    words = value.split()
    orders = ("you", "you're", "describe", "caption", "be", "act", "please", "write", "answer")
    return (
        len(words) > 5
        or value.rstrip().endswith(("。", "！", "："))
        or value.startswith("你")
        or (len(words) > 2 and words[-1] in ("assistant", "expert", "captioner", "annotator"))
        or (len(words) > 1 and (words[-1][-1] in ".!?:" or words[0].lower() in orders))
    )
