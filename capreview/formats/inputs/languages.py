"""Subtitles named as players and downloaders name them: `NAME.en.srt` beside `NAME.mp4`."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from capreview.core.model.caption import renamed
from capreview.core.model.clip import clip_key
from capreview.formats.inputs.caption_file import CaptionFile
from capreview.formats.inputs.timing import FrameEdges

_LANGUAGES = """
    af am ar as az be bg bn bo bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu ha he hi hr ht
    hu hy id ig is it iw ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne
    nl nn no or pa pl ps pt ro ru rw sd si sk sl so sq sr su sv sw ta te tg th tk tl tr tt ug uk ur
    uz vi xh yi yo zh zu ara ben bul ces chi chs cht cmn cze dan deu dut ell eng fas fil fin fra fre
    ger gre heb hin hrv hun ind ita jpn kor msa nld nob nor pol por ron rum rus spa srp swe tam tha
    tur ukr und urd vie yue zho
"""
_ENDING = re.compile(
    rf"(.+?)\.(?:{'|'.join(_LANGUAGES.split())})(?:[-_][a-z0-9]{{2,8}})*"
    r"(?:\.(?:forced|sdh|cc|hi|default))*",
    re.IGNORECASE,
)


def without_language(key: str) -> str | None:
    """The clip's key in a name such as `street.en` or `street.zh-Hans`. None for any other name."""
    found = _ENDING.fullmatch(key)
    return clip_key(found[1]) if found else None


def drop_languages(sources: Sequence[CaptionFile], edges: FrameEdges) -> None:
    """Give `NAME.en.srt` the clip `NAME`, if that clip's file is at hand and none is `NAME.en`.

    One model's subtitles in two languages keep their keys, as a clip has one caption by a model.
    """
    wanted = []
    for source in sources:
        if source.kind == "subtitles" and len(source.captions) == 1:
            caption = source.captions[0].caption
            bare = caption.clip == clip_key(source.path.stem) and without_language(caption.clip)
            if bare and not edges(caption.clip) and edges(bare):
                wanted.append((source, bare, caption.model or ""))
    if not wanted:
        return
    uses = Counter((each.caption.clip, each.caption.model) for s in sources for each in s.captions)
    uses.update((clip, model) for _, clip, model in wanted)
    for source, clip, model in wanted:
        if uses[clip, model] == 1:
            read = source.captions[0]
            source.captions[0] = replace(read, caption=renamed(read.caption, clip, model))
