"""What is a road, how fast and which way it is driven, where lines join, and where trucks stop."""

import json
import random
from itertools import combinations
from pathlib import Path

import networkx
import numpy as np
import pytest
import shapely
from facts import states

import emberplan
from emberplan.domains.evacuation.maps.joining import leaders_of

WEST, EAST = (0, 0), (1000, 0)
STREET = {"highway": "residential"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def line(*points, **tags):
    return {"type": "Feature", "properties": tags, "geometry": {"type": "LineString", "coordinates": points}}


def town(*lines, file="roads.geojson", people=(EAST,), trucks=(WEST,), shelters=(WEST,), **keys):
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": lines}))
    for key, places in {"people": people, "trucks": trucks, "shelters": shelters}.items():
        keys[key] = [{"at": at if isinstance(at, str) else {"x": at[0], "y": at[1]}} for at in places]
    keys |= {"kind": "evacuation", "roads": {"file": file, "crs": "metres"}}
    Path("town.yaml").write_text(json.dumps(keys))
    return emberplan.load("town.yaml").problem


def drives(problem):
    graph = networkx.MultiDiGraph()
    for road in problem.roads:
        for start, end in [road[:2]] if road.one_way else [road[:2], road[1::-1]]:
            graph.add_edge(start, end, weight=road.milliseconds / 1000)
    return graph


def there_and_back(problem):
    """The speeds in km/h between places that are 1 km apart; 0 for the way round."""
    ends = problem.trucks[0].at, problem.groups[0].at
    seconds = [networkx.dijkstra_path_length(drives(problem), *way) for way in (ends, ends[::-1])]
    return tuple(round(3600 / one) if one < 3600 else 0 for one in seconds)


def way_round(**tags):
    return line(WEST, (500, 99_000), EAST, **tags)


def speeds_on(tags, others=STREET, **keys):
    return there_and_back(town(line(WEST, EAST, **tags), way_round(**others), **keys))


def moves(problem):
    geography = problem.geography
    return [round(one.moved_metres) for one in (*geography.groups, *geography.trucks, *geography.shelters)]


@pytest.mark.parametrize(
    ("tags", "kmh"),
    [({"highway": name}, 0) for name in ("raceway", "busway", "road", "razed", None, "['primary', 'path']")]
    + [({"fclass": "track_grade2"}, 15), ({"FCLASS": "unknown"}, 0), ({"Highway": "Trunk_Link"}, 80)]
    + [({"MTFCC": "S1200"}, 50), ({"mtfcc": "S1100"}, 100), ({"MTFCC": "S1820"}, 0), ({"MTFCC": "R1011"}, 0)]
    + [({"maxspeed": 90}, 0), ({"railway": "rail", "maxspeed": 90}, 0), (STREET | {"railway": "tram"}, 30)]
    + [
        (STREET | tags, 30 * is_open)
        for tags, is_open in [
            ({"route": "ferry"}, False),
            ({"area": "yes"}, False),
            ({"smoothness": "impassable"}, False),
            ({"access": "private"}, True),
            ({"vehicle": "no", "access": "yes"}, False),
            ({"access": "no", "motor_vehicle": "yes"}, True),
            ({"motorcar": "no", "motor_vehicle": "yes"}, False),
            ({"MOTOR_VEHI": "no"}, False),
            ({"motor_vehicle": "no", "emergency": "designated"}, True),
            ({"access": "no", "emergency": "fire_hydrant"}, False),
            ({"access": "['yes', 'no']"}, False),
            ({"access": "no", "motorcar": "yes", "osmid": "[1, 2]"}, False),
            ({"other_tags": r'"note"=>"a \"gate\", shut","motor_vehicle"=>"no"'}, False),
            ({"other_tags": '"access:conditional"=>"no @ snow","oneway:bicycle"=>"yes"'}, True),
        ]
    ]
    + [
        ({"highway": "['service', 'primary']", "maxspeed": "100"}, 20),
        ({"highway": ["track", "primary"], "speed_kph": 70}, 15),
        ({"highway": "['tertiary', 'primary']", "maxspeed": "25"}, 25),
        (STREET | {"speed_kph": 45}, 45),
    ],
)
def test_what_is_a_road_and_how_fast(tags, kmh):
    assert speeds_on(tags) == (kmh, kmh)


def test_a_speed_imputed_from_other_classes_is_no_faster_than_the_class():
    assert speeds_on({"highway": "track", "speed_kph": 70}, STREET | {"maxspeed": 70}) == (15, 15)


@pytest.mark.parametrize(
    ("tags", "speeds"),
    [
        ({"highway": "busway"}, {"busway": 12}),
        ({"MTFCC": "S1710"}, {"S1710": 12}),
        ({"MTFCC": "S1500"}, {"track": 12}),
        ({"fclass": "track_grade1"}, {"track": 0, "track_grade1": 12}),
    ],
)
def test_speeds_name_a_class_in_any_of_its_words(tags, speeds):
    assert speeds_on(tags, speeds=speeds) == (12, 12)


@pytest.mark.parametrize("tags", [{"route": "ferry"}, {"ROADCLASS": "Ferry Route"}, {"man_made": "pipeline"}])
def test_other_things_stay_out_of_a_layer_without_classes(tags):
    assert speeds_on(tags, {}) == (0, 0)


def test_lines_with_only_a_limit_are_roads_where_they_are_most_of_the_layer():
    posted = [line(WEST, EAST, maxspeed=40), *(line(WEST, (-9, north), maxspeed=40) for north in (0, 9, 18))]
    others = way_round(**STREET), line(WEST, EAST, maxspeed=99, railway="rail"), line(WEST, (0, -9))
    problem = town(*posted, *others)
    assert there_and_back(problem) == (40, 40)
    left_out, taken = problem.warnings
    assert ": 2 (1 railway" in left_out
    assert "no class taken as roads: 4" in taken


@pytest.mark.parametrize("field", ["FULLNAME", "St_Name", "STREETNAME", "ref"])
def test_names(field):
    assert town(line(WEST, EAST, **{field: "Oak Rd"})).roads[0].name == "Oak Rd"


@pytest.mark.parametrize(
    ("tags", "others", "kmh"),
    [
        ({"maxspeed": 50, "maxspeed:backward": 20}, {}, (50, 20)),
        ({"other_tags": '"maxspeed:forward"=>"10 mph"'}, {}, (16, 30)),
        ({"oneway": -1, "maxspeed_forward": 70, "maxspeed_backward": 20}, {}, (0, 20)),
        ({"motor_vehicle:backward": "no"}, {}, (30, 0)),
        ({"one_way": "FT"}, {}, (30, 0)),
        ({"ONEWAY": "Y", "ONEWAY_DIR": -1.0}, {"ONEWAY": "N"}, (0, 30)),
        ({"DIR_TRAVEL": "T"}, {}, (0, 30)),
        ({"DIR": "TF"}, {}, (0, 30)),
        ({"DIR": "S"}, {}, (30, 30)),
        ({"ONEWAY": "N"}, {"ONEWAY": "B"}, (0, 0)),
    ],
)
def test_each_direction(tags, others, kmh):
    assert speeds_on(tags, others) == kmh


@pytest.mark.parametrize(
    ("codes", "kmh"),
    [(["N", None, "Y"], 30), (["N", None, "FT"], 0), (["N", "N", "FT"], None), (["N", "N", "TF", None], None)]
    + [([code, None], None) for code in ("2", "NB", "T")],
)
def test_a_code_is_read_from_its_column_or_refused(codes, kmh):
    lines = [line(WEST, EAST, ONEWAY=codes[0]), *(way_round(ONEWAY=code) for code in codes[1:])]
    if kmh is None:
        with pytest.raises(emberplan.ScenarioError, match=f"feature 1: 'oneway' .* not '{codes[0]}'"):
            town(*lines)
    else:
        assert there_and_back(town(*lines)) == (kmh, kmh)


def test_an_openstreetmap_extract():
    ways = [
        {"highway": "primary", "name": "High St", "maxspeed": "50", "maxspeed:backward": "25"},
        {"railway": "rail", "maxspeed": "160"},
        {"highway": "trunk", "motor_vehicle": "no"},
        {"route": "ferry", "motorcar": "yes"},
    ]
    text = '<osm version="0.6"><node id="1" lon="10" lat="50"/><node id="2" lon="10.01" lat="50"/>'
    for number, tags in enumerate(ways, 1):
        text += f'<way id="{number}"><nd ref="1"/><nd ref="2"/>'
        text += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()) + "</way>"
    Path("roads.osm").write_text(text + "</osm>")
    keys = {"people": [{"at": "n1"}], "trucks": [{"at": "n0"}], "shelters": ["n0"]}
    Path("town.yaml").write_text(json.dumps(keys | {"kind": "evacuation", "roads": "roads.osm"}))
    there, back = emberplan.load("town.yaml").problem.roads
    assert (there.start, back.start, there.name) == ("n0", "n1", "High St")
    assert (there.milliseconds, back.milliseconds) == pytest.approx((51_620, 103_240), rel=0.001)


