"""Runs programs, and measures them as whole processes."""

import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

type Command = Sequence[str | Path]

FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # Resident, of the largest process; a MB is a million bytes.
    output: str


def output_of(command: Command, folder: Path | None = None) -> bytes:
    """The command's stdout. A failure ends the benchmark: it must not count as a fast run."""
    result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode != 0:
        raise SystemExit(
            f"bench: exit status {result.returncode} from {shlex.join(map(str, command))}\n"
            + result.stderr.decode(errors="replace")
        )
    return result.stdout


def measure(command: Command, result_file: str | None = None) -> Run:
    """Runs the command in an empty folder. Its output is `result_file` there, or else stdout."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = time.perf_counter()
        # GNU time, because a direct child of Python starts with Python's peak memory as its own.
        output = output_of(["time", "-f", "%U %S %M", "-o", "usage", *command], folder)
        seconds = time.perf_counter() - start
        user, system, peak_kib = map(float, (folder / "usage").read_text().split())
        if result_file:
            output = (folder / result_file).read_bytes()
    return Run(seconds, user + system, peak_kib * 1024 / 1e6, output.decode())


def median_run(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
