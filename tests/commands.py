"""Running capreview's commands, and the small study that most tests start from."""

import json
import os
import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from capreview.cli import commands


def windows(*rows):
    return [{"start": start, "end": end, "text": text} for start, end, text in rows]


STREET = {
    "clip": "street",
    "model": "zebra-model",
    "overview": "A man lifts a cup.",
    "windows": windows(
        (0.0, 1.0, "A man sits down."),
        (1.0, 2.0, "He lifts a cup, then drinks."),
        (2.0, 3.0, "A dog runs past."),
    ),
}
STREET_TOO = {
    "clip": "street",
    "model": "quokka-model",
    "overview": "Two people talk in the rain.",
    "windows": windows((0.0, 3.0, "They talk.")),
}
YARD = {
    "clip": "yard",
    "model": "zebra-model",
    "overview": "A gate opens.",
    "windows": windows((0.0, 1.0, "A gate opens."), (4.0, 6.0, "It shuts.")),
}
CAPTIONS = [STREET, STREET_TOO, YARD]


def call(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def run(*arguments):
    result = call(*arguments)
    assert result.exit_code == 0, result.output
    return result


def refused(*arguments):
    """The message of a command that must refuse."""
    result = call(*arguments)
    assert result.exit_code == 1, result.output
    assert result.stdout == ""
    return result.stderr


def words_of(command):
    """A command that a message offers, as this system's shell would part it."""
    if os.name != "nt":
        return shlex.split(command)
    # There a backslash escapes only a double quote, and a single quote is a letter.
    parts = shlex.shlex(re.sub(r'\\(?!")', r"\\\\", command), posix=True)
    parts.quotes, parts.commenters, parts.whitespace_split = '"', "", True
    return list(parts)


def as_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def write_lines(name, records):
    path = Path(name)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def review(reviewer, caption=STREET, **passes):
    return {"clip": caption["clip"], "model": caption["model"], "reviewer": reviewer, **passes}


def fix(text, *modes):
    return {"text": text, "modes": list(modes or ["wrong_detail"])}


def make_study(name="a.capreview", captions=CAPTIONS, reviews=(), clips=None):
    run(
        "import",
        name,
        write_lines("captions.jsonl", captions),
        *(["--clips", clips] if clips else []),
    )
    add_reviews(name, *reviews)
    return Path(name).absolute()


def add_reviews(study, *reviews):
    if reviews:
        return run("import", study, "--reviews", write_lines("reviews.jsonl", reviews))
    return None


def exported(study, form, *options):
    run("export", study, "-o", "exported.jsonl", "--format", form, *options)
    return read_lines("exported.jsonl")


def bundled(study, name=None, *options):
    path = Path(name or Path(study).with_suffix(".capbundle"))
    path.unlink(missing_ok=True)
    run("export", study, "-o", path, *options)
    return path
