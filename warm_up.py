"""`python -m emberplan.warm_up` fills Numba's cache, so that no later solve waits for a compile."""

from .ui.cli.process import run_as_process


def _town(groups: int, trucks: int, seats: int, turns: int = 1) -> dict[str, object]:
    """Its roads branch out from the shelter, with a group at each junction."""
    places = range(1, groups + 1)
    return {
        "kind": "evacuation",
        "roads": [{"from": f"{at}", "to": f"{at // 2}", "seconds": 60 * (turns + at % 2)} for at in places],
        "people": [{"at": f"{at}"} for at in places],
        "trucks": [{"at": "0", "seats": seats}] * trucks,
        "shelters": ["0"],
    }


def warm_up() -> None:
    from .adapters.kernel import Kernel
    from .checking.certifying import certify
    from .checking.solving import solve
    from .kinds import KINDS

    Kernel.interpreted_seconds_left = 0.0
    for kind in KINDS.values():
        kind.warm_up()
    for example in ("crossing", "leave-behind"):  # in one trucks meet, and in the other the fire spreads
        for method in ("branch-and-price", "staged"):
            solve(example, method=method)
    solve("assignment", method="staged")  # here it lists routes
    gate = {"closed": [[0, 1]], "from": 1, "to": 2}
    solve({"kind": "rescue", "map": ["T.P"], "constraints": [gate]}, method="branch-and-price")
    # One tour, a fine clock, a list of routes, and enough trucks for dives.
    for town in (_town(20, 1, 20), _town(2, 2, 1, turns=20_000), _town(7, 2, 2), _town(36, 36, 1)):
        solve(town, method="branch-and-price", time_limit=2)
    certify("ridge")  # the checker, and an evacuation's compiler and referee, have kernels of their own
    solve("ridge", time_limit=1e-9)  # the greedy plan


if __name__ == "__main__":
    run_as_process(__name__, "warm_up")
