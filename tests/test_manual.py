"""The examples in the README and the reference pages stay true."""

import re
import shlex
from pathlib import Path

import pytest

import emberplan

ROOT = Path(__file__).parent.parent
PAGES = "\n".join(
    (ROOT / page).read_text(encoding="utf-8")
    for page in ("README.md", "docs/commands.md", "docs/scenarios.md")
)


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "line",
    [line for block in blocks("sh") for line in block.splitlines() if not line.startswith("./run test")],
)
def test_commands(cli, line):
    Path("instances").symlink_to(ROOT / "instances")
    assert cli(*shlex.split(line, comments=True)[1:]).code == 0


@pytest.mark.parametrize("text", blocks("yaml"))
def test_scenarios(cli, text):
    assert cli("solve", "-", stdin=text).code == 0


@pytest.mark.parametrize("code", blocks("python"))
def test_python(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


def test_every_public_name_and_json_key_is_documented():
    checked = emberplan.check("tie").to_dict()
    names = [*emberplan.__all__, *checked, *checked["results"][0], *emberplan.Status, *emberplan.Verdict]
    assert [name for name in names if not re.search(rf"`{name}[`(]", PAGES)] == []
