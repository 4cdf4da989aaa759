"""A run as a file to take away: its record, tables of its figures, or a report with the charts."""

from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.lab.results.totals import Results

SUFFIXES = (".json", ".csv", ".html")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise MemlabError(f"{path.name} must end in .json (the record), .csv (the figures) or .html (the report).")


def content_for(path: Path, results: Results) -> str:
    """Write one run in the format that the file's suffix names."""
    from memlab.lab.archive import to_json
    from memlab.lab.reports.csv_tables import strategies_csv
    from memlab.lab.reports.html import html_report

    check_suffix(path)
    suffix = path.suffix.lower()
    if suffix == ".json":
        return to_json(results.records[0])
    return strategies_csv(results) if suffix == ".csv" else html_report(results)
