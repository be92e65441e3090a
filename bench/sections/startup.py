"""Time to print the version."""

from collections.abc import Iterator

from bench.context import Bench
from bench.process import measure, median_run
from bench.table import Column, Table

RUNS = 21


def tables(bench: Bench) -> Iterator[Table]:
    run = median_run([measure([bench.program, "--version"]) for _ in range(RUNS)])
    yield Table(
        "Start-up",
        f"The median of {RUNS} runs.",
        [Column("ms", "{:.0f}"), Column("MB", "{:.0f}")],
        {"`keyreel --version`": [run.seconds * 1000, run.peak_mb]},
    )
