"""What chat templates and reasoning models put round an answer, and how it is taken off."""

import re
from functools import cache

_SIGNS = ("<", "[", "◁", "\x1b", "\\boxed", "ssistant", "SSISTANT", "model\n", "model\r", "```th")
_OPENINGS = (
    "Thinking",
    "**Thinking",
    "Reasoning:",
    "**Reasoning",
    "Here is my thought",
    "Here's my thought",
    "Here are my reasoning",
    "Question:",
    "###",
    "Below is an instruction",
    "analysis",
)
"""A text with no sign and no such opening has no scaffolding, and meets no pattern."""

_ROLE = r"(?i:system|developer|user|human|assistant|model|chatbot)"
_ANSWERING = r"(?i)assistant|model|chatbot|/INST"
_TURN = (
    r"(?:<\|(?:im_start|start|start_header_id|header_start|start_of_role|im_user|im_assistant"
    rf"|im_system)\|>|<start_of_turn>|<\|turn>|<seed:bos>) ?{_ROLE}\b(?!:)"
    rf"|<[|｜]{_ROLE}(?:_TOKEN)?[|｜]>:?|\[\|{_ROLE}\|\]|\[/?INST\]"
)
_ASKS = r"(?:Please|Describe|What|Provide|Write|Generate|Summari[sz]e|Caption th\w+) "
_PLAIN_TURNS = (
    # Decoded without special tokens: Qwen, Llama, Gemma, LLaVA-OneVision.
    (
        r"(?i:system|user)[ \t]*\r?\n",
        r"(?:(?<![\w,] )assistant|(?<=\n)(?:model|Assistant))[ \t]*(?:\r?\n|\Z)",
    ),
    # LLaVA, Vicuna, SmolVLM. Example code that drops two tokens leaves "ER:" of "USER:".
    (
        r"(?:#+ ?)?(?:USER|User|user|ER|HUMAN|Human|SYSTEM|System|system) ?:|A chat between "
        rf"|<(?:image|video)>|You are |{_ASKS}",
        r"(?:#+ ?|(?<![a-z,] ))(?:Assistant|assistant) ?:|(?:#+ ?)?ASSISTANT ?:",
    ),
    (_ASKS, r"(?<=\n)assistant\r?\n"),
    (r"### ?Instruction:|Below is an instruction", r"### ?Response:"),
    (r"Question:", r"(?<=[\s?.])(?:Short a|A)nswer:"),
)
"""How an echoed prompt begins, and the label after which the model speaks."""
_OWN_LABEL = r"assistant[ \t]*\r?\n|(?:Assistant|ASSISTANT):(?!(?s:.*)[.!?\n]\s?[A-Z]\w+: )"

