"""Importing a file, and saying what came of it."""

from pathlib import Path

from tests.commands import exported, run

THREE = [(0, 3.2, "A bus passes."), (3.2, 6.5, "A man waits by a café."), (6.5, 10, "It rains.")]


def imported(path, *options):
    """The captions, and the warnings."""
    Path("read.capreview").unlink(missing_ok=True)
    warnings = run("import", "read.capreview", path, *options).stderr
    return exported("read.capreview", "captions"), warnings


def saved(content, name="bikes.txt"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True, parents=True)
    path.unlink(missing_ok=True)  # Writing over a file makes some file systems wait for the disk.
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def spans(caption):
    return [(w["start"], w["end"], w["text"]) for w in caption.get("windows", [])]


def one(content, *options, name="bikes.txt"):
    (caption,), _ = imported(saved(content, name), *options)
    return caption


def filled(form, times=("0", "3.2", "6.5", "10"), joiner="\n"):
    """`form` once for each of the three windows, with `{n}`, `{a}`, `{b}` and `{t}` filled in."""
    rows = zip(times, times[1:], THREE, strict=False)
    return joiner.join(form.format(n=n, a=a, b=b, t=w[2]) for n, (a, b, w) in enumerate(rows, 1))
