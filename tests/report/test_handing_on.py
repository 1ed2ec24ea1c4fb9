"""The report, its tables and its charts as files for someone else."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from PySide6.QtGui import QImage

from capreview import open_study
from capreview.report.analysis.sample import Scope
from capreview.study.exports.report_file import Extract
from capreview.study.study import Study
from tests.commands import as_json, fix, make_study, refused, review, run
from tests.report.studies import HEAVY, LIGHT, Planted

ODD = r"=1+1 | <b>_a_ & 50% \x [y]"


@pytest.fixture
def study():
    planted = Planted().add(ODD, range(12)).add("B", range(9), HEAVY).add("B", range(9, 11), LIGHT)
    return planted.fail("B", [11], "@refused").study(light=["day", "night"] * 6)


def saved(study, name, *options):
    run("report", study, "-o", name, *options)
    return Path(name).read_text(encoding="utf-8-sig")


def test_python_gives_the_report_that_the_command_does(study):
    with open_study(study) as opened:
        assert opened.report() == as_json("report", study)


def test_every_listed_table_and_chart_can_be_saved(study):
    listed = [line.split()[:2] for line in run("report", study, "--list").stdout.splitlines()]
    assert len(listed) > 20 and ["--chart", "factor-light"] in listed
    with Study.open(study) as opened:
        report = opened.results.report(Scope())
        for option, key in listed:
            if option == "--chart":
                opened.results.save_report(report, Path("x.svg"), Extract(chart=key))
                assert ElementTree.parse("x.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
            else:
                opened.results.save_report(report, Path("x.csv"), Extract(table=key))
                rows = list(csv.reader(Path("x.csv").read_text("utf-8-sig").splitlines()))
                assert len(rows) > 1 and len(set(map(len, rows))) == 1


def test_a_csv_holds_numbers_and_no_formula(study):
    rows = list(csv.DictReader(saved(study, "x.csv").splitlines()))
    assert (rows[0]["Model"], rows[0]["Clean (all its captions)"]) == (f"'{ODD}", "100.0%")
    assert "'@refused" in saved(study, "x.csv", "--table", "failures")
    run("compare", study, ODD, "B", "-o", "changes.csv")
    assert "Correct,100.0%,0.0%,-100.0," in Path("changes.csv").read_text(encoding="utf-8")


def test_markdown_shows_a_name_as_it_is(study):
    page = MarkdownIt().enable("table").render(saved(study, "x.md", "--table", "leaderboard"))
    assert r"<td>=1+1 | &lt;b&gt;_a_ &amp; 50% \x [y]</td>" in page
    assert "## Findings" in saved(study, "all.md")


def test_latex_shows_a_name_as_it_is(study):
    name = r"=1+1 \textbar{} \textless{}b\textgreater{}\_a\_ \& 50\% \textbackslash{}x {[}y] & pick"
    assert name in saved(study, "x.tex", "--table", "leaderboard")
    assert saved(study, "all.tex").isascii()


def test_a_chart_saves_as_a_png_with_its_bars_and_can_be_saved_again(study, qapp):
    for _ in range(2):
        run("report", study, "--chart", "clean", "-o", "x.png")
    picture = QImage("x.png")
    down_the_middle = {picture.pixelColor(1000, y).name() for y in range(picture.height())}
    assert picture.width() == 1920 and "#3b82dd" in down_the_middle


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["-o", "x.pdf"], "x.html, open that in a browser, and print it to PDF"),
        (["-o", "x.docx"], "Use .html, .json"),
        (["-o", "x.svg", "--table", "pairs"], "Use .csv, .md or .tex"),
        (["-o", "x.csv", "--table", "typo"], "It has leaderboard, head-to-head"),
    ],
)
def test_a_file_that_cannot_be_had_is_refused_with_the_way_to_go(study, options, advice):
    assert advice in refused("report", study, *options) and not list(Path().glob("x.*"))


def test_the_html_opens_with_the_title_the_description_and_the_recommendation(study):
    run("settings", study, "--title", "Night <shift>", "--description", "For the archive.")
    front = saved(study, "x.html").partition("<body>")[2].partition("</section>")[0]
    order = [
        "Night &lt;shift&gt;",
        "For the archive.",
        "Use =1+1",
        "<svg",
        "Words changed in 100",
    ]
    assert sorted(order, key=front.index) == order


def test_each_failure_mode_shows_a_case_with_its_frames(clips):
    changes = [
        {"sources": [0], **fix("A boy sits down.", "wrong_detail")},
        {"sources": [2], **fix("The camera pans.", "camera")},
    ]
    study = make_study(reviews=[review("r", overview="accept", windows=changes)], clips=clips)
    shown = re.findall(r'<article class="fault">(.*?)</article>', saved(study, "x.html"), re.S)[:2]
    assert all("data:image/jpeg" in each for each in shown) and len(shown) == 2
    assert "<ins>boy</ins>" in shown[0] and "Camera or shot" in shown[1]


def test_a_rate_on_shared_clips_is_not_printed_as_a_second_critical_rate():
    planted = Planted().add("A", range(10), HEAVY).add("A", range(10, 25))
    study = planted.add("B", range(10), LIGHT).add("B", range(10, 20)).add("C", range(20)).study()
    told = {each["topic"]: each["detail"] for each in as_json("report", study)["findings"]}
    assert told["severity"].startswith("Critical repairs: 10 against 0 of 20 shared clips")
    rows = csv.DictReader(saved(study, "x.csv", "--table", "correct-rate").splitlines())
    row = next(row for row in rows if row["Model"] == "A")
    assert row["Critical (all its captions)"] == "40.0%"


def test_a_leaderboard_too_wide_for_the_terminal_is_two_tables_with_names_whole():
    name = "a-captioner-with-a-very-long-name-tuned-on-the-archive-2026-12"
    study = Planted().add(name, range(3)).fail("B", range(3)).study()
    run("settings", study, "--price", "B", 0.01, "--latency", "B", 2)
    full = run("report", study, "--full").stdout
    rows = [
        line
        for line in full.partition("Leaderboard")[2].splitlines()
        if line.startswith(f" {name}")
    ]
    assert "pick" in rows[0] and "100.0% 0 of 3" in " ".join(rows[1].split())
