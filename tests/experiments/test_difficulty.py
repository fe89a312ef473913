"""`generate --difficulty`, held against what `solve` reports for the files."""

from pathlib import Path

import pytest

import emberplan

HEURISTICS = {"rescue": "nearest", "convoy": "manhattan"}
LEAST_NODES = {"easy": 10, "medium": 100, "hard": 1_000}


@pytest.mark.parametrize(
    ("kind", "difficulty", "options"),
    [
        ("rescue", "easy", "--count 3 --family mixed --format txt"),
        ("rescue", "medium", "--count 2 --rules mixed"),
        ("rescue", "hard", "--count 1"),
        ("convoy", "easy", "--count 20 --rows 2"),
        ("convoy", "medium", "--count 3 --size 4"),
        ("convoy", "hard", "--count 2"),
    ],
)
def test_files_are_distinct_and_within_the_band(cli, kind, difficulty, options):
    assert cli("generate", kind, "--difficulty", difficulty, "--out", "set", *options.split()).code == 0
    files, least = list(Path("set").iterdir()), LEAST_NODES[difficulty]
    assert len({file.read_text() for file in files}) == int(options.split()[1])
    for file in files:
        assert least <= emberplan.solve(file, heuristic=HEURISTICS[kind]).expanded < 10 * least


def test_the_seed_decides_and_a_larger_count_only_adds():
    def boards(count, seed):
        return [
            each.problem for each in emberplan.generate("convoy", difficulty="easy", count=count, seed=seed)
        ]

    assert boards(3, 1) == boards(5, 1)[:3] != boards(3, 2)


def test_given_options_are_kept():
    for scenario in emberplan.generate("rescue", difficulty="easy", count=3, rows=3, cols=4, people=3):
        assert (scenario.problem.height, scenario.problem.width, len(scenario.problem.people)) == (3, 4, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convoy --difficulty hard --size 2", "no hard scenario (1,000 to 9,999 nodes with manhattan)"),
        ("convoy --difficulty easy --size 6 --scramble 300", "too much search; lower"),
        ("convoy --difficulty easy --rows 2 --count 400", "too few distinct easy scenarios"),
        ("rescue --difficulty easy --family swamp", "unknown family"),
        ("rescue --difficulty easy --unsolvable", "has no difficulty"),
        ("rescue --difficulty fiendish", "easy, medium, hard"),
        ("parking --difficulty easy", "takes no difficulty"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(cli, arguments, cause):
    finished = cli("generate", *arguments.split(), "--out", "set")
    assert finished.code == 2
    assert cause in finished.err
    assert not Path("set").exists()
