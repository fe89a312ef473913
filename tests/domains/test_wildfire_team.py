"""The firefighting team: its protocol, and what must hold of any run."""

import math
import random
import threading
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sweeps import quick_slice

import emberplan
from emberplan.astar import route as astar
from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.core.terrain import Terrain
from emberplan.domains.ground.landscapes import landscape
from emberplan.domains.route.rules import MICRO, Costs, RouteProblem
from emberplan.domains.wildfire.fire.behaviour import Behaviour
from emberplan.domains.wildfire.fire.fuels import FUEL_MODELS
from emberplan.domains.wildfire.fire.spread import Fire
from emberplan.domains.wildfire.rules import (
    HAND_CREW_FLAME_LIMIT,
    ROUTERS,
    TACTICS,
    Ignition,
    Moisture,
    Team,
    Weather,
    WildfireProblem,
    Worker,
)
from emberplan.domains.wildfire.simulation import run
from emberplan.domains.wildfire.team.knowledge import BLACK, BLAZING, BURNING, CLEAR, LINE, Chart, PocketMap
from emberplan.domains.wildfire.team.marks import update_marks
from emberplan.domains.wildfire.team.routing import is_joined
from emberplan.domains.wildfire.team.windows import Window
from emberplan.solvers.local_search.route import annealing, greedy

SOLVERS = {"astar": astar.solve, "greedy": greedy.solve, "annealing": annealing.solve}
SIZE, METRES = 48, 5.0


def scene(
    *,
    fuel=8,
    wind=1.0,
    fires=((20, 20),),
    workers=3,
    start=(44, 4),
    heights=None,
    water=(),
    minutes=150,
    **team,
):
    """Flat leaf litter under a light west wind, unless told otherwise."""
    heights = np.zeros((SIZE, SIZE)) if heights is None else heights
    impassable = np.zeros((SIZE, SIZE), bool)
    for area in water:
        impassable[area] = True
    router = team.pop("router", "astar")
    crew = tuple(Worker(start=(start[0], start[1] + n), router=router) for n in range(workers))
    return WildfireProblem(
        terrain=Terrain(heights=heights, cell_widths=np.full(SIZE, METRES), cell_height=METRES),
        fuel=np.where(impassable, 0, fuel).astype(np.int8),
        impassable=impassable,
        weather=Weather(wind_speed=wind, wind_from=270),
        ignitions=tuple(fire if isinstance(fire, Ignition) else Ignition(fire) for fire in fires),
        team=Team(workers=crew, **{"leader": (46, 2)} | team),
        minutes=minutes,
    )


def play(problem, seed=0, solvers=SOLVERS):
    return run(problem, solvers, seed, Budget())


def said(record, kind):
    return [message for message in record.messages if message.kind == kind]


def spy(trips):
    def solve(trip, options, budget):
        trips.append(trip)
        return astar.solve(trip, options, budget)

    return {"astar": solve}


@pytest.mark.parametrize("tactic", TACTICS)
def test_each_worker_goes_through_the_protocol_in_order(tactic):
    record = play(scene(tactic=tactic))
    assert record.ending == "contained"
    for worker in record.agents[1:]:
        talk = [each for each in record.messages if worker.number in (each.sender, each.receiver)]
        assert list(dict.fromkeys(each.kind for each in talk))[:4] == ["POS", "GOTO", "FORM", "PLACE"]
        goto, form = (next(each for each in talk if each.kind == kind) for kind in ("GOTO", "FORM"))
        assert (worker.arrived, goto.cell) in worker.track
        assert (form.cell, form.minute) == (goto.cell, math.ceil(worker.arrived))


def test_the_first_orders_do_not_give_away_where_in_its_block_the_fire_is():
    orders = [
        said(play(scene(fires=[cell], pocket_size=6, sight=20, minutes=1)), "GOTO")[0]
        for cell in ((16, 16), (23, 22))
    ]
    assert orders[0] == orders[1]


def test_a_crew_searches_a_block_that_is_wider_than_its_sight():
    assert play(scene(fires=[(10, 21)], pocket_size=2, sight=25, wind=0, workers=5)).ending == "contained"


def test_a_route_is_planned_on_the_pocket_map_beyond_sight():
    heights, trips = np.zeros((SIZE, SIZE)), []
    heights[44, 5] = heights[30, 10] = 1.6
    play(scene(heights=heights, workers=1, sight=20, pocket_size=12, minutes=1), solvers=spy(trips))
    (row, column), known = trips[0].start, trips[0].terrain.heights
    assert known[row, column + 1] == 1.6
    assert 0 < known[row - 14, column + 6] <= 1.6 / 16


