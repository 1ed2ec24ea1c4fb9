"""A clip's key, and what a study knows of its file."""

import re
import unicodedata

from msgspec import Struct

VIDEO_ENDINGS = frozenset(
    {"mp4", "m4v", "mov", "mkv", "webm", "avi", "mpg", "mpeg", "ts", "mts", "m2ts"}
    | {"ogv", "flv", "wmv", "3gp", "gif"}
    | {"mxf", "m2t", "vob", "asf", "f4v", "3g2", "ogm"}
)
PICTURE_ENDINGS = frozenset({"jpg", "jpeg", "jfif", "png", "webp", "bmp", "tif", "tiff"})
CLIP_ENDINGS = VIDEO_ENDINGS | PICTURE_ENDINGS


class Footage(Struct, frozen=True):
    """One cut of a clip. The fingerprint finds its file again, whatever it is called."""

    fingerprint: str
    duration: int


def without_signature(name: str) -> str:
    """An address without its password, or any of its query but what names the video."""
    if "://" not in name[:12] or not re.search(r"[?@#]", name):
        return name
    from urllib.parse import unquote

    path, _, query = re.sub(r"(?<=://)[^/]*@", "", name.partition("#")[0], count=1).partition("?")
    if path.rpartition(".")[2].lower() in CLIP_ENDINGS:
        return unquote(path) if query else path
    naming = r"(?i)(?:v|d|(?:video|file|clip|media)?_?(?:id|name)?|path)=.+"
    kept = "&".join(part for part in query.split("&") if re.fullmatch(naming, part))
    return f"{path}?{kept}" if kept else path


def clip_key(name: str) -> str:
    """The name without its folder or video extension."""
    base = (
        unicodedata.normalize("NFC", without_signature(name))
        .replace("\\", "/")
        .rpartition("/")[2]
        .strip()
    )
    stem, _, ending = base.rpartition(".")
    return stem if stem and ending.lower() in CLIP_ENDINGS else base


def loose_key(key: str) -> str:
    """What a key shares with its file's name despite letter case, Unicode form and `v_`."""
    return unicodedata.normalize("NFKC", key).casefold().removeprefix("v_")


def clip_folder(name: str) -> str:
    """The folders that a key leaves out, with `/` between them."""
    parts = unicodedata.normalize("NFC", without_signature(name)).replace("\\", "/").split("/")[:-1]
    return "/".join(part.strip() for part in parts if part.strip() not in ("", ".", ".."))
