"""`python -m emberplan.warm_up` fills Numba's cache, so that no later solve waits for a compile."""

from .ui.cli.process import run_as_process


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
    gate = {"closed": [[0, 1]], "from": 1, "to": 2}
    solve({"kind": "rescue", "map": ["T.P"], "constraints": [gate]}, method="branch-and-price")
    tour = {"roads": [{"from": "a", "to": "b", "seconds": 60}], "trucks": [{"at": "a"}], "shelters": ["a"]}
    solve({"kind": "evacuation", "people": [{"at": "b"}] * 20, **tour}, method="branch-and-price")
    fleet = {"people": [{"at": "b"}] * 36, "trucks": [{"at": "a", "seats": 1}] * 36}  # enough for dives
    solve({"kind": "evacuation", **tour, **fleet}, method="branch-and-price", time_limit=2)
    certify("ridge")  # the checker, and an evacuation's compiler and referee, have kernels of their own


if __name__ == "__main__":
    run_as_process(__name__, "warm_up")
