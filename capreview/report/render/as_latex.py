"""The report's tables as LaTeX, which any engine compiles with no package."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from anyascii import anyascii

from capreview.core.figures.table import Table
from capreview.core.words import printable

_COMMANDS = {special: f"\\{special}" for special in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # At the start of a row, these two would be read as part of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "×": r"$\times$",
    "²": "$^2$",
}
_ESCAPES = str.maketrans(_COMMANDS | {"κ": r"$\kappa$", "α": r"$\alpha$", "χ": r"$\chi$"})
_IN_EVERY_FONT = "À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĀ-ăĆ-ďĒ-ėĚ-ģĨ-ĭİıĹ-ľŁ-ňŌ-ťŨ-űŴ-ž"
"""The accented letters that pdfLaTeX has in its default encoding."""
_OTHER_SCRIPT = re.compile(
    rf"(?![καχ](?![Ͱ-Ͽ]))([^ -~{_IN_EVERY_FONT}{re.escape(''.join(_COMMANDS))}]+)"
)
"""A Greek letter by itself is a statistic's symbol, and is set as mathematics."""
_MACRO = r"""% Another script is set as written if XeLaTeX or LuaLaTeX has a font for it, or else in
% Latin letters. To have it as written always: \def\capreviewtext#1#2#3{#2}
\providecommand{\capreviewtext}[3]{\ifnum0%
  \ifdefined\Umathcode\iffontchar\font"#1 1\fi\fi
  \ifnum"#1>"2E7F \ifnum"#1<"D7B0 \ifdefined\xeCJKsetup1\fi\ifdefined\ltjsetparameter1\fi\fi\fi
  >0 #2\else#3\fi}
"""


def tables_latex(tables: Iterable[Table]) -> str:
    """The tables as LaTeX, each in a `table` environment."""
    written = "\n".join(map(_table, tables))
    return _MACRO + written if "\\capreviewtext{" in written else written


def _table(table: Table) -> str:
    """One table as LaTeX. Words wrap and headings take several lines, so that it fits the page."""
    count = len(table.headings)
    if table.words:
        columns = _wrapping_columns(table)
        headings = list(map(_latex, table.headings))
    else:
        columns = "l" + "r" * (count - 1)
        headings = [_latex(table.headings[0]), *map(_stacked, table.headings[1:])]
    cells = [headings, *(list(map(_latex, row)) for row in table.rows)]
    head, *rows = (rf"{' & '.join(row)} \\" for row in cells)
    caption = _latex(f"{table.title}. {table.note}".strip())
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{caption}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        head,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _wrapping_columns(table: Table) -> str:
    """Column types that fill the page's width, each in step with its longest text up to a limit."""
    columns = zip(table.headings, *table.rows, strict=True)
    lengths = [min(40, 4 + max(map(len, column))) for column in columns]
    return "".join(rf"p{{\dimexpr{n / sum(lengths):.3f}\linewidth-6pt}}" for n in lengths)


def _stacked(heading: str) -> str:
    lines = textwrap.wrap(heading, 10, break_long_words=False, break_on_hyphens=False)
    if len(lines) < 2:
        return _latex(heading)
    stack = r"\\".join(rf"\strut {_latex(line)}" for line in lines[:-1])
    return rf"\shortstack[r]{{{stack}\\{_latex(lines[-1])}}}"


def _latex(text: str) -> str:
    parts = _OTHER_SCRIPT.split(unicodedata.normalize("NFC", printable(" ".join(text.split()))))
    return "".join(
        _with_latin_spelling(part) if place % 2 else part.translate(_ESCAPES)
        for place, part in enumerate(parts)
    )


def _with_latin_spelling(text: str) -> str:
    """Each run of one script, with the character that the font is asked for."""
    runs = ("".join(run) for _, run in groupby(text, _script))
    return "".join(
        rf"\capreviewtext{{{ord(max(run)):X}}}{{{run}}}{{{anyascii(run).translate(_ESCAPES)}}}"
        for run in runs
    )


def _script(character: str) -> str:
    """The script by which a character is grouped with its neighbours when a font is chosen.

    A font may have one rare Latin letter or symbol and lack the next, so each stands alone.
    """
    script = unicodedata.name(character, "LATIN").split()[0]
    return script if character.isalpha() and script != "LATIN" else character
