"""The manual names everything that there is, and its examples run."""

import re
import shlex
from pathlib import Path

import click
import pytest

import engine
from bot.commands import COMMANDS as BOT_COMMANDS
from tui.cli import COMMANDS, load

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
README = PAGES[0].read_text("utf-8")


def blocks(*languages):
    return re.findall(rf"```(?:{'|'.join(languages)})\n(.*?)```", MANUAL, re.DOTALL)


EXAMPLES = [line for block in blocks("sh", "console") for line in block.splitlines() if line.startswith("wiredesk ")]


@pytest.mark.parametrize("name", COMMANDS)
def test_command_and_its_options_are_documented(name):
    assert f"wiredesk {name}" in MANUAL
    options = [
        option for parameter in load(name).params if isinstance(parameter, click.Option) for option in parameter.opts
    ]
    assert [option for option in options if not re.search(rf"{option}\b", MANUAL)] == []


def test_every_bot_command_is_documented():
    manual = (ROOT / "docs/bot.md").read_text("utf-8")
    assert [name for name, command in BOT_COMMANDS.items() if command.purpose and f"/{name}" not in manual] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_example_is_accepted_by_its_command(example):
    name, *args = shlex.split(re.split(r" [|>] ", example)[0], comments=True)[1:] or ["browse"]
    assert load(name).make_context(name, args).command.name == name


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_python_example_runs(code, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    results = capsys.readouterr().out + "".join(file.read_text("utf-8") for file in tmp_path.glob("*.md"))
    assert "ferry" in results.lower()


def test_ci_runs_the_readmes_test_command():
    [command] = [line for line in README.splitlines() if line.endswith("pytest")]
    assert command in (ROOT / ".ci/run").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"docs/{page.name}" in README


def test_every_name_of_the_front_door_is_there():
    assert [name for name in engine.__all__ if getattr(engine, name) is None] == []
