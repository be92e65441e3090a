"""The multiview method: its selectors with and without the autoencoder, and their speed."""

import json
import logging
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy

from bench import cache, frames, measures
from bench.context import Bench
from bench.frames import Thumbnails
from bench.inputs import duration
from bench.process import FFMPEG, Command, output_of
from bench.table import PEAK_MB, SPEED_UP, Column, Table

type Rows = NDArray[np.float32]

SELECTORS = ("euclidean", "mahalanobis", "information", "k-medoids")
FIXED_CAMERAS = ("fixed_cars.mp4", "fixed_people.mp4", "motorway.mp4")
COUNT, FRAMES, SECONDS = 10, 6000, 240  # As in the paper.
SMALL_MODEL = ("--size", "128x128", "--batch", "16", "--steps", "400")
# The time to encode follows the model's size, whatever it has learned.
FULL_SIZE_MODEL = ("--steps", "1", "--to", "8")
CODINGS = {
    "0.7 Mbit/s": ("copy",),
    "4 Mbit/s": ("libx264", "-preset", "veryfast", "-b:v", "4M", "-g", "50", "-bf", "0"),
}
LEVELS = 16
PEER = Path(__file__).parents[1] / "selector_peer.py"


def trained(bench: Bench, options: Sequence[str]) -> Path:
    """A model of the fixed cameras, which is kept for later runs."""
    videos = [bench.corpus / "videos" / name for name in FIXED_CAMERAS]
    model = cache.entry(bench.cache / "multiview", videos[0], options, ".kr")
    if not model.exists():
        logging.info("training with %s", " ".join(options))
        model.parent.mkdir(parents=True, exist_ok=True)
        output_of([bench.program, "train", "--method", "multiview", *videos, *options, "-o", model])
    return model


def real_codes(bench: Bench) -> Rows:
    video = bench.corpus / "videos" / "bunny_720p60.mp4"
    file = cache.entry(bench.cache / "multiview", video, SMALL_MODEL, ".npy")
    if not file.exists():
        options: Command = ["--set", "latent", "--model", trained(bench, SMALL_MODEL)]
        logging.info("encoding %s", video.name)
        output_of([bench.program, "features", video, *options, "--to", "101", "-o", file])
    return np.asarray(np.load(file)[:FRAMES, 1:], np.float32)


def distances_between(a: Rows, b: Rows) -> Rows:
    x, y = a - a.mean(0, dtype=float), b - a.mean(0, dtype=float)
    squares = (x * x).sum(1)[:, None] + (y * y).sum(1) - 2 * x @ y.T
    return np.asarray(np.sqrt(squares.clip(min=0)), np.float32)


def timed(bench: Bench, command: Command) -> tuple[float, list[int]]:
    """The median seconds that a driver reports, and the rows that it chose."""
    lines = [output_of(command).split() for _ in range(bench.repeat)]
    return float(np.median([float(line[0]) for line in lines])), list(map(int, lines[0][1:]))


def beside_peer(bench: Bench, codes: Rows, task: Command) -> list[float]:
    """The peer runs on one thread and on all, and its better time and better loss count."""
    logging.info("k-medoids: %s", " ".join(map(str, task[:3])))
    seconds, chosen = timed(bench, [bench.program.with_name("selector_driver"), *task])
    peer = [
        timed(bench, [bench.peers.python, "-P", PEER, *task, str(threads)])
        for threads in {1, len(os.sched_getaffinity(0))}
    ]

    def loss(medoids: list[int]) -> float:
        return float(distances_between(codes[medoids], codes).min(0).sum(dtype=float))

    peer_seconds = min(time for time, _ in peer)
    excess = loss(chosen) / min(loss(medoids) for _, medoids in peer) - 1
    return [excess, 1e3 * seconds, 1e3 * peer_seconds, peer_seconds / seconds]


def selector_tables(bench: Bench, folder: Path) -> Iterator[Table]:
    codes = real_codes(bench)
    file, matrix = folder / "codes", folder / "matrix"
    codes.T.tofile(file)
    table = Table(
        f"Selectors: {COUNT} of {FRAMES:,} frames",
        f"`select_rows` alone, on the {codes.shape[1]:,}-wide codes of a film's first frames.",
        [Column("Seconds")],
    )
    for selector in SELECTORS:
        driver = bench.program.with_name("selector_driver")
        table.rows[selector] = timed(bench, [driver, selector, str(COUNT), str(FRAMES), file])[:1]
    yield table

    table = Table(
        "k-medoids beside the kmedoids package",
        "Its FasterPAM, on the distances between every third of those codes; then from all the "
        "codes, where scikit-learn gives it every distance and keyreel merges neighbours first. "
        "The loss is over all rows. The peer's better run counts, of one thread and of all.",
        [
            Column("Loss over the peer's", "{:+.2%}", max),
            *(Column(heading, "{:.1f}") for heading in ("ms", "Peer")),
            SPEED_UP,
        ],
    )
    some = codes[::3]
    distances_between(some, some).tofile(matrix)
    for count in (COUNT, 10 * COUNT):
        task: Command = ["matrix", str(count), str(len(some)), matrix]
        table.rows[f"{count} of {len(some):,}, from distances"] = beside_peer(bench, some, task)
    task = ["k-medoids", str(COUNT), str(FRAMES), file]
    table.rows[f"{COUNT} of {FRAMES:,}, from codes"] = beside_peer(bench, codes, task)
    yield table


