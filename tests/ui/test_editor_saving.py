"""Saving changes only what was edited, and a conflict loses neither side."""

import codecs
import json
import random
import re
from itertools import permutations, product
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import emberplan
from emberplan.ui.editor import drafts, rewriting
from emberplan.ui.editor.named_file import NamedFile
from emberplan.ui.editor.server import create_app
from emberplan.ui.editor.work import Desk

RULED = """\
# Week 3
---
name:   'Ridge é'   # note: name
map: |   # note: map
    T..p
    .#..

    # note: a row of its own
horizon: 20
people:
    # note: people
    -   row: 0
        col: 3
        priority: 2  # the nurse
    -   {col: 2, row: 1, deadline: 9}
exits: [ Left, {side: top, col: 1} ]  # note: exits
fire: {spreads_every: 3}
following: No # note: following
kind: "rescue"
# note: end
""".replace("    # note: a row", "# note: a row")
FRAMED = "Week 3\n\n +----+\n |T  P|\n | #  |\n +----+\n"
RESCUES = [
    RULED,
    RULED.replace("\n", "\r\n"),
    "horizon: 7\nkind: rescue # note: kind\nmap: T.P # note: map\nexits: left\npeople: {row: 0, col: 1}",
    "kind: rescue\nmap:\n- 'T..P' # note: row\n- '#...'\nexits:\n- left\n- side: top\npeople:\nhorizon:\n",
    "kind: rescue\nmap: [[T, ., P], [., ., .]]\nfire:\n  # note: fire\n  burns: [[., 4, .], [3, ., .]]\n",
    "kind: rescue\nmap: |-\n  note: title\n  +---+\n  |T P|\n  +---+\nfire:\n  burns: |\n    . 12 .\n",
    json.dumps({"kind": "rescue", "map": ["T.P", "..."], "people": [{"row": 0, "col": 2}]}, indent=2),
    '{kind: rescue, map: "T.P\\n...", horizon: 9} # note: all\n',
]


class Tab:
    def __init__(self, client):
        self.client, self.start = client, client.get("/api/start").json
        self.draft = self.start["draft"]

    def save(self, **changes):
        body = {
            "draft": self.draft | changes,
            "file": self.start["identity"],
            "version": self.start["version"],
        }
        reply = self.client.post("/api/save", json=body)
        self.start |= reply.json
        return reply


def serve(file):
    return create_app(file and NamedFile(str(file)), Desk()).test_client()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_tab(name, text):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Tab(serve(name))

    return open_tab


