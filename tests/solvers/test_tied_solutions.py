"""Column generation ends where many solutions of the master problem tie with the best plan."""

import emberplan


def test_subset_rows_do_not_come_and_go_for_ever():
    alike = [{"at": "hall", "count": count, "priority": 3} for count in (2, 2, 2, 2, 1)]
    town = {
        "kind": "evacuation",
        "roads": [{"from": "depot", "to": "hall", "seconds": 51}],
        "people": [*alike, {"at": "hall", "count": 2, "priority": 3, "wheelchairs": 1, "boarding": 6}],
        "trucks": [
            {"at": "depot", "seats": 6, "ready": 1},
            {"at": "depot", "seats": 6, "wheelchairs": 2},
            {"at": "hall", "seats": 2, "wheelchairs": 3, "ready": 7},
        ],
        "shelters": [{"at": "hall", "capacity": 8}],
    }
    result = emberplan.solve(town, method="branch-and-price", time_limit=20)
    assert result.status is emberplan.Status.OPTIMAL
    assert (result.lost, result.cost, result.length) == (9, 72, 5)
