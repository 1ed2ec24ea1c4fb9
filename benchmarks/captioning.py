"""`capreview caption` against a server that takes a second, and its memory as the clips grow.

Set CAPREVIEW_CLIPS to a folder of real clips to time those too.
"""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import capreview
from benchmarks.results import ratio, run
from capreview.media.files import files_under, is_clip
from capreview.media.index import index_clip
from capreview.servers.asking.footage import footage_of
from capreview.servers.asking.options import ServerOptions
from tests.clips import make_clip
from tests.servers.mock import chat_server, says

CLIPS, JOBS, WAIT = 64, 8, 1.0
REPLY = {"overview": "A word. " * 100, "windows": [{"start": 0, "end": 3, "text": "More."}]}


def folder_of(sources: list[Path], number: int, folder: Path) -> Path:
    folder.mkdir()
    for n, source in enumerate(islice(cycle(sources), number)):
        (folder / f"{n:04}{source.suffix}").symlink_to(source.resolve())
    return folder


def caption(folder: Path, wait: float) -> tuple[float, float]:
    def respond(request):
        request.clear()
        request.data = b""
        time.sleep(wait)
        return says(json.dumps(REPLY))

    with chat_server(respond) as (url, _):
        server = ("--model", "m", "--server", url, "--jobs", JOBS)
        return capreview("caption", folder.with_suffix(".capreview"), "--clips", folder, *server)


def decoding(folder: Path) -> float:
    """Making the same frames on every core, with nothing sent or stored."""
    options, began = ServerOptions("", ""), time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda path: len(footage_of(index_clip(path), options)), folder.iterdir()))
    return time.perf_counter() - began


def against_the_floor(what: str, folder: Path) -> None:
    floor, of = max((CLIPS / JOBS * WAIT, "waiting alone"), (decoding(folder), "decoding alone"))
    ratio(f"captioning {CLIPS} {what}", caption(folder, WAIT)[0], floor, of, 1.3)


def main(work: Path) -> None:
    drawn = [make_clip(work / "to-caption.mp4", frames=125, size=(640, 360))]
    against_the_floor("drawn clips", folder_of(drawn, CLIPS, work / "drawn"))
    if real := os.environ.get("CAPREVIEW_CLIPS"):
        clips = list(filter(is_clip, files_under(Path(real))))
        against_the_floor("real clips", folder_of(clips, CLIPS, work / "real"))
    small = [make_clip(work / "small.mp4", frames=50)]
    few, many = (caption(folder_of(small, n, work / f"n{n}"), 0)[1] for n in (CLIPS, 10 * CLIPS))
    ratio(f"memory over {10 * CLIPS} clips", many, few, f"{CLIPS} clips", 1.15, "MB")


if __name__ == "__main__":
    run(main)
