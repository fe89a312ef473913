"""Builds documents in GPX 1.1."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def new_gpx() -> Element:
    return Element("gpx", version="1.1", creator="emberplan", xmlns="http://www.topografix.com/GPX/1/1")


def add(parent: Element, tag: str, **texts: str) -> Element:
    """With a child for each text, in their order. XML cannot hold control characters, even escaped."""
    element = ElementTree.SubElement(parent, tag)
    for name, text in texts.items():
        ElementTree.SubElement(element, name).text = "".join(
            one if one.isprintable() else " " for one in text
        )
    return element


def add_point(parent: Element, tag: str, point: Sequence[float], **texts: str) -> None:
    """GPX's longitudes run from -180 to just below 180."""
    lon, lat = point
    lon = lon if -180 <= lon < 180 else (lon + 180) % 360 - 180
    add(parent, tag, **texts).attrib = {"lat": f"{lat:.8f}", "lon": f"{lon:.8f}"}


def as_text(gpx: Element) -> str:
    ElementTree.indent(gpx)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(gpx, encoding="unicode")
