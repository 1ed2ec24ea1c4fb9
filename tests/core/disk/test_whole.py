"""A file or a folder appears whole or not at all."""

import os
from pathlib import Path

import pytest

from capreview.core.disk.scratch import clear_abandoned, scratch_beside
from capreview.core.disk.whole import filled_whole, write_text, written_whole
from capreview.core.errors import Refusal

OUT = Path("out")


def held():
    return {path.name: path.read_text() for path in OUT.iterdir()}


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else():
    write_text(OUT / "a.txt", "old")
    with pytest.raises(Refusal, match=r"a\.txt.*No space"), written_whole(OUT / "a.txt") as scratch:
        scratch.write_text("ne")
        raise OSError(28, "No space left on device")
    assert held() == {"a.txt": "old"}


def test_text_is_written_as_utf_8_with_its_own_line_ends():
    write_text(OUT / "a.txt", "é\n\r\n")
    assert (OUT / "a.txt").read_bytes() == b"\xc3\xa9\n\r\n"


def test_a_folder_is_not_written_over():
    OUT.mkdir()
    with pytest.raises(Refusal, match="folder"):
        write_text(OUT, "text")


def test_filling_a_folder_replaces_only_the_entries_that_were_named():
    for name in ("stale.txt", "mine.txt"):
        write_text(OUT / name, "old")
    with filled_whole(OUT, replacing=["stale.txt"]) as new:
        (new / "fresh.txt").write_text("new")
    assert held() == {"mine.txt": "old", "fresh.txt": "new"}


def test_a_clash_while_filling_a_folder_puts_everything_back():
    write_text(OUT / "stale.txt", "old")
    with pytest.raises(Refusal, match="meanwhile"), filled_whole(OUT, ["stale.txt"]) as new:
        (new / "fresh.txt").write_text("ours")
        (OUT / "fresh.txt").write_text("theirs")
    assert held() == {"stale.txt": "old", "fresh.txt": "theirs"}


def test_a_folder_that_could_not_be_filled_is_not_left_behind():
    with pytest.raises(KeyboardInterrupt), filled_whole(OUT):
        raise KeyboardInterrupt
    assert not OUT.exists()


def test_only_scratch_files_whose_writers_are_gone_are_cleared():
    OUT.mkdir()
    ours, theirs = scratch_beside(OUT / "a"), OUT / ".a.000000-7-0123abcd.part"
    abandoned, download = OUT / ".b.000000-7-0123abcd.part", OUT / "film.part"
    for path in (ours, theirs, abandoned, download):
        path.touch()
    for path in (ours, abandoned, download):
        os.utime(path, (0, 0))
    clear_abandoned(OUT)
    assert set(OUT.iterdir()) == {ours, theirs, download}
