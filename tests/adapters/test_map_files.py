"""Map layers as planners have them: OpenStreetMap extracts, archives and KML."""

import bz2
import gzip
import json
import sqlite3
import struct
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from emberplan import ScenarioError

pyogrio = pytest.importorskip("pyogrio")

import numpy as np  # noqa: E402
import shapely  # noqa: E402

from emberplan.adapters.maps import files  # noqa: E402
from emberplan.adapters.maps.layers import read_layer  # noqa: E402

LINE = shapely.LineString([(10, 50), (10.01, 50)])
GEOJSON = json.dumps({"type": "Feature", "properties": {"name": "A"}, "geometry": LINE.__geo_interface__})
NODES = (
    '<node id="7" lon="10" lat="50"/><node id="-2" lon="10.01" lat="50"/><node id="3" lon="10" lat="50.01"/>'
)
RING = "<LinearRing><coordinates>10,50 10.1,50 10,50.1 10,50</coordinates></LinearRing>"
POLYGON = f"<Polygon><outerBoundaryIs>{RING}</outerBoundaryIs></Polygon>"
POINT = "<Point><coordinates>10,50</coordinates></Point>"
VRT = (
    '<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>other.geojson</SrcDataSource>'
    "</OGRVRTLayer></OGRVRTDataSource>"
)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, kind="Line", layer=None):
    return read_layer(Path(name).absolute(), kind, layer=layer, crs=None)


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def zipped(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def written(name, shape=LINE, /, under="", **fields):
    """The files of a layer with one feature, by name."""
    columns = [
        np.array([value], dtype=object if isinstance(value, str) else None) for value in fields.values()
    ]
    pyogrio.raw.write(
        name, shapely.to_wkb([shape]), columns, list(fields), crs="EPSG:4326", geometry_type=shape.geom_type
    )
    return {under + file.name: file.read_bytes() for file in Path().glob(f"{Path(name).stem}.*")}


def way(*nodes, **tags):
    inside = [f'<nd ref="{node}"/>' for node in nodes] + [f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()]
    return f'<way id="{len(nodes)}">{"".join(inside)}</way>'


def osm(*parts):
    return f'<?xml version="1.0"?>\n<!-- saved -->\n<osm version="0.6">{"".join(parts)}</osm>'


def kml(*parts):
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{"".join(parts)}</Document></kml>'


def folder(name, *placemarks):
    inside = "".join(f"<Placemark>{one}</Placemark>" for one in placemarks)
    return f"<Folder><name>{name}</name>{inside}</Folder>"


def pbf():
    """One residential road called A, in the protocol buffers of the format's specification."""

    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)

    def field(tag, value):
        if isinstance(value, int):
            return varint(tag << 3) + varint(value)
        return varint(tag << 3 | 2) + varint(len(value)) + value

    def block(kind, content):
        blob = field(1, content)
        header = field(1, kind) + field(3, len(blob))
        return struct.pack(">I", len(header)) + header + blob

    strings = b"".join(field(1, word) for word in (b"", b"highway", b"residential", b"name", b"A"))
    nodes = b"".join(  # signed numbers are doubled
        field(1, field(1, 2 * number) + field(8, 2 * 500_000_000) + field(9, 2 * lon))
        for number, lon in ((1, 100_000_000), (2, 100_100_000))
    )
    road = field(3, field(1, 1) + field(2, b"\1\3") + field(3, b"\2\4") + field(8, b"\2\2"))
    data = field(1, strings) + field(2, nodes) + field(2, road)
    return block(b"OSMHeader", field(4, b"OsmSchema-V0.6")) + block(b"OSMData", data)


ROAD = way(7, -2, highway="residential", name="A")
ONE_ROAD = {
    "osm": lambda: saved("a.osm", osm(NODES, ROAD)),
    "ways first, as from Overpass": lambda: saved("a.osm", osm(ROAD, NODES)),
    "pbf": lambda: saved("a.osm.pbf", pbf()),
    "osm.gz": lambda: saved("a.osm.gz", gzip.compress(osm(NODES, ROAD).encode())),
    "osm.bz2": lambda: saved("a.osm.bz2", bz2.compress(osm(NODES, ROAD).encode())),
    "geojson.gz": lambda: saved("a.GeoJSON.GZ", gzip.compress(GEOJSON.encode())),
    "zipped geojson": lambda: zipped("z.zip", {"../a.geojson": GEOJSON, "metadata.json": "{}"}),
    "zipped gpkg": lambda: zipped("z.zip", written("a.gpkg", name="A")),
    "from a Mac": lambda: zipped(
        "z.zip", written("a.shp", under="My roads/", name="A") | {"__MACOSX/My roads/._a.shp": "\0\5"}
    ),
    "in capitals": lambda: zipped("z.zip", {k.upper(): v for k, v in written("a.shp", name="A").items()}),
    "beside points": lambda: zipped(
        "z.zip", written("a.shp", name="A") | written("b.shp", shapely.Point(1, 2))
    ),
    "kmz": lambda: zipped(
        "z.kmz",
        {
            "doc.kml": kml("<NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink>"),
            "layers/a.kml": kml(
                folder("Homes", POINT),
                folder(
                    "Roads",
                    "<name>A</name><LineString><coordinates>10,50 10.01,50</coordinates></LineString>",
                ),
            ),
        },
    ),
}


@pytest.mark.parametrize("form", ONE_ROAD)
def test_every_form_gives_the_same_road(form):
    layer = read(ONE_ROAD[form]())
    assert shapely.get_coordinates(layer.shapes).round(7).tolist() == [[10, 50], [10.01, 50]]
    assert layer.field("name") == ["A"]
    assert layer.system.to_epsg() == 4326


