"""A table of estimates as bars with their intervals."""

import io

from skeptree.evaluation.metrics.statistics import Estimate
from skeptree.evaluation.report.table import PUBLISHED, Table
from skeptree.render.escape import one_line

_STYLE = {"text.parse_math": False, "svg.hashsalt": "skeptree", "font.size": 9}


def bars(table: Table) -> bytes:
    """An SVG. Published figures are hatched outlines, in the colour of their method."""
    import matplotlib
    from matplotlib.figure import Figure

    names = [one_line(str(row[0])) for row in table.rows]
    methods = list(dict.fromkeys(name.removesuffix(PUBLISHED) for name in names))
    palette = matplotlib.colormaps["tab10" if len(methods) <= 10 else "tab20"]
    width = 0.8 / len(table.rows)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(9, max(3.2, 0.22 * len(names))))
        axes = figure.subplots()
        for place, (name, row) in enumerate(zip(names, table.rows, strict=True)):
            colour = palette(methods.index(name.removesuffix(PUBLISHED)) % palette.N)
            cells = {
                column - 0.4 + (place + 0.5) * width: cell if isinstance(cell, Estimate) else Estimate(cell)
                for column, cell in enumerate(row[1:])
                if isinstance(cell, Estimate | float | int)
            }
            if not cells:
                continue
            hatch = "////" if name.endswith(PUBLISHED) else None
            heights = [cell.mean for cell in cells.values()]
            face = "white" if hatch else colour
            axes.bar(list(cells), heights, width, label=name, color=face, edgecolor=colour, hatch=hatch)
            for x, cell in cells.items():
                if cell.low is not None and cell.high is not None:
                    axes.plot([x, x], [cell.low, cell.high], color="#222", linewidth=0.8)
        axes.set_xticks(range(len(table.columns) - 1), table.columns[1:])
        axes.set(xlim=(-0.5, len(table.columns) - 1.5), ylim=(0, max(1, axes.get_ylim()[1])))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        drawn = io.BytesIO()
        figure.savefig(drawn, format="svg", bbox_inches="tight", metadata={"Date": None})
    return drawn.getvalue()
