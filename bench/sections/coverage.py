"""Coverage error of 16 key frames, by default and with --exhaustive."""

from collections.abc import Iterator

from bench import frames, measures
from bench.context import Bench
from bench.table import Column, Table, geometric_mean


def tables(bench: Bench) -> Iterator[Table]:
    count = Column("Key frames", "{}")
    table = Table(
        "Key frames: coverage error",
        "The mean distance from every frame that is not blank to its nearest key frame, divided "
        "by the same for as many evenly spaced frames; lower is better. Distances compare colour "
        "and layout, in a full decode by ffmpeg. The last row has geometric means.",
        [
            *(Column("`-n 16`", "{:.3f}", geometric_mean), count),
            *(Column("`-n 16 --exhaustive`", "{:.3f}", geometric_mean), count),
        ],
    )
    for video in bench.videos:
        thumbnails = frames.load(video, bench.cache).thumbnails
        row: list[float] = []
        for options in ([], ["--exhaustive"]):
            keyframes = bench.keyframes(video, "-n", "16", *options)
            row += [measures.coverage_error(thumbnails, keyframes), len(keyframes)]
        table.rows[video.name] = row
    yield table