def graphml(*edges, others=STREET):
    graph = networkx.MultiDiGraph()
    for node, (x, y) in {"w": WEST, "e": EAST, "n": (500, 99_000), "s": (0, -50)}.items():
        graph.add_node(node, x=x, y=y)
    graph.add_edges_from([("e", "n", others), ("n", "w", others), *edges])
    networkx.write_graphml(graph, "roads.graphml")
    return there_and_back(town(file="roads.graphml"))


def test_only_a_graph_without_twins_gains_two_way_streets():
    assert graphml(("w", "e", STREET)) == (30, 30)
    assert graphml(("w", "e", STREET | {"oneway": "no"})) == (30, 30)
    for tags in (
        STREET | {"oneway": "yes"},
        STREET | {"oneway": "-1"},
        STREET | {"junction": "circular"},
    ):
        assert graphml(("w", "e", tags)) == (30, 0)
    assert graphml(("w", "e", STREET | {"oneway": "False"}), ("w", "s", STREET), ("s", "w", STREET)) == (
        30,
        0,
    )
    assert graphml(("w", "e", {}), others={}) == (30, 0)
    half = STREET | {"osmid": 1}
    bend = half | {"geometry": "LINESTRING (0 -50, -40 -25, 0 0)"}
    assert graphml(("w", "e", STREET), ("w", "s", half), ("s", "w", bend)) == (30, 30)


