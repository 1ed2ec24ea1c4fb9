"""A file that holds one model's raw reply."""

from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile
from capreview.formats.replies.reply import read_reply

SAMPLE = """\
Here are the events:

* 0:00 - 0:03.2: A bus passes.
* 0:03.2 - 0:06.5: It rains.
"""


def claims(file: InputFile) -> bool:
    """Any text can be a reply, unless its name says that it is a table."""
    return not file.named_as_csv


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """One caption. Bare prose under another format's ending is a broken file, and is refused."""
    caption = read_reply(str(file.path), file.text, file.options, findings)
    bare = not caption.spans and caption.overview == file.text.strip()
    if bare and file.named_as_structured and not file.options.kind:
        raise file.unrecognised()
    return ParsedFile([caption])
