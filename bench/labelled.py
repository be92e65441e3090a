"""Real features of the corpus's labelled videos."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from bench import cache
from bench.context import Bench
from bench.process import FFMPEG, output_of

type Array = NDArray[np.float64]
type Extractor = Callable[[Path], tuple[Array, Array]]  # A video's times in seconds, and its rows.


@dataclass(frozen=True)
class Labelled:
    rows: Array
    importance: Array  # For each row: the mean of people's scores.


def summe(bench: Bench) -> Iterator[Labelled]:
    """The stored features, without repeats: the file has one number in all its 1,024 columns."""
    with h5py.File(bench.corpus / "summe/summe_places365.h5") as file:
        stored = [(video["features"][:], video["gtscore"][:]) for video in file.values()]
    _, distinct = np.unique(np.concatenate([rows for rows, _ in stored]), True, axis=1)
    for rows, importance in stored:
        yield Labelled(rows[:, distinct].astype(float), importance)


def tvsum(bench: Bench, extract: Extractor) -> Iterator[Labelled]:
    with h5py.File(bench.corpus / "tvsum/ydata-tvsum50.mat") as file:
        fields = (file["tvsum50"][name][:, 0] for name in ("video", "length", "user_anno"))
        for name, seconds, annotations in zip(*fields, strict=True):
            video = bench.corpus / f"tvsum/video/{file[name][:].tobytes().decode('utf-16')}.mp4"
            if video.exists():
                importance = file[annotations][:].mean(axis=0)
                label_times = np.linspace(0, file[seconds][0, 0], len(importance), endpoint=False)
                times, rows = extract(video)
                yield Labelled(rows, np.interp(times, label_times, importance))


def feature_set(bench: Bench, name: str) -> Extractor:
    def extract(video: Path) -> tuple[Array, Array]:
        saved = cache.entry(bench.cache / "features", video, name, ".csv")
        if not saved.exists():
            logging.info("%s features of %s", name, video.name)
            with cache.writing(saved) as partial:
                output_of([bench.program, "features", video, "--set", name, "-o", partial])
        table = np.loadtxt(saved, delimiter=",", skiprows=1)
        return table[:, 0], table[:, 1:]

    return extract


def thumbnails(bench: Bench) -> Extractor:
    """8x8 RGB pixels, once a second: many columns that are much alike."""
    options = ["-vf", "fps=1,scale=8:8:flags=area", "-pix_fmt", "rgb24", "-f", "rawvideo"]

    def extract(video: Path) -> tuple[Array, Array]:
        saved = cache.entry(bench.cache / "features", video, options, ".rgb")
        if not saved.exists():
            with cache.writing(saved) as partial:
                output_of([*FFMPEG, "-i", video, *options, partial])
        rows = np.fromfile(saved, np.uint8).reshape(-1, 8 * 8 * 3).astype(float)
        return np.arange(0.5, len(rows)), rows

    return extract
