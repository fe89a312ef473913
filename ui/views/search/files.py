"""What `solve --search` writes, by the file's suffix."""

from pathlib import Path

from ....adapters.outputs.csv_files import table_of, write_csv
from ....adapters.outputs.output_kinds import OutputKind, kind_by_suffix
from ....adapters.outputs.result_files import check_outputs, write_text
from ....core.errors import ScenarioError
from ....core.searches import SearchRecord
from .page import search_page
from .table import COLUMNS, rows_of


def kind_of_search_file(file: Path) -> OutputKind:
    if file.suffix.lower() not in (".csv", ".html"):
        raise ScenarioError(f"{file}: a search is written as .csv or .html")
    return table_of(COLUMNS) if file.suffix.lower() == ".csv" else kind_by_suffix(file)


def write_search(file: Path, record: SearchRecord) -> None:
    if file.suffix.lower() == ".csv":
        write_csv(file, COLUMNS, (list(row.values()) for row in rows_of(record)))
    else:
        write_text(file, search_page(record))


def save(file: Path, record: SearchRecord) -> None:
    check_outputs([(file, kind_of_search_file(file))], [record.scenario])
    write_search(file, record)
