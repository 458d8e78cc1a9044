"""The manual names everything that there is, and its examples run."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest

import engine
from bot.commands import COMMANDS as BOT_COMMANDS
from tui.app.keys import bindings_of, key_name, owners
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


def test_every_key_is_documented():
    """Keys that only move, such as Page Down, need no manual."""
    manual = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("terminal.md", "briefings.md"))
    keys = {key_name(each.key.split(",")[0]) for owner in owners() for each in bindings_of(owner) if each.id}
    assert [key for key in keys if len(key) == 1 and f"`{key}`" not in manual] == []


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


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert page.parent == ROOT or f"docs/{page.name}" in README


def test_pages_named_in_the_code_and_the_settings_exist():
    code = [file for package in ("engine", "bot", "tui", "tests/bench") for file in (ROOT / package).rglob("*.py")]
    files = [*code, *(ROOT / "engine").rglob("*.toml"), ROOT / "config.example.toml"]
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readmes_figures_are_those_of_the_figures_page():
    figure = r"\d+\.\d+|\d+ s\b"
    quoted = set(re.findall(figure, README.partition("## Figures")[2]))
    assert quoted
    assert quoted <= set(re.findall(figure, (ROOT / "docs/figures.md").read_text("utf-8")))


def test_the_changelog_has_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_every_name_of_the_front_door_is_there():
    assert [name for name in engine.__all__ if getattr(engine, name) is None] == []
