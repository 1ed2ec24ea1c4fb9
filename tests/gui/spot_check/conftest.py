import pytest

from capreview.review.spot_check import spot_check
from tests.commands import CAPTIONS, write_lines


@pytest.fixture
def view(app, clips, settle):
    """Opens `view` on the street clip, or on another target, in place of any open window."""

    def opened(captions=CAPTIONS, target=clips / "street.mp4", at=0, settled=True):
        files = [write_lines("c.jsonl", captions)] if captions else []
        if app.window is not None:
            app.window.close()
        app.spot_check(spot_check(target, files), at=at)
        app.window.resize(1366, 768)
        if settled:
            settle(app.window)
        return app.window

    return opened