def test_an_edge_takes_the_limit_of_its_side_or_else_the_lower():
    tags = STREET | {"maxspeed:forward": "60", "maxspeed:backward": "20"}
    assert graphml(("w", "e", tags | {"reversed": "False"}), ("e", "w", tags | {"reversed": "True"})) == (
        60,
        20,
    )
    assert graphml(("w", "e", tags), ("e", "w", tags)) == (20, 20)


def is_joined(main, side):
    problem = town(main, side, people=[WEST])
    return networkx.is_weakly_connected(drives(problem))


@pytest.mark.parametrize(
    ("gap", "main", "side", "joins"),
    [
        (0.45, {}, {}, True),
        (-0.45, {}, {}, True),
        (0.55, {}, {}, False),
        (-30, {}, {}, False),
        (0.2, {"bridge": "F", "tunnel": "F", "layer": 0}, {}, True),
        (0.2, {"layer": "roads_a"}, {"layer": "roads_b"}, True),
        (0.2, {"layer": 1}, {"layer": "1"}, True),
        (0.2, {"layer": -1}, {}, False),
        (0.2, {"bridge": "T"}, {}, False),
        (0.2, {}, {"tunnel": "yes"}, False),
    ],
)
def test_an_end_joins_a_line_on_its_level(gap, main, side, joins):
    assert is_joined(line(WEST, EAST, **main), line((400, 300), (400, gap), **side)) == joins


