"""Files that users stored must open in every later release. Never rewrite those in data/format-*."""

import hashlib
import inspect
import json
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
import typer

import emberplan
from emberplan.ui.cli.app import app_for

STORED = Path(__file__).parent / "data"
OUTPUTS = STORED / "format-1" / "outputs"


@pytest.mark.parametrize("result", sorted(STORED.glob("format-*/*.json")), ids=lambda file: file.stem)
def test_a_stored_scenario_and_its_result_still_verify(cli, result):
    [graded] = cli("verify", result.with_suffix(".yaml"), result, "--json").objects
    assert graded["verdict"] == "optimal"


@pytest.mark.parametrize("log", sorted(STORED.glob("format-*/*.jsonl")), ids=lambda file: file.parent.name)
def test_a_stored_campaign_log_is_continued_whole(cli, log):
    shutil.copy(log, "results.jsonl")
    assert cli("check", "tie", "--out", "results.jsonl").code == 0
    assert Path("results.jsonl").read_bytes().startswith(log.read_bytes())


RELEASED = json.loads((OUTPUTS / "surface.json").read_text(encoding="utf-8"))


def test_released_flags_arguments_and_attributes_remain():
    commands = typer.main.get_command(app_for([])).commands
    for name, flags in RELEASED["flags"].items():
        assert set(flags) <= {flag for parameter in commands[name].params for flag in parameter.opts}
    for name, defaults in RELEASED["parameters"].items():
        now = inspect.signature(getattr(emberplan, name)).parameters.items()
        assert defaults.items() <= {(k, None if p.default is p.empty else repr(p.default)) for k, p in now}
    for name, attributes in RELEASED["fields"].items():
        assert set(attributes) <= {field.name for field in fields(getattr(emberplan, name))}


@pytest.mark.parametrize("batch", RELEASED["generated"], ids=lambda batch: batch["kind"])
def test_a_released_seed_gives_the_same_files(batch, tmp_path):
    emberplan.generate(batch["kind"], out=tmp_path, **batch["options"])
    written = b"".join(file.name.encode() + file.read_bytes() for file in sorted(tmp_path.iterdir()))
    assert hashlib.sha256(written).hexdigest() == batch["sha256"]


@pytest.mark.parametrize("name", ["assignment-printed.txt", "assignment-traced.txt"])
def test_stored_text_output_still_verifies(cli, name):
    assert cli("verify", "assignment", OUTPUTS / name, "--json").objects[0]["verdict"] == "optimal"


@pytest.mark.parametrize(
    "command",
    [
        ("compare", "assignment"),
        ("horizon", "assignment"),
        ("verify", "assignment", OUTPUTS.parent / "assignment.json"),
    ],
    ids=lambda command: command[0],
)
def test_a_stored_table_is_replaced_and_keeps_its_columns_and_keys(cli, command):
    stored = Path(shutil.copy(OUTPUTS / f"{command[0]}.csv", "table.csv"))
    columns = stored.read_text(encoding="utf-8").splitlines()[0]
    finished = cli(*command, "--csv", stored, "--json")
    assert finished.code == 0
    assert stored.read_text(encoding="utf-8").startswith(columns)
    earlier = json.loads((OUTPUTS / f"{command[0]}.jsonl").read_text(encoding="utf-8").splitlines()[0])
    assert earlier.keys() <= finished.objects[0].keys()


TOWNS = STORED / "format-1" / "evacuation"


@pytest.mark.parametrize("town", ["ridge", "lanes", "mapped"])
def test_stored_evacuation_results_and_sheets_still_verify(cli, town):
    plans = [TOWNS / (town + end) for end in (".json", "-printed.txt", "-traced.txt", "-drivers.csv")]
    graded = cli("verify", TOWNS / f"{town}.yaml", *plans, "--json").objects
    assert [grade["verdict"] for grade in graded] == ["optimal"] * len(plans)


def test_a_stored_log_of_evacuations_is_continued_whole(cli):
    shutil.copytree(TOWNS, ".", dirs_exist_ok=True)
    assert cli("check", "ridge.yaml", "--out", "campaign.jsonl").code == 0
    assert Path("campaign.jsonl").read_bytes().startswith((TOWNS / "campaign.jsonl").read_bytes())
