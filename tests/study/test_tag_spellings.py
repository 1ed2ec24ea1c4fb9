"""`Night` and `night` are one level, and `Light` and `light` one tag."""

from pathlib import Path

from capreview.store import kinds
from capreview.store.records import TagRecord
from capreview.store.writer import Writer
from capreview.study.study import Study
from tests.commands import STREET, YARD, as_json, bundled, make_study, review, run


def tag(study, text):
    Path("tags.csv").write_text(text)
    return run("import", study, "--tags", "tags.csv").stdout


def tags_of(study):
    with Study.open(study) as opened:
        return opened.file.contents.tags


def test_one_file_and_a_later_one_keep_the_first_spelling():
    study = make_study()
    tag(study, "clip,light\nstreet,Night\nyard,night\n")
    assert "0 tags" in tag(study, "clip,LIGHT\nstreet,NIGHT\n")
    assert tags_of(study) == {"light": {"street": "Night", "yard": "Night"}}
    tag(study, "clip,Light\nyard,day\n")
    assert tags_of(study) == {"light": {"street": "Night", "yard": "day"}}


def test_spellings_that_a_study_already_holds_are_one_also_after_a_merge():
    study = make_study(reviews=[review("r1", each, overview="accept") for each in (STREET, YARD)])
    with Study.open(study) as opened, opened.file.transaction():
        Writer(opened.file).revise(kinds.TAG, ("street", "Light"), TagRecord("Night"))
        Writer(opened.file).revise(kinds.TAG, ("yard", "light"), TagRecord("night"))
    run("merge", bundled(study), "-o", "b.capreview")
    both = {"light": {"street": "night", "yard": "night"}}
    assert tags_of(study) == tags_of(Path("b.capreview")) == both
    chosen = as_json("report", study, "--tag", "LIGHT=NIGHT")
    assert chosen["models"] == as_json("report", study)["models"]
