"""Interlaced footage whose fields do not split evenly."""

from pathlib import Path

from capreview.media.camera.measuring import measure
from tests.clips import make_clip


def test_ten_bit_interlaced_footage_of_486_rows_is_measured():
    options = {"codec": "ffv1", "pixels": "yuv420p10le", "matrix": "itu601", "fields": "bff"}
    assert measure(make_clip(Path("c.mkv"), 5, size=(720, 486), **options)).duration == 200
