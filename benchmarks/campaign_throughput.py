"""Time `emberplan check DIR --jobs N --out FILE` on seeded 6 x 6 maps. Exits 1 if a target is missed."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measure import Process, run_process

from emberplan.domains.rescue.generator import generate

FAMILIES = ("open", "maze", "gate", "depot")
TARGET_SECONDS_PER_THOUSAND = 180
MOST_GROWTH = 1.25  # of the time for a map and of the peak memory, from the smallest campaign to any other


def write_maps(folder: Path, count: int) -> None:
    folder.mkdir()
    for seed in range(count):
        problem = generate(FAMILIES[seed % len(FAMILIES)], seed=seed, height=6, width=6, trucks=2, people=3)
        (folder / f"map-{seed:05}.txt").write_text("\n".join(problem.rows) + "\n", encoding="utf-8")


def run_campaign(count: int, jobs: int, methods: list[str]) -> tuple[Process, Process, int]:
    """A first run, a rerun with nothing to do, and the number of maps that agree."""
    with tempfile.TemporaryDirectory() as scratch:
        maps, log = Path(scratch, "maps"), Path(scratch, "results.jsonl")
        write_maps(maps, count)
        command = [sys.executable, "-P", "-m", "emberplan", "check", str(maps), "--jobs", str(jobs)]
        command += [f"--method={method}" for method in methods]
        first, rerun = (run_process([*command, "--out", str(log)], kill_after=60 + count) for _ in range(2))
        with log.open(encoding="utf-8") as lines:
            return first, rerun, sum(json.loads(line)["verdict"] == "agree" for line in lines)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--methods", nargs="+", default=[], help="as for check (default: its own choice)")
    options = parser.parse_args(arguments)
    if min(*options.counts, options.jobs) < 1:
        parser.error("--counts and --jobs must be at least 1")

    # The peak is that of the largest process. The rerun starts no worker, so its peak is the command's own.
    # A worker loads Numba once, within its first few hundred maps, so smaller counts do not compare.
    print("  maps  agree  seconds  per 1,000  peak MB  rerun seconds  rerun peak MB")
    misses, smallest = [], None
    for count in sorted(options.counts):
        first, rerun, agreed = run_campaign(count, options.jobs, options.methods)
        pace = 1000 * first.seconds / count
        print(
            f"{count:6} {agreed:6} {first.seconds:8.1f} {pace:10.1f} {first.peak_mb:8.0f} "
            f"{rerun.seconds:14.1f} {rerun.peak_mb:14.0f}",
            flush=True,
        )
        smallest = smallest or (pace, first.peak_mb)
        targets = {
            "every map agrees, once": (first.exit_code, rerun.exit_code, agreed) == (0, 0, count),
            f"under {TARGET_SECONDS_PER_THOUSAND} s per 1,000": pace < TARGET_SECONDS_PER_THOUSAND,
            "linear time": pace <= MOST_GROWTH * smallest[0],
            "flat memory": first.peak_mb <= MOST_GROWTH * smallest[1],
        }
        misses += [f"missed at {count:,} maps: {target}" for target, met in targets.items() if not met]
    print("\n".join(misses) or "every target is met")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