def test_a_worker_plans_again_when_fire_blocks_its_route():
    problem = scene(fires=[(4, 24)], workers=1, start=(46, 22), sight=40, minutes=12)
    clear = play(problem).agents[1]
    in_the_way = clear.track[30][1]
    trips = []
    blocked = play(
        replace(problem, ignitions=(*problem.ignitions, Ignition(in_the_way, 0.5))), solvers=spy(trips)
    )
    assert [trip.closed.any() for trip in trips[:2]] == [False, True]
    cells = [cell for _, cell in blocked.agents[1].track]
    assert in_the_way not in cells
    assert said(blocked, "FORM")[0].cell == said(blocked, "GOTO")[0].cell


def test_the_leader_chooses_again_when_a_place_is_unreachable():
    problem = scene(workers=1, sight=500, pocket_size=SIZE, minutes=12)
    row, column = said(play(problem), "GOTO")[0].cell
    problem.terrain.heights[row, column] = 30  # a pillar
    record = play(problem)
    refusal, (first, second, *_) = said(record, "UNREACHABLE")[0], said(record, "GOTO")
    assert refusal.cell == first.cell != second.cell
    assert said(record, "FORM")[0].cell == second.cell


def test_a_crew_across_a_river_builds_nothing_and_is_asked_ever_less():
    record = play(scene(water=[np.s_[36:39]], workers=1))
    assert np.isinf(record.line_built).all()
    assert record.agents[1].arrived is None
    assert 3 <= len(said(record, "UNREACHABLE")) <= 12


def test_head_on_builds_across_the_wind_and_turns_toward_higher_ground():
    def first_places(heights):
        record = play(
            scene(tactic="head-on", workers=5, heights=heights, fuel=10, crew_size=2, sight=300, minutes=12)
        )
        return np.array([order.cell for order in said(record, "PLACE")[:5]])

    level = first_places(None)
    assert len(set(level[:, 1])) == 1
    assert level[0, 1] > 20
    assert abs(level[:, 0].mean() - 20) <= 1
    rising = np.tile(np.arange(SIZE)[:, np.newaxis] * 0.05, SIZE)
    assert first_places(rising)[:, 0].mean() > level[:, 0].mean() > first_places(-rising)[:, 0].mean()


def test_flanks_begins_behind_the_fire_and_ends_at_its_head():
    record = play(scene(fuel=10, wind=0.6, workers=5, crew_size=3))
    cells = np.argwhere(np.isfinite(record.line_built))
    columns = cells[np.argsort(record.line_built[tuple(cells.T)]), 1]
    assert record.contained
    assert columns[:4].mean() < 20 < columns[-4:].mean()


def test_flanks_withdraws_from_flames_that_head_on_works_into():
    problem = scene(fuel=10, wind=3.5, fires=[(24, 8)], start=(24, 13), leader=(46, 2), minutes=60)
    wary, bold = (play(replace(problem, team=replace(problem.team, tactic=tactic))) for tactic in TACTICS)
    assert said(wary, "WITHDRAW")
    assert all(agent.died is None for agent in wary.agents)
    assert any(agent.died for agent in bold.agents)


def test_a_dying_leader_hands_over_to_the_healthiest_worker():
    # The fire passes over worker 1 as well, which is stuck on a pillar, in flames that only hurt it.
    problem = scene(fuel=10, wind=3.5, fires=[(24, 8)], leader=(24, 14), tactic="head-on", minutes=40)
    problem.terrain.heights[24, 11], problem.fuel[24, 11] = 6, 8
    problem = replace(
        problem, team=replace(problem.team, workers=(Worker(start=(24, 11)), *problem.team.workers))
    )
    record = play(problem)
    handover = said(record, "HANDOVER")[0]
    health = {each.sender: each.note for each in said(record, "POS") if each.minute <= handover.minute}
    assert health[1] != "health 100%" == health[handover.receiver]
    assert (handover.sender, record.agents[handover.receiver].led_from) == (0, handover.minute)
    orders = [each for each in said(record, "PLACE") if each.minute >= handover.minute]
    assert orders[0].sender == handover.receiver


