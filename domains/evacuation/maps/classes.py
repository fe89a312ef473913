"""The classes of road that carry cars, in OpenStreetMap's, Geofabrik's and TIGER's words."""

import re

from .tags import Tags, words

CLASS_FIELDS = ("highway", "fclass", "mtfcc")
USUAL_SPEEDS = {  # km/h
    "motorway": 100,
    "trunk": 80,
    "primary": 60,
    "secondary": 50,
    "tertiary": 40,
    "unclassified": 40,
    "residential": 30,
    "service": 20,
    "track": 15,
    "living_street": 10,
    "default": 30,  # a road with no class
}
_TIGER = {
    "s1100": "motorway",
    "s1200": "secondary",
    "s1400": "residential",
    "s1500": "track",
    "s1630": "motorway_link",
    "s1640": "service",
    "s1730": "service",
    "s1740": "service",
    "s1780": "service",
}
_NOT_FOR_CARS = {"footway", "path", "steps", "cycleway", "bridleway", "pedestrian", "corridor", "platform"}
_NOT_FOR_CARS |= {"elevator", "construction", "proposed", "abandoned"}


def classes_of(tags: Tags) -> list[str]:
    return next((list(dict.fromkeys(words(tags, key))) for key in CLASS_FIELDS if key in tags), [])


def lineage(name: str) -> tuple[str, str, str]:
    """The names that a class answers to, from its own to the most general."""
    usual = _TIGER.get(name, name)
    return name, usual, re.sub(r"_(link|grade\d)$", "", usual)


def is_well_known(name: str) -> bool:
    return lineage(name)[-1] in USUAL_SPEEDS.keys() | _NOT_FOR_CARS
