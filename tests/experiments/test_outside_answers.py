"""check --against. The assignment's optimum is 166/15 in 17 turns, and cut-off has no plan."""

from fractions import Fraction
from pathlib import Path

import pytest
from campaign_support import records, write_maps
from facts import states

from emberplan.adapters.submissions.answer_files import read_answers
from emberplan.core.claims import Claim, Outcome

BEST = Claim(Outcome.OPTIMAL, ("ULLDDLLLLL", "RRRRRRRRLLLLLLLLL"))
HEADER = "name,cost,length\n"


@pytest.fixture
def against(cli):
    def run(text, *arguments, encoding="utf-8"):
        Path("mine.csv").write_bytes(text.encode(encoding))
        return cli("check", *(arguments or ["assignment"]), "--against", "mine.csv", "--json")

    return run


@pytest.fixture
def proved(stand_in):
    stand_in(native=lambda *_: BEST, cpsat=lambda *_: BEST)


def findings(finished):
    return [row["against"]["finding"] for row in finished.objects]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{HEADER}assignment,{cost},17"
            for cost in ("166/15", "11 1/15", "11.1", "11.07", "11.066668", "1.1067E+01", '"11,07"')
        ),
        f"{HEADER}C:\\maps\\Assignment.yaml,11.07,17.0",
        f"{HEADER}assignment,11.07,17\n\nassignment,11.07,17\n,,",
        f"{HEADER}assignment,11.07",
        "\ufeffsep=;\r\nMy results\r\n\r\nScenario;Turns;Total Distress\r\nassignment;17;11,067\r\n",
        f"```csv\n{HEADER}# first try, slow\nassignment,11.07,17\nDone in 3 s\n```",
        '// run 1\n{"name": "assignment", "cost": "166/15"}',
        " NAME \tCost\n assignment \t11.07",
        '{"name": "assignment", "cost": 11.066666666666666, "length": 17}\n',
        '[\n {"Name": "assignment",\n  "cost": 0, "cost_exact": "166/15"}\n]',
    ],
)
def test_right_answers_in_many_spellings(against, proved, text):
    finished = against(text)
    assert (finished.code, findings(finished), finished.err) == (0, ["match"], "")


def test_utf_16(against, proved):
    assert against("name\tcost\r\nassignment\t11.07", encoding="utf-16").code == 0


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("11.08,17", "too high"),
        ("167/15,17", "too high"),
        ("11.06,17", "too low"),
        ("11,17", "too low"),
        ("11.0,17", "too low"),
        ("11.07,18", "gives length 18"),
        ("11.07,16", "gives length 16"),
        ("No plan,", "says that there is no plan"),
    ],
)
def test_wrong_answers(against, proved, row, reason):
    finished = against(f"{HEADER}assignment,{row}")
    [checked] = finished.objects
    assert (finished.code, checked["verdict"], findings(finished)) == (1, "disagree", ["mismatch"])
    assert "mine.csv, line 2" in checked["reason"]
    assert reason in checked["reason"]


@pytest.mark.parametrize(
    ("cost", "code"),
    [("no plan", 0), ("", 0), ("inf", 0), ("-1", 0), ("INFEASIBLE", 0), ("0", 1), ("timeout", 4)],
)
def test_a_scenario_with_no_plan(against, cost, code):
    assert against(f"{HEADER}cut-off,{cost},", "cut-off").code == code


@pytest.mark.parametrize(("cost", "finding"), [("9", "mismatch"), ("10.5", "undecided"), ("12", "mismatch")])
def test_without_a_proof_only_bounds_and_plans_refute(against, stand_in, cost, finding):
    stand_in(
        native=lambda *_: Claim(Outcome.FEASIBLE, BEST.plan),
        cpsat=lambda *_: Claim(Outcome.UNKNOWN, lower_bound=Fraction(10)),
    )
    assert findings(against(f"{HEADER}assignment,{cost},3")) == [finding]


def test_missing_and_unknown_names(against, proved):
    finished = against(f"{HEADER}asignment,11.07,17")
    assert (finished.code, findings(finished)) == (4, ["missing"])
    assert states(finished.err, "no scenario … 1 answer … asignment")


def test_our_own_json_serves_as_answers(cli, against):
    text = "".join(cli("solve", name, "--json").out for name in ("tie", "cut-off"))
    text += '{"name": "queue", "status": "unknown", "cost": null}'
    assert findings(against(text, "tie", "cut-off", "queue")) == ["match", "match", "missing"]


def test_names_paths_and_namesakes(against):
    write_maps(1, "maps/one")
    write_maps(1, "maps/two")
    Path("maps/007.txt").write_text("T.P")
    Path("maps/x.yaml").write_text("kind: rescue\nname: Big fire\nmap: T..P")
    text = f"{HEADER}7,1,5\none/m0,0,3\nmaps/two/m0.txt,9,3\nbig fire,2,7"
    assert findings(against(text, "maps")) == ["match", "match", "mismatch", "match"]
    assert findings(against(text, "maps/one")) == ["match"]
    assert "could be maps/one/m0.txt or maps/two/m0.txt" in against(f"{HEADER}m0,0,3", "maps").err


def test_new_answers_are_held_against_logged_results(cli, against):
    assert against(f"{HEADER}tie,6,6", "tie", "--out", "log.jsonl").code == 1
    assert [record["verdict"] for record in records()] == ["agree"]
    finished = against(f"{HEADER}tie,5,6", "tie", "--out", "log.jsonl")
    assert (finished.code, finished.objects[0]["reused"]) == (0, True)
    assert "your answers: 1 match" in cli("check", "tie", "--against", "mine.csv").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line has the headings"),
        ("assignment,11.07,17", "no line has the headings"),
        ("name,cost,cost\n", "the heading 'cost' is repeated"),
        (f"{HEADER}a,1,2\nA,3,2", "lines 2 and 3 give different answers"),
        (f"{HEADER}a,11,07,17", "line 2: there are more cells than headings"),
        (f'{HEADER}a,"1,234",17', "can be read two ways"),
        (f"{HEADER}a,lots,17", "line 2: 'lots' is not a number"),
        (f"{HEADER}a,1/0,17", "is not a number"),
        (f"{HEADER}a,1e999999999,17", "is not a number"),
        (f"{HEADER}a,1,1.5", "not a whole number"),
        (f"{HEADER}a,,17", "a length but no cost"),
        (f"{HEADER},1,1", "the name is missing"),
        ('{"name": "a", "cost": 1}\n{"name": "b", "co', "line 2: this is not a JSON object"),
        ('{"name": "a", "price": 1}', "the key 'cost' is missing"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(against, text, cause):
    finished = against(text)
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err


@pytest.mark.parametrize("cost", ["1,234.5", "1.234,5", "1 234,5", "1\u00a0234.5", "1'234.5", "1234,500"])
def test_grouped_digits(tmp_path, cost):
    (tmp_path / "a.csv").write_text(f"name;cost\na;{cost}", encoding="utf-8")
    assert read_answers(tmp_path / "a.csv")[0].cost == Fraction(2469, 2)


@pytest.mark.parametrize(
    ("cost", "flags", "hint"),
    [
        ("13.6", (), "charges the turn"),
        ("11.07", ("--charge-pickup-turn",), "leaves out the turn"),
        ("14", (), None),
    ],
)
def test_a_cost_under_the_other_pickup_rule_gets_a_hint(against, proved, cost, flags, hint):
    [row] = against(f"{HEADER}assignment,{cost},17", "assignment", *flags).objects
    assert row["against"]["finding"] == "mismatch"
    assert hint in row["reason"] if hint else "pickup" not in row["reason"]
