"""Scenarios as people save and type them, and input that must be refused."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from facts import states
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emberplan import ScenarioError, load
from emberplan.adapters.extras import missing_extra

ROWS = (".F.P", "T...", "....")
BARE = ".F.P\nT...\n....\n"
FRAMED = "+----+\n| F P|\n|T   |\n|    |\n+----+\n"
YAML = "kind: rescue\nmap: |\n  .F.P\n  T...\n  ....\n"


def indented(text):
    return "".join(f"  {line}\n" for line in text.splitlines())


@pytest.fixture
def read(tmp_path):
    def save_and_load(name, content, **options):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(file, **options)

    return save_and_load


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", BARE), ("a.txt", FRAMED), ("a.yaml", YAML), ("a", YAML)]
)
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(str, id="clean"),
        pytest.param(str.lower, id="lower case"),
        pytest.param(str.rstrip, id="no last newline"),
        pytest.param(indented, id="indented"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="CR"),
        pytest.param(lambda text: text.replace("\n", "  \n"), id="trailing spaces"),
        pytest.param(lambda text: f"\n\n{text}\n \n", id="blank lines"),
        pytest.param(lambda text: text.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(lambda text: text.encode("utf-16"), id="UTF-16"),
        pytest.param(lambda text: text.replace("...", "\N{HORIZONTAL ELLIPSIS}"), id="autocorrected dots"),
    ],
)
def test_how_a_file_is_saved_makes_no_difference(read, name, text, save):
    assert read(name, save(text)).problem.rows == ROWS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Start state:\n\n" + FRAMED),
        ("a.txt", "Map kind: easy\n" + FRAMED),
        ("a.txt", FRAMED.replace(" ", "\N{NO-BREAK SPACE}")),
        ("a.txt", FRAMED.replace(" ", ".")),
        ("a.txt", FRAMED.replace("--", "\N{EM DASH}")),
        ("a.yaml.txt", YAML),
        ("a.yaml", YAML.replace(" ", "\N{NO-BREAK SPACE}")),
        ("A.YML", "---\n" + YAML + "---\n"),
        ("a.yaml", "kind: Rescue\nhorizon:\nmap: |\n" + indented(FRAMED)),
        ("a.yaml", "kind: rescue\nmap:\n- .F.P\n- T...\n- ....\n"),
        ("a.json", json.dumps({"map": ROWS, "kind": "rescue", "horizon": None})),
    ],
)
def test_other_ways_to_write_the_map(read, name, text):
    scenario = read(name, text)
    assert (scenario.problem.rows, scenario.horizon) == (ROWS, None)


def test_values_mean_what_they_say(read):
    scenario = read("a.yaml", YAML + "name: no\nhorizon: 010\ncharge_pickup_turn: yes\n")
    assert (scenario.name, scenario.horizon, scenario.problem.charge_pickup_turn) == ("no", 10, True)
    assert read("a.yaml", YAML + "name: 2024-13-45\n").name == "2024-13-45"


def test_defaults_and_the_override(read):
    plain = read("my map.txt", BARE)
    assert (plain.name, plain.kind, plain.problem.charge_pickup_turn) == ("my map", "rescue", False)
    assert read("a.txt", BARE, charge_pickup_turn=True).problem.charge_pickup_turn


FAULTS = [
    ("a.txt", "", "the map is empty"),
    ("a.txt", "\nT.\n...\n...\n", "line 2: row 0 has width 2, but row 1 has 3"),
    ("a.txt", "T..\n. P\n", "line 2: cell (1, 1) is a space; write '.'"),
    ("a.txt", "T..\n..X\n", "line 2: cell (1, 2) is 'X'"),
    ("a.txt", "T\x1b[2J\n", r"cell (0, 1) is '\x1b'"),
    ("a.txt", "T..\n   \n..P\n", "line 3 … blank line"),
    ("a.txt", "My map\n\nT..\n", "title … +---+ frame"),
    ("a.txt", "+--+\n|T |\n", "line 2 … frame … not closed"),
    ("a.txt", "|T |\n+--+\n| P|\n+--+\n", "line 1: a frame must begin"),
    ("a.txt", "+--+\n|T \n+--+\n", "line 2: row 0 is in a frame"),
    ("a.txt", "+--+\n|T\t|\n+--+\n", r"line 2: cell (0, 1) is '\t'"),
    ("a.txt", FRAMED + FRAMED, "line 6 … below the frame"),
    ("a.txt", b"T.\n\xe9.\n", "line 2: this is not UTF-8"),
    ("a.txt", "  P\nT..\n", "spaces around a row"),
    ("a.txt", "+-+-+\n|T|P|\n+-+-+\n", "at its two ends only"),
    ("a.txt", "{\\rtf1\\ansi\nT.P}\n", "save … plain text"),
    ("a.yaml", "kind: rescue\nmap: |\n.F.P\nT..P\n", "line 3 … YAML … no key"),
    ("a.yaml", "kind: rescue\nmap: |\n   .F.P\n  T..P\n", "line 4 … YAML … indent"),
    ("a.yaml", YAML + "horizon:12\n", "line 6: YAML needs a space"),
    ("a.yaml", "kind:rescue\n", "line 1: YAML needs a space"),
    ("a.yaml", "kind: rescue\nmap: |\n  T.P  # top\n", "line 3: a comment cannot stand"),
    ("a.yaml", "kind: rescue\nmap: a.txt\n", "not the name of a file"),
    ("a.yaml", "# nothing\n", "the file is empty"),
    ("a.yaml", BARE, "map alone … .txt"),
    ("a.yaml", f"```yaml\n{YAML}```\n", "in '```yaml'"),
    ("a.yaml", "map: T\n", "the key 'kind' is missing"),
    ("a.yaml", "map: T\nkind: resque\n", "line 2: unknown kind 'resque' … rescue"),
    ("a.yaml", "kind: rescue\n", "the key 'map' is missing"),
    ("a.yaml", "kind: rescue\nmap:\n", "line 2: 'map' has no value"),
    ("a.yaml", "kind: rescue\nmap: {a: b}\n", "line 2: 'map': write it as 'map: |'"),
    ("a.yaml", "kind: rescue\nmap: [{a: T}]\n", "line 2: 'map[0]' must be text"),
    ("a.yaml", "kind: rescue\nmap: [[T, [P]]]\n", "one character"),
    ("a.yaml", "kind: rescue\nmap:\n  T.\n  .P\n", "line 2: YAML joins"),
    ("a.yaml", "kind: rescue\nmap: >\n  T.\n  .P\n", "line 2: YAML joins these rows"),
    ("a.yaml", "kind: rescue\nmap: |\n\tT.\n", "line 3 … YAML … spaces"),
    ("a.yaml", "kind: rescue\nmap:\n- T.\n\n- .x\n", "line 5: cell (1, 1) is 'x'"),
    ("a.yaml", YAML + "  ..\n", "line 6: row 3 has width 2"),
    ("a.yaml", YAML + "horizen: 3\n", "line 6: unknown key 'horizen' … 'horizon'"),
    ("a.yaml", YAML + "map: T\n", "line 6 … 'map' … repeated"),
    ("a.yaml", YAML + "name: &a x\nhorizon: *a\n", "line 7: a YAML alias"),
    ("a.yaml", YAML + "horizon: 1.5\n", "line 6: 'horizon' … whole number … '1.5'"),
    ("a.yaml", YAML + "horizon: -1\n", "'horizon' must be at least 0"),
    ("a.yaml", YAML + "charge_pickup_turn: maybe\n", "must be true or false"),
    ("a.yaml", YAML + "[a]: b\n", "line 6: a key must be a word"),
    ("a.yaml", YAML + "name: \x07\n", r"line 6 … YAML … '\x07'"),
    ("a.yaml", YAML + "name: [a\n", "this is not valid YAML"),
    ("a.yaml", YAML + "---\n" + YAML, "line 7: a second YAML document"),
    ("a.yaml", YAML + "horizon: 100001\n", "the limit of 100,000"),
    ("a.yaml", YAML + "name: " + "[" * 19 + "]" * 19, "'name' must be text"),
    ("a.yaml", YAML + "name: " + "[" * 20 + "]" * 20, "nested … limit of 20"),
    ("a.yaml", YAML + "name: " + "[" * 1_000_000, "nested … limit of 20"),
    ("a.yaml", YAML + "#" * 2**23, "the limit of 8 MB"),
    ("a.txt", ".\n" * 513, "513 rows … limit … 512 x 512"),
    ("a.txt", ".\n" * 100_000, "over 1,024 lines … limit … 512 x 512"),
    ("a.yaml", "kind: rescue\nmap: [" + "T," * 100_001 + "]", "the limit of 100,000 items"),
    ("a.txt", "." * 513, "513 cells … limit … 512 x 512"),
    ("a.txt", "T" * 65, "65 trucks … limit … 64"),
    ("a.txt", "p" * 257, "257 people … limit … 256"),
]


@pytest.mark.parametrize(("name", "content", "cause"), FAULTS, ids=[cause for *_, cause in FAULTS])
def test_bad_input_gets_one_short_message(read, tmp_path, name, content, cause):
    with pytest.raises(ScenarioError) as refusal:
        read(name, content)
    file, message = str(refusal.value).split(": ", 1)
    assert file == str(tmp_path / name)
    assert states(message, cause)
    assert message.isprintable()
    assert len(message) < 200


def test_input_at_the_limits_is_accepted(read):
    rows = [("T" * 64 + "P" * 256).ljust(512, "."), *["." * 512] * 511]
    scenario = read("a.yaml", "kind: rescue\nhorizon: 100000\nmap: |\n" + indented("\n".join(rows)))
    assert (scenario.problem.rows, scenario.horizon) == (tuple(rows), 100_000)


PIECES = [
    "kind: rescue\n",
    "map: ",
    "horizon: ",
    "name: ",
    "+-+",
    "\n",
    "  ",
    "- ",
    *"TP.|>[]{}:?'\"&*!#\t\\é1",
]


@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(["a.txt", "a.yaml"]), st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_is_a_whole_map_or_a_scenario_error(read, name, pieces):
    with suppress(ScenarioError):
        rows = read(name, "".join(pieces)).problem.rows
        assert len(set(map(len, rows))) == 1
        assert set("".join(rows)) <= set("TPF.#")


def test_a_file_comes_before_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load("assignment").problem == load("start").problem
    (tmp_path / "assignment").write_text(BARE)
    assert load("assignment").problem.rows == ROWS


def test_paths_that_are_no_scenario(tmp_path):
    with pytest.raises(ScenarioError, match="no such file"):
        load(tmp_path / "assignment")
    with pytest.raises(ScenarioError, match="did you mean 'assignment'"):
        load("asignment.yaml")
    with pytest.raises(ScenarioError, match="this is a folder"):
        load(tmp_path)


def test_a_number_too_long_to_parse_is_refused_in_plain_words(read):
    with pytest.raises(ScenarioError, match=r"line 2: 'size'.*digits"):
        read("a.yaml", "kind: parking\nsize: " + "9" * 5000)


@pytest.mark.parametrize("extra", ["cluster", "geo"])
def test_a_missing_extra_can_be_installed_without_a_clone(extra):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    requirements = " ".join(f'"{each}"' for each in project["optional-dependencies"][extra])
    assert f"run: pip install {requirements} (" in str(missing_extra("it is needed", extra))


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("horizon: 1,000", "not '1,000'; write it in digits alone"),
        ("horizon: 1e3", "not '1e3'; write it in digits alone"),
        ("horizon: ten", "must be a whole number, not 'ten'"),
        ("max_slope: 0,7", "before any decimals"),
        ("climb_penalty: 101", "within the limit of 100, not '101'"),
    ],
)
def test_a_refused_number_says_what_to_write(read, line, ending):
    with pytest.raises(ScenarioError) as refusal:
        read("a.yaml", f"kind: route\nterrain: {{generate: plains}}\nstart: [0, 0]\ngoal: [1, 1]\n{line}")
    assert str(refusal.value).endswith(ending)
