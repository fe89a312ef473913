"""The people's own columns are read as the text that the user sees."""

import json
import zipfile
from pathlib import Path

import pytest

import emberplan
from emberplan.adapters.tables.shown_numbers import in_pattern

TOWN = "kind: evacuation\nroads: [{from: a, to: '7', seconds: 60}]\ntrucks: [a]\nshelters: [a]\npeople: "
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def details(people):
    Path("town.yaml").write_text(TOWN + people)
    return [group.details.filled for group in emberplan.load("town.yaml").problem.groups]


def archive(name, parts):
    with zipfile.ZipFile(name, "w") as book:
        for part, text in parts.items():
            book.writestr(part, text)
    return name


def test_typed_people_have_a_phone_a_note_and_any_others():
    typed = "[{at: a, phone: 0412345678, note: no, details: {Unit: 1.10, Son: +6140}}, a]"
    assert details(typed) == [{"phone": "0412345678", "note": "no", "Unit": "1.10", "Son": "+6140"}, {}]


def test_a_phone_number_is_not_suspected_of_being_a_count():
    Path("t.csv").write_bytes(b'at;Mobile no.;Note\r\na;0412345678;"Dog\r\nGate"\r\n')
    assert details("t.csv") == [{"Mobile no.": "0412345678", "Note": "Dog\nGate"}]


@pytest.mark.parametrize(("heading", "cell"), [("Flat", "12"), ("Boarding notes", "slow")])
def test_a_doubtful_column_is_kept_or_ignored_as_the_scenario_says(heading, cell):
    Path("t.csv").write_text(f"at,{heading}\na,{cell}\n")
    with pytest.raises(emberplan.ScenarioError, match=rf"details: \[{heading}\]"):
        details("t.csv")
    assert details(json.dumps({"file": "t.csv", "details": heading})) == [{heading: cell}]
    assert details(json.dumps({"file": "t.csv", "ignore": heading})) == [{}]


def test_excels_patterns_of_digits_are_applied_to_details_alone():
    headings = "".join(f'<c t="inlineStr"><is><t>{one}</t></is></c>' for one in ("at", "Phone", "Tel"))
    row = '<c r="A2" s="1"><v>7</v></c><c r="B2" s="1"><v>412345678</v></c><c r="C2"><v>61412345678</v></c>'
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{OFFICE}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}">'
        '<sheets><sheet name="A" r:id="s"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="s" Type="{OFFICE}/worksheet" '
        'Target="worksheets/a.xml"/></Relationships>',
        "xl/styles.xml": "<styleSheet><numFmts>"
        r'<numFmt numFmtId="164" formatCode="0000\ 000\ 000"/></numFmts>'
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
        "xl/worksheets/a.xml": f'<worksheet><sheetData><row r="1">{headings}</row><row r="2">{row}</row>'
        "</sheetData></worksheet>",
    }
    assert details(archive("t.xlsx", parts)) == [{"Phone": "0412 345 678", "Tel": "61412345678"}]


def test_an_ods_file_gives_the_text_that_it_shows():
    def cell(text, value=None):
        kind = f'"float" office:value="{value}"' if value else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{one}="urn:oasis:names:tc:opendocument:xmlns:{one}:1.0"'
        for one in ("office", "table", "text")
    )
    rows = (
        f"<table:table-row>{cell('at')}{cell('Phone')}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="2">{cell("a")}{cell("+0412", 412)}</table:table-row>'
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<content {spaces}><table:table table:name="A">{rows}</table:table></content>',
    }
    assert details(archive("t.ods", parts)) == [{"Phone": "+0412"}] * 2


@pytest.mark.parametrize(
    ("digits", "code", "shown"),
    [
        ("2134", "00000", "02134"),
        ("61412345678", r"\+0", "+61412345678"),
        ("612345678", '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        ("5551234", r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-1234"),
        ("2025551234", r"[<=9999999]###\-####;\(###\)\ ###\-####", "(202) 555-1234"),
        ("45000", "dd/mm/yyyy", None),
        ("12", "0.00", None),
        ("12", "General", None),
    ],
)
def test_patterns(digits, code, shown):
    assert in_pattern(digits, code) == shown
