import errno
import json
import os
import signal
import threading
from pathlib import Path

import pytest
from facts import states
from matplotlib.figure import Figure
from PIL import Image

from emberplan import Result, Status, load
from emberplan.adapters.outputs.csv_files import write_csv
from emberplan.adapters.outputs.result_files import write_text
from emberplan.adapters.outputs.result_json import result_as_json
from emberplan.ui.cli import output_files
from emberplan.ui.views.plots.stage import Stage

HEURISTIC = "def zero(state):\n    return 0\n\n\ndef huge(state):\n    return 1000\n"


@pytest.mark.parametrize(
    ("command", "contents"),
    [
        ("solve tie --out a.jsonl", '{"log": "emberplan check", "format": 1}\n'),
        ("solve tie --out a.jsonl", '{"format": 1, "name": "a"}\n{"format": 1, "name": "b"}\n'),
        ("solve tie --out a.sh", "#!/bin/sh\n"),
        ("solve tie --plot a.html", "<!doctype html><p>Mine"),
        ("simulate contained --plot a.png", "\x89PNG"),
        ("solve tie --plot a.html", '<!doctype html><link rel="icon" href="data:,">Mine'),
        ("export-model tie --out a.pb", "weights"),
        ("export-model tie --out a.txt", "\n- Todo: mark the homework\n"),
        ("compare tie --csv a.csv", "name,mark\n"),
        ("solve tie --heuristic a.py:zero --out a.py", HEURISTIC),
    ],
)
def test_something_else_is_never_replaced(cli, command, contents):
    file = Path(command.split()[-1])
    file.write_text(contents)
    finished = cli(*command.split())
    assert (finished.code, finished.out, file.read_text()) == (2, "", contents)
    assert "another file" in finished.err


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.gif"])
def test_a_picture_of_the_users_own_is_never_replaced(cli, name):
    if name == "a.gif":
        Image.new("L", (2, 2)).save(name, save_all=True, append_images=[Image.new("L", (2, 2), 9)], loop=0)
    else:
        Figure(figsize=(1, 1)).savefig(name)
    mine = Path(name).read_bytes()
    assert (cli("solve", "tie", "--plot", name).code, Path(name).read_bytes()) == (2, mine)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_that_looks_like_an_output_is_kept_through_a_link(cli, link):
    Path("a.py").write_text('{"format": 1, "name": 0}\n' + HEURISTIC)
    link("a.py", "b.json")
    assert "reads this file" in cli("solve", "tie", "--heuristic", "a.py:zero", "--out", "b.json").err


@pytest.mark.parametrize(
    "command",
    [
        *(f"solve tie --plot a.{suffix}" for suffix in ("png", "svg", "gif", "html")),
        "solve tie --out a.txt",
        "export-model tie --horizon 3 --out a.pb",
        "audit tie --export a.tsv",
    ],
)
def test_an_earlier_output_is_replaced(cli, command):
    assert [cli(*command.split()).code for _ in range(2)] == [0, 0]


def test_links_permissions_and_pipes_survive(tmp_path):
    real, link, pipe = tmp_path / "real", tmp_path / "link", tmp_path / "pipe"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
    os.mkfifo(pipe)
    threading.Thread(target=write_text, args=(pipe, "through"), daemon=True).start()
    assert (pipe.read_text(), pipe.is_fifo()) == ("through", True)


def test_a_failed_write_keeps_the_earlier_file_and_stops_nothing_else(cli, monkeypatch):
    Path("a.json").write_text(earlier := '{"format": 1, "name": "earlier"}')
    write = Path.write_bytes

    def fill_the_disk(file, data):
        if file.suffix != ".json":
            return write(file, data)
        write(file, data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    finished = cli("solve", "tie", "--out", "a.json", "--plot", "a.html")
    assert (finished.code, "No space" in finished.err, "optimal" in finished.out) == (2, True, True)
    assert (sorted(os.listdir()), Path("a.json").read_text()) == (["a.html", "a.json"], earlier)


def test_a_late_gif_is_thinned_and_an_interrupted_one_is_left_as_it_was(cli, monkeypatch):
    monkeypatch.setattr(output_files, "_SPARE_SECONDS", -1000)
    assert "thinned to 2 of 7 frames" in cli("solve", "tie", "--plot", "a.gif").err
    with Image.open("a.gif") as movie:
        assert (movie.n_frames, movie.info["duration"]) == (2, 500)
    earlier = Path("a.gif").read_bytes()
    monkeypatch.setattr(Stage, "pose", lambda self, frame: frame or signal.raise_signal(signal.SIGINT))
    finished = cli("solve", "tie", "--plot", "a.gif")
    assert (finished.code, "not written" in finished.err, "optimal" in finished.out) == (130, True, True)
    assert Path("a.gif").read_bytes() == earlier


@pytest.mark.parametrize(
    "command", ["solve tie --seed 1 --seed=2", "horizon tie --to 1 --to 2", "verify tie a --csv 1 --csv 2"]
)
def test_a_second_value_is_refused(cli, command):
    finished = cli(*command.split())
    assert (finished.code, states(finished.err, "one value … '1' … '2'")) == (2, True)


def test_repeats_that_drop_nothing_are_honoured(cli):
    Path("a.py").write_text(HEURISTIC)
    command = "audit tie --seed 1 --seed 1 --json --json --heuristic a.py:huge --heuristic a.py:zero"
    finished = cli(*command.split())
    assert (finished.code, "a.py:huge" in finished.out, "a.py:zero" in finished.out) == (1, True, True)


def test_controls_never_reach_a_table(tmp_path):
    write_csv(tmp_path / "a.csv", ["a\x07"], [["\x1b[2J\x9b\u202eé\r\n"], ["=1"]])
    assert (tmp_path / "a.csv").read_text() == "a\\x07\n\\x1b[2J\\x9b\\u202eé\\r\\n\n'=1\n"


def test_a_printed_example_finds_its_files_from_anywhere(cli):
    Path("mine.yaml").write_text(cli("examples", "town").out)
    copy, bundled = (set(map(Path.resolve, load(name).named_files)) for name in ("mine.yaml", "town"))
    assert copy == bundled != set()


def test_compare_skips_a_wildfire(cli):
    finished = cli("compare", "contained")
    assert (finished.code, "skipped" in finished.err) == (0, True)


def test_a_huge_plan_is_written_as_the_json_library_would():
    plan = (*range(100_002), 0, 9_999_999, 10)
    result = Result(name='"plan": null', kind="parking", solver="cpsat", status=Status.OPTIMAL, plan=plan)
    is_same = result_as_json(result) == json.dumps(result.to_dict())  # a diff of these would take minutes
    assert is_same
