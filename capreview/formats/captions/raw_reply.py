"""A file that holds one model's raw reply."""

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedCaption, ParsedFile
from capreview.formats.replies.outcome import failure_in, is_harness_error
from capreview.formats.replies.reply import read_reply

SAMPLE = """\
Here are the events:

* 0:00 - 0:03.2: A bus passes.
* 0:03.2 - 0:06.5: It rains.
"""


def claims(file: InputFile) -> bool:
    """Whether the file could be a reply, as any text can unless it is named as a table."""
    return not file.named_as_csv


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """One caption or failure. Bare prose under another format's ending is a broken file."""
    if file.options.kind or not file.named_as_structured:
        if is_harness_error(file.text):
            raise BadValue(
                f"{quoted(file.first_line, 100)} is an error of the program that ran the model, "
                "and no caption. Run that clip again."
            )
        if reason := failure_in(file.text):
            return ParsedFile([ParsedCaption(str(file.path), failed=reason)])
    caption = read_reply(str(file.path), file.text, file.options, findings)
    bare = not caption.spans and caption.overview == file.text.strip()
    if bare and file.named_as_structured and not file.options.kind:
        raise file.unrecognised()
    return ParsedFile([caption])
