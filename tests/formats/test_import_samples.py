"""The shared samples of what harnesses and spreadsheets do to a model's replies."""

import json

import pytest

from tests.commands import call, exported
from tests.conftest import SHARED
from tests.formats.reading import spans

LISTING = SHARED / "imports/expected.json"
EXPECTED = json.loads(LISTING.read_text(encoding="utf-8")) if LISTING.exists() else {"none": {}}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_reads_as_stated(shared, name):
    wanted = EXPECTED[name]
    done = call("import", "a.capreview", LISTING.parent / name, *wanted.get("args", []))
    if "must_say" in wanted:
        assert wanted["must_say"] in done.stderr
        return
    if done.exit_code:
        assert wanted["or_asks"] in done.stderr
        return
    captions = exported("a.capreview", "captions")
    windows = [list(span) for caption in captions for span in spans(caption)]
    found = {"overview": None, **captions[0], "captions": len(captions), "windows": len(windows)}
    found |= {"exact": windows, "last_text": windows[-1][2] if windows else None}
    if wanted.get("or_quotes") and found["last_text"] != wanted["last_text"]:
        assert found["last_text"].split()[-1].strip(".")[:4] in done.stderr
        return
    for key in wanted.keys() - {"args", "or_asks", "or_quotes"}:
        assert found[key] == wanted[key]
