"""Share of the shots that get a key frame, without -n."""

from collections.abc import Iterator
from statistics import fmean

from bench import frames, measures
from bench.context import Bench
from bench.peers import parse_shots
from bench.table import Column, Table

MIN_SECONDS = 0.5
ROUNDING = 0.001  # PySceneDetect prints whole milliseconds.


def tables(bench: Bench) -> Iterator[Table]:
    table = Table(
        "Key frames: shots shown",
        f"The shots are PySceneDetect's of {MIN_SECONDS} s or more, except blank ones. *Strict* is "
        "the share with a key frame in them. *Distinct* also counts a shot that repeats one of "
        f"those: its middle frame correlates by {measures.REPEAT_CORRELATION} or more with a frame "
        f"there, at a coverage distance of {measures.REPEAT_DISTANCE} or less. The last row has "
        "sums, and means of the shares.",
        [
            *(Column("Key frames", "{}", sum), Column("Shots", "{}", sum)),
            *(Column("With a key frame", "{}", sum), Column("Repeats", "{}", sum)),
            *(Column("Strict", "{:.1%}", fmean), Column("Distinct", "{:.1%}", fmean)),
        ],
    )
    for video in bench.videos:
        decoded = frames.load(video, bench.cache)
        # By time: where the frame rate varies, PySceneDetect's frame numbers are estimates.
        shots = [
            range(*decoded.times.searchsorted([shot.start - ROUNDING, shot.end - ROUNDING]))
            for shot in parse_shots(bench.peers.scenedetect_shots(video, repeat=1))
            if shot.end - shot.start >= MIN_SECONDS - ROUNDING
        ]
        keyframes = bench.keyframes(video)
        found = measures.shot_coverage(decoded.thumbnails, shots, keyframes)
        table.rows[video.name] = [
            *(len(keyframes), found.shots, found.with_keyframe, found.repeats),
            found.with_keyframe / found.shots,
            (found.with_keyframe + found.repeats) / found.shots,
        ]
    yield table
