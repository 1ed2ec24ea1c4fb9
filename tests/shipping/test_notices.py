"""The licences that a build carries."""

import runpy
from pathlib import Path

NOTICES = Path(__file__).parents[2] / "packaging/notices.py"


def test_a_build_has_the_gpl_s_text_on_a_system_that_keeps_no_copy(tmp_path):
    write_notices = runpy.run_path(str(NOTICES))["write_notices"]
    write_notices.__globals__["COMMON_LICENCES"] = tmp_path / "absent"
    write_notices([], tmp_path)
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.glob("licences/*GPL*")]
    assert sorted(" ".join(text.split()).partition(",")[0] for text in texts) == [
        "GNU GENERAL PUBLIC LICENSE Version 3",
        "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
    ]
    assert any("END OF TERMS AND CONDITIONS" in text for text in texts)