def test_a_bridge_joins_at_its_ends_and_not_at_a_vertex_in_its_middle():
    bridge = line(WEST, (400, 0), EAST, bridge="viaduct", layer=1)
    assert is_joined(bridge, line(EAST, (2000, 0)))
    assert is_joined(bridge, line((1000, -9), EAST, (1000, 9)))
    assert is_joined(bridge, line((400, 0), (400, 9), bridge="yes", layer=1))
    assert not is_joined(bridge, line((400, -9), (400, 0), (400, 9)))
    assert not is_joined(bridge, line((400, 0), (400, 9)))


def test_twin_lines_rings_and_very_short_lines():
    ends = [(WEST, (2000, 0)), ((400, 0.3), (400, 600))]
    twins = [line(*way, oneway="yes") for pair in ends for way in (pair, pair[::-1])]
    assert there_and_back(town(*twins, people=[(400, 600)])) == (30, 30)
    ring = line(WEST, EAST, (500, 99_000), (0, 0.1), oneway="yes")
    assert there_and_back(town(ring)) == (30, 0)
    crumbs = [line((step / 5, 0), ((step + 1) / 5, 0)) for step in range(500)]
    assert there_and_back(town(*crumbs, line((100, 0), EAST))) == (30, 30)


@pytest.mark.parametrize("seed", range(8))
def test_joining_against_every_pair_of_lines(seed):
    chance, shapes = random.Random(seed), [shapely.LineString([WEST, EAST])]
    for _ in range(25):
        foot = chance.choice(shapes).interpolate(chance.choice([0, 1, chance.random()]), normalized=True)
        end = foot.x + chance.uniform(-0.6, 0.6), foot.y + chance.uniform(-0.6, 0.6)
        shapes.append(shapely.LineString([end, (chance.uniform(0, 1000), chance.uniform(-500, 500))]))
    truth = networkx.empty_graph(range(len(shapes)))
    for (first, one), (second, other) in combinations(enumerate(shapes), 2):
        if min(one.boundary.distance(other), other.boundary.distance(one)) <= 0.5:
            truth.add_edge(first, second)
    problem = town(*(line(*one.coords, name=f"r{at}") for at, one in enumerate(shapes)), people=[WEST])
    found = [
        sorted({int(road.name[1:]) for road in problem.roads if road.start in piece})
        for piece in networkx.weakly_connected_components(drives(problem))
    ]
    assert sorted(found) == sorted(map(sorted, networkx.connected_components(truth)))


def test_leaders_against_networkx():
    pairs = np.random.default_rng(0).integers(0, 400, (300, 2))
    leaders = leaders_of(400, *pairs.T)
    for piece in networkx.connected_components(networkx.Graph(pairs.tolist())):
        assert set(leaders[list(piece)]) == {min(piece)}


@pytest.mark.parametrize(
    "tags", [{"highway": "motorway_link"}, {"MTFCC": "S1630"}, {"fclass": "primary", "tunnel": "T"}]
)
def test_nobody_stops_on_a_ramp_or_in_a_tunnel(tags):
    lines = line(WEST, EAST, **STREET), line(WEST, (0, 70), (3000, 70), **tags)
    problem = town(*lines, people=[(500, 60)], shelters=[(700, 50)])
    assert moves(problem) == [60, 0, 50]
    assert "past a nearer road" in problem.warnings[-1]
    with pytest.raises(emberplan.ScenarioError, match="no truck may stop"):
        town(*lines, people=[(2500, 70)])


