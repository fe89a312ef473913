"""What a workbook shows for a number, such as 0412 345 678 for 412345678. Calamine gives only the value."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from ...core.errors import ScenarioError

Shown = dict[tuple[int, int], str]  # by line, from 1, and column, from 0

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
_AT_MOST = re.compile(r"\[<=(\d+)\]")  # as in Excel's own formats for phone numbers
_PLACES, _PLAIN = ("0", "#", "?"), "+-() $"


def shown_numbers(file: Path, sheet: str) -> Shown:
    """Of an .ods file all numbers. Of .xlsx and .xlsm, whole ones whose format is a pattern of digits."""
    read = {".xlsx": _of_excel, ".xlsm": _of_excel, ".ods": _of_ods}.get(file.suffix.lower())
    if read is None or not zipfile.is_zipfile(file):
        return {}
    try:
        with zipfile.ZipFile(file) as archive:
            return read(archive, sheet)
    except (ElementTree.ParseError, expat.ExpatError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise ScenarioError(f"cannot be read as a workbook: {error}; save it as CSV") from None


def in_pattern(digits: str, code: str) -> str | None:
    """None unless the format only pads the digits, and sets text among them."""
    sections = code.split(";")
    limit = _AT_MOST.match(code)
    tokens = _TOKEN.findall(sections[bool(limit and sections[1:] and int(digits) > int(limit[1]))])
    places, shown = sum(token in _PLACES for token in tokens), []
    for token in reversed(tokens):
        if token in _PLACES:
            places -= 1
            taken = digits[-1:] if places else digits
            shown.append(taken or "0" * (token == "0"))
            digits = digits.removesuffix(taken)
        elif token[0] in '"\\' or token in _PLAIN:
            shown.append(token.strip('"').removeprefix("\\"))
        elif token[0] not in "[_*":
            return None
    return None if digits else "".join(reversed(shown)).strip()


def _of_excel(archive: zipfile.ZipFile, sheet: str) -> Shown:
    def part(name: str) -> Element:
        return ElementTree.fromstring(archive.read(name[1:] if name.startswith("/") else f"xl/{name}"))

    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = part("styles.xml")
    codes = {one.get("numFmtId"): one.get("formatCode") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
    by_style = {
        str(at): codes.get(one.get("numFmtId")) for at, one in enumerate(styles.iterfind("{*}cellXfs/*"))
    }
    if not any(by_style.values()):
        return {}
    listed = {one.get("name"): one for one in part("workbook.xml").iterfind("{*}sheets/*")}[sheet]
    links = [link for key, link in listed.items() if key.endswith("}id")]
    targets = {one.get("Id"): one.attrib["Target"] for one in part("_rels/workbook.xml.rels")}
    shown = {}
    for cell in (cell for link in links for cell in part(targets[link]).iterfind("{*}sheetData/*/*[@r]")):
        code, digits = by_style.get(cell.get("s", "0")), cell.findtext("{*}v", "").removesuffix(".0")
        if code and cell.get("t", "n") == "n" and digits.isdecimal() and (text := in_pattern(digits, code)):
            letters = cell.attrib["r"].rstrip("0123456789")
            column = sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))
            shown[int(cell.attrib["r"].removeprefix(letters)), column - 1] = text
    return shown


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Shown:
    """The file holds the text beside the value, and equal neighbours only once."""
    tree, parser = ElementTree.TreeBuilder(), expat.ParserCreate()  # it goes by prefixes, as Calamine does
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.Parse(archive.read("content.xml"), True)
    tables = tree.close().iter("table:table")
    shown, line = Shown(), 1
    for row in {table.get("table:name"): table for table in tables}[sheet].iter("table:table-row"):
        column, height = 0, int(row.get("table:number-rows-repeated", 1))
        for cell in row:
            width = int(cell.get("table:number-columns-repeated", 1))
            text = "".join(one.text or "" for one in cell if one.tag == "text:p").strip()
            if text and cell.get("office:value"):
                shown |= {
                    (line + down, column + across): text for down in range(height) for across in range(width)
                }
            column += width
        line += height
    return shown
