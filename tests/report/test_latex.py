"""The LaTeX tables compile in a document that loads no package."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.commands import run
from tests.report.studies import HEAVY, Planted

LATIN = "".join(map(chr, range(0xA1, 0x180))).replace("\xad", "")


@pytest.fixture
def tables():
    planted = Planted().add("通义千问", range(6)).add("Модель-2", range(6), HEAVY)
    planted.add("Việt ≥ café 😀", range(5)).fail("Việt ≥ café 😀", [5], f"{LATIN} \x1b e\u0301")
    run("report", planted.study(свет=["день", "夜"] * 3), "-o", "tables.tex")
    return Path("tables.tex").read_text(encoding="utf-8")


def test_a_name_in_another_script_has_a_spelling_that_any_latex_can_set(tables):
    assert "{通义千问}{TongYiQianWen}" in tables and "{Модель}{Model'}-2" in tables
    assert "café" in tables and "\x1b" not in tables


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_the_tables_compile_and_no_letter_goes_missing(tables, engine):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    document = r"\documentclass{article}\begin{document}\input{tables}\end{document}"
    Path("paper.tex").write_text(document)
    done = subprocess.run([engine, "-halt-on-error", "paper"], capture_output=True, input=b"")
    log = Path("paper.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0 and "Missing character" not in log, log[-2000:]
