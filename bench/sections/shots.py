"""Time and memory of `shots`, beside PySceneDetect."""

from collections.abc import Iterator

from bench.context import Bench
from bench.table import PEAK_MB, SPEED_UP, Column, Table


def tables(bench: Bench) -> Iterator[Table]:
    table = Table(
        "Shots: speed",
        "`keyreel shots` and `scenedetect detect-adaptive list-scenes`. The last row has the "
        "geometric mean of the speed-ups, and the highest memory.",
        [
            *(Column("keyreel s"), Column("CPU s"), PEAK_MB),
            *(Column("PySceneDetect s"), PEAK_MB, SPEED_UP),
        ],
    )
    for video in bench.videos:
        ours = bench.keyreel("shots", video, repeat=bench.repeat)
        theirs = bench.peers.scenedetect_shots(video, bench.repeat)
        table.rows[video.name] = [
            *(ours.seconds, ours.cpu_seconds, ours.peak_mb),
            *(theirs.seconds, theirs.peak_mb, theirs.seconds / ours.seconds),
        ]
    yield table
