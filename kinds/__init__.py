"""The one table of kinds: each one's schema, methods, referee, views and jobs."""

from typing import Any

from ..core.budget import Budget
from ..core.lazy import Lazy, loaded
from .row import CPSAT, Kind, Method, Planning, Views

__all__ = ["CPSAT", "KINDS", "Kind", "Method", "Planning", "Views"]

_RESCUE = Kind(
    schema=Lazy("domains.rescue.schema:RescueSchema"),
    outline=Lazy("ui.views.outlines:rescue"),
    generator=Lazy("domains.rescue.generating:GENERATOR"),
    spell_out=Lazy("domains.rescue.writing:spelled_out"),
    first_trucks=lambda problem, count: problem.with_first_trucks(count),
    planning=Planning(
        compile=Lazy("domains.rescue.compiler:compile_rescue"),
        methods=(
            Method(
                name="a-star",
                solver="astar",
                solve=Lazy("astar.rescue:solve"),
                resumer=Lazy("astar.rescue.resuming:Resumer"),
                fits=Lazy("astar.rescue:fits"),
                heuristics=("tours", "nearest", "zero"),
                takes_user_heuristic=True,
            ),
            Method(
                name="branch-and-price",
                solver="astar",
                solve=Lazy("solvers.branch_and_price.rescue:solve"),
                resumer=Lazy("solvers.branch_and_price.rescue.resuming:Resumer"),
                heuristics=("prices",),
            ),
            Method(
                name="whole-model",
                solver=CPSAT,
                solve=Lazy("solvers.cpsat.rescue.whole_model:solve"),
                fits=Lazy("solvers.cpsat.rescue.whole_model:fits"),
            ),
            Method(name="staged", solver=CPSAT, solve=Lazy("solvers.cpsat.rescue.staged:solve")),
        ),
        referee=Lazy("domains.rescue.referee:score"),
        task_fault=Lazy("domains.rescue.task_check:task_fault"),
        explain_no_plan=Lazy("domains.rescue.cut_off:explain_no_plan"),
        add_figures=Lazy("domains.rescue.figures:with_people"),
        state_viewer=Lazy("domains.rescue.state_view:viewer"),
        plan_reader=Lazy("domains.rescue.plan_text:READER"),
        openings=Lazy("domains.rescue.reviewing:RescueOpenings"),
        auditor=Lazy("astar.rescue.audited:auditor"),
        plain_model=Lazy("solvers.cpsat.rescue.export:plain_model"),
        open_model=Lazy("solvers.cpsat.rescue.open_model:Handles"),
        model_writers={
            ".mps": Lazy("solvers.cpsat.rescue.linear_export:mps"),
            ".lp": Lazy("solvers.cpsat.rescue.linear_export:lp"),
            ".mzn": Lazy("domains.rescue.languages.minizinc:write_model"),
            ".pddl": Lazy("domains.rescue.languages.pddl:write_model"),
        },
        solution_readers=(
            Lazy("domains.rescue.linear_solution:read"),
            Lazy("domains.rescue.languages.minizinc_output:read_output"),
            Lazy("domains.rescue.languages.pddl:read_plan"),
        ),
        require_linear_room=Lazy("solvers.cpsat.rescue.linear_export:require_room_at_any_horizon"),
    ),
    views=Views(
        text=Lazy("ui.views.rescue:VIEW"),
        film=Lazy("ui.views.films.rescue:film"),
        scenes=Lazy("ui.views.search.rescue:RescueScenes"),
        plot=Lazy("ui.views.plots.plans:plot_paths"),
    ),
    warm_ups=(
        Lazy("astar.rescue:warm_up"),
        Lazy("solvers.branch_and_price.rescue:warm_up"),
        Lazy("solvers.cpsat.rescue.warming:warm_up"),
    ),
)

