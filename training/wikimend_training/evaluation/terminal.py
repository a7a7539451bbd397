"""Prints a report's tables."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from wikimend_training.evaluation.report import Report
from wikimend_training.evaluation.tables import headline, tables


def print_report(report: Report) -> None:
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 160  # A file has no right edge to squeeze the columns against.
    console.print(headline(report))
    for table in tables(report):
        columns = [
            Column(name, justify="left" if number < table.text_columns else "right", overflow="fold")
            for number, name in enumerate(table.columns)
        ]
        shown = Table(*columns, box=box.HORIZONTALS, collapse_padding=True, pad_edge=False)
        for section in table.sections:
            for row in section:
                shown.add_row(*row)
            shown.add_section()
        console.print(f"\n{table.title}", style="bold")
        console.print(shown)
        console.print(table.caption, style="dim")