_THINKING = (
    (
        r"(?i:<(?:\w{1,9}:)?(?:think|thinking|thoughts?|reasoning)>)",
        r"(?i:</(?:\w{1,9}:)?(?:think|thinking|thoughts?|reasoning)>)",
    ),
    (r"\[THINK\]", r"\[/THINK\]"),
    (r"◁think▷", r"◁/think▷"),
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|think(?:ing)?(?:_start)?\|>", r"<\|(?:/think(?:ing)?|think(?:ing)?_end)\|>"),
    (r"<\|channel\|>(?:analysis|commentary)", r"<\|channel\|>final"),
    (r"\Aanalysis(?=[A-Z])", r"assistantfinal"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"<unused94>", r"<unused95>"),
    (r"\AHere are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),
)
"""Where thinking opens and closes. A template may write the opening, so either may be alone."""
_LEADING_THOUGHTS = (
    r"(?is)<(analysis|reflection|scratchpad|reason|plan)>.*?</\1>",
    r"(?is)\[(think|thinking|thoughts?|reasoning)\].*?\[/\1\]",
    r"(?s)<details(?: type=\"reasoning\"|>\s*<summary>Th(?:ink|ought)).*?</details>",
    r"(?s)```(?:think|thinking|thought)\s.*?```",
    r"(?s)\**(?:Thinking|Reasoning):.*?\n\**(?:Final [Aa]nswer|Answer):\**",
    r"(?s)Thinking\.\.\..*?\.\.\.done thinking\.",
    r"(?s)Here(?: is|'s) my thought process:.*?Here(?: is|'s) my response:",
)
"""Forms that are thinking only when they are whole, come first and have an answer after them."""

_ANSWER = r"(?i)<(answer|final_answer|conclusion(?=>)(?<=(?-i:CONCLUSION)))>"
_WHOLE_WRAPPERS = (
    r"(?is)<(?P<tag>response|output|caption|description|final|solution|result)>"
    r"(?P<answer>(?:(?!</?(?P=tag)>).)*+)</(?P=tag)>",
    r"(?is)\[(?P<tag>answer|response)\](?P<answer>.*)\[/(?P=tag)\]",
    r"(?s)<start>(?P<answer>.*)<end>",
)
_COORDINATES = r"[\d\s.,()\[\]]*+"
_INLINE = (
    rf"<\|(?:box_start|quad_start|det)\|>{_COORDINATES}<\|(?:box_end|quad_end|/det)\|>"
    rf"|(?:<ref>(?P<named>[^<>]*+)</ref>)?<box>(?=[\[(\d]){_COORDINATES}</box>"
    r"|<\|(?:(?:begin|end)_of_box|(?:box|object_ref)_(?:start|end)|/?ref)\|>"
    r"|(?P<maths>\$?)\\boxed\{(?:\\text\{(?P<words>[^{}]*+)\}|(?P<boxed>[^{}]*+))\}(?P=maths)"
)
"""Markers that may be inside a sentence."""
_TOKEN = r"<[|｜]/?[A-Za-z][\w▁]{0,40}[|｜]>|<end_of_(?:turn|utterance)>"
_FIRST_TOKENS = (
    r"(?:\s*+(?:</s>|<s>(?![^<]*+</s>\s*+[^\s<])|<(?:bos|BOS|sos|SOS|pad)>|\[(?:CLS|BOS|gMASK)\]"
    r"|<sop>|<(?:image|video)>(?=\s*[\n<A-Z])))++"
)
_LAST_TOKENS = (
    "</s>",
    "<eos>",
    "<EOS>",
    "<pad>",
    "<PAD>",
    "<turn|>",
    "<seed:eos>",
    "<eoa>",
    "[EOS]",
    "[SEP]",
    "[PAD]",
    "[|endofturn|]",
    "[END FINAL RESPONSE]",
    "</answer>",
)
_COLOUR = r"\x1b\[[\d;]{0,20}m"
_QUOTES = {"``", '""', "''", "“”", "‘’"}


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def peeled(text: str) -> tuple[str, bool]:
    """The answer in a text, and whether the model's thinking was taken off it."""
    if not any(map(text.__contains__, _SIGNS)) and not text.lstrip().startswith(_OPENINGS):
        return text, False
    turn = _plain_turn(_marked_turn(_pattern(_COLOUR).sub("", text).strip()))
    said, thought = _without_thinking(turn)
    answer, aside = _unwrapped(said)
    answer = _whole(_without_tokens(answer))
    if answer == text.strip():
        return text, False
    return answer, any(map(str.isalnum, _without_tokens(thought + aside)))


def _is_quoted(found: re.Match[str]) -> bool:
    text, (begin, end) = found.string, found.span()
    return text[begin - 1 : begin] + text[end : end + 1] in _QUOTES


def _is_mentioned(tag: re.Match[str], closes: bool = False) -> bool:
    """Whether a tag is a word of a sentence, as in "the screen shows a <think> tag"."""
    text, (begin, end) = tag.string, tag.span()
    after_a_word = _pattern(r"[^\W\d] [`\"'“‘]?").fullmatch
    within = any(after_a_word(text, begin - reach, begin) for reach in (2, 3))
    goes_on = not closes or _pattern(r" [a-z]|[.,`\"”](?:\s|\Z)").match(text, end)
    return _is_quoted(tag) or bool(within and goes_on and not tag[0].startswith("<|"))


def _marked_turn(text: str) -> str:
    """The model's turn, where special tokens mark the turns."""
    turns = [turn for turn in _pattern(_TURN).finditer(text) if not _is_quoted(turn)]
    if not turns or (turns[0][0] == "[INST]" and _is_mentioned(turns[0])):
        return text
    own = [n for n, turn in enumerate(turns) if _pattern(_ANSWERING).search(turn[0])]
    before = text[: turns[0].start()]
    runs_on = own[:1] != [0] or not text[turns[0].end() :].strip()
    if runs_on and _without_tokens(before):
        return before.strip()  # The model answered, and went on to open another turn.
    if not own:
        return ""
    end = turns[own[-1] + 1].start() if own[-1] + 1 < len(turns) else len(text)
    return text[turns[own[-1]].end() : end].strip()


def _plain_turn(text: str) -> str:
    """The model's turn, where only words mark the turns."""
    start = _pattern(rf"(?:\s|<s>|<bos>|<pad>|{_TOKEN})*+").match(text)
    begin = start.end() if start else 0
    for opening, label in _PLAIN_TURNS:
        if _pattern(opening).match(text, begin) and (labels := [*_pattern(label).finditer(text)]):
            return text[labels[-1].end() :].strip()
    if own := _pattern(_OWN_LABEL).match(text, begin):
        return text[own.end() :].strip()
    run_on = _pattern(rf"(?:</s>|{_TOKEN})\s*+(?:USER|User|Human):").search(text)
    return text[: run_on.start()] if run_on else text


def _without_thinking(text: str) -> tuple[str, str]:
    """What was said aloud, and what was thought."""
    opens, closes = ("|".join(side) for side in zip(*_THINKING, strict=True))
    said: list[str] = []
    thought: list[str] = []
    position, thinking, mentioned = 0, False, False
    for tag in _pattern(f"(?P<opens>{opens})|{closes}").finditer(text):
        piece = text[position : tag.start()]
        if tag["opens"]:
            if mentioned := not thinking and _is_mentioned(tag):
                continue
            (thought if thinking else said).append(piece)
        elif thinking:
            thought.append(piece)
        elif mentioned or _is_mentioned(tag, closes=True):
            mentioned = False
            continue
        else:
            thought += [*said, piece]
            said = []
        position, thinking = tag.end(), bool(tag["opens"])
    (thought if thinking else said).append(text[position:])
    answer = "\n".join(piece.strip() for piece in said).strip()
    for form in _LEADING_THOUGHTS:
        if (block := _pattern(form).match(answer)) and block.end() < len(answer):
            thought.append(block[0])
            answer = answer[block.end() :].strip()
    return answer, "".join(thought)


def _unwrapped(text: str) -> tuple[str, str]:
    """What is inside `<answer>` tags, and what is outside them."""
    tags = [tag for tag in _pattern(_ANSWER).finditer(text) if not _is_quoted(tag)]
    inside, outside, position = [], [], 0
    for tag, limit in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=False):
        close = _pattern(f"(?i)</{tag[1].lower()}>").search(text, tag.end(), limit)
        if _is_mentioned(tag) and not (close and close.end() == len(text)):
            continue
        outside.append(text[position : tag.start()])
        inside.append(text[tag.end() : close.start() if close else limit].strip())
        position = close.end() if close else limit
    return ("\n".join(inside), "".join(outside) + text[position:]) if inside else (text, "")


