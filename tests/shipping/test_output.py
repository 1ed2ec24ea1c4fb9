"""What a command prints into a pipe or a file."""

import os
import sys

from tests.commands import STREET, make_study
from tests.shipping.main_job import Copy


def test_it_is_utf_8_whatever_the_system_s_code_page():
    study = make_study(captions=[STREET | {"model": "模型-é"}])
    capreview = Copy(dict(os.environ), [sys.executable, "-m", "capreview"])
    assert "模型-é" in capreview("status", study)
