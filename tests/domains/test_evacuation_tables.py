"""An evacuation's tables as planners keep them: workbooks, encodings, layouts, columns and names."""

import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import jsonschema
import pytest
from facts import states

import emberplan
from emberplan import ScenarioError
from emberplan.domains.evacuation.keys import GroupKeys, ShelterKeys, TruckKeys
from emberplan.domains.evacuation.listing import entries, plain_roads

SECTIONS = {"people": GroupKeys, "trucks": TruckKeys, "shelters": ShelterKeys}
TOWN = {
    "kind": "evacuation",
    "roads": [{"from": "a", "to": "b", "seconds": 60}],
    "people": [{"at": "b"}],
    "trucks": [{"at": "a", "seats": 4}],
    "shelters": ["a"],
}
PEOPLE = [["Name", "At", "Count"], ["Hill", 17.0, 3.0], ["Dale", "b", 2.0]]
AS_READ = [{"name": "Hill", "at": "17", "count": 3}, {"name": "Dale", "at": "b", "count": 2}]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(text, encoding="utf-8", name="t.csv"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def read(file, key="people", notes=None, **keys):
    named, notes = {"file": file, **keys}, [] if notes is None else notes
    if key == "roads":
        return plain_roads(named, Path(), notes)
    return [
        one.keys.model_dump(exclude_unset=True, exclude={"details"})
        for one in entries(key, named, SECTIONS[key], Path(), notes)
    ]


def plain(**keys):
    Path("town.yaml").write_text(json.dumps(TOWN | keys, ensure_ascii=False), encoding="utf-8")
    return emberplan.compile_scenario("town.yaml")


def xlsx(merged=(), hidden=(), **sheets):
    def cell(place, value):
        if isinstance(value, str) and not value.startswith("#"):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        kind = {str: "e", bool: "b"}.get(type(value), "n")
        return f'<c r="{place}" t="{kind}"><v>{int(value) if kind == "b" else value}</v></c>'

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = links = ""
    with zipfile.ZipFile("t.xlsx", "w") as book:
        for name, rows in sheets.items():
            data = ""
            for line, row in enumerate(rows, 1):
                cells = [cell(f"{chr(65 + at)}{line}", one) for at, one in enumerate(row) if one is not None]
                data += f'<row r="{line}">{"".join(cells)}</row>'
            merges = "".join(f'<mergeCell ref="{one}"/>' for one in merged)
            book.writestr(
                f"xl/worksheets/{name}.xml",
                f"<worksheet><sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells></worksheet>",
            )
            listed += (
                f'<sheet name="{name}" state="{"hidden" if name in hidden else "visible"}" r:id="{name}"/>'
            )
            links += f'<Relationship Id="{name}" Type="{office}/worksheet" Target="worksheets/{name}.xml"/>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
            "</Relationships>",
        )
    return "t.xlsx"


