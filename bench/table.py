"""Tables of results, as Markdown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod


def geometric_mean(values: Sequence[float]) -> float:
    """Unlike the one in `statistics`, this allows a zero."""
    return float(prod(values) ** (1 / len(values)))


@dataclass(frozen=True)
class Column:
    heading: str
    style: str = "{:.2f}"
    overall: Callable[[Sequence[float]], float] | None = None  # Makes the last row's cell.


SPEED_UP = Column("Speed-up", "{:.1f}x", geometric_mean)
PEAK_MB = Column("MB", "{:.0f}", max)


@dataclass
class Table:
    title: str
    method: str
    columns: Sequence[Column]
    rows: dict[str, Sequence[float]] = field(default_factory=dict)

    def markdown(self) -> str:
        if not self.rows:
            return f"## {self.title}\n\nNo input."
        lines = [
            ["Input", *(column.heading for column in self.columns)],
            ["---", *("---:" for _ in self.columns)],
        ]
        for name, values in self.rows.items():
            cells = zip(self.columns, values, strict=True)
            lines.append([name, *(column.style.format(value) for column, value in cells)])
        overall = [
            f"**{column.style.format(column.overall(values))}**" if column.overall else ""
            for column, *values in zip(self.columns, *self.rows.values(), strict=True)
        ]
        if any(overall):
            lines.append(["**All**", *overall])
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"## {self.title}\n\n{self.method}\n\n{body}"
