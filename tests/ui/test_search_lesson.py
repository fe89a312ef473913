"""What the search's page says of a run, held against the rows of its record."""

from itertools import chain

import pytest

import emberplan
from emberplan.kinds import KINDS
from emberplan.ui.views.search.page import search_data


def taught(name, heuristics, **options):
    """The record, all that is said of it, and the table of figures."""
    record = emberplan.record_search(name, heuristics=heuristics, **options)
    data = search_data(record)
    lesson = data["lesson"]
    words = [lesson["rule"], lesson["verdict"], *lesson["why"], *lesson["stories"]]
    words += [run["about"] for run in data["runs"]]
    return record, " ".join(words).replace("\t", ""), {label: rest for label, *rest in lesson["figures"]}


@pytest.mark.parametrize(
    ("name", "heuristics", "said", "unsaid"),
    [
        ("assignment", ["nearest", "tours"], ["f equal to", "turn by turn", "not like for like"], ["lost"]),
        (
            "leave-behind",
            ["tours", "nearest"],
            ["least lost", "most on nodes with f below"],
            ["like for like"],
        ),
        ("sort-easy", ["misplaced", "manhattan"], ["as many nodes", "straight to the goal"], ["saved most"]),
        ("sort-easy", ["zero"], ["number of moves", "f rose to 4"], ["saved most", "straight"]),
        (
            "lake",
            ["zero", "terrain"],
            ["in seconds", "terrain saved most"],
            ["is the lower", "not admissible"],
        ),
    ],
)
def test_the_figures_are_those_of_the_record(name, heuristics, said, unsaid):
    record, words, table = taught(name, heuristics)
    for at, (heuristic, result) in enumerate(zip(heuristics, record.results, strict=True)):
        rows = [row for row in record.rows() if row["heuristic"] == heuristic]
        ranks, best = [(row["f_lost"] or 0, row["f"]) for row in rows], (result.lost or 0, float(result.cost))
        assert table["with f below the optimum"][at] == f"{sum(rank < best for rank in ranks):,}"
        assert table["with f equal to it"][at] == f"{ranks.count(best):,}"
        assert table["with f above it"][at] == "0"
        assert table["Nodes expanded"][at] == f"{len(rows):,}"
        assert f"{round(rows[0]['h'], 3):g}" in table["h at the start"][at]
        if max(ranks) > ranks[0]:
            assert f"on step {ranks.index(max(ranks)) + 1:,}." in words
    assert [part for part in said if part not in words] == []
    assert [part for part in unsaid if part in words] == []


@pytest.mark.parametrize(("kind", "name"), [("rescue", "tie"), ("convoy", "sort-easy"), ("route", "lake")])
def test_every_built_in_heuristic_is_described(kind, name):
    heuristics = [each for each in KINDS[kind].planning.methods[0].heuristics if each != "auto"]
    runs = [search_data(emberplan.record_search(name, heuristics=[each]))["runs"][0] for each in heuristics]
    assert len({run["about"] for run in runs}) == len(heuristics)


def test_an_overestimate_is_named_and_a_users_heuristic_is_not_taken_for_its_namesake():
    def nearest(state):
        return 15 * len(state.people)

    record, words, _ = taught("assignment", [nearest, "zero"])
    assert record.results[0].cost > record.results[1].cost
    assert all(
        part in words for part in ("Your own", "not admissible", "missed the best plan", "no fair win")
    )
    assert "drove straight" not in words
    _, words, _ = taught("tie", [lambda state: 0])
    assert "nothing here proves" in words
    assert "not admissible" not in words


def test_the_heuristic_that_starts_weaker_can_win():
    seen = []

    def boastful(state):
        """Exact at the start, and blind after it."""
        seen.append(state.board)
        return 4 * (state.board == seen[0])

    def shy(state):
        pairs = zip(chain(*state.board), chain(*state.goal), strict=True)
        return sum(0 != truck != due for truck, due in pairs) * (state.board != seen[0])

    _, words, table = taught("sort-easy", [boastful, shy])
    assert table["h at the start"] == ["4", "0"]
    assert all(part in words for part in ("shy saved most", "is the lower", "not consistent"))
    assert "not admissible" not in words


def test_a_cut_record_gives_no_cause_that_it_cannot_show(monkeypatch):
    monkeypatch.setattr("emberplan.astar.recording.MAX_EXPANSIONS", 30)
    record, words, table = taught("assignment", ["nearest", "tours"])
    assert table["of which recorded"] == ["30", f"{record.results[1].expanded}"]
    assert "record was cut" in words
    assert "saved most" not in words


def test_a_stopped_search_has_no_optimum(monkeypatch):
    monkeypatch.setattr("emberplan.astar.search.MAX_STATES", 200)
    record, words, table = taught("sort-hardest", ["zero", "manhattan"])
    assert record.results[0].cost is not None
    assert table["Cost of A*'s plan"] == ["none", "none"]
    assert all(part in words for part in ("unfinished", "no optimum", "simpler method"))
    assert "saved most" not in words


def test_with_no_plan_no_optimum_is_spoken_of():
    for name, options, said in (
        ("sort-swapped", {}, "before any node"),
        ("sort-easy", {"horizon": 3}, "no goal"),
    ):
        _, words, _ = taught(name, ["zero"], **options)
        assert said in words
        assert "no plan" in words
        assert "optimum" not in words