def ods(rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        stored = "office:string-value" if isinstance(value, str) else "office:value"
        return f'<table:table-cell office:value-type="{kind}" {stored}="{value}"></table:table-cell>'

    data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile("t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<content><table:table table:name="A">{data}</table:table></content>')
    return "t.ods"


LAYOUTS = {
    "xlsx": lambda: xlsx(A=PEOPLE),
    "ods": lambda: ods(PEOPLE),
    "beside notes and a hidden copy": lambda: xlsx(
        hidden=["Old"], Notes=[["Hello"]], Old=PEOPLE, A=PEOPLE, B=[]
    ),
    "title, margin and total": lambda: xlsx(
        ["B1:D1"], A=[[None, "Register"], [], *([None, *row] for row in PEOPLE), [None, "Total", None, 5.0]]
    ),
    "headings in two rows": lambda: xlsx(
        ["A1:A2"], A=[["Name", "Where", "Count"], [None, "At"], *PEOPLE[1:]]
    ),
    "title with commas": lambda: table(
        'Register, north, 2024\nCases marked "open"\n\nName;At;Count\nHill;17;3\nDale;b;2'
    ),
    "remarks": lambda: table("# by Ann\nName,At,Count\nHill,17,3\nDale,b,2\nTOTAL:,,5\nSource: council,,\n"),
    "total under at": lambda: table("At,Name,Count\n17,Hill,3\nb,Dale,2\nTotal,,5\n"),
    "two lists joined": lambda: table("Name,At,Count\nHill,17,3\nName,At,Count\nDale,b,2\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_groups(layout):
    assert read(LAYOUTS[layout]()) == AS_READ


def test_a_workbook_gives_roads_and_a_merged_closing_holds_for_each():
    rows = [
        ["From", "To", "Seconds", "Closing time", "One way"],
        [1.0, 2.0, 0.1 * 3, 90.0, True],
        [2.0, "c", 1.125],
    ]
    roads = read(xlsx(["D2:D3"], People=PEOPLE, Roads=rows), "roads")
    assert roads == read(table("from,to,seconds,closes,one_way\n1,2,0.3,90,yes\n2,c,1.125,90,\n"), "roads")


@pytest.mark.parametrize("key", ["sheet", "layer"])
def test_a_sheet_is_chosen_by_name(key):
    assert read(xlsx(North=[["at"], ["x"]], South=PEOPLE), **{key: "south"}) == AS_READ


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name", ["Café Nord", "Müller", "Peña", "5° Sur", "O\u2019Brien \u2013 €", "Åse Ødegård"]
)
def test_names_keep_their_letters(name, encoding):
    assert read(table(f"at,name\nb,{name}\n", encoding)) == [{"at": "b", "name": name}]


@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        ("39°44'15\"S", "121°30'00\"W"),
        ("S 39° 44\u2032 15\u2033", "W121º30\u2019"),
        ("39 44 15 s", "121 30 West"),
        ("-39°44.25'", "\u2212121.5"),
        ("39°44,25' S", "121,5° W"),
        ("39:44:15.0S", "-121:30"),
        ("39d44m15sS", "-121d 30m 0s"),
        ("39-44-15S", "-121.5 W"),
        ("39°44\u201915\u201d S", "121°30'0''W"),
        ("39°44'15S", "-121,500"),
    ],
)
def test_degrees_are_read_as_typed(lat, lon):
    (row,) = read(table(f"lat\tlon\n{lat}\t{lon}\n"))
    assert row == pytest.approx({"lat": -39.7375, "lon": -121.5})
    assert GroupKeys.read({"at": {"lat": lat, "lon": lon}}).lat == row["lat"]


def test_the_sign_holds_under_one_degree():
    assert read(table("lat,lon\n51°30'N,-0°30'\n")) == [{"lat": 51.5, "lon": -0.5}]


@pytest.mark.parametrize(
    ("key", "heading", "meant"),
    [
        ("people", "Demand", "count"),
        ("people", "RESIDENTS", "count"),
        ("people", "No. of persons", "count"),
        ("people", "NumberOfPeople", "count"),
        ("trucks", "Capacity", "seats"),
        ("trucks", "number_of_seats", "seats"),
    ],
)
def test_the_usual_other_headings_are_read(key, heading, meant):
    assert read(table(f"at,{heading}\nb,12\n"), key) == [{"at": "b", meant: 12}]


def test_columns_are_mapped_and_the_rest_are_named_without_their_cells():
    notes = []
    file = table("Title\nWhere,Headcount,Count,Dead line?,Phone,Empty\nb,12,1,yes,5551234,\n")
    keys = {"columns": {"at": "where", "count": "Headcount"}, "ignore": "Dead line?"}
    assert read(file, notes=notes, **keys) == [{"at": "b", "count": 12}]
    ignored, kept = notes
    assert states(ignored, "t.csv … 1 column … passed over … 'Dead line?'")
    assert states(kept, "t.csv … 2 columns … drivers … 'Count', 'Phone'")
    assert not any(cell in str(notes) for cell in ("yes", "5551234"))
    jsonschema.validate(TOWN | {"people": {"file": file, **keys}}, emberplan.json_schema())


def test_numbers_that_cannot_be_a_count_are_harmless():
    assert read(table("OBJECTID,case_id,lon,lat,x,y\n7,8,1,2,3,4\n")) == [{"lon": 1, "lat": 2}]
    assert read(table("at,Phone\nb,5551234\n"), ignore=["phone"]) == [{"at": "b"}]
    assert read(table("at,count\nTotal,3\n")) == [{"at": "Total", "count": 3}]


def test_a_total_that_adds_up_even_the_coordinates_is_no_group():
    rows = "name,lat,lon,count\nA,1.1,2,1\nTotal,3.2,4,1\n"
    assert [row["name"] for row in read(table(rows + "Total,4.3,6,2"))] == ["A", "Total"]


def test_a_shelter_says_yes_or_no_and_has_no_seats():
    rows = read(table("at,Refuge,Usable,Capacity\na,Y,No,30\nb,FALSE,,40\n"), "shelters")
    assert rows == [
        {"at": "a", "refuge": True, "usable": False, "capacity": 30},
        {"at": "b", "refuge": False, "capacity": 40},
    ]


def test_a_layers_fields_follow_the_same_rules():
    pytest.importorskip("shapely")
    point = {"type": "Point", "coordinates": [1, 2]}
    fields = {"fid": 1, "Longitude": 1, "HH_SIZE": 12.0}
    file = table(json.dumps({"type": "Feature", "properties": fields, "geometry": point}), name="t.geojson")
    assert read(file, columns={"count": "HH_SIZE"}) == [{"x": 1, "y": 2, "count": 12}]
    assert read(file, ignore=["HH_SIZE"]) == [{"x": 1, "y": 2}]
    with pytest.raises(ScenarioError, match="'HH_SIZE' holds numbers"):
        read(file)


REFUSED = [
    (
        "'Headcount' holds numbers.*columns: {count: Headcount}",
        lambda: read(table("at,Headcount\na,?\nb,12")),
    ),
    ("'column 2' holds numbers", lambda: read(table("at,\nb,12"))),
    ("no column gives 'seats'", lambda: read(table("at,Room\nb,4"), "trucks")),
    ("no column gives 'closes'", lambda: read(table("from,to,seconds,Shut\na,b,1,15:30"), "roads")),
    ("call it 'deadline'", lambda: read(table("at,count,Deadline (min)\nb,1,5"))),
    ("both give 'count'", lambda: read(table("at,demand,residents\nb,1,5"))),
    (
        "no such column; there are 'at', 'Heads'",
        lambda: read(table("at,Heads\nb,1"), columns={"count": "Haeds"}),
    ),
    ("no such column", lambda: read(table("at\nb"), ignore=["Phone"])),
    ("write {count: Heads}", lambda: read(table("at,Heads\nb,1"), columns={"Heads": "count"})),
    ("twice", lambda: read(table("at,N\nb,1"), columns={"count": "N"}, ignore=["N"])),
    ("for a table of roads", lambda: plain(roads={"file": "a.geojson", "columns": {"closes": "x"}})),
    ("line 3: 'count' is blank", lambda: plain(people=table("at,count\nb,2\nb,"))),
    ("line 2: 'seats' is blank", lambda: plain(trucks=table("at,seats\na,\na,4"))),
    ("line 3: 'usable' is blank", lambda: read(table("at,usable\na,yes\nb,"), "shelters")),
    ("line 3: it has no place", lambda: read(table("name,at\nHill,b\nTotal Care,"))),
    ("line 2 looks like data", lambda: read(table("N,E\n1,2\nlat,lon\n3,4"))),
    ("thousands or decimals", lambda: read(table("at;count\nb;1.000"))),
    ("could be meant: A, B", lambda: read(xlsx(A=PEOPLE, B=PEOPLE))),
    ("no sheet 'C'; the sheets are: A", lambda: read(xlsx(A=PEOPLE), sheet="C")),
    ("row 3: 'count' is merged", lambda: read(xlsx(["C2:C3"], A=[*PEOPLE[:2], ["Dale", "b"]]))),
    ("row 2: 'deadline': give a turn", lambda: read(xlsx(A=[["at", "deadline"], ["b", "#N/A"]]))),
    ("cannot be read as a workbook", lambda: read(table("at\nb", name="t.xlsx"))),
    ("look swapped", lambda: read(table("lat,lon\n12°30'W,39°44'N"))),
    ("under 60", lambda: read(table("lat,lon\n39°64'N,1"))),
    ("disagree", lambda: read(table("lat,lon\n-39.5 N,1"))),
    ("not in degrees", lambda: read(table("lat,lon\nunknown,1"))),
]


@pytest.mark.parametrize(("message", "attempt"), REFUSED)
def test_what_is_unsafe_or_unclear_is_refused(message, attempt):
    with pytest.raises(ScenarioError, match=message):
        attempt()


def test_a_blank_count_is_noted_where_no_truck_has_a_limit():
    town = plain(people=table("at,count\nb,2\nb,"), trucks=["a"])
    assert [group["count"] for group in town["people"]] == [2, 1]
    read("t.csv", notes=(notes := []))
    assert "in 1 of 2 rows" in notes[0]


def with_places(*names):
    return plain(roads=TOWN["roads"] + [{"from": "a", "to": name, "seconds": 1} for name in names])


@pytest.mark.parametrize(
    "names",
    [
        ("Mill Lane", "mill  lane"),
        ("Mill Lane", "MillLane "),
        ("St. Mary's", "St Mary\u2019s"),
        ("Stop-1", "stop 1"),
        ("No.5", "No 5"),
        ("1-12", "1_12"),
        ("1 - 12", "1-12"),
        ("Café", "CAFE\u0301"),
    ],
)
def test_a_slip_in_a_places_name_is_refused(names):
    with pytest.raises(ScenarioError, match="differ only") as refusal:
        with_places(*names)
    assert all(repr(name) in str(refusal.value) for name in names)


def test_other_numbers_and_letters_are_other_places():
    names = ["1-12", "11-2", "112", "1--12", "-1", "1", "1.5", "15", "1-5", ".5", "5", "r1c11", "r11c1"]
    names += ["(1, -2)", "(1, 2)", "(-1, 2)", "1.5,2", "1,5.2", "pena", "peña", "C", "C+", "कल", "काल"]
    assert len(with_places(*names)["roads"]) == len(names) + 1


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("emberplan.adapters.tables.workbooks._MOST_UNPACKED_MEGABYTES", 0)
    with pytest.raises(ScenarioError, match="unpacks to more than"):
        read(xlsx(A=PEOPLE))
