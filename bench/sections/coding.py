"""Time of `features --set coding`, beside decoding HEVC and beside x265 alone."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench import inputs
from bench.context import Bench
from bench.process import FFMPEG, Command, Run, measure, median_run, output_of
from bench.table import PEAK_MB, SPEED_UP, Column, Table, geometric_mean

SOURCES = ("bunny_720p60.mp4", "tears_of_steel.webm", "motorway.mp4")
CLIP = "-t 20 -vf setpts=N/30/TB,fps=30,scale"
X265 = "-c:v libx265 -preset superfast -x265-params log-level=error"
# What src/media/hevc_encoder.cpp sets, but as one stream on all cores.
X265_ALONE = (
    "ctu=64:min-cu-size=8:subme=2:qp=34:ipratio=1:psy-rd=0:ref=1:bframes=0:keyint=-1:scenecut=0:"
    "rc-lookahead=0:log-level=error"
)


def clips(bench: Bench, name: str, settings: str) -> Iterator[Path]:
    """The first seconds of each source, coded with `settings`."""
    for source in SOURCES:
        video = bench.cache / f"{Path(source).stem}.{name}.mp4"
        if re.search(bench.only, video.name):
            if not video.exists():
                inputs.re_encode(bench.corpus / "videos" / source, settings, video)
            yield video


def compare(bench: Bench, video: Path, *peer_options: str) -> tuple[Run, Run]:
    """keyreel's run and the ffmpeg program's, taken in turns."""
    ours: Command = [bench.program, "features", video, "--set", "coding", "-o", "features.npy"]
    theirs: Command = [*FFMPEG, "-i", video, *peer_options, "-f", "null", "-"]
    runs = [(measure(ours), measure(theirs)) for _ in range(bench.repeat)]
    return median_run([run for run, _ in runs]), median_run([run for _, run in runs])


def frame_count(video: Path) -> int:
    query = ["-show_entries", "stream=nb_frames", "-of", "csv=p=0"]
    return int(output_of(["ffprobe", "-v", "error", *query, video]))


def tables(bench: Bench) -> Iterator[Table]:
    ours = [Column("keyreel s"), Column("CPU s"), PEAK_MB, Column("Frames/s", "{:.0f}", min)]
    theirs = [Column("ffmpeg s"), Column("CPU s")]
    as_it_is = Table(
        "Coding features: HEVC read as it is",
        "`keyreel features --set coding` and `ffmpeg -i VIDEO -f null -`, each on all cores. The "
        "inputs are 20 s of 1080p at 30 frames/s, by x265 at `superfast` and 2 or 10 Mbit/s.",
        [*ours, *theirs, SPEED_UP],
    )
    anew = Table(
        "Coding features: other input",
        "The same on 20 s of 360p H.264. Here ffmpeg decodes it, scales it to 256x128 and codes it "
        "with x265 at keyreel's settings, as one stream with x265's own choice of threads, and "
        "measures nothing. The last row has the lowest rate.",
        [*ours, *theirs, Column("Time over ffmpeg's", "{:.2f}x", geometric_mean)],
    )

    def row(video: Path, run: Run, peer: Run) -> list[float]:
        rate = frame_count(video) / run.seconds
        return [run.seconds, run.cpu_seconds, run.peak_mb, rate, peer.seconds, peer.cpu_seconds]

    for rate in (2, 10):
        for video in clips(bench, f"hevc{rate}M", f"{CLIP}=1920:1080 {X265} -b:v {rate}M"):
            run, peer = compare(bench, video)
            as_it_is.rows[video.name] = [*row(video, run, peer), peer.seconds / run.seconds]
    yield as_it_is

    scaling = ("-vf", "scale=256:128:flags=area:out_range=full")
    coding = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", X265_ALONE)
    for video in clips(bench, "short360p", f"{CLIP}=640:360 {inputs.X264}"):
        run, peer = compare(bench, video, *scaling, *coding)
        anew.rows[video.name] = [*row(video, run, peer), run.seconds / peer.seconds]
    yield anew
