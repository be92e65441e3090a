"""A small picture of every frame, from a full decode by the ffmpeg program."""

import logging
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import cache
from bench.process import FFMPEG, output_of

type Thumbnails = NDArray[np.uint8]  # Frame, row, column, RGB.

WIDTH, HEIGHT = 32, 18
DECODE = f"-map 0:v:0 -fps_mode passthrough -vf scale={WIDTH}:{HEIGHT}:flags=area -pix_fmt rgb24"


@dataclass(frozen=True)
class Frames:
    thumbnails: Thumbnails
    times: NDArray[np.float64]  # Seconds from the first frame.


def decode(video: Path) -> Frames:
    logging.info("decoding %s", video.name)
    with tempfile.NamedTemporaryFile("r") as log:
        log_times = ["-enc_time_base", "demux", "-stats_enc_pre", log.name]
        log_times += ["-stats_enc_pre_fmt", "{pts} {tb}"]
        raw = output_of([*FFMPEG, "-i", video, *DECODE.split(), *log_times, "-f", "rawvideo", "-"])
        times = np.array([float(int(pts) * Fraction(base)) for pts, base in map(str.split, log)])
    thumbnails = np.frombuffer(raw, np.uint8).reshape(len(times), HEIGHT, WIDTH, 3)
    return Frames(thumbnails, times - times[0])


def load(video: Path, cache_folder: Path) -> Frames:
    file = cache.entry(cache_folder / "frames", video, DECODE, ".npz")
    if not file.exists():
        frames = decode(video)
        with cache.writing(file) as partial:
            np.savez(partial, thumbnails=frames.thumbnails, times=frames.times)
    with np.load(file) as arrays:
        return Frames(**arrays)