@pytest.mark.parametrize(
    ("name", "text", "changes", "old", "new"),
    [
        ("a.yaml", RULED, {"map": ["TF.P", ".#P."]}, "T..p", "TF.p"),
        ("a.yaml", RULED, {"map": ["T..P", ".#P.", "...."]}, ".#..\n", ".#..\n    ....\n"),
        ("a.yaml", RULED, {"horizon": 7}, "20", "7"),
        ("a.yaml", RULED, {"horizon": None}, "horizon: 20\n", ""),
        ("a.yaml", RULED, {"name": "it's"}, "Ridge é", "it''s"),
        ("a.yaml", RULED, {"following": True}, "No #", "Yes #"),
        ("a.yaml", RULED, {"leave_behind": True}, '"rescue"\n', '"rescue"\nleave_behind: true\n'),
        ("a.yaml", RULED, {"exits": ["left"]}, ", {side: top, col: 1}", ""),
        ("a.yaml", RULED, {"fire": {"spreads_every": 5}}, "every: 3", "every: 5"),
        (
            "a.yaml",
            RULED,
            {"map": ["T..P", ".#.."], "people": [{"row": 0, "col": 3, "priority": 2}]},
            "    -   {col: 2, row: 1, deadline: 9}\n",
            "",
        ),
        ("a.txt", FRAMED, {"map": ["T...", ".#.F"]}, "P|\n | #  ", " |\n | # F"),
        ("a.txt", FRAMED, {"map": ["T.P"]}, "----+\n |T  P|\n | #  |\n +----", "---+\n |T P|\n +---"),
        ("a.txt", "#..\nt.p", {"map": ["#..", "T.P", "F.."]}, "t.p", "t.p\nf.."),
        ("a.txt", "Easy one\n1 2 # top\n3 0\n", {"start": [[1, 2], [0, 3]]}, "3 0", "0 3"),
        ("a.txt", "1 2\n3 _\nGoal:\n2 1\n3 _\n", {"goal": [[2, 1], [0, 3]]}, "1\n3 _", "1\n_ 3"),
        (
            "a.yml",
            "kind: convoy\nstart: [[1,2], [3,0]] # c\n",
            {"start": [[1, 0], [3, 2]]},
            "2], [3,0",
            "0], [3,2",
        ),
        ("a.yml", "kind: convoy\nstart: 1 2 / 3 x\n", {"start": [[1, 2], [0, 3]]}, "3 x", "x 3"),
        ("a.yml", "start: 0 2 2 1 # c\nkind: parking\nname: a\n", {"name": "b"}, "name: a", "name: b"),
        ("a.yml", "size: 8  # N\nkind: parking\n", {"size": 12}, "8", "12"),
    ],
)
@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [(b"", "utf-8", "\n"), (codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n")],
)
def test_only_the_edit_changes(opened, name, text, changes, old, new, mark, encoding, newline):
    def stored(text):
        return mark + text.replace("\n", newline).encode(encoding)

    tab, inode = opened(name, stored(text)), Path(name).stat().st_ino
    assert tab.save().status_code == 200
    assert (Path(name).read_bytes(), Path(name).stat().st_ino) == (stored(text), inode)
    assert "error" not in tab.save(**changes).json
    assert Path(name).read_bytes() == stored(text.replace(old, new))


def random_edit(rng, draft):
    height, width = rng.choice(
        [(len(draft["map"]), len(draft["map"][0])), (rng.randint(1, 3), rng.randint(2, 5))]
    )
    rows = ["T" + "".join(rng.choices("..PPF", k=width - 1)) for _ in range(height)]
    people = [
        {"row": row, "col": col, "priority": rng.randint(1, 2), "deadline": rng.choice([None, 5])}
        for row in range(height)
        for col in range(width)
        if rows[row][col] == "P" and rng.random() < 0.6
    ]
    burns = [" ".join(rng.choices([".", "3", "12"], k=width)) for _ in range(height)]
    ways = ["left", "right", {"side": "top", "col": 1}, {"side": "left", "row": 0}]
    maybe = {
        "name": rng.choice(["no: é", "a # b", "null", "12"]),
        "horizon": rng.choice([None, 0, 30]),
        "exits": rng.sample(ways, rng.randint(1, 3)),
        "following": rng.random() < 0.5,
    }
    fire = rng.choice([None, {"spreads_every": 2}, {"burns": burns}])
    changed = {key: value for key, value in maybe.items() if rng.random() < 0.5}
    return draft | changed | {"map": rows, "people": people, "fire": fire}


def in_any_order(draft):
    return draft | {"exits": sorted(map(str, draft.get("exits", ["left"])))}


@pytest.mark.parametrize("text", RESCUES)
def test_any_edit_reads_back_and_keeps_the_comments(opened, text):
    rng = random.Random(18)
    for _ in range(2):
        tab = opened("a.yaml", text)
        for _ in range(3):
            tab.draft = random_edit(rng, tab.draft)
            assert "error" not in tab.save().json, (Path("a.yaml").read_text("utf-8"), tab.draft)
            saved, wanted = emberplan.load("a.yaml"), emberplan.load(tab.draft)
            assert in_any_order(drafts.draft_of(saved)) == in_any_order(drafts.draft_of(wanted))
            written = Path("a.yaml").read_bytes().decode()
            assert re.findall("note: [a-z ]+", written) == re.findall("note: [a-z ]+", text)
            assert written.count("\r") == (written.count("\n") if "\r" in text else 0)
            assert not text.startswith("{\n") or json.loads(written)


def test_a_text_that_would_not_read_back_is_not_written(opened, monkeypatch):
    tab = opened("a.yaml", RULED)
    monkeypatch.setattr(rewriting.yaml_edits, "edited", lambda text, *_, **__: text.replace("20", "21"))
    assert "download it" in tab.save(horizon=22).json["error"]
    assert Path("a.yaml").read_bytes() == RULED.encode()


def test_a_save_must_start_from_this_file_as_it_is(opened):
    tab = opened("a.txt", "T.P")
    Path("other").mkdir()
    tab.client = opened("other/a.txt", "T.P").client
    assert tab.save(map=["TP"]).json["conflict"] == "other-file"
    tab.client = serve(None)
    assert tab.save(map=["TP"]).json["conflict"] == "other-file"
    tab.client = serve("a.txt")
    second = Tab(tab.client)
    assert tab.save(map=["TP"]).status_code == 200
    assert second.save(map=["PT"]).json["conflict"] == "changed"
    assert tab.client.post("/api/save", json={"draft": tab.draft}).status_code == 422
    assert (Path("a.txt").read_text(), Path("other/a.txt").read_text()) == ("TP", "T.P")

    Path("a.txt").write_text("T?P")
    broken = Tab(tab.client)
    broken.draft = tab.draft
    assert ("line 1" in broken.start["fault"], broken.save().status_code) == (True, 409)
    Path("a.txt").unlink()
    assert (tab.save().json["conflict"], Path("a.txt").exists()) == ("deleted", False)


@pytest.mark.parametrize(
    ("name", "text", "download", "wanted"),
    [
        ("a.yaml", RULED, "a.yaml", RULED),
        ("a.txt", FRAMED, "a.txt", FRAMED),
        ("a.txt", FRAMED, "b.yaml", '# Week 3\nkind: rescue\nmap: |\n  T..P\n  .#..\nname: "a"\n'),
        ("a.yaml", "# One\nkind: rescue\nmap: TP\n", "b.yaml", "# One\nkind: rescue\nmap: TP\nname: a\n"),
        ("a.yaml", "name: N\nkind: rescue # Two\nmap: |\n #TP", "b.txt", "N\nTwo\n+---+\n|#TP|\n+---+\n"),
    ],
)
def test_a_download_keeps_the_title_the_name_and_the_comments(name, text, download, wanted):
    client = serve(None)
    upload = client.post(f"/api/open?name={name}", data=text.encode()).json
    assert client.post("/api/text", json=upload | {"name": download}).json["text"] == wanted


def test_an_image_is_refused(cli):
    Path("a.png").write_bytes(b"\x89PNG\r\n" + bytes(10))
    assert "UTF-8" in serve(None).post("/api/open?name=a.png", data=Path("a.png").read_bytes()).json["error"]
    assert cli("edit", "a.png").code == 2


def warns(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_a_conflict_loses_neither_side_and_loading_keeps_the_warning(editor):
    Path("a.yaml").write_text("# Mine\nkind: rescue\nmap: T.P\n")
    page = editor("a.yaml")
    notice = page.locator("#file-notice")
    assert not warns(page)
    page.locator("#charge").check()
    page.locator("#load-example").click()
    expect(notice).to_contain_text("Undo brings back")
    assert warns(page)
    page.locator("#undo").click()

    theirs = "# Theirs\nkind: rescue\nmap: T...P\n"
    Path("a.yaml").write_text(theirs)
    page.locator("#save").click()
    page.locator("#conflict-reload").click()
    expect(page.locator("#columns")).to_have_value("5")
    assert warns(page)
    page.locator("#undo").click()
    page.locator("#save").click()
    with page.expect_download() as download:
        page.locator("#conflict-copy").click()
    copy = Path(download.value.path()).read_text()
    assert copy == "# Mine\nkind: rescue\nmap: T.P\nname: a\ncharge_pickup_turn: true\n"
    assert (Path("a.yaml").read_text(), warns(page)) == (theirs, False)

    page.locator("#redo").click()
    Path("a.yaml").unlink()
    page.locator("#save").click()
    page.locator("#conflict-restore").click()
    expect(notice).to_have_text("Saved a.yaml.")
    assert (Path("a.yaml").read_text(), warns(page)) == (theirs, False)


EXITS = ["  - left    # the gate\n", "  - Right   # the ford\n", "  - {side: top, col: 1}  # the track\n"]
WAYS = ["left", "right", {"side": "top", "col": 1}]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("added", [[], ["bottom"]])
def test_an_exit_that_stays_keeps_its_line(opened, count, added):
    head = "kind: rescue\nmap: T.P\nexits:\n"
    for kept in (kept for size in range(1, count + 1) for kept in permutations(range(count), size)):
        tab = opened("a.yaml", head + "".join(EXITS[:count]))
        assert "error" not in tab.save(exits=added + [WAYS[at] for at in kept]).json
        lines = Path("a.yaml").read_text().removeprefix(head).splitlines(keepends=True)
        assert lines == [EXITS[at] for at in sorted(kept)] + [f"  - {way}\n" for way in added]


@pytest.mark.parametrize(
    ("key", "items"),
    [
        ("people", [{"row": 0, "col": col, "priority": 2} for col in (1, 2, 3)]),
        ("constraints", [{"closed": [1, col], "from": 2, "to": 3} for col in (1, 2, 3)]),
        ("exits", [{"side": "top", "col": col} for col in (1, 2, 3)]),
    ],
)
@pytest.mark.parametrize("gone", range(3))
def test_any_item_that_stays_keeps_its_comment(opened, key, items, gone):
    lines = [f"  - {json.dumps(item)}  # number {at}\n" for at, item in enumerate(items)]
    head = f"kind: rescue\nmap: [TPPP, ....]\n{key}:\n"
    tab = opened("a.yaml", head + "".join(lines))
    changes = {key: tab.draft[key][:gone] + tab.draft[key][gone + 1 :]}
    if key == "people":
        changes["map"] = [row := "TPPP"[: gone + 1] + "." + "PP"[gone:], "...."]
        head = head.replace("TPPP", row)
    assert "error" not in tab.save(**changes).json
    assert Path("a.yaml").read_text() == head + "".join(lines[:gone] + lines[gone + 1 :])


@pytest.mark.parametrize("last_comma", ["", ","])
@pytest.mark.parametrize(
    ("kept", "added"),
    list(product([[], ["left"], ["right"], ["left", "right"]], [[], ["top"], ["top", "bottom"]]))[1:],
)
def test_in_brackets_a_comment_stays_with_its_exit_alone(opened, last_comma, kept, added):
    text = f"kind: rescue\nmap: T.P\nexits: [\n  left,  # left\n  right{last_comma}  # right\n]\n"
    assert "error" not in opened("a.yaml", text).save(exits=kept + added).json
    lines = Path("a.yaml").read_text().replace(",", "").splitlines()[3:-1]
    assert lines == [f"  {way}  # {way}" for way in kept] + [f"  {way}" for way in added]


def test_saving_another_scenario_over_the_file_is_asked_first(editor):
    mine = "kind: rescue\nmap: [T..P, ...., ...., ....]\n"
    Path("a.yaml").write_text(mine)
    Path("b.txt").write_text("PT")
    page = editor("a.yaml")
    notice, question = page.locator("#file-notice"), page.locator("#replace")
    for button in ("#load-example", "#random", "#clear", None):
        page.click(button) if button else page.set_input_files("#upload", "b.txt")
        expect(page.locator("#undo")).to_be_enabled()
        page.click("#save")
        question.get_by_text("Not now").click()
        assert Path("a.yaml").read_text() == mine
        page.click("#undo")
    page.click("#save")
    expect(notice).to_have_text("Saved a.yaml.")

    page.click("#redo")
    page.click("#save")
    page.click("#replace-file")
    expect(notice).to_have_text("Saved a.yaml.")
    page.check("#charge")
    page.click("#save")  # an edit of what the file now holds
    expect(notice).to_have_text("Saved a.yaml.")
    saved = drafts.draft_of(emberplan.load("a.yaml"))
    assert (saved["map"], saved["charge_pickup_turn"]) == (["PT"], True)


def test_with_no_server_download_works_and_save_names_the_port(editor):
    Path("a.yaml").write_text(RULED)
    page = editor("a.yaml")
    page.route("**/api/**", lambda route: route.abort())
    page.check("#charge")
    page.click("#save")
    expect(page.locator("#file-notice")).to_contain_text(f"--port {urlsplit(page.url).port}")
    wanted = drafts.draft_of(emberplan.load("a.yaml", charge_pickup_turn=True))
    for button in ("#download-yaml", "#download-txt"):
        with page.expect_download() as download:
            page.click(button)
        download.value.save_as(file := Path("downloads", download.value.suggested_filename))
        assert drafts.draft_of(emberplan.load(file)) == wanted
        assert re.findall("note: .*", file.read_text("utf-8")) == re.findall("note: .*", RULED)
    assert not warns(page)


@pytest.mark.parametrize(("name", "text", "old"), [("a.yaml", RULED, "T..p"), ("a.txt", FRAMED, "T  P")])
def test_what_was_painted_before_the_server_stopped_downloads_in_its_own_layout(editor, name, text, old):
    def downloaded():
        with page.expect_download() as download:
            page.click(f"#download-{name[2:]}")
        download.value.save_as(file := Path("downloads", name))
        return file

    Path(name).write_text(text, "utf-8")
    page = editor(name)
    with page.expect_request_finished(
        lambda request: '"FF' in (request.post_data or "") and "text" in request.url
    ):
        page.press("#stage", "f")
        page.press("#stage", "ArrowRight")
        page.press("#stage", "f")
    page.route("**/api/**", lambda route: route.abort())
    assert downloaded().read_text("utf-8") == text.replace(old, "FF" + old[2:])
    page.press("#stage", "t")
    assert emberplan.load(file := downloaded()).problem.rows[0] == "FT.P"
    assert "Week 3" in file.read_text("utf-8")


@pytest.mark.parametrize("how", ["#random-start", "#clear-start", "#size"])
def test_saving_over_a_parking_start_that_is_gone_is_asked_first(editor, how):
    Path("a.yaml").write_text("kind: parking\nstart: 0 2 2 1\n")
    page = editor("a.yaml")
    page.press(how, "ArrowUp" if how == "#size" else "Enter")
    page.click("#save")
    expect(page.locator("#replace")).to_be_visible()


def test_growing_brings_back_the_exits_that_met_a_wall(editor):
    text = "kind: rescue\nmap: [T.#., P.#., '.#..', ....]\nexits: [right, {side: bottom, col: 1}, left]\n"
    Path("a.yaml").write_text(text)
    page = editor("a.yaml")
    for field, size in (("#rows", 3), ("#rows", 2), ("#columns", 3), ("#rows", 4), ("#columns", 4)):
        page.fill(field, str(size))
        page.press(field, "Enter")
        if (field, size) == ("#columns", 3):
            expect(page.locator("#exit-right")).not_to_be_checked()
    page.click("#save")
    expect(page.locator("#file-notice")).to_have_text("Saved a.yaml.")
    assert Path("a.yaml").read_text() == text