def test_the_team_divides_between_fires_and_moves_on_when_one_is_held():
    problem = scene(fires=[(10, 10), (34, 30)], workers=6, wind=0.3, crew_size=2)
    problem.fuel[24:] = 10
    record = play(problem)
    sent = [(order.minute, order.cell[0] > 22) for order in said(record, "GOTO")]
    assert sorted(sent[:6]) == [(0, False)] * 3 + [(0, True)] * 3
    assert sent[6:] == [(said(record, "HELD")[0].minute, True)] * 3
    assert record.ending == "contained"


def test_a_late_fire_is_not_known_before_it_starts():
    record = play(scene(fires=[Ignition((20, 20), 30)]))
    assert said(record, "GOTO")[0].minute == 30
    assert record.contained


@pytest.mark.parametrize("router", ROUTERS)
def test_the_seed_decides_the_run(router):
    problem = scene(router=router, workers=1, wind=0, start=(27, 16), minutes=20)
    first, again, other = (play(problem, seed) for seed in (1, 1, 2))
    assert np.isfinite(first.line_built).any()
    assert (first.agents, first.messages) == (again.agents, again.messages)
    assert np.array_equal(first.arrival, again.arrival)
    assert first.agents[1].arrived != other.agents[1].arrived


def test_without_a_team_the_fire_burns_alone():
    record, fought = play(replace(scene(), team=None)), play(scene())
    assert (record.ending, record.agents, record.minutes) == ("still spreading", (), 150)
    assert np.array_equal(record.arrival, fought.unfought_arrival)


def test_an_interrupted_run_gives_what_happened_so_far():
    interrupt = threading.Event()

    def interrupting(trip, options, budget):
        interrupt.set()
        return astar.solve(trip, options, budget)

    problem = scene(fires=[Ignition((20, 20), 7)])
    record = run(problem, {"astar": interrupting}, 0, Budget(interrupt=interrupt))
    assert (record.stopped_early, record.contained, record.minutes) == (True, False, 8)
    assert record.arrival[20, 20] == 7


