"""CSV, TSV and XLSX, a row a window. Columns are found by their names."""

from capreview.formats.captions.mapped import read_mapped
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile, has_reply_markup, unknown_header
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.grids import Grid, has_header, text_grid, workbook_grids
from capreview.formats.shapes.fences import fenced_table
from capreview.formats.shapes.markdown import clips_grid, is_markdown
from capreview.formats.shapes.table import header_rate, table_records

SAMPLE = """\
start,end,text
0,3.2,A bus passes.
3.2,6.5,It rains.
"""


def claims(file: InputFile) -> bool:
    """Whether the file has a known header, and is not a reply or ASS subtitles that hold one."""
    text = file.text
    if _pasted(file):
        return True
    if not file.named_as_csv and (
        is_markdown(text) or has_reply_markup(text) or text.startswith("[Script")
    ):
        return False
    return has_header(text, header_rate(file.options))


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in a table of text, or in each sheet of a workbook."""
    rate, place = header_rate(file.options), str(file.path)
    if file.binary:
        grids = workbook_grids(file.path, file.binary, rate, findings)
    elif pasted := _pasted(file):
        grids = [pasted[0]]
        findings.leave_out(place, pasted[1].split("\n"))
    elif grid := text_grid(place, file.text, rate):
        grids = [grid]
    else:
        raise file.unrecognised()
    parsed = ParsedFile([])
    for grid in grids:
        records = table_records(grid, file.options, findings)
        if file.binary and not rate(grid.header):
            findings.fields = dict.fromkeys(filter(None, grid.header), "")
            raise unknown_header(grid.header)
        own = read_mapped(records, file.options, findings)
        parsed = ParsedFile(parsed.captions + own.captions, parsed.columns | own.columns)
    return parsed


def _pasted(file: InputFile) -> tuple[Grid, str] | None:
    """A table from a chat, and the text around it. One that names no clip is a model's reply."""
    place, text = str(file.path), file.text
    if is_markdown(text):
        return (
            None if "</think" in text else clips_grid(place, text, file.options, file.named_as_csv)
        )
    return None if "</think" in text else fenced_table(place, text, header_rate(file.options))
