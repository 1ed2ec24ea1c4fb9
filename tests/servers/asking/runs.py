"""Running `capreview caption` against a mock, and reading what the mock was sent."""

import json
import shutil
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import av

from tests.commands import call, exported, windows
from tests.servers.mock import says

STUDY = "s.capreview"
CAPTION = {
    "overview": "Stripes flicker.",
    "windows": windows((0.0, 1.5, "One."), (1.5, 3.0, "Two.")),
}
GOOD = says(json.dumps(CAPTION))


def arguments(url, folder, *options, model="zebra"):
    return ["caption", STUDY, "--clips", folder, "--model", model, "--server", url, *options]


def caption(url, folder, *options, model="zebra", code=0):
    result = call(*arguments(url, folder, "--jobs", 1, *options, model=model))
    assert result.exit_code == code, result.output
    return result


def copies(clips, number, folder="many"):
    Path(folder).mkdir()
    for n in range(number):
        shutil.copy(clips / "street.mp4", f"{folder}/c{n:02}.mp4")
    return folder


def in_turn(*responses):
    """These, and then a good caption each time."""
    waiting = iter(responses)
    return lambda request: next(waiting, GOOD)


def stored():
    return exported(STUDY, "captions")


def parts(request):
    return request["messages"][0]["content"]


def media(request, kind):
    urls = (part[kind]["url"] for part in parts(request) if part["type"] == kind)
    return [b64decode(url.partition(";base64,")[2]) for url in urls]


def decoded(data):
    with av.open(BytesIO(data)) as container:
        return list(container.decode(video=0))


def pictures_in(data):
    return [(frame.time, frame.to_ndarray().tobytes()) for frame in decoded(data)]
