"""A report as one HTML file, with its plots inside."""

import io
from collections.abc import Iterable, Mapping
from importlib.resources import files

from jinja2 import Environment
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wikimend_training.evaluation.report import Report
from wikimend_training.evaluation.tables import headline, tables

_Lines = Mapping[str, Iterable[tuple[float, float]]]
_ENOUGH_ROWS_FOR_A_POINT = 10


def render_page(report: Report) -> str:
    template = Environment(autoescape=True).from_string(
        files(__package__).joinpath("page.html").read_text("utf-8")
    )
    return template.render(headline=headline(report), tables=tables(report), plots=_plots(report))


def _plots(report: Report) -> dict[str, str]:
    systems = report.systems.values()
    coverage = _axes(
        {system.title: system.precision_by_coverage for system in systems},
        "Share of rows answered",
        "Precision",
    )
    coverage.set_xlim(0, 1.02)
    bins = {
        system.title: [
            (part.mean_confidence, part.share_right)
            for part in system.reliability
            if part.rows >= _ENOUGH_ROWS_FOR_A_POINT
        ]
        for system in systems
    }
    reliability = _axes(bins, "Confidence", "Share right")
    reliability.plot([0, 1], [0, 1], color="grey", linestyle=":", zorder=0)
    plots = {"Precision against coverage": coverage, "Reliability": reliability}
    if report.learning_curve:
        curves = {
            system.title: [(run.training_rows, run.micro_f[name]) for run in report.learning_curve]
            for name, system in report.systems.items()
        }
        plots["Learning curve"] = _axes(curves, "Training rows", "Micro F")
    return {title: _svg(axes) for title, axes in plots.items()}


def _axes(lines: _Lines, x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(5.2, 4.6), layout="constrained").add_subplot(
        xlabel=x_label, ylabel=y_label, ylim=(0, 1.02)
    )
    for number, (title, points) in enumerate(lines.items()):
        pairs = list(points)
        axes.plot(
            [x for x, _ in pairs],
            [y for _, y in pairs],
            label=title,
            color=colormaps["tab10"](number % 10),
            linestyle="-" if number < 10 else "--",
            marker="o" if len(pairs) <= 10 else "",
            markersize=4,
        )
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize="small")
    return axes


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "<svg" + text.getvalue().partition("<svg")[2]
