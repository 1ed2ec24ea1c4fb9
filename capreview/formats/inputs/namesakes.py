"""Clips in different folders that share a name, and so would share a key."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.parsed import ParsedCaption

Rivals = tuple[str, str]


def rival_folders(folders: Iterable[str]) -> Rivals | None:
    """Two of the folders that cannot be the same folder. `videos` may be `data/videos`."""
    for short, long in combinations(sorted(set(folders), key=lambda f: (len(f), f)), 2):
        if not f"/{long}".casefold().endswith(f"/{short}".casefold()):
            return short, long
    return None


def both_names(clip: str, rivals: Rivals) -> str:
    """The two clips, for a message."""
    return " and ".join(quoted(f"{folder}/{clip}", most=200) for folder in rivals)


def fused_clips(parsed: Iterable[ParsedCaption], findings: Findings) -> set[str]:
    """The keys that stand for two clips in one file. Each is a bad record.

    Two models may have been run on two copies of one folder, so between models only the
    innermost folder has to agree.
    """
    by_clip: dict[str, list[ParsedCaption]] = defaultdict(list)
    for each in parsed:
        if each.clip and each.folders:
            by_clip[each.clip].append(each)
    fused = set()
    for clip, own in by_clip.items():
        groups = [
            [folder for each in own if each.model == model for folder in each.folders]
            for model in dict.fromkeys(each.model for each in own)
        ]
        groups.append([folder.rpartition("/")[2] for each in own for folder in each.folders])
        if rivals := next(filter(None, map(rival_folders, groups)), None):
            fused.add(clip)
            cause = (
                f"{both_names(clip, rivals)} would be one clip, {quoted(clip)}, since a clip's key "
                "leaves out its folder. If they are two, give their files different names; if they "
                "are one, name it one way."
            )
            findings.problems.append((own[0].place, cause))
    return fused
