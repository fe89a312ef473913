"""Every command and Python example in the README and the docs runs, and prints what the page shows.

A page's blocks run in order, in one empty folder:

- A block with `title="name"` is saved as that file, and any other `yaml` block must load as a scenario.
- Each line of an `sh` block must exit with 0, or with the code in its comment `# exits N`.
- A `text` block straight after an `sh` block is its whole standard output. A line `...` stands for any
  lines, and the word `...` for any text within one. Runs of spaces count as one.
- A `python` block must print what the comments after its `print` calls say.
- `slow` or `outside` after the language keeps a block out of the quick run. `console` blocks never run.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import emberplan

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
BLOCK = re.compile(
    r'^```(?P<language>\w*)(?: (?P<mark>slow|outside))?(?: title="(?P<title>[^"]+)")?\n(?P<body>.*?)^```\n'
    r"(?:\n```text\n(?P<shown>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
RUNS = [
    pytest.param(page, mark, marks=[getattr(pytest.mark, mark)] if mark else [], id=f"{page} {mark}".strip())
    for page, text in PAGES.items()
    for mark in sorted({"", *(block["mark"] or "" for block in BLOCK.finditer(text))})
]


@pytest.fixture
def follow(cli, capsys):
    """follow(text, mark) does what a page says, in its plain blocks and in those with that mark."""

    def run_page(text, mark=""):
        for block in BLOCK.finditer(text):
            if block["mark"] in (None, mark):
                run_block(**block.groupdict())

    def run_block(language, mark, title, body, shown):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        elif language == "yaml":
            Path("example.yaml").write_text(body, encoding="utf-8")
            assert emberplan.load("example.yaml")
        elif language == "python":
            exec(body, {})
            assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", body)
        elif language == "sh":
            printed = "".join(run_line(line, mark) for line in body.splitlines())
            assert shown is None or shows(shown, printed), f"{body}printed:\n{printed}"

    def run_line(line, mark):
        program, *arguments = shlex.split(line, comments=True)
        if program not in ("emberplan", "./run"):
            assert mark == "outside", f"{program} belongs in an `sh outside` or a `console` block"
            if not shutil.which(program) and not os.environ.get("EMBERPLAN_REQUIRE_SOLVERS"):
                pytest.skip(f"{program} is not installed")
            return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout
        if arguments[0] in ("test", "setup"):
            return ""
        expected = re.search(r"# exits (\d+)", line)
        usual = 130 if arguments[0] == "edit" else 0
        finished = cli(*arguments)
        assert finished.code == (int(expected[1]) if expected else usual), (line, finished.err)
        return finished.out

    Path("instances").symlink_to(ROOT / "instances")
    return run_page


def shows(shown, printed):
    def pattern(line):
        if line.split() == ["..."]:
            return r"(?:.*\n)*"
        return " ".join(".*" if word == "..." else re.escape(word) for word in line.split()) + "\n"

    squeezed = "".join(" ".join(line.split()) + "\n" for line in printed.splitlines())
    return re.fullmatch("".join(map(pattern, shown.splitlines())), squeezed) is not None


@pytest.mark.parametrize(("page", "mark"), RUNS)
def test_examples(page, mark, follow):
    follow(PAGES[page], mark)


@pytest.mark.parametrize(
    ("shown", "true"),
    [
        ("...\nTotal distress: 166/15 ...\n...", True),
        ("...\nTotal distress: 167/15 ...\n...", False),
        ("Total distress: 166/15 ...\n...", False),
        ("...\nTotal distress: 166/15 ...", False),
        ("...\nLength: ...\n...\nTotal distress: ...\n...", False),
    ],
)
def test_only_true_output_passes(shown, true, follow):
    page = f"```sh\nemberplan solve assignment\n```\n\n```text\n{shown}\n```\n"
    if true:
        follow(page)
    else:
        with pytest.raises(AssertionError, match="printed"):
            follow(page)


def test_a_map_is_not_taken_for_a_wildcard():
    assert shows("|.T...|", "|.T...|\n")
    assert not shows("|.T...|", "|.T.F.|\n")


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_understood(page):
    assert "```" not in BLOCK.sub("", PAGES[page])


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert [link for link in links(PAGES[page]) if not leads_somewhere(ROOT / page, link)] == []


def test_a_broken_link_is_found():
    text = "[a](rules.md#constraints) [b](#limits) [c](rules.md#nowhere) [d](nowhere.md)"
    found = [leads_somewhere(ROOT / "docs/rules.md", link) for link in links(text)]
    assert found == [True, False, False, False]


def links(text):
    return re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', BLOCK.sub("", text))


def leads_somewhere(page, link):
    target, _, anchor = link.partition("#")
    file = page.parent / target if target else page
    return file.exists() and (not anchor or anchor in anchors(file))


def anchors(file):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", file.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_public_name_and_json_key_is_documented():
    checked, manual = emberplan.check("tie").to_dict(), "\n".join(PAGES.values())
    names = [*emberplan.__all__, *checked, *checked["results"][0], *emberplan.Status, *emberplan.Verdict]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", manual)] == []


def test_every_scenario_key_is_described_in_the_schema_or_the_manual():
    manual = "\n".join(PAGES.values())
    unexplained = [
        (name, key)
        for name, section in emberplan.json_schema()["$defs"].items()
        for key, about in section["properties"].items()
        if "description" not in section | about and not re.search(rf"`{key}`|\b{key}:", manual)
    ]
    assert unexplained == []
