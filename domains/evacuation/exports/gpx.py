"""A plan for a GPS receiver: each driver's stops as waypoints and a route, and the way as a track."""

from collections import defaultdict
from pathlib import Path

from ....adapters.outputs.gpx_files import add, add_point, as_text, new_gpx
from ....adapters.outputs.result_files import write_text
from ....core.replans import done_until
from ....core.results import Result
from ..titles import title
from .rows import BETWEEN_SENTENCES, Row


def write_gpx(file: Path, result: Result, features: list[Row]) -> None:
    """GPX fixes the order of all elements, and so of the keywords here."""
    stops, trips, others = defaultdict[str, list[Row]](list), defaultdict[str, list[Row]](list), []
    for feature in features:
        about = feature["properties"]
        if "truck" in about:
            by_truck = trips if about["feature"] == "trip" else stops
            by_truck[title("truck", about["truck"], about["truck_name"])].append(feature)
        else:
            others.append(feature)
    gpx, now = new_gpx(), done_until(result)
    remarks = [f"status {result.status}", *(result.warnings or ())]
    add(gpx, "metadata", name=result.name, desc=BETWEEN_SENTENCES.join(remarks))
    for day in stops.values():
        for order, stop in enumerate(day):
            add_point(gpx, "wpt", stop["geometry"]["coordinates"], **_of_stop(order, stop["properties"], now))
    for other in others:
        add_point(gpx, "wpt", other["geometry"]["coordinates"], **_of_other(other["properties"]))
    for truck in trips:
        route = add(gpx, "rte", name=truck)
        for order, stop in enumerate(stops[truck]):
            add_point(
                route, "rtept", stop["geometry"]["coordinates"], **_of_stop(order, stop["properties"], now)
            )
    for truck, day in trips.items():
        track = add(gpx, "trk", name=truck)
        for line in (trip["geometry"] for trip in day):
            for part in [line["coordinates"]] if line["type"] == "LineString" else line["coordinates"]:
                segment = add(track, "trkseg")
                for point in part:
                    add_point(segment, "trkpt", point)
    write_text(file, as_text(gpx) + "\n")


def _of_stop(order: int, stop: Row, now: int) -> dict[str, str]:
    """Stops are numbered as on the driver's sheet. GPX's own times need a date, so these are words."""
    kind, facts = stop["stop"], []
    if stop.get("stranded"):
        facts.append("stranded")
    else:
        for event in ("arrive",) if kind == "breakdown" else ("arrive", "leave"):
            if (minute := stop.get(f"{event}_min")) is not None:
                facts.append(f"{event} at {stop.get(f'{event}_time') or f'minute {minute:.10g}'}")
    if stop.get("people"):
        facts.append(f"{stop['people']} {'off' if kind == 'shelter' else 'on'}")
    if stop.get("wheelchairs"):
        facts.append(f"wheelchairs {stop['wheelchairs']}")
    facts.append(f"load {stop['load']}")
    if kind != "start" and stop["turn"] <= now:
        facts.append("done")
    what = kind if stop.get("number") is None else stop["name"] or f"{kind} {stop['number']}"
    name = f"T{stop['truck']} {what}" if kind == "start" else f"T{stop['truck']}-{order} {what}"
    return {"name": name, "desc": ", ".join(facts), "type": kind}


def _of_other(about: Row) -> dict[str, str]:
    kind = about["feature"]
    if kind == "left behind":
        name = f"left behind: {title('group', about['number'], about['name'])}"
        return {"name": name, "desc": f"count {about['people']}: {about['reason']}", "type": kind}
    return {"name": title(kind, about["number"], about["name"]), "type": kind}
