"""The answer, each model's page and the method, in the HTML and the terminal."""

import html
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scipy import stats

from capreview.core.edits.diff import Fate
from capreview.core.figures.numbers import price_of_a_thousand, seconds
from capreview.core.figures.t_distribution import t_below
from capreview.core.model.caption import Window
from capreview.core.model.repairs import Repair
from capreview.report.examples import excerpt, size_of_change
from tests.commands import as_json, fix, refused, run
from tests.report.studies import HEAVY, LIGHT, TEXT, Planted, with_a_habit


def parts(study, *options):
    """The words of the answer, of each model's page and of the method, from the saved HTML."""
    run("report", study, "-o", "x.html", *options)
    body = Path("x.html").read_text(encoding="utf-8").partition("<body>")[2]
    pieces = re.split(r'(?=<section id="model-|<details)', body)
    plain = (re.sub(r"<title>.*?</title>|<[^>]+>", " ", piece) for piece in pieces)
    return [" ".join(html.unescape(each).split()) for each in plain]


def said(study, *options):
    return " ".join(run("report", study, *options).stdout.split())


def test_the_answer_is_short_and_plain_and_names_the_price_the_habit_and_the_timing():
    study = with_a_habit()
    run("settings", study, "--price", "A", 0.000521, "--currency", "€")
    for answer in (parts(study)[0], said(study)):
        for told in ("Use A.", "€0.52 for 1,000 clips", "“scooter” for “bicycle”", "12 of the 16"):
            assert told in answer
        assert "began 1.0 s too late" in answer and len(answer.split()) < 230
        assert not re.search(r"capreview |\bp [=<]|[α-ω]|0\.000521", answer)


def test_the_answer_needs_none_of_the_slow_libraries():
    planted = Planted().add("A", range(20)).add("A", range(20, 40), LIGHT).add("B", range(40))
    study = planted.study(light=["day"] * 20 + ["night"] * 20)
    command = [sys.executable, "-X", "importtime", "-m", "capreview", "report", study]
    done = subprocess.run(command, capture_output=True, check=True)
    assert b"Use B." in done.stdout
    assert not re.search(rb"\| +(scipy|pandas|statsmodels)\b", done.stderr)


def test_without_a_habit_the_answer_has_the_commonest_kinds_of_mistake():
    study = Planted().add("A", range(2), LIGHT).add("A", [2], HEAVY).add("A", range(3, 9)).study()
    assert re.search(
        r"Wrong detail In 2 of its 9 .* red blue .* Unsupported In 1 ", parts(study)[0]
    )


def test_the_answer_says_how_sure_it_is_only_of_a_gap_beyond_chance():
    planted = Planted().add("A", range(40), LIGHT).add("B", range(40), LIGHT)
    assert "too wide to be chance" not in parts(planted.study("level.capreview"))[0]
    twice = fix(TEXT.replace("red", "blue").replace("cup", "mug"), "wrong_detail")
    planted = Planted().add("A", range(40), LIGHT).add("B", range(40), twice)
    answer = parts(planted.add("C", range(40), HEAVY).study())[0]
    # B has two wrong words for each of A's, on every clip.
    assert re.search(r"too wide to be chance: even at best, B needs (1\.9|2) times", answer)


def test_the_answer_tells_no_mistake_twice_and_says_what_a_kind_means():
    assert "Wrong detail" not in parts(with_a_habit())[0]
    study = Planted().add("A", [0], HEAVY).add("A", range(1, 9)).study("b.capreview")
    assert "States something that the footage does not show." in parts(study)[0]


def test_what_could_make_the_pick_mislead_is_on_the_first_page():
    planted = Planted().add("A", range(20)).add("A", range(20, 39), LIGHT).fail("A", [39])
    planted.add("B", range(40), HEAVY).add("new", range(40), by=None).add("B", [40], by="kim")
    study = planted.study(light=["day"] * 20 + ["night"] * 20)
    run("amend", study, "--exclude", "kim")
    answer = parts(study)[0]
    for told in ("new has too few reviewed", "no caption of 1 clip", "A is weak where light is"):
        assert told in answer
    assert re.search(r"not counted: Reviewer \d", answer) and "not counted: kim" in said(study)


def test_a_model_is_set_beside_its_nearest_rival_that_is_not_out():
    planted = Planted().add("A", range(6), LIGHT).add("A", range(6, 30))
    planted.add("B", range(23)).add("B", range(23, 30), LIGHT)
    study = planted.add("C", range(30), HEAVY).add("D", range(30), HEAVY, LIGHT).study()
    states = [own["state"] for own in as_json("report", study)["models"].values()]
    rivals = [re.search(r"nearest rival is (\w)", page)[1] for page in parts(study)[1:-1]]
    assert states == ["pick", "in", "out", "out"] and rivals == ["B", "A", "B", "B"]


def test_the_method_and_the_commands_come_last_and_only_on_request():
    study = with_a_habit()
    *first, method = parts(study)
    assert "capreview export" in method and "capreview export" not in " ".join(first)
    assert '<details id="method">' in Path("x.html").read_text(encoding="utf-8")
    parts(study, "--full")
    assert '<details id="method" open>' in Path("x.html").read_text(encoding="utf-8")
    for told in ("Its nearest rival", "Head to head", "Stamp", "--habit=scooter"):
        assert told in said(study, "--full") and told not in said(study)
    assert not any("capreview " in str(each) for each in as_json("report", study)["findings"])


@pytest.mark.parametrize(
    ("price", "currency", "written"),
    [
        (0.0041, "$", "$4.10"),
        (0.000521, "EUR", "0.52 EUR"),
        (2.5, "", "2,500"),
        (1e-9, "£", "under £0.01"),
        (0.0, "元", "0.00 元"),
    ],
)
def test_a_price_is_written_as_money(price, currency, written):
    assert price_of_a_thousand(price, currency) == written


def test_a_wait_is_written_to_a_tenth_of_a_second():
    assert list(map(seconds, (0.00837, 0.837, 6.0))) == ["under 0.1 s", "0.8 s", "6 s"]


def test_an_amount_is_refused_as_a_currency():
    assert '"0.004"' in refused("settings", Planted().add("A", [0]).study(), "--currency", "0.004")


@pytest.mark.parametrize("filler", ["One more plain word. ", "这是一句很平常的话。"])
def test_a_case_from_a_long_caption_shows_only_the_change(filler):
    before, after = (f"{filler * 40} {word} {filler * 40}" for word in ("scooter", "bicycle"))
    runs = excerpt(
        Repair((0,), (Window(0, 1, before),), (Window(0, 1, after),), ()), size_of_change
    )
    assert [run.text for run in runs if run.fate is not Fate.KEPT] == ["scooter", "bicycle"]
    assert sum(len(run.text) for run in runs) < 100


@pytest.mark.parametrize("freedom", [1, 2.5, 9, 180.3, 5000])
def test_students_t_is_scipy_s(freedom):
    for t in (-1e9, -40, -6, -1.7, -0.01, 0, 0.4, 3):
        assert t_below(freedom, t) == pytest.approx(stats.t.cdf(t, freedom), rel=1e-8, abs=1e-300)
