"""Values and time of `features --set visual` beside cv2, and the speed of the fusion method."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import cache
from bench.context import Bench
from bench.process import FFMPEG, Command, Run, measure, median_run, output_of
from bench.table import PEAK_MB, SPEED_UP, Column, Table

PEER = Path(__file__).parents[1] / "visual_peer.py"
# The other peers' OpenCV 5 has no cascade classifier.
OPENCV = "opencv-python-headless==4.13.0.92"
VIDEOS = ("hikers.mp4", "motorway.mp4", "tears_of_steel.webm")
FUSED = "tears_of_steel.webm"
# Of the columns that the peer computes.
GROUPS = {"Colours": slice(45), "Difference": slice(45, 46), "Faces": slice(46, 48)}
GROUPS |= {"Speed": slice(48, 49), "Degrees": slice(49, 50)}


def peer_command(bench: Bench) -> Command:
    python = bench.peers.python
    library = bench.cache / "peers" / "opencv-4.13"
    if not (library / "cv2").exists():
        output_of([python, "-m", "pip", "install", "--no-deps", "--target", library, OPENCV])
    return ["env", f"PYTHONPATH={library}", python, "-P", PEER]


def as_samples(bench: Bench, video: Path) -> Path:
    """Some runs of frames, small and in lossless RGB, so that both measure the same pixels."""
    copy = bench.cache / f"{video.stem}.samples.mkv"
    if not copy.exists():
        pictures = "select='lt(mod(t,4),0.6)',setpts=N/5/TB,scale=500:-2,setsar=1"
        with cache.writing(copy) as partial:
            coding = ["-r", "5", "-frames:v", "100", "-c:v", "ffvhuff", "-pix_fmt", "rgb24"]
            output_of([*FFMPEG, "-i", video, "-an", "-vf", pictures, *coding, partial])
    return copy


def compare(bench: Bench, video: Path, repeat: int) -> tuple[Run, Run, NDArray[np.float64]]:
    """keyreel's run, the peer's, and the greatest difference in each column."""
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.npy"), Path(folder, "theirs.npy")
        options: Command = ["--set", "visual", "--object-rate", "0", "--overwrite", "-o", ours]
        commands: list[Command] = [
            [bench.program, "features", video, *options],
            [*peer_command(bench), video, theirs],
        ]
        our_runs, peer_runs = zip(*(map(measure, commands) for _ in range(repeat)), strict=True)
        expected = np.load(theirs)
        values = np.load(ours)[: len(expected), 1 : 1 + expected.shape[1]]
    return median_run(our_runs), median_run(peer_runs), np.abs(values - expected).max(axis=0)


def fusion_table(bench: Bench) -> Table:
    table = Table(
        "The fusion method",
        f"`keyreel skim {FUSED} --method fusion`, with the skim written.",
        [Column("s"), Column("CPU s"), PEAK_MB, Column("Times real time", "{:.1f}x")],
    )
    for rate in ("5", "1", "0"):
        row = f"--object-rate {rate}"
        if re.search(bench.only, f"{FUSED} {row}"):
            options = ["--method", "fusion", *row.split()]
            video = bench.corpus / "videos" / FUSED
            run = bench.keyreel("skim", video, *options, repeat=bench.repeat)
            length = json.loads(run.output)["source"]["duration"]
            table.rows[row] = [run.seconds, run.cpu_seconds, run.peak_mb, length / run.seconds]
    return table


def tables(bench: Bench) -> Iterator[Table]:
    times = Table(
        "Visual features: time",
        "`keyreel features --set visual --object-rate 0`, beside a Python process that computes "
        "the same with cv2 4.13 on all cores, but for the shot length.",
        [
            Column("keyreel s"),
            Column("CPU s"),
            PEAK_MB,
            Column("Peer s"),
            Column("CPU s"),
            SPEED_UP,
        ],
    )
    values = Table(
        "Visual features: values",
        "The greatest difference from that peer in any second, on 100 frames of each video that "
        "are stored small and lossless, so that both measure the same pixels.",
        [Column(name, "{:.1e}", max) for name in GROUPS],
    )
    for name in filter(re.compile(bench.only).search, VIDEOS):
        video = bench.corpus / "videos" / name
        run, peer, _ = compare(bench, video, bench.repeat)
        own = [run.seconds, run.cpu_seconds, run.peak_mb]
        times.rows[name] = [*own, peer.seconds, peer.cpu_seconds, peer.seconds / run.seconds]
        *_, differences = compare(bench, as_samples(bench, video), 1)
        values.rows[name] = [differences[columns].max() for columns in GROUPS.values()]
    yield times
    yield values
    yield fusion_table(bench)
