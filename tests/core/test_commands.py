"""Commands in messages can be pasted."""

from types import SimpleNamespace

import pytest

from capreview.core import commands


@pytest.mark.parametrize(
    ("system", "line"),
    [("posix", r"open 'C:\s.capreview' 'Ann Lee'"), ("nt", r'open C:\s.capreview "Ann Lee"')],
)
def test_a_command_is_quoted_for_the_system_s_shell(system, line, monkeypatch):
    monkeypatch.setattr(commands, "os", SimpleNamespace(name=system))
    assert commands.command_line("open", r"C:\s.capreview", "Ann Lee") == line
