"""Delay and cost of `watch` on RTSP streams; with `--only soak`, its memory over 20 minutes."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from bench import cache
from bench.context import Bench
from bench.process import FFMPEG, output_of
from bench.rtsp_server import HOST, free_port, publishing, serving
from bench.table import Column, Table

PASSWORD = "bench-s3cr3t"
CAMERAS = 8
LOOP_SECONDS = 6
VISIT = (1, 2.5)  # When the box moves, in each loop.
DELAY_EVENTS = 3
LOAD_SECONDS = 20
SOAK_SECONDS = 20 * 60
SOAK_SAMPLES = 10


@dataclass
class Watch:
    """A running `keyreel watch`, and its notices, each with the time when it was `read`."""

    process: subprocess.Popen[str]
    notices: list[dict[str, Any]] = field(default_factory=list)

    def gather(self) -> None:
        for line in self.process.stdout or ():
            self.notices.append(json.loads(line) | {"read": time.time()})

    def of(self, kind: str) -> list[dict[str, Any]]:
        return [notice for notice in self.notices if notice["type"] == kind]

    def wait_for(self, kind: str, count: int) -> None:
        deadline = time.monotonic() + 120
        while len(self.of(kind)) < count:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"bench: keyreel watch gave no '{kind}'")
            time.sleep(0.05)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mb(self) -> float:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def watching(bench: Bench, video: Path, cameras: int) -> Iterator[Watch]:
    """From when all the cameras, each of which plays `video`, are connected."""
    port = free_port()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(serving(folder, port, PASSWORD))
        for camera in range(cameras):
            stack.enter_context(publishing(video, port, str(camera)))
        urls = [f"rtsp://ann:{PASSWORD}@{HOST}:{port}/{camera}" for camera in range(cameras)]
        command = [str(bench.program), "watch", *urls, "--max-disk", f"{20 * cameras}M"]
        watch = Watch(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))
        reader = threading.Thread(target=watch.gather)
        reader.start()
        try:
            watch.wait_for("connected", cameras)
            yield watch
        finally:
            watch.process.terminate()
            watch.process.wait()
            reader.join()
    if watch.process.returncode != 0 or PASSWORD in str(watch.notices):
        raise SystemExit("bench: keyreel watch failed, or printed the password")


def made(video: Path, *arguments: str | Path) -> Path:
    if not video.exists():
        with cache.writing(video) as partial:
            output_of([*FFMPEG, *arguments, "-an", "-pix_fmt", "yuv420p", partial])
    return video


def box_video(bench: Bench) -> Path:
    start, end = VISIT
    scene = (
        "color=0x406080:640x360:r=25,drawgrid=w=40:h=40:c=0x305070[scene];color=yellow:80x90[box];"
        f"[scene][box]overlay=x='W*(t-{start})/{end - start}':y=H/2"
        f":enable='between(t,{start},{end})'"
    )
    coding = ["-t", str(LOOP_SECONDS), "-c:v", "libx264", "-preset", "veryfast", "-g", "25"]
    return made(bench.cache / "watch.box.mp4", "-filter_complex", scene, *coding)


def delay(bench: Bench) -> Table:
    with watching(bench, box_video(bench), 1) as watch:
        watch.wait_for("event", DELAY_EVENTS)
    delays = [
        event["read"] - datetime.fromisoformat(event["end"]).timestamp()
        for event in watch.of("event")[:DELAY_EVENTS]
    ]
    return Table(
        "Watch: delay",
        f"A box crosses a 360p25 H.264 stream with B frames every {LOOP_SECONDS} s. The delay "
        "runs from an event's end, which includes 1 s of lead-out, until its line is read; its "
        "files are whole by then. The server is mediamtx, on loopback.",
        [Column("Events", "{:.0f}"), Column("Median s"), Column("Longest s")],
        {"One stream": [len(delays), statistics.median(delays), max(delays)]},
    )


def load(bench: Bench) -> Table:
    source = ["-i", str(bench.corpus / "videos/motorway.mp4"), "-t", "10"]
    picture = ["-vf", "scale=1280:720,fps=25", "-c:v", "libx264", "-preset", "veryfast"]
    coding = ["-b:v", "4M", "-g", "50", "-bf", "0"]
    video = made(bench.cache / "watch.motorway.mp4", *source, *picture, *coding)
    with watching(bench, video, CAMERAS) as watch:
        before = watch.cpu_seconds()
        time.sleep(LOAD_SECONDS)
        cores, memory = (watch.cpu_seconds() - before) / LOAD_SECONDS, watch.resident_mb()
    totals = [sum(end[key] for end in watch.of("finished")) for key in ("frames", "dropped")]
    return Table(
        "Watch: load",
        f"One process watches {CAMERAS} RTSP streams of a busy motorway for {LOAD_SECONDS} s: "
        "720p25 H.264 at 4 Mbit/s without B frames, so every frame is decoded and recorded. The "
        "server and the senders run on the same cores, and are not counted.",
        [Column("Cores busy"), *(Column(name, "{:.0f}") for name in ("Frames", "Dropped", "MB"))],
        {f"{CAMERAS} streams": [cores, *totals, memory]},
    )


def soak(bench: Bench) -> Table:
    table = Table(
        "Watch: memory",
        "Resident memory while it watches the stream of the delay's table under a disk cap.",
        [Column("Events", "{:.0f}"), Column("MB", "{:.1f}")],
    )
    with watching(bench, box_video(bench), 1) as watch:
        for sample in range(1, SOAK_SAMPLES + 1):
            time.sleep(SOAK_SECONDS / SOAK_SAMPLES)
            minute = sample * SOAK_SECONDS / SOAK_SAMPLES / 60
            table.rows[f"Minute {minute:g}"] = [len(watch.of("event")), watch.resident_mb()]
    return table


def tables(bench: Bench) -> Iterator[Table]:
    if bench.only == "soak":
        yield soak(bench)
        return
    for name, measure in (("delay", delay), ("load", load)):
        if re.search(bench.only, name):
            yield measure(bench)
