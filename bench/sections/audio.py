"""Values and time of `features --set audio`, beside pyAudioAnalysis."""

import json
import re
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench import cache
from bench.context import Bench
from bench.process import FFMPEG, Command, Run, measure, median_run, output_of
from bench.table import PEAK_MB, SPEED_UP, Column, Table

PEER = Path(__file__).parents[1] / "audio_peer.py"
RATE = 16000
PCM_SECONDS = 300


def first_time(video: Path, stream: str) -> float | None:
    """Of the first decoded frame of that stream, if there is one."""
    query = ["-select_streams", stream, "-read_intervals", "%+#20", "-show_entries", "frame"]
    listing = json.loads(output_of(["ffprobe", "-v", "error", *query, "-of", "json", video]))
    return float(listing["frames"][0]["pts_time"]) if listing.get("frames") else None


def filter_for(bench: Bench, video: Path) -> str | None:
    """Makes ffmpeg give the samples that keyreel measures: those of the time with pictures."""
    sound, picture = first_time(video, "a:0"), first_time(video, "v:0")
    if sound is None or picture is None:
        return None
    seconds = json.loads(bench.keyreel("keyframes", video).output)["source"]["duration"]
    late = round((sound - picture) * RATE)
    return (
        f"aformat=s16:{RATE}:mono,adelay={max(late, 0)}S,atrim=start_sample={max(-late, 0)},"
        f"apad,atrim=end_sample={int(seconds * RATE)}"
    )


def as_pcm(bench: Bench, video: Path, sound_filter: str) -> Path:
    """The same samples, repeated and ready to measure, beside one tiny picture a second."""
    copy = bench.cache / f"{video.stem}.pcm.mov"
    if not copy.exists():
        picture = ["-f", "lavfi", "-i", "color=size=32x32:rate=1", "-map", "1", "-c:v", "mjpeg"]
        looped = f"{sound_filter},aloop=-1:size={2**30},asetpts=N/SR/TB"
        sound = ["-map", "0:a:0", "-af", looped, "-c:a", "pcm_s16le", "-t", str(PCM_SECONDS)]
        with cache.writing(copy) as partial:
            output_of([*FFMPEG, "-i", video, *picture, *sound, partial])
    return copy


def compare(bench: Bench, video: Path, sound_filter: str) -> tuple[list[float], Run, Run, float]:
    """The cells that both tables share, keyreel's run, the peer's, and the library's time."""
    python = bench.peers.python
    with tempfile.TemporaryDirectory() as folder:
        table, result = Path(folder, "ours.csv"), Path(folder, "theirs.npz")
        options: Command = ["--set", "audio", "--overwrite", "-o", table]
        ours: Command = [bench.program, "features", video, *options]
        theirs: Command = [python, "-P", PEER, video, sound_filter, result]
        runs = [(measure(ours), measure(theirs)) for _ in range(bench.repeat)]
        header, *rows = table.read_text().splitlines()
        with np.load(result) as peer:
            names, expected = list(peer["names"]), peer["values"]
    # The library has no row for a last second without a whole window.
    if header.split(",")[1:] != names or len(rows) - len(expected) not in (0, 1):
        raise SystemExit(f"bench: {video.name}: the rows or columns are not pyAudioAnalysis's")
    values = np.loadtxt(rows, delimiter=",")[: len(expected), 1:]
    our_runs, peer_runs = zip(*runs, strict=True)
    call = statistics.median(float(run.output) for run in peer_runs)
    run = median_run(our_runs)
    cells = [np.abs(values - expected).max(), run.seconds, run.cpu_seconds, run.peak_mb]
    return cells, run, median_run(peer_runs), call


def tables(bench: Bench) -> Iterator[Table]:
    ours = [Column("Greatest difference", "{:.1e}", max), Column("keyreel s", "{:.3f}")]
    ours += [Column("CPU s"), PEAK_MB]
    whole = Table(
        "Audio features: from a video",
        "`keyreel features --set audio`, beside a Python process that has ffmpeg decode the sound "
        "and calls pyAudioAnalysis. Both times include starting and decoding.",
        [*ours, Column("Peer s"), Column("CPU s"), SPEED_UP],
    )
    alone = Table(
        "Audio features: from samples",
        f"The same sound, repeated for {PCM_SECONDS} s as 16 kHz PCM, which needs no decoding or "
        "resampling. keyreel's time is still its whole process, with its start; the library's is "
        "only its call, on samples in memory.",
        [*ours, Column("Library s"), SPEED_UP],
    )
    for video in sorted((bench.corpus / "videos").iterdir()):
        sound_filter = re.search(bench.only, video.name) and filter_for(bench, video)
        if not sound_filter:
            continue
        own, run, peer, _ = compare(bench, video, sound_filter)
        whole.rows[video.name] = [*own, peer.seconds, peer.cpu_seconds, peer.seconds / run.seconds]
        own, run, _, call = compare(bench, as_pcm(bench, video, sound_filter), "anull")
        alone.rows[video.name] = [*own, call, call / run.seconds]
    yield whole
    yield alone
