"""What is saved to be handed on names no reviewer and quotes no note, unless told to."""

import re
from pathlib import Path

import pytest

from tests.commands import STREET, STREET_TOO, as_json, call, fix, make_study, review, run

NAMED = re.compile("rev-|hard to see", re.IGNORECASE)


@pytest.fixture
def study(clips):
    doubt = {"overview": [{"note": "hard to see"}]}
    reviews = [
        review(name, caption, overview=fix("A boy."), windows="accept", unsure=doubt)
        for name in ("rev-one", "rev-two", "rev-three")
        for caption in (STREET, STREET_TOO)
    ]
    study = make_study(captions=[STREET, STREET_TOO], reviews=reviews, clips=clips)
    run("amend", study, "--exclude", "rev-three")
    return study


def saved(name, *command):
    run(*command, "-o", name)
    return Path(name).read_text(encoding="utf-8")


def test_a_saved_report_is_anonymous(study):
    for name in ("x.html", "x.md", "x.tex", "x.txt", "x"):
        assert not NAMED.search(saved(name, "report", study)), name
    assert not NAMED.search(saved("x.html", "report", study, "--reviewer", "REV-ONE"))
    assert not NAMED.search(saved("x.html", "compare", study, "zebra-model", "quokka-model"))


def test_names_and_notes_are_there_when_asked_for(study):
    page = saved("x.html", "report", study, "--names")
    assert all(text in page for text in ("rev-one", "rev-three", "hard to see"))


def test_json_has_the_names_unless_told_and_the_same_figures_either_way(study):
    named, hidden = (as_json("report", study, *more) for more in ([], ["--anonymous"]))
    assert NAMED.search(str(named)) and not NAMED.search(str(hidden))
    assert named["stamp"]["hash"] == hidden["stamp"]["hash"] and named["models"] == hidden["models"]
    assert NAMED.search(saved("x.json", "report", study))
    assert as_json("report", study, "-o", "x.html") == named
    assert not NAMED.search(Path("x.html").read_text(encoding="utf-8"))


def test_json_beside_an_anonymous_page_is_as_it_is_alone(study):
    assert as_json("report", study, "-o", "x.html") == as_json("report", study)
    assert Path("x.html").read_text(encoding="utf-8") == saved("y.html", "report", study)


def test_a_trainer_s_folder_names_reviewers_only_when_told(study):
    export = ["export", study, "--format", "examples", "--for", "trl", "--reviewer", "REV-ONE"]
    run(*export, "-o", "data")
    texts = [path.read_text(encoding="utf-8") for path in Path("data").glob("*.*")]
    assert "Reviewer 1" in "".join(texts) and not NAMED.search("".join(texts))
    run(*export, "--names", "-o", "data")
    assert "rev-one" in Path("data/README.md").read_text(encoding="utf-8")


def test_an_export_that_must_name_reviewers_does_not_pretend_to_be_anonymous(study):
    assert call("export", study, "--anonymous", "-o", "x.capbundle").exit_code == 2
