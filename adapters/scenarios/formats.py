"""Tells what a file is from its content, so that one of another format is called by its name."""

import re

_HEAD = 20_000  # characters, ample for any header
_TERRAIN = "name it under 'terrain:' in a route or wildfire scenario"
_PLAN = "'emberplan verify SCENARIO FILE' reads a plan or a result"

TRIPS = re.compile(r"\s*(version\s+[\d.]+\s+)?\d+[ \t]+[^\r\n]{1,500}\.map([ \t]+\d+){6}", re.IGNORECASE)

_BINARY = (
    (rb"II[*+]\0|MM\0[*+]", f"a TIFF or GeoTIFF; {_TERRAIN}"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0{4}|P[4-6]\s+[\d#]", "an image, not text"),
    (rb"%PDF-", "a PDF document, not plain text"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "an archive or an office document, not plain text"),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ", "a compressed file; unpack it first"),
    (rb"SQLite format 3\0", "a GeoPackage or another database, not text"),
    (rb"\0\0\x27\x0a", "a shapefile, not text"),
    (rb"\x93NUMPY|\x89HDF|CDF[\x01\x02]", "a file of binary arrays, not text"),
)
# These may hold the key `kind`, or a drawing of a map.
_OUTPUTS = (
    (r'\A\s*\{.*"log": *"emberplan sweep', "a sweep's log, not a scenario; it goes after 'sweep --out'"),
    (r'\A\s*\{.*"log": *"emberplan', "a campaign's log, not a scenario; it goes after 'check --out'"),
    (r'\A\s*[\[{](?=[\s\S]*"(solver|verdict)":)', f"a result, not a scenario; {_PLAN}"),
    (r"^Scenario: +.*\s+Status: +\w+ \(", f"a result, not a scenario; {_PLAN}"),
    (
        r'\A\s*\{[\s\S]*"type"\s*:\s*"(Feature(Collection)?|(Multi)?(Point|LineString|Polygon))"',
        "GeoJSON, not a scenario; a scenario may name it, as under 'avoid:'",
    ),
)
_HEADERS = (
    (r"\Atype\s+\w+\s+(height|width)\s+\d", f"a Moving AI map, not a scenario; {_TERRAIN}"),
    (
        r"\A(ncols|nrows|[xy]llc\w+|cellsize|north:)\s+-?\d",
        f"an ASCII grid of heights, not a scenario; {_TERRAIN}",
    ),
    (r"^\s*\(\s*define\s*\(", "PDDL, not a scenario"),
    (r"\AP[1-3]\s+(#.*\s+)*\d+\s+\d+\s", "an image, not a scenario"),
    (r"\A<[?!a-z]", "XML or HTML, not a scenario"),
    (r"\A(PROJC|GEOGC|GEODC|COMPD_C|LOCAL_C)R?S\[", "a map projection, not a scenario"),
    (r"^ROWS\s+N\s|^subject to\s*$|^solve\b.*;|^variables \{|^p (cnf|sp) \d", "a model, not a scenario"),
    (r"^(def \w+\(|import \w+|from [\w.]+ import )|\A#!/", "a program, not a scenario"),
    (r'\A(\[\s*)?\{\s*"', "JSON with no key 'kind', so not a scenario"),
    (r"\A\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d", "a log, not a scenario"),
)
_TABLE = "a CSV table, not a scenario"
_TWO_RECORDS = re.compile(r"^[^,;\t\n]*([,;\t]).*\n.*\1", re.MULTILINE)
_HEADINGS = re.compile(r'"?[a-z][\w "]*+([,;\t])(?:"?[a-z][\w "]*+\1?)++\n.*\1', re.IGNORECASE)
_FRAMED_ROW = re.compile(r"^\s*\|[TPF.# ]+\|\s*$", re.IGNORECASE | re.MULTILINE)
_RESCUE_ROW = re.compile(r"(?!# )(?=.*[TPF])[TPF.#\u2026|,;\s]+", re.IGNORECASE)
_BOARD_ROW = re.compile(
    r"""(?:[a-z ]+[:=])?(?:none|null|nil|blank|[-\d_.xb*?,;/|()\[\]{}'"\s\u00d7\u2500-\u257f])++""",
    re.IGNORECASE,
)
_MOST_BOARD_DIGITS = 200  # a start and a goal of 6 x 6, with room for mistakes


def binary_format(data: bytes) -> str | None:
    return next((name for sign, name in _BINARY if re.match(sign, data, re.DOTALL)), None)


def output_format(text: str) -> str | None:
    """For JSON and reports, which must be told apart before the text is taken for YAML."""
    ends = text if len(text) < 2 * _HEAD else text[:_HEAD] + text[-_HEAD:]
    return next((name for sign, name in _OUTPUTS if re.search(sign, ends, re.MULTILINE)), None)


def other_format(text: str, suffix: str) -> str | None:
    """For text that is not YAML. None if it may be a rescue map or a board."""
    head = "\n".join(text.lstrip()[:_HEAD].splitlines())
    if "\0" in head:
        return "a binary file, not text"
    if _FRAMED_ROW.search(head):  # any title may stand above a frame
        return None
    if TRIPS.match(head) or suffix == ".scen":
        return "a Moving AI list of trips; give the file's name to 'emberplan check', which takes them all"
    for sign, name in _HEADERS:
        if re.search(sign, head, re.IGNORECASE | re.MULTILINE):
            return name
    if _has_rescue_row(head) or (is_board(head) and not _HEADINGS.match(head)):
        return None
    if suffix in (".csv", ".tsv") or _TWO_RECORDS.search(head):
        return _TABLE
    if _digits_in_rows(head) > _MOST_BOARD_DIGITS:
        return "a table of numbers, not a scenario; a board is at most 6 x 6, and heights go under 'terrain:'"
    return "a log, not a scenario" if suffix == ".log" else None


def is_board(text: str) -> bool:
    """Rows of numbers, as truck sorting has and no rescue map does."""
    head = text[:_HEAD]
    return not _has_rescue_row(head) and 3 <= _digits_in_rows(head) <= _MOST_BOARD_DIGITS


def _has_rescue_row(text: str) -> bool:
    return any(_RESCUE_ROW.fullmatch(line.strip()) for line in text.splitlines())


def _digits_in_rows(text: str) -> int:
    bare = (re.split("#|//", line)[0] for line in text.splitlines())
    return sum(sum(map(str.isdecimal, line)) for line in bare if _BOARD_ROW.fullmatch(line))
