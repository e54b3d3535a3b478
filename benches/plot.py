"""Draws docs/images/speed.svg from the first table of docs/benchmarks.md. Needs matplotlib."""

from itertools import dropwhile, takewhile
from pathlib import Path
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"
BAR = 0.38


class Row(NamedTuple):
    """The times of one set in milliseconds, as means over its copies."""

    name: str
    peer: str
    peer_ms: float
    cagesat_ms: float


def parse_mean(cell: str) -> float:
    times = [float(time.replace(",", "")) for time in cell.split("/")]
    return sum(times) / len(times)


def read_rows(page: str) -> list[Row]:
    from_table = dropwhile(lambda line: not line.startswith("|"), page.splitlines())
    _header, _rule, *lines = takewhile(lambda line: line.startswith("|"), from_table)
    table = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return [
        Row(name, peer, parse_mean(peer_ms), parse_mean(cagesat_ms))
        for name, _, peer, peer_ms, cagesat_ms, _ in table
    ]


def draw_plot(rows: list[Row]) -> Figure:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    positions = range(len(rows))
    peer_ms = axes.barh(
        [y - BAR / 2 for y in positions], [r.peer_ms for r in rows], BAR, color="0.7"
    )
    cagesat_ms = axes.barh(
        [y + BAR / 2 for y in positions], [r.cagesat_ms for r in rows], BAR, color="tab:blue"
    )
    axes.bar_label(peer_ms, [row.peer for row in rows], padding=3)
    axes.bar_label(cagesat_ms, ["cagesat"] * len(rows), padding=3)
    axes.set_yticks(positions, [row.name for row in rows])
    axes.set(xscale="log", xlim=(10, 100_000), xlabel="Milliseconds for the set, on one thread")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    return figure


if __name__ == "__main__":
    # Text stays text, and the same table gives the same bytes.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "cagesat"}):
        plot = draw_plot(read_rows((DOCS / "benchmarks.md").read_text(encoding="utf-8")))
        plot.savefig(DOCS / "images" / "speed.svg", metadata={"Date": None, "Creator": None})
