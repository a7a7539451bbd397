"""Prints a report's tables."""

import textwrap

from rich import box
from rich.console import Console
from rich.table import Column, Table

from wikimend_training.evaluation.report import Report
from wikimend_training.evaluation.tables import headline, tables

_HEADER_WIDTH = 6


def print_report(report: Report) -> None:
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 160  # A file has no right edge to squeeze the columns against.
    console.print(headline(report))
    for table in tables(report):
        # Headers break at their spaces, which keeps a table within 80 columns.
        numbers = [Column(_stacked(name), justify="right", no_wrap=True) for name in table.columns[1:]]
        names = Column(table.columns[0], overflow="fold")
        shown = Table(names, *numbers, box=box.HORIZONTALS, padding=0, show_edge=False)
        for heading, rows in table.sections.items():
            if heading:
                shown.add_row(heading, style="bold")
            for row in rows:
                shown.add_row(*row)
            shown.add_section()
        console.print(f"\n{table.title}", style="bold")
        console.print(shown)
        console.print(table.caption, style="dim")


def _stacked(header: str) -> str:
    return textwrap.fill(header, _HEADER_WIDTH, break_long_words=False)
