"""The manual says what the product does."""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from capreview.cli import commands
from capreview.gui.shell.actions import ACTIONS
from tests.commands import add_reviews, as_json, fix, make_study, review, run
from tests.servers.mock import chat_server, says

ROOT = Path(__file__).parents[1]
GUIDE = ROOT / "resources/guide.md"
PAGES = {
    p: p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md"), GUIDE]
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[ROOT / page], re.M | re.S)


def every_command(group=commands, lead="capreview"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from every_command(command, f"{lead} {name}")
        else:
            yield pytest.param(f"{lead} {name}", command, id=name)


@pytest.mark.parametrize(("name", "command"), list(every_command()))
def test_each_command_is_listed_with_its_options(name, command):
    page = PAGES[ROOT / "docs/commands.md"]
    (row,) = [line for line in page.splitlines() if line.startswith(f"| `{name}")]
    common = "\n".join(line for line in page.splitlines() if not line.startswith("|"))
    options = [
        each for each in command.params if isinstance(each, click.Option) and not each.hidden
    ]
    assert [o.name for o in options if not any(flag in row + common for flag in o.opts)] == []


def test_each_key_is_in_the_manual():
    manual = "\n".join(PAGES.values())
    keys = {key for action in ACTIONS if action.group != "Kinds of mistake" for key in action.keys}
    assert {key for key in keys if f"`{key}`" not in manual} == set()


def test_the_guide_names_only_keys_that_exist():
    named = set(re.findall(r"`([^`a-z.][^` ]*)`", PAGES[GUIDE]))
    assert len(named) > 10 and named <= {key for action in ACTIONS for key in action.keys}


def test_the_architecture_page_lists_the_packages():
    layout = PAGES[ROOT / "docs/architecture.md"].split("## Layout")[1].split("\n## ")[0]
    listed = re.findall(r"^\| `(\w+)` \|", layout, re.M)
    assert sorted(listed) == sorted(p.parent.name for p in ROOT.glob("capreview/*/__init__.py"))


def test_each_link_leads_somewhere():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            linked = (page.parent / target).resolve() if target else page
            assert linked.exists(), (page.name, target)
            titles = re.findall(r"^#+ (.*)", PAGES.get(linked, ""), re.M)
            slugs = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert not heading or heading in slugs, (page.name, heading)


def test_the_readme_s_commands_run(clips, qapp, monkeypatch):
    def look_and_close(app):
        assert app.window.isVisible() and app.window.close()

    monkeypatch.setattr("capreview.gui.app.App.run", look_and_close)
    shutil.copytree(clips, "clips")
    Path("captions.jsonl").write_text(json.dumps(json.loads(blocks("README.md", "json")[0])))
    for line in filter(None, blocks("README.md", "sh")[0].splitlines()):
        run(*shlex.split(line, comments=True)[1:])
    assert as_json("status", "study.capreview")["captions"] == 1


def test_the_readme_s_path_from_clips_to_a_report_runs(clips, qapp, monkeypatch):
    monkeypatch.setattr("capreview.gui.app.App.run", lambda app: app.window.close())
    shutil.copytree(clips, "clips")
    with chat_server(lambda request: says("0:00 - 0:02: A bus passes.")) as (url, _):
        for line in blocks("README.md", "shell")[0].splitlines():
            run(*shlex.split(re.sub(r"http://\S+", url, line), comments=True)[1:])
    assert "2 clips" in Path("report.html").read_text(encoding="utf-8")


def test_the_tutorial_s_commands_run(clips, qapp, monkeypatch):
    def answer(request):
        seen = "A bus passes." if request["model"] == "alpha" else "A tiger leaps."
        return says(f"Overview: {seen}\n0:00 - 0:02: {seen}")

    def review_and_send_back():
        caption = {"clip": "street", "model": "beta"}
        r1 = review("r1", caption, overview=fix("A bus passes.", "unsupported"))
        r2 = review("r2", caption, overview="accept")
        shutil.copy("study.capreview", "theirs.capreview")
        add_reviews("theirs.capreview", r1, r2)
        run("export", "theirs.capreview", "-o", "back/r1-reviews.capbundle")

    monkeypatch.setattr("capreview.gui.app.App.run", lambda app: app.window.close())
    shutil.copytree(clips, "clips")
    said = {}
    with chat_server(answer) as (url, _):
        for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
            _, command, *rest = shlex.split(re.sub(r"http://\S+", url, line))
            if command == "merge":
                review_and_send_back()
            said[command] = run(command, *rest).stdout
    usual = re.search(r"Usually: +(.*)", said["plan"])[1]
    assert f"Usually it takes {usual}." in PAGES[ROOT / "docs/tutorial.md"]
    assert "This round" in said["assign"] and "Next: " in said["merge"]
    assert Path("report.html").exists()


def test_the_python_example_runs():
    make_study("study.capreview")
    names = {}
    exec(blocks("docs/commands.md", "python")[0], names)
    assert "retention" in names["repairs"]
