"""Checking a whole reference file, and its clips if they are at hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from capreview.core.errors import Refusal
from capreview.core.words import count, listed, quoted
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.file import ReferenceFile, read_reference_file
from capreview.scoring.omnicap.references.problems import Level, Place, Problem, bare
from capreview.scoring.omnicap.references.record import (
    CAPTION,
    MISSING,
    checkers,
    duration_of,
    is_model_labelled,
)
from capreview.scoring.omnicap.references.rules import problems_of
from capreview.scoring.omnicap.references.values import exceeds


@dataclass(frozen=True, slots=True)
class FileProblem:
    """A problem with its line and its video's record, where it has them."""

    problem: Problem
    line: int | None = None
    video: Record = field(default_factory=dict)

    @property
    def video_path(self) -> str | None:
        path = self.video.get("video_path")
        return path if isinstance(path, str) else None

    @property
    def place(self) -> str:
        return self.problem.place.in_words(self.video) or (
            f"line {self.line}" if self.line else "the file"
        )

    def as_json(self) -> dict[str, Any]:
        problem = self.problem
        return {
            "level": problem.level,
            "video": self.video_path,
            "place": self.place,
            "message": problem.message,
            "cause": problem.cause,
            "advice": problem.advice,
            "rule": problem.rule,
            "line": self.line,
            **asdict(problem.place),
        }


@dataclass(frozen=True, slots=True)
class ReferenceCheck:
    """All that was found in one file."""

    file: ReferenceFile
    problems: list[FileProblem]

    @property
    def levels(self) -> Counter[Level]:
        return Counter(each.problem.level for each in self.problems)

    @property
    def totals(self) -> str:
        """`2 errors and 1 warning`, or `no problems`."""
        levels = self.levels
        return listed(count(levels[each], each) for each in Level if levels[each]) or "no problems"

    def as_json(self) -> dict[str, Any]:
        videos = self.file.videos
        return {
            "file": str(self.file.path),
            "videos": len(videos),
            "model_labelled": sum(map(is_model_labelled, videos)),
            "checked": sum(bool(checkers(video)) for video in videos),
            "errors": self.levels[Level.ERROR],
            "warnings": self.levels[Level.WARNING],
            "problems": [each.as_json() for each in self.problems],
        }

    def lines(self) -> Iterator[str]:
        """The problems under their videos, and then the totals."""
        above = None
        for each in self.problems:
            heading = ", ".join(filter(None, [f"Line {each.line}", each.video_path]))
            if each.line and heading != above:
                yield bare(heading, 300)
            above, place = heading, each.problem.place.in_words(each.video)
            yield f"  {each.problem.level}: {place and place + ': '}{each.problem.message}"
        yield f"{self.file.path}: {count(len(self.file.videos), 'video')}, {self.totals}."
        yield from standing(self.file.videos)


def check_reference(
    path: Path, clips: Path | None = None, encoding: str | None = None
) -> ReferenceCheck:
    """Apply every rule. A file or folder that cannot be read is one more error."""
    file = ReferenceFile(path)
    try:
        file = read_reference_file(path, encoding)
        if clips is None:
            return ReferenceCheck(file, file_problems(file))
        return ReferenceCheck(file, _with_clips(file, clips))
    except Refusal as refusal:
        cause, _, advice = str(refusal).rpartition(". ")
        said = (f"{cause}.", advice) if cause else (advice, "Mend that, and check again.")
        problem = Problem("unreadable", Place(), *said, Level.ERROR)
        return ReferenceCheck(file, [FileProblem(problem), *file_problems(file)])


def file_problems(
    file: ReferenceFile, lengths: dict[int, float] | None = None
) -> list[FileProblem]:
    """The problems in order of their lines. `lengths` has the clips' seconds, by position."""
    found = []
    for each in file.broken:
        cause, advice = f"This is not a JSON object: {each.cause}.", "Mend the line, or remove it."
        found.append(
            FileProblem(Problem("not_json", Place(), cause, advice, Level.ERROR), each.line)
        )
    first: dict[str, int] = {}
    for index, (line, video) in enumerate(zip(file.lines, file.videos, strict=True)):
        own = problems_of(video, (lengths or {}).get(index))
        name = video.get("video_path")
        if isinstance(name, str) and name and first.setdefault(name, index) != index:
            cause = f"Line {file.lines[first[name]]} has the same video, so it is scored twice."
            own.insert(0, Problem("duplicate_video", Place(field="video_path"), cause, "Keep one."))
        found += [FileProblem(problem, line, video) for problem in own]
    return sorted(found, key=lambda each: each.line or 0)


def _with_clips(file: ReferenceFile, folder: Path) -> list[FileProblem]:
    from capreview.scoring.omnicap.references.clips import ClipFolder, clip_seconds

    finder, lengths, found = ClipFolder(folder, file.warnings), {}, []
    for index, (line, video) in enumerate(zip(file.lines, file.videos, strict=True)):
        if not isinstance(name := video.get("video_path"), str) or not name.strip():
            continue
        try:
            seconds = lengths[index] = clip_seconds(finder.find(name))
        except Refusal as refusal:
            advice = "Its times were not checked against the footage."
            problem = Problem("no_clip", Place(field="video_path"), str(refusal), advice)
            found.append(FileProblem(problem, line, video))
            continue
        found += [FileProblem(each, line, video) for each in length_problems(video, seconds)]
    return sorted([*found, *file_problems(file, lengths)], key=lambda each: each.line or 0)


def doubts_about(path: Path, videos: list[Record]) -> list[str]:
    """What someone who scores against these videos should know of them."""
    doubts = list(standing(videos))
    for video in videos:
        if first := next((each for each in problems_of(video) if not each.is_slight), None):
            doubts.append(
                "The reference is faulty, which can move the scores. The first problem is in "
                f"{quoted(video.get('video_path', ''))}, {first.place.in_words(video)}: "
                f"{first.cause} `capreview reference check` lists them all."
            )
            break
    return [f"{path}: {doubt[0].lower()}{doubt[1:]}" for doubt in doubts]


def length_problems(video: Record, seconds: float) -> Iterator[Problem]:
    """Check the length that a record gives against its clip's."""
    if (stated := duration_of(video)) and exceeds(abs(stated - seconds), 1):
        cause = f"It says {stated:g} s, and the clip lasts {seconds:g} s."
        advice = "Correct it, or check that this is the same cut of the clip."
        yield Problem("wrong_duration", Place(field="duration_sec"), cause, advice)


def standing(videos: list[Record]) -> Iterator[str]:
    """Sentences on how far the videos can be trusted."""
    if drafts := sum(map(is_model_labelled, videos)):
        yield f"Model-labelled, and not yet checked by a person: {count(drafts, 'video')}."
    if silent := sum(map(lacks_events, videos)):
        which = count(silent, "video")
        yield f"Sound events and dialogue are missing from {which}: no model heard any sound."


def lacks_events(video: Record) -> bool:
    """Whether its events could not be drafted, and none has been added since."""
    missing = video.get(MISSING)
    heard = object_at(video, CAPTION).get("events")
    return isinstance(missing, list) and "events" in missing and not heard