def test_a_loop_of_road_stays_a_line_and_keeps_its_tags():
    loop = way(7, -2, 3, 7, highway="service", amenity="parking", **{"maxspeed:forward": 10})
    layer = read(saved("a.osm", osm(NODES, loop)))
    assert layer.fields["highway"] == ["service"]
    assert '"maxspeed:forward"=>"10"' in layer.fields["other_tags"][0]


def test_no_road_is_drawn_across_a_cut_or_where_one_was_deleted():
    deleted = way(7, 3, highway="service").replace("<way ", '<way action="delete" ')
    layer = read(saved("a.osm", osm(NODES, deleted, way(7, -2, 99, 3, highway="service"))))
    assert shapely.get_coordinates(layer.shapes).round(7).tolist() == [[10, 50], [10.01, 50]]


def test_an_extract_too_large_to_read_with_its_ways_first_is_refused(monkeypatch):
    monkeypatch.setattr("emberplan.adapters.maps.osm_ways._WAYS_IN_A_BATCH", 1)
    with pytest.raises(ScenarioError, match="nodes before ways"):
        read(saved("a.osm", osm(ROAD, NODES)))


def test_one_of_an_archives_layers_is_chosen_by_name():
    zipped("z.zip", written("roads.shp", name="A") | written("rivers.shp", name="B"))
    assert read("z.zip", layer="rivers").fields["name"] == ["B"]
    with pytest.raises(ScenarioError, match=r"choose a layer.*: roads, rivers"):
        read("z.zip")


def test_a_fire_takes_every_folder_with_its_times():
    first = f"<TimeStamp><when>2020-01-02T03:04:00+11:00</when></TimeStamp>{POLYGON}"
    second = (
        "<TimeSpan><begin>2020-01-02T05:00:00Z</begin></TimeSpan>"
        '<ExtendedData><Data name="minute"><value>3</value></Data></ExtendedData>'
        f"<MultiGeometry>{POINT}{POLYGON}</MultiGeometry>"
    )
    saved("a.kml", kml(folder("One", first), folder("Two", second), folder("Labels", POINT)))
    layer = read("a.kml", ("Polygon", "Line"))
    assert [shape.geom_type for shape in layer.shapes] == ["Polygon", "MultiPolygon"]
    assert datetime.fromisoformat(layer.fields["timestamp"][0]) == datetime(2020, 1, 1, 16, 4, tzinfo=UTC)
    assert datetime.fromisoformat(layer.fields["begin"][1]) == datetime(2020, 1, 2, 5, tzinfo=UTC)
    assert layer.fields["minute"] == [None, "3"]
    assert len(read("a.kml", "Polygon", "Two").shapes) == 1
    with pytest.raises(ScenarioError, match="choose a layer"):
        read("a.kml", "Point")


def test_dates_arrive_as_text_with_their_zone():
    written("a.gpkg", seen=np.datetime64("2020-01-02T03:04:00", "ms"), day=np.datetime64("2020-01-02"))
    with closing(sqlite3.connect("a.gpkg")) as database:
        for (trigger,) in database.execute("select name from sqlite_master where type='trigger'").fetchall():
            database.execute(f'drop trigger "{trigger}"')
        database.execute("update a set seen='2020-01-02T03:04:00.000-08:00'")
        database.commit()
    fields = read("a.gpkg", ("Polygon", "Line")).fields
    assert fields == {"seen": ["2020-01-02T03:04:00-08:00"], "day": ["2020-01-02"]}


REFUSED = [
    ("this is not KML", lambda: saved("a.kml", VRT)),
    ("this is not KML", lambda: saved("a.kml", f"<kml></kml>{VRT}")),
    ("this is not an OpenStreetMap", lambda: saved("a.osm", f"<!-- <osm> -->{VRT}")),
    ("this is not an OpenStreetMap", lambda: saved("a.osm.pbf", VRT)),
    ("this is not a shapefile", lambda: zipped("z.zip", {"a.shp": VRT})),
    ("this is not a GeoPackage", lambda: saved("a.gpkg.gz", gzip.compress(VRT.encode()))),
    ("holds no file", lambda: zipped("z.zip", {"a.vrt": VRT})),
    (
        "not followed",
        lambda: saved("a.kml", kml("<NetworkLink><Link><href>b.kml</href></Link></NetworkLink>")),
    ),
    (
        "a.dbf is missing",
        lambda: zipped("z.zip", {k: v for k, v in written("a.shp").items() if k != "a.dbf"}),
    ),
    ("cannot be unpacked", lambda: saved("z.zip", "PK")),
    ("cannot be unpacked", lambda: saved("a.geojson.gz", gzip.compress(GEOJSON.encode())[:-20])),
    ("cannot be read as an Open", lambda: saved("a.osm", osm(NODES, ROAD, way(7, 3, -2, highway="x"))[:-30])),
    ("cannot be read as an Open", lambda: saved("a.osm.pbf", pbf()[:-5])),
    ("cannot be read as KML", lambda: saved("a.kml", kml(folder("A", POINT))[:-9])),
    ("it has no lines", lambda: saved("a.kml", kml())),
    ("it has no lines", lambda: saved("a.osm", osm(NODES))),
    (
        "unpacks to more than",
        lambda: zipped("z.zip", {"a.geojson": " " * 600_000, "b.geojson": " " * 600_000}),
    ),
    ("unpacks to more than", lambda: saved("a.geojson.gz", gzip.compress(b" " * 2**21))),
]


@pytest.mark.parametrize(("message", "make"), REFUSED)
def test_a_bad_file_is_refused(message, make, monkeypatch):
    monkeypatch.setattr(files, "MAX_MEGABYTES", 1)
    saved("other.geojson", GEOJSON)
    with pytest.raises(ScenarioError, match=message):
        read(make())