@pytest.mark.parametrize(
    "trap",
    [
        line((450, 40), (550, 40)),
        line((500, 0), (500, 40), oneway="yes"),
        line((500, 40), (500, 0), oneway="yes"),
    ],
)
def test_places_leave_islands_and_stubs(trap):
    street, there = line(WEST, EAST), [(500, 40)]
    assert moves(town(street, trap, people=there)) == [40, 0, 0]
    assert moves(town(street, trap, shelters=there)) == [0, 0, 40]
    truck = 0 if trap["geometry"]["coordinates"][-1] == (500, 0) else 40  # it can drive out of that one
    assert moves(town(street, trap, trucks=there)) == [0, truck, 0]
    assert moves(town(street, trap, trucks=there, shelters=there)) == [0, truck, 40]


@pytest.mark.parametrize("apart", [200, 5000])
def test_two_towns_keep_their_own_places(apart):
    homes = [WEST, (0, apart)]
    lines = line(WEST, (9000, 0)), line(homes[1], (1000, apart))
    assert moves(town(*lines, people=[EAST, (1000, apart)], trucks=homes, shelters=homes)) == [0] * 6


@pytest.mark.parametrize("length", [400, 4000])
def test_a_one_way_road_from_the_truck_past_the_group_to_the_shelter(length):
    lines = line(WEST, (length, 0), oneway="yes"), line((180, 40), (220, 40))
    ends = {"trucks": [(100, 0)], "shelters": [(length, 0)]}
    assert moves(town(*lines, people=[(200, 30), (40, 0)], **ends)) == [30, 60, 0, 0]


def test_a_group_that_cannot_be_served_is_refused_with_the_cause():
    for road, cause in [
        (line((3000, 0), EAST, oneway="yes"), "keep every truck from"),
        (line(EAST, (3000, 0), oneway="yes"), "to no shelter"),
        (line((2000, 0), (3000, 0)), "in 2 pieces, and no truck"),
    ]:
        with pytest.raises(emberplan.ScenarioError, match=cause):
            town(line(WEST, EAST), road, people=[(3000, 0)])


def test_a_place_named_by_its_node_stays_and_junctions_keep_their_names():
    lines = line(WEST, EAST), line(EAST, (1000, 40), oneway="yes")
    few, more = (town(*lines, people=people) for people in (["n2"], ["n2", (300, 200)]))
    assert few.groups[0].at == more.groups[0].at == "n2"
    assert more.geography.places == few.geography.places | {"p1": (300, 0)}
    assert states(more.warnings[0], "100 m … road … 1 … 200 m")


@pytest.mark.parametrize("seed", range(25))
def test_every_group_is_at_the_nearest_point_between_a_truck_and_a_shelter(seed):
    chance = random.Random(seed)
    corners = [(east, north) for east in range(0, 800, 200) for north in range(0, 800, 200)]
    sides = [pair for pair in combinations(corners, 2) if shapely.LineString(pair).length == 200]
    lines = [line(*side, oneway=chance.choice([1, -1, 0])) for side in chance.sample(sides, 16)]
    places = [(chance.uniform(0, 600), chance.uniform(0, 600)) for _ in range(8)]
    problem = town(*lines, people=places[:5], trucks=places[5:7], shelters=places[7:], snap_limit=900)
    graph, shelter = drives(problem), problem.shelters[0].at
    served = {at for truck in problem.trucks for at in {truck.at, *networkx.descendants(graph, truck.at)}}
    served &= {shelter, *networkx.ancestors(graph, shelter)}
    assert served >= {one.at for one in (*problem.groups, *problem.trucks)}
    kerbs = [shapely.Point(problem.geography.places[at]) for at in served] + [
        shapely.LineString(points)
        for road, points in zip(problem.roads, problem.geography.lines, strict=True)
        if served >= {road.start, road.end}
    ]
    for place, position in zip(places, problem.geography.groups, strict=False):
        assert position.moved_metres == pytest.approx(
            shapely.distance(shapely.Point(place), kerbs).min(), abs=0.11
        )
