"""Replies inside another format, which most files of that format do not hold."""

from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption
from capreview.formats.shapes.texts import ReadReply


def reply_reader(options: Options, findings: Findings) -> ReadReply:
    """A reader of replies that is loaded at the first one, since its patterns compile slowly."""

    def read(place: str, text: str) -> ParsedCaption:
        from capreview.formats.replies.reply import read_reply

        return read_reply(place, text, options, findings)

    return read
