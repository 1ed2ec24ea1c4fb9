"""The table of caption formats. A new format is a module in `captions` and a row here."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from capreview.formats.parsing.signatures import ZIP_START

if TYPE_CHECKING:
    from capreview.formats.findings import Findings
    from capreview.formats.input_file import InputFile
    from capreview.formats.parsed import ParsedFile


class FormatReader(Protocol):
    """What a format's module defines."""

    SAMPLE: str | bytes
    """A file that says "A bus passes." from 0 to 3.2 s and "It rains." to 6.5 s, for the tests."""

    def claims(self, file: "InputFile") -> bool:
        """Whether the file is in this format. Not asked if `--kind` or a signature settles it."""

    def read(self, file: "InputFile", findings: "Findings") -> "ParsedFile":
        """The file's captions. Note a bad record in `findings`; raise `BadValue` for a bad file."""


class CaptionFormat(NamedTuple):
    """One row of the table."""

    name: str
    """The value of `--kind`, and the `kind` in `check --json`."""
    words: str
    """What `check` calls the format."""
    endings: tuple[str, ...]
    """The endings of files to read from a folder. Content still decides a file's format."""
    module: str
    """The name of the format's module in `capreview.formats.captions`."""
    order: int
    """Formats are asked from the lowest up, and the first to claim a file is its only reader."""
    signature: bytes | None = None
    """How the format's binary files begin. Such a file is never decoded, whatever `--kind` is."""
    signs: str | None = None
    """A pattern near the start of every file in the format. Other files skip loading its module."""

    def reader(self) -> FormatReader:
        """The format's module, imported on first use so that no command waits for all formats."""
        return cast(FormatReader, import_module(f"capreview.formats.captions.{self.module}"))


FORMATS = (
    CaptionFormat(
        name="json",
        words="JSON",
        endings=(".jsonl", ".ndjson", ".json"),
        module="json_captions",
        order=10,
    ),
    CaptionFormat(
        name="table",
        words="a table",
        endings=(".csv", ".tsv", ".xlsx"),
        module="tables",
        order=30,
        signature=ZIP_START,
    ),
    CaptionFormat(
        name="parquet",
        words="Parquet",
        endings=(".parquet",),
        module="parquet",
        order=90,
        signature=b"PAR1\x15",
        signs="^PAR1",
    ),
    CaptionFormat(
        name="elan",
        words="ELAN's export",
        endings=(".txt",),
        module="elan",
        order=25,
        signs=r"(?i)begin.time|\d\W{0,2}[\t,;]\W{0,2}\d",
    ),
    CaptionFormat(
        name="eaf",
        words="an ELAN file",
        endings=(".eaf",),
        module="eaf",
        order=8,
        signs="<ANNOTATION_DOCUMENT",
    ),
    CaptionFormat(
        name="label-studio",
        words="Label Studio's export",
        endings=(".json",),
        module="label_studio",
        order=2,
        signs=r'"(?:from_name|annotation_id|predictions|(?:timeline)?labels)"|"text": ?\[',
    ),
    CaptionFormat(
        name="via",
        words="a VIA project",
        endings=(".json",),
        module="via",
        order=4,
        signs='"(?:fname|av|file_attributes)"',
    ),
    CaptionFormat(
        name="whisper",
        words="Whisper's output",
        endings=(".json", ".tsv", ".csv"),
        module="whisper",
        order=6,
        signs=r'"(?:words|word_segments|offsets)"|\Astart[\t,]end',
    ),
    CaptionFormat(
        name="subtitles",
        words="subtitles",
        endings=(".vtt", ".srt"),
        module="subtitles",
        order=20,
    ),
    CaptionFormat(
        name="lines",
        words="a window or a clip a line",
        endings=(".txt",),
        module="lines",
        order=40,
    ),
    CaptionFormat(
        name="reply",
        words="a model's reply",
        endings=(".txt", ".md"),
        module="raw_reply",
        order=100,
    ),
)
"""The formats, in the order that `--help` lists them."""

KINDS = tuple(each.name for each in FORMATS)
BY_NAME = {each.name: each for each in FORMATS}
IN_ORDER = sorted(FORMATS, key=lambda each: each.order)
ENDINGS = tuple(dict.fromkeys(ending for each in IN_ORDER for ending in each.endings))
