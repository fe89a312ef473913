"""Every command and Python example in the README and the docs runs, and does what the page says.

A page's blocks run in order, in one empty folder. A block with `title="name"` is saved as that file.
"""

import re
import shlex
from pathlib import Path

import pytest

import emberplan

ROOT = Path(__file__).parent.parent
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, cli, capsys):
    Path("instances").symlink_to(ROOT / "instances")
    for language, title, text in BLOCK.findall(PAGES[page]):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        elif language == "yaml":
            Path("example.yaml").write_text(text, encoding="utf-8")
            assert emberplan.load("example.yaml")
        elif language == "python":
            exec(text, {})
            assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", text)
        elif language == "sh":
            for line in text.splitlines():
                run_line(cli, line)


def run_line(cli, line):
    program, *arguments = shlex.split(line, comments=True)
    assert program in ("emberplan", "./run"), "a command that cannot be run belongs in a console block"
    if arguments != ["test"]:
        expected = re.search(r"# exits (\d+)", line)
        usual = 130 if arguments[0] == "edit" else 0
        finished = cli(*arguments)
        assert finished.code == (int(expected[1]) if expected else usual), (line, finished.err)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', PAGES[page]):
        file = folder / (target or page)
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), (target, anchor)


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_public_name_and_json_key_is_documented():
    checked, manual = emberplan.check("tie").to_dict(), "\n".join(PAGES.values())
    names = [*emberplan.__all__, *checked, *checked["results"][0], *emberplan.Status, *emberplan.Verdict]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", manual)] == []
