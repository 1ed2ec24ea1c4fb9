"""Every format in the table is held to the same rules, through the sample in its module."""

import subprocess
import sys

import pytest

from capreview.formats.registry import FORMATS
from tests.commands import as_json, run
from tests.formats.reading import imported, saved, spans

WINDOWS = [(0, 3.2, "A bus passes."), (3.2, 6.5, "It rains.")]
each_format = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)


@each_format
def test_a_format_is_told_from_its_content_alone(form):
    path = saved(form.reader().SAMPLE, "street")
    assert as_json("check", path)["files"][0]["kind"] == form.name
    assert form.words in run("check", path).stdout


@each_format
def test_its_sample_reads_the_same_with_and_without_kind(form):
    path = saved(form.reader().SAMPLE, "street")
    for options in ([], ["--kind", form.name]):
        (caption,), _ = imported(path, *options)
        assert spans(caption) == WINDOWS


@each_format
def test_its_endings_are_found_in_a_folder(form):
    for ending in form.endings:
        saved(form.reader().SAMPLE, f"alpha/street{ending}")
    kinds = [file["kind"] for file in as_json("check", "alpha")["files"]]
    assert kinds == [form.name] * len(form.endings)


def test_no_two_formats_share_a_name_or_a_place_in_the_order():
    assert len({f.name for f in FORMATS}) == len({f.order for f in FORMATS}) == len(FORMATS)


def test_plain_json_is_read_without_loading_the_readers_of_tables_or_replies():
    path = saved('{"clip": "street", "overview": "It rains."}', "street.json")
    script = (
        "import sys; from capreview.cli import commands;"
        f"commands(['check', '{path}', '--json'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.removeprefix("capreview.formats.") for name in loaded}
    assert "captions.json_captions" in ours
    assert ours.isdisjoint({"captions.tables", "replies.reply", "openpyxl", "chardet"})