_EVACUATION = Kind(
    schema=Lazy("domains.evacuation.schema:EvacuationSchema"),
    outline=Lazy("ui.views.outlines:evacuation"),
    spell_out=Lazy("domains.evacuation.writing:spelled_out"),
    first_trucks=lambda problem, count: problem.with_first_trucks(count),
    generator=Lazy("domains.evacuation.generating:GENERATOR"),
    planning=Planning(
        compile=Lazy("domains.evacuation.compiler:compile_evacuation"),
        methods=(
            Method(
                name="a-star",
                solver="astar",
                solve=Lazy("astar.evacuation:solve"),
                fits=Lazy("astar.evacuation:fits"),
                heuristics=("nearest", "zero"),
            ),
            Method(
                name="branch-and-price",
                solver="astar",
                solve=Lazy("solvers.branch_and_price.evacuation:solve"),
                heuristics=("prices",),
            ),
            Method(
                name="whole-model",
                solver=CPSAT,
                solve=Lazy("solvers.cpsat.evacuation.whole_model:solve"),
                fits=Lazy("solvers.cpsat.evacuation.whole_model:fits"),
            ),
            Method(name="staged", solver=CPSAT, solve=Lazy("solvers.cpsat.evacuation.staged:solve")),
        ),
        referee=Lazy("domains.evacuation.referee:score"),
        plain_model=Lazy("solvers.cpsat.evacuation.export:plain_model"),
        model_writers={
            ".mps": Lazy("solvers.cpsat.evacuation.linear_export:mps"),
            ".lp": Lazy("solvers.cpsat.evacuation.linear_export:lp"),
        },
        solution_readers=(Lazy("domains.evacuation.linear_solution:read"),),
        task_fault=Lazy("domains.evacuation.task_check:task_fault"),
        explain_no_plan=Lazy("domains.evacuation.obstacles:explain_no_plan"),
        add_figures=Lazy("domains.evacuation.figures:with_people"),
        warnings=Lazy("domains.evacuation.assumptions:warnings_of"),
        plan_reader=Lazy("domains.evacuation.plan_text:READER"),
    ),
    views=Views(
        text=Lazy("ui.views.evacuation:VIEW"),
        plot=Lazy("ui.views.plots.evacuation:plot_evacuation"),
        page=Lazy("ui.views.evacuation_page:page"),
        exporter=Lazy("domains.evacuation.exports:exporter"),
    ),
    warm_ups=(
        Lazy("solvers.branch_and_price.evacuation:warm_up"),
        Lazy("solvers.cpsat.evacuation.warming:warm_up"),
    ),
)

_CONVOY = Kind(
    schema=Lazy("domains.convoy.schema:ConvoySchema"),
    outline=Lazy("ui.views.outlines:convoy"),
    generator=Lazy("domains.convoy.generating:GENERATOR"),
    spell_out=Lazy("domains.convoy.schema:spelled_out"),
    planning=Planning(
        methods=(
            Method(
                name="a-star",
                solver="astar",
                solve=Lazy("astar.convoy:solve"),
                resumer=Lazy("astar.convoy.resuming:Resumer"),
                heuristics=("auto", "linear-conflict", "manhattan", "misplaced", "zero"),
                takes_user_heuristic=True,
            ),
            Method(
                name="ida-star",
                solver="astar",
                solve=Lazy("astar.convoy.deepening:solve"),
                resumer=Lazy("astar.convoy.resuming:Resumer"),
                heuristics=("auto",),
            ),
            Method(name="whole-model", solver=CPSAT, solve=Lazy("solvers.cpsat.convoy:solve")),
        ),
        referee=Lazy("domains.convoy.referee:score"),
        explain_no_plan=Lazy("domains.convoy.parity:explain_no_plan"),
        plan_reader=Lazy("domains.convoy.plan_text:READER"),
        openings=Lazy("domains.convoy.reviewing:ConvoyOpenings"),
        auditor=Lazy("astar.convoy.audited:auditor"),
        plain_model=Lazy("solvers.cpsat.convoy:plain_model"),
        model_writers={".pddl": Lazy("domains.convoy.pddl:write_model")},
        models_without_horizon=(".pddl",),
        solution_readers=(Lazy("domains.convoy.pddl:read_plan"),),
    ),
    views=Views(
        text=Lazy("ui.views.convoy:VIEW"),
        film=Lazy("ui.views.films.convoy:film"),
        scenes=Lazy("ui.views.search.convoy:ConvoyScenes"),
        plot=Lazy("ui.views.plots.plans:plot_boards"),
    ),
    warm_ups=(Lazy("astar.convoy.deepening:warm_up"),),
)

