"""A class's folders as they really arrive, and the answer key."""

import csv
import json
import os
from pathlib import Path

import pytest

import emberplan
from emberplan.core.claims import Claim, Outcome
from emberplan.experiments.marking import verifying

MAP = "kind: rescue\nmap: [T.P]\n"
BEST, LATE = "RRLLL\n", "RWRLLL\n"


def put(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text(encoding="utf-8").splitlines()))


def test_messy_folders(cli):
    handed = {
        "upper/ONE.TXT": (BEST, "optimal"),
        "twice/one.txt.txt": (LATE, "legal"),
        "mark/one.txt": (BEST.encode("utf-8-sig"), "optimal"),
        "wide/one.txt": (BEST.encode("utf-16"), "optimal"),
        "nested/week 1/one.txt": (BEST, "optimal"),
        "older/one.txt": (BEST, "optimal"),
        "rivals/a/one.txt": (BEST, "unreadable"),
        "copy/one.txt": (MAP, "unreadable"),
        "huge/one.txt": (b"L" * 2**24, "unreadable"),
        "binary/one.docx": (b"PK\3\4\0", "unreadable"),
        "misnamed/first.txt": (BEST, "missing"),
        "=1+1/one.txt": ("RRR", "illegal"),
    }
    put({f"class/{name}": data for name, (data, _) in handed.items()} | {"maps/one.yaml": MAP})
    others = (
        "older/old/one.txt",
        "rivals/b/one.txt",
        "nested/__MACOSX/one.txt",
        "__MACOSX/upper/one.txt",
        "a.zip",
    )
    put({f"class/{name}": LATE for name in others} | {"class/nested/one.yaml": MAP})
    for name in ("empty", "pipe", "broken", "borrowed"):
        Path("class", name).mkdir()
    os.mkfifo("class/pipe/one.txt")
    Path("class/broken/one.txt").symlink_to("gone")
    Path("class/borrowed/one.txt").symlink_to("../upper/ONE.TXT")
    expected = {name.split("/")[0]: verdict for name, (_, verdict) in handed.items()}
    expected |= {"empty": "missing", "pipe": "unreadable", "broken": "unreadable", "borrowed": "unreadable"}

    for _ in range(2):  # the outputs of the first run are no students in the second
        finished = cli("grade", "maps", "class", "--csv", "class/g.csv", "--feedback", "class/back", "--json")
        assert {row["student"]: row["verdict"] for row in finished.objects} == expected
        assert (finished.code, len(finished.err.splitlines()), "a.zip" in finished.err) == (1, 1, True)
    rows = {row["student"]: row for row in rows_of("class/g.csv")}
    assert list(rows["twice"]) == list(finished.objects[0])
    assert (rows["twice"]["first_mistake"], rows["'=1+1"]["first_mistake"]) == ("2", "3")
    assert "first.txt" in rows["misnamed"]["reason"]
    assert sorted(file.stem for file in Path("class/back").iterdir()) == sorted(expected)
    book = emberplan.grade("maps", "class")
    assert [row.to_dict() for row in book] == finished.objects
    assert Path("class/back/twice.txt").read_text().startswith(book.feedback("twice"))
    assert "truck 1 should go right, not wait" in book.feedback("twice")


def test_each_map_is_solved_once(cli, monkeypatch):
    solved, real = [], verifying.solve_for_proof
    monkeypatch.setattr(
        verifying, "solve_for_proof", lambda *given: solved.append(given[0].name) or real(*given)
    )
    put({"maps/a.yaml": MAP, "maps/a.2.yaml": MAP + "name: other"})
    put(
        {
            f"class/student-0{n}/{name}.txt": plan
            for n in (1, 2)
            for name, plan in (("a", BEST), ("a.2", LATE))
        }
    )
    finished = cli("grade", "maps", "class")
    assert (finished.code, sorted(solved)) == (0, ["a", "other"])
    assert "2 students, 2 maps: 2 optimal, 2 legal" in finished.out
    assert cli("grade", "maps", "class", "--require-optimal").code == 1


def test_feedback_replaces_only_its_own_unedited_files(cli):
    put({"maps/one.yaml": MAP} | {f"class/{name}/one.txt": LATE for name in "abcd"})
    assert cli("grade", "maps", "class", "--feedback", "back").code == 0
    kept = {
        "back/a.txt": "my notes",
        "back/b.txt": "Well done.\n" + Path("back/b.txt").read_text(),
        "back/c.txt": "",
    }
    put(kept | {"class/d/one.txt": BEST})
    finished = cli("grade", "maps", "class", "--feedback", "back")
    assert (finished.code, len(finished.err.splitlines())) == (2, 3)
    assert {name: Path(name).read_text() for name in kept} == kept
    assert "one: optimal" in Path("back/d.txt").read_text()


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ("maps", "nowhere"), "nowhere"),
        ({}, ("maps", "class/a"), "no student's folder"),
        ({"maps/ONE.txt": "T.P"}, ("maps", "class"), "rename one"),
        ({"maps/two.yaml": "kind: none"}, ("maps", "class"), "two.yaml"),
        ({}, ("maps", "class", "--csv", "class/a/one.txt"), "write to another file"),
        ({}, ("maps", "class", "--feedback", "class/a/one.txt"), "not a folder"),
    ],
)
def test_refusals(cli, files, arguments, cause):
    put({"maps/one.yaml": MAP, "class/a/one.txt": BEST} | files)
    finished = cli("grade", *arguments)
    assert (finished.code, cause in finished.err, Path("class/a/one.txt").read_text()) == (2, True, BEST)


def test_the_answer_key(cli, stand_in):
    put({"maps/one.yaml": MAP, "maps/two.yaml": "kind: rescue\nmap: [TFP]", "maps/zero.yaml": "kind: none"})
    for _ in range(2):  # the second takes its rows from the log
        assert cli("check", "maps", "--csv", "maps/key.csv", "--out", "log.jsonl").code == 2
        one, two, bad = rows_of("maps/key.csv")
        assert (one["cost_exact"], one["length"], json.loads(one["plan"])) == ("1", "5", ["RRLLL"])
        assert (two["status"], two["plan"], bad["verdict"]) == ("infeasible", "", "error")
    assert cli("check", "maps", "--csv", "maps/one.yaml").code == 2
    assert Path("maps/one.yaml").read_text() == MAP
    stand_in(cpsat=lambda *_: Claim(Outcome.UNKNOWN))
    cli("check", "maps/one.yaml", "--csv", "maps/key.csv")
    assert [(row["verdict"], row["cost"]) for row in rows_of("maps/key.csv")] == [("inconclusive", "")]


@pytest.mark.parametrize("command", [("check", "maps"), ("grade", "maps", "class")])
def test_ctrl_c_writes_no_part_of_a_table(cli, stand_in, command):
    def press(*_):
        raise KeyboardInterrupt

    put({"maps/one.yaml": MAP, "class/a/one.txt": BEST})
    stand_in(native=press)
    finished = cli(*command, "--csv", "table.csv")
    assert (finished.code, "written" in finished.err, Path("table.csv").exists()) == (130, True, False)