def mutual_information(a: Thumbnails, b: Thumbnails) -> float:
    """In bits, between two pictures' values at the same places."""
    joint = np.histogram2d(a.ravel(), b.ravel(), LEVELS, [(0, 256)] * 2)[0]
    margins = entropy(joint.sum(0), base=2) + entropy(joint.sum(1), base=2)
    return float(margins - entropy(joint.ravel(), base=2))


def comparison(bench: Bench, video: Path) -> Table:
    table = Table(
        f"Multiview: {COUNT} key frames of {video.name}",
        "Codes are by a small model of the three fixed cameras. The mutual information is summed "
        f"over adjacent key frames, at 32x18 and {LEVELS} levels of R, G and B: the paper calls "
        "more better, though it means more alike. For coverage error, less is better.",
        [Column("Seconds"), Column("Mutual information, bits"), Column("Coverage error", "{:.3f}")],
    )
    thumbnails = frames.load(video, bench.cache).thumbnails

    def judged(chosen: Sequence[int]) -> list[float]:
        bits = sum(mutual_information(thumbnails[a], thumbnails[b]) for a, b in pairwise(chosen))
        return [bits, measures.coverage_error(thumbnails, chosen)]

    sources: dict[str, Command] = {
        "pixels": ["--over", "pixels"],
        "codes": ["--model", trained(bench, SMALL_MODEL)],
    }
    settings: dict[str, Command] = {
        f"{selector}, {source}": ["--selector", selector, *options]
        for selector in SELECTORS
        for source, options in sources.items()
    }
    settings["default method"] = []
    for name, options in settings.items():
        run = bench.keyreel("keyframes", video, "-n", str(COUNT), *options, repeat=bench.repeat)
        chosen = [keyframe["frame"] for keyframe in json.loads(run.output)["keyframes"]]
        table.rows[name] = [run.seconds, *judged(chosen)]
    middles = [(2 * part + 1) * len(thumbnails) // (2 * COUNT) for part in range(COUNT)]
    table.rows["evenly spaced"] = [0, *judged(middles)]
    return table


def four_minutes(bench: Bench, coding: Sequence[str]) -> Path:
    source = bench.corpus / "videos" / "motorway.mp4"
    video = cache.entry(bench.cache / "multiview", source, (SECONDS, coding), ".mp4")
    if not video.exists():
        with cache.writing(video) as partial, tempfile.TemporaryDirectory() as folder:
            once = Path(folder, "once.mp4")
            output_of([*FFMPEG, "-i", source, "-an", "-c:v", *coding, once])
            copy = ["-c", "copy", "-frames:v", str(FRAMES)]
            output_of([*FFMPEG, "-stream_loop", "-1", "-i", once, *copy, partial])
    return video


def whole_method(bench: Bench) -> Table:
    table = Table(
        "Multiview: four minutes of 720p25",
        f"`keyframes --method multiview -n {COUNT}` on motorway.mp4, repeated; something moves in "
        "every frame. It is coded as it came, and as a camera would, without B frames. The model "
        "is of the default size, 320x256.",
        [Column("Seconds", "{:.1f}"), Column("Times real time", "{:.1f}"), PEAK_MB],
    )
    for name, (rate, coding) in product(("with a model", "without a model"), CODINGS.items()):
        row = f"{name}, {rate}"
        if not re.search(bench.only, row):
            continue
        video = four_minutes(bench, coding)
        model: Command = [] if "without" in name else ["--model", trained(bench, FULL_SIZE_MODEL)]
        options: Command = ["--method", "multiview", "-n", str(COUNT), *model]
        run = bench.keyreel("keyframes", video, *options, repeat=bench.repeat)
        table.rows[row] = [run.seconds, duration(video) / run.seconds, run.peak_mb]
    return table


def tables(bench: Bench) -> Iterator[Table]:
    """--only also matches "selectors", and rows such as "without a model, 4 Mbit/s"."""
    for name in FIXED_CAMERAS:
        if re.search(bench.only, name):
            yield comparison(bench, bench.corpus / "videos" / name)
    if re.search(bench.only, "selectors"):
        with tempfile.TemporaryDirectory() as folder:
            yield from selector_tables(bench, Path(folder))
    if (table := whole_method(bench)).rows:
        yield table
