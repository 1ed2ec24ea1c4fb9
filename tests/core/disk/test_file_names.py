"""File names made from what users have typed."""

from pathlib import Path, PureWindowsPath

import pytest

from capreview.core.disk.names import distinct_names, safe_name, unused_path


def test_a_usable_name_is_kept_as_it_is():
    assert safe_name("Zoë 李 v1.5") == "Zoë 李 v1.5"


@pytest.mark.parametrize("text", ["../up", "a\\b", "C:", "NUL", "com1.txt", "..", "", "x" * 300])
def test_any_other_text_becomes_one_name_that_windows_accepts(text):
    name = safe_name(text)
    assert PureWindowsPath(name).parts == (name,) and len(name) < 60
    assert name.partition(".")[0].upper() not in ("", "NUL", "COM1")


def test_texts_that_would_be_one_file_get_different_names():
    texts = ["ana", "Ana", "a/b", "a?b", "Zo\u00eb", "Zoe\u0308"]
    names = distinct_names(texts).values()
    assert len({name.lower().replace("e\u0308", "\u00eb") for name in names}) == len(texts)


def test_an_unused_path_takes_the_first_free_number():
    for name in ("run.txt", "run 2.txt", "run 4.txt"):
        Path(name).touch()
    assert unused_path(Path(), "run", ".txt") == Path("run 3.txt")