_PARKING = Kind(
    schema=Lazy("domains.parking.schema:ParkingSchema"),
    outline=Lazy("ui.views.outlines:parking"),
    generator=Lazy("domains.parking.generating:GENERATOR"),
    spell_out=Lazy("domains.parking.schema:spelled_out"),
    planning=Planning(
        methods=(
            Method(
                name="min-conflicts",
                solver="min-conflicts",
                solve=Lazy("solvers.local_search.parking:solve"),
                own_options=("tries", "restarts", "start"),
            ),
            Method(name="whole-model", solver=CPSAT, solve=Lazy("solvers.cpsat.parking:solve")),
        ),
        referee=Lazy("domains.parking.referee:score"),
        explain_no_plan=Lazy("domains.parking.rules:explain_no_plan"),
        plans_have_length=False,
        plan_reader=Lazy("domains.parking.plan_text:READER"),
        plain_model=Lazy("solvers.cpsat.parking:plain_model"),
    ),
    views=Views(
        text=Lazy("ui.views.parking:VIEW"),
        film=Lazy("ui.views.films.parking:film"),
        plot=Lazy("ui.views.plots.plans:plot_lot"),
    ),
    warm_ups=(Lazy("solvers.local_search.parking:warm_up"),),
)

_ROUTE_METHODS = (
    Method(
        name="a-star",
        solver="astar",
        solve=Lazy("astar.route:solve"),
        heuristics=("terrain", "zero"),
        takes_user_heuristic=True,
    ),
    Method(name="whole-model", solver=CPSAT, solve=Lazy("solvers.cpsat.route:solve")),
    Method(name="greedy", solver="greedy", solve=Lazy("solvers.local_search.route.greedy:solve")),
    Method(name="annealing", solver="annealing", solve=Lazy("solvers.local_search.route.annealing:solve")),
)
_ROUTE = Kind(
    schema=Lazy("domains.route.schema:RouteSchema"),
    outline=Lazy("ui.views.outlines:route"),
    generator=Lazy("domains.route.generating:GENERATOR"),
    planning=Planning(
        methods=_ROUTE_METHODS,
        too_large_for_cpsat=Lazy("solvers.cpsat.route:is_too_large"),
        referee=Lazy("domains.route.referee:score"),
        explain_no_plan=Lazy("domains.route.cut_off:explain_no_plan"),
        costs_are_measured=True,
        add_figures=Lazy("domains.route.figures:with_figures"),
        plan_reader=Lazy("domains.route.plan_text:READER"),
        auditor=Lazy("astar.route.audited:auditor"),
        plain_model=Lazy("solvers.cpsat.route:plain_model"),
    ),
    views=Views(
        text=Lazy("ui.views.route:VIEW"),
        film=Lazy("ui.views.films.route:film"),
        page=Lazy("ui.views.ground_pages.route:page"),
        scenes=Lazy("ui.views.search.route:RouteScenes"),
        plot=Lazy("ui.views.plots.route:plot_route"),
        exporter=Lazy("domains.route.exports:exporter"),
    ),
    warm_ups=(Lazy("astar.route:warm_up"),),
)


def _simulate_wildfire(problem: Any, seed: int, budget: Budget) -> Any:
    """Its workers find their way with the route kind's own solvers."""
    from ..domains.wildfire.simulation import run

    routers = {method.solver: loaded(method.solve) for method in _ROUTE_METHODS if method.solver != CPSAT}
    return run(problem, routers, seed, budget)


_WILDFIRE = Kind(
    schema=Lazy("domains.wildfire.schema:WildfireSchema"),
    outline=Lazy("ui.views.outlines:wildfire"),
    simulate=_simulate_wildfire,
    warm_ups=(Lazy("domains.wildfire.simulation:warm_up"),),
)

KINDS = {
    "rescue": _RESCUE,
    "convoy": _CONVOY,
    "parking": _PARKING,
    "route": _ROUTE,
    "wildfire": _WILDFIRE,
    "evacuation": _EVACUATION,
}
