"""What convoy_targets.py runs, each in a process of its own."""

import tempfile
from pathlib import Path

from measure import Answer


def astar(boards: list[list[list[int]]], lengths: list[int]) -> Answer:
    import emberplan

    with tempfile.TemporaryDirectory() as folder:
        file, results = Path(folder, "board.yaml"), []
        for rows in boards:
            file.write_text(f"kind: convoy\nstart: {rows}\n")
            results.append(emberplan.solve(file, time_limit=120))
    right = [(result.status, result.length) for result in results] == [("optimal", n) for n in lengths]
    return Answer("right" if right else "wrong", nodes=sum(result.expanded or 0 for result in results))


def sliding_puzzle(rows: list[list[int]], length: int) -> Answer:
    import slidingpuzzle

    result = slidingpuzzle.search(slidingpuzzle.from_rows(*rows))
    return Answer("right" if len(result.solution) == length else "wrong", nodes=result.expanded)


def build_tables() -> Answer:
    import emberplan

    [scenario] = emberplan.generate("convoy", size=4, scramble=1001)
    result = emberplan.solve(scenario, time_limit=300)
    return Answer("right" if result.status == "optimal" else "wrong", nodes=result.expanded)
