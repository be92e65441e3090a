"""Time of `render`, `skim` and `skim --copy`, beside ffmpeg and PySceneDetect."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.context import Bench
from bench.process import FFMPEG, Command, Run, measure, median_run, output_of
from bench.table import PEAK_MB, SPEED_UP, Column, Table, geometric_mean


def timed(command: Command, repeat: int) -> Run:
    return median_run([measure(command) for _ in range(repeat)])


def ffmpeg_cut(video: Path, clips: list[dict[str, float]], has_sound: bool) -> Command:
    """The usual recipe. It stops reading after the last clip, and keeps each frame's length."""
    within = "+".join(f"gte(t,{clip['start']})*lt(t,{clip['end']})" for clip in clips)
    ends = [0, *(clip["end"] for clip in clips)]
    skipped = "+".join(
        f"gte(T,{clip['start']})*{clip['start'] - end:.6f}"
        for clip, end in zip(clips, ends, strict=False)
    )
    pictures = ["-vf", f"select='{within}',setpts='PTS-({skipped})/TB'", "-fps_mode", "vfr"]
    sound = ["-af", f"aselect='{within}',asetpts=N/SR/TB"] if has_sound else []
    coding = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "21", "-pix_fmt", "yuv420p"]
    return [*FFMPEG, "-t", str(ends[-1]), "-i", video, *pictures, *sound, *coding, "skim.mp4"]


def tables(bench: Bench) -> Iterator[Table]:
    coded = Table(
        "Skims: speed",
        "`keyreel skim` chooses and cuts 15%; `keyreel render` and ffmpeg with `select` and "
        "`aselect` only cut the same clips. All use x264 at `veryfast` and CRF 21.",
        [
            *(Column("ffmpeg s"), Column("render s"), Column("CPU s"), PEAK_MB, SPEED_UP),
            *(Column("skim s"), Column("Speed-up", "{:.1f}x", geometric_mean)),
        ],
    )
    copied = Table(
        "Copied skims: speed",
        "`keyreel skim --copy`, and `scenedetect detect-adaptive list-scenes`, which cuts nothing.",
        [Column("keyreel s"), Column("CPU s"), PEAK_MB, Column("PySceneDetect s"), SPEED_UP],
    )
    for video in bench.videos:
        skim = bench.keyreel("skim", video, repeat=bench.repeat)
        with tempfile.TemporaryDirectory() as folder:
            summary = json.loads(output_of([bench.program, "skim", video, "-o", folder, "--json"]))
            render = timed([bench.program, "render", summary["directory"]], bench.repeat)
        has_sound = summary["source"]["audio_tracks"] > 0
        theirs = timed(ffmpeg_cut(video, summary["skim"]["clips"], has_sound), bench.repeat)
        coded.rows[video.name] = [
            *(theirs.seconds, render.seconds, render.cpu_seconds, render.peak_mb),
            *(theirs.seconds / render.seconds, skim.seconds, theirs.seconds / skim.seconds),
        ]

        copy = bench.keyreel("skim", video, "--copy", repeat=bench.repeat)
        detection = bench.peers.scenedetect_shots(video, bench.repeat)
        copied.rows[video.name] = [
            *(copy.seconds, copy.cpu_seconds, copy.peak_mb),
            *(detection.seconds, detection.seconds / copy.seconds),
        ]
    yield coded
    yield copied
