"""The command and the function that make scenarios."""

from pathlib import Path

import pytest

import emberplan
from emberplan.experiments.generation.generating import generate


def files(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def test_a_file_depends_on_the_seed_and_not_on_the_count(cli):
    for folder, count, seed in (("few", 3, 1), ("many", 9, 1), ("other", 9, 2)):
        assert cli("generate", "rescue", "--count", count, "--seed", seed, "--out", folder).code == 0
    assert files("few").items() < files("many").items()
    assert len({*files("many").values(), *files("other").values()}) == 18
    assert cli("generate", "rescue", "--seed", 1).out.encode() == files("few")["open-1-00001.yaml"]


@pytest.mark.parametrize("solvable", [True, False])
@pytest.mark.parametrize("suffix", ["yaml", "txt"])
def test_files_read_back_and_are_solvable_as_asked(tmp_path, suffix, solvable):
    options = {"family": "mixed", "rows": 4, "cols": 7, "people": 2}
    for made in generate("rescue", count=10, out=tmp_path, format=suffix, solvable=solvable, **options):
        assert emberplan.load(made.path) == made
        assert (made.problem.height, made.problem.width, len(made.problem.people)) == (4, 7, 2)
        assert emberplan.solve(made).status == ("optimal" if solvable else "infeasible")


def test_one_taken_name_stops_the_whole_batch(cli):
    Path("maps").mkdir()
    Path("maps/open-0-00002.yaml").write_text("mine")
    command = ("generate", "rescue", "--count", 3, "--out", "maps")
    assert (cli(*command).code, files("maps")) == (2, {"open-0-00002.yaml": b"mine"})
    assert cli(*command, "--force").code == 0
    assert [text[:12] for text in files("maps").values()] == [b"kind: rescue"] * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("forest", "the kinds are"),
        ("rescue --count 2", "--out"),
        ("rescue --family hills", "the families are"),
        ("rescue --format csv", "its formats are"),
        ("rescue --rows 513", "rows must be from 1 to 512"),
        ("rescue --size 2 --out maps", "do not fit"),
        ("rescue --count 100000 --out maps", "limit"),
    ],
)
def test_refusals(cli, arguments, cause):
    finished = cli("generate", *arguments.split())
    assert (finished.code, cause in finished.err, files(".")) == (2, True, {})


@pytest.mark.parametrize("option", [{"depth": 3}, {"rows": 2.5}, {"fire": "much"}])
def test_an_option_that_the_kind_does_not_take(option):
    with pytest.raises(emberplan.ScenarioError, match=next(iter(option))):
        generate("rescue", **option)


@pytest.mark.parametrize("name", ["one.yaml", "maps/start.TXT"])
def test_out_named_like_a_file_is_refused(cli, name):
    assert cli("generate", "rescue", "--out", name).code == 2
    assert not Path(name).exists()


@pytest.mark.parametrize("option", ["size", "rows", "cols"])
@pytest.mark.parametrize(("kind", "most"), [("rescue", 512), ("convoy", 6), ("route", 4096)])
def test_a_side_past_the_limit_is_refused_by_the_name_of_its_option(cli, kind, most, option):
    finished = cli("generate", kind, f"--{option}", most + 1)
    assert finished.code == 2
    assert f"{option} must be from 1 to {most:,}, not {most + 1:,}" in finished.err


@pytest.mark.parametrize(("kind", "options", "most"), [("convoy", {"scramble": 4}, 16), ("parking", {}, 37)])
def test_a_batch_has_no_duplicates(kind, options, most):
    problems = [made.problem for made in generate(kind, count=most, **options)]
    assert len(set(problems)) == most
    assert [made.problem for made in generate(kind, count=8, **options)] == problems[:8]
    with pytest.raises(emberplan.ScenarioError, match=f"too few .* {most} found"):
        generate(kind, count=most + 1, **options)