def random_scene(seed):
    chance = random.Random(seed)
    patches = np.array(chance.choices([1, 8, 8, 10, 11, 0], k=36)).reshape(6, 6)
    patches[2:4, 2:4] = chance.choice([8, 10])
    problem = scene(
        fuel=patches.repeat(8, 0).repeat(8, 1),
        wind=chance.choice([0, 0.5, 1, 4]),
        fires=[
            Ignition((chance.randrange(16, 32), chance.randrange(16, 32)), 9.5 * n)
            for n in range(1 + seed % 2)
        ],
        heights=landscape(
            chance.choice(["plains", "mountains"]), seed=seed, rows=SIZE, columns=SIZE, cell_size=METRES
        ),
        water=[np.s_[36:38, 10:30]],
        workers=chance.randrange(2, 7),
        tactic=TACTICS[seed // 2 % 2],
        router=chance.choice(ROUTERS[:2]),
        sight=chance.choice([1, 60, 150]),
        crew_size=chance.choice([1, 5]),
    )
    weather = replace(problem.weather, wind_from=chance.uniform(0, 360), moisture=Moisture(dead_1h=0.09))
    return replace(problem, weather=weather, minutes=120)


def replayed(problem, record, until):
    """The fire again, with the record's lines and no team."""
    fire = Fire(problem, Behaviour.of(problem), Budget())
    for minute in np.unique(record.line_built[np.isfinite(record.line_built)]):
        fire.advance(minute)
        for cell in np.argwhere(record.line_built == minute):
            assert fire.build_line(tuple(cell))
    fire.advance(until)
    return fire


def assert_steps_are_legal(problem, record):
    ground = RouteProblem(
        terrain=problem.terrain,
        closed=problem.impassable,
        start=(0, 0),
        goal=(0, 0),
        costs=Costs(model="crew"),
    )
    for agent in record.agents:
        for (left, cell), (minute, beside) in pairwise(agent.track):
            assert max(abs(cell[0] - beside[0]), abs(cell[1] - beside[1])) == 1
            assert minute - left >= ground.step_cost(cell, beside) / MICRO / 60 / 1.15 - 1e-9
            for passed in {beside, (cell[0], beside[1]), (beside[0], cell[1])} - {cell}:
                assert not record.arrival[passed] <= minute < record.burned_out[passed]
        assert (agent.died is None) == (agent.health > 0)
        assert agent.died is None or agent.track[-1][0] <= agent.died


def assert_line_took_its_time(problem, record):
    """Somebody stood on each cell for as long as its fuel needs, just before it was built."""
    stays = [
        (cell, entered, left)
        for agent in record.agents[1:]
        for (entered, cell), (left, _) in pairwise([*agent.track, (agent.died or record.minutes, None)])
    ]
    for cell in map(tuple, np.argwhere(np.isfinite(record.line_built)).tolist()):
        needed = METRES / FUEL_MODELS[problem.fuel[cell]].line_metres_per_minute / problem.team.crew_size
        built = record.line_built[cell]
        spent = [
            min(left, built) - entered for at, entered, left in stays if at == cell and left >= built - 1
        ]
        assert max(spent) >= needed - 1e-9


@pytest.mark.parametrize("seed", quick_slice(range(16), 3))
def test_what_holds_in_any_world(seed):
    problem = random_scene(seed)
    record = play(problem, seed)
    line = np.isfinite(record.line_built)
    assert np.isinf(record.arrival[line]).all()
    assert (record.arrival >= record.unfought_arrival - 1e-9).all()
    assert_steps_are_legal(problem, record)
    assert_line_took_its_time(problem, record)

    fire = replayed(problem, record, 1e9 if record.contained else record.minutes)
    assert np.array_equal(fire.arrival, record.arrival)
    if problem.team.tactic == "flanks":
        reach = min(6, math.ceil(problem.team.sight / METRES / 2))  # in sight, and within 30 m
        for row, column in np.argwhere(line):
            near, began = (
                np.s_[max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1],
                record.line_built[row, column] - 1,
            )
            alight = (record.arrival[near] <= began) & (began < record.burned_out[near])
            assert (fire.flame[near][alight] <= HAND_CREW_FLAME_LIMIT).all()


@pytest.mark.parametrize("seed", range(4))
def test_what_agents_see_alight_is_what_the_record_says(seed):
    problem, chance = random_scene(seed), random.Random(seed)
    problem = replace(problem, weather=replace(problem.weather, wind_speed=4))
    fire, marks = Fire(problem, Behaviour.of(problem), Budget()), np.zeros((SIZE, SIZE), np.int8)
    for minute in (0, 1, 5, 20, 60, 200, 2000):
        fire.advance(minute)
        for _ in range(30):
            fire.build_line((chance.randrange(SIZE), chance.randrange(SIZE)))
        update_marks(marks, Window.holding((0, 0), (SIZE - 1, SIZE - 1)), fire, METRES, minute, Budget())
        cases = [fire.holds, fire.arrival > minute, fire.burned_out() <= minute, fire.flame <= 1.2]
        assert np.array_equal(marks, np.select(cases, [LINE, CLEAR, BLACK, BURNING], BLAZING))


@pytest.mark.parametrize("metres", [0.5, 3, 5, 7, 40])
def test_wary_crews_keep_30_metres_from_a_blaze(metres):
    problem = scene()
    terrain = replace(problem.terrain, cell_widths=np.full(SIZE, metres), cell_height=metres)
    problem = replace(problem, terrain=terrain)
    chart, blazes = Chart(problem, PocketMap(problem, 32)), np.array([(0, 1), (20, 30), (46, 47)])
    chart.marks[tuple(blazes.T)] = BLAZING
    steps = abs(np.argwhere(chart.marks >= 0)[:, np.newaxis] - blazes).max(axis=2).min(axis=1)
    closed = chart.closed(Window.holding((0, 0), (SIZE - 1, SIZE - 1)))
    assert np.array_equal(closed.ravel(), steps <= math.ceil(30 / metres))


def test_the_flood_joins_the_cells_that_a_search_does():
    chance, terrain = (
        np.random.default_rng(0),
        Terrain(heights=np.zeros((5, 7)), cell_widths=np.ones(5), cell_height=1.0),
    )
    answers = set()
    for _ in range(60):
        closed = chance.random((5, 7)) < 0.4
        start, goal = map(tuple, chance.choice(np.argwhere(~closed), 2).tolist())
        trip = RouteProblem(terrain=terrain, closed=closed, start=start, goal=goal)
        plan = astar.solve(trip, Options(heuristic="zero"), Budget()).plan
        answers.add((is_joined(closed, start, goal, Budget()), plan is not None))
    assert answers == {(True, True), (False, False)}


def test_the_bundled_scenarios_do_what_they_say():
    for seed in range(2):
        assert emberplan.simulate("contained", seed=seed).contained
    assert emberplan.simulate("two-fires").contained
    assert play(replace(emberplan.load("escape").problem, minutes=180)).ending == "reached the edge"
    assert said(play(replace(emberplan.load("leader-dies").problem, minutes=20)), "HANDOVER")
