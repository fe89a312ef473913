"""Maps, misbehaving heuristics and process helpers for the tests of campaigns."""

import json
import subprocess
import sys
import time
from pathlib import Path

EMBERPLAN = [sys.executable, "-P", "-m", "emberplan"]

# The state's text is never looked at: the files in the folder beside this code say what to do.
HEURISTICS = """
import os, signal, time
from pathlib import Path

HERE = Path({folder!r})

def first_to_ask(name):
    try:
        (HERE / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

def dies_once(state):
    if first_to_ask("died"):
        os.kill(os.getpid(), signal.SIGKILL)
    return 0

def waits_while_held(state):
    if (HERE / "hold").exists():
        (HERE / f"waiting-{{os.getpid()}}-{{os.getppid()}}").touch()
    while (HERE / "hold").exists():
        time.sleep(0.02)
    return 0

def prints(state):
    os.write(1, b"noise")
    return 0
"""


def write_maps(count, folder="maps"):
    """In map n the truck drives n + 1 cells to the person, so the distress is n and the length 2n + 3."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        Path(folder, f"m{number}.txt").write_text("T" + "." * number + "P")


def write_heuristics():
    Path("own.py").write_text(HEURISTICS.format(folder=str(Path.cwd())))


def waiting():
    """The process and the parent of each heuristic that is being held."""
    return [tuple(map(int, file.name.split("-")[1:])) for file in Path().glob("waiting-*")]


def records(file="log.jsonl"):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def costs(rows):
    return sorted((row["name"], *(result["cost_exact"] for result in row["results"])) for row in rows)


def true_costs(count):
    return sorted((f"m{number}", str(number), str(number)) for number in range(count))


def start(*arguments):
    return subprocess.Popen(
        [*EMBERPLAN, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    """A process that nobody has waited for counts as ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        if sys.platform == "linux":
            return True
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")
