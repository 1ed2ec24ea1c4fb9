"""A token in a server's address reaches that server, and nothing that is kept or shown."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.commands import as_json, bundled, run
from tests.servers.asking.runs import GOOD, STUDY, caption, copies, in_turn
from tests.servers.mock import chat_server, fails, says

TOKEN = "k3y-0f-th3-path"
FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1-team"
ADDRESSES = [
    f"http://HOST/{TOKEN}/v1",
    f"http://HOST/v1/{TOKEN}",
    f"http://me:{TOKEN}@HOST/v1",
    f"http://{TOKEN}@HOST",
    f"http://HOST/v1?key={TOKEN}",
    f"http://HOST/v1?{TOKEN}",
    f"http://HOST/v1#{TOKEN}",
]


def unzipped(bundle):
    with zipfile.ZipFile(bundle) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


@pytest.mark.parametrize("address", ADDRESSES)
def test_it_is_in_no_file_or_message(clips, address):
    folder, echo = copies(clips, 3), "" if "#" in address else f"No route for /{TOKEN}/."
    blocked = fails(400, f"content_filter. {echo}")
    with chat_server(in_turn(fails(404, echo), blocked, says(f"A sign. {echo}"))) as (url, asked):
        url = address.replace("HOST", url.removeprefix("http://"))
        told = caption(url, folder, "--dry-run").output + caption(url, folder, code=1).output
        told += caption(url, folder).output
    assert (TOKEN in asked[0].path) == ("@" not in address and "#" not in address)
    assert TOKEN not in told + unzipped(bundled(STUDY)) + run("report", STUDY, "--json").stdout
    assert not [p for p in Path().rglob("*") if p.is_file() and TOKEN.encode() in p.read_bytes()]


@pytest.mark.parametrize("address", ["localhost:80/T/v1", "htp://a/T", "http://me:T/T@a:x/v1?T"])
def test_nor_in_the_refusal_of_a_mistyped_address(clips, address):
    told = caption(address.replace("T", TOKEN), clips, code=1).stderr
    assert "is not a server" in told and TOKEN not in told


@pytest.fixture
def released():
    """Without its unsaved edits, which would hold up an export."""
    study = Path(shutil.copy(FIXTURE / "study.capreview", STUDY))
    with closing(sqlite3.connect(study)) as file, file:
        file.execute("DELETE FROM drafts")
    return study


def test_an_older_study_s_token_stays_in_its_own_file(released):
    before = as_json("report", released)
    assert TOKEN.encode() in released.read_bytes() and TOKEN not in str(before)
    bundle = bundled(released)
    assert TOKEN not in unzipped(bundle)
    for number, source in enumerate([bundle, released, FIXTURE / "bundle.capbundle"]):
        run("merge", source, "-o", merged := Path(f"{number}.capreview"))
        assert TOKEN.encode() not in merged.read_bytes()
        asked = as_json("report", merged)["models"]["zebra"]["asked"]
        assert asked == before["models"]["zebra"]["asked"]


def test_an_older_study_takes_its_own_bundle_back_unchanged(released):
    status, bundle = as_json("status", released), bundled(released)
    run("merge", bundle, "-o", released)
    assert as_json("status", released)["attention"] == status["attention"]
    assert bundled(released, "again.capbundle").read_bytes() == bundle.read_bytes()
    run("export", released, "-o", shutil.copy(FIXTURE / "bundle.capbundle", "older.capbundle"))
    assert TOKEN not in unzipped("older.capbundle")


def test_carrying_on_in_an_older_study_counts_as_the_same_settings(released, clips):
    with chat_server(lambda _: GOOD) as (url, _):
        told = caption(f"{url}/{TOKEN}/v1", copies(clips, 1), "--max-frames", 2)
    assert "1 caption added" in told.stdout and "another way" not in told.stderr