def _whole(text: str) -> str:
    """The text without a pair of tags that encloses all of it."""
    found = (_pattern(wrapper).fullmatch(text) for wrapper in _WHOLE_WRAPPERS)
    return next((each["answer"].strip() for each in found if each), text)


def _without_tokens(text: str) -> str:
    text = _pattern(_INLINE).sub(lambda m: m["named"] or m["words"] or m["boxed"] or "", text)
    text = _pattern(rf"(?:{_TOKEN})++ ?").sub(_gap, text)
    first = _pattern(_FIRST_TOKENS).match(text)
    text = text[first.end() if first else 0 :].strip()
    # Such a tag may close one of the text's own.
    own = [tag for tag in ("</s>", "</answer>") if tag.replace("/", "") in text]
    last, end = [token for token in _LAST_TOKENS if token not in own], len(text)
    while token := next((each for each in last if text.endswith(each, 0, end)), None):
        end -= len(token)
        while end and text[end - 1].isspace():
            end -= 1
    return text[:end]


def _gap(tokens: re.Match[str]) -> str:
    """What keeps apart the words on either side of some special tokens."""
    text, (begin, end) = tokens.string, tokens.span()
    if _is_quoted(tokens):
        return tokens[0]
    if text[begin - 1 : begin].isspace() or text[end : end + 1] in ".,;:!?。\r\n":
        return ""
    return " " if tokens[0].endswith(" ") else "\n"
