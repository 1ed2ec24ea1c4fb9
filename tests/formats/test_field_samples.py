"""The shared samples of what the field's tools write, each with its right reading."""

import json
from pathlib import Path

import pytest

from tests.commands import call, exported
from tests.conftest import SHARED
from tests.formats.reading import spans

LISTING = SHARED / "captions/field/expected.json"
EXPECTED = json.loads(LISTING.read_text(encoding="utf-8")) if LISTING.exists() else {"none": {}}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_reads_as_stated(shared, name):
    wanted = EXPECTED[name]
    done = call("import", "a.capreview", LISTING.parent / name, *wanted.get("args", []))
    if "must_say" in wanted:
        assert wanted["must_say"] in done.stderr
    elif "no_empty_caption" in wanted:
        assert done.exit_code == 1 and not Path("a.capreview").exists()
    else:
        assert done.exit_code == 0, done.stderr
        captions = exported("a.capreview", "captions")
        windows = [list(span) for caption in captions for span in spans(caption)]
        found = {**captions[0], "captions": len(captions), "windows": len(windows)}
        found |= {"exact": windows, "must_read": True}
        for key in wanted.keys() - {"args", "or_asks"}:
            assert found[key] == wanted[key]
