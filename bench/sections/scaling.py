"""Time and memory on a video ten times as long."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.context import Bench
from bench.inputs import duration
from bench.process import FFMPEG, output_of
from bench.table import PEAK_MB, Column, Table


def tables(bench: Bench) -> Iterator[Table]:
    table = Table(
        "Ten times the length",
        "The shortest 1080p input, and the same looped ten times by stream copy.",
        [Column("Once s"), PEAK_MB, Column("Ten times s"), PEAK_MB, Column("Ratio", "{:.1f}x")],
    )
    candidates = [video for video in bench.videos if video.name.endswith(".1080p.mp4")]
    if candidates:
        video = min(candidates, key=duration)
        with tempfile.TemporaryDirectory(dir=bench.cache) as folder:
            looped = Path(folder) / "looped.mp4"
            output_of([*FFMPEG, "-stream_loop", "9", "-i", video, "-c", "copy", looped])
            for command in ("keyframes", "shots"):
                short = bench.keyreel(command, video, repeat=bench.repeat)
                long = bench.keyreel(command, looped, repeat=bench.repeat)
                table.rows[f"`{command}` {video.name}"] = [
                    *(short.seconds, short.peak_mb, long.seconds, long.peak_mb),
                    long.seconds / short.seconds,
                ]
    yield table
