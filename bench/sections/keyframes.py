"""Time and memory of `keyframes`, beside PySceneDetect and ffmpeg."""

import json
from collections.abc import Iterator

from bench.context import Bench
from bench.table import PEAK_MB, SPEED_UP, Column, Table


def tables(bench: Bench) -> Iterator[Table]:
    table = Table(
        "Key frames: speed",
        "`keyreel keyframes`, `scenedetect detect-adaptive save-images -n 1` and ffmpeg's "
        "`select='gt(scene,0.4)'`, all writing full-size JPEG stills. The last row has the "
        "geometric means of the speed-ups, and the highest memory.",
        [
            *(Column("keyreel s"), Column("CPU s"), PEAK_MB, Column("Decoded", "{:.0%}")),
            *(Column("PySceneDetect s"), PEAK_MB, SPEED_UP),
            *(Column("ffmpeg s"), PEAK_MB, SPEED_UP),
        ],
    )
    for video in bench.videos:
        ours = bench.keyreel("keyframes", video, repeat=bench.repeat)
        summary = json.loads(ours.output)
        decoded = summary["decoded_frames"] / summary["source"]["frames"]
        row = [ours.seconds, ours.cpu_seconds, ours.peak_mb, decoded]
        for peer in (bench.peers.scenedetect_stills, bench.peers.ffmpeg_stills):
            theirs = peer(video, bench.repeat)
            row += [theirs.seconds, theirs.peak_mb, theirs.seconds / ours.seconds]
        table.rows[video.name] = row
    yield table
